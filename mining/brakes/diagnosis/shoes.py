"""A log by shoe: the valid readings of the shoe's own channels, its disc's and the station's."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, LimitCheck, Setup, checks_for
from inspections.brakelogs.readings import Readings
from mining.brakes.diagnosis.raw_logs.contradictions import find_contradictions
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, RELEASED, RESIDUAL, brake_line, find_phases
from mining.brakes.diagnosis.raw_logs.sampling import Sampling
from mining.brakes.diagnosis.raw_logs.valid_readings import SHUT, Meaning
from mining.brakes.diagnosis.sensors import without_dead
from mining.brakes.diagnosis.spans import medians
from mining.brakes.diagnosis.stop_measures import Estimate, measure_stops
from mining.brakes.diagnosis.stops import Stops
from mining.engine.series import runs

HELD_FROM = 5  # hold the median of this many last measurements, so that one spike or gap is not held


class Measurement(NamedTuple):
    position: int
    value: float  # NaN where the sensor was blank or dead
    derived: bool


class PhasedLog:
    """Readings with their phases. A *part* is what gets a diagnosis of its own: a shoe, wherever shoes are numbered.

    `readings` has gaps for the values of dead sensors, and also holds the channels that are `derived` from the others.
    """

    def __init__(self, readings: Readings, setup: Setup, summaries: bool = False) -> None:
        self.readings, self.dead = without_dead(readings)
        self.setup, self.sampling = setup, Sampling(self.readings)
        self.line = None if summaries else brake_line(self.readings.channels, setup)
        self.phases = None if summaries else self._find_phases()
        self.derived: set[str] = set()
        self._sources: dict[str, str] = {}
        self.stops: Stops | None = None
        self._meaning: Meaning | None = None
        self._everywhere = np.ones(len(readings), bool)
        self.stop_figures: dict[str, Estimate] = {}  # of the safety stops, by derived channel
        self._held: dict[str, np.ndarray] = {}
        if self.phases is not None:
            self._meaning = Meaning(self.sampling, setup, self.phases, self.line)
            self.stops = Stops(self.sampling, setup, self.phases, self.line)
            self._derive(self.stops, self._meaning)

    @classmethod
    def of_latest(cls, values: dict[str, float], derived: set[str], setup: Setup) -> Self:
        """One summary of each channel's last measurement."""
        readings = Readings(np.zeros(1, int), {key: np.array([value], float) for key, value in values.items()})
        log = cls(readings, setup, summaries=True)
        log.derived = derived & values.keys()
        return log

    def _find_phases(self) -> np.ndarray | None:
        """The phase of each reading. Where speed and pressure contradict each other, one is marked dead."""
        channels = self.readings.channels
        if not (self.line and "speed" in channels and self.sampling.is_timed):
            return find_phases(self.sampling, self.setup, self.line)
        dead, weakly_released = find_contradictions(self.sampling, self.setup, self.line)
        for key, where in dead.items():
            channels[key], self.dead[key] = np.where(where, np.nan, channels[key]), where | self.dead.get(key, False)
        phases = find_phases(self.sampling, self.setup, self.line)
        assert phases is not None
        phases[weakly_released] = RELEASED
        return phases

    def _derive(self, stops: Stops, meaning: Meaning) -> None:
        """Add derived channels: safety stops' figures, and the line pressure and clearances with the brake on."""
        channels = self.readings.channels
        logged = {channel(key).feature for key in channels}
        self._safety_stops = stops.lasts[stops.safety]
        for key, estimate in measure_stops(stops, stops.safety).items() if stops.safety.any() else ():
            if channel(key).feature not in logged and not np.isnan(estimate.value).all():
                self.stop_figures[key], channels[key] = estimate, np.full(len(self), np.nan)
                channels[key][self._safety_stops] = estimate.value
        if self.line and RESIDUAL not in logged:
            channels[RESIDUAL] = np.where(self.phases == APPLIED, channels[self.line], np.nan)
            self._sources[RESIDUAL] = self.line
        if SHUT not in logged and meaning.shoes_close:
            for source in [key for key in channels if channel(key).feature == "clearance"]:
                key = source.replace("clearance", SHUT)
                channels[key], self._sources[key] = channels[source], source
        self.derived = {*self.stop_figures, *self._sources}

    def __len__(self) -> int:
        return len(self.readings)

    @cached_property
    def timings(self) -> dict[str, Estimate]:
        """Of every stop, but for those that the log states itself."""
        logged = {channel(key).feature for key in self.readings.channels.keys() - self.derived}
        found = measure_stops(self.stops) if self.stops else {}
        return {key: estimate for key, estimate in found.items() if channel(key).feature not in logged}

    @cached_property
    def parts(self) -> list[str]:
        found = sorted(map(channel, self.readings.channels), key=lambda each: each.number)
        for kind in ("shoe", "disc"):
            if places := [each.place for each in found if each.place.startswith(kind)]:
                return list(dict.fromkeys(places))
        return [""]

    @cached_property
    def features(self) -> list[str]:
        """The features to train on. Derived channels are left out, except the residual pressure."""
        keys = [key for key in self.readings.channels if key not in self.derived or key == RESIDUAL]
        ordered = sorted(map(channel, keys), key=lambda each: each.order)
        return list(dict.fromkeys(each.feature for each in ordered))

    def places_of(self, part: str) -> list[str]:
        """The part and what it belongs to, narrowest first."""
        kind, _, number = part.partition("_")
        disc = [f"disc_{(int(number) - 1) // self.setup.shoes_per_disc + 1}"] if kind == "shoe" else []
        return list(dict.fromkeys([part, *disc, ""]))

    def key_for(self, feature: str, part: str) -> str | None:
        """The channel that measures a feature for a part."""
        return self.keys_of(part).get(feature)

    def keys_of(self, part: str) -> dict[str, str]:
        """The part's channels, by feature."""
        narrowest_last = [self._keys.get(place, {}) for place in self.places_of(part)[::-1]]
        return {feature: key for keys in narrowest_last for feature, key in keys.items()}

    @cached_property
    def _keys(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for each in map(channel, self.readings.channels):
            found.setdefault(each.place, {})[each.feature] = each.key
        return found

    def rows_about(self, place: str) -> np.ndarray:
        if self.readings.shoes is None or not place.startswith("shoe"):
            return self._everywhere
        return self.readings.shoes == int(place.partition("_")[2])

    def source(self, key: str) -> str:
        """The logged channel whose readings these are."""
        return self._sources.get(key, key)

    def meaningful(self, key: str) -> np.ndarray:
        """Where the channel tells something about the brake's condition."""
        if key in self.stop_figures:
            return ~np.isnan(self.readings.channels[key])
        return self._meaning.meaningful(key, self.source(key)) if self._meaning else self._everywhere

    def checked(self, check: LimitCheck) -> np.ndarray:
        """Where a limit applies. A stop's figure counts as over only if the logger is fast enough to prove it."""
        if check.channel in self.stop_figures:
            found = self.meaningful(check.channel)
            found[self._safety_stops[self.stop_figures[check.channel].unproven(check)]] = False
            return found
        return self._meaning.checked(check, self.source(check.channel)) if self._meaning else self._everywhere

    def stop_figure(self, key: str, limits: dict[str, Bounds]) -> np.ndarray:
        """The channel, with NaN for figures that seem over a limit but are within the margin of error."""
        values = self.readings.channels[key]
        for check in checks_for([key], limits):
            values = np.where(self.checked(check), values, np.nan)
        return values

    def latest(self, stop: int, limits: dict[str, Bounds]) -> dict[str, Measurement]:
        """Each channel's last measurement among the readings before `stop`."""
        found = {}
        for key, values in self.readings.channels.items():
            own, occasions = self.rows_about(channel(key).place), self.meaningful(key)[:stop]
            last = _last_few(occasions if own is self._everywhere else occasions & own[:stop])
            if not len(last):
                continue
            if key in self.stop_figures:
                value = self.stop_figure(key, limits)[last[-1]]
            elif self.source(key) in self.dead and self.dead[self.source(key)][last[-1]]:
                value = np.nan
            else:
                value = values[last[-1]] if self.phases is None else medians(values[None, last])[0]
            found[key] = Measurement(int(last[-1]), float(value), key in self.derived)
        return found

    def measured(self, key: str) -> np.ndarray:
        """The channel, with NaN wherever its reading is not valid."""
        meaningful, values = self.meaningful(key), self.readings.channels[key]
        return values if meaningful.all() else np.where(meaningful, values, np.nan)

    def held(self, key: str) -> np.ndarray:
        """The channel, with its last measurement carried forward wherever its reading is not valid."""
        if key not in self._held:
            self._held[key] = self.holding(key, self.readings.channels[key])
        return self._held[key]

    def holding(self, key: str, values: np.ndarray) -> np.ndarray:
        """As `held`, for other values of the channel, such as cleaned ones."""
        meaningful, own = self.meaningful(key), self.rows_about(channel(key).place)
        if meaningful.all():
            return values
        if own.all():
            return hold(values, meaningful)
        spread = np.full(len(values), np.nan)
        spread[own] = hold(values[own], meaningful[own])
        return spread


def _last_few(mask: np.ndarray) -> np.ndarray:
    start = max(len(mask) - 2000, 0)  # they are nearly always near the end
    found = mask[start:].nonzero()[0] + start
    return (found if len(found) >= HELD_FROM else mask.nonzero()[0])[-HELD_FROM:]


def hold(values: np.ndarray, meaningful: np.ndarray) -> np.ndarray:
    """Carry measurements forward over invalid readings. Readings before the first measurement take that one."""
    starts, stops = runs(meaningful)
    if not len(starts):
        return np.full(len(values), np.nan)
    begins, ends = np.append(starts[0], starts), np.append(min(starts[0] + HELD_FROM, stops[0]), stops)
    window = ends[:, None] - np.arange(1, HELD_FROM + 1)
    standing = medians(np.where(window >= begins[:, None], values[np.maximum(window, 0)], np.nan))
    held = np.repeat(standing, np.diff(stops, prepend=0, append=len(values)))
    np.copyto(held, values, where=meaningful)
    return held
