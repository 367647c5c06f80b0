"""C4.5's error-based pruning, with subtree raising."""

import math
from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.cases import (
    Buffers,
    add_classes,
    branch_cases,
    branch_taken,
    copy,
    divide,
    fill,
    new_buffers,
    sum_and_most,
)
from mining.engine.trees.kernels.compiling import kernel, loop, step
from mining.engine.trees.kernels.layout import GAP, LEAF, TOLERANCE, Array, Cases, Coded, Shape

ALLOWANCE = 0.1 + TOLERANCE  # errors by which a simpler tree may be worse and still be preferred
DESCEND, DECIDE = 0, 1


class Pessimism(NamedTuple):
    confidence: float  # 0 prunes nothing
    deviate: float  # the normal deviate with that much above it


class Fit(NamedTuple):
    """By node: the weight of each class, and the errors that its subtree is expected to make."""

    counts: Array
    errors: Array


@kernel
def prune(table: Coded, cases: Cases, shape: Shape, pessimism: Pessimism) -> Array:
    """Prune `shape` in place, from the leaves up. Returns the class counts of the nodes that remain in it."""
    n_nodes = len(shape.attribute)
    fit = Fit(np.empty((n_nodes, table.n_classes), np.float64), np.empty(n_nodes, np.float64))
    buffers, has_gaps = new_buffers(len(table.labels)), _tests_a_gap(table, cases, shape)
    pending = [(0, DESCEND, cases)]
    while len(pending):
        node, phase, cases = pending.pop()
        if phase == DECIDE:
            if _decide(table, cases, shape, node, fit, pessimism, has_gaps, buffers):
                pending.append((node, DESCEND, cases))
            continue
        fill(fit.counts[node], 0.0)
        add_classes(table.labels, cases, fit.counts[node])
        fit.errors[node] = expected_errors(fit.counts[node], pessimism)
        if shape.attribute[node] == LEAF:
            continue
        if pessimism.confidence > 0:
            pending.append((node, DECIDE, cases))
        division = divide(table, cases, shape.attribute[node], shape.cut[node], buffers)
        for branch in range(len(division.sizes)):
            pending.append((shape.first_child[node] + branch, DESCEND, branch_cases(division, branch)))
    return fit.counts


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


@step
def _tests_a_gap(table: Coded, cases: Cases, shape: Shape) -> bool:
    checked = np.empty(len(table.widths), np.float64)
    fill(checked, 0.0)
    for attribute in shape.attribute:
        if attribute != LEAF and not checked[attribute]:
            checked[attribute] = 1.0
            for row in cases.lines[0]:
                if table.codes[attribute, row] == GAP:
                    return True
    return False


@step
def _decide(
    table: Coded,
    cases: Cases,
    shape: Shape,
    node: int,
    fit: Fit,
    pessimism: Pessimism,
    has_gaps: bool,
    buffers: Buffers,
) -> bool:
    """Keep the node, make it a leaf, or raise its largest branch. True if raised: it is then to be pruned again."""
    as_leaf, as_tree = fit.errors[node], 0.0
    largest, largest_size = 0, 0.0
    for child in range(shape.first_child[node], shape.first_child[node] + table.widths[shape.attribute[node]]):
        as_tree += fit.errors[child]
        size, _ = sum_and_most(fit.counts[child])
        if size >= largest_size - TOLERANCE:
            largest, largest_size = child, size
    limit, as_branch = as_tree + ALLOWANCE, as_leaf
    if shape.attribute[largest] != LEAF:
        # Without gaps, the largest branch's own rows stay where they are, and only the others need sending down.
        extra = cases if has_gaps else _other_cases(table, cases, shape, node, largest)
        as_branch = _errors_if_raised(table, extra, shape, largest, fit, pessimism, not has_gaps, limit, buffers)
    if as_leaf <= limit and as_leaf <= as_branch + ALLOWANCE:
        shape.attribute[node] = LEAF
        return False
    if as_branch > limit:
        fit.errors[node] = as_tree
        return False
    shape.attribute[node], shape.cut[node] = shape.attribute[largest], shape.cut[largest]
    shape.first_child[node] = shape.first_child[largest]
    return True


@step
def _other_cases(table: Coded, cases: Cases, shape: Shape, node: int, child: int) -> Cases:
    """Move the cases that do not go to `child` to the front, and return them."""
    attribute, rows, weights = shape.attribute[node], cases.lines[0], cases.weights
    end = cases.start
    for position in range(cases.start, cases.end):
        code = np.int64(table.codes[attribute, rows[position]])
        if shape.first_child[node] + branch_taken(code, table.numeric[attribute], shape.cut[node]) != child:
            rows[end], rows[position] = rows[position], rows[end]
            weights[end], weights[position] = weights[position], weights[end]
            end += 1
    return Cases(cases.lines, weights, cases.start, end)


@step
def _errors_if_raised(
    table: Coded,
    cases: Cases,
    shape: Shape,
    root: int,
    fit: Fit,
    pessimism: Pessimism,
    on_top: bool,
    limit: float,
    buffers: Buffers,
) -> float:
    """The subtree's expected errors with these cases, `on_top` of its own or alone. Gives up once past `limit`."""
    counts = np.empty(table.n_classes, np.float64)
    errors = fit.errors[root] if on_top else 0.0
    pending = [(root, DESCEND, cases)]
    while len(pending) and errors <= limit:
        node, _, cases = pending.pop()
        if shape.attribute[node] != LEAF:
            division = divide(table, cases, shape.attribute[node], shape.cut[node], buffers)
            for branch in range(len(division.sizes)):
                if division.sizes[branch] > 0:
                    pending.append((shape.first_child[node] + branch, DESCEND, branch_cases(division, branch)))
            continue
        fill(counts, 0.0)
        if on_top:
            copy(fit.counts[node], counts)
            errors -= fit.errors[node]
        add_classes(table.labels, cases, counts)
        errors += expected_errors(counts, pessimism)
    return errors
