"""Choosing the attribute that a node tests."""

from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.cases import sum_and_most
from mining.engine.trees.kernels.compiling import loop, step
from mining.engine.trees.kernels.concordance import concordance
from mining.engine.trees.kernels.layout import CODE_SHIFT, LEAF, ROW_MASK, TOLERANCE, Array, Cases, Coded
from mining.engine.trees.kernels.splits import NO_GAIN, Column, Criterion, Tallies, split_by_category, split_by_cut

COUNTED = 0  # in place of a line number: the attribute has few values, and is counted afresh at each node
C45_SLACK = 1e-3  # bits a row by which C4.5 lets a gain fall short of the average


class Plan(NamedTuple):
    """How each attribute is treated."""

    line: Array  # its sorted line in `Cases`, or COUNTED
    averaged: Array  # whether its gain counts towards the average


class Offers(NamedTuple):
    """Each attribute's `Split` at the present node."""

    gain: Array
    before: Array
    spread: Array
    below: Array
    above: Array
    score: Array
    in_play: Array  # room to list the attributes that offer a test


class Workspace(NamedTuple):
    """Classes are renumbered at each node, leaving out the absent ones: deep nodes hold few."""

    renumbered: Array  # [class]
    tallies: Array  # the four rows of `Tallies`
    labels: Array  # [position]
    by_row: Column  # labels and weights by row, for the sorted lines
    cells: Column  # a histogram of codes by classes
    offers: Offers


@step
def new_workspace(table: Coded, plan: Plan) -> Workspace:
    n_attributes, n_rows = table.codes.shape
    n_cells = 0
    for attribute in range(n_attributes):
        if plan.line[attribute] == COUNTED:
            n_cells = max(n_cells, (table.starts[attribute + 1] - table.starts[attribute]) * table.n_classes)
    reals, wholes = np.empty((4, n_attributes), np.float64), np.empty((3, n_attributes), np.int64)
    return Workspace(
        np.empty(table.n_classes, np.uint8),
        np.empty((4, table.n_classes), np.float64),
        np.empty(n_rows, np.uint8),
        Column(np.empty(0, np.int64), np.empty(n_rows, np.uint8), np.empty(n_rows, np.float64)),
        Column(np.empty(n_cells + 1, np.int64), np.empty(n_cells, np.uint8), np.empty(n_cells, np.float64)),
        Offers(reals[0], reals[1], reals[2], wholes[0], wholes[1], reals[3], wholes[2]),
    )


@step
def choose(table: Coded, cases: Cases, counts: Array, plan: Plan, criterion: Criterion, work: Workspace) -> int:
    """The best scorer among the attributes with at least the average gain, or LEAF. Fills `work.offers`."""
    offers = work.offers
    total, _ = sum_and_most(counts)
    in_play = offers.in_play[: _collect_offers(table, cases, counts, plan, criterion, work)]
    least_gain = _average_gain(offers.gain, in_play, plan) - total * (TOLERANCE if criterion.kendall else C45_SLACK)
    least_gain = max(least_gain, TOLERANCE)
    rivals = 0
    for attribute in in_play:
        rivals += offers.gain[attribute] >= least_gain
    agreement = 1.0
    if criterion.kendall and rivals > 1:
        agreement = concordance(table, cases, in_play, offers.below, _majority(counts))
    best, best_score = LEAF, 0.0
    for attribute in in_play:
        gain, before = offers.gain[attribute], offers.before[attribute]
        score = offers.score[attribute] = (before - agreement * (before - gain)) / offers.spread[attribute]
        if gain >= least_gain and score > best_score + TOLERANCE:
            best, best_score = attribute, score
    return best


@loop
def _majority(counts: Array) -> int:
    best = 0
    for label in range(len(counts)):
        if counts[label] > counts[best] + TOLERANCE:
            best = label
    return best


@loop
def _average_gain(gains: Array, in_play: Array, plan: Plan) -> float:
    total, number = 0.0, 0
    for attribute in in_play:
        if plan.averaged[attribute]:
            total += gains[attribute]
            number += 1
    return total / number if number else np.inf


@loop
def _collect_offers(
    table: Coded, cases: Cases, counts: Array, plan: Plan, criterion: Criterion, work: Workspace
) -> int:
    """Find each attribute's best test. Returns how many attributes have one."""
    total, _ = sum_and_most(counts)
    present = _renumber_classes(table, cases, counts, work)
    rows = work.tallies
    tallies = Tallies(rows[0, :present], rows[1, :present], rows[2, :present], rows[3, :present])
    offers, n_offers = work.offers, 0
    for attribute in range(len(plan.line)):
        if plan.line[attribute] == COUNTED:
            column = _count(table, cases, attribute, present, work)
        else:
            entries = cases.lines[plan.line[attribute], cases.start : cases.end]
            column = Column(entries, work.by_row.labels, work.by_row.weights)
        if table.numeric[attribute]:
            split = split_by_cut(column, table.n_classes, total, tallies, criterion)
        else:
            split = split_by_category(column, table.widths[attribute], total, tallies, criterion)
        if split.gain != NO_GAIN:
            offers.gain[attribute], offers.before[attribute], offers.spread[attribute] = split[:3]
            offers.below[attribute], offers.above[attribute] = split.below, split.above
            offers.in_play[n_offers] = attribute
            n_offers += 1
    return n_offers


@loop
def _renumber_classes(table: Coded, cases: Cases, counts: Array, work: Workspace) -> int:
    present = 0
    for label in range(len(counts)):
        work.renumbered[label] = 0
        if counts[label] > 0:
            work.renumbered[label] = present
            work.tallies[0, present] = counts[label]
            present += 1
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows)):
        row = rows[position] & ROW_MASK
        label = work.labels[position] = work.renumbered[table.labels[row]]
        if len(cases.lines) > 1:
            work.by_row.labels[row], work.by_row.weights[row] = label, weights[position]
    return present


@loop
def _count(table: Coded, cases: Cases, attribute: int, n_classes: int, work: Workspace) -> Column:
    """The attribute's histogram, with an entry for each cell that holds any weight."""
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    codes, n_codes = table.codes[attribute], table.starts[attribute + 1] - table.starts[attribute]
    entries, labels, cells = work.cells
    for cell in range(n_codes * n_classes):
        cells[cell] = 0.0
    for position in range(len(rows)):
        cells[np.uint64(codes[rows[position] & ROW_MASK] * n_classes + work.labels[position])] += weights[position]
    filled = 0
    for code in range(n_codes):
        for label in range(n_classes):
            cell = (code * n_classes + label) & ROW_MASK
            entries[filled & ROW_MASK], labels[cell] = code << CODE_SHIFT | cell, label
            filled += cells[cell] > 0
    return Column(entries[:filled], labels, cells)
