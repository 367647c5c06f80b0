"""The engine's wear line, for parts that are measured by hand a few times in their life. No Django."""

import numpy as np
import pandas as pd

from mining.engine.trend import Noise
from mining.engine.wear import Projections, project

FEWEST_POINTS = 2
# Scatter as a share of the allowance: where the fleet cannot tell it, and at least.
USUAL_NOISE, LEAST_NOISE = 0.1, 0.03
FEWEST_BENDS = 20  # that show a quantity's scatter
# A few points say little about a series' scatter, so the quantity's usual scatter counts as this many more points.
NOISE_WEIGHT = 4
AHEAD = 0.05
WANDER = 0.25
SERIES_AT_ONCE = 2000
_MEAN_TO_DEVIATION = 1.2533
# Multiples of this add up to the same in any order.
_BEND_UNIT = 2.0**-28


def project_series(points: pd.DataFrame) -> pd.DataFrame:
    """The fields of `Projections` and the `scatter` behind them, by `series`, for those with enough points.

    `points` go by `series` and `day`, one a day. `share` is 0 for a new part and 1 at its limit. Series of one
    `quantity` are taken to be measured about as well. A column `scatter` gives that where it is known.
    """
    series, starts, counts = np.unique(points["series"].to_numpy(), return_index=True, return_counts=True)
    scatter = points["quantity"].map(scatter_from(bends_by_quantity(points)))
    noise = (points["scatter"].fillna(scatter) if "scatter" in points else scatter).to_numpy()[starts]
    table = points[["day", "share"]].to_numpy(dtype=float)
    parts = [pd.DataFrame(columns=[*Projections._fields, "scatter"], index=series[:0], dtype=float)]
    for count in np.unique(counts[counts >= FEWEST_POINTS]):
        alike = np.flatnonzero(counts == count)
        for some in np.split(alike, range(SERIES_AT_ONCE, len(alike), SERIES_AT_ONCE)):
            levels, known = table[starts[some, None] + np.arange(count)], Noise(noise[some], NOISE_WEIGHT)
            found = project(levels, levels[:, -1, 0], np.ones(len(some)), AHEAD, known, WANDER, new=0)
            parts.append(pd.DataFrame(found._asdict() | {"scatter": noise[some]}, index=series[some], dtype=float))
    return pd.concat(parts)


def bends_by_quantity(points: pd.DataFrame) -> pd.DataFrame:
    """The `sum` and `count` of how far values lie off the line between their neighbours. They add up over any parts."""
    by_series = points[["day", "share"]].groupby(points["series"])
    before, after = by_series.shift(1), by_series.shift(-1)
    along = (points["day"] - before["day"]) / (after["day"] - before["day"])
    off = points["share"] - (1 - along) * before["share"] - along * after["share"]
    bends = (off.abs() / np.sqrt(1 + along**2 + (1 - along) ** 2)).clip(upper=1)
    return ((bends / _BEND_UNIT).round() * _BEND_UNIT).groupby(points["quantity"]).agg(["sum", "count"])


def scatter_from(bends: pd.DataFrame) -> pd.Series:
    # A median would be 0 for values that are written to few digits.
    measured = (_MEAN_TO_DEVIATION * bends["sum"] / bends["count"]).clip(lower=LEAST_NOISE)
    return measured.where(bends["count"] >= FEWEST_BENDS, USUAL_NOISE)
