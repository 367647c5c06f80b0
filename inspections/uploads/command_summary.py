"""The summary that a command prints of the breakdowns, measurements and register rows that it imported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from django.db.models import Count, Q, Sum
from django.utils.translation import gettext as _

from inspections.language.record_kinds import RecordKind
from inspections.measurements.describing import Judged, of_records
from inspections.measurements.models import Measurement
from inspections.models import Inspection, Repeat, Upload
from inspections.records.describing import in_words
from inspections.records.families import INSPECTION, INSPECTION_KINDS, all_counted, by_family
from qizhongjixie.pages.numbers import count

MOST_LINES = 20


@dataclass(frozen=True)
class Stored:
    """`kinds` counts the files' records. The other fields count only those that are in use."""

    kinds: dict[str, int] = field(default_factory=dict)
    downtime_hours: float | None = None
    without_downtime: int = 0
    measurements: int = 0
    over_limit: list[Judged] = field(default_factory=list)

    @classmethod
    def of(cls, uploads: Sequence[Upload]) -> Self:
        repeated = Repeat.objects.filter(upload__in=uploads).values("inspection")
        has_repeats = any(upload.same for upload in uploads)
        records = Inspection.objects.filter(Q(upload__in=uploads) | (Q(pk__in=repeated) if has_repeats else Q()))
        kinds = uploads[0].kinds if len(uploads) == 1 else _distinct_by_kind(records)
        current, downtime = records.current(), {}
        if RecordKind.BREAKDOWN in kinds:
            downtime = current.filter(record_kind=RecordKind.BREAKDOWN).aggregate(
                without_downtime=Count("pk", filter=Q(downtime_hours=None)), total=Sum("downtime_hours")
            )
        measured = []
        if Measurement.objects.exists():
            measured = list(Measurement.objects.filter(inspection__in=current).values_list("inspection", flat=True))
        hours = None if downtime.get("total") is None else round(downtime["total"], 2)
        over = of_records(sorted(set(measured)), only_over=True)
        return cls(kinds, hours, downtime.get("without_downtime", 0), len(measured), over)

    def to_json(self) -> dict[str, Any]:
        return {
            "stored": {kind.value: self.kinds.get(kind, 0) for kind in RecordKind},
            "downtime_hours_logged": self.downtime_hours,
            "breakdowns_without_downtime": self.without_downtime,
            "measurements": self.measurements,
            "measurements_over_limit": len(self.over_limit),
        }

    def lines(self) -> Iterator[str]:
        """The lines to print. There are none if the files hold only inspections."""
        families = by_family(self.kinds).keys() - {INSPECTION}
        if families:
            others = {kind: number for kind, number in self.kinds.items() if kind not in INSPECTION_KINDS}
            yield _("Stored: %(records)s.") % {"records": all_counted(others)}
        if self.downtime_hours is not None:
            yield _("Downtime as logged: %(hours)s hours.") % {"hours": in_words(self.downtime_hours)}
        if self.without_downtime:
            yield _("Breakdowns whose downtime is not known: %(total)s.") % {"total": count(self.without_downtime)}
        if self.over_limit:
            yield _("Measurements over their limit: %(total)s.") % {"total": count(len(self.over_limit))}
        for each in self.over_limit[:MOST_LINES]:
            record = each.measurement.inspection
            yield f"  {record.crane_code} {record.date or ''}: {each.wording}"
        if self.measurements or RecordKind.BREAKDOWN in families:
            yield _("Run `qizhongjixie reliability` for downtime, the chance of a breakdown, precursors and wear.")
        elif families:
            yield _(
                "Run `qizhongjixie serve` to browse the cranes, or `qizhongjixie reliability` for their breakdowns."
            )


def _distinct_by_kind(records: Any) -> dict[str, int]:
    return dict(records.values_list("record_kind").annotate(Count("identity", distinct=True)))
