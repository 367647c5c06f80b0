"""A log's channels as one model takes them."""

import numpy as np

from inspections.brakelogs.channels import channel
from mining.brakes.diagnosis.raw_logs.cycles import stop_columns
from mining.brakes.diagnosis.raw_logs.lasting_faults import noise_of
from mining.brakes.diagnosis.raw_logs.phases import RESIDUAL
from mining.brakes.diagnosis.rulebook import LABORATORY, VENTED_UP_TO, Condition, Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog, hold
from mining.brakes.diagnosis.stops import STOP_FEATURES

CLEAR = 4  # standard deviations of the noise
ALWAYS_CLEAR = 0.25  # share of a threshold beyond which a value is never put down to noise


class Inputs:
    """`keys` has each part's channels by feature. `of_stops` has the channels with one value for each stop."""

    def __init__(self, log: PhasedLog, rulebook: Rulebook) -> None:
        self.log = log
        # A line gauge near zero is a vented line, and not the laboratory's failed emergency brake.
        self.may_be_vented = RESIDUAL in log.derived and rulebook.rules == LABORATORY.rules
        self.of_stops = self._of_stops({*rulebook.features, *rulebook.ranges})
        self._live: dict[str, np.ndarray] = {}
        self._held: dict[str, np.ndarray] = {}
        self._noise: dict[str, float] = {}
        self.keys = {part: self._keys_of(part) for part in log.parts}

    def _of_stops(self, wanted: set[str]) -> dict[str, np.ndarray]:
        """A model that learned from cycles knows every stop's timings, and as speed that at which braking began."""
        logged = {channel(key).feature for key in self.log.readings.channels.keys() - self.log.derived}
        if not (timings := wanted.intersection(STOP_FEATURES) - logged):
            return {}
        features = timings | ({"speed"} if timings - {"idle_time"} else set())
        return {key: values for key, values in stop_columns(self.log).items() if channel(key).feature in features}

    def _keys_of(self, part: str) -> dict[str, str]:
        of_stops = {each.feature: each.key for each in map(channel, self.of_stops) if each.place in {part, ""}}
        return self.log.keys_of(part) | of_stops

    def place(self, features: set[str], part: str) -> str:
        """The most specific place (shoe, disc or station) at which these features are measured."""
        places = {channel(key).place for feature, key in self.keys[part].items() if feature in features}
        return next((place for place in self.log.places_of(part) if place in places), "")

    def held(self, key: str) -> np.ndarray:
        """The value that the rules are given at each reading."""
        if key not in self._held:
            if key in self.of_stops and self.log.stops:
                values = np.full(len(self.log), np.nan)
                values[self.log.stops.lasts] = self.of_stops[key]
                self._live[key] = ~np.isnan(values)
                values = hold(values, self._live[key])
            else:
                values = self.log.held(key)
            if key == RESIDUAL and self.may_be_vented:
                values = np.where(values > VENTED_UP_TO, values, np.nan)
            self._held[key] = values
        return self._held[key]

    def live(self, key: str) -> np.ndarray:
        """Where the value was measured at this reading, and not carried over from an earlier one."""
        values = self.held(key)
        if key not in self._live:
            self._live[key] = self.log.meaningful(key) & ~np.isnan(values)
        return self._live[key]

    def margin(self, key: str, sign: Condition) -> float:
        """How far past its threshold a value is clear of the sensor's noise."""
        if self.log.phases is None or key in self.of_stops:
            return 0.0
        if key not in self._noise:
            self._noise[key] = noise_of(self.held(key), self.live(key), self.log.sampling, self.log.source(key))
        threshold = sign.above if sign.up_to is None else sign.up_to
        return min(CLEAR * self._noise[key], ALWAYS_CLEAR * abs(threshold or 0))
