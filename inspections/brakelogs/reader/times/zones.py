"""From a site's clock to UTC, across the changes of summer time. Times are milliseconds since 1970."""

from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from inspections.tabular.clocks import DAY
from inspections.tabular.grid import positions_of

_NO_TIME = np.iinfo(np.int64).min


def in_utc(ticks: np.ndarray, zone: str, sequences: list[np.ndarray], latest: int) -> np.ndarray:
    """Each of `sequences` has positions in the order of measuring. No reading can be from after `latest`."""
    summer, winter = _localized(ticks, zone, True), _localized(ticks, zone, False)
    early, late = np.minimum(summer, winter), np.maximum(summer, winter)
    # A time in the hour that summer time skips comes from a clock that has not been put forward yet.
    skipped = positions_of(early == _NO_TIME)
    early[skipped] = late[skipped] = _localized(ticks[skipped] - DAY, zone, False) + DAY
    if not (twice := early != late).any():
        return early
    for sequence in sequences:
        edges = np.flatnonzero(np.diff(twice[sequence], prepend=False, append=False))
        for start, end in edges.reshape(-1, 2).tolist():
            run = sequence[start:end]
            before, after = ticks[sequence[max(start - 1, 0) : start]], ticks[sequence[end : end + 1]]
            second = run[_second_pass(ticks[run], before, after, late[run].max() > latest) :]
            early[second] = late[second]
    return early


def _localized(ticks: np.ndarray, zone: str, summer: bool) -> np.ndarray:
    moments = pd.DatetimeIndex(ticks.view("M8[ms]"))
    local = moments.tz_localize(ZoneInfo(zone), ambiguous=np.full(len(ticks), summer), nonexistent="NaT")
    return local.tz_convert(None).to_numpy().astype("M8[ms]").view(np.int64)


def _second_pass(run: np.ndarray, before: np.ndarray, after: np.ndarray, late_is_future: bool) -> int:
    """The index at which the autumn's repeated hour starts for the second time, among that hour's readings."""
    steps = np.diff(run)
    if (steps < 0).any():
        return int(steps.argmin()) + 1
    if late_is_future:
        return len(run)
    leads_in, leads_out = run[0] - before, after - run[-1]
    if not ((leads_in > 0) & (leads_in < DAY)).any():
        return 0
    if len(run) > 1 and not steps.any():
        return len(run) // 2  # an hourly log
    # The hour was logged only once. Assume that the missing pass is on the side with the longer gap.
    return 0 if ((leads_out > 0) & (leads_out < leads_in)).any() else len(run)
