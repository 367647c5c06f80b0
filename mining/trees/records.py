"""The inspections behind each leaf, and those whose verdict differs from like cases."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspections.language.attributes import VERDICT_NAMES
from inspections.models import Inspection
from inspections.records.describing import name_defects
from mining.trees.models import DecisionRule, RecordBlock, TreeRun
from qizhongjixie.database.bulk import MOST_PARAMETERS, insert_columns

if TYPE_CHECKING:
    import numpy as np

    from mining.trees.cases import Group

BLOCK_SIZE = 5000
# A verdict is unusual only among cases of which at least this share agree.
CLEAR_SHARE = 0.75
_MILDEST_FIRST = list(VERDICT_NAMES)


class Difference(models.TextChoices):
    """Listed in the order of their values."""

    HAZARD = "hazard", _("Mild verdict with a major hazard")
    MILDER = "milder", _("Milder than like cases")
    OTHER = "other", _("Differs from like cases")
    STRICTER = "stricter", _("Stricter than like cases")


class Record(NamedTuple):
    inspection: Inspection
    verdict: str
    # None where it is listed for its major hazard, whatever its leaf.
    rule: DecisionRule | None
    difference: Difference | None


def leaf_counts(groups: Iterable["Group"], outcomes: int) -> dict[int, list[int]]:
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * outcomes)
    for group in groups:
        counts[group.leaf][group.verdict] = len(group.ids)
    return dict(counts)


def store_records(run: TreeRun, groups: Iterable["Group"], hazards: list[int]) -> None:
    """`hazards` are the ids of the inspections with a major hazard and a mild verdict."""
    import numpy as np

    rules = {rule.leaf: rule for rule in run.rules.all()}
    blocks, listed = list(_blocks(np.array(hazards), None, None, 0.0, Difference.HAZARD.value)), set(hazards)
    for leaf, verdict, ids in groups:
        share, difference = len(ids) / rules[leaf].cases, _difference(run.outcomes[verdict], rules[leaf])
        if difference:
            # Do not list an inspection as unusual if it is already listed for its hazard.
            is_listed = np.array([pk in listed for pk in ids.tolist()])
            blocks += _blocks(ids[is_listed], leaf, verdict, share, "")
            blocks += _blocks(ids[~is_listed], leaf, verdict, share, difference)
        else:
            blocks += _blocks(ids, leaf, verdict, share, "")
    if blocks:
        names = ("leaf", "verdict", "share", "difference", "size", "ids")
        insert_columns(RecordBlock, dict(zip(names, zip(*blocks, strict=True), strict=True)) | {"run": run.pk})


def _blocks(ids: "np.ndarray", *shared: object) -> Iterator[tuple[object, ...]]:
    for start in range(0, len(ids), BLOCK_SIZE):
        part = ids[start : start + BLOCK_SIZE]
        yield (*shared, len(part), part.astype("<i8").tobytes())


def _difference(verdict: str, rule: DecisionRule) -> str:
    if verdict == rule.outcome or not rule.conditions or rule.is_thin or rule.confidence < CLEAR_SHARE:
        return ""
    if verdict not in VERDICT_NAMES or rule.outcome not in VERDICT_NAMES:
        return Difference.OTHER.value
    milder = _MILDEST_FIRST.index(verdict) < _MILDEST_FIRST.index(rule.outcome)
    return (Difference.MILDER if milder else Difference.STRICTER).value


class Records:
    """The inspections of some blocks, for `numbered_page`. A slice reads only the blocks that it needs."""

    def __init__(self, run: TreeRun, blocks: "models.QuerySet[RecordBlock]") -> None:
        self.run = run
        self.blocks = list(blocks.values_list("pk", "size"))
        self.starts = [0, *accumulate(size for _pk, size in self.blocks)]

    def __len__(self) -> int:
        return self.starts[-1]

    def __iter__(self) -> Iterator[Record]:
        for start in range(0, len(self), MOST_PARAMETERS):
            yield from self[start : start + MOST_PARAMETERS]

    def __getitem__(self, span: slice) -> list[Record]:
        first, stop, _step = span.indices(len(self))
        parts = {
            pk: slice(max(first - start, 0), stop - start)
            for (pk, size), start in zip(self.blocks, self.starts, strict=False)
            if start < stop and first < start + size
        }
        blocks = RecordBlock.objects.in_bulk(parts)
        ids = {pk: struct.unpack(f"<{blocks[pk].size}q", blocks[pk].ids)[part] for pk, part in parts.items()}
        stored = Inspection.objects.with_defects().prefetch_related("upload")
        inspections = stored.in_bulk([each for part in ids.values() for each in part])
        name_defects(inspections.values())
        leaves = {block.leaf for block in blocks.values() if block.leaf is not None}
        rules = {rule.leaf: rule for rule in self.run.rules.filter(leaf__in=leaves)}

        def record(inspection: Inspection, block: RecordBlock) -> Record:
            difference = Difference(block.difference) if block.difference else None
            if block.leaf is None or block.verdict is None:
                return Record(inspection, inspection.verdict, None, difference)
            return Record(inspection, self.run.outcomes[block.verdict], rules[block.leaf], difference)

        return [record(inspections[each], blocks[pk]) for pk, part in ids.items() for each in part]


def records_of_leaf(run: TreeRun, leaf: int, verdict: int | None = None) -> Records:
    """The rarest verdict first. `verdict` is a position in the run's outcomes."""
    blocks = run.blocks.filter(leaf=leaf).order_by("share", "pk")
    return Records(run, blocks if verdict is None else blocks.filter(verdict=verdict))


def unusual_records(run: TreeRun, difference: str = "") -> Records:
    """Major hazards and milder verdicts first, as those may have left a crane in use; then the rarest first."""
    blocks = run.blocks.exclude(difference="").order_by("difference", "share", "pk")
    return Records(run, blocks.filter(difference=difference) if difference else blocks)
