"""Summaries, analysis of variance, correlation and regression for readings in time order, with gaps.

Neighbouring readings resemble each other, so a million of them are not a million independent ones. Intervals and
p-values here count them by `effective_size`; for unrelated readings that is about their number.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from mining.engine.series import effective_size

CONFIDENCE = 0.95
_CHUNK = 50_000


class Summary(NamedTuple):
    size: int
    mean: float
    deviation: float
    margin: float | None  # half the confidence interval of the mean
    lowest: float
    median: float
    highest: float


class Variance(NamedTuple):
    f: float | None  # None where the groups differ and nothing varies within them
    p: float | None  # None where there are too few independent readings to say
    explained: float  # eta squared: the share of the variance that lies between the groups


class Lines(NamedTuple):
    """Matrices by [x, y], over the rows that have both: the count, Pearson's r, and the regression of y on x."""

    size: np.ndarray
    r: np.ndarray
    slope: np.ndarray
    intercept: np.ndarray


def t_quantile(freedom: float) -> float:
    return float(special.stdtrit(freedom, (1 + CONFIDENCE) / 2))


def summarise(values: np.ndarray) -> Summary | None:
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    deviation = float(known.std(ddof=1)) if len(known) > 1 else 0.0
    size = effective_size(known)
    margin = t_quantile(size - 1) * deviation / size**0.5 if size >= 2 else None
    lowest, median, highest = np.percentile(known, [0, 50, 100]).tolist()
    return Summary(len(known), float(known.mean()), deviation, margin, lowest, median, highest)


def analyse_variance(values: np.ndarray, groups: np.ndarray) -> Variance | None:
    """One-way analysis of variance. `groups` holds codes, negative for none. None where nothing can be compared."""
    usable = ~np.isnan(values) & (groups >= 0)
    values, groups = values[usable], groups[usable]
    sizes = np.bincount(groups)
    count = np.count_nonzero(sizes)
    if count < 2 or len(values) <= count or values.min() == values.max():
        return None
    means = np.bincount(groups, values) / np.maximum(sizes, 1)
    residuals = values - means[groups]
    between, within = float(sizes @ (means - values.mean()) ** 2), float(residuals @ residuals)
    if within <= between * 1e-20:
        return Variance(None, 0.0, 1.0)
    ratio = between / (count - 1) / within
    # Groups that take turns reading by reading lose nothing to drift, so this errs towards a larger p.
    freedom = effective_size(residuals) - count
    p = float(special.fdtrc(count - 1, freedom, ratio * freedom)) if freedom >= 1 else None
    return Variance(ratio * (len(values) - count), p, between / (between + within))


def fit_lines(columns: list[np.ndarray]) -> Lines:
    centres = np.array([np.nansum(values) / max(np.count_nonzero(~np.isnan(values)), 1) for values in columns])
    size, total, squares, products = np.zeros((4, len(columns), len(columns)))
    for start in range(0, len(columns[0]), _CHUNK):
        block = np.stack([values[start : start + _CHUNK] for values in columns]) - centres[:, None]
        known = (~np.isnan(block)).astype(float)
        np.nan_to_num(block, copy=False)
        size += known @ known.T
        total += block @ known.T
        squares += block**2 @ known.T
        products += block @ block.T
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = squares - total**2 / size
        spread[(size < 3) | (spread <= 1e-12 * squares)] = np.nan  # a constant correlates with nothing
        joint = products - total * total.T / size
        slope, means = joint / spread, total / size + centres[:, None]
        return Lines(size, np.clip(joint / np.sqrt(spread * spread.T), -1, 1), slope, means.T - slope * means)


def redundant_pairs(r: np.ndarray, threshold: float) -> dict[int, int]:
    """Maps each redundant column to the earlier, kept column that it correlates with most."""
    kept: list[int] = []
    repeats = {}
    for column, likeness in enumerate(np.nan_to_num(np.abs(r))):
        twin = max(kept, key=likeness.__getitem__, default=None)
        if twin is not None and likeness[twin] >= threshold:
            repeats[column] = twin
        else:
            kept.append(column)
    return repeats
