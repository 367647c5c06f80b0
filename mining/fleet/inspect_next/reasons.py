"""Why each crane of "Inspect next" is there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _

from mining.fleet.inspect_next.order import Priority
from mining.fleet.labels import with_advice
from mining.fleet.models import CraneState, due_soon_period
from mining.reliability.models import Summary, Watch
from mining.wear.models import State, WearLine
from qizhongjixie.database.bulk import in_parts

GRAVE = (Priority.HAZARD, Priority.FAILED, Priority.OVER_LIMIT)
OF_WEAR = {Priority.OVER_LIMIT: State.OVER, Priority.NEAR_LIMIT: State.NEAR, Priority.ATTENTION: State.IN_DOUBT}


@dataclass(frozen=True)
class Cause:
    priority: Priority
    title: str
    detail: str = ""
    url: str = ""
    # The part to inspect, if the cause names one.
    part: str = ""

    def __str__(self) -> str:
        return _("%(title)s: %(detail)s") % {"title": self.title, "detail": self.detail} if self.detail else self.title

    @property
    def tone(self) -> str:
        return "bad" if self.priority in GRAVE else "" if self.priority == Priority.LATER else "warn"


def with_reasons(cranes: Iterable[CraneState]) -> Sequence[CraneState]:
    """`with_advice`, which also sets each crane's `causes`, and its `priority` (that of the first cause)."""
    cranes = with_advice(cranes)
    signs: dict[int, list[Cause]] = defaultdict(list)
    for ids in in_parts([crane.pk for crane in cranes if not crane.is_retired]):
        lines = sorted(WearLine.objects.filter(crane_id__in=ids), key=lambda line: (line.alert_on or date.max, line.pk))
        for priority, state in OF_WEAR.items():
            for line in (line for line in lines if line.state == state):
                signs[line.crane_id].append(_cause(priority, line.sentence, line.get_absolute_url(), line.title))
        watches = Watch.objects.open().described().filter(crane_id__in=ids)
        for watch in sorted(watches, key=lambda watch: (watch.until, watch.pk)):
            part = watch.precursor.then_item.name
            signs[watch.crane_id].append(_cause(Priority.PRECURSOR, watch.sentence, watch.get_absolute_url(), part))
    for crane in cranes:
        causes = [*_hazards(crane), *signs[crane.pk], *([] if crane.is_retired else _others(crane))]
        causes.sort(key=lambda cause: Priority.values.index(cause.priority))
        crane.causes = causes or [_cause(Priority.LATER, crane.due_text)]
        crane.priority = crane.causes[0].priority
    return cranes


def breakdown_note() -> str:
    """Which 30 days the chances of a breakdown are for; "" on a site with no dated breakdown."""
    as_of = Summary.objects.values_list("as_of", flat=True).first()
    sentence = _(
        "The chance of a breakdown is for the 30 days from %(date)s, the day after the last record that it takes in."
    )
    return sentence % {"date": as_of} if as_of else ""


def _hazards(crane: CraneState) -> Iterator[Cause]:
    for defect in crane.still_open:
        if defect.is_major:
            yield _cause(Priority.HAZARD, defect.wording or defect.item.name, defect.get_absolute_url())
    if crane.is_retired:
        url = reverse("fleet:crane", args=[crane.pk])
        yield Cause(Priority.HAZARD, _("Out of use, says the register"), _("confirm it on the crane's page"), url)


def _others(crane: CraneState) -> Iterator[Cause]:
    if crane.has_failed:
        yield _cause(Priority.FAILED, str(crane.alert_date or ""))
    if crane.due_on and crane.due_on <= due_soon_period()[1]:
        yield Cause(
            Priority.DUE, _("Late for inspection") if crane.is_late else _("Due within 90 days"), crane.due_text
        )
    if crane.needs_attention:
        yield _cause(Priority.ATTENTION, crane.alert_verdict_name)
    if not crane.is_inspected:
        yield _cause(Priority.NEVER_INSPECTED)
    elif not crane.due_on:
        yield _cause(Priority.NO_DUE_DATE)


def _cause(priority: Priority, detail: str = "", url: str = "", part: str = "") -> Cause:
    return Cause(priority, str(priority.label), detail, url, part)
