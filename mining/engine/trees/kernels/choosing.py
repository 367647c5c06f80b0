"""Choosing the attribute that a node tests."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, loop
from mining.engine.trees.kernels.blocks import Blocks, new_blocks
from mining.engine.trees.kernels.cases import fill, heaviest, sum_and_most
from mining.engine.trees.kernels.concordance import Ranking, concordance, new_ranking
from mining.engine.trees.kernels.cuts import split_by_cut
from mining.engine.trees.kernels.histograms import (
    COUNTED,
    Histograms,
    as_column,
    count,
    n_codes,
    new_histograms,
)
from mining.engine.trees.kernels.layout import LEAF, ROW_MASK, TOLERANCE, Array, Cases, Coded
from mining.engine.trees.kernels.splits import (
    FEW_CATEGORIES,
    SPENT,
    Column,
    Criterion,
    Tallies,
    split_by_category,
)

NEVER = 1 << 62
C45_SLACK = 1e-3  # bits a row by which C4.5 lets a gain fall short of the average
NOTED = ("rows", "gain", "spread", "agreement", "score", "competes", "cut")  # of each offer, if asked for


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


class Workspace(NamedTuple):
    tallies: Array  # the four rows of `Tallies`
    spent_at: Array  # [attribute], the depth on the present path at which it became SPENT, or NEVER
    row_labels: Array  # [row], for the sorted lines
    row_weights: Array
    histograms: Histograms
    blocks: Blocks
    offers: Offers
    ranking: Ranking


@inlined
def new_workspace(table: Coded, plan: Plan) -> Workspace:
    n_rows, n_attributes = table.codes.shape
    reals, wholes = np.empty((3, n_attributes), np.float64), np.empty((4, n_attributes), np.int64)
    fill(wholes[0], NEVER)
    return Workspace(
        np.empty((4, table.n_classes), np.float64),
        wholes[0],
        np.empty(n_rows, np.uint8),
        np.empty(n_rows, np.float64),
        new_histograms(table, plan.line),
        new_blocks(table),
        Offers(reals[0], reals[1], reals[2], wholes[1], wholes[2], wholes[3]),
        new_ranking(table),
    )


@loop
def choose(
    table: Coded,
    cases: Cases,
    counts: Array,
    depth: int,
    plan: Plan,
    criterion: Criterion,
    work: Workspace,
    notes: Array,
) -> int:
    """The best scorer among the attributes with at least the average gain, or LEAF. Fills `work.offers`.

    Nodes must come depth first. `notes` is [attribute, NOTED], to be filled but for the cut; or it has no rows.
    """
    offers = work.offers
    total, _ = sum_and_most(counts)
    in_play = offers.in_play[: _collect_offers(table, cases, counts, depth, plan, criterion, work)]
    least_gain = _average_gain(offers.gain, in_play, plan) - total * (TOLERANCE if criterion.kendall else C45_SLACK)
    least_gain = max(least_gain, TOLERANCE)
    best, agreement = _best(offers, in_play, least_gain, 1.0), 1.0
    # Scores are linear in W, which lies in [0, 1]: it need not be computed if one attribute wins at both ends.
    if criterion.kendall and (len(notes) > 0 or best != _best(offers, in_play, least_gain, 0.0)):
        majority = heaviest(counts, TOLERANCE)
        agreement = concordance(table, cases, in_play, offers.below, majority, work.histograms, work.ranking)
        best = _best(offers, in_play, least_gain, agreement)
    if len(notes):
        for attribute in in_play:
            note, gain, spread = notes[attribute], offers.gain[attribute], offers.spread[attribute]
            note[0], note[1], note[2], note[3] = total, gain, spread, agreement
            note[4], note[5] = score(gain, offers.before[attribute], spread, agreement), gain >= least_gain
    return best


@loop
def score(gain: float, before: float, spread: float, agreement: float) -> float:
    """The paper's formula 12, with `agreement` for W. At W = 1 it is the gain ratio."""
    return (agreement * gain + (1 - agreement) * before) / spread


@loop
def _best(offers: Offers, in_play: Array, least_gain: float, agreement: float) -> int:
    best, best_score = LEAF, 0.0
    for attribute in in_play:
        if offers.gain[attribute] >= least_gain:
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
    _mark_out_histograms(table, plan, n_classes, work)
    count(table, cases, n_classes, histograms)
    if len(cases.lines) > 1:
        _note_rows(table, cases, work)
    n_offers = 0
    for attribute in range(len(plan.line)):
        if work.spent_at[attribute] != NEVER:
            continue
        cells = histograms.cells[histograms.bounds[attribute] : histograms.bounds[attribute + 1]]
        if table.numeric[attribute]:
            entries = cases.lines[plan.line[attribute], cases.start : cases.end]
            sorted_line = Column(entries, work.row_labels, work.row_weights)
            column = as_column(cells, n_classes, histograms) if len(cells) else sorted_line
            split = split_by_cut(column, table.n_classes, total, tallies, work.blocks, criterion)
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
def _renumber_classes(counts: Array, work: Workspace) -> Tallies:
    rows, renumbered, present = work.tallies, work.histograms.renumbered, 0
    for label in range(len(counts)):
        renumbered[label] = 0
        if counts[label] > 0:
            renumbered[label] = present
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
def _mark_out_histograms(table: Coded, plan: Plan, n_classes: int, work: Workspace) -> None:
    """Set `histograms.bounds`, giving cells to each COUNTED attribute that is not SPENT."""
    bounds = work.histograms.bounds
    bounds[0] = 0
    for attribute in range(len(plan.line)):
        wanted = plan.line[attribute] == COUNTED and work.spent_at[attribute] == NEVER
        bounds[attribute + 1] = bounds[attribute] + wanted * n_codes(table, attribute) * n_classes


@loop
def _note_rows(table: Coded, cases: Cases, work: Workspace) -> None:
    """Each row's label and weight, for the sorted lines."""
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows)):
        row = rows[position] & ROW_MASK
        work.row_labels[row], work.row_weights[row] = work.histograms.renumbered[table.labels[row]], weights[position]
