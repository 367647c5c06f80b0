"""Sending rows down a test. A row with a gap goes down every branch, with a share of its weight."""

from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.compiling import loop, step
from mining.engine.trees.kernels.layout import GAP, ROW_MASK, Array, Cases, Coded

EVERY_BRANCH = -1


class Buffers(NamedTuple):
    branch_of: Array  # [row]
    entries: Array  # [position]
    weights: Array  # [position]


class Division(NamedTuple):
    """Branch b holds positions bounds[b] to bounds[b + 1]; sizes[b] is the weight that has its value."""

    lines: Array
    weights: Array
    bounds: Array
    sizes: Array


@step
def new_buffers(n_rows: int) -> Buffers:
    return Buffers(np.empty(n_rows, np.int32), np.empty(n_rows, np.int64), np.empty(n_rows, np.float64))


@loop
def branch_taken(code: int, numeric: bool, cut: int) -> int:
    if code == GAP:
        return EVERY_BRANCH
    return int(code > cut) if numeric else code - 1


@step
def branch_cases(division: Division, branch: int) -> Cases:
    return Cases(division.lines, division.weights, division.bounds[branch], division.bounds[branch + 1])


@loop
def add_classes(labels: Array, cases: Cases, counts: Array) -> None:
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows)):
        counts[labels[rows[position] & ROW_MASK]] += weights[position]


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


@step
def divide(table: Coded, cases: Cases, attribute: int, cut: int, buffers: Buffers) -> Division:
    """Order the cases by branch: in place, unless rows with a gap have to be copied."""
    width = table.widths[attribute]
    sizes, cursors, bounds = np.empty(width, np.float64), np.empty(width, np.int64), np.empty(width + 1, np.int64)
    gaps = _mark_branches(table, cases, attribute, cut, buffers.branch_of, sizes, cursors)
    bounds[0] = 0 if gaps else cases.start
    for branch in range(width):
        bounds[branch + 1] = bounds[branch] + cursors[branch] + (gaps if sizes[branch] > 0 else 0)
    lines, weights = cases.lines, cases.weights
    if gaps:
        lines, weights = np.empty((len(lines), bounds[width]), np.int64), np.empty(bounds[width], np.float64)
    division = Division(lines, weights, bounds, sizes)
    _move_weights(cases, division, buffers, cursors)
    for line in range(len(lines)):
        _move_line(cases.lines[line, cases.start : cases.end], lines[line], division, buffers, cursors)
    return division


@loop
def _mark_branches(
    table: Coded, cases: Cases, attribute: int, cut: int, branch_of: Array, sizes: Array, lengths: Array
) -> int:
    """Note each row's branch, and each branch's weight and number of rows. Returns the number of gaps."""
    codes, numeric = table.codes[attribute], table.numeric[attribute]
    fill(sizes, 0.0)
    for branch in range(len(lengths)):
        lengths[branch] = 0
    gaps = 0
    for position in range(cases.start, cases.end):
        row = cases.lines[0, position] & ROW_MASK
        branch = branch_of[row] = branch_taken(np.int64(codes[row]), numeric, cut)
        if branch == EVERY_BRANCH:
            gaps += 1
        else:
            sizes[branch] += cases.weights[position]
            lengths[branch] += 1
    if gaps == cases.end - cases.start:  # nothing to go by, which can happen in a raised subtree
        fill(sizes, 1.0)
    return gaps


@loop
def _move_weights(cases: Cases, division: Division, buffers: Buffers, cursors: Array) -> None:
    rows, sizes = cases.lines[0, cases.start : cases.end], division.sizes
    known, _ = sum_and_most(sizes)
    copy(cases.weights[cases.start : cases.end], buffers.weights)
    copy(division.bounds[:-1], cursors)
    for position in range(len(rows)):
        branch = buffers.branch_of[rows[position] & ROW_MASK]
        if branch != EVERY_BRANCH:
            division.weights[cursors[branch]] = buffers.weights[position]
            cursors[branch] += 1
            continue
        for branch in range(len(sizes)):
            if sizes[branch] > 0:
                division.weights[cursors[branch]] = buffers.weights[position] * sizes[branch] / known
                cursors[branch] += 1


@loop
def _move_line(source: Array, target: Array, division: Division, buffers: Buffers, cursors: Array) -> None:
    copy(source, buffers.entries)
    copy(division.bounds[:-1], cursors)
    for position in range(len(source)):
        entry = buffers.entries[position]
        branch = buffers.branch_of[entry & ROW_MASK]
        if branch >= 0:
            target[np.uint64(cursors[branch])] = entry
            cursors[branch] += 1
            continue
        for branch in range(len(cursors)):
            if division.sizes[branch] > 0:
                target[cursors[branch]] = entry
                cursors[branch] += 1
