"""Tests and intervals from integer counts. The array functions take numbers or arrays, and broadcast them."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mining.engine.kernels import inlined, kernel
from mining.engine.thresholds import checked_level

NEGLIGIBLE = 1e-17  # a term this much smaller than the sum cannot change a float


def wilson_interval(successes: ArrayLike, trials: ArrayLike, level: float = 0.95) -> tuple[np.ndarray, np.ndarray]:
    """The Wilson score interval of a proportion, as (low, high). Without trials it is 0 to 1."""
    hits, size = np.asarray(successes, dtype=float), np.asarray(trials, dtype=float)
    if not np.all((hits >= 0) & (hits <= size)):
        raise ValueError("Successes must lie between 0 and the number of trials.")
    z = NormalDist().inv_cdf((1 + checked_level(level)) / 2)
    centre = hits + z * z / 2
    spread = z * np.sqrt(hits * (size - hits) / np.where(size == 0, 1, size) + z * z / 4)
    low, high = (centre - spread) / (size + z * z), (centre + spread) / (size + z * z)
    return np.where(hits == 0, 0.0, low), np.where(hits == size, 1.0, high)


def fisher_p(both: ArrayLike, antecedent: ArrayLike, consequent: ArrayLike, total: ArrayLike) -> np.ndarray:
    """Fisher's exact test, one-sided: the chance of `both` or more shared rows if the two sides were unrelated."""
    return np.exp(log_fisher_p(both, antecedent, consequent, total))


def log_fisher_p(both: ArrayLike, antecedent: ArrayLike, consequent: ArrayLike, total: ArrayLike) -> np.ndarray:
    """The natural logarithm of `fisher_p`, which stays exact where p itself is too small for a float."""
    given = np.array(np.broadcast_arrays(both, antecedent, consequent, total))
    shared, left, right, rows = counts = given.astype(np.int64).reshape(4, -1)
    possible = (shared >= 0) & (shared <= left) & (shared <= right) & (left + right - shared <= rows)
    if not possible.all() or not np.array_equal(counts.ravel(), given.ravel()):
        raise ValueError("These are not the counts of a two-by-two table.")
    logs = np.empty(len(shared))
    _fill_log_tails(counts, logs)
    return logs.reshape(given.shape[1:])


def bonferroni(log_p: ArrayLike, tests: int) -> np.ndarray:
    """p times the number of tests, at most 1. It takes log p, as either factor can be beyond a float's range."""
    return np.exp(np.minimum(np.asarray(log_p) + math.log(max(tests, 1)), 0))


def search_space_size(
    either_side: int,
    max_consequents: int | None = None,
    max_len: int | None = None,
    *,
    antecedent_only: int = 0,
    consequent_only: int = 0,
) -> int:
    """How many rules could be formed, whatever the data, from so many items that may stand on either side or on one."""
    left, right = either_side + antecedent_only, either_side + consequent_only
    items = left + consequent_only
    longest = min(max_len or items, items)
    widest = min(max_consequents or right, right)
    if longest == items and widest == right:
        return 3**either_side * 2 ** (antecedent_only + consequent_only) - 2**left - 2**right + 1
    return sum(
        math.comb(either_side, taken)
        * math.comb(consequent_only, size - taken)
        * _non_empty_subsets(left - taken, longest - size)
        for size in range(1, min(widest, longest - 1) + 1)
        for taken in range(max(size - consequent_only, 0), min(size, either_side) + 1)
    )


def _non_empty_subsets(items: int, largest: int) -> int:
    return 2**items - 1 if largest >= items else sum(math.comb(items, size) for size in range(1, largest + 1))


@kernel
def _fill_log_tails(counts: np.ndarray, logs: np.ndarray) -> None:
    for table in range(len(logs)):
        logs[table] = log_upper_tail(counts[0, table], counts[1, table], counts[2, table], counts[3, table])


@kernel
def log_upper_tail(both: int, antecedent: int, consequent: int, total: int) -> float:
    """`log_fisher_p` of one table, for other kernels."""
    if both == 0 or both == antecedent + consequent - total:
        return 0.0
    if float(both) * total > float(antecedent) * consequent:
        return _log_falling_tail(both, antecedent, consequent, total)
    # Below the mean the terms rise at first, so sum the other tail: the rows that lack the consequent.
    return math.log1p(-math.exp(_log_falling_tail(antecedent - both + 1, antecedent, total - consequent, total)))


@inlined
def _log_falling_tail(both: int, antecedent: int, consequent: int, total: int) -> float:
    """The hypergeometric tail from `both` up, summed as multiples of its first term."""
    first = _log_choose(consequent, both) + _log_choose(total - consequent, antecedent - both)
    term = tail = 1.0
    shared = float(both)
    while term > tail * NEGLIGIBLE:
        neither = total - antecedent - consequent + shared
        term *= (antecedent - shared) * (consequent - shared) / ((shared + 1) * (neither + 1))
        tail += term
        shared += 1
    return first - _log_choose(total, antecedent) + math.log(tail)


@inlined
def _log_choose(items: int, chosen: int) -> float:
    return math.lgamma(items + 1.0) - math.lgamma(chosen + 1.0) - math.lgamma(items - chosen + 1.0)
