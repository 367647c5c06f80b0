"""Evidence, in the units of a deviance (z squared), from counts that may be small and may come in clumps."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtri_exp, xlogy

TINY = 1e-9


def count_deviance(observed: ArrayLike, expected: ArrayLike, spread: ArrayLike = 1.0) -> np.ndarray:
    """Of a count whose variance is `spread` times its mean.

    Weak cranes make a long upper tail, so an excess is judged as negative binomial. For a shortfall the Poisson
    deviance over the spread is the more cautious.
    """
    observed, expected = np.maximum(observed, 0.0), np.maximum(expected, TINY)
    surprise = xlogy(observed, observed / expected)
    shape = expected / np.maximum(np.asarray(spread) - 1, 1e-6)
    excess = surprise - (observed + shape) * np.log1p((observed - expected) / (expected + shape))
    return 2 * np.maximum(np.where(observed > expected, excess, (surprise - observed + expected) / spread), 0)


def table_deviance(
    excess: ArrayLike, expected: ArrayLike, variance: ArrayLike, share: ArrayLike, spread: ArrayLike = 1.0
) -> np.ndarray:
    """Of the two-by-two table in which a group finds `excess` more than `expected`, and the rest as many fewer.

    The group is the binomial of this mean and variance, and makes up `share` of the table.
    """
    excess, expected, share = np.asarray(excess), np.maximum(expected, TINY), np.clip(share, TINY, 1 - 1e-4)
    chance = np.clip(1 - variance / expected, 1e-6, 1 - 1e-6)
    sound, rest = expected / chance - expected, (1 - share) / share
    expected, sound, rest, excess, spread = np.broadcast_arrays(expected, sound, rest, excess, spread)
    means = np.array([expected, sound, expected * rest, sound * rest])
    return count_deviance(means + np.array([excess, -excess, -excess, excess]), means, spread).sum(axis=0)


def nearer_by_half(excess: ArrayLike) -> np.ndarray:
    """The continuity correction, with which a deviance gives nearly the exact tail of a small count."""
    return np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)


def log_p(evidence: ArrayLike) -> np.ndarray:
    """Two-sided."""
    return np.log(2) + log_ndtr(-np.sqrt(evidence))


def evidence_for(log_p: float) -> float:
    return float(ndtri_exp(log_p - np.log(2)) ** 2)


def hazard(found: ArrayLike, tested: ArrayLike) -> np.ndarray:
    """The log of the defects per inspection that would give this share. Unlike a share, it can always double."""
    return np.log(-np.log1p(-(np.maximum(found, 0) + 0.05) / (np.maximum(tested, found) + 0.1)))
