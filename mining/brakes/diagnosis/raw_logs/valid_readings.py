"""Which readings of a raw log are valid for each channel: clearance only with the brake released, for example."""

from functools import cached_property

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import LimitCheck, Setup
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, RELEASED, RESIDUAL, motion
from mining.brakes.diagnosis.raw_logs.pressure_ramps import LONGEST_RAMP
from mining.brakes.diagnosis.raw_logs.sampling import Sampling
from mining.brakes.diagnosis.raw_logs.shoe_travel import LAG, Doubt, Travel, find_travel
from mining.engine.series import runs

NO_CONTACT = 5  # per cent: what a contact sensor reads while the shoe is off the disc
VENTED = 0.05  # MPa
KEPT = 0.75  # a kept residual pressure reads at least this share of its level at a stop
PHASED = {"clearance", "contact_area", "force", "runout", RESIDUAL}
SHUT = "shut_clearance"  # a clearance, where the shoe should be on the disc
ON_THE_DISC = 0.3  # mm
AFTER_A_STOP = 30  # seconds for which the pump is taken to run on


class Meaning:
    """In its methods, `source` is the logged channel that `key` is, or is derived from."""

    def __init__(self, sampling: Sampling, setup: Setup, phases: np.ndarray, line: str | None) -> None:
        self.channels, self.setup, self.sampling, self.line = sampling.readings.channels, setup, sampling, line
        self.applied, self.released, self.anywhere = phases == APPLIED, phases == RELEASED, np.ones(len(phases), bool)
        self.by_speed = np.isnan(self.channels[line]) & ("speed" in self.channels) if line else self.anywhere
        self._masks: dict[str, np.ndarray] = {}
        self._travels: dict[Doubt, Travel] = {}

    def meaningful(self, key: str, source: str) -> np.ndarray:
        if channel(key).feature not in {*PHASED, SHUT}:
            return self.anywhere
        if key not in self._masks:
            self._masks[key] = self._sampled(source, self._in_phase(key, source))
        return self._masks[key]

    def checked(self, check: LimitCheck, source: str) -> np.ndarray:
        """Where a limit applies. A too-high clearance or runout counts even at rest, which can only lower them."""
        feature = channel(check.channel).feature
        if check.side == "above" and feature in {"clearance", "runout"}:
            return self._sampled(source, self.anywhere)
        if check.side == "above" and feature == RESIDUAL and self._residual_when_released < self.setup.applied_below:
            # This gauge does not show the working pressure.
            return self.meaningful(RESIDUAL, source) | self._sampled(source, self.released)
        return self.meaningful(check.channel, source)

    def _sampled(self, source: str, mask: np.ndarray) -> np.ndarray:
        samples = self.sampling.samples(source)
        return mask if samples is None else mask & samples

    def _in_phase(self, key: str, source: str) -> np.ndarray:
        feature, values = channel(key).feature, self.channels[key]
        if feature == "runout":
            return self._turning
        if feature == RESIDUAL:
            return (self._residual() if source == RESIDUAL else self.applied) & ~self._pump_is_off(values)
        if feature == SHUT:
            return self._travel(source, opening=False, margin=LAG).arrived(-values) & self._brake_is_on
        if feature == "clearance":
            return self._travel(key, opening=True).arrived(values)
        # A contact area that does not drop while the shoe is off the disc is a figure kept from the last stop.
        if feature == "contact_area" and _level(values, self._travel(key, opening=True).arrived(-values)) > NO_CONTACT:
            return self.anywhere
        return self._travel(key, opening=False).arrived(values)

    def _travel(self, key: str, opening: bool, margin: float = 0.0) -> Travel:
        """`margin` is the further seconds to leave out at the end of each phase."""
        scan = self.sampling.scan(key)
        # Rounded, so that shoes share the work.
        shoe_is_late = round(scan.period, 1) if scan.on_change else 0
        doubt = Doubt(opening, shoe_is_late, self._phase_is_late + margin, scan.on_change)
        if doubt not in self._travels:
            phase = self.released if opening else self.applied
            self._travels[doubt] = find_travel(phase, self.by_speed, self.sampling, doubt)
        return self._travels[doubt]

    @cached_property
    def _phase_is_late(self) -> float:
        """The seconds by which a phase may have ended before a historian states it."""
        scan = self.sampling.scan(self.line or "speed")
        return scan.period if scan.on_change and scan.period > 1.5 * self.sampling.step else 0.0

    @cached_property
    def _turning(self) -> np.ndarray:
        return motion(self.channels["speed"], self.sampling)[1] if "speed" in self.channels else self.released

    @cached_property
    def shoes_close(self) -> bool:
        """Whether clearances drop when the brake is applied. Some loggers just repeat the last run's value."""
        lowest = [np.fmin.reduce(values, where=self.applied, initial=np.inf) for values in self._clearances]
        return bool(lowest) and 2 * sum(each <= ON_THE_DISC for each in lowest) >= len(lowest)

    @cached_property
    def _clearances(self) -> list[np.ndarray]:
        return [values for key, values in self.channels.items() if channel(key).feature == "clearance"]

    @cached_property
    def _brake_is_on(self) -> np.ndarray:
        """Where the brake is on. A hoist may stand with it off, so without a pressure a shoe must be on the disc."""
        if not self.by_speed.any():
            return self.anywhere
        return ~self.by_speed | np.any([values <= ON_THE_DISC for values in self._clearances], axis=0)

    def _pump_is_off(self, pressure: np.ndarray) -> np.ndarray:
        """Where the pump is off, so the gauge shows no residual pressure: zero long after a stop, and its ramps."""
        seconds, (starts, stops) = self.sampling.seconds, runs((pressure <= VENTED) & self.applied)
        if not self.sampling.is_timed or not len(starts):
            return ~self.anywhere
        last_runs = np.append(-np.inf, seconds[runs(self.released)[1] - 1])
        last_run = last_runs[last_runs.searchsorted(seconds[starts]) - 1]
        pump_ran_until = last_run + AFTER_A_STOP
        off = seconds[stops - 1] > pump_ran_until
        firsts = seconds.searchsorted(np.maximum(seconds[starts] - LONGEST_RAMP, pump_ran_until)[off])
        ends = seconds.searchsorted(seconds[stops - 1][off] + LONGEST_RAMP, "right")
        changes = np.bincount(firsts, minlength=len(seconds) + 1) - np.bincount(ends, minlength=len(seconds) + 1)
        return changes.cumsum()[:-1] > 0

    def _residual(self) -> np.ndarray:
        """Where the residual pressure is valid. It may be a held value, a gauge that drains, or a line gauge."""
        values, running = self.channels[RESIDUAL], self._residual_when_released
        parked = _level(values, self.applied)
        if np.isnan(parked):
            # Never seen at rest. It is a kept figure if it is neither vented nor the working pressure.
            level = running if self.released.any() or self.sampling.is_timed else _level(values, self.anywhere)
            return self.anywhere if VENTED < level < self.setup.released_above else self.applied
        if running < self.setup.applied_below:
            return self.anywhere if running > max(VENTED, parked * KEPT) else self.applied
        # A gauge in the line passes through every value while the pressure that tells the phase is blank or late.
        is_out_of_step = self.sampling.period(RESIDUAL) or self._phase_is_late or self.by_speed.any()
        if self.line not in {None, RESIDUAL} and is_out_of_step:
            return self._travel(RESIDUAL, opening=False).arrived(-values)
        return self.applied

    @cached_property
    def _residual_when_released(self) -> float:
        return _level(self.channels[RESIDUAL], self.released)


def _level(values: np.ndarray, where: np.ndarray) -> float:
    """The channel's median at these readings, from an even sample; NaN if there are none."""
    found = values[where & ~np.isnan(values)]
    return float(np.median(found[:: len(found) // 10_000 + 1])) if len(found) else np.nan
