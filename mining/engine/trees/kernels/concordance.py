"""Kendall's coefficient of concordance W among the attributes at a node."""

from typing import NamedTuple

import numpy as np

from mining.engine.trees.kernels.cases import branch_taken, fill, widest
from mining.engine.trees.kernels.compiling import loop, step
from mining.engine.trees.kernels.layout import ROW_MASK, TOLERANCE, Array, Cases, Coded


class Ranking(NamedTuple):
    rank_sums: Array  # [position]
    grades: Array
    by_grade: Array  # three rows: weights, weights of the reference class, and ranks


@step
def new_ranking(table: Coded) -> Ranking:
    n_rows = len(table.labels)
    return Ranking(
        np.empty(n_rows, np.float64), np.empty(n_rows, np.int64), np.empty((3, widest(table) + 1), np.float64)
    )


@loop
def concordance(table: Coded, cases: Cases, in_play: Array, cuts: Array, reference: int, ranking: Ranking) -> float:
    """W with the tie correction, or 1 where it is undefined.

    Each attribute in play ranks the rows by how much of the reference class their branch holds. With ranks measured
    from their mean, the paper's formula is the squared rank sums over K times the squared ranks.
    """
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    rank_sums, grades, by_grade = ranking
    fill(rank_sums[: len(rows)], 0.0)
    squared_ranks = squared_sums = 0.0
    for attribute in in_play:
        n_grades = table.widths[attribute] + 1
        sizes, held, ranks = by_grade[0, :n_grades], by_grade[1, :n_grades], by_grade[2, :n_grades]
        _grade(table, rows, attribute, cuts[attribute], grades)
        _weigh(table.labels, rows, weights, reference, grades, sizes, held)
        squared_ranks += _rank(sizes, held, ranks)
        for position in range(len(rows)):
            rank_sums[position] += ranks[grades[position] & ROW_MASK]
    for position in range(len(rows)):
        squared_sums += weights[position] * rank_sums[position] * rank_sums[position]
    return squared_sums / (len(in_play) * squared_ranks) if squared_ranks > TOLERANCE else 1.0


@loop
def _grade(table: Coded, rows: Array, attribute: int, cut: int, grades: Array) -> None:
    """A row's grade is its branch, counted from 1; gaps have grade 0."""
    codes, numeric = table.codes[:, attribute], table.numeric[attribute]
    for position in range(len(rows)):
        grades[position] = branch_taken(codes[rows[position] & ROW_MASK], numeric, cut) + 1


@loop
def _weigh(
    labels: Array, rows: Array, weights: Array, reference: int, grades: Array, sizes: Array, held: Array
) -> None:
    fill(sizes, 0.0)
    fill(held, 0.0)
    for position in range(len(rows)):
        grade = grades[position] & ROW_MASK
        sizes[grade] += weights[position]
        held[grade] += weights[position] * (labels[rows[position] & ROW_MASK] == reference)


@loop
def _rank(sizes: Array, held: Array, ranks: Array) -> float:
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
