"""Rules across time: what follows a finding or a breakdown on the same crane more often than chance.

`records` lays the frames out, `screening` counts every pair roughly, and `judging` tests the few that are left.
docs/methods/precursors.md has the method.
"""

from collections.abc import Iterable
from statistics import NormalDist

import numpy as np
import pandas as pd

from mining.engine.precursors.judging import trusted_rules
from mining.engine.precursors.records import Records, checked_windows
from mining.engine.precursors.repeats import Recurrence, recurrence
from mining.engine.precursors.result import Precursors
from mining.engine.precursors.screening import Screen

__all__ = ["Precursors", "Recurrence", "find_precursors", "recurrence", "warm_up"]

# Below the usual level: at 0.05, a hundred searches of nothing would often show a rule in more than five.
SIGNIFICANCE = 0.03


def find_precursors(
    events: pd.DataFrame,
    periods: pd.DataFrame,
    visits: pd.DataFrame | None = None,
    windows: Iterable[int] = (7, 30, 90),
    one_crane_in: int = 1,
) -> Precursors:
    """The trusted rules: finding then breakdown, breakdown then breakdown, and finding then a graver finding.

    `events` has `crane`, `day`, `item`, `is_breakdown` and `severity`, in any order. `periods` has `crane`, `start` and
    `end`: the days, inclusive, on which breakdowns were being logged. `visits` has the `crane` and `day` of every
    inspection; without it only those with a finding are known. `windows` are for rules that end in a breakdown.
    Graver findings are sought only on the cranes whose numbers are multiples of `one_crane_in`.
    """
    records = Records(events)
    searches = [
        records.breakdown_search(periods, checked_windows(windows)),
        records.graver_search(visits, one_crane_in),
    ]
    screens = [Screen(search) for search in searches if search]
    searched = sum(screen.tests for screen in screens)
    needed_z = -NormalDist().inv_cdf(SIGNIFICANCE / max(searched, 1))
    rules = [rule for screen in screens for rule in trusted_rules(screen.search, screen.candidates(needed_z), needed_z)]
    return Precursors(records, rules, searched)


def warm_up() -> None:
    """Compile, or load from disk, every kernel. Only a search that finds a rule reaches them all."""
    crane = np.repeat(np.arange(100), 2)
    item = np.tile([0, 1], 100)
    events = pd.DataFrame(
        {"crane": crane, "day": 3 * (crane + item), "item": item, "is_breakdown": True, "severity": 0}
    )
    periods = pd.DataFrame({"crane": np.arange(100), "start": 0, "end": 400})
    find_precursors(events, periods)
    recurrence(events, periods)
