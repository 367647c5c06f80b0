"""Stored measurements with their limits, for pages. They are judged when asked for, so they are never stale."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from typing import Any, NamedTuple

from inspections.catalogue.models import Phrase
from inspections.measurements.limits import SiteLimits
from inspections.measurements.models import Measurement, is_of_a_measurement
from inspections.measurements.wording import LIMIT_SOURCE_NAMES, NOMINAL_SOURCE_NAMES, over_limit
from inspections.models import Equipment, Inspection
from qizhongjixie.database.bulk import in_parts


class Judged(NamedTuple):
    """A measurement with what `judging.judged` says of it."""

    measurement: Measurement
    nominal: float | None
    nominal_source: str
    limit: float | None
    limit_source: str
    sheet_limit: float | None
    limit_is_assumed: bool
    direction: int
    is_over: bool
    is_within: bool
    is_unproven: bool
    doubt: str
    is_stray: bool
    looks_replaced: bool
    life: int

    @property
    def nominal_source_name(self) -> str:
        return str(NOMINAL_SOURCE_NAMES[self.nominal_source]) if self.nominal_source else ""

    @property
    def limit_source_name(self) -> str:
        return str(LIMIT_SOURCE_NAMES[self.limit_source]) if self.limit_source else ""

    @property
    def has_looser_sheet_limit(self) -> bool:
        if self.sheet_limit is None or self.limit is None:
            return False
        return self.direction * (self.sheet_limit - self.limit) > 1e-9

    @property
    def wording(self) -> str:
        assumed = self.nominal if self.limit_is_assumed else None
        return over_limit(self.measurement, self.limit, assumed=assumed)


def of_series(crane_id: int, subject: int) -> list[Judged]:
    """One crane's measurements of one subject, in order of time."""
    records = Inspection.objects.current().of_crane(crane_id)
    return _judge(Measurement.objects.filter(inspection__in=records), subject=subject)


def of_records(ids: Collection[int], *, only_over: bool = False) -> list[Judged]:
    """These records' measurements, each judged with its crane's other values. Records out of use have none."""
    found = []
    for part in in_parts(list(ids)):
        own = Measurement.objects.filter(inspection__in=part)
        named = own.values_list("inspection__equipment", "inspection__equipment__merged_into").distinct()
        cranes = list({merged_into or crane for crane, merged_into in named if crane})
        aliases = Equipment.objects.filter(merged_into__in=cranes).values_list("pk", flat=True)
        history = Inspection.objects.current().filter(equipment__in=[*cranes, *aliases])
        series = Measurement.objects.filter(inspection__in=history)
        nameless = own.filter(inspection__equipment=None, inspection__is_current=True)
        found += [each for rows in (series, nameless) for each in _judge(rows, part, only_over=only_over)]
    return found


def worded(defects: Iterable[tuple[int, Phrase]]) -> list[Phrase]:
    """For pairs of a record's id and a phrase, the phrase to show: for a measurement, a copy with value and limit."""
    defects = list(defects)
    values = defaultdict(list)
    for each in of_records({pk for pk, phrase in defects if is_of_a_measurement(phrase)}, only_over=True):
        values[each.measurement.inspection_id, each.measurement.phrase_id].append(each)
    shown = []
    for pk, phrase in defects:
        if over := values.get((pk, phrase.pk)):
            worst = max(over, key=lambda each: each.direction * each.measurement.value)
            shown.append(copy(phrase))
            shown[-1].text, shown[-1].note, shown[-1].clause = worst.wording, "", ""
        else:
            shown.append(phrase)
    return shown


def _judge(
    rows: Any, wanted: Collection[int] | None = None, *, subject: int | None = None, only_over: bool = False
) -> list[Judged]:
    if not rows.exists():
        return []
    from inspections.frames.columns import read_frame
    from inspections.frames.loading import cranes_of
    from inspections.measurements.judging import FIELDS, RECORD_FIELDS, judged

    measurements = read_frame(rows, FIELDS)
    records = Inspection.objects.filter(pk__in=rows.values("inspection"))
    frame = read_frame(records, ["identity", "equipment", *RECORD_FIELDS]).sort_values(["date", "identity"])
    values = judged(measurements, frame.assign(crane=cranes_of(frame)), SiteLimits())
    if wanted is not None:
        values = values[frame["id"].isin(wanted).to_numpy()[values["inspection"]]]
    if subject is not None:
        values = values[values["subject"] == subject]
    if only_over:
        values = values[values["is_over"]]
    stored = Measurement.objects.select_related("inspection__upload").in_bulk(values["id"].tolist())
    plain = values[["id", *Judged._fields[1:]]].astype(object)
    return [Judged(stored[pk], *rest) for pk, *rest in plain.where(plain.notna(), None).itertuples(index=False)]
