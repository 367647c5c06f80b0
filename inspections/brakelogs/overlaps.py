"""Compares two logs of one period, to tell repeated readings from those of a clock that was set back."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from inspections.brakelogs.readings import Readings


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """A hash of each 64-bit number (the SplitMix64 finaliser)."""
    mixed = numbers.view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return mixed ^ mixed >> np.uint64(31)


def signatures(readings: Readings, keys: Iterable[str]) -> np.ndarray:
    """A hash for each reading, of its time and its values in these channels."""
    signed = scrambled(readings.ticks)
    for key in sorted(keys):
        values = readings.channels[key]
        bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)  # NaN and 0 have several bit patterns
        signed = scrambled(signed ^ bits ^ np.uint64(crc32(key.encode(errors="replace"))))
    return signed


def repeats(readings: Readings, earlier: Readings) -> np.ndarray:
    """Marks the readings that `earlier` has already."""
    found = np.zeros(len(readings), bool)
    if readings.times is not None and earlier.times is not None and readings.channels.keys() <= earlier.channels.keys():
        shared = np.isin(readings.ticks, earlier.ticks)
        theirs = signatures(earlier.take(np.isin(earlier.ticks, readings.ticks)), readings.channels)
        found[shared] = np.isin(signatures(readings.take(shared), readings.channels), theirs)
    return found


def contradicts(new: Readings, stored: Readings) -> bool:
    """Whether each has readings that the other lacks in their common period, as two parts of one log cannot."""
    if bool(new.reported) != bool(stored.reported) or not len(stored):
        return False
    if not new.reported and new.channels.keys() != stored.channels.keys():
        return False
    start, end = max(new.ticks.min(), stored.ticks.min()), min(new.ticks.max(), stored.ticks.max())
    # Ignore the first and last time, as an export may stop partway through them, unless there is no other.
    is_lone = start == end and stored.ticks[0] < start < stored.ticks[-1] and np.diff(stored.ticks).all()
    first, last = (start, end) if is_lone else (start + 1, end - 1)
    keys = new.channels.keys() & stored.channels.keys()
    ours, theirs = (
        _statements(each.take((each.ticks >= first) & (each.ticks <= last)), keys) for each in (new, stored)
    )
    return not np.isin(ours, theirs).all() and not np.isin(theirs, ours).all()


def _statements(readings: Readings, keys: Iterable[str]) -> np.ndarray:
    if not readings.reported:
        return signatures(readings, keys)
    stated = [signatures(readings, [key])[readings.reported[key]] for key in keys]
    return np.concatenate([np.zeros(0, np.uint64), *stated])
