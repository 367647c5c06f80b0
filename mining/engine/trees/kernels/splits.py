"""The best test on one attribute at one node.

C4.5 and K_C4.5 differ here only in `impurity`: entropy, or the paper's first-order form of it. Impurities and
gains are totals over the node's weight, not means.
"""

import math
from typing import NamedTuple

from mining.engine.kernels import loop
from mining.engine.trees.kernels.cases import copy, fill, sum_and_most
from mining.engine.trees.kernels.layout import CODE_SHIFT, GAP, ROW_MASK, TOLERANCE, Array

# In place of a gain: the attribute offers no test at this node, or none at any node below it either.
NO_GAIN, SPENT = -1.0, -2.0
FEW_CATEGORIES = 64


class Criterion(NamedTuple):
    kendall: bool  # K_C4.5 if true, else C4.5
    min_cases: float
    x_log_x: Array  # x log2 x for small whole x


class Column(NamedTuple):
    """A node's entries for one attribute, in order of code. An entry's low half indexes `labels` and `weights`."""

    entries: Array
    labels: Array
    weights: Array


class Tallies(NamedTuple):
    """Weights by class."""

    node: Array
    known: Array  # without the rows that have a gap
    left: Array
    best_left: Array


class Split(NamedTuple):
    gain: float
    before: float  # the impurity of the rows that have a value
    spread: float  # the impurity of the branch sizes: C4.5's split information
    below: int  # the codes on either side of a numeric cut
    above: int


@loop
def term(count: float, criterion: Criterion) -> float:
    if criterion.kendall:
        return count * count
    whole = int(count)
    if whole == count and 0 <= whole < len(criterion.x_log_x):
        return criterion.x_log_x[whole]
    return count * math.log2(count) if count > 0 else 0.0


@loop
def impurity(size: float, terms: float, criterion: Criterion) -> float:
    """Of counts that add up to `size`, and whose `term`s add up to `terms`."""
    if criterion.kendall:
        return size - terms / size if size > TOLERANCE else 0.0
    return term(size, criterion) - terms


@loop
def _terms(counts: Array, criterion: Criterion) -> float:
    terms = 0.0
    for count in counts:
        terms += term(count, criterion)
    return terms


@loop
def _no_split(reason: float) -> Split:
    return Split(reason, 0.0, 0.0, 0, 0)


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
def split_by_category(cells: Array, width: int, total: float, tallies: Tallies, criterion: Criterion) -> Split:
    """One branch for each category, two of which must hold `min_cases`. `cells` is a histogram of codes by classes."""
    n_classes = len(tallies.node)
    known, size_terms, large_branches = 0.0, 0.0, 0
    for code in range(1, width + 1):
        size, _ = sum_and_most(cells[code * n_classes : (code + 1) * n_classes])
        known += size
        large_branches += size >= criterion.min_cases - TOLERANCE
    if large_branches < 2:
        return _no_split(SPENT)
    # Hundreds of branches, each with a copy of the many rows that have a gap, would exhaust memory.
    if width * (total - known) > FEW_CATEGORIES * total:
        return _no_split(NO_GAIN)
    after = known_terms = 0.0
    for code in range(1, width + 1):
        counts = cells[code * n_classes : (code + 1) * n_classes]
        size, most = sum_and_most(counts)
        size_terms += term(size, criterion)
        if most < size:
            after += impurity(size, _terms(counts, criterion), criterion)
    for label in range(n_classes):
        known_terms += term(tallies.node[label] - cells[label], criterion)
    before = impurity(known, known_terms, criterion)
    spread = impurity(total, size_terms + term(total - known, criterion), criterion)
    return Split(max(before - after, 0.0), before, spread, 0, 0)


@loop
def split_by_cut(column: Column, n_classes: int, total: float, tallies: Tallies, criterion: Criterion) -> Split:
    """The best cut, if its information pays for choosing it among all the cuts (the MDL correction)."""
    column = _without_gaps(column, tallies)
    if len(column.entries) == 0 or column.entries[0] >> CODE_SHIFT == column.entries[-1] >> CODE_SHIFT:
        return _no_split(SPENT)
    known, _ = sum_and_most(tallies.known)
    least = max(min(0.1 * known / n_classes, 25.0), criterion.min_cases) - TOLERANCE
    before = impurity(known, _terms(tallies.known, criterion), criterion)
    position, after, n_cuts = _best_cut(column, known, least, before, TOLERANCE * total, tallies, criterion)
    if position < 0:
        return _no_split(NO_GAIN)
    information = _information(tallies.known, tallies.best_left, criterion)
    net_information = information - math.log2(n_cuts)
    if net_information <= TOLERANCE * total:
        return _no_split(NO_GAIN)
    left, _ = sum_and_most(tallies.best_left)
    size_terms = term(left, criterion) + term(known - left, criterion) + term(total - known, criterion)
    below, above = column.entries[position] >> CODE_SHIFT, column.entries[position + 1] >> CODE_SHIFT
    gain = (before - after) * net_information / information
    return Split(gain, before, impurity(total, size_terms, criterion), below, above)


@loop
def _information(known: Array, left: Array, criterion: Criterion) -> float:
    """A cut's gain in bits, whatever the criterion."""
    entropy = Criterion(False, criterion.min_cases, criterion.x_log_x)
    information = size = left_size = 0.0
    for label in range(len(known)):
        information += term(left[label], entropy) + term(known[label] - left[label], entropy)
        information -= term(known[label], entropy)
        size += known[label]
        left_size += left[label]
    return information + term(size, entropy) - term(left_size, entropy) - term(size - left_size, entropy)


@loop
def _best_cut(
    column: Column, known: float, least: float, before: float, margin: float, tallies: Tallies, criterion: Criterion
) -> tuple[int, float, int]:
    """The position before the first best cut (or -1), the impurity that it leaves, and the number of cuts.

    Entries cross from right to left a run of one class at a time, so a step costs the same for any number of classes.
    """
    entries, labels, weights = column
    left = tallies.left
    fill(left, 0.0)
    left_terms, right_terms = 0.0, _terms(tallies.known, criterion)
    best_position, best_after, n_cuts = -1, before, 0
    size = run = 0.0
    for position in range(len(entries) - 1):
        index, following = entries[position] & ROW_MASK, entries[position + 1] & ROW_MASK
        label = labels[index]
        size += weights[index]
        run += weights[index]
        if known - size < least:
            break
        is_cut = size >= least and _differ(entries, position)
        n_cuts += is_cut
        if label == labels[following]:
            # Impurity is concave within a run of one class, so only the run's outermost cuts can be best.
            outermost = n_cuts == 1 or known - size - weights[following] < least or position + 2 == len(entries)
            if not is_cut or (not outermost and _differ(entries, position - 1) and _differ(entries, position + 1)):
                continue
        right = tallies.known[label] - left[label]
        left_terms += term(left[label] + run, criterion) - term(left[label], criterion)
        right_terms += term(right - run, criterion) - term(right, criterion)
        left[label] += run
        run = 0.0
        if is_cut:
            after = impurity(size, left_terms, criterion) + impurity(known - size, right_terms, criterion)
            if after < best_after - margin:
                best_position, best_after = position, after
                copy(left, tallies.best_left)
    return best_position, best_after, n_cuts


@loop
def _differ(entries: Array, position: int) -> bool:
    return entries[position] >> CODE_SHIFT != entries[position + 1] >> CODE_SHIFT
