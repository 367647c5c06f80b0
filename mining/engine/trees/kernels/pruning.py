"""C4.5's error-based pruning, with subtree raising."""

import math
from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, kernel, loop
from mining.engine.trees.kernels.cases import (
    Division,
    add_classes,
    branch_taken,
    copy,
    divide,
    fill,
    measure,
    new_division,
    room_for,
    sum_and_most,
)
from mining.engine.trees.kernels.layout import GAP, LEAF, ROW_MASK, TOLERANCE, Array, Cases, Coded, Shape

ALLOWANCE = 0.1 + TOLERANCE  # errors by which a simpler tree may be worse and still be preferred
DESCEND, DECIDE = 0, 1


class Pessimism(NamedTuple):
    confidence: float  # 0 prunes nothing
    deviate: float  # the normal deviate with that much above it


class Pruning(NamedTuple):
    table: Coded
    shape: Shape
    pessimism: Pessimism
    counts: Array  # [node, class]
    errors: Array  # [node], those that its subtree is expected to make
    division: Division
    has_gaps: bool


@kernel
def prune(table: Coded, cases: Cases, shape: Shape, pessimism: Pessimism) -> Array:
    """Prune `shape` in place, from the leaves up. Returns the class counts of the nodes that remain in it."""
    n_nodes = len(shape.attribute)
    counts, errors = np.empty((n_nodes, table.n_classes), np.float64), np.empty(n_nodes, np.float64)
    state = Pruning(table, shape, pessimism, counts, errors, new_division(table), _tests_a_gap(table, cases, shape))
    division, bounds, pending = state.division, state.division.bounds, [(0, DESCEND, cases)]
    while len(pending):
        node, phase, cases = pending.pop()
        if phase == DECIDE:
            as_tree, largest = _sum_up_children(state, node)
            if pessimism.confidence == 0:
                continue
            as_branch = errors[node]
            if shape.attribute[largest] != LEAF:
                as_branch = _errors_if_raised(state, cases, node, largest, as_tree + ALLOWANCE)
            if _decide(state, node, largest, as_tree, as_branch):
                pending.append((node, DESCEND, cases))
            continue
        attribute = shape.attribute[node]
        if attribute == LEAF:  # only the root: other leaves are not worth a place on the stack
            _count_leaf(state, cases, node)
            continue
        pending.append((node, DECIDE, cases))
        lines, weights = room_for(cases, measure(table, cases, attribute, shape.cut[node], division))
        divide(cases, table.widths[attribute], division, lines, weights)
        for branch in range(table.widths[attribute]):
            child = shape.first_child[node] + branch
            share = Cases(lines, weights, bounds[branch], bounds[branch + 1])
            if shape.attribute[child] == LEAF:
                _count_leaf(state, share, child)
            else:
                pending.append((child, DESCEND, share))
    return counts


@loop
def _count_leaf(state: Pruning, cases: Cases, node: int) -> None:
    fill(state.counts[node], 0.0)
    add_classes(state.table, cases, state.counts[node])
    state.errors[node] = expected_errors(state.counts[node], state.pessimism)


@loop
def expected_errors(counts: Array, pessimism: Pessimism) -> float:
    """The upper confidence limit of a leaf's errors: exact for none, else Wilson's with a continuity correction."""
    size, most = sum_and_most(counts)
    if size < TOLERANCE:
        return 0.0
    errors = size - most
    if errors >= 1:
        return _upper_limit(size, errors, pessimism.deviate)
    with_none = size * (1 - pessimism.confidence ** (1 / size))
    with_one = max(_upper_limit(size, 1.0, pessimism.deviate), 1.0)
    return with_none + errors * (with_one - with_none)


@loop
def _upper_limit(size: float, errors: float, deviate: float) -> float:
    errors += 0.5
    if errors >= size:
        return size
    square = deviate * deviate
    return (errors + square / 2 + deviate * math.sqrt(errors * (1 - errors / size) + square / 4)) / (1 + square / size)


