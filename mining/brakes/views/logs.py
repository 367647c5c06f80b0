from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.brakelogs.channels import PHASE_CHANNELS, channel, place_name
from inspections.brakelogs.models import LabelSpan, SensorLog
from mining.brakes import decisions
from mining.brakes.diagnosis.faults import FAULTS
from mining.brakes.forms.hoists import feature_label
from mining.brakes.forms.logs import AroundForm, MoveForm, SpanForm, WindowForm
from mining.brakes.models import model_name
from mining.brakes.views.common import channel_charts, charted_features, render_tab
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.once import once
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page
from qizhongjixie.translations import say

if TYPE_CHECKING:
    from inspections.brakelogs.readings import Readings
    from mining.brakes.diagnosis.wording import Outcomes

MARGIN = 30  # readings on each side of an episode


@needs(Ability.READ, to_change=Ability.ANNOTATE)
@once
def log_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.brakes.diagnosing import diagnosed

    log = get_object_or_404(SensorLog.objects.select_related("hoist", "diagnosis__model"), pk=pk)
    model, outcomes, summary = diagnosed(log)
    if around := _around(request, log, outcomes.readings):
        return redirect(f"{request.path}?{_query(request, around)}")
    window = _window(request, log.size)
    features, all_features = charted_features(summary, outcomes.rulebook, request.GET.get("channel", ""))
    whole = len(window) == log.size

    window_form = WindowForm(request.GET if "start" in request.GET else None, outcomes.readings, window)
    if window_form.is_valid():
        return redirect(f"{request.path}?{_query(request, window_form.window)}")
    span_form = SpanForm(request.POST if request.method == "POST" else None, outcomes.readings, window, outcomes.parts)
    if span_form.is_valid():
        span, (label, place) = span_form.window, (span_form.cleaned_data[name] for name in ("label", "place"))
        decisions.add_note(
            LabelSpan(log=log, first=span[0], last=span[-1], label=label, place=place, user=request.user)
        )
        return redirect(f"{request.get_full_path()}#labels")

    thinned = summary["chart"] if whole else _thinned(log, outcomes, features, window)
    page = numbered_page(request, outcomes.positions(request.GET.get("status", ""), window))
    return render_tab(
        request,
        "log",
        log.hoist,
        "logs",
        log=log,
        summary=summary,
        model_name=model_name(model),
        counts=outcomes.counts(),
        move_form=MoveForm(None, log),
        drawing=channel_charts(log, thinned, features, log.hoist.limits),
        features=[(feature, feature_label(feature)) for feature in all_features],
        lacking=[feature_label(each) for each in outcomes.rulebook.features if each not in all_features],
        whole=whole,
        window_form=window_form,
        span_form=span_form,
        spans=_spans(log, outcomes),
        known_labels={fault.code: say(fault.name) for fault in FAULTS}
        | dict.fromkeys(log.label_names.get(log.label, []), ""),
        page=page,
        readings=list(outcomes.describe(page.rows)),
        may_change=request.user.can(Ability.UPLOAD) and request.user.can_change(log.user_id),
    )


def _window(request: SignedInRequest, size: int) -> range:
    try:
        first, last = int(request.GET.get("first", 0)), int(request.GET.get("last", size))
    except ValueError:
        return range(size)
    return range(max(first, 0), min(last + 1, size)) or range(size)


def _around(request: SignedInRequest, log: SensorLog, readings: "Readings") -> range | None:
    """The readings about the episode or the stop that the address names."""
    form = AroundForm(request.GET, log)
    if not form.is_valid() or not (ticks := form.ticks()):
        return None
    inside = ((readings.ticks >= ticks[0]) & (readings.ticks <= ticks[1])).nonzero()[0]
    if not len(inside):
        return None
    margin = max((inside[-1] - inside[0]) // 2, MARGIN)
    return range(max(inside[0] - margin, 0), inside[-1] + margin + 1)


def _query(request: SignedInRequest, window: range) -> str:
    return urlencode([("first", window[0]), ("last", window[-1]), ("channel", request.GET.get("channel", ""))])


def _thinned(log: SensorLog, outcomes: "Outcomes", features: list[str], window: range) -> dict[str, Any]:
    from mining.brakes.diagnosis.chart_series import thin
    from mining.brakes.diagnosis.shoes import PhasedLog

    needed = [
        key for key in log.channels() if key in PHASE_CHANNELS or channel(key).feature in {*features, "clearance"}
    ]
    phased = PhasedLog(log.readings(needed), log.hoist.setup, log.summaries)
    keys = [key for key in phased.readings.channels if channel(key).feature in features]
    return thin(phased, outcomes, log.hoist.limits, keys, slice(window.start, window.stop))


def _spans(log: SensorLog, outcomes: "Outcomes") -> list[dict[str, Any]]:
    return [
        {
            "span": span,
            "place": place_name(span.place),
            "ends": [outcomes.readings.name_of(end) for end in (span.first, span.last)],
        }
        for span in log.spans.select_related("user").order_by("first")
    ]


@needs(Ability.ANNOTATE)
@require_POST
def remove_span(request: SignedInRequest, pk: int) -> HttpResponse:
    span = get_object_or_404(LabelSpan, pk=pk)
    decisions.remove_note(span, request.user)
    return redirect(f"{span.log.get_absolute_url()}#labels")


@needs(Ability.READ)
def original(request: SignedInRequest, pk: int) -> FileResponse:
    upload = get_object_or_404(SensorLog, pk=pk).uploads.defer("preview").order_by("pk").first()
    if upload is None:
        raise Http404
    return FileResponse(
        upload.file.open(), as_attachment=True, filename=upload.name, content_type="application/octet-stream"
    )


@needs(Ability.READ)
def download(request: SignedInRequest, pk: int) -> HttpResponseBase:
    from mining.brakes.diagnosing import diagnosed

    log = get_object_or_404(SensorLog, pk=pk)
    outcomes = diagnosed(log).outcomes
    positions = outcomes.positions(request.GET.get("status", ""), _window(request, log.size))
    headings = [_("Row"), _("Time"), _("Status"), _("Fault"), _("Confidence"), _("Rule"), _("Details")]
    return table_response(f"diagnosis-{log.pk}", request.GET.get("format", "csv"), headings, _rows(outcomes, positions))


def _rows(outcomes: "Outcomes", positions: Any) -> Iterator[list[Any]]:
    for each in outcomes.describe(positions):
        status, details = say(each.worst.status_name), "; ".join(map(say, each.details()))
        verdict = each.worst.to_json()
        yield [each.row, each.time, status, verdict["fault"], verdict["confidence"], verdict["rule"], details]
