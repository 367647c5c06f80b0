"""Finds where a pressure has settled after a ramp. Steps scale with each fall, so any logging rate works."""

from typing import NamedTuple

import numpy as np

from mining.brakes.diagnosis.spans import Spans, medians, split
from mining.engine.series import covered, runs

APPROACH = 0.5  # MPa above a threshold: the time that a fall takes to cross this band sets its stride
STILL = 0.01  # MPa in a stride
MOST_STRIDES = 8
SAME_LEVEL = 0.025  # MPa by which a pressure at rest may vary
GLIMPSE = 3  # readings
LONGEST_RAMP = 10  # seconds: a pressure that takes longer to arrive is judged on its way


class Trace(NamedTuple):
    """A pressure without gaps."""

    level: np.ndarray
    seconds: np.ndarray | None
    shortest_stride: int  # the rows that one moment takes

    def backwards(self) -> "Trace":
        return self._replace(level=self.level[::-1], seconds=None if self.seconds is None else -self.seconds[::-1])

    def upside_down(self) -> "Trace":
        return self._replace(level=-self.level)


def resting_below(trace: Trace, threshold: float) -> np.ndarray:
    """The readings at or below the threshold, without the fall into each stretch and the rise out of it."""
    return (trace.level <= threshold) & ~_falling(trace, threshold) & ~_falling(trace.backwards(), threshold)[::-1]


def without_loose_ends(trace: Trace, low: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Each stretch of low readings, without those at its ends that lie above the level further in.

    This finds the ramps whose threshold was not seen: at the ends of a log, at its cuts, and between slow readings.
    """
    assert trace.seconds is not None
    level, seconds = trace.level, trace.seconds
    starts, stops = split(*runs(low), cuts)
    stretches = Spans(starts, stops)
    floors = stretches.reduce(np.minimum, level[stretches.positions])
    lowest = stretches.first(level[stretches.positions] == stretches.each(floors))
    # No ramp reaches further into a stretch than this.
    fallen_by = np.minimum(seconds.searchsorted(seconds[starts] + LONGEST_RAMP, "right"), lowest)
    rises_after = np.maximum(seconds.searchsorted(seconds[stops - 1] - LONGEST_RAMP) - 1, lowest)

    def as_low_as(inner: np.ndarray, ends: Spans) -> np.ndarray:
        # Use the median with its neighbours, in case that one reading is noise.
        around = np.clip(inner[:, None] + np.arange(-1, 2), starts[:, None], stops[:, None] - 1)
        rest = np.minimum(medians(level[around]), level[inner] + SAME_LEVEL)
        return level[ends.positions] <= ends.each(rest) + SAME_LEVEL

    kept, heads, tails = low.copy(), Spans(starts, fallen_by + 1), Spans(rises_after, stops)
    kept[Spans(starts, heads.first(as_low_as(fallen_by, heads))).positions] = False
    kept[Spans(tails.last(as_low_as(rises_after, tails)) + 1, stops).positions] = False
    return kept


def without_glimpses(
    trace: Trace, low: np.ndarray, cuts: np.ndarray, scanned: np.ndarray, confirmed: np.ndarray
) -> np.ndarray:
    """Drop runs of low readings so short that all may have been taken during a ramp.

    A stretch stays if its lowest value is read twice, or is `confirmed`, or is that of the stops on both sides too.
    """
    assert trace.seconds is not None
    starts, stops = split(*runs(low), cuts)
    scans = np.append(0, np.cumsum(scanned))
    few = scans[stops] - scans[starts] <= GLIMPSE * trace.shortest_stride
    few &= trace.seconds[stops - 1] - trace.seconds[starts] < LONGEST_RAMP
    if not few.any() or (low.all() and len(starts) == 1):
        return low
    stretches = Spans(starts, stops)
    level = trace.level[stretches.positions]
    floors = stretches.reduce(np.minimum, level)
    at_floor = level <= stretches.each(floors) + SAME_LEVEL
    read_twice = stretches.reduce(np.add, (at_floor & scanned[stretches.positions]).astype(int)) > trace.shortest_stride
    stood = stretches.reduce(np.logical_or, at_floor & confirmed[stretches.positions])
    like_the_last = np.abs(np.diff(floors, prepend=np.inf, append=np.inf)) <= SAME_LEVEL
    borne_out = read_twice | stood | (like_the_last[:-1] & like_the_last[1:])
    kept = low.copy()
    kept[stretches.positions[stretches.each(few & ~borne_out)]] = False
    return kept


def _falling(trace: Trace, threshold: float) -> np.ndarray:
    """Mask of each fall, from crossing the threshold until it settles, or at the latest until its lowest reading."""
    level = trace.level
    starts, firsts, lowest = _falls(level, threshold)
    approach = firsts - starts
    stride, arrivals = np.maximum(2 * approach, trace.shortest_stride), firsts
    for _ in range(MOST_STRIDES):
        ahead = np.minimum(arrivals + stride, lowest)
        arrivals = np.where(level[arrivals] - level[ahead] > STILL, ahead, arrivals)
    if len(firsts) and arrivals[-1] + stride[-1] >= len(level):
        same_fall = (level[firsts[-1] :] < threshold + APPROACH).all()
        if same_fall and level[-1 - approach[-1]] - level[-1] > STILL:
            arrivals[-1] = len(level)  # the log ends before the pressure has arrived
    if trace.seconds is not None:
        arrivals = np.minimum(arrivals, trace.seconds.searchsorted(trace.seconds[firsts] + LONGEST_RAMP, "right"))
    return covered(firsts, arrivals, len(level))


def _falls(level: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each fall enters the approach, passes the threshold and is lowest. Noise at the threshold starts none."""
    starts = runs(level < threshold + APPROACH)[0]
    if not len(starts):
        return starts, starts, starts
    floors = np.minimum.reduceat(level, starts)
    at_floor = np.flatnonzero(level[starts[0] :] == np.repeat(floors, np.diff(starts, append=len(level)))) + starts[0]
    from_above = (starts > 0) | (level[0] > threshold)
    starts = starts[from_above & (floors <= threshold)]
    below = runs(level <= threshold)[0]
    return starts, below[below.searchsorted(starts)], at_floor[at_floor.searchsorted(starts)]
