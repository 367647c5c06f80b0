"""When each crane was watched, and how much of its chance of an event falls in any stretch of that time."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel, loop

MOST_ROUNDS = 30
SETTLED = 1e-3  # a fit stops once a round moves less than this share of the events


class Coverage(NamedTuple):
    """Periods in order of crane and time, none touching another. A visit is a period of one day.

    Crane c has those from `offsets[c]` up to `offsets[c + 1]`. Days run from 0 up to `days`, and an end is inclusive.
    """

    offsets: np.ndarray
    start: np.ndarray
    end: np.ndarray
    days: int


class Clock(NamedTuple):
    """A time scale that runs faster when the fleet has more events, which removes trends and seasons.

    `by_day[d]` is the time before day d. A crane's own time stops between its periods, so within period p it is
    `lost[p]` behind.
    """

    by_day: np.ndarray
    lost: np.ndarray


def cover(crane: np.ndarray, start: np.ndarray, end: np.ndarray, cranes: int) -> Coverage:
    """The union of periods that come in any order."""
    days = int(end.max(initial=0)) + 1
    order = np.argsort(crane * days + start, kind="stable")
    crane, start, end = crane[order], start[order], end[order]
    reach = np.maximum.accumulate(crane * days + end) - crane * days
    opens = np.ones(len(crane), bool)
    opens[1:] = (crane[1:] != crane[:-1]) | (start[1:] > reach[:-1] + 1)
    offsets = np.concatenate([[0], np.cumsum(np.bincount(crane[opens], minlength=cranes))])
    return Coverage(offsets, start[opens], reach[np.roll(opens, -1)], days)


def plain_clock(coverage: Coverage) -> Clock:
    """The clock that counts watched days."""
    by_day = np.arange(coverage.days + 1.0)
    return Clock(by_day, _lost(coverage, by_day, np.arange(len(coverage.offsets) - 1)))


def fit_clock(coverage: Coverage, crane: np.ndarray, day: np.ndarray, events_per_step: int = 0) -> Clock:
    """The clock of these events, which are in order of crane. It is set only for the cranes that have one.

    Each crane has a level and each day a rate, fitted in turns, so that cranes which join late make no trend. With
    `events_per_step`, the rate is the same over stretches that hold about that many events.
    """
    cranes, counts, daily = _count(crane, day, coverage.days)
    step = np.arange(coverage.days)
    if events_per_step:
        steps = max(len(day) // events_per_step, 1)
        step = np.minimum((np.cumsum(daily) - daily) * steps // max(len(day), 1), steps - 1)
    events = np.bincount(step, daily)
    rate, by_day = np.ones(len(events)), np.arange(coverage.days + 1.0)
    for _ in range(MOST_ROUNDS):
        exposure = np.bincount(step, _exposure(coverage, by_day, cranes, counts))
        moved = np.abs(events - rate * exposure).sum()
        rate = np.divide(events, exposure, out=np.zeros(len(events)), where=events > 0)
        by_day = np.concatenate([[0.0], np.cumsum(rate[step])])
        if moved <= SETTLED * len(day):
            break
    return Clock(by_day, _lost(coverage, by_day, cranes))


@loop
def period_at(coverage: Coverage, crane: int, day: int) -> int:
    """The crane's last period that starts by this day, or -1."""
    low, high = coverage.offsets[crane], coverage.offsets[crane + 1]
    while low < high:
        middle = (low + high) >> 1
        if coverage.start[middle] <= day:
            low = middle + 1
        else:
            high = middle
    return low - 1 if low > coverage.offsets[crane] else -1


@loop
def elapsed(coverage: Coverage, clock: Clock, crane: int, day: int) -> float:
    """The crane's time up to the end of this day."""
    period = period_at(coverage, crane, day)
    return 0.0 if period < 0 else clock.by_day[min(day, coverage.end[period]) + 1] - clock.lost[period]


@kernel
def time_between(
    coverage: Coverage, clock: Clock, crane: np.ndarray, after: np.ndarray, through: np.ndarray
) -> np.ndarray:
    times = np.empty(len(crane))
    for row in range(len(crane)):
        times[row] = elapsed(coverage, clock, crane[row], through[row])
        times[row] -= elapsed(coverage, clock, crane[row], after[row])
    return times


@kernel
def _count(crane: np.ndarray, day: np.ndarray, days: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cranes that have events, how many each has, and how many each day has."""
    size = crane[-1] + 1 if len(crane) else 0
    counts, daily = np.zeros(size, np.int64), np.zeros(days, np.int64)
    for row in range(len(crane)):
        counts[crane[row]] += 1
        daily[day[row]] += 1
    cranes = np.flatnonzero(counts)
    return cranes, counts[cranes], daily


@kernel
def _exposure(coverage: Coverage, by_day: np.ndarray, cranes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each day, the summed levels of the cranes that were watched."""
    changes = np.zeros(coverage.days + 1)
    for row in range(len(cranes)):
        periods = range(coverage.offsets[cranes[row]], coverage.offsets[cranes[row] + 1])
        time = 0.0
        for period in periods:
            time += by_day[coverage.end[period] + 1] - by_day[coverage.start[period]]
        for period in periods:
            changes[coverage.start[period]] += counts[row] / time
            changes[coverage.end[period] + 1] -= counts[row] / time
    return np.cumsum(changes)[:-1]


@kernel
def _lost(coverage: Coverage, by_day: np.ndarray, cranes: np.ndarray) -> np.ndarray:
    lost = np.zeros(len(coverage.start))
    for crane in cranes:
        behind, stopped = 0.0, 0
        for period in range(coverage.offsets[crane], coverage.offsets[crane + 1]):
            behind += by_day[coverage.start[period]] - by_day[stopped]
            lost[period], stopped = behind, coverage.end[period] + 1
    return lost
