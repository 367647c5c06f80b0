"""What has become of the defects in a letter."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Max

from inspections.models import Inspection, RecordsState
from mining.fleet.defects.states import Defect, State, look_up
from mining.letters.models import Batch, Line
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.version_cache import remembered


class Tally(NamedTuple):
    """`changed` defects were corrected or withdrawn, which does not say that they were put right."""

    closed: int = 0
    open: int = 0
    changed: int = 0
    open_hazards: int = 0

    @property
    def total(self) -> int:
        return self.closed + self.open + self.changed

    @property
    def is_finished(self) -> bool:
        return self.closed == self.total


def defects_of(lines: Iterable[Line]) -> dict[int, Defect]:
    """By the line's id. A line follows its inspection into a later version that has the same crane and finding."""
    lines = list(lines)
    latest = _latest_versions({line.inspection_id for line in lines})
    keys = {line.pk: (latest.get(line.inspection_id, line.inspection_id), line.phrase_id) for line in lines}
    found = look_up(keys.values())
    gone = (State.NOT_FOUND, State.SEVERAL)
    return {
        line.pk: Defect((line.inspection_id, line.phrase_id), State.CHANGED) if defect.state in gone else defect
        for line in lines
        for defect in [found[keys[line.pk]]]
    }


def tallies(batch: Batch) -> dict[int, Tally]:
    """By the letter's id."""
    # Every decision is audited, so a defect's state cannot change unless one of these two does.
    moment = RecordsState.now().version, AuditEvent.objects.aggregate(last=Max("pk"))["last"]
    return remembered("tallies of letters", moment, batch.token, lambda: _count(batch))


def added_up(each: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*each, strict=True)))


def _count(batch: Batch) -> dict[int, Tally]:
    lines = list(Line.objects.filter(letter__batch=batch).only("letter", "inspection", "phrase", "is_major"))
    defects = defects_of(lines)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for line in lines:
        name = {State.CLOSED: "closed", State.CHANGED: "changed"}.get(defects[line.pk].state, "open")
        counts[line.letter_id].update({name: 1, "open_hazards": int(line.is_major and name == "open")})
    return {letter: Tally(**own) for letter, own in counts.items()}


def _latest_versions(ids: set[int]) -> dict[int, int]:
    """Of those inspections that have been replaced."""
    latest: dict[int, int] = {}
    for part in in_parts(list(ids)):
        replaced = list(
            Inspection.objects.filter(pk__in=part, is_current=False).values_list("pk", "identity", "equipment")
        )
        current = Inspection.objects.current().filter(identity__in=[identity for _, identity, _ in replaced])
        successors = {row[1:]: row[0] for row in current.values_list("pk", "identity", "equipment")}
        latest |= {row[0]: successors[row[1:]] for row in replaced if row[1:] in successors}
    return latest
