"""The best cut of a number at one node."""

import math

from mining.engine.kernels import loop
from mining.engine.trees.kernels.blocks import Blocks, bound_first_order, ends_a_value, survey
from mining.engine.trees.kernels.cases import copy, fill, sum_and_most
from mining.engine.trees.kernels.layout import CODE_SHIFT, GAP, ROW_MASK, TOLERANCE, Array
from mining.engine.trees.kernels.splits import (
    NO_GAIN,
    SPENT,
    Column,
    Criterion,
    Split,
    Tallies,
    impurity,
    no_split,
    sum_of_terms,
    term,
)


@loop
def split_by_cut(
    column: Column, n_classes: int, total: float, tallies: Tallies, blocks: Blocks, criterion: Criterion
) -> Split:
    """The first best cut, if its information pays for choosing it among all the cuts (the MDL correction)."""
    column = _without_gaps(column, tallies)
    if len(column.entries) == 0 or column.entries[0] >> CODE_SHIFT == column.entries[-1] >> CODE_SHIFT:
        return no_split(SPENT)
    known, _ = sum_and_most(tallies.known)
    least = max(min(0.1 * known / n_classes, 25.0), criterion.min_cases) - TOLERANCE
    first, end = _allowed(column, least, tallies.left)
    n_cuts = 0
    for position in range(first, end):
        n_cuts += ends_a_value(column.entries, position)
    if n_cuts == 0:
        return no_split(NO_GAIN)
    price, margin = math.log2(n_cuts), TOLERANCE * total
    entropy = Criterion(False, criterion.min_cases, criterion.x_log_x)
    n_blocks, reached = survey(column, first, end, tallies, blocks, entropy)
    # If C4.5's cut does not pay, none does. K_C4.5 looks for its own only where one does.
    position, before, after, information = -1, 0.0, 0.0, 0.0
    for turn in range(criterion.kendall and reached > price, 1 + criterion.kendall):
        scoring = Criterion(turn == 1, criterion.min_cases, criterion.x_log_x)
        wanted = bound_first_order(blocks, n_blocks, tallies.known) if scoring.kendall else max(reached, price)
        before = impurity(known, sum_of_terms(tallies.known, scoring), scoring)
        position, after = -1, before
        for block in range(n_blocks):
            if blocks.most_gain[block] >= wanted - 2 * margin:
                position, after = _better_cut(column, blocks, block, position, after, margin, tallies, scoring)
        information = _information(tallies.known, tallies.best_left, entropy) if position >= 0 else 0.0
        if information - price <= margin:
            return no_split(NO_GAIN)
    left, _ = sum_and_most(tallies.best_left)
    size_terms = term(left, criterion) + term(known - left, criterion) + term(total - known, criterion)
    below, above = column.entries[position] >> CODE_SHIFT, column.entries[position + 1] >> CODE_SHIFT
    gain = (before - after) * (information - price) / information
    return Split(gain, before, impurity(total, size_terms, criterion), below, above)


@loop
def _without_gaps(column: Column, tallies: Tallies) -> Column:
    copy(tallies.node, tallies.known)
    gaps = 0
    while gaps < len(column.entries) and column.entries[gaps] >> CODE_SHIFT == GAP:
        index = column.entries[gaps] & ROW_MASK
        tallies.known[column.labels[index]] -= column.weights[index]
        gaps += 1
    return Column(column.entries[gaps:], column.labels, column.weights)


@loop
def _allowed(column: Column, least: float, left: Array) -> tuple[int, int]:
    """The range of entries after which a cut leaves `least` on each side. `left` gets the weights before it."""
    entries, labels, weights = column
    fill(left, 0.0)
    first, size = 0, 0.0
    while first < len(entries) and size + weights[entries[first] & ROW_MASK] < least:
        index = entries[first] & ROW_MASK
        size += weights[index]
        left[labels[index]] += weights[index]
        first += 1
    end, size = len(entries), 0.0
    while end > 0 and size < least:
        end -= 1
        size += weights[entries[end] & ROW_MASK]
    return first, end


@loop
def _better_cut(
    column: Column,
    blocks: Blocks,
    block: int,
    best_position: int,
    best_after: float,
    margin: float,
    tallies: Tallies,
    criterion: Criterion,
) -> tuple[int, float]:
    """The entry before the best cut so far and the impurity that it leaves, after looking at one more block.

    Entries cross from right to left a run of one class at a time, so a step costs the same for any number of classes.
    """
    entries, labels, weights = column
    left, start, stop = tallies.left, blocks.starts[block], blocks.starts[block + 1]
    copy(blocks.left[block, : len(left)], left)
    known = size = run = left_terms = right_terms = 0.0
    for label in range(len(left)):
        known += tallies.known[label]
        size += left[label]
        left_terms += term(left[label], criterion)
        right_terms += term(tallies.known[label] - left[label], criterion)
    is_first = True
    for position in range(start, stop):
        index, following = entries[position & ROW_MASK] & ROW_MASK, entries[(position + 1) & ROW_MASK] & ROW_MASK
        label, is_cut = labels[index], ends_a_value(entries, position)
        size += weights[index]
        run += weights[index]
        if label == labels[following]:
            # Impurity is concave within a run of one class, so only the run's outermost cuts can be best.
            outermost = is_first or position + 1 == stop
            if not is_cut or (
                not outermost and ends_a_value(entries, position - 1) and ends_a_value(entries, position + 1)
            ):
                continue
        right = tallies.known[label] - left[label]
        left_terms += term(left[label] + run, criterion) - term(left[label], criterion)
        right_terms += term(right - run, criterion) - term(right, criterion)
        left[label] += run
        run = 0.0
        if is_cut:
            is_first = False
            after = impurity(size, left_terms, criterion) + impurity(known - size, right_terms, criterion)
            if after < best_after - margin:
                best_position, best_after = position, after
                copy(left, tallies.best_left)
    return best_position, best_after


@loop
def _information(known: Array, left: Array, entropy: Criterion) -> float:
    """A cut's gain in bits."""
    information = size = left_size = 0.0
    for label in range(len(known)):
        information += term(left[label], entropy) + term(known[label] - left[label], entropy)
        information -= term(known[label], entropy)
        size += known[label]
        left_size += left[label]
    return information + term(size, entropy) - term(left_size, entropy) - term(size - left_size, entropy)
