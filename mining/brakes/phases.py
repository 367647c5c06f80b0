"""Whether the brake is applied or released at each reading of a raw log. Oil pressure opens a disc brake."""

import numpy as np

from inspections.brakelogs.channels import PRESSURES
from inspections.brakelogs.limits import Setup
from mining.engine.series import covered, runs

CHANGING, APPLIED, RELEASED = 0, 1, 2
STANDSTILL = 0.05  # m/s
RAMP = 0.05  # MPa from one reading to the next


def find_phases(channels: dict[str, np.ndarray], setup: Setup) -> np.ndarray | None:
    """The phase of each reading, or None where nothing tells it. With a gap in pressure, speed decides."""
    speed, pressure = channels.get("speed"), _brake_line(channels, setup)
    if pressure is not None:
        applied, released = pressure <= setup.applied_below, pressure >= setup.released_above
        # Where no reading was ever caught halfway, they are too far apart for a change between two to be a ramp.
        if (~applied & ~released & ~np.isnan(pressure)).any():
            applied, released = _settled(applied, pressure), _settled(released, -pressure)
        if speed is not None:
            moving, standing, blind = np.abs(speed) > STANDSTILL, np.abs(speed) <= STANDSTILL, np.isnan(pressure)
            applied = (applied & ~moving) | (blind & standing) | _never_vented(pressure, standing, setup)
            released |= blind & moving
    elif speed is not None:
        applied, released = np.abs(speed) <= STANDSTILL, np.abs(speed) > STANDSTILL
    else:
        return None
    return applied * np.int8(APPLIED) + released * np.int8(RELEASED)


def _brake_line(channels: dict[str, np.ndarray], setup: Setup) -> np.ndarray | None:
    """The pressure that works the brake. A station's supply may stay high whatever the brake does."""
    present = [key for key in PRESSURES if key in channels and not np.isnan(channels[key]).all()]
    if "speed" in channels:
        # A gauge that is mostly low while the hoist runs does not hold the brake open, whatever its name.
        moving = np.abs(channels["speed"]) > STANDSTILL
        opening = [key for key in present if (channels[key][moving] <= setup.applied_below).sum() * 2 <= moving.sum()]
        present = [key for key in opening if (channels[key] <= setup.applied_below).any()] or present
    for key in present:
        if (channels[key] <= setup.applied_below).any() and (channels[key] >= setup.released_above).any():
            return channels[key]
    if not present:
        return None
    supply = present[0] != "brake_pressure" and not (channels[present[0]] < setup.released_above).any()
    return None if supply and "speed" in channels else channels[present[0]]


def _never_vented(pressure: np.ndarray, standing: np.ndarray, setup: Setup) -> np.ndarray:
    """Stops in which the pressure comes to rest halfway: the brake is on, against a gross residual pressure."""
    starts, stops = runs(standing)
    vented = np.append(0, np.cumsum(pressure <= setup.applied_below))
    stuck = vented[stops] == vented[starts]
    halfway = covered(starts[stuck], stops[stuck], len(pressure)) & (pressure < setup.released_above)
    level = halfway[1:] & halfway[:-1] & (np.abs(np.diff(pressure)) <= RAMP)
    return np.append(level, False) | np.append(False, level)


def _settled(inside: np.ndarray, level: np.ndarray) -> np.ndarray:
    """`inside` without the ends of each stretch, where `level` is still falling into it or already rising out."""
    steps = np.diff(level, prepend=np.nan, append=np.nan)
    ramp = np.zeros(len(inside), bool)
    padded = np.pad(inside, 1, constant_values=True)
    # The last reading of a fall has arrived, and the first of a rise has not left.
    starts, stops = runs(inside & padded[2:] & (steps[1:] < -RAMP))
    ramp |= covered(starts[~padded[starts]], stops[~padded[starts]], len(inside))
    starts, stops = runs(inside & padded[:-2] & (steps[:-1] > RAMP))
    ramp |= covered(starts[~padded[stops + 1]], stops[~padded[stops + 1]], len(inside))
    return inside & ~ramp
