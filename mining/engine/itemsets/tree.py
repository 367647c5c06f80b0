"""The FP-tree, held as its sorted paths."""

from typing import NamedTuple, Self

import numpy as np

from mining.engine.itemsets.bits import ITEM_BITS, TOP_BIT, add_item_counts
from mining.engine.kernels import kernel


class FPTree(NamedTuple):
    """A prefix tree of rows over the items below `width`, most frequent first, without a pointer in it.

    `paths` has the mask of each distinct row, sorted, and `weights` how many rows end there. A node is a run of paths
    that agree up to its item; its count is the run's weight.
    """

    paths: np.ndarray
    weights: np.ndarray
    width: int

    @classmethod
    def from_rows(cls, masks: np.ndarray, weights: np.ndarray | None, width: int) -> Self:
        """The tree of these rows. `masks` may be overwritten."""
        if weights is None:
            masks.sort()
            weights = np.ones(len(masks), np.int32)
        else:
            order = masks.argsort()
            masks, weights = masks[order], weights[order]
        size = _merge_runs(masks, weights, np.uint64(0), ~np.uint64(0), masks, weights)
        return cls(masks[:size], weights[:size], width)

    def item_counts(self) -> np.ndarray:
        counts = np.zeros(self.width, np.int64)
        add_item_counts(self.paths, self.weights, counts)
        return counts

    def count(self, items: np.ndarray) -> int:
        """The weight of the rows that have all these items."""
        mask = ITEM_BITS[items].sum()
        return int(self.weights.sum(where=self.paths & mask == mask))

    def conditional(self, item: int, count: int) -> "FPTree":
        """The conditional pattern base of an item that `count` rows have: the path above each of its nodes."""
        room = min(count, len(self.paths)) + 1
        paths, weights = np.empty(room, np.uint64), np.empty(room, np.int32)
        above = ~(~np.uint64(0) >> np.uint64(item))
        size = _merge_runs(self.paths, self.weights, TOP_BIT >> np.uint64(item), above, paths, weights)
        return FPTree(paths[:size], weights[:size], item)

    def without(self, items: np.ndarray) -> "FPTree":
        dropped = ITEM_BITS[items].sum()
        return self.from_rows(self.paths & ~dropped, self.weights, self.width) if dropped else self


@kernel
def _merge_runs(
    paths: np.ndarray,
    weights: np.ndarray,
    needed: np.uint64,
    kept: np.uint64,
    merged_paths: np.ndarray,
    merged_weights: np.ndarray,
) -> int:
    """Cut the paths that have the `needed` items to the `kept` ones, and join equal neighbours. Can work in place."""
    size = 0
    for position in range(len(paths)):
        path, weight = paths[position], weights[position]
        if path & needed != needed or weight == 0:
            continue
        path &= kept
        if size and merged_paths[size - 1] == path:
            merged_weights[size - 1] += weight
        else:
            merged_paths[size], merged_weights[size] = path, weight
            size += 1
    return size
