"""Downtime, time between breakdowns and time to repair, with their intervals and trends, for any grouping."""

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csr_array

from mining.reliability.exposure import Exposure
from mining.reliability.periods import SHORTEST_LOG

TAIL = 0.025  # on each side of an interval, and for each direction of a trend
FEWEST_FOR_INTERVAL, FEWEST_FOR_TREND, FEWEST_SLICES = 5, 10, 6
# Differences between neighbours share their slices, and so have about two thirds of the degrees of freedom.
FREEDOM_A_SLICE = 2 / 3
BORROWED_STOPS = 20
TINY = 1e-9


def figures_by(rows: pd.DataFrame, group: np.ndarray, days_at_risk: np.ndarray, exposure: Exposure) -> pd.DataFrame:
    """A row for each group, with the columns of `models.Figures`. `days_at_risk` goes by group.

    `rows` has `crane`, `day`, `hours`, `own_hours`, `cost`, `is_repeat`, `is_placed` (it has a crane and a day) and
    `is_later`. `group` numbers each row's group from 0.
    """
    groups = pd.RangeIndex(len(days_at_risk))
    grouped = rows.groupby(group)
    counts = {"breakdowns": grouped.size(), "repeats": grouped["is_repeat"].sum()}
    counts |= {"with_downtime": grouped["hours"].count(), "with_cost": grouped["cost"].count()}
    sums = {"downtime_hours": grouped["own_hours"].sum(min_count=1), "cost": grouped["cost"].sum(min_count=1)}
    placed = rows["is_placed"].to_numpy()
    return pd.DataFrame(
        {name: column.reindex(groups, fill_value=0) for name, column in counts.items()}
        | sums
        | _frequency(rows[placed], group[placed], days_at_risk, exposure)
        | _repairs(rows, group, groups),
        index=groups,
    )


def _frequency(rows: pd.DataFrame, group: np.ndarray, days_at_risk: np.ndarray, exposure: Exposure) -> dict:
    def total(weights: pd.Series | None = None) -> np.ndarray:
        return np.bincount(group, weights, len(days_at_risk))

    breakdowns, later = total(), total(rows["is_later"]).astype(np.int64)
    running = days_at_risk - total(rows["own_hours"].fillna(0)) / 24
    running = np.where((days_at_risk >= SHORTEST_LOG) & (running > 0), running, np.nan)
    score, dispersion, slices = _trend_in_counts(rows, group, len(days_at_risk), exposure)
    # Breakdowns that come in bursts count as fewer independent ones.
    independent = breakdowns / dispersion
    with np.errstate(divide="ignore", invalid="ignore"):
        between = running / breakdowns
        high = running / (special.gammaincinv(independent, TAIL) * dispersion)
    can_tell = (breakdowns >= FEWEST_FOR_TREND) & (slices >= FEWEST_SLICES)
    return {
        "days_at_risk": days_at_risk,
        "days_between": np.where(breakdowns > 0, between, np.nan),
        "days_between_low": running / (special.gammaincinv(independent + 1, 1 - TAIL) * dispersion),
        "days_between_high": np.where(breakdowns > 0, high, np.nan),
        "earlier_breakdowns": breakdowns - later,
        "later_breakdowns": later,
        "frequency_trend": _labels(score, FREEDOM_A_SLICE * slices, can_tell, 2 * later - breakdowns),
    }


