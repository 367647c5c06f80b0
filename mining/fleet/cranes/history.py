"""One crane's history, read from the records themselves so that it is never stale."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.frames.columns import read_frame
from inspections.frames.loading import load_records, record_set, with_findings
from inspections.frames.record_set import FIELDS
from inspections.items import FoundItem, item_of
from inspections.measurements.describing import worded
from inspections.measurements.models import is_of_a_measurement
from inspections.models import Finding, Inspection
from mining.fleet.cranes.due_dates import crane_intervals
from mining.fleet.cranes.states import crane_table
from mining.fleet.cranes.timeline import Visit, Visits
from mining.fleet.defects.closures import closures_in_force
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.defects.same_defect import NOWHERE
from mining.fleet.models import Closure, CraneState, Fate, is_past
from qizhongjixie.database.bulk import in_parts

REGISTER_FIELDS = (
    *("crane_name", "equipment_code", "internal_no", "registration_code", "certificate_no", "location", "owner"),
    *("equipment_type", "capacity", "span", "maker", "made_on", "date", "next_due", "use_status"),
)


class Sighting(NamedTuple):
    """A defect that one inspection found, and what became of it."""

    inspection: Inspection
    phrase: Phrase
    item: FoundItem
    fate: Fate
    # The later record that cleared it, or that found it again.
    settled_by: Inspection | None
    closure: Closure | None
    # It is open, or a later report of the same defect is.
    is_outstanding: bool
    is_found_again: bool
    # What its ledger row says of it.
    status: str
    since: date | None
    deadline: date | None
    times: int

    @property
    def is_overdue(self) -> bool:
        return self.is_outstanding and is_past(self.deadline)


class CraneHistory:
    """`crane` is unsaved and has no forecast. `visits` are the latest first. `interval` is in months, or 0."""

    def __init__(self, results: Results) -> None:
        self._results, self._sightings = results, _sightings(results)
        self.crane = CraneState(**next(_plain_rows(crane_table(results))))
        self.visits = Visits(results, self._sightings)
        self.interval = int(crane_intervals(results)[0])

    @cached_property
    def open_defects(self) -> list[Sighting]:
        latest_first = (self._sightings.get(row, ()) for row in self._results.in_turn[::-1].tolist())
        found = [sighting for sightings in latest_first for sighting in sightings if sighting.fate == Fate.OPEN]
        return sorted(found, key=lambda sighting: (not sighting.item.major_hazard, -sighting.item.severity))

    @property
    def latest_statutory(self) -> Visit | None:
        return self.visits.latest(self._results.is_statutory & ~self._results.is_misdated)

    @property
    def offers(self) -> list[tuple[Sighting, Inspection]]:
        """Each open defect whose item a later breakdown names, with the latest such. Only a person can close it."""
        results, records = self._results, self._results.records
        if not (self.open_defects and results.is_breakdown.any()):
            return []
        named = pd.concat([records.defects[["inspection", "phrase"]], records.remarks])
        named = named[(results.is_breakdown & (results.day != NO_DAY))[named["inspection"]]]
        latest = named["inspection"].groupby(named["phrase"].map(records.item_numbers).to_numpy()).max()
        ids = {records.items[int(str(item))].key: int(results.rows["id"].iloc[row]) for item, row in latest.items()}
        repairs = Inspection.objects.in_bulk({ids.get(defect.item.key, 0) for defect in self.open_defects})
        return [
            (defect, repair)
            for defect in self.open_defects
            if (repair := repairs.get(ids.get(defect.item.key, 0)))
            and (repair.date or date.min) >= (defect.inspection.date or date.min)
        ]

    @cached_property
    def register_row(self) -> Inspection | None:
        if not self.crane.is_registered:
            return None
        return Inspection.objects.get(pk=int(self._results.register["id"].iloc[0]))

    @property
    def registered_on(self) -> date | None:
        """The date as of which its register row is true."""
        return next(_plain_rows(self._results.register[["said_on"]]))["said_on"]

    @property
    def register_facts(self) -> list[tuple[Any, Any]]:
        """The label and value of each cell that its row fills."""
        cells = ((Inspection._meta.get_field(name), getattr(self.register_row, name)) for name in REGISTER_FIELDS)
        return [(field.verbose_name, value) for field, value in cells if value]  # type: ignore[union-attr]


def crane_history(crane_id: int) -> CraneHistory | None:
    """None if the crane has no record in use."""
    results = Results(load_records(crane_id=crane_id))
    return CraneHistory(results) if len(results.crane_ids) else None


def sightings_like(inspection: Inspection, phrase: Phrase) -> list[Sighting]:
    """The inspection's defects of the same item as this finding; for a cross, those under the same attribute.

    There are none if the inspection is no longer in use.
    """
    if crane := inspection.equipment:
        crane.refresh_from_db()
        results = Results(load_records(crane_id=crane.merged_into_id or crane.pk))
    else:
        frame = read_frame(Inspection.objects.current().filter(pk=inspection.pk), FIELDS)
        results = Results(record_set(0, with_findings(frame)))
    ids, item = results.rows["id"].tolist(), item_of(phrase, current_catalogue())
    if inspection.pk not in ids:
        return []
    own = _sightings(results)[ids.index(inspection.pk)]
    return [each for each in own if item.key in (each.item.key, each.item.attribute)]


def sighting_of(phrase: Phrase, alike: list[Sighting]) -> Sighting | None:
    """Pick this finding from `sightings_like`; for a cross, the one finding that describes it. None if unclear."""
    own = [each for each in alike if each.phrase == phrase] or ([] if is_of_a_measurement(phrase) else alike)
    return own[0] if len(own) == 1 else None


def _inspections(results: Results, rows: Iterable[int]) -> dict[int, Inspection]:
    wanted = list(set(rows) - {NOWHERE})
    ids = dict(zip(wanted, results.rows["id"].iloc[wanted].tolist(), strict=True))
    stored = Inspection.objects.in_bulk(ids.values())
    return {row: stored[pk] for row, pk in ids.items()}


def _sightings(results: Results) -> dict[int, list[Sighting]]:
    closures = closures_in_force(results.rows["identity"].tolist())
    found = FollowUp(results).with_closures(closures)
    inspections = _inspections(results, found["inspection"].tolist() + found["by"].tolist())
    phrases = Phrase.objects.in_bulk(found["phrase"].unique().tolist())
    open_spells = set(found.loc[found["fate"] == Fate.OPEN.value, "spell"].tolist())
    statuses = _statuses(results)
    sightings = defaultdict(list)
    rows = list(_plain_rows(found))
    shown = worded([(inspections[row["inspection"]].pk, phrases[row["phrase"]]) for row in rows])
    for row, phrase in zip(rows, shown, strict=True):
        inspection = inspections[row["inspection"]]
        sightings[row["inspection"]].append(
            Sighting(
                inspection,
                phrase,
                results.records.items[row["item"]],
                Fate(row["fate"]),
                settled_by=None if row["by"] == NOWHERE else inspections[row["by"]],
                closure=None if row["closure"] == NOWHERE else closures[row["closure"]].closure,
                is_outstanding=row["spell"] in open_spells,
                is_found_again=row["again"] != NOWHERE,
                status=statuses.get((inspection.pk, row["phrase"]), ""),
                **{name: row[name] for name in ("since", "deadline", "times")},
            )
        )
    return sightings


def _statuses(results: Results) -> dict[tuple[int, int], str]:
    defects = results.records.defects
    ids = results.rows["id"].iloc[defects.loc[defects["has_status"], "inspection"].unique()].tolist()
    findings = Finding.objects.values_list("inspection", "phrase", "status")
    return {
        (pk, phrase): status for part in in_parts(ids) for pk, phrase, status in findings.filter(inspection__in=part)
    }


def _plain_rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Rows of Python's own values, with dates as dates or None."""
    columns = [
        column.to_numpy(dtype="datetime64[D]").tolist() if column.dtype.kind == "M" else column.tolist()
        for _, column in table.items()
    ]
    return (dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True))
