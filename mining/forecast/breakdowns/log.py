"""A fleet's breakdowns and the periods that their logs cover, as known before a given day."""

import numpy as np
import pandas as pd

from mining.forecast.history import day_keys

NEVER = np.iinfo(np.int32).max
# A breakdown this soon after the crane's last is mostly the same trouble, and says little more of the months to come.
SPELL_DAYS = 3


class Log:
    """Takes the tables of `forecast_breakdowns`, and keeps nothing from `as_of` on.

    - `periods` do not overlap. Each has `crane`, `start` and `stop`, the day after its last.
    - `breakdowns` are in order of crane and day. One outside the periods has no time to be a rate of, and is left out.
      One that `begins_spell` came more than `SPELL_DAYS` after the crane's last.
    - By crane: `known_from` is the first day on which a forecast would have listed it, and `stop` ends its last period.
    """

    def __init__(self, breakdowns: pd.DataFrame, periods: pd.DataFrame, cranes: pd.DataFrame, as_of: int) -> None:
        self.cranes, self.size = cranes, len(cranes)
        self.periods = _joined(periods, as_of)
        self.breakdowns = _within(breakdowns, self.periods)
        self.stop = self._by_crane(self.periods.groupby("crane")["stop"].max(), -NEVER)
        # A crane that is known only from its breakdowns cannot be forecast until after the first.
        self.known_from = self._by_crane(self.breakdowns.groupby("crane")["day"].min() + 1, NEVER)
        if "known_day" in cranes:
            self.known_from = np.fmin(self.known_from, cranes["known_day"].to_numpy(dtype=float))

    @property
    def is_logged(self) -> np.ndarray:
        return self.stop > -NEVER

    def _by_crane(self, values: pd.Series, otherwise: int) -> np.ndarray:
        return values.reindex(range(self.size), fill_value=otherwise).to_numpy(dtype=np.int64)


def _joined(periods: pd.DataFrame, as_of: int) -> pd.DataFrame:
    periods = periods[["crane", "start", "end"]].astype(np.int64)
    periods = periods.assign(stop=np.minimum(periods["end"], as_of - 1) + 1)
    periods = periods[periods["start"] < periods["stop"]].sort_values(["crane", "start"])
    reach = periods.groupby("crane")["stop"].cummax().groupby(periods["crane"]).shift()
    joined = periods.groupby(np.cumsum(~(periods["start"] <= reach).to_numpy()))
    return joined.agg({"crane": "first", "start": "first", "stop": "max"}).reset_index(drop=True)


def _within(breakdowns: pd.DataFrame, periods: pd.DataFrame) -> pd.DataFrame:
    breakdowns = breakdowns[["crane", "day", "item"]].astype(np.int64)
    keys = day_keys(breakdowns["crane"], breakdowns["day"])
    order = np.argsort(keys, kind="stable")
    begun, ended = (
        np.searchsorted(day_keys(periods["crane"], periods[edge]), keys[order], side="right")
        for edge in ("start", "stop")
    )
    kept = order[begun > ended]
    gaps = np.diff(keys[kept], prepend=-(2**40))
    return breakdowns.iloc[kept].reset_index(drop=True).assign(begins_spell=gaps > SPELL_DAYS)
