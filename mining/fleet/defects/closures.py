"""Finding the defects that people have closed, whatever has happened to their records since."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from inspections.catalogue.store import current_catalogue
from inspections.items import item_of, position_of
from inspections.measurements.models import is_of_a_measurement
from inspections.models import Inspection, Upload
from mining.fleet.models import Closure
from qizhongjixie.database.bulk import in_parts

if TYPE_CHECKING:
    import numpy as np

    from inspections.frames.record_set import RecordSet

# For more inspections than this, reading every closure is quicker than looking for theirs.
MOST_SOUGHT = 10_000


class ClosureInForce(NamedTuple):
    """A closure, with one of its inspection's past or present identities and the key of the defect's item."""

    identity: int
    item: str
    closure: Closure


def closures_in_force(identities: Collection[int]) -> list[ClosureInForce]:
    """The closures of these inspections, and possibly of others."""
    corrected = _corrected_identities()
    closures = Closure.objects.select_related("phrase", "user").order_by("pk")
    wanted = {*identities, *corrected}
    if len(wanted) <= MOST_SOUGHT:
        parts = in_parts(list(wanted))
        found = sorted((each for part in parts for each in closures.filter(identity__in=part)), key=attrgetter("pk"))
    else:
        # Objects are made only of those that are wanted.
        stored = closures.values_list("pk", "identity")
        parts = in_parts([pk for pk, identity in stored if identity in wanted])
        found = [each for part in parts for each in closures.filter(pk__in=part)]
    catalogue, in_force = current_catalogue(), []
    key_of = cache(lambda phrase: item_of(phrase, catalogue).key)
    for closure in found:
        key, seen = key_of(closure.phrase), set()
        identity: int | None = closure.identity
        while identity is not None and identity not in seen:
            in_force.append(ClosureInForce(identity, key, closure))
            seen.add(identity)
            identity = corrected.get(identity)
    return in_force


def later_identities(identities: set[int]) -> set[int]:
    """These identities, plus those that corrections have since given the same inspections."""
    corrected = _corrected_identities()
    while more := {corrected[each] for each in identities & corrected.keys()} - identities:
        identities = identities | more
    return identities


def closed_sightings(records: "RecordSet", closures: Sequence[ClosureInForce]) -> "np.ndarray":
    """For each of the records' defects, the position of its closure among these, or -1."""
    import numpy as np

    identities = records.inspections["identity"].to_numpy()[records.defects["inspection"]]
    candidates = np.flatnonzero(np.isin(identities, np.array([each.identity for each in closures], dtype=np.int64)))
    items, phrases = (records.defects[name].to_numpy()[candidates].tolist() for name in ("item", "phrase"))
    at: list[int] = candidates.tolist()
    findings: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)
    for defect, identity, item, phrase in zip(at, identities[candidates].tolist(), items, phrases, strict=True):
        findings[identity, records.items[item].key][phrase] = defect

    closed, reworded = np.full(len(identities), -1), {}
    for number, (identity, key, closure) in enumerate(closures):
        of_item = findings.get((identity, key), {})
        if closure.phrase_id in of_item:
            closed[of_item[closure.phrase_id]] = number
        elif closure.was_alone and len(of_item) == 1:
            reworded[number] = next(iter(of_item.items()))
    # A closure follows a reworded finding, unless the position changed (from main rope to auxiliary rope, say).
    # A measurement has no words to correct.
    for number, (phrase, defect) in reworded.items():
        # The words come from the records, as those of a file in preview are not stored yet.
        former, present = closures[number].closure.phrase, records.phrases[phrase]
        is_measured = is_of_a_measurement(former) or is_of_a_measurement(present)
        if closed[defect] < 0 and not is_measured and position_of(former) in ("", position_of(present)):
            closed[defect] = number
    return closed


def _corrected_identities() -> dict[Any, int]:
    """Old identity -> new identity, for inspections whose report number, crane or date was corrected."""
    corrections = Upload.objects.filter(retracts__isnull=False, status=Upload.Status.IMPORTED)
    versions = Inspection.objects.filter(upload__in=corrections).order_by("pk")
    return dict(versions.values_list("upload__retracts", "identity"))
