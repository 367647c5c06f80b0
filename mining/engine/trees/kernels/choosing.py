"""Choosing the attribute that a node tests."""

from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.cases import fill, heaviest, sum_and_most
from mining.engine.trees.kernels.compiling import loop, step
from mining.engine.trees.kernels.concordance import Ranking, concordance, new_ranking
from mining.engine.trees.kernels.layout import CODE_SHIFT, LEAF, ROW_MASK, TOLERANCE, Array, Cases, Coded
from mining.engine.trees.kernels.splits import (
    FEW_CATEGORIES,
    SPENT,
    Column,
    Criterion,
    Tallies,
    split_by_category,
    split_by_cut,
)

COUNTED = 0  # in place of a line number: the attribute has few values, and is counted afresh at each node
NEVER = 1 << 62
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
    in_play: Array  # room to list the attributes that offer a test


class Histograms(NamedTuple):
    """Weights by code and class, for each counted attribute in turn."""

    attributes: Array
    starts: Array  # in step with `attributes`
    cells: Array
    entries: Array  # room to see one histogram as a `Column`
    labels: Array


class Workspace(NamedTuple):
    """Classes are renumbered at each node, leaving out the absent ones: deep nodes hold few."""

    renumbered: Array  # [class]
    tallies: Array  # the four rows of `Tallies`
    spent_at: Array  # [attribute], the depth on the present path at which it was found spent, or NEVER
    row_labels: Array  # [row], for the sorted lines
    row_weights: Array
    histograms: Histograms
    offers: Offers
    ranking: Ranking


@step
def new_workspace(table: Coded, plan: Plan) -> Workspace:
    n_rows, n_attributes = table.codes.shape
    reals, wholes = np.empty((3, n_attributes), np.float64), np.empty((6, n_attributes), np.int64)
    n_cells = most_cells = 0
    for attribute in range(n_attributes):
        if plan.line[attribute] == COUNTED:
            cells = _n_codes(table, attribute) * table.n_classes
            n_cells += cells
            most_cells = max(most_cells, cells * table.numeric[attribute])
        wholes[0, attribute] = NEVER
    entries, labels = np.empty(most_cells + 1, np.int64), np.empty(most_cells, np.uint8)
    return Workspace(
        np.empty(table.n_classes, np.uint8),
        np.empty((4, table.n_classes), np.float64),
        wholes[0],
        np.empty(n_rows, np.uint8),
        np.empty(n_rows, np.float64),
        Histograms(wholes[1], wholes[2], np.empty(n_cells, np.float64), entries, labels),
        Offers(reals[0], reals[1], reals[2], wholes[3], wholes[4], wholes[5]),
        new_ranking(table),
    )


@loop
def choose(
    table: Coded, cases: Cases, counts: Array, depth: int, plan: Plan, criterion: Criterion, work: Workspace
) -> int:
    """The best scorer among the attributes with at least the average gain, or LEAF. Fills `work.offers`.

    Nodes must come depth first.
    """
    offers = work.offers
    total, _ = sum_and_most(counts)
    in_play = offers.in_play[: _collect_offers(table, cases, counts, depth, plan, criterion, work)]
    least_gain = _average_gain(offers.gain, in_play, plan) - total * (TOLERANCE if criterion.kendall else C45_SLACK)
    best = _best(offers, in_play, least_gain, 1.0)
    # Scores are linear in W, which lies in [0, 1]: it need not be computed if one attribute wins at both ends.
    if criterion.kendall and best != _best(offers, in_play, least_gain, 0.0):
        agreement = concordance(table, cases, in_play, offers.below, heaviest(counts, TOLERANCE), work.ranking)
        return _best(offers, in_play, least_gain, agreement)
    return best


@loop
def score(gain: float, before: float, spread: float, agreement: float) -> float:
    """The paper's formula 12, with `agreement` for W. At W = 1 it is the gain ratio."""
    return (agreement * gain + (1 - agreement) * before) / spread


