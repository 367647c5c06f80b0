"""Sending rows down a test. A row with a gap goes down every branch, with a share of its weight.

It takes three calls, `measure`, `room_for` and `divide`, so that only the small middle one allocates.
"""

from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.compiling import loop, step
from mining.engine.trees.kernels.layout import GAP, ROW_MASK, Array, Cases, Coded

EVERY_BRANCH = -1


class Division(NamedTuple):
    """The last test measured. Branch b takes positions bounds[b] to bounds[b + 1]."""

    branch_of: Array  # [row]
    sizes: Array  # [branch], the weight that has its value
    bounds: Array
    cursors: Array
    entries: Array  # room to copy a line, and its weights
    weights: Array


@step
def new_division(table: Coded) -> Division:
    n_rows, width = len(table.labels), widest(table)
    return Division(
        np.empty(n_rows, np.int32),
        np.empty(width, np.float64),
        np.empty(width + 1, np.int64),
        np.empty(width, np.int64),
        np.empty(n_rows, np.int64),
        np.empty(n_rows, np.float64),
    )


@loop
def widest(table: Coded) -> int:
    most = 0
    for width in table.widths:
        most = max(most, width)
    return most


@loop
def branch_taken(code: int, numeric: bool, cut: int) -> int:
    if code == GAP:
        return EVERY_BRANCH
    return int(code > cut) if numeric else code - 1


@loop
def add_classes(table: Coded, cases: Cases, counts: Array) -> None:
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows)):
        counts[table.labels[rows[position] & ROW_MASK]] += weights[position]


@loop
def fill(array: Array, value: float) -> None:
    for position in range(len(array)):
        array[position] = value


@loop
def copy(source: Array, target: Array) -> None:
    for position in range(len(source)):
        target[position] = source[position]


@loop
def sum_and_most(counts: Array) -> tuple[float, float]:
    total = most = 0.0
    for count in counts:
        total += count
        most = max(most, count)
    return total, most


@loop
def heaviest(counts: Array, margin: float) -> int:
    """The first of those that tie within `margin`."""
    best = 0
    for index in range(len(counts)):
        if counts[index] > counts[best] + margin:
            best = index
    return best


@loop
def measure(table: Coded, cases: Cases, attribute: int, cut: int, division: Division) -> int:
    """Fill in the division. Returns the new room that it needs: none, unless rows with a gap have to be copied."""
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    codes, numeric, width = table.codes[:, attribute], table.numeric[attribute], table.widths[attribute]
    sizes, lengths, bounds = division.sizes[:width], division.cursors[:width], division.bounds
    fill(sizes, 0.0)
    fill(lengths, 0)
    gaps = 0
    for position in range(len(rows)):
        row = rows[position] & ROW_MASK
        branch = division.branch_of[row] = branch_taken(codes[row], numeric, cut)
        if branch < 0:
            gaps += 1
        else:
            sizes[branch] += weights[position]
            lengths[branch] += 1
    if gaps and gaps == len(rows):  # nothing to go by, which can happen in a raised subtree
        fill(sizes, 1.0)
    bounds[0] = 0 if gaps else cases.start
    for branch in range(width):
        bounds[branch + 1] = bounds[branch] + lengths[branch] + (gaps if sizes[branch] > 0 else 0)
    return bounds[width] if gaps else 0


@step
def room_for(cases: Cases, length: int) -> tuple[Array, Array]:
    if length:
        return np.empty((len(cases.lines), length), np.int64), np.empty(length, np.float64)
    return cases.lines, cases.weights


@loop
def divide(cases: Cases, width: int, division: Division, lines: Array, weights: Array) -> None:
    """Write the cases into `lines` and `weights`, which may be their own, branch by branch and in their order."""
    sizes, cursors = division.sizes[:width], division.cursors[:width]
    known, _ = sum_and_most(sizes)
    copy(cases.weights[cases.start : cases.end], division.weights)
    for line in range(len(lines)):
        copy(cases.lines[line, cases.start : cases.end], division.entries)
        copy(division.bounds[:width], cursors)
        for position in range(cases.end - cases.start):
            entry, weight = division.entries[position], division.weights[position]
            branch = division.branch_of[entry & ROW_MASK]
            if branch >= 0:
                _put(lines, weights, line, cursors, branch, entry, weight)
                continue
            for branch in range(width):
                if sizes[branch] > 0:
                    _put(lines, weights, line, cursors, branch, entry, weight * sizes[branch] / known)


@loop
def _put(lines: Array, weights: Array, line: int, cursors: Array, branch: int, entry: int, weight: float) -> None:
    position = np.uint64(cursors[branch])
    lines[line, position] = entry
    if line == 0:
        weights[position] = weight
    cursors[branch] += 1
