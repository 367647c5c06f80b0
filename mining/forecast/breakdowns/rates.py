"""Estimates each crane's breakdown rate from its `Tally`. Nothing here is fitted to outcomes."""

import numpy as np
import pandas as pd

from mining.forecast.breakdown_wording import MONTH, YEAR
from mining.forecast.breakdowns.tallies import LATEST, Faded, Tally
from mining.forecast.history import OLDEST_YEARS, UNKNOWN, shrunk_rate

PEERS = ("location", "equipment_type")
# Priors, in imagined spells at the expected rate, for a crane's recent run, a group's rate and the fleet's trend.
RECENT_PRIOR, PEER_PRIOR, TREND_PRIOR = 8, 10, 10
# The least and greatest prior for a crane's own rate, in imagined spells at the fleet's rate.
OWN_PRIORS = (0.5, 4)


def rate_inputs(tally: Tally, cranes: pd.DataFrame, is_known: np.ndarray) -> dict[str, np.ndarray]:
    """Columns by crane. Fleet and peer rates use only the cranes for which `is_known` is true."""
    faded, long, recent, latest = tally.faded, tally.long, tally.recent, tally.latest
    fleet_rate = (faded.spells @ is_known + 0.5) / (faded.days @ is_known + MONTH)
    expected = fleet_rate * faded.days
    prior = _own_prior(faded.spells[is_known], expected[is_known])
    own_rate = fleet_rate * shrunk_rate(faded.spells, expected, 1, prior)
    level = _level(long, own_rate, is_known)
    fleet_rate, own_rate = fleet_rate * level, own_rate * level
    # Compare each crane with its own raw rate, or the end of a bad plant's log would look like the fleet improving.
    trend = _level(recent, np.divide(*long, out=np.zeros(len(own_rate)), where=long.days > 0), is_known)
    usual = own_rate * trend * recent.days
    run = shrunk_rate(recent.spells, usual, 1, RECENT_PRIOR)
    # Days that were not logged count at its usual rate, and not as quiet ones.
    unlogged = 1 / (1 - 0.5 ** (1 / LATEST)) - latest.days
    lately = np.log1p(latest.spells + own_rate * trend * unlogged)
    # The shorter a crane's own record, the more its peers and its age count.
    room = prior / (prior + expected)
    age = (tally.day - cranes["made_day"].to_numpy(dtype=float)) / YEAR
    age[age < 0] = np.nan
    columns = {
        "own_chance": _chance(own_rate),
        "start": _log_odds(own_rate * trend * run),
        "own_excess": _log_odds(own_rate * trend) - _log_odds(fleet_rate * trend),
        "run_excess": _log_odds(own_rate * trend * run) - _log_odds(own_rate * trend),
        "latest_excess": _above_the_mean(lately, is_known),
        "age": age,
        "age_excess": room * _above_the_mean(age.clip(max=OLDEST_YEARS), is_known),
    }
    for peers in PEERS:
        group = cranes[peers].to_numpy(dtype=np.int64)
        counted = (faded.spells, expected, recent.spells, usual, *tally.total)
        had, due, had_lately, due_lately, breakdowns, logged = (_of_others(group, each * is_known) for each in counted)
        columns |= {
            f"{peers}_excess": room * np.log(shrunk_rate(had, due, 1, PEER_PRIOR)),
            f"{peers}_run": np.log(shrunk_rate(had_lately, due_lately, 1, PEER_PRIOR)),
            f"{peers}_breakdowns": breakdowns,
            f"{peers}_days": np.where(logged > 0, logged, np.nan),
        }
    return columns


def _level(counted: Faded, rates: np.ndarray, is_known: np.ndarray) -> float:
    """The fleet's spells, as a multiple of those that its cranes' rates would give."""
    return shrunk_rate(counted.spells @ is_known, (rates * counted.days) @ is_known, 1, TREND_PRIOR)


def _own_prior(spells: np.ndarray, expected: np.ndarray) -> float:
    """The shape of the gamma distribution of cranes' rates, by moments. The more alike they are, the greater."""
    variance = (np.sum((spells - expected) ** 2 - spells) + 1) / (np.sum(expected**2) + 1)
    return float(1 / np.clip(variance, 1 / OWN_PRIORS[1], 1 / OWN_PRIORS[0]))


def _chance(rate: np.ndarray) -> np.ndarray:
    return -np.expm1(-MONTH * rate)


def _log_odds(rate: np.ndarray) -> np.ndarray:
    return np.log(np.expm1(MONTH * rate))


def _above_the_mean(values: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    counted = values[is_known & ~np.isnan(values)]
    return values - (counted.mean() if len(counted) else np.nan)


def _of_others(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each crane, the sum over the rest of its group."""
    return np.where(group == UNKNOWN, 0, np.bincount(group + 1, values)[group + 1] - values)
