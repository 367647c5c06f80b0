"""K-means in one dimension, solved exactly: the same intervals each time, and none with a smaller sum of squares."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel


class Intervals(NamedTuple):
    """Interval i holds the values above cuts[i - 1] and up to cuts[i]."""

    cuts: np.ndarray
    centres: np.ndarray
    counts: np.ndarray


def kmeans_intervals(values: np.ndarray, k: int = 4) -> Intervals:
    """At most k ordered intervals: fewer where there are fewer distinct values. Gaps are left out."""
    if k < 1:
        raise ValueError("k must be at least 1")
    values = np.asarray(values, float)
    distinct, weights = np.unique(values[np.isfinite(values)], return_counts=True)
    if not len(distinct):
        return Intervals(distinct, distinct, weights)
    centred = distinct - np.average(distinct, weights=weights)  # keeps the sums of squares from cancelling
    totals = np.zeros((len(distinct) + 1, 3))
    totals[1:] = np.column_stack([weights, weights * centred, weights * centred**2]).cumsum(axis=0)
    starts = _cluster_starts(totals, min(k, len(distinct)))
    counts = np.add.reduceat(weights, starts)
    cuts = [_short_number_between(distinct[start - 1], distinct[start]) for start in starts[1:]]
    return Intervals(np.array(cuts), np.add.reduceat(weights * distinct, starts) / counts, counts)


def _short_number_between(low: float, high: float) -> float:
    """The middle of the gap, in as few digits as move it by no more than a tenth of the gap."""
    middle = float(low + high) / 2
    for digits in range(-12, 16):
        if abs(round(middle, digits) - middle) <= (high - low) / 10 and round(middle, digits) < high:
            return round(middle, digits)
    return float(low)


@kernel
def _sum_of_squares(totals: np.ndarray, start: int, stop: int) -> float:
    total = totals[stop, 1] - totals[start, 1]
    return totals[stop, 2] - totals[start, 2] - total * total / (totals[stop, 0] - totals[start, 0])


@kernel
def _add_cluster(totals: np.ndarray, costs: np.ndarray, clusters: int, last_start: np.ndarray) -> np.ndarray:
    """The least cost of each prefix of the values with one more cluster. Fills in where its last cluster starts.

    That start never moves left as the prefix grows, so halving the range of prefixes takes n log n steps.
    """
    size = len(costs) - 1
    better = np.full(size + 1, np.inf)
    pending = [(clusters + 1, size, clusters, size - 1)]
    while pending:
        shortest, longest, earliest, latest = pending.pop()
        if shortest > longest:
            continue
        stop = (shortest + longest) // 2
        best = earliest
        for start in range(earliest, min(latest, stop - 1) + 1):
            cost = costs[start] + _sum_of_squares(totals, start, stop)
            if cost < better[stop]:
                better[stop], best = cost, start
        last_start[stop] = best
        pending.append((shortest, stop - 1, earliest, best))
        pending.append((stop + 1, longest, best, latest))
    return better


@kernel
def _cluster_starts(totals: np.ndarray, k: int) -> np.ndarray:
    """Row i of `totals` holds the weight, sum and sum of squares of the i smallest distinct values."""
    size = len(totals) - 1
    costs = np.zeros(size + 1)
    for stop in range(1, size + 1):
        costs[stop] = _sum_of_squares(totals, 0, stop)
    last_start = np.zeros((k, size + 1), np.int64)
    for clusters in range(1, k):
        costs = _add_cluster(totals, costs, clusters, last_start[clusters])
    starts = np.zeros(k, np.int64)
    stop = size
    for cluster in range(k - 1, 0, -1):
        stop = starts[cluster] = last_start[cluster, stop]
    return starts
