"""Kendall's coefficient of concordance W among the attributes at a node."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, loop
from mining.engine.trees.kernels.cases import branch_taken, fill, sum_and_most, widest
from mining.engine.trees.kernels.histograms import Histograms, n_codes
from mining.engine.trees.kernels.layout import ROW_MASK, TOLERANCE, Array, Cases, Coded


class Ranking(NamedTuple):
    """An attribute grades a row by its branch, counted from 1; gaps have grade 0."""

    rank_sums: Array  # [position]
    by_grade: Array  # three rows: weights, weights of the reference class, and ranks


@inlined
def new_ranking(table: Coded) -> Ranking:
    return Ranking(np.empty(len(table.labels), np.float64), np.empty((3, widest(table) + 1), np.float64))


@loop
def concordance(
    table: Coded, cases: Cases, in_play: Array, cuts: Array, reference: int, histograms: Histograms, ranking: Ranking
) -> float:
    """W with the tie correction, or 1 where it is undefined.

    Each attribute in play ranks the rows by how much of the reference class their branch holds. With ranks measured
    from their mean, the paper's formula is the squared rank sums over K times the squared ranks.
    """
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    rank_sums, by_grade = ranking
    fill(rank_sums[: len(rows)], 0.0)
    squared_ranks = squared_sums = 0.0
    for attribute in in_play:
        n_grades = table.widths[attribute] + 1
        sizes, held, ranks = by_grade[0, :n_grades], by_grade[1, :n_grades], by_grade[2, :n_grades]
        codes, numeric, cut = table.codes[:, attribute], table.numeric[attribute], cuts[attribute]
        _weigh(table, cases, attribute, cut, reference, histograms, sizes, held)
        squared_ranks += rank_grades(sizes, held, ranks)
        for position in range(len(rows)):
            rank_sums[position] += ranks[_grade(codes[rows[position] & ROW_MASK], numeric, cut)]
    for position in range(len(rows)):
        squared_sums += weights[position] * rank_sums[position] * rank_sums[position]
    return squared_sums / (len(in_play) * squared_ranks) if squared_ranks > TOLERANCE else 1.0


@loop
def _grade(code: int, numeric: bool, cut: int) -> int:
    return (branch_taken(code, numeric, cut) + 1) & ROW_MASK


@loop
def _weigh(
    table: Coded,
    cases: Cases,
    attribute: int,
    cut: int,
    reference: int,
    histograms: Histograms,
    sizes: Array,
    held: Array,
) -> None:
    """Fill `sizes[grade]` with the rows' weight, and `held[grade]` with that of the reference class."""
    fill(sizes, 0.0)
    fill(held, 0.0)
    cells = histograms.cells[histograms.bounds[attribute] : histograms.bounds[attribute + 1]]
    numeric = table.numeric[attribute]
    if len(cells):
        n_classes = len(cells) // n_codes(table, attribute)
        for code in range(n_codes(table, attribute)):
            counts, grade = cells[code * n_classes : (code + 1) * n_classes], _grade(code, numeric, cut)
            sizes[grade] += sum_and_most(counts)[0]
            held[grade] += counts[histograms.renumbered[reference]]
        return
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows)):
        row = rows[position] & ROW_MASK
        grade = _grade(table.codes[row, attribute], numeric, cut)
        sizes[grade] += weights[position]
        held[grade] += weights[position] * (table.labels[row] == reference)


@loop
def rank_grades(sizes: Array, held: Array, ranks: Array) -> float:
    """Give each grade its rows' average rank, less the mean rank. Returns the sum of their squares over the rows."""
    squares = 0.0
    for grade in range(len(sizes)):
        ranks[grade] = 0.0
        if sizes[grade] == 0:
            continue
        for other in range(len(sizes)):
            lead = held[other] - held[grade]
            ranks[grade] += 0.5 * sizes[other] * (int(lead > TOLERANCE) - int(lead < -TOLERANCE))
        squares += sizes[grade] * ranks[grade] * ranks[grade]
    return squares