def _trend_in_counts(
    rows: pd.DataFrame, group: np.ndarray, groups: int, exposure: Exposure
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each group: a t statistic for the slope of its counts by slice, their dispersion, and how many slices it has.

    With no trend, each crane's breakdowns would spread evenly over its own time at risk. So a bad crane that joins the
    fleet late is no trend.
    """
    cranes, slices = exposure.by_slice.shape
    ones = np.ones(len(rows))
    observed = csr_array((ones, (group, exposure.slice_of(rows["day"].to_numpy()))), (groups, slices)).toarray()
    by_crane = csr_array((ones, (group, rows["crane"])), (groups, cranes))
    time, share = np.arange(slices), exposure.by_slice / np.maximum(exposure.days, 1)[:, None]
    expected, variance = by_crane @ share, by_crane @ (share @ time**2 - (share @ time) ** 2)
    dispersion = _dispersion(observed, expected)
    score = (observed - expected) @ time / np.sqrt(np.maximum(variance, TINY) * dispersion)
    return score, dispersion, np.count_nonzero(expected, axis=1)


def _dispersion(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """How much more each group's counts vary than independent breakdowns would, and at least 1.

    Only neighbouring slices are compared, so that a sudden or curved rise is not taken for scatter.
    """
    both = observed[:, :-1] + observed[:, 1:]
    share = expected[:, :-1] / np.maximum(expected[:, :-1] + expected[:, 1:], TINY)
    scatter, by_chance = (observed[:, :-1] - both * share) ** 2, both * share * (1 - share)
    own = scatter.sum(axis=1) / np.maximum(by_chance.sum(axis=1), TINY)
    # One group's own estimate is noisy, and would now and then hide the bursts that the others show.
    large = own[observed.sum(axis=1) >= FEWEST_FOR_TREND]
    return own.clip(min=max(1, np.median(large) if len(large) else 1))


def _repairs(rows: pd.DataFrame, group: np.ndarray, groups: pd.Index) -> dict:
    hours = rows["hours"].groupby(group).agg(["mean", "std", "count"]).reindex(groups)
    # Most repairs are short and a few very long. So the interval is on the log scale, and a group that has not yet
    # had a long one borrows the spread of all groups.
    own, others = (hours["std"] / hours["mean"]) ** 2, hours["count"] - 1
    usual = (own * others).sum() / max(others[own.notna()].sum(), 1)
    spread = np.maximum(own, (own * others + usual * BORROWED_STOPS) / (others + BORROWED_STOPS))
    factor = np.exp(special.stdtrit(others, 1 - TAIL) * np.sqrt(spread / hours["count"]))
    factor = factor.where(hours["count"] >= FEWEST_FOR_INTERVAL)

    dated = (rows["is_placed"] & rows["hours"].notna()).to_numpy()
    rows, group = rows[dated], group[dated]
    earlier, later = (
        rows["hours"].where(rows["is_later"] == half).groupby(group).mean().reindex(groups) for half in (False, True)
    )
    # Against ranks, so that no single long stop makes a trend.
    points = pd.DataFrame({"day": rows["day"], "rank": rows["hours"].groupby(group).rank()})
    day, rank = (points - points.groupby(group).transform("mean")).to_numpy().T
    both, days, ranks = (np.bincount(group, each, len(groups)) for each in (day * rank, day**2, rank**2))
    freedom = np.bincount(group, minlength=len(groups)) - 2
    score = both * np.sqrt(freedom.clip(0) / np.maximum(days * ranks - both**2, TINY))
    can_tell = (freedom + 2 >= FEWEST_FOR_TREND) & (later - earlier).notna().to_numpy()
    return {
        "repair_hours": hours["mean"],
        "repair_hours_low": hours["mean"] / factor,
        "repair_hours_high": hours["mean"] * factor,
        "earlier_repair_hours": earlier,
        "later_repair_hours": later,
        "repair_trend": _labels(score, freedom, can_tell, (later.round(1) - earlier.round(1)).to_numpy()),
    }


def _labels(score: np.ndarray, freedom: np.ndarray, can_tell: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Corrected for the number of groups. A label must also agree with the `change` between the halves, as shown."""
    # Here, as it is slow to load, and a site with no breakdown has no use for it.
    from scipy import stats

    p = np.ones(len(score))
    p[can_tell] = stats.false_discovery_control(2 * stats.t.sf(np.abs(score[can_tell]), freedom[can_tell]))
    is_sure = (p < 2 * TAIL) & (np.sign(score) == np.sign(change))
    return np.select([~can_tell, ~is_sure, score > 0], ["too_few", "unclear", "worse"], "better").astype(object)
