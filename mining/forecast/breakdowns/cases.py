"""Training cases: what was known of a crane at the start of a month, and whether it broke down in that month."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from mining.forecast.breakdown_wording import MONTH
from mining.forecast.breakdowns.findings import OpenFindings
from mining.forecast.breakdowns.log import Log
from mining.forecast.breakdowns.rates import rate_inputs
from mining.forecast.breakdowns.tallies import Stretch, Tally, tallies

# Older breakdowns still count in each crane's rate.
MOST_MONTHS = 36
# A fleet with more cases than this is learnt from by every second crane, or third, and so on.
MOST_CASES = 100_000


class Cases(NamedTuple):
    """`known` are in order of day, and have an `outcome`. `coming` has a row for each crane, as of the forecast."""

    known: pd.DataFrame
    coming: pd.DataFrame


def cases_of(log: Log, findings: pd.DataFrame, as_of: int) -> Cases:
    """Months are 30 days, counted back from the end of the log. Only one that was logged in full has an outcome."""
    end = int(log.stop.max())
    months = min((end - int(log.periods["start"].min())) // MONTH, MOST_MONTHS)
    days = list(range(end - months * MONTH, end + 1, MONTH))
    open_findings, known = OpenFindings(findings, log.size), []

    def inputs(tally: Tally, is_known: np.ndarray) -> dict[str, np.ndarray]:
        return {
            "crane": np.arange(log.size),
            "day": np.full(log.size, tally.day),
            "breakdowns": tally.total.breakdowns,
            "days": tally.total.days,
            **rate_inputs(tally, log.cranes, is_known),
            **open_findings.inputs(tally.day),
        }

    walk = tallies(log, [*days, as_of])
    eve = next(walk)
    for _ in range(months):
        after, is_known = next(walk), log.known_from <= eve.day
        is_case = is_known & (eve.total.days > 0) & (after.last.days == MONTH)
        month = inputs(eve, is_known)
        month |= {"last_outcome": _outcomes(eve.last), "outcome": np.where(is_case, _outcomes(after.last), np.nan)}
        open_findings.learn(eve.day, month["outcome"], expit(month["start"]))
        chosen = np.flatnonzero(is_case)
        chosen = chosen[:: 1 + len(chosen) * months // MOST_CASES]
        known.append({name: column[chosen] for name, column in month.items()})
        eve = after

    now, is_known = next(walk), log.known_from <= as_of
    columns = inputs(now, is_known)
    if (log.is_logged & ~is_known).any():
        # A crane with no breakdown yet is compared with all logged cranes, not just those that have had one.
        columns = {name: np.where(is_known, columns[name], each) for name, each in inputs(now, log.is_logged).items()}
    coming = pd.DataFrame(columns | {"last_outcome": _outcomes(eve.last)})
    if not known:
        return Cases(coming.head(0).assign(outcome=np.nan), coming)
    return Cases(pd.DataFrame({name: np.concatenate([month[name] for month in known]) for name in known[0]}), coming)


def _outcomes(month: Stretch) -> np.ndarray:
    """A month counts as free of breakdowns only if all of it was logged."""
    return np.where(month.breakdowns > 0, 1, np.where(month.days >= MONTH, 0, np.nan))
