from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.models import RecordsState
from mining.analysis.current import current_analysis
from mining.associations.sentences import trusted_sentences
from mining.fleet import caveats
from mining.fleet.lists import actions
from mining.fleet.lists.queries import crane_head, defect_head
from mining.fleet.merging.codes import open_offers
from mining.fleet.rates import charts
from mining.fleet.rates.scope import ScopeForm
from mining.fleet.rates.summary import summary_of
from mining.fleet.refresh.freshness import Fleet, current_fleet
from mining.fleet.views.scoped import scope_context, signals_context, with_scope
from mining.reliability.models import Summary
from mining.wear.models import WearLine
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability

SIGNALS, HAZARD_ROWS, CRANE_ROWS, RULES = 4, 4, 3, 3


@needs(Ability.READ)
def home(request: SignedInRequest) -> HttpResponse:
    return redirect("fleet:dashboard") if RecordsState.now().inspections else render(request, "fleet/welcome.html")


@needs(Ability.READ)
@with_scope(_("Overview"))
def dashboard(request: SignedInRequest, fleet: Fleet, form: ScopeForm) -> HttpResponse:
    context = scope_context(fleet, form) | {
        "extent": caveats.extent_sentence(fleet),
        "actions": [*actions.pressing_actions(fleet), actions.brake_action(fleet)],
        "other_lists": actions.other_lists(fleet),
        "hazards": defect_head(fleet, "major", HAZARD_ROWS),
        "failed": crane_head(fleet, "failed", CRANE_ROWS),
        "attention": crane_head(fleet, "attention", CRANE_ROWS),
        "has_look_alikes": open_offers().exists(),
        "has_breakdowns": Summary.objects.exists(),
        "has_measurements": WearLine.objects.exists(),
    }
    return render(request, "fleet/dashboard.html", context | (_found(request, form) if fleet.has_inspections else {}))


@needs(Ability.READ)
def freshness(request: SignedInRequest) -> HttpResponse:
    """The "out of date" notice, which stale pages poll. A POST retries a failed refresh."""
    if request.method == "POST":
        return redirect(current_fleet(retry=True).job or "fleet:dashboard")
    fleet = current_fleet()
    if not fleet.is_out_of_date and "reload" in request.GET:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "fleet/_freshness.html", {"fleet": fleet})


def _found(request: SignedInRequest, form: ScopeForm) -> dict[str, Any]:
    from mining.fleet.rates.table import current_table

    table, analysis = current_table(), current_analysis()
    summary = summary_of(table, form.scope)
    return signals_context(request, form.scope, SIGNALS) | {
        "summary": summary,
        "chart": charts.rate_chart(summary.year.trend, gettext("With a defect"), gettext("A year earlier")),
        "analysis": analysis,
        "no_rules": analysis.refusals.get("rules") or analysis.refusals.get("dataset"),
        "rules": trusted_sentences(analysis.rules, limit=RULES) if analysis.rules else [],
    }
