"""A crane's inspections, breakdowns and measurements on one timeline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from inspections.catalogue.models import Phrase
from inspections.frames.columns import read_frame
from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.measurements.models import Measurement
from inspections.models import Finding, Inspection
from mining.fleet.defects.results import NO_DAY, Results
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.messages import Message

if TYPE_CHECKING:
    from mining.fleet.cranes.history import Sighting


class Visit(NamedTuple):
    """A record on the crane's timeline. A day's records of measurements are one."""

    inspection: Inspection
    sightings: list["Sighting"]
    is_inspection: bool
    tested_something: bool
    was_in_vain: bool
    is_misdated: bool
    # For a breakdown, which has no sightings: what its record says.
    faults: list[Phrase]
    # Its words about what was not inspected, unless they are among the sightings.
    notes: list[str]
    measurements: list[Measurement]

    @property
    def is_planned_work(self) -> bool:
        """A row of maintenance from a breakdown log, which was never meant to inspect anything."""
        record = self.inspection
        return self.was_in_vain and not record.is_statutory and bool(record.part or record.description or record.action)

    @property
    def kind_name(self) -> Message:
        return RECORD_KIND_NAMES[self.inspection.record_kind]


class Visits(Sequence[Visit]):
    """A crane's records, the latest first, loaded lazily. A register row is included only if it reports a defect."""

    def __init__(self, results: Results, sightings: dict[int, list["Sighting"]]) -> None:
        self._results, self._sightings = results, sightings
        self._ids = results.rows["id"].to_numpy()
        is_shown = ~results.is_register | (results.defect_counts > 0)
        order = results.in_turn[is_shown[results.in_turn]]
        times = _start_times(results)[order]
        is_dated = results.rows["date"].notna().to_numpy()[order]
        order = order[np.lexsort([results.is_measurement[order], times, results.rank[order], is_dated])][::-1]
        joins = results.is_measurement[order[1:]] & results.is_measurement[order[:-1]]
        joins &= (np.diff(results.day[order]) == 0) & (results.day[order[1:]] != NO_DAY)
        self._order, self._starts = order, np.append(np.flatnonzero(np.append(True, ~joins)[: len(order)]), len(order))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Visit]:
        return iter(self[:])

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._read(range(len(self))[index])
        return self._read([range(len(self))[index]])[0]

    def latest(self, among: np.ndarray) -> Visit | None:
        numbers = np.flatnonzero(among[self._order[self._starts[:-1]]])
        return self[numbers[0]] if len(numbers) else None

    def _read(self, numbers: Sequence[int]) -> list[Visit]:
        results = self._results
        groups = [self._order[self._starts[number] : self._starts[number + 1]][::-1].tolist() for number in numbers]
        ids = self._ids[[row for rows in groups for row in rows]].tolist()
        records, faults, values = Inspection.objects.in_bulk(ids), defaultdict(list), defaultdict(list)
        for part in in_parts([pk for pk in ids if records[pk].record_kind == RecordKind.BREAKDOWN]):
            for finding in Finding.objects.filter(inspection__in=part).select_related("phrase").order_by("pk"):
                faults[finding.inspection_id].append(finding.phrase)
        for part in in_parts(ids):
            for value in Measurement.objects.filter(inspection__in=part).order_by("pk"):
                values[value.inspection_id].append(value)
        return [
            Visit(
                records[self._ids[rows[0]]],
                [sighting for row in rows for sighting in self._sightings.get(row, ())],
                is_inspection=bool(results.is_inspection[rows[0]]),
                tested_something=bool(results.tested_something[rows[0]]),
                was_in_vain=bool(results.was_in_vain[rows[0]]),
                is_misdated=bool(results.is_misdated[rows[0]]),
                faults=faults[self._ids[rows[0]]],
                notes=self._notes.get(rows[0], []),
                measurements=[value for row in rows for value in values[self._ids[row]]],
            )
            for rows in groups
        ]

    @cached_property
    def _notes(self) -> dict[int, list[str]]:
        results, notes = self._results, defaultdict(list)
        for row, pk in results.records.remarks.to_numpy().tolist():
            remark = results.records.phrases[pk]
            if remark.not_inspected and not remark.is_defect and results.is_inspection[row]:
                notes[row].append(f"{remark.text} {remark.note}".strip())
        return notes


def _start_times(results: Results) -> np.ndarray:
    """Each breakdown's seconds since midnight, and otherwise 0."""
    if not results.is_breakdown.any():
        return np.zeros(len(results.rows))
    timed = Inspection.objects.of_crane(int(results.crane_ids[0])).exclude(start_time=None)
    times = read_frame(timed, ["start_time"]).set_index("id")["start_time"]
    return times.dt.total_seconds().reindex(results.rows["id"], fill_value=0).to_numpy()
