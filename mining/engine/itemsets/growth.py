"""FP-growth: extend each frequent item from its conditional base, held in whichever form is fastest for its shape."""

from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

import numpy as np

from mining.engine.collector import Collector
from mining.engine.itemsets.bits import WORD
from mining.engine.itemsets.columns import grow_from_paths
from mining.engine.itemsets.entries import ENTRY, Goal, entry
from mining.engine.itemsets.histogram import add_to_histogram, grow_from_histogram, sum_supersets
from mining.engine.itemsets.rare_items import RareItems, grow_rare_items
from mining.engine.itemsets.tables import ItemTable
from mining.engine.itemsets.tree import FPTree
from qizhongjixie.threads import map_in_threads

Runs = list[np.ndarray]  # entries, in pieces
Task = Callable[[], Runs]

HISTOGRAM_ITEMS = 20  # the cells must stay in the cache
HISTOGRAM_CELLS_PER_PATH = 8
SMALL_HISTOGRAM_CELLS = 1 << 10
COLUMN_PATHS = 1 << 17  # a base with more paths than this is split again as a conditional FP-tree
DENSE_COLUMN_PATHS = 1 << 13  # the same for a dense base, whose tree shrinks quickly and whose itemsets are many
DEEP_ITEMS = 6  # but a base is split only if this many of its commonest items are frequent together
BATCH_ROWS = 1 << 15  # rare items go to a kernel in batches that have about so many rows
PARALLEL_PATHS = 1 << 8


class Growth:
    def __init__(self, goal: Goal, collector: Collector) -> None:
        self.goal = goal
        self.collector = collector

    def from_table(self, table: ItemTable, columns: np.ndarray, counts: np.ndarray) -> Runs:
        """All frequent itemsets, given the frequent columns and their counts, most frequent first."""
        common = columns[:WORD]
        masks = table.masks(common)
        if len(columns) <= WORD:
            tree, rare_tasks = FPTree.from_rows(masks, table.weights, len(common)), []
            if _suits_histogram(tree):
                return self._from_histogram(tree, 0)
        else:
            tree = FPTree.from_rows(masks.copy(), table.weights, WORD)
            rare = RareItems(masks, table.row_weights(), *table.lists(columns[WORD:]), counts[WORD:])
            rare_tasks = self._rare_tasks(rare)
        runs = map_in_threads(
            lambda task: task(),
            self._tree_tasks(tree, counts[:WORD], 0) + rare_tasks,
            parallel=len(tree.paths) >= PARALLEL_PATHS or len(rare_tasks) > 1,
            while_waiting=self.collector.poll,
        )
        return list(chain.from_iterable(runs))

    def _tree_tasks(self, tree: FPTree, counts: np.ndarray, prefix_length: int) -> list[Task]:
        return [
            partial(self._from_item, tree, item, count, prefix_length + 1)
            for item, count in enumerate(counts.tolist())
            if count >= self.goal.min_count
        ]

    def _rare_tasks(self, rare: RareItems) -> list[Task]:
        def grow(first: int, stop: int) -> Runs:
            return [self.collector.collect(grow_rare_items, rare, first, stop, self.goal)]

        _, firsts = np.unique(rare.rows_of.starts[:-1] // BATCH_ROWS, return_index=True)
        return [partial(grow, first, stop) for first, stop in pairwise([*firsts.tolist(), len(rare.counts)])]

    def _from_item(self, tree: FPTree, item: int, count: int, length: int) -> Runs:
        self.collector.count(1)
        itself = np.array([entry(count, item, length)], ENTRY)
        if item == 0 or length == self.goal.max_len:
            return [itself]
        return [itself, *self._from_base(tree.conditional(item, count), length)]

    def _from_base(self, base: FPTree, prefix_length: int) -> Runs:
        if _suits_histogram(base):
            return self._from_histogram(base, prefix_length)
        if _suits_columns(base):
            return self._from_columns(base, prefix_length)
        self.collector.poll()
        counts = base.item_counts()
        if self._is_shallow(base, counts, prefix_length):
            return self._from_columns(base, prefix_length)
        tree = base.without(np.flatnonzero(counts < self.goal.min_count))
        return [run for task in self._tree_tasks(tree, counts, prefix_length) for run in task()]

    def _is_shallow(self, base: FPTree, counts: np.ndarray, prefix_length: int) -> bool:
        """Whether itemsets seem to end within a few items, too soon for a split to repay its passes over the paths."""
        commonest = counts.argsort()[::-1][:DEEP_ITEMS]
        return prefix_length + DEEP_ITEMS > self.goal.max_len or base.count(commonest) < self.goal.min_count

    def _from_columns(self, base: FPTree, prefix_length: int) -> Runs:
        return [self.collector.collect(grow_from_paths, *base, prefix_length, self.goal)]

    def _from_histogram(self, base: FPTree, prefix_length: int) -> Runs:
        cells = np.zeros(1 << base.width, np.int32)
        add_to_histogram(*base, cells)
        sum_supersets(cells)
        return [self.collector.collect(grow_from_histogram, cells, base.width, prefix_length, self.goal)]


def _suits_histogram(base: FPTree) -> bool:
    affordable = max(HISTOGRAM_CELLS_PER_PATH * len(base.paths), SMALL_HISTOGRAM_CELLS)
    return base.width <= HISTOGRAM_ITEMS and 1 << base.width <= affordable


def _suits_columns(base: FPTree) -> bool:
    paths = len(base.paths)
    if paths <= DENSE_COLUMN_PATHS:
        return True
    return paths <= COLUMN_PATHS and 2 * int(np.bitwise_count(base.paths).sum()) <= paths * base.width
