"""Finds where speed and pressure contradict each other: a hoist cannot keep running with its brake on."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.limits import Setup
from mining.brakes.diagnosis.raw_logs.phases import MOVING
from mining.brakes.diagnosis.raw_logs.sampling import LONGEST_SILENCE, Sampling
from mining.brakes.diagnosis.spans import Spans
from mining.engine.series import covered, runs

RUNNING = 1.0  # m/s: no offset is this large
UNBRAKED_FOR, FEWEST_READINGS = 10.0, 3  # seconds, and readings, in which any brake takes off some speed
KEPT_UP = 0.95


class Contradictions(NamedTuple):
    dead: dict[str, np.ndarray]  # by channel: where it cannot be believed
    weakly_released: np.ndarray  # where the hoist runs on less than the pressure that should release its brake


def find_contradictions(sampling: Sampling, setup: Setup, line: str) -> Contradictions:
    pressure, pace = sampling.readings.channels[line], np.abs(sampling.readings.channels["speed"])
    low, high = pressure <= setup.applied_below, pressure >= setup.released_above
    halfway, running = ~(low | high | np.isnan(pressure)), pace > RUNNING
    lateness = sampling.period(line) + sampling.period("speed")
    gauge = _stretches_with(low, _kept_up(low & running, pace, sampling, lateness))
    offset = _kept_up(low & ~gauge & (pace > MOVING) & ~running, pace, sampling, lateness)
    dead = {key: where for key, where in ((line, gauge), ("speed", offset)) if where.any()}
    return Contradictions(dead, _kept_up(halfway & running, pace, sampling, lateness))


def _kept_up(mask: np.ndarray, pace: np.ndarray, sampling: Sampling, lateness: float) -> np.ndarray:
    """The stretches of the mask in which the hoist goes on for a while and loses no speed."""
    starts, stops = runs(mask)
    if not (stops - starts >= FEWEST_READINGS).any():
        return np.zeros(len(mask), bool)
    # A longer silence may be a jump of the clock, and counts for one step.
    steps = np.where(sampling.durations > LONGEST_SILENCE, sampling.step, sampling.durations) / sampling.rows_a_moment
    elapsed = np.cumsum(steps) - steps
    stretches = Spans(starts, stops)
    at = stretches.positions
    later = elapsed.searchsorted(elapsed[at] + UNBRAKED_FOR + lateness)
    later = np.maximum(later, at + (FEWEST_READINGS - 1) * sampling.rows_a_moment)
    ends = stretches.each(stops)
    unbraked = (later < ends) & (pace[np.minimum(later, ends - 1)] >= KEPT_UP * pace[at])
    found = stretches.reduce(np.logical_or, unbraked)
    return covered(starts[found], stops[found], len(mask))


def _stretches_with(mask: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """The runs of `mask` that contain a mark. A gauge dead during a run was dead in the adjoining stops too."""
    if not marks.any():
        return marks
    starts, stops = runs(mask)
    found = np.logical_or.reduceat(marks, starts)
    return covered(starts[found], stops[found], len(mask))
