"""Sending rows down a test. A row with a gap goes down every branch, with a share of its weight.

It takes three calls, `measure`, `room_for` and `divide`, so that only the small middle one allocates.
"""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, loop
from mining.engine.trees.kernels.layout import GAP, ROW_MASK, Array, Cases, Coded

EVERY_BRANCH = -1


class Division(NamedTuple):
    """The last test measured. Branch b takes positions bounds[b] to bounds[b + 1]."""

    branch_of: Array  # [row]
    shares: Array  # [branch], its part of a row with a gap; filled in only if there is such a row
    bounds: Array
    cursors: Array
    entries: Array  # room to copy a line, and its weights
    weights: Array


@inlined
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
    """The index of the largest count. Of those that tie within `margin`, the first."""
    best = 0
    for index in range(len(counts)):
        if counts[index] > counts[best] + margin:
            best = index
    return best


@loop
def measure(table: Coded, cases: Cases, attribute: int, cut: int, division: Division) -> int:
    """Fill in the division. Returns the new room that it needs: none, unless rows with a gap have to be copied."""
    rows = cases.lines[0, cases.start : cases.end]
    codes, numeric, width = table.codes[:, attribute], table.numeric[attribute], table.widths[attribute]
    lengths, bounds = division.cursors[:width], division.bounds
    fill(lengths, 0)
    gaps = 0
    for position in range(len(rows)):
        row = rows[position] & ROW_MASK
        branch = division.branch_of[row] = branch_taken(codes[row], numeric, cut)
        if branch < 0:
            gaps += 1
        else:
            lengths[np.uint64(branch)] += 1
    if gaps:
        _share_out(cases, division.branch_of, division.shares[:width])
    bounds[0] = 0 if gaps else cases.start
    for branch in range(width):
        bounds[branch + 1] = bounds[branch] + lengths[branch] + (gaps if gaps and division.shares[branch] > 0 else 0)
    return bounds[width] if gaps else 0


@loop
def _share_out(cases: Cases, branch_of: Array, shares: Array) -> None:
    """Fill `shares[branch]` with the branch's share of the known weight; equally if none, as in a raised subtree."""
    fill(shares, 0.0)
    for position in range(cases.start, cases.end):
        branch = branch_of[cases.lines[0, position] & ROW_MASK]
        if branch >= 0:
            shares[branch] += cases.weights[position]
    known, _ = sum_and_most(shares)
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known if known > 0 else 1 / len(shares)


@loop
def longest_branch(division: Division, width: int) -> int:
    bounds, longest = division.bounds, 0
    for branch in range(width):
        if bounds[branch + 1] - bounds[branch] > bounds[longest + 1] - bounds[longest]:
            longest = branch
    return longest


@inlined
def room_for(cases: Cases, length: int) -> tuple[Array, Array]:
    if length:
        return np.empty((len(cases.lines), length), np.int64), np.empty(length, np.float64)
    return cases.lines, cases.weights


@loop
def divide(cases: Cases, width: int, division: Division, lines: Array, weights: Array) -> None:
    """Write the cases into `lines` and `weights`, which may be their own, branch by branch and in their order."""
    shares, cursors = division.shares[:width], division.cursors[:width]
    copy(cases.weights[cases.start : cases.end], division.weights)
    is_in_place = lines.ctypes.data == cases.lines.ctypes.data
    for line in range(len(lines)):
        if line and width == 2 and is_in_place:
            _halve(lines[line, cases.start : cases.end], division)
            continue
        copy(cases.lines[line, cases.start : cases.end], division.entries)
        copy(division.bounds[:width], cursors)
        for position in range(cases.end - cases.start):
            entry, weight = division.entries[position], division.weights[position]
            branch = division.branch_of[entry & ROW_MASK]
            if branch >= 0:
                _put(lines, weights, line, cursors, branch, entry, weight)
                continue
            for branch in range(width):
                if shares[branch] > 0:
                    _put(lines, weights, line, cursors, branch, entry, weight * shares[branch])


@loop
def _halve(entries: Array, division: Division) -> None:
    """Two branches with no gap, in place. Writing each entry to both sides is quicker than an unpredictable `if`."""
    n_first = n_second = 0
    for entry in entries:
        branch = division.branch_of[entry & ROW_MASK]
        entries[n_first & ROW_MASK] = division.entries[n_second & ROW_MASK] = entry
        n_first += 1 - branch
        n_second += branch
    copy(division.entries[:n_second], entries[n_first:])


@loop
def _put(lines: Array, weights: Array, line: int, cursors: Array, branch: int, entry: int, weight: float) -> None:
    position = np.uint64(cursors[np.uint64(branch)])
    lines[line, position] = entry
    if line == 0:
        weights[position] = weight
    cursors[np.uint64(branch)] += 1
