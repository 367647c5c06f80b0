"""From a test that was passed to a signal's plain counts, and from a search to how much it covered."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from mining.engine.signals.groups import Key
from mining.engine.signals.judging import Trial
from mining.engine.signals.periods import NO_MONTH, month_name, trend_length
from mining.engine.signals.results import Coverage, Direction, Signal, TrendPoint
from mining.engine.signals.search_space import Space

Z_95 = 1.96
# A count of 0 is this likely under a mean of 3.69: 2.5%.
NONE_FOUND_LIMIT = 3.69


def described(trial: Trial, alike: Sequence[Key]) -> Signal:
    term, fleet, rows = trial.term, trial.space.fleet, trial.rows
    directions = (Direction.LOW, Direction.HIGH) if term.since is None else (Direction.FALLING, Direction.RISING)
    low, high = _interval(trial)
    return Signal(
        item=trial.outcome.item,
        group=dict(term.key),
        direction=directions[trial.sign > 0],
        since=None if term.since is None else month_name(term.since),
        observed=trial.observed,
        expected=trial.expected,
        inspections=len(rows),
        cranes=trial.cranes,
        cranes_found=trial.cranes_found,
        low=low,
        high=high,
        p_value=math.exp(min(trial.log_p, 0)),
        trend=_trend(trial),
        alike=tuple(dict(key) for key in alike),
        unadjusted=int(np.count_nonzero((fleet.type[rows] < 0) | np.isnan(fleet.age[rows]))),
    )


def coverage(space: Space) -> Coverage:
    fleet, families = space.fleet, space.groups.families
    return Coverage(
        inspections=fleet.size,
        cranes=len(fleet.crane_starts) - int(fleet.is_craneless.sum()),
        items=len(space.items),
        groups=sum(family.changing if family.is_baseline else len(family) for family in families if family.groupings),
        periods=len(fleet.period_starts),
        comparisons=sum(space.claims.values()) * (len(space.items) + space.has_any_defect),
        rare_items=len(fleet.items) - len(space.items),
        small_groups=sum(family.too_small for family in families if len(family.groupings) == 1),
        undated=int(np.count_nonzero(fleet.month == NO_MONTH)),
        untyped=int(np.count_nonzero(fleet.type < 0)),
        ageless=int(np.count_nonzero(np.isnan(fleet.age))),
        craneless=int(fleet.is_craneless.sum()),
    )


def _interval(trial: Trial) -> tuple[float, float]:
    """The 95% interval of observed / expected. If all inspections found it, or none, a fixed margin is used."""
    tested, margin = len(trial.rows), NONE_FOUND_LIMIT * max(trial.spreads)
    if trial.observed in (0, tested):
        low, high = max(trial.observed - margin, 0), min(trial.observed + margin, tested)
    else:
        low, high = (trial.total_at(side * Z_95 * trial.error) for side in (-1, 1))
    return min(low, trial.observed) / trial.expected, max(high, trial.observed) / trial.expected


def _trend(trial: Trial) -> tuple[TrendPoint, ...]:
    """The group's observed and expected counts over time, before the change too. Untested stretches are left out."""
    fleet, model = trial.space.fleet, trial.fitted
    rows = np.flatnonzero(trial.space.groups.mask(trial.term.key) & trial.outcome.tested & (fleet.month != NO_MONTH))
    if not len(rows):
        return ()
    length = trend_length(fleet.month[rows])
    first = fleet.month[rows].min() // length
    point = fleet.month[rows] // length - first
    chance = expit(model.log_odds_without([trial.term]))[model.layout.cell[rows]]
    observed, expected, tested = (np.bincount(point, each) for each in (trial.outcome.found[rows], chance, None))
    return tuple(
        TrendPoint(
            month_name((first + at) * length),
            month_name((first + at + 1) * length - 1),
            int(observed[at]),
            float(expected[at]),
            int(tested[at]),
        )
        for at in np.flatnonzero(tested)
    )
