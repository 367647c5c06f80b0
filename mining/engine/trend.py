"""Measurements over months, in bursts or without a break: their level day by day, and a straight line through it."""

from typing import NamedTuple

import numpy as np

BREAK = 0.25  # days without a point that end a burst
SAMPLED = 4000  # values from which all of a channel's medians are taken, unless that leaves a stretch too few
FEWEST_SAMPLED = 25
MOST_FITTED = 30
_GOLDEN = 0.6180339887


class Lines(NamedTuple):
    """Fitted straight lines, one for each series."""

    level: np.ndarray  # at the day that it was asked for
    rate: np.ndarray
    margins: np.ndarray  # the covariance of (level, rate) times Student's t squared: the 95% band


class Noise(NamedTuple):
    """What is known beforehand of each series' scatter: its standard deviation, and how many levels that counts as."""

    deviation: np.ndarray | float = 0.0
    weight: int = 0


def medians(values: np.ndarray, edges: np.ndarray, upper: bool = False) -> np.ndarray:
    """The median of each stretch between two edges, from a sample if it is long. No stretch may be empty.

    With `upper`, the higher of two middle values is taken, and not their mean.
    """
    counts = np.diff(edges)
    width = min(counts.max(), max(SAMPLED // len(counts), FEWEST_SAMPLED))
    taken, column = np.minimum(counts, width), np.arange(width)
    # Uneven strides cannot fall into step with a machine's cycle.
    offsets = ((counts / taken)[:, None] * (column + column * _GOLDEN % 1)).astype(np.intp)
    sample = values[np.minimum(edges[:-1, None] + offsets, len(values) - 1)].astype(float, copy=False)
    sample[column >= taken[:, None]] = np.inf
    sample.sort()
    rows = np.arange(len(counts))
    return (sample[rows, (taken - 1 + upper) // 2] + sample[rows, taken // 2]) / 2


def in_order(points: np.ndarray) -> np.ndarray:
    """The points, as [point, (day, value)], sorted by day."""
    points = np.asarray(points, float).reshape(-1, 2)
    days = points[:, 0]
    return points if (days[1:] >= days[:-1]).all() else points.take(np.argsort(days, kind="stable"), axis=0)


def day_edges(days: np.ndarray) -> np.ndarray:
    """Where each burst begins, and each further day of a long one; then the end. Midnight cuts nothing."""
    starts = np.append(0, np.flatnonzero(np.diff(days) > BREAK) + 1)
    lengths = days[np.append(starts[1:], len(days)) - 1] - days[starts]
    counts = np.maximum(np.rint(lengths), 1).astype(int)
    nth = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    cuts = np.repeat(days[starts], counts) + nth * np.repeat(lengths / counts, counts)
    return np.unique(np.append(days.searchsorted(cuts), len(days)))


def daily_levels(points: np.ndarray) -> np.ndarray:
    """[day or burst, (day, median)] of sorted points. A day counts once: its points share warmth, load and offset."""
    if not len(points):
        return points
    edges = day_edges(points[:, 0])
    middles = (points[(edges[:-1] + edges[1:] - 1) // 2, 0] + points[(edges[:-1] + edges[1:]) // 2, 0]) / 2
    return np.column_stack([middles, medians(points[:, 1], edges)])


def fit_lines(levels: np.ndarray, origins: np.ndarray, noise: Noise) -> Lines:
    """Generalised least squares through [series, level, (day, value)], with errors alike by exp(-days apart / memory).

    A few levels cannot tell the memory, so the fits for a range of memories are averaged by restricted likelihood.
    It takes three levels, or two if the noise has a weight.
    """
    from mining.engine.describe import t_quantile

    length = levels.shape[1]
    count = min(length, MOST_FITTED)
    freedom, starts = count - 2 + noise.weight, np.arange(count) * length // count
    averaged = np.add.reduceat(levels, starts, axis=1) / np.diff(starts, append=length)[:, None]
    days, values = averaged[..., 0], averaged[..., 1]
    gaps = np.diff(days, prepend=-np.inf)
    memories = np.geomspace(gaps.min(axis=1) / 4, (days[:, -1] - days[:, 0]) / 2, 12)
    likeness = np.exp(-gaps / memories[..., None])[..., None]  # [memory, series, level, 1], with the level before
    fresh = np.sqrt(1 - likeness**2)
    table = np.stack([np.ones_like(days), days - origins[:, None], values], axis=-1)
    whitened = (table - likeness * np.roll(table, 1, axis=1)) / fresh
    terms, seen = whitened[..., :2], whitened[..., 2:]
    inverse = np.linalg.inv(terms.mT @ terms)
    fits = inverse @ terms.mT @ seen
    squares = np.maximum(((seen - terms @ fits) ** 2).sum(axis=(2, 3)) + noise.weight * noise.deviation**2, 1e-24)
    support = np.log(np.linalg.det(inverse)) / 2 - np.log(fresh).sum(axis=(2, 3)) - freedom / 2 * np.log(squares)
    weights = np.exp(support - support.max(axis=0))[..., None, None]
    weights /= weights.sum(axis=0)
    fit = (weights * fits).sum(axis=0)
    covariances = inverse * (squares / freedom)[..., None, None] + (fits - fit) @ (fits - fit).mT
    return Lines(fit[:, 0, 0], fit[:, 1, 0], (weights * covariances).sum(axis=0) * t_quantile(freedom) ** 2)
