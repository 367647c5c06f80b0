"""A conditional base with few items, as a histogram: a cell for every possible row, numbered by its mask."""

import numpy as np

from mining.engine.collector import FULL
from mining.engine.itemsets.bits import WORD
from mining.engine.itemsets.entries import Goal, entry
from mining.engine.kernels import kernel


@kernel
def add_to_histogram(masks: np.ndarray, weights: np.ndarray, width: int, cells: np.ndarray) -> None:
    """Add each row's weight to the cell that its first `width` items (at least one) number."""
    for row in range(len(masks)):
        cells[masks[row] >> np.uint64(WORD - width)] += weights[row]


@kernel
def sum_supersets(cells: np.ndarray) -> None:
    """Turn the count of rows that equal each mask into the count of rows that contain it."""
    half = len(cells) // 2
    while half:
        for start in range(0, len(cells), 2 * half):
            for cell in range(start, start + half):
                cells[np.uint64(cell)] += cells[np.uint64(cell + half)]
        half //= 2


@kernel
def grow_from_histogram(counts: np.ndarray, width: int, prefix_length: int, goal: Goal, out: np.ndarray) -> int:
    """Walk depth first through the cells that are frequent, given the count of every itemset."""
    chosen = np.empty(width + 1, np.int64)  # chosen[depth] bounds the items that may follow
    chosen[0] = width
    size = depth = item = cell = 0
    while depth or item < width:
        if item == chosen[depth]:
            cell ^= 1 << (width - 1 - item)
            depth -= 1
            item += 1
            continue
        longer, length = cell | 1 << (width - 1 - item), prefix_length + depth + 1
        if counts[longer] >= goal.min_count:
            if size == len(out):
                return FULL
            out[size] = entry(np.int64(counts[longer]), item, length)
            size += 1
            if length < goal.max_len:
                depth += 1
                chosen[depth], cell, item = item, longer, 0
                continue
        item += 1
    return size
