"""Measure stops: how hard each was, and how soon the oil and the shoes followed."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import LimitCheck
from mining.brakes.diagnosis.raw_logs.phases import STANDSTILL
from mining.brakes.diagnosis.raw_logs.sampling import BREAK
from mining.brakes.diagnosis.spans import Spans
from mining.brakes.diagnosis.stops import Stops

BITTEN, NEARLY_STILL = 0.85, 0.1  # deceleration is measured between these shares of the initial speed
TOUCHING, OPEN = 0.1, 0.3  # mm from where the shoe comes to rest
FINE_FOR_OIL, FINE_FOR_SHOES = 0.5, 0.25  # seconds between readings that can time any stop
SHORTEST_BREAK = 1.0  # seconds: a historian's rows are uneven even while the hoist brakes


class Estimate(NamedTuple):
    """A value for each stop. Given the logging rate, the true value lies between `low` and `high`."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def only(self, known: np.ndarray | bool) -> "Estimate":
        return Estimate(*(np.where(known, values, np.nan).round(3) for values in self))

    def unproven(self, check: LimitCheck) -> np.ndarray:
        """Where the value exceeds the limit, but the limit lies within its margin of error."""
        return check.exceeded(self.value) & ~(check.exceeded(self.low) & check.exceeded(self.high))


def measure_stops(stops: Stops, which: np.ndarray | slice = slice(None)) -> dict[str, Estimate]:
    """The figures of these stops, by channel key. NaN where the log cannot give one."""
    braking, found = _Braking(stops, which), {}
    if "speed" in stops.channels:
        found["deceleration"] = braking.deceleration()
    if stops.line:
        found["decay_time"] = braking.decay_time(stops.line)
        for key in stops.channels:
            if channel(key).feature == "clearance":
                found[key.replace("clearance", "idle_time")] = braking.idle_time(stops.line, key)
    return {key: estimate.only(stops.sampling.is_timed) for key, estimate in found.items()}


class _Braking:
    """The readings of each stop, from the last before braking until it is complete."""

    def __init__(self, stops: Stops, which: np.ndarray | slice) -> None:
        self.channels, self.sampling, self.setup, self.pace = stops.channels, stops.sampling, stops.setup, stops.pace
        self.spans = Spans(stops.onsets[which], stops.lasts[which] + 1)

    def deceleration(self) -> Estimate:
        spans, seconds = self.spans, self.sampling.seconds
        pace, top = self.pace[spans.positions], spans.each(self.pace[spans.starts])
        halts = spans.first(pace <= np.maximum(NEARLY_STILL * top, STANDSTILL))
        slowing = (pace <= BITTEN * top) & (spans.positions < spans.each(halts))
        if "speed" in self.sampling.readings.reported:
            slowing &= self.sampling.readings.reported["speed"][spans.positions]
        first, last = self._first(slowing), np.maximum(spans.last(slowing), spans.starts)
        lost, taken = self.pace[first] - self.pace[last], np.maximum(seconds[last] - seconds[first], 1e-9)
        # The speeds may be off by a tachometer's noise, and the times by half a step.
        steps = np.maximum(spans.reduce(np.add, slowing.astype(int)) - 1, 1)
        slack = taken / steps / 2 + self.sampling.blur
        low, high = (lost - STANDSTILL) / (taken + slack), (lost + STANDSTILL) / np.maximum(taken - slack, 1e-9)
        return Estimate(lost / taken, low, high).only((last > first) & self._unbroken(first, last, "speed"))

    def decay_time(self, line: str) -> Estimate:
        """The pressure's time to fall to "applied" or, in two-stage braking, to near the first stage's level."""
        spans, pressure = self.spans, self.channels[line]
        pace, top = self.pace[spans.positions], spans.each(self.pace[spans.starts])
        early, late = self._first(pace <= 0.6 * top), self._first(pace <= 0.15 * top)
        is_level = (late > early) & (np.abs(pressure[early] - pressure[late]) < 0.1)
        is_staged = is_level & (pressure[late] < 0.75 * pressure[spans.starts])
        vented = np.maximum(np.where(is_staged, pressure[late] + 0.5, 0), self.setup.applied_below)
        return self._delay(line, line, vented, FINE_FOR_OIL)

    def idle_time(self, line: str, key: str) -> Estimate:
        """The time until the shoe touches the disc, if it was seen to move."""
        clearance = self.channels[key][self.spans.positions]
        shut = self.spans.reduce(np.fmin, clearance)
        moved = self.spans.reduce(np.fmax, clearance) - shut > OPEN
        return self._delay(line, key, np.where(moved, np.maximum(shut, 0) + TOUCHING, np.nan), FINE_FOR_SHOES)

    def _delay(self, line: str, key: str, target: np.ndarray, fine: float) -> Estimate:
        """From the start of the pressure's fall until the channel is down to the target."""
        spans, at = self.spans, self.spans.positions
        there, not_yet = self.channels[key][at] <= spans.each(target), self.channels[key][at] > spans.each(target)
        arrival = self._first(there)
        before_arrival = np.maximum(spans.last(not_yet & (at < spans.each(arrival))), spans.starts)
        after_onset = self._first((at > spans.each(spans.starts)) & ~np.isnan(self.channels[line][at]))
        earliest_start, latest_start = self._moment(spans.starts, np.minimum(after_onset, arrival), line)
        earliest_end, latest_end = self._moment(before_arrival, arrival, key)
        step = np.maximum(latest_start - earliest_start, latest_end - earliest_end) + 2 * self.sampling.blur
        slack = step / 2 if self.sampling.is_historian else np.minimum(step / 2, self.sampling.jitter)
        low, high = earliest_end - latest_start - slack, latest_end - earliest_start + slack
        # A slow logger can still time a delay that is longer than its step.
        known = spans.reduce(np.logical_or, there) & ((step <= fine) | (low > step))
        estimate = Estimate((np.maximum(low, 0) + high) / 2, np.maximum(low, 0), high)
        return estimate.only(known & self._unbroken(spans.starts, arrival, line))

    def _first(self, mask: np.ndarray) -> np.ndarray:
        """Each stop's first position in the mask, or its last position if there is none."""
        return np.minimum(self.spans.first(mask), self.spans.stops - 1)

    def _moment(self, before: np.ndarray, after: np.ndarray, key: str) -> tuple[np.ndarray, np.ndarray]:
        """The earliest and latest time of a change that the channel shows at `after` but not at `before`."""
        seconds, period = self.sampling.seconds, self.sampling.period(key)
        return seconds[after] - period if period else seconds[before], seconds[after]

    def _unbroken(self, first: np.ndarray, last: np.ndarray, key: str) -> np.ndarray:
        """Whether no gap or jump of the clock lies between these readings."""
        sampling, spans, at = self.sampling, self.spans, self.spans.positions
        longest = BREAK * max(sampling.step, sampling.period(key))
        if sampling.is_historian:  # a historian writes nothing until braking changes a value
            first, longest = first + 1, max(longest, SHORTEST_BREAK)
        inside = (at > spans.each(first)) & (at <= spans.each(last))
        return ~spans.reduce(np.logical_or, inside & (sampling.seconds[at] - sampling.seconds[at - 1] > longest))
