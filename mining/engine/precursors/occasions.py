"""Occasions, what followed each, and the chance that something would have followed anyway."""

import numpy as np

from mining.engine.kernels import kernel, loop
from mining.engine.precursors.coverage import Clock, Coverage, elapsed, time_between
from mining.engine.precursors.evidence import Trials
from mining.engine.precursors.log import Events
from mining.engine.precursors.records import Search


def occasion_trials(search: Search, clock: Clock, firsts: Events, thens: Events, window: int) -> Trials:
    """Whether a `then` followed each occasion, and its chance if all the crane's `then`s were shifted at random.

    An occasion is a first whose window holds a watched day, and shares none with that of the occasion before.
    """
    occasions = firsts.where(_apart(search.coverage, search.calendar, firsts, window))
    return Trials(*occasions, *_shifted(search.coverage, clock, occasions, thens, window, search.at_visits))


def repeat_trials(search: Search, clock: Clock, events: Events, group: np.ndarray, quiet: int, window: int) -> Trials:
    """Whether the next event of the same group came after `quiet` days and within the window.

    Events are in order of group and day. Only the last of a burst, whose events are at most `quiet` days apart, is an
    occasion. By chance, each of the group's other bursts could have begun at any time outside the rest.
    """
    coverage, is_last = search.coverage, np.diff(group, append=-1) != 0
    wait = np.where(is_last, max(quiet, window) + 1, np.diff(events.day, append=0))
    ends = wait > quiet
    (crane, day), onset = events.where(ends), events.day[np.roll(ends, 1)]
    member = np.cumsum(np.roll(is_last[ends], 1)) - 1
    busy = np.bincount(member, time_between(coverage, clock, crane, onset - 1, day + quiet))[member]
    free = time_between(coverage, clock, crane, np.full(len(day), -1), np.full(len(day), coverage.days)) - busy
    inside = time_between(coverage, clock, crane, day + quiet, day + window)
    share = np.divide(inside, np.maximum(free, inside), out=np.zeros(len(day)), where=inside > 0)
    trials = Trials(crane, day, wait[ends] <= window, 1 - (1 - share) ** (np.bincount(member)[member] - 1))
    return trials.where(time_between(coverage, search.calendar, crane, day + quiet, day + window) > 0)


@kernel
def _apart(coverage: Coverage, calendar: Clock, firsts: Events, window: int) -> np.ndarray:
    chosen = np.zeros(len(firsts.day), np.bool_)
    previous, taken = -1, 0.0
    for row in range(len(chosen)):
        crane, day = firsts.crane[row], firsts.day[row]
        opens, closes = elapsed(coverage, calendar, crane, day), elapsed(coverage, calendar, crane, day + window)
        if closes > opens and (crane != previous or opens >= taken):
            chosen[row], previous, taken = True, crane, closes
    return chosen


@kernel
def _shifted(
    coverage: Coverage, clock: Clock, occasions: Events, thens: Events, window: int, without_own_day: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For each occasion: whether a `then` followed, and the chance that a window placed at random holds one.

    The crane's time is treated as a ring. Each gap between two `then`s adds at most one window's length to that chance,
    so a burst counts for little more than one event.
    """
    followed, chance = np.zeros(len(occasions.day), np.bool_), np.zeros(len(occasions.day))
    times = np.empty(len(thens.day))
    begin = stop = 0
    for row in range(len(chance)):
        crane, day = occasions.crane[row], occasions.day[row]
        if row == 0 or crane != occasions.crane[row - 1]:
            begin, stop = _time_thens(coverage, clock, thens, crane, stop, times)
        if begin == stop:
            continue
        whole, opens = elapsed(coverage, clock, crane, coverage.days), elapsed(coverage, clock, crane, day)
        length = elapsed(coverage, clock, crane, day + window) - opens
        previous, reached, on_own_day = times[stop - 1] - whole, 0.0, 0
        for then in range(begin, stop):
            reached += min(times[then] - previous, length)
            previous = times[then]
            followed[row] |= day < thens.day[then] <= day + window
            on_own_day += thens.day[then] == day
        if without_own_day:
            whole -= opens - elapsed(coverage, clock, crane, day - 1)
            reached *= 1 - on_own_day / (stop - begin)
        chance[row] = reached / max(whole, reached) if reached > 0 else 0.0
    return followed, chance


@loop
def _time_thens(
    coverage: Coverage, clock: Clock, thens: Events, crane: int, begin: int, times: np.ndarray
) -> tuple[int, int]:
    """The range of the crane's rows in `thens`, sought from `begin`. Sets their `times` to the middle of each day."""
    while begin < len(times) and thens.crane[begin] < crane:
        begin += 1
    stop = begin
    while stop < len(times) and thens.crane[stop] == crane:
        day = thens.day[stop]
        times[stop] = (elapsed(coverage, clock, crane, day - 1) + elapsed(coverage, clock, crane, day)) / 2
        stop += 1
    return begin, stop
