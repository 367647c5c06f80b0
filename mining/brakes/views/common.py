"""What several brake pages show."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.brakelogs.channels import channel, place_name
from inspections.brakelogs.limits import Bounds, amount
from inspections.brakelogs.models import Hoist, SensorLog
from mining.brakes import tasks
from mining.brakes.acknowledging import episodes_of
from mining.brakes.criteria import Basis, is_stale, stale_logs
from mining.brakes.diagnosis.faults import fault_for, label_name
from mining.brakes.diagnosis.rulebook import Rulebook
from mining.brakes.diagnosis.states import STATUSES
from mining.brakes.forms.hoists import feature_label
from mining.brakes.models import model_name
from mining.brakes.stamps import model_values
from qizhongjixie.accounts.access import SignedInRequest
from qizhongjixie.translations import say

CHARTS = 4
# By the names of their URLs.
TABS = {
    "hoist": gettext_lazy("Present state"),
    "episodes": gettext_lazy("Episodes"),
    "stops": gettext_lazy("Stops"),
    "logs": gettext_lazy("Logs"),
    "check": gettext_lazy("Check one reading"),
    "models": gettext_lazy("Training"),
    "limits": gettext_lazy("Limits"),
}


def render_tab(request: SignedInRequest, template: str, hoist: Hoist, tab: str, **context: Any) -> HttpResponse:
    basis = Basis.of(hoist)
    if stale := stale_logs(hoist, basis).exists() or is_stale(hoist, basis):
        tasks.ensure_diagnosis(hoist, request.user)
    frame = {
        "hoist": hoist,
        "tab": tab,
        "tabs": TABS,
        "active": basis.model,
        "active_values": model_values(basis.model),
        "active_name": model_name(basis.model),
        "stale": stale,
        "open_episodes": episodes_of(hoist, only_open=True).count(),
        "statuses": STATUSES,
    }
    return render(request, f"brakes/{template}.html", frame | context)


def diagnose_again(request: SignedInRequest, hoist: Hoist) -> HttpResponse:
    return redirect(tasks.diagnose_later(hoist, request.user))


def rule_rows(rulebook: Rulebook) -> list[dict[str, Any]]:
    return [
        {
            "rule": rule,
            "name": label_name(rule.label),
            "fault": fault_for(rule.label),
            "is_fault": rulebook.is_fault(rule),
        }
        for rule in rulebook.rules
    ]


def charted_features(summary: dict[str, Any], rulebook: Rulebook, chosen: str = "") -> tuple[list[str], list[str]]:
    """The features to draw (the chosen one, else those that the rules and limits use), and all that the log has."""
    features = list(dict.fromkeys(channel(key).feature for key in summary["chart"]["series"]))
    alarmed = [channel(key).feature for key, *_rest in summary["checks"]]
    telling = [each for each in dict.fromkeys([*rulebook.features, *alarmed]) if each in features]
    return [chosen] if chosen in features else (telling or features)[:CHARTS], features


def channel_charts(
    log: SensorLog, thinned: dict[str, Any], features: list[str], limits: dict[str, Bounds]
) -> dict[str, Any]:
    """What static/js/brakes.js draws, with each chart's text alternative."""
    charts = []
    for feature in features:
        keys = sorted(
            (key for key in thinned["series"] if channel(key).feature == feature), key=lambda key: channel(key).order
        )
        values = [value for key in keys for pair in thinned["series"][key] if pair for value in pair]
        unit = channel(feature).unit
        charts.append(
            {
                "title": feature_label(feature),
                "span": f"{amount(min(values), unit)} – {amount(max(values), unit)}" if values else "",
                "series": [{"name": _series_name(key), "buckets": thinned["series"][key]} for key in keys],
                "limits": [
                    {"value": bound, "name": _("Limit %(value)s") % {"value": amount(bound, unit)}}
                    for bound in limits.get(feature, Bounds())
                    if bound is not None
                ],
            }
        )
    bands = [band | {"name": ", ".join(band["labels"]) or say(STATUSES["alarm"])} for band in thinned["bands"]]
    axis = {"labels": thinned["labels"], "starts": thinned["starts"]}
    return {"charts": charts, "bands": bands, "url": log.get_absolute_url(), **axis}


def _series_name(key: str) -> str:
    found = channel(key)
    return say(place_name(found.place) if found.place else found.name)
