"""Whether a fault in a raw log has lasted, or is a sensor's noise. Only readings that measure it count."""

import numpy as np

from mining.brakes.diagnosis.raw_logs.sampling import LONGEST_SILENCE, Sampling
from mining.engine.series import covered, runs

FEW_READINGS, FEW_SECONDS = 3, 2.0  # for a fault that is clear of the noise
MANY_READINGS, MANY_SECONDS, MOSTLY = 20, 90.0, 0.8  # for one that is not
MEMORY = 15.0  # seconds over which a sensor's noise may resemble itself
FEWEST, SAMPLE = 8, 2000  # measurements from which the noise is estimated
ROUNDING = 1e-6


def noise_of(values: np.ndarray, live: np.ndarray, sampling: Sampling, key: str) -> float:
    """The noise's standard deviation, from differences between measurements far enough apart to be independent.

    Neither wear nor the onset of a fault changes most such differences. `live` is where the channel is measured.
    """
    at = np.flatnonzero(live)
    if len(at) < FEWEST:
        return 0.0
    step = max(float(np.median(np.diff(sampling.seconds[at[:SAMPLE]]))), 1e-3)
    lag, every = int(np.clip(MEMORY / step, 1, len(at) // FEWEST)), len(at) // SAMPLE + 1
    earlier, later = at[:-lag:every], at[lag::every]
    differences = np.abs(values[later] - values[earlier])
    # From one run or stop to the next the brake itself differs, so compare within one wherever that is possible.
    if sampling.samples(key) is None:
        together = later - earlier == lag
    else:
        together = sampling.seconds[later] - sampling.seconds[earlier] < (lag + 0.5) * sampling.period(key)
    differences = np.sort(differences[together] if together.mean() > 0.25 else differences)
    spread = differences[len(differences) * 7 // 10] / 1.466  # 1.466 is that percentile for unit normal noise
    # A coarse sensor shows its noise as a flicker of the last digit.
    changes = np.abs(np.diff(values[at[:100_000]]))
    flicker = changes[changes > 0].min() / 2 if np.count_nonzero(changes) >= 6 else 0.0
    return float(max(spread, flicker))


class Measurements:
    """The readings that measure one fault. Methods take and return arrays with a value for each of them."""

    def __init__(self, positions: np.ndarray, sampling: Sampling, keys: list[str]) -> None:
        # A longer silence may be a jump of the clock.
        seconds = np.minimum(sampling.durations[positions], max(LONGEST_SILENCE, sampling.step))
        counts = np.ones(len(positions))
        if periods := [sampling.period(key) for key in keys if sampling.samples(key) is not None]:
            seconds = np.full(len(positions), max(periods))
        elif stated := [sampling.readings.reported[key] for key in keys if sampling.scan(key).on_change]:
            # A value that is only repeated counts by its time: as a reading a second, or a scan if that is slower.
            scan = max(1.0, *map(sampling.period, keys))
            counts = np.maximum(np.any([each[positions] for each in stated], axis=0), seconds / scan)
        self._seconds_before, self._counts_before = _totals(seconds), _totals(counts)

    def lasting(self, hits: np.ndarray, clear: np.ndarray) -> np.ndarray:
        """Which hits last: runs that stay clear of the noise for a while, or that fill most of a long window."""
        starts, stops = runs(hits)
        proof = _totals(self._for_a_while(clear))
        proven = proof[stops] > proof[starts]
        found = covered(starts[proven], stops[proven], len(hits))
        if proven.all():
            return found
        share, enough = self._share_lately(hits)
        return found | (hits & enough & (share >= MOSTLY))

    def sound(self, ruled_out: np.ndarray, clear: np.ndarray) -> np.ndarray:
        """Where the fault is gone. Noise around a threshold neither raises a fault nor clears it."""
        if not (ruled_out.all() or clear[ruled_out].all()):
            ruled_out = ruled_out & (clear | (self._share_lately(~ruled_out)[0] < 0.5))
        return self._for_a_while(ruled_out)

    def _for_a_while(self, mask: np.ndarray) -> np.ndarray:
        """The stretches of at least a few readings and seconds."""
        starts, stops = runs(mask)
        long = self._counts_before[stops] - self._counts_before[starts] >= FEW_READINGS - ROUNDING
        long &= self._seconds_before[stops] - self._seconds_before[starts] >= FEW_SECONDS - ROUNDING
        return covered(starts[long], stops[long], len(mask))

    def _share_lately(self, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mask's share of the long window that ends at each reading, and whether that window was full."""
        seconds, counts = self._seconds_before, self._counts_before
        by_time = seconds.searchsorted(seconds[1:] - MANY_SECONDS, "right")
        starts = np.minimum(by_time, counts.searchsorted(counts[1:] - MANY_READINGS, "right")) - 1
        marked, first = _totals(mask * np.diff(seconds)), np.maximum(starts, 0)
        return (marked[1:] - marked[first]) / np.maximum(seconds[1:] - seconds[first], ROUNDING), starts >= 0


def _totals(values: np.ndarray) -> np.ndarray:
    """The sum before each position, and then that of all."""
    return np.append(0, np.cumsum(values))
