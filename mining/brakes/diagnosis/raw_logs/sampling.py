"""When each channel was really measured, allowing for coarse clocks and for historians' repeated values.

A plain logger states every channel in every row. A historian states each *tag* at times of its own, and the rows
between repeat the last value. It either *samples* a tag at a fixed period, or scans it and logs it *on change*.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.readings import Readings

BREAK = 2.5  # usual steps: a longer one is a gap in the log, or a jump of its clock
LONGEST_SILENCE = 30  # seconds: the same for a historian, which writes nothing while nothing changes
LONGEST_SCAN = 10  # seconds that a historian is taken to need, at most, to notice a change
LONGEST_TICK = 60  # seconds: the coarsest clock states minutes
JITTER = 2  # seconds by which a sampled tag may be early or late
FEWEST_REPORTS = 3


class Scan(NamedTuple):
    """How a historian took a tag."""

    period: float  # seconds: a change may be stated this much later
    on_change: bool


EVERY_ROW = Scan(0, False)


class Sampling:
    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self.is_timed = readings.times is not None and bool((readings.times != readings.times[:1]).any())
        self.is_historian = bool(readings.reported)
        self.rows_a_moment = 1 if readings.shoes is None else len(np.unique(readings.shoes))
        self.seconds: np.ndarray
        if self.is_timed and (stamps := readings.seconds()) is not None:
            self.seconds, tick = _spread(stamps)
        else:
            self.seconds, tick = np.arange(len(readings)) / self.rows_a_moment, 0.0  # a reading counts as a second
        # How far off a time may be. Spreading is exact for a plain logger, but a historian's rows are uneven.
        self.blur = tick if self.is_historian else 0.0

    @cached_property
    def step(self) -> float:
        """The usual seconds from one reading of a channel to the next."""
        steps = np.diff(self.seconds)
        return float(np.median(steps[:: len(steps) // 5000 + 1])) * self.rows_a_moment if len(steps) else 1.0

    @cached_property
    def jitter(self) -> float:
        """The seconds by which the steps differ."""
        steps = np.diff(self.seconds)
        return float(np.ptp(np.percentile(steps[:: len(steps) // 5000 + 1], [5, 95]))) if len(steps) else 0.0

    @cached_property
    def breaks(self) -> np.ndarray:
        """The positions that follow a gap in the log."""
        longest = max(LONGEST_SILENCE if self.is_historian else 0, BREAK * self.step)
        return np.flatnonzero(np.diff(self.seconds) > longest) + 1

    @cached_property
    def durations(self) -> np.ndarray:
        """The seconds for which each reading stands."""
        steps = np.diff(self.seconds, append=self.seconds[-1:])
        if not self.is_historian:
            steps[self.breaks - 1] = self.step
        return steps * self.rows_a_moment

    def scan(self, key: str) -> Scan:
        return self._scans.get(key, EVERY_ROW)

    def period(self, key: str) -> float:
        """How old the channel's value may be. Zero where every reading states it."""
        return self.scan(key).period

    def samples(self, key: str) -> np.ndarray | None:
        """For a tag sampled at a fixed period, the readings that are real samples. None for any other channel."""
        scan = self.scan(key)
        return self.readings.reported[key] if scan.period and not scan.on_change else None

    def current(self, key: str) -> np.ndarray:
        """Where the value is a real measurement, or a repeat that a later scan within the log confirms."""
        if (samples := self.samples(key)) is not None:
            return samples
        found = np.ones(len(self.readings), bool)
        if self.scan(key).on_change and len(stated := np.flatnonzero(self.readings.reported[key])):
            found[stated[-1] + 1 :] = self.seconds[-1] - self.seconds[stated[-1]] >= self.period(key)
        return found

    def confirmed(self, key: str) -> np.ndarray:
        """The readings whose value was scanned again and found unchanged. Only a tag logged on change has any."""
        scan = self.scan(key)
        period = max(scan.period, min(self.step, LONGEST_SCAN))
        return scan.on_change & (self.durations > max(1.5 * period + self.blur, JITTER))

    def scanned(self, key: str) -> np.ndarray:
        """Where the tag was stated, or has been scanned since. Other readings only repeat it."""
        if not self.scan(key).on_change:
            return np.ones(len(self.readings), bool)
        stated = self.readings.reported[key]
        age = self.seconds - np.maximum.accumulate(np.where(stated, self.seconds, -np.inf))
        return stated | (age >= self.period(key))

    @cached_property
    def _scans(self) -> dict[str, Scan]:
        return {key: self._infer_scan(key) for key in self.readings.reported}

    def _infer_scan(self, key: str) -> Scan:
        stated, values = self.readings.reported[key], self.readings.channels[key]
        # The tag that changes most may have caused every row, but then it never repeats a value.
        if stated.all() and (not len(self.breaks) or (values[1:] == values[:-1]).any()):
            return EVERY_ROW
        times = self.seconds[stated]
        if len(times) < FEWEST_REPORTS:
            return Scan(LONGEST_SCAN, True)  # too few changes to tell, as when a shoe is stuck shut
        intervals = np.sort(np.diff(times))
        usual = float(intervals[len(intervals) // 2])
        regular = np.abs(intervals - usual) <= min(usual / 4, max(JITTER, self.step / 2))
        # A tag logged on change also reports at every scan while it moves, but is silent while it rests.
        silent_at_an_end = max(times[0] - self.seconds[0] - usual, self.seconds[-1] - times[-1] - usual, 0)
        silent = np.minimum(intervals[~regular], 20 * usual).sum() + silent_at_an_end
        if usual > 1.5 * self.step and silent <= intervals[regular].sum() / 2 and regular.mean() >= 0.8:
            return Scan(usual, False)
        # Its shortest intervals are one scan long, so take the 5th percentile.
        return Scan(min(float(intervals[len(intervals) // 20]), LONGEST_SCAN), True)


def _spread(stamps: np.ndarray) -> tuple[np.ndarray, float]:
    """Readings that share a stamp, spread evenly over the clock's tick; and that tick, if many share one."""
    firsts = np.flatnonzero(np.diff(stamps, prepend=-1))
    if len(firsts) in {1, len(stamps)}:
        return stamps, 0.0
    tick, counts = float(np.diff(stamps[firsts]).min(initial=LONGEST_TICK)), np.diff(firsts, append=len(stamps))
    shares = (np.arange(len(stamps)) - np.repeat(firsts, counts)) / np.repeat(counts, counts)
    return stamps + shares * tick, tick if len(firsts) < 0.9 * len(stamps) else 0.0


def between(samples: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Where the mask holds at a sample, or at the samples on both sides."""
    sampled = np.concatenate([[False], mask[samples], [False]])
    before = np.cumsum(samples)
    return sampled[before] & sampled[before + ~samples]
