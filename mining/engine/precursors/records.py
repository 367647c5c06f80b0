"""The caller's frames, checked and laid out as the two searches: for breakdowns, and for graver findings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mining.engine.precursors.coverage import Clock, Coverage, cover, fit_clock, plain_clock
from mining.engine.precursors.log import BURST_DAYS, Events, Log, events_of, make_log

# An event's kind is ROLES * its item + its role.
ROLES = 4
FINDING, BREAKDOWN, NEWLY_GRAVER, VISIT_AFTER_GRAVER = range(ROLES)
# A quarter for an owner's own checks; and a year or two, with five weeks to spare in each.
VISIT_WINDOWS = (90, 400, 800)
LONGEST_WINDOW = 36_500
# Few cranes are visited on any one day, so the rate of findings is pooled over stretches.
FINDINGS_PER_STEP = 30


@dataclass
class Search:
    """Events, and the days on which a `then` could have been recorded. Day 0 is `origin`.

    In the search for graver findings each crane appears once for each of the `severities`, as crane
    `level * cranes + crane`: with its findings of that severity, and with those that are graver and were
    not so at the visit before.
    """

    log: Log
    coverage: Coverage
    origin: int
    cranes: int
    windows: tuple[int, ...]
    at_visits: bool = False
    severities: tuple[int, ...] = ()

    @cached_property
    def calendar(self) -> Clock:
        return plain_clock(self.coverage)

    @property
    def then_role(self) -> int:
        return NEWLY_GRAVER if self.at_visits else BREAKDOWN

    @property
    def burst_days(self) -> int:
        return 0 if self.at_visits else BURST_DAYS

    def events(self, kind: int) -> Events:
        return events_of(self.log, kind)

    def clock(self, crane: np.ndarray, day: np.ndarray) -> Clock:
        return fit_clock(self.coverage, crane, day, FINDINGS_PER_STEP if self.at_visits else 0)


class Records:
    """The columns of `events`."""

    def __init__(self, events: pd.DataFrame) -> None:
        self.crane, self.item = _numbers(events, "crane"), _numbers(events, "item")
        self.day, self.severity = _whole(events, "day"), _whole(events, "severity")
        self.is_breakdown = _whole(events, "is_breakdown", np.bool_)
        self.kinds = ROLES * (int(self.item.max(initial=0)) + 1)

    def breakdown_search(self, periods: pd.DataFrame, windows: tuple[int, ...]) -> Search:
        crane, start, end = _numbers(periods, "crane"), _whole(periods, "start"), _whole(periods, "end")
        if np.any(end < start):
            raise ValueError("A period ends before it starts.")
        cranes = int(max(crane.max(initial=0), self.crane.max(initial=0))) + 1
        origin = int(start.min()) if len(start) else 0
        coverage = cover(crane, start - origin, end - origin, cranes)
        log = make_log(coverage, self.crane, self.day - origin, ROLES * self.item + self.is_breakdown, self.kinds)
        return Search(log, coverage, origin, cranes, windows)

    def graver_search(self, visits: pd.DataFrame | None, one_crane_in: int = 1) -> Search | None:
        """None if no finding is graver than another. The day of a finding is a visit, whether listed or not."""
        rows = np.flatnonzero(~self.is_breakdown & (self.crane % one_crane_in == 0))
        severities = np.unique(self.severity[rows])
        if len(severities) < 2:
            return None
        crane, day = self.crane[rows], self.day[rows]
        if visits is not None:
            visits = visits[_numbers(visits, "crane") % one_crane_in == 0]
            crane, day = np.append(crane, _numbers(visits, "crane")), np.append(day, _whole(visits, "day"))
        cranes, origin, levels = int(crane.max()) + 1, int(day.min()), len(severities) - 1
        keys, visit = np.unique(Events(crane, day - origin).keys(), return_inverse=True)
        visited = Events.from_keys(keys)
        level = np.searchsorted(severities, self.severity[rows])
        crane, day, kind = _by_level(visited, visit[: len(rows)], self.item[rows], level, cranes)
        days = np.tile(visited.day, levels)
        coverage = cover((np.arange(levels)[:, None] * cranes + visited.crane).ravel(), days, days, levels * cranes)
        log = make_log(coverage, crane, day, kind, self.kinds)
        return Search(log, coverage, origin, cranes, VISIT_WINDOWS, True, tuple(severities[:-1].tolist()))

    def rows_of(self, item: int, is_breakdown: bool) -> np.ndarray:
        """Positions in order of crane and day, and within a day the gravest first."""
        rows = np.flatnonzero((self.item == item) & (self.is_breakdown == is_breakdown))
        return rows[np.lexsort((-self.severity[rows], self.day[rows], self.crane[rows]))]

    def positions(self, search: Search, kind: int, events: Events) -> np.ndarray:
        """Where events of the search stand in the caller's frame."""
        rows = self.rows_of(kind // ROLES, kind % ROLES == BREAKDOWN)
        wanted = Events(events.crane % search.cranes, events.day + search.origin)
        return rows[np.searchsorted(Events(self.crane[rows], self.day[rows]).keys(), wanted.keys())]


def checked_windows(windows: Iterable[int]) -> tuple[int, ...]:
    given = sorted(set(windows))
    if not given or any(window != int(window) or not 1 <= window <= LONGEST_WINDOW for window in given):
        raise ValueError(f"A window must be a whole number of days, from 1 to {LONGEST_WINDOW}.")
    return tuple(int(window) for window in given)


def _by_level(visited: Events, visit: np.ndarray, item: np.ndarray, level: np.ndarray, cranes: int) -> np.ndarray:
    """The rows (crane, day, kind) of the graver search. An item has at each visit the gravest of its findings."""
    order = np.lexsort((-level, visit, item))
    visit, item, level = visit[order], item[order], level[order]
    is_gravest = np.append(True, (visit[1:] != visit[:-1]) | (item[1:] != item[:-1]))
    visit, item, level = visit[is_gravest], item[is_gravest], level[is_gravest]
    crane, day = visited.crane[visit], visited.day[visit]
    found_again = (item[1:] == item[:-1]) & (visit[1:] == visit[:-1] + 1) & (crane[1:] == crane[:-1])
    before = np.append(-1, np.where(found_again, level[:-1], -1))
    next_visit = np.minimum(visit + 1, len(visited.day) - 1)
    has_next = (next_visit > visit) & (visited.crane[next_visit] == crane)
    parts = []
    for lighter in range(level.max()):
        for role, days, chosen in (
            (FINDING, day, level == lighter),
            (NEWLY_GRAVER, day, (level > lighter) & (before <= lighter)),
            (VISIT_AFTER_GRAVER, visited.day[next_visit], (level > lighter) & has_next),
        ):
            parts.append([lighter * cranes + crane[chosen], days[chosen], ROLES * item[chosen] + role])
    return np.concatenate(parts, axis=1)


def _whole(frame: pd.DataFrame, name: str, dtype: type = np.int64) -> np.ndarray:
    column = frame[name].to_numpy()
    if column.dtype.kind not in "iub" and len(column):
        raise ValueError(f"The column {name} must hold whole numbers, with none missing.")
    # One layout for the kernels, which are compiled again for each: pandas gives read-only arrays, but not always.
    column = np.ascontiguousarray(column, dtype).view()
    column.flags.writeable = False
    return column


def _numbers(frame: pd.DataFrame, name: str) -> np.ndarray:
    column = _whole(frame, name)
    if column.min(initial=0) < 0:
        raise ValueError(f"The column {name} must be numbered from 0.")
    return column
