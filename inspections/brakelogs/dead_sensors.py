"""The codes that a logger writes for a sensor that gives nothing."""

import numpy as np

DEAD_SENSOR = (-9999, -99999, -32768, -32767, 32767, 65535)  # the same in every unit, so never converted
OVERFLOW = 1e30  # larger values mean a dead sensor too, such as 3.4e38, the largest float32


def live(values: np.ndarray) -> np.ndarray:
    """The values with dead sensors' codes replaced by NaN. The same array if there are none."""
    if np.fmin.reduce(values, initial=0) > -9999 and np.fmax.reduce(values, initial=0) < 32767:
        return values
    dead = np.isin(values, DEAD_SENSOR) | (np.abs(values) > OVERFLOW)
    return np.where(dead, np.nan, values) if dead.any() else values
