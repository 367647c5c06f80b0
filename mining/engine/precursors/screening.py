"""A rough count of every pair, which leaves the few that are worth judging."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel
from mining.engine.precursors.counting import EXPECTED, OBSERVED, count_pairs
from mining.engine.precursors.log import BURST_DAYS, Log
from mining.engine.precursors.records import BREAKDOWN, ROLES, Search
from mining.engine.precursors.runs import find_runs

FEWEST_FOLLOWED = 5
FEWEST_CRANES = 3
LEAST_ROUGH_RATIO = 1.15
ROUGH_ALLOWANCE = 1.5  # how far a rough z may fall short of what a rule needs
STEADYING_EVENTS = 20  # added to both sides of the background, so that a handful of other pairs cannot move it


class Candidate(NamedTuple):
    """A pair of kinds to test. `background` is observed over expected for other pairs, with the same window."""

    first: int
    then: int
    window: int
    background: float


class Screen:
    def __init__(self, search: Search) -> None:
        log = search.log
        self.search, self.roles = search, np.arange(len(log.kind_offsets) - 1) % ROLES
        is_common = (np.diff(log.kind_offsets) >= FEWEST_FOLLOWED) & (_cranes_with(log) >= FEWEST_CRANES)
        self.firsts = np.flatnonzero(is_common & (self.roles <= BREAKDOWN))
        self.thens = np.flatnonzero(is_common & (self.roles == search.then_role))
        repeats = len(np.intersect1d(self.firsts, self.thens))
        too_short = sum(window <= BURST_DAYS for window in search.windows)
        self.tests = len(self.firsts) * len(self.thens) * len(search.windows) - repeats * too_short

    def candidates(self, needed_z: float) -> list[Candidate]:
        if not self.tests:
            return []
        search, log = self.search, self.search.log
        column_of = np.zeros(len(self.roles), np.int64)
        column_of[self.thens] = np.arange(len(self.thens)) + 1
        runs = find_runs(log, column_of, search.burst_days)
        onsets = runs.onset > 0
        clock = search.clock(log.crane[onsets], log.day[onsets])
        counts = count_pairs(
            log, search.coverage, clock, runs, self.firsts, self.roles, column_of, search.windows, FEWEST_FOLLOWED
        )
        first, column = counts.names.T
        then, role = self.thens[column - 1], self.roles[first]
        # The pairs that share neither side, among those whose first is likewise a finding or a breakdown.
        others = counts.by_then.sum(axis=1)[role] - counts.by_first[first] - counts.by_then[role, column]
        others += np.where((first != then)[:, None, None], counts.pairs, 0) + STEADYING_EVENTS
        background = np.maximum(others[..., OBSERVED] / others[..., EXPECTED], 1)
        passed = _stands_out(counts.pairs[..., OBSERVED], counts.pairs[..., EXPECTED] * background, needed_z)
        return [
            Candidate(int(first[pair]), int(then[pair]), search.windows[window], float(background[pair, window]))
            for pair, window in np.argwhere(passed)
        ]


def _stands_out(observed: np.ndarray, expected: np.ndarray, needed_z: float) -> np.ndarray:
    ratio = np.divide(observed, expected, out=np.ones(observed.shape), where=(observed > 0) & (expected > 0))
    z = np.sqrt(np.maximum(2 * (observed * np.log(ratio) - observed + expected), 0))
    return (observed >= FEWEST_FOLLOWED) & (ratio >= LEAST_ROUGH_RATIO) & (z >= needed_z - ROUGH_ALLOWANCE)


@kernel
def _cranes_with(log: Log) -> np.ndarray:
    cranes, last = np.zeros(len(log.kind_offsets) - 1, np.int64), np.full(len(log.kind_offsets) - 1, -1)
    for row in range(len(log.kind)):
        cranes[log.kind[row]] += last[log.kind[row]] != log.crane[row]
        last[log.kind[row]] = log.crane[row]
    return cranes
