"""See that there are too many frequent itemsets without finding them all, by random walks among them.

A walk adds one item after another for as long as the itemset stays frequent. The choices that it had on the way, each
divided by its chance of getting there, estimate the number of itemsets without bias (Knuth's estimator).

Gamblers then stake fixed shares of their wealth on each estimate, at odds that are fair if the number equals the limit.
If it is at most the limit, their mean wealth ever grows n times with a chance of at most 1/n (Ville's inequality).
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from mining.engine.itemsets.bits import WORD
from mining.engine.itemsets.columns import count_columns, fill_columns, lay_out
from mining.engine.itemsets.entries import Goal
from mining.engine.itemsets.tables import DenseTable, Table

MISTAKE_CHANCE = 1e-30
STAKES = np.array([0.95, 0.5, 0.1, 0.01])  # small ones survive the many walks that miss a dense corner of the table
LEAST_WALKS, MOST_WALKS = 50, 2_000
MOST_BYTES = 1 << 27  # leaving out the rarer items, to stay within this, can only lower the estimates


def exceeds(estimates: Iterable[float], limit: int) -> bool:
    """Whether these independent estimates, none negative, put it beyond doubt that their mean is above the limit."""
    log_wealth, total = np.zeros(len(STAKES)), 0.0
    for number, estimate in enumerate(islice(estimates, MOST_WALKS), 1):
        log_wealth += np.log1p(STAKES * (estimate / limit - 1))
        if log_wealth.max() >= math.log(len(STAKES) / MISTAKE_CHANCE):
            return True
        total += estimate
        if number >= LEAST_WALKS and total <= limit * number:
            break
    return False


def walks(table: Table, columns: np.ndarray, goal: Goal, poll: Callable[[], None]) -> Iterator[float]:
    """Estimates, without end, given the frequent columns with the most frequent first."""
    layout = lay_out(table.row_weights())
    words = len(layout.scales)
    bits = np.empty((min(len(columns), max(MOST_BYTES // (8 * words), WORD)), words), np.uint64)
    for first in range(0, len(bits), WORD):
        poll()
        fill_columns(table.masks(columns[first : first + WORD]), layout, bits[first : first + WORD])
    random = np.random.default_rng(0)
    while True:
        poll()
        yield _walk(bits, layout.scales, goal, random)


def warm_up() -> None:
    """Compile the kernels, or load them from disk."""
    next(walks(DenseTable(np.ones((1, 1), bool), None), np.arange(1), Goal(1, 1), lambda: None))


def _walk(bits: np.ndarray, scales: np.ndarray, goal: Goal, random: np.random.Generator) -> float:
    """Common items are chosen more often, as most itemsets lie behind them."""
    selected, options = np.full((1, len(scales)), ~np.uint64(0)), np.arange(len(bits))
    estimate, weight = 0.0, 1.0
    for length in range(1, goal.max_len + 1):
        counts = count_columns(selected, bits, options, scales)
        options, counts = options[counts >= goal.min_count], counts[counts >= goal.min_count]
        if not len(options):
            break
        weight /= length  # any of an itemset's items can be the last to be added
        estimate += weight * len(options)
        chances = counts / counts.sum()
        chosen = random.choice(len(options), p=chances)
        weight /= chances[chosen]
        selected &= bits[options[chosen]]
        options = np.delete(options, chosen)
    return estimate
