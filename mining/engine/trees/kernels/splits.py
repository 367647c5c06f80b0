"""How a test on one attribute is scored, and the test with a branch for each category.

C4.5 and K_C4.5 differ here only in `impurity`: entropy, or the paper's first-order form of it. Impurities and
gains are totals over the node's weight, not means.
"""

import math
from typing import NamedTuple

from mining.engine.kernels import loop
from mining.engine.trees.kernels.cases import sum_and_most
from mining.engine.trees.kernels.layout import ROW_MASK, TOLERANCE, Array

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
        return criterion.x_log_x[whole & ROW_MASK]
    return count * math.log2(count) if count > 0 else 0.0


@loop
def impurity(size: float, terms: float, criterion: Criterion) -> float:
    """The impurity of class counts, from their sum `size` and the sum `terms` of their `term`s."""
    if criterion.kendall:
        return size - terms / size if size > TOLERANCE else 0.0
    return term(size, criterion) - terms


@loop
def sum_of_terms(counts: Array, criterion: Criterion) -> float:
    terms = 0.0
    for count in counts:
        terms += term(count, criterion)
    return terms


@loop
def no_split(reason: float) -> Split:
    return Split(reason, 0.0, 0.0, 0, 0)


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
        return no_split(SPENT)
    # Hundreds of branches, each with a copy of the many rows that have a gap, would exhaust memory.
    if width * (total - known) > FEW_CATEGORIES * total:
        return no_split(NO_GAIN)
    after = known_terms = 0.0
    for code in range(1, width + 1):
        counts = cells[code * n_classes : (code + 1) * n_classes]
        size, most = sum_and_most(counts)
        size_terms += term(size, criterion)
        if most < size:
            after += impurity(size, sum_of_terms(counts, criterion), criterion)
    for label in range(n_classes):
        known_terms += term(tallies.node[label] - cells[label], criterion)
    before = impurity(known, known_terms, criterion)
    spread = impurity(total, size_terms + term(total - known, criterion), criterion)
    return Split(max(before - after, 0.0), before, spread, 0, 0)
