"""Ruling out most cuts of a number a block at a time, by the most that any cut in the block could gain."""

import math
from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, loop
from mining.engine.trees.kernels.cases import copy, fill, sum_and_most
from mining.engine.trees.kernels.layout import CODE_SHIFT, ROW_MASK, Array, Coded
from mining.engine.trees.kernels.splits import Column, Criterion, Tallies, sum_of_terms, term

# A block's length over the square root of its distance from the nearer end. Bounds are then equally tight all along.
REACH = 4.0
SHORTEST = 16
# Neighbouring entries are added to separate tallies, so that one addition need not wait for the last.
LANES = 4


class Blocks(NamedTuple):
    """Block b holds the cuts after the entries from `starts[b]` to before `starts[b + 1]`."""

    starts: Array
    left: Array  # [block, class], the weights of the entries before it
    most_gain: Array  # [block]
    lanes: Array  # [class * LANES + lane]
    terms: Array  # [class], its x log x terms for both sides of the last block's end


@inlined
def new_blocks(table: Coded) -> Blocks:
    most = int(8 * math.sqrt(len(table.labels)) / REACH) + 4
    return Blocks(
        np.empty(most + 1, np.int64),
        np.empty((most + 1, table.n_classes), np.float64),
        np.empty(most, np.float64),
        np.empty(table.n_classes * LANES, np.float64),
        np.empty(table.n_classes, np.float64),
    )


@loop
def survey(
    column: Column, first: int, end: int, tallies: Tallies, blocks: Blocks, entropy: Criterion
) -> tuple[int, float]:
    """Divide the cuts from `first` to before `end` into blocks. `tallies.left` has the weights before `first`.

    Returns their number, and the most bits of any cut between two of them.
    """
    entries, labels, weights = column
    known, lanes = tallies.known, blocks.lanes[: len(tallies.known) * LANES]
    shortest = max(SHORTEST, 2 * len(known))
    blocks.starts[0] = start = first
    copy(tallies.left, blocks.left[0])
    if end - first <= 4 * shortest:
        blocks.starts[1], blocks.most_gain[0] = end, np.inf
        return 1, 0.0
    fill(lanes, 0.0)
    for label in range(len(known)):
        lanes[label * LANES] = tallies.left[label]
        blocks.terms[label] = _both_sides(tallies.left[label], known[label], entropy)
    total, _ = sum_and_most(known)
    known_terms, total_term = sum_of_terms(known, entropy), term(total, entropy)
    n_blocks, reached = 0, 0.0
    while start < end:
        stop = min(start + max(shortest, int(REACH * math.sqrt(min(start, len(entries) - start)))), end)
        while stop < end and not ends_a_value(entries, stop - 1):
            stop += 1
        for position in range(start, stop):
            index = entries[position & ROW_MASK] & ROW_MASK
            lanes[(labels[index] * LANES + (position & (LANES - 1))) & ROW_MASK] += weights[index]
        before, after = blocks.left[n_blocks], blocks.left[n_blocks + 1]
        for label in range(len(known)):
            after[label] = sum_and_most(lanes[label * LANES : (label + 1) * LANES])[0]
        most, last = _bits(before, after, known, total, blocks.terms, entropy)
        blocks.most_gain[n_blocks] = most - known_terms
        if stop < end:
            reached = max(reached, last + total_term - known_terms)
        n_blocks += 1
        blocks.starts[n_blocks] = start = stop
    return n_blocks, reached


@loop
def bound_first_order(blocks: Blocks, n_blocks: int, known: Array) -> float:
    """Put K_C4.5's bounds in place of those in bits. Returns its best gain of any cut between two blocks.

    That gain is the squared surplus of each class on the left, over left x right / total.
    """
    total, reached = sum_and_most(known)[0], 0.0
    for block in range(n_blocks if n_blocks > 1 else 0):
        before, after = blocks.left[block, : len(known)], blocks.left[block + 1, : len(known)]
        start, size = sum_and_most(before)[0], sum_and_most(after)[0]
        most = last = 0.0
        for label in range(len(known)):
            share, added = known[label] / total, after[label] - before[label]
            # Its surplus is greatest if its rows come first in the block, and least if they come last.
            greatest, least = after[label] - share * (start + added), before[label] - share * (size - added)
            most += max(greatest * greatest, least * least)
            last += (after[label] - share * size) ** 2
        narrowest = min(start * (total - start), size * (total - size))
        blocks.most_gain[block] = most * total / narrowest if narrowest > 0 else np.inf
        if block + 1 < n_blocks:
            reached = max(reached, last * total / (size * (total - size)))
    return reached


@loop
def ends_a_value(entries: Array, position: int) -> bool:
    """Whether a cut can follow this entry."""
    return entries[position & ROW_MASK] >> CODE_SHIFT != entries[(position + 1) & ROW_MASK] >> CODE_SHIFT


@loop
def _bits(
    before: Array, after: Array, known: Array, total: float, terms: Array, entropy: Criterion
) -> tuple[float, float]:
    """The bound on a block's cuts, and the bits of its last cut, both without the terms that all cuts share.

    A cut's information is the sum, over the classes, of how far each one's share on the left diverges from the share
    of all rows. From any other share, such as that at the block's middle, the sum is larger. With that one fixed, each
    class's divergence is convex, and so is greatest at an end of the block.
    """
    size = middle = 0.0
    for label in range(len(known)):
        size += after[label]
        middle += 0.5 * (before[label] + after[label])
    log_odds = math.log2(middle / (total - middle))
    most, last = -total * math.log2(1 - middle / total), -_both_sides(size, total, entropy)
    for label in range(len(known)):
        at_end = _both_sides(after[label], known[label], entropy)
        most += max(terms[label] - before[label] * log_odds, at_end - after[label] * log_odds)
        last += at_end
        terms[label] = at_end
    return most, last


@loop
def _both_sides(left: float, known: float, entropy: Criterion) -> float:
    return term(left, entropy) + term(known - left, entropy)
