"""One crane's history, read from the records themselves so that it is never stale."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.frames import load_records
from inspections.items import FoundItem, item_of
from inspections.models import Inspection
from mining.reports.closures import closure_of, closures_in_force
from mining.reports.cranes import crane_table
from mining.reports.follow_up import NOWHERE, FollowUp
from mining.reports.models import Closure, CraneState, Fate, is_past
from mining.reports.results import Results


class Sighting(NamedTuple):
    """A defect that one inspection found, and what became of it."""

    inspection: Inspection
    phrase: Phrase
    item: FoundItem
    fate: Fate
    settled_by: Inspection | None
    closure: Closure | None
    since: date | None
    deadline: date | None
    times: int

    @property
    def is_overdue(self) -> bool:
        return self.fate == Fate.OPEN and is_past(self.deadline)


class Visit(NamedTuple):
    inspection: Inspection
    sightings: list[Sighting]
    tested_something: bool


class Story(NamedTuple):
    """`crane` is unsaved and has no forecast. `visits` are the latest first."""

    crane: CraneState
    visits: list[Visit]

    @property
    def open_defects(self) -> list[Sighting]:
        found = [sighting for visit in self.visits for sighting in visit.sightings if sighting.fate == Fate.OPEN]
        return sorted(found, key=lambda sighting: (not sighting.item.major_hazard, -sighting.item.severity))


def crane_story(crane_id: int) -> Story | None:
    """None if the crane has no inspection in use."""
    results = Results(load_records(crane_id=crane_id))
    if not len(results.crane_ids):
        return None
    ids = results.rows["id"].tolist()
    stored = Inspection.objects.in_bulk(ids)
    inspections = [stored[pk] for pk in ids]
    sightings = _sightings(results, inspections)
    visits = [Visit(inspections[row], sightings[row], results.tested_something[row]) for row in results.in_turn[::-1]]
    visits.sort(key=lambda visit: visit.inspection.date is None)
    return Story(CraneState(**next(_plain_rows(crane_table(results)))), visits)


def sighting_of(inspection: Inspection, phrase: Phrase) -> Sighting | None:
    """None if the inspection is no longer in use."""
    item = item_of(phrase, current_catalogue())
    if not inspection.is_current:
        return None
    if crane := inspection.equipment:
        story = crane_story(crane.merged_into_id or crane.pk)
        visits = [visit for visit in story.visits if visit.inspection == inspection] if story else []
        return next((found for visit in visits for found in visit.sightings if found.item.key == item.key), None)
    closure = closure_of(inspection, phrase)
    fate = Fate.CLOSED if closure else Fate.RECTIFIED if inspection.rectified or phrase.rectified else Fate.OPEN
    return Sighting(inspection, phrase, item, fate, None, closure, inspection.date, inspection.deadline, 1)


def _sightings(results: Results, inspections: list[Inspection]) -> dict[int, list[Sighting]]:
    closures = closures_in_force(results.rows["identity"].tolist())
    found = FollowUp(results).with_closures(closures)
    phrases = Phrase.objects.in_bulk(found["phrase"].unique().tolist())
    sightings = defaultdict(list)
    for row in _plain_rows(found):
        inspection, item = inspections[row["inspection"]], results.records.items[row["item"]]
        sightings[row["inspection"]].append(
            Sighting(
                inspection,
                phrases[row["phrase"]],
                item,
                Fate(row["fate"]),
                None if row["by"] == NOWHERE else inspections[row["by"]],
                closures.get((inspection.identity, item.key)),
                *(row[name] for name in ("since", "deadline", "times")),
            )
        )
    return sightings


def _plain_rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Rows of Python's own values, with dates as dates or None."""
    columns = [
        column.to_numpy(dtype="datetime64[D]").tolist() if column.dtype.kind == "M" else column.tolist()
        for _, column in table.items()
    ]
    return (dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True))
