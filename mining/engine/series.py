"""Columns of numbers in the order they were measured: runs, gaps, spikes, stuck stretches and thinning."""

import numpy as np

SPIKE_SIGMAS = 8
SHORTEST_STUCK = 30
LONGEST_FILLED_GAP = 5


def runs(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and the (exclusive) stop of each stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def covered(starts: np.ndarray, stops: np.ndarray, length: int) -> np.ndarray:
    """The mask of stretches that do not overlap: the inverse of `runs`."""
    steps = np.zeros(length + 1, np.int8)
    steps[starts] += 1
    steps[stops] -= 1
    return steps[:-1].cumsum(dtype=np.int8) > 0


def robust_spread(values: np.ndarray) -> float:
    """The median absolute deviation, scaled to equal the standard deviation of a normal sample."""
    return float(1.4826 * np.median(np.abs(values - np.median(values)))) if len(values) else 0.0


def autocorrelation(values: np.ndarray) -> float:
    """How far each value resembles the one before, from -1 to 1. The values have no gaps."""
    centred = values - values.mean() if len(values) else values
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total > 0 else 0.0


def effective_size(values: np.ndarray) -> float:
    """How many independent values these are worth, were they a first-order autoregression."""
    likeness = max(autocorrelation(values), 0)
    return len(values) * (1 - likeness) / (1 + likeness)


def is_serial(values: np.ndarray) -> bool:
    """Whether neighbours say something about a value, as they do not in a table of unrelated readings."""
    known = values[~np.isnan(values)]
    return len(known) >= 20 and autocorrelation(np.clip(known, *np.percentile(known, [1, 99]))) > 0.5


def spikes(values: np.ndarray) -> np.ndarray:
    """Lone values far from both their neighbours, which agree. A step, or a peak two readings wide, is none."""
    known = np.flatnonzero(~np.isnan(values))
    found = np.zeros(len(values), bool)
    steps = np.diff(values[known])
    moving = steps[steps != 0]
    if len(moving) < 10:
        return found
    rise, fall = steps[:-1], -steps[1:]
    height = np.minimum(np.abs(rise), np.abs(fall))
    usual = 1.4826 * np.median(np.abs(moving))
    found[known[1:-1]] = (height > SPIKE_SIGMAS * usual) & (np.abs(rise - fall) < height / 2)
    return found


def stuck(values: np.ndarray) -> np.ndarray:
    """Long stretches of exactly one value, in a channel that elsewhere changes too often for that to be chance."""
    known = np.flatnonzero(~np.isnan(values))
    found = np.zeros(len(values), bool)
    starts, stops = runs(np.diff(values[known]) == 0)
    repeats = stops - starts
    long = repeats >= SHORTEST_STUCK
    elsewhere = len(known) - 1 - repeats[long].sum()
    if elsewhere < SHORTEST_STUCK:
        return found
    chance_of_repeat = repeats[~long].sum() / elsewhere
    # Zero is where a speed or a pressure rests.
    frozen = long & (chance_of_repeat < 0.5) & (values[known[starts]] != 0)
    found[known] = covered(starts[frozen] + 1, stops[frozen] + 1, len(known))
    return found


def fill_short_gaps(values: np.ndarray) -> np.ndarray:
    """A copy with each short gap bridged by a straight line. Long gaps, and gaps at either end, stay."""
    missing = np.isnan(values)
    starts, stops = runs(missing)
    short = (stops - starts <= LONGEST_FILLED_GAP) & (starts > 0) & (stops < len(values))
    filled = values.copy()
    if short.any():
        wanted, known = np.flatnonzero(covered(starts[short], stops[short], len(values))), np.flatnonzero(~missing)
        filled[wanted] = np.interp(wanted, known, values[known])
    return filled


def bucket_starts(length: int, buckets: int) -> np.ndarray:
    """Where each of at most `buckets` nearly equal stretches begins."""
    count = min(length, buckets)
    return np.arange(count) * length // max(count, 1)


def envelope(values: np.ndarray, buckets: int) -> np.ndarray:
    """[bucket, (lowest, highest)], NaN for a bucket of gaps. A chart of these hides no peak."""
    starts = bucket_starts(len(values), buckets)
    return np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)])