@loop
def _best(offers: Offers, in_play: Array, least_gain: float, agreement: float) -> int:
    best, best_score = LEAF, 0.0
    for attribute in in_play:
        if offers.gain[attribute] >= max(least_gain, TOLERANCE):
            scored = score(offers.gain[attribute], offers.before[attribute], offers.spread[attribute], agreement)
            if scored > best_score + TOLERANCE:
                best, best_score = attribute, scored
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
    table: Coded, cases: Cases, counts: Array, depth: int, plan: Plan, criterion: Criterion, work: Workspace
) -> int:
    """Find each attribute's best test. Returns how many attributes have one."""
    total, _ = sum_and_most(counts)
    tallies = _renumber_classes(counts, work)
    n_classes, histograms, offers = len(tallies.node), work.histograms, work.offers
    _note_spent(table, total, depth, work.spent_at)
    _count(table, cases, _clear_histograms(table, plan, n_classes, work), n_classes, work)
    n_offers = n_counted = 0
    for attribute in range(len(plan.line)):
        if work.spent_at[attribute] != NEVER:
            continue
        cells = histograms.cells[:0]
        if plan.line[attribute] == COUNTED:
            start = histograms.starts[n_counted]
            cells = histograms.cells[start : start + _n_codes(table, attribute) * n_classes]
            n_counted += 1
        if table.numeric[attribute]:
            entries = cases.lines[plan.line[attribute], cases.start : cases.end]
            sorted_line = Column(entries, work.row_labels, work.row_weights)
            column = _as_column(cells, n_classes, histograms) if len(cells) else sorted_line
            split = split_by_cut(column, table.n_classes, total, tallies, criterion)
        else:
            split = split_by_category(cells, table.widths[attribute], total, tallies, criterion)
        if split.gain == SPENT:
            work.spent_at[attribute] = depth
        elif split.gain >= 0:
            offers.gain[attribute], offers.before[attribute], offers.spread[attribute] = split[:3]
            offers.below[attribute], offers.above[attribute] = split.below, split.above
            offers.in_play[n_offers] = attribute
            n_offers += 1
    return n_offers


@loop
def _n_codes(table: Coded, attribute: int) -> int:
    return table.starts[attribute + 1] - table.starts[attribute]


@loop
def _renumber_classes(counts: Array, work: Workspace) -> Tallies:
    rows, present = work.tallies, 0
    for label in range(len(counts)):
        work.renumbered[label] = 0
        if counts[label] > 0:
            work.renumbered[label] = present
            rows[0, present] = counts[label]
            present += 1
    return Tallies(rows[0, :present], rows[1, :present], rows[2, :present], rows[3, :present])


@loop
def _note_spent(table: Coded, total: float, depth: int, spent_at: Array) -> None:
    for attribute in range(len(spent_at)):
        if spent_at[attribute] >= depth:  # found on another path
            # More branches than rows would cost memory and say nothing.
            spent_at[attribute] = depth if table.widths[attribute] > max(total, FEW_CATEGORIES) else NEVER


@loop
def _clear_histograms(table: Coded, plan: Plan, n_classes: int, work: Workspace) -> int:
    """Make room for the counted attributes that are not spent. Returns how many they are."""
    histograms, n_counted, end = work.histograms, 0, 0
    for attribute in range(len(plan.line)):
        if plan.line[attribute] == COUNTED and work.spent_at[attribute] == NEVER:
            histograms.attributes[n_counted], histograms.starts[n_counted] = attribute, end
            end += _n_codes(table, attribute) * n_classes
            n_counted += 1
    fill(histograms.cells[:end], 0.0)
    return n_counted


@loop
def _count(table: Coded, cases: Cases, n_counted: int, n_classes: int, work: Workspace) -> None:
    """Fill the histograms, and note each row's label and weight for the sorted lines."""
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    attributes, starts, cells = work.histograms[:3]
    for position in range(len(rows)):
        row, weight = rows[position] & ROW_MASK, weights[position]
        codes, label = table.codes[row], work.renumbered[table.labels[row]]
        if len(cases.lines) > 1:
            work.row_labels[row], work.row_weights[row] = label, weight
        for counted in range(n_counted):
            cells[np.uint64(starts[counted] + codes[np.uint64(attributes[counted])] * n_classes + label)] += weight


@loop
def _as_column(cells: Array, n_classes: int, histograms: Histograms) -> Column:
    """A histogram, with an entry for each cell that holds any weight."""
    filled = 0
    for code in range(len(cells) // n_classes):
        for label in range(n_classes):
            cell = (code * n_classes + label) & ROW_MASK
            histograms.entries[filled & ROW_MASK], histograms.labels[cell] = code << CODE_SHIFT | cell, label
            filled += cells[cell] > 0
    return Column(histograms.entries[:filled], histograms.labels, cells)