@inlined
def _tests_a_gap(table: Coded, cases: Cases, shape: Shape) -> bool:
    checked = np.empty(len(table.widths), np.float64)
    fill(checked, 0.0)
    for attribute in shape.attribute:
        if attribute != LEAF and not checked[attribute]:
            checked[attribute] = 1.0
            for row in cases.lines[0]:
                if table.codes[row, attribute] == GAP:
                    return True
    return False


@loop
def _sum_up_children(state: Pruning, node: int) -> tuple[float, int]:
    """Count the node as a leaf. Returns its children's expected errors, and the largest child (last of a tie)."""
    first, counts = state.shape.first_child[node], state.counts[node]
    fill(counts, 0.0)
    errors, largest, largest_size = 0.0, first, 0.0
    for child in range(first, first + state.table.widths[state.shape.attribute[node]]):
        errors += state.errors[child]
        for label in range(len(counts)):
            counts[label] += state.counts[child, label]
        size, _ = sum_and_most(state.counts[child])
        if size >= largest_size - TOLERANCE:
            largest, largest_size = child, size
    state.errors[node] = expected_errors(counts, state.pessimism)
    return errors, largest


@loop
def _decide(state: Pruning, node: int, largest: int, as_tree: float, as_branch: float) -> bool:
    """Keep the node, make it a leaf, or raise its largest branch. True if raised: it is then to be pruned again."""
    shape = state.shape
    if state.errors[node] <= min(as_tree, as_branch) + ALLOWANCE:
        shape.attribute[node] = LEAF
        return False
    if as_branch > as_tree + ALLOWANCE:
        state.errors[node] = as_tree
        return False
    shape.attribute[node], shape.cut[node] = shape.attribute[largest], shape.cut[largest]
    shape.first_child[node] = shape.first_child[largest]
    return True


@inlined
def _errors_if_raised(state: Pruning, cases: Cases, parent: int, largest: int, limit: float) -> float:
    """The expected errors of the largest branch, if it took all the parent's cases. Gives up once past `limit`."""
    table, shape, division, bounds = state.table, state.shape, state.division, state.division.bounds
    counts, errors = np.empty(table.n_classes, np.float64), 0.0
    if not state.has_gaps:
        # The branch's own rows then stay where they are, and only the others need sending down.
        cases = Cases(cases.lines, cases.weights, cases.start, _others_first(state, cases, parent, largest))
        errors = state.errors[largest]
    pending = [(largest, cases)]
    while len(pending) and errors <= limit:
        node, cases = pending.pop()
        attribute = shape.attribute[node]
        if attribute == LEAF:
            errors += _further_errors(state, cases, node, counts)
            continue
        lines, weights = room_for(cases, measure(table, cases, attribute, shape.cut[node], division))
        divide(cases, table.widths[attribute], division, lines, weights)
        for branch in range(table.widths[attribute]):
            if bounds[branch] < bounds[branch + 1]:
                child = shape.first_child[node] + branch
                pending.append((child, Cases(lines, weights, bounds[branch], bounds[branch + 1])))
    return errors


@loop
def _others_first(state: Pruning, cases: Cases, node: int, child: int) -> int:
    """Move the cases that do not go to `child` to the front. Returns where they end."""
    table, shape = state.table, state.shape
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    attribute, cut, branch = shape.attribute[node], shape.cut[node], child - shape.first_child[node]
    codes, numeric, others = table.codes[:, attribute], table.numeric[attribute], 0
    for position in range(len(rows)):
        # Swapping the child's own rows too does no harm, and saves a test that would be mispredicted.
        row, place = rows[position], np.uint64(others)
        rows[place], rows[position] = row, rows[place]
        weights[place], weights[position] = weights[position], weights[place]
        others += branch_taken(codes[row & ROW_MASK], numeric, cut) != branch
    return cases.start + others


@loop
def _further_errors(state: Pruning, cases: Cases, leaf: int, counts: Array) -> float:
    """What these cases add to a raised branch's errors, at one of its leaves."""
    if state.has_gaps:
        fill(counts, 0.0)
    else:
        copy(state.counts[leaf], counts)
    add_classes(state.table, cases, counts)
    return expected_errors(counts, state.pessimism) - (0.0 if state.has_gaps else state.errors[leaf])
