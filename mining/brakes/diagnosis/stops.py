"""Find each stop of a raw log, when its braking began, and whether it was a safety stop."""

import numpy as np

from inspections.brakelogs.limits import Setup
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, RELEASED, STANDSTILL
from mining.brakes.diagnosis.raw_logs.sampling import Sampling
from mining.brakes.diagnosis.spans import Spans
from mining.engine.series import runs

STOP_FEATURES = ("deceleration", "decay_time", "idle_time")
SETTLING = 5.0  # seconds at rest that complete a stop
AT_SPEED = 1.5  # m/s: an ordinary stop applies the brake at a creep
HARD, GRAVITY = 1.3, 9.8  # m/s²: the most that a drive, and that a brake, can decelerate a hoist
LONGEST_BRAKING = 30  # seconds
UNBRAKED = 0.95  # of the released pressure, or of the speed: braking has begun below this
RECENT = 2.5  # seconds: an older speed is not that at which braking began


class Stops:
    """A stop leads from a release, in which the hoist moved, to the next applied reading.

    For each stop, these are positions in the log, in their order:
    `firsts`, where the brake began to open before it; `onsets`, the last reading before braking;
    `rests`, the first applied reading; `lasts`, where the stop is complete.
    """

    def __init__(self, sampling: Sampling, setup: Setup, phases: np.ndarray, line: str | None) -> None:
        self.channels, self.setup, self.sampling, self.line = sampling.readings.channels, setup, sampling, line
        self.pace = np.abs(self.channels["speed"]) if "speed" in self.channels else np.full(len(phases), np.nan)
        (rests, departures), (opened, closed) = runs(phases == APPLIED), runs(phases == RELEASED)
        firsts = np.append(0, departures)[:-1]
        release = closed.searchsorted(rests, "right") - 1  # the last before each rest
        moved_before = np.append(0, np.cumsum(~(self.pace <= STANDSTILL)))  # an unknown speed may be any
        ran = (release >= 0) & (np.append(closed, 0)[release] > firsts) & (moved_before[rests] > moved_before[firsts])
        self.firsts, self.onsets, self.rests = firsts[ran], closed[release[ran]] - 1, rests[ran]
        settled = sampling.seconds.searchsorted(sampling.seconds[self.rests] + SETTLING)
        self.lasts, self.safety = np.minimum(settled, departures[ran] - 1), np.zeros(len(self.rests), bool)
        if sampling.is_timed and len(self.rests):
            self.onsets = self._pressure_falls(line) if line else self._speed_falls(opened[release[ran]])
            self.safety = self._are_safety_stops()

    def speeds(self) -> np.ndarray:
        """The speed at which braking began, for each stop."""
        seconds = self.sampling.seconds
        age = np.maximum(seconds[self.onsets + 1] - seconds[self.onsets], self.sampling.period("speed"))
        seen = (age <= RECENT) & self.sampling.is_timed & bool(self.line)
        return np.where(seen | self.safety, self.pace[self.onsets], np.nan)

    def _pressure_falls(self, line: str) -> np.ndarray:
        pressure, spans = self.channels[line], Spans(self.onsets, self.rests + 1)
        still_high = pressure[spans.positions] >= spans.each(pressure[self.onsets]) * UNBRAKED
        return np.maximum(spans.last(still_high), self.onsets)

    def _speed_falls(self, opened: np.ndarray) -> np.ndarray:
        """Without a pressure, braking shows only where it is harder than the drive's."""
        seconds = self.sampling.seconds
        earliest = np.clip(seconds.searchsorted(seconds[self.rests] - LONGEST_BRAKING), opened, self.onsets)
        spans = Spans(earliest, self.rests)
        pace, seconds_left = self.pace[spans.positions], spans.each(seconds[self.rests]) - seconds[spans.positions]
        braked_from = spans.reduce(np.maximum, np.where((pace > AT_SPEED) & (pace > HARD * seconds_left), pace, 0))
        return np.where(braked_from > 0, spans.last(pace >= spans.each(braked_from) * UNBRAKED), self.onsets)

    def _are_safety_stops(self) -> np.ndarray:
        """The brake bit at speed, or the hoist stopped harder than its drive could make it."""
        sampling, spans = self.sampling, Spans(self.onsets, self.rests + 1)
        halts = np.minimum(spans.first(self.pace[spans.positions] <= STANDSTILL), self.rests)
        speed, age = self.pace[self.onsets], sampling.period("speed")
        taken = sampling.seconds[halts] - sampling.seconds[self.onsets]
        found = (speed > AT_SPEED) & (speed > HARD * (taken + age + sampling.blur))
        if self.line and age <= max(sampling.step, 1):
            bites = spans.first(self.channels[self.line][spans.positions] < self.setup.released_above)
            found |= self.pace[np.minimum(bites, self.rests)] > AT_SPEED
        # Anything harder is a jump in the log.
        return found & (speed < GRAVITY * (taken + age + sampling.step))
