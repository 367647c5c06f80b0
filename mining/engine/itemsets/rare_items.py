"""The items after the 64 most frequent. Their rows share few prefixes, so they are listed and not put in the tree."""

from typing import NamedTuple

import numpy as np

from mining.engine.collector import FULL
from mining.engine.itemsets.bits import TOP_BIT, WORD
from mining.engine.itemsets.columns import EMPTY, BitColumns, Layout, fill_columns, grow_from_columns, lay_out
from mining.engine.itemsets.entries import Goal, entry
from mining.engine.itemsets.lists import Lists
from mining.engine.kernels import inlined, kernel


class RareItems(NamedTuple):
    """Rare item `n` is item `64 + n`. A row is its mask of common items, its list of rare ones, and its weight."""

    masks: np.ndarray
    weights: np.ndarray
    of_row: Lists
    rows_of: Lists
    counts: np.ndarray


class Sightings(NamedTuple):
    """Each rare item in a conditional base, and the slot of the row that has it."""

    items: np.ndarray
    slots: np.ndarray


@kernel
def grow_rare_items(rare: RareItems, first: int, stop: int, goal: Goal, out: np.ndarray) -> int:
    """Write the itemsets whose rarest item is one of these."""
    tally = np.empty(stop, np.int64)
    tally[:] = 0
    size = 0
    for item in range(first, stop):
        if size == len(out):
            return FULL
        out[size] = entry(rare.counts[item], WORD + item, 1)
        size += 1
        if goal.max_len > 1:
            written = grow_from_columns(
                _conditional_base(rare, item, goal.min_count, tally), np.int64(1), goal, out[size:]
            )
            if written == FULL:
                return FULL
            size += written
    return size


@inlined
def _conditional_base(rare: RareItems, item: int, min_count: int, tally: np.ndarray) -> BitColumns:
    """The rows that have this rare item, as bit columns. `tally` is scratch by rare item, zero before and after."""
    rows = rare.rows_of.values[rare.rows_of.starts[item] : rare.rows_of.starts[item + 1]]
    masks, weights = np.empty(len(rows), np.uint64), np.empty(len(rows), np.int32)
    spans = np.empty((len(rows), 2), np.int64)
    for position in range(len(rows)):
        row = rows[position]
        masks[position], weights[position] = rare.masks[row], rare.weights[row]
        spans[position, 0], spans[position, 1] = rare.of_row.starts[row], rare.of_row.starts[row + 1]
    layout = lay_out(weights)
    seen = _sightings(rare.of_row.values, spans, layout, item)
    items = _frequent_items(seen, layout.scales, min_count, tally)

    bits = np.empty((len(items) + 1, len(layout.scales)), np.uint64)
    fill_columns(masks, layout, bits[:WORD])
    if len(items) > WORD:
        _fill_rare_columns(seen, items[WORD:], tally[:item], bits[WORD:])
    _overwrite(tally[:item], seen.items, 0)
    return BitColumns(bits[:-1], layout.scales, items, rare.counts[item])


@inlined
def _fill_rare_columns(seen: Sightings, items: np.ndarray, column_of: np.ndarray, bits: np.ndarray) -> None:
    """`bits` has a spare last column, which takes the infrequent items and so saves a branch."""
    bits[:] = 0
    _overwrite(column_of, seen.items, len(items))
    for column in range(len(items)):
        column_of[items[column] - WORD] = column
    for sighting in range(len(seen.items)):
        slot = seen.slots[sighting]
        bits[np.uint64(column_of[seen.items[sighting]]), slot // WORD] |= TOP_BIT >> np.uint64(slot % WORD)


@inlined
def _overwrite(tally: np.ndarray, items: np.ndarray, value: int) -> None:
    """Set the tally of these items, and of all the others too if that is quicker."""
    if len(tally) < len(items):
        tally[:] = value
    else:
        for item in items:
            tally[item] = value


@inlined
def _sightings(listed: np.ndarray, spans: np.ndarray, layout: Layout, item: int) -> Sightings:
    """The rare items that are more frequent than `item`, given where the list of each of its rows starts and stops.

    The lists are read end to end in one loop, because a loop for each row would be mispredicted at every row.
    """
    offsets = np.empty(len(layout.rows), np.int64)
    room = 0
    for slot, row in enumerate(layout.rows):
        if row != EMPTY:
            offsets[slot] = spans[row, 0] - room
            room += spans[row, 1] - spans[row, 0]
    items, slots = np.empty(room, np.uint32), np.empty(room, np.uint32)
    slots[:] = 0
    for slot, row in enumerate(layout.rows):
        if row != EMPTY:
            slots[spans[row, 0] - offsets[slot]] = slot  # marks where the row begins
    size, current = 0, np.uint32(0)
    for position in range(room):
        current = max(current, slots[position])
        other = listed[np.uint64(offsets[current] + position)]
        items[np.uint64(size)], slots[np.uint64(size)] = other, current
        size += other < item
    return Sightings(items[:size], slots[:size])


@inlined
def _frequent_items(seen: Sightings, scales: np.ndarray, min_count: int, tally: np.ndarray) -> np.ndarray:
    """All the common items, then the rare ones that are frequent here, in order."""
    items = np.empty(WORD + len(seen.items), np.int64)
    for common in range(WORD):
        items[common] = common
    size = WORD
    for sighting in range(len(seen.items)):
        other = seen.items[sighting]
        weight = 1 << scales[seen.slots[sighting] // WORD]
        tally[other] += weight
        if np.uint64(tally[other] - min_count) < np.uint64(weight):  # has just reached it; one rarely taken branch
            place = size
            while items[place - 1] > WORD + other:
                items[place] = items[place - 1]
                place -= 1
            items[place] = WORD + other
            size += 1
    return items[:size]
