"""A conditional base as bit columns: a bit for each row and item, so one instruction counts 64 rows or more."""

from typing import NamedTuple

import numpy as np

from mining.engine.collector import FULL
from mining.engine.itemsets.bits import ONE, WORD, count_bits, lowest_bit, transpose
from mining.engine.itemsets.entries import LONGEST, Goal, count_of, entry, item_of, length_of
from mining.engine.kernels import inlined, kernel

WEIGHT_BITS = 31
EMPTY = -1


class Layout(NamedTuple):
    """Which row each bit of a column stands for.

    The bits of word `w` weigh `2 ** scales[w]`, so a row of weight 5 has two slots: one among the 1s and one among the
    4s. `rows` has the row of each slot, or EMPTY.
    """

    rows: np.ndarray
    scales: np.ndarray


class BitColumns(NamedTuple):
    """Column `bits[n]` belongs to `items[n]`. The items rise, and `weight` is that of all the rows."""

    bits: np.ndarray
    scales: np.ndarray
    items: np.ndarray
    weight: int


@kernel
def grow_from_paths(
    paths: np.ndarray, weights: np.ndarray, width: int, prefix_length: int, goal: Goal, out: np.ndarray
) -> int:
    layout = lay_out(weights)
    bits = np.empty((width, len(layout.scales)), np.uint64)
    fill_columns(paths, layout, bits)
    items, count = np.empty(width, np.int64), 0
    for item in range(width):
        items[item] = item
    for weight in weights:
        count += weight
    return grow_from_columns(BitColumns(bits, layout.scales, items, count), prefix_length, goal, out)


@kernel
def lay_out(weights: np.ndarray) -> Layout:
    cursors = np.empty(WEIGHT_BITS + 1, np.int64)
    cursors[:] = 0
    for weight in weights:
        left = np.uint64(weight)
        while left:
            cursors[lowest_bit(left) + 1] += 1
            left &= left - ONE
    for scale in range(WEIGHT_BITS):
        cursors[scale + 1] = cursors[scale] + (cursors[scale + 1] + WORD - 1) // WORD * WORD
    rows, scales = np.empty(cursors[-1], np.int32), np.empty(cursors[-1] // WORD, np.int64)
    rows[:] = EMPTY
    for scale in range(WEIGHT_BITS):
        scales[cursors[scale] // WORD : cursors[scale + 1] // WORD] = scale
    for row in range(len(weights)):
        left = np.uint64(weights[row])
        while left:
            scale = lowest_bit(left)
            rows[cursors[scale]] = row
            cursors[scale] += 1
            left &= left - ONE
    return Layout(rows, scales)


@kernel
def fill_columns(masks: np.ndarray, layout: Layout, bits: np.ndarray) -> None:
    """Write a column for each of the first items of the rows' masks."""
    square = np.empty(WORD, np.uint64)
    for word in range(len(layout.scales)):
        for slot in range(WORD):
            row = layout.rows[word * WORD + slot]
            square[slot] = np.uint64(0) if row == EMPTY else masks[row]
        transpose(square)
        for item in range(len(bits)):
            bits[item, word] = square[item]


@kernel
def grow_from_columns(base: BitColumns, prefix_length: int | np.int64, goal: Goal, out: np.ndarray) -> int:
    """Write every frequent extension of the prefix, depth first.

    Each depth has the rows of the itemset being extended (`selected`), and its frequent extensions (`options`, which
    are entries that name a column). An extension is extended only by the options before it.
    """
    bits, scales = base.bits, base.scales
    levels = min(len(bits), LONGEST) + 1
    selected = np.empty((levels, len(scales)), np.uint64)
    options = np.empty((levels, len(bits)), np.int64)
    cursors, ends = np.empty(levels, np.int64), np.empty(levels, np.int64)
    counts, origins = np.empty(levels, np.int64), np.empty(levels, np.int64)

    selected[0, :] = ~np.uint64(0)
    found = 0
    for column in range(len(bits)):
        count = _count_shared(selected, 0, bits, column, scales)
        options[0, found] = entry(count, column, 0)
        found += count >= goal.min_count
    cursors[0], ends[0], counts[0], origins[0] = 0, found, base.weight, 0

    size = depth = 0
    while depth >= 0:
        position = cursors[depth]
        if position == ends[depth]:
            depth -= 1
            continue
        cursors[depth] += 1
        column, count = item_of(options[depth, position]), count_of(options[depth, position])
        length = prefix_length + depth + 1
        if size == len(out):
            return FULL
        out[size] = entry(count, base.items[column], length)
        size += 1
        if position == 0 or length == goal.max_len:
            continue
        if count == counts[depth]:
            size = _repeat_siblings(out, origins[depth], size, goal.max_len)
            if size == FULL:
                return FULL
            continue
        for word in range(len(scales)):
            selected[depth + 1, word] = selected[depth, word] & bits[column, word]
        found = 0
        for earlier in range(position):
            option = options[depth, earlier]
            in_every_row = count_of(option) == counts[depth]
            shared = count if in_every_row else _count_shared(selected, depth + 1, bits, item_of(option), scales)
            options[depth + 1, found] = entry(shared, item_of(option), 0)
            found += shared >= goal.min_count
        depth += 1
        cursors[depth], ends[depth], counts[depth], origins[depth] = 0, found, count, size
    return size


@inlined
def _count_shared(selected: np.ndarray, depth: int, bits: np.ndarray, column: int, scales: np.ndarray) -> int:
    count = 0
    for word in range(len(scales)):
        count += count_bits(selected[depth, word] & bits[column, word]) << scales[word]
    return count


@inlined
def _repeat_siblings(out: np.ndarray, origin: int, size: int, max_len: int) -> int:
    """Copy the entries since `origin`, one item longer: adding an item that every row has changes no count."""
    for earlier in range(origin, size - 1):
        if length_of(out[earlier]) < max_len:
            if size == len(out):
                return FULL
            out[size] = out[earlier] + 1
            size += 1
    return size
