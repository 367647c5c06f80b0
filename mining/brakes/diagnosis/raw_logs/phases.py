"""Whether the brake is applied or released at each reading of a raw log. Oil pressure opens a disc brake."""

import numpy as np

from inspections.brakelogs.channels import PRESSURES
from inspections.brakelogs.limits import Setup
from mining.brakes.diagnosis.raw_logs.pressure_ramps import (
    LONGEST_RAMP,
    Trace,
    resting_below,
    without_glimpses,
    without_loose_ends,
)
from mining.brakes.diagnosis.raw_logs.sampling import Sampling, between
from mining.engine.series import covered, runs

CHANGING, APPLIED, RELEASED = 0, 1, 2
STANDSTILL, MOVING = 0.05, 0.2  # m/s: a speed between them may be a tachometer's noise or offset
LEVEL = 0.05  # MPa from one reading to the next
PARKED = 10.0  # seconds: a speed that stays below MOVING for longer is an offset
HELD_BACK = 0.75  # share of the running pressure: in a stop, a steady pressure below this is not a release
RESIDUAL = "residual_pressure"


def find_phases(sampling: Sampling, setup: Setup, line: str | None) -> np.ndarray | None:
    """The phase of each reading, or None where nothing tells it. With a gap in the line's pressure, speed decides."""
    channels = sampling.readings.channels
    if "speed" in channels:
        standing, moving = motion(channels["speed"], sampling)
    elif line:
        standing, moving = np.zeros((2, len(sampling.readings)), bool)
    else:
        return None
    applied, released = standing, moving
    if line:
        gaps, (low, high) = np.isnan(channels[line]), _by_pressure(sampling, setup, line, standing, moving)
        applied, released = (low & ~moving) | (gaps & standing), high | (gaps & moving)
    return applied * np.int8(APPLIED) + released * np.int8(RELEASED)


def motion(speed: np.ndarray, sampling: Sampling) -> tuple[np.ndarray, np.ndarray]:
    """Where the hoist is known to stand, and to move."""
    pace, samples = np.abs(speed), sampling.samples("speed")
    standing, moving = pace <= STANDSTILL, pace > MOVING
    if sampling.is_timed:
        starts, stops = runs((pace <= MOVING) & ~standing)
        long = sampling.seconds[stops - 1] - sampling.seconds[starts] > PARKED
        standing |= covered(starts[long], stops[long], len(pace))
    return (standing, moving) if samples is None else (between(samples, standing), between(samples, moving))


def brake_line(channels: dict[str, np.ndarray], setup: Setup) -> str | None:
    """The pressure that works the brake. A station's supply may stay high whatever the brake does."""
    present = [key for key in PRESSURES if key in channels and not np.isnan(channels[key]).all()]
    moving = np.abs(channels["speed"]) > MOVING if "speed" in channels else None

    def opens(key: str, moving: np.ndarray) -> bool:
        """Whether this pressure releases the brake. One that is mostly low while the hoist runs does not."""
        low = channels[key] <= setup.applied_below
        return bool(low.any() and np.count_nonzero(low[moving]) * 2 <= np.count_nonzero(moving))

    if moving is not None:
        present = [key for key in present if opens(key, moving)] or present
    for key in present:
        if (channels[key] <= setup.applied_below).any() and (channels[key] >= setup.released_above).any():
            return key
    if moving is None:
        return present[0] if present else None
    if present and (present[0] == "brake_pressure" or (channels[present[0]] < setup.released_above).any()):
        return present[0]
    # A residual gauge may sit in the line, and then shows the brake released before the hoist moves.
    if RESIDUAL in channels and not np.isnan(channels[RESIDUAL]).all():
        running = channels[RESIDUAL][moving]
        if np.count_nonzero(running >= setup.released_above) >= np.count_nonzero(running < setup.released_above):
            return RESIDUAL
    return None


def _by_pressure(
    sampling: Sampling, setup: Setup, line: str, standing: np.ndarray, moving: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of where the pressure is steady and low enough to apply the brake, and high enough to release it."""
    pressure, samples = sampling.readings.channels[line], sampling.samples(line)
    gaps = np.isnan(pressure)
    known = ~gaps & sampling.current(line)
    trace = Trace(pressure[known], sampling.seconds[known] if sampling.is_timed else None, sampling.rows_a_moment)
    low, high = trace.level <= setup.applied_below, trace.level >= setup.released_above
    # If no reading lies between the two levels, the logger is too slow to show ramps.
    has_ramps = not (low | high).all()
    at_rest = resting_below(trace, setup.applied_below) if has_ramps else low
    high = resting_below(trace.upside_down(), -setup.released_above) if has_ramps else high
    if sampling.is_timed:
        cuts = _cuts(sampling, gaps, known)
        seen_well = without_glimpses(trace, low, cuts, sampling.scanned(line)[known], sampling.confirmed(line)[known])
        at_rest = at_rest & without_loose_ends(trace, seen_well, cuts)
    applied, released = np.zeros((2, len(pressure)), bool)
    stuck = _never_vented(trace, standing[known], moving[known], setup)
    applied[known], released[known] = at_rest | stuck, high & ~stuck
    if samples is None:
        return applied, released
    # A whole stop may fit between two samples.
    return between(samples, applied), between(samples, released) & (samples | ~standing)


def _cuts(sampling: Sampling, gaps: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Among the known pressures, those that follow a break in the log, or a gap that could hide a whole run."""
    if known.all():
        return sampling.breaks
    starts, stops = runs(gaps)
    long = sampling.seconds[stops - 1] - sampling.seconds[starts] >= LONGEST_RAMP
    return np.unique(np.flatnonzero(known).searchsorted(np.append(sampling.breaks, stops[long])))


def _never_vented(trace: Trace, standing: np.ndarray, moving: np.ndarray, setup: Setup) -> np.ndarray:
    """Stops in which the pressure comes to rest halfway: the brake is on, against a gross residual pressure."""
    pressure, (starts, stops) = trace.level, runs(standing)
    vented = np.append(0, np.cumsum(pressure <= setup.applied_below))
    stuck = vented[stops] == vented[starts]
    halfway = covered(starts[stuck], stops[stuck], len(pressure))
    if halfway.any():
        ceiling = max(setup.released_above, HELD_BACK * float(np.median(pressure[moving])) if moving.any() else 0)
        halfway &= (pressure < ceiling) & resting_below(trace, ceiling)
    level = halfway[1:] & halfway[:-1] & (np.abs(np.diff(pressure)) <= LEVEL)
    return np.append(level, False) | np.append(False, level)
