"""Growing a tree to its full size."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, kernel, loop
from mining.engine.trees.kernels.cases import (
    add_classes,
    divide,
    fill,
    longest_branch,
    measure,
    new_division,
    room_for,
    sum_and_most,
)
from mining.engine.trees.kernels.choosing import Plan, choose, new_workspace
from mining.engine.trees.kernels.histograms import COUNTED
from mining.engine.trees.kernels.layout import CODE_SHIFT, LEAF, TOLERANCE, Array, Cases, Coded, Shape
from mining.engine.trees.kernels.splits import Criterion

# While a tree grows, a node is one row of a table of floats.
ATTRIBUTE, CUT, FIRST_CHILD, ERRORS = range(4)


class Scoresheet(NamedTuple):
    """Room to note why some nodes chose their tests. Ordinarily `page` is empty, and nothing is noted."""

    page: Array  # [node], its place in `notes`, or -1
    notes: Array  # [page, attribute, NOTED], all 0 for an attribute that offers no test


@kernel
def grow(table: Coded, cases: Cases, plan: Plan, criterion: Criterion, sheet: Scoresheet) -> Shape:
    """Grow a tree. `cases` comes with line 0 filled and room for the plan's other lines, and is left shuffled."""
    seen = _sort_lines(table, cases, plan)
    work, division = new_workspace(table, plan), new_division(table)
    counts, bounds = np.empty(table.n_classes, np.float64), division.bounds
    nodes, n_nodes = np.empty((64, 4), np.float64), 1
    pending, no_notes = [(0, 0, cases)], np.empty((0, 0), np.float64)
    while len(pending):
        node, depth, cases = pending.pop()
        fill(counts, 0.0)
        add_classes(table, cases, counts)
        total, most = sum_and_most(counts)
        attribute = LEAF
        if total >= 2 * criterion.min_cases - TOLERANCE and total - most > TOLERANCE:
            notes = sheet.notes[sheet.page[node]] if len(sheet.page) and sheet.page[node] >= 0 else no_notes
            attribute = choose(table, cases, counts, depth, plan, criterion, work, notes)
            for each in range(len(notes)):
                if notes[each, 0]:
                    notes[each, -1] = _place_cut(table, seen, each, work.offers.below[each], work.offers.above[each])
        nodes[node, ATTRIBUTE], nodes[node, CUT], nodes[node, FIRST_CHILD] = attribute, 0.0, 0.0
        nodes[node, ERRORS] = total - most
        if attribute == LEAF:
            continue
        cut = _place_cut(table, seen, attribute, work.offers.below[attribute], work.offers.above[attribute])
        nodes[node, CUT], nodes[node, FIRST_CHILD] = cut, n_nodes
        width = table.widths[attribute]
        lines, weights = room_for(cases, measure(table, cases, attribute, cut, division))
        divide(cases, width, division, lines, weights)
        # The largest branch waits longest, so that few copies of rows with gaps are alive at once.
        largest = longest_branch(division, width)
        for turn in range(width):
            branch = (largest + turn) % width
            pending.append((n_nodes + branch, depth + 1, Cases(lines, weights, bounds[branch], bounds[branch + 1])))
        n_nodes += width
        if n_nodes > len(nodes):
            nodes = _enlarged(nodes, 2 * n_nodes)
    return _collapsed(nodes[:n_nodes], table.widths)


@inlined
def _sort_lines(table: Coded, cases: Cases, plan: Plan) -> Array:
    """Counting-sort the many-valued attributes into their lines. Returns which values these rows hold."""
    rows = cases.lines[0]
    seen = np.empty(len(table.values), np.uint8)
    for attribute in range(len(plan.line)):
        if not table.numeric[attribute]:
            continue
        codes, start = table.codes[:, attribute], table.starts[attribute]
        cursors = np.empty(table.starts[attribute + 1] - start, np.int32)
        fill(cursors, 0)
        for row in rows:
            cursors[codes[row]] += 1
        position = 0
        for code in range(len(cursors)):
            seen[start + code] = cursors[code] > 0
            cursors[code], position = position, position + cursors[code]
        if plan.line[attribute] != COUNTED:
            line = cases.lines[plan.line[attribute]]
            for row in rows:
                line[cursors[codes[row]]] = np.int64(codes[row]) << CODE_SHIFT | row
                cursors[codes[row]] += 1
    return seen


@loop
def _place_cut(table: Coded, seen: Array, attribute: int, below: int, above: int) -> int:
    """The greatest training value not past the middle of the cut, so that a threshold is a value that occurs."""
    if not table.numeric[attribute]:
        return 0
    start = table.starts[attribute]
    middle = table.values[start + below] * (0.5 - TOLERANCE) + table.values[start + above] * (0.5 + TOLERANCE)
    cut = below
    for code in range(below + 1, above):
        if table.values[start + code] > middle:
            break
        if seen[start + code]:
            cut = code
    return cut


@inlined
def _enlarged(nodes: Array, room: int) -> Array:
    larger = np.empty((room, 4), np.float64)
    for node in range(len(nodes)):
        for field in range(4):
            larger[node, field] = nodes[node, field]
    return larger


@inlined
def _collapsed(nodes: Array, widths: Array) -> Shape:
    """The shape, without the subtrees that make no fewer training errors than a leaf would."""
    fields = np.empty((3, len(nodes)), np.int64)
    for node in range(len(nodes) - 1, -1, -1):
        attribute, first_child = int(nodes[node, ATTRIBUTE]), int(nodes[node, FIRST_CHILD])
        if attribute != LEAF:
            errors = 0.0
            for child in range(first_child, first_child + widths[attribute]):
                errors += nodes[child, ERRORS]
            if errors >= nodes[node, ERRORS] - 1e-3:
                attribute = LEAF
            nodes[node, ERRORS] = errors
        fields[ATTRIBUTE, node], fields[CUT, node], fields[FIRST_CHILD, node] = attribute, nodes[node, CUT], first_child
    return Shape(fields[ATTRIBUTE], fields[CUT], fields[FIRST_CHILD])
