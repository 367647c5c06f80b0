"""The current state (open, closed...) of given findings, read from the records so that it is never stale."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from enum import StrEnum, auto
from typing import Any, NamedTuple

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.language.record_kinds import RecordKind
from inspections.measurements.models import Measurement
from inspections.models import Finding, Inspection
from mining.fleet.defects.closures import closures_in_force
from mining.fleet.models import Closure, Fate
from qizhongjixie.database.bulk import in_parts

# The ids of an inspection and of a phrase that it found.
Key = tuple[int, int]


class State(StrEnum):
    OPEN = auto()
    # A later report has the same defect, and it is open there.
    FOUND_AGAIN = auto()
    # By a person, by a later inspection or by its own report.
    CLOSED = auto()
    # Its inspection was corrected or withdrawn.
    CHANGED = auto()
    # A cross (a bare fail mark) that several written findings describe.
    SEVERAL = auto()
    NOT_FOUND = auto()


class Defect(NamedTuple):
    key: Key
    state: State
    crane_id: int | None = None
    identity: int = 0
    found_on: date | None = None
    # The phrase to store in a closure. For a cross, it is the written finding that describes the cross.
    phrase: Phrase | None = None
    closure: Closure | None = None
    # The day of the later record that cleared it, or that found it again.
    settled_on: date | None = None
    # Its inspection has no other finding of this item.
    is_alone: bool = True


class _Sighting(NamedTuple):
    phrase: Phrase
    item: FoundItem
    state: State
    closure: Closure | None
    settled_on: date | None


def look_up(keys: Collection[Key]) -> dict[Key, Defect]:
    """The state of each finding, in the order given. Their cranes' records are read only once."""
    from mining.fleet.cranes.history import sighting_of

    fields = ("pk", "identity", "date", "is_current", "equipment", "equipment__merged_into")
    rows = Inspection.objects.exclude(record_kind=RecordKind.BREAKDOWN).values_list(*fields, named=True)
    ids = list({pk for pk, _ in keys})
    inspections = {row.pk: row for part in in_parts(ids) for row in rows.filter(pk__in=part)}
    cranes = {pk: row.equipment__merged_into or row.equipment for pk, row in inspections.items() if row.is_current}
    sightings, found = _sightings(cranes), _found(ids)
    catalogue, phrases = current_catalogue(), Phrase.objects.in_bulk({phrase for _, phrase in found})
    items = {pk: item_of(phrase, catalogue).key for pk, phrase in phrases.items()}

    def defect(key: Key) -> Defect:
        if key not in found or key[0] not in inspections:
            return Defect(key, State.NOT_FOUND)
        row = inspections[key[0]]
        known = (cranes.get(row.pk), row.identity, row.date)
        alike: Any = [each for each in sightings[row.pk] if items[key[1]] in (each.item.key, each.item.attribute)]
        own: Any = sighting_of(phrases[key[1]], alike)
        if not own:
            return Defect(key, State.SEVERAL if len(alike) > 1 else State.CHANGED, *known)
        return Defect(key, own.state, *known, own.phrase, own.closure, own.settled_on, len(alike) == 1)

    return {key: defect(key) for key in keys}


def _found(ids: Sequence[int]) -> set[Key]:
    sources = (Finding.objects.filter(phrase__is_defect=True), Measurement.objects.all())
    pairs = [rows.values_list("inspection", "phrase") for rows in sources]
    return {key for part in in_parts(ids) for rows in pairs for key in rows.filter(inspection__in=part)}


def _sightings(cranes: dict[int, int | None]) -> dict[int, list[_Sighting]]:
    """The defects of each inspection, which `cranes` maps to its crane."""
    from mining.fleet.defects.follow_up import FollowUp
    from mining.fleet.defects.same_defect import NOWHERE
    from mining.fleet.refresh.some_cranes import results_of

    sightings: dict[int, list[_Sighting]] = defaultdict(list)
    if not cranes:
        return sightings
    results = results_of(set(filter(None, cranes.values())), [pk for pk, crane in cranes.items() if not crane])
    closures = closures_in_force(results.rows["identity"].tolist())
    found = FollowUp(results).with_closures(closures)
    is_open = found["fate"] == Fate.OPEN.value
    found = found.assign(
        id=results.rows["id"].to_numpy()[found["inspection"]],
        is_open=is_open,
        is_outstanding=found["spell"].isin(found.loc[is_open, "spell"]),
    )
    found = found[found["id"].isin(list(cranes))]
    days = results.rows["date"].to_numpy(dtype="datetime64[D]").tolist()
    phrases = Phrase.objects.in_bulk(found["phrase"].unique().tolist())
    columns = (found[name].tolist() for name in ("id", "phrase", "item", "is_open", "is_outstanding", "closure", "by"))
    for pk, phrase, item, is_last, is_outstanding, closure, by in zip(*columns, strict=True):
        sightings[pk].append(
            _Sighting(
                phrases[phrase],
                results.records.items[item],
                State.OPEN if is_last else State.FOUND_AGAIN if is_outstanding else State.CLOSED,
                None if closure == NOWHERE else closures[closure].closure,
                None if by == NOWHERE else days[by],
            )
        )
    return sightings
