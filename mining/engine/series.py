"""Columns of numbers in the order they were measured: runs, gaps, spikes, stuck stretches and thinning."""

import numpy as np

SPIKE_SIGMAS = 8
SHORTEST_STUCK = 30
FEWEST_RETURNS = 3  # to exactly one value; a sensor freezes at a new one each time
SAME_LEVEL = 0.02  # of a channel's range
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


def stuck(values: np.ndarray, reported: np.ndarray | None = None) -> np.ndarray:
    """Long stretches of exactly one value, in a channel that elsewhere changes too often for that to be chance.

    Where a historian `reported` only some values, the repeats between them are no evidence.
    """
    present = ~np.isnan(values)
    known = np.flatnonzero(present if reported is None else present & reported)
    stated = values[known]
    starts, stops = runs(np.diff(stated) == 0)
    repeats = stops - starts
    long = repeats >= SHORTEST_STUCK
    elsewhere = len(known) - 1 - repeats[long].sum()
    if not long.any() or elsewhere < SHORTEST_STUCK or repeats[~long].sum() >= elsewhere / 2:
        return np.zeros(len(values), bool)
    starts, stops = starts[long], stops[long]
    frozen = ~_working_levels(stated, starts, stops)
    return covered(known[starts[frozen]] + 1, known[stops[frozen]] + 1, len(values)) & present


def _working_levels(values: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """Which constant stretches are real working levels (rest, full speed, creep) rather than a stuck sensor."""
    levels, (lowest, highest) = values[firsts], np.percentile(values, [1, 99])
    near, ordered = SAME_LEVEL * (highest - lowest), np.sort(levels)
    equal, similar = (
        ordered.searchsorted(levels + by, "right") - ordered.searchsorted(levels - by) for by in (0, near)
    )
    (moved_in, ramped_in), (moved_out, ramped_out) = _travel(values, firsts, -1), _travel(values, lasts, 1)
    # A log may begin or end at full speed, but a level that lasts to its end from halfway up a ramp is frozen.
    extreme = (levels <= lowest + near) | (levels >= highest - near)
    cut_in, cut_out = extreme & (firsts == 0), extreme & (lasts == len(values) - 1)
    returned_to = (equal >= FEWEST_RETURNS) | ((similar > 1) & (moved_in | cut_in) & (moved_out | cut_out))
    return (levels == 0) | returned_to | ((ramped_in | cut_in) & (ramped_out | cut_out))


def _travel(values: np.ndarray, ends: np.ndarray, direction: int) -> tuple[np.ndarray, np.ndarray]:
    """Two masks: whether the values beyond each end move steadily (unlike noise), and also start without a jump."""
    steps = np.diff(values.take(ends[:, None] + direction * np.arange(SHORTEST_STUCK), mode="clip"))
    sizes = np.abs(steps)
    moved = np.abs(steps.cumsum(axis=1)).max(axis=1) > sizes.sum(axis=1) / 3
    return moved, moved & (sizes[:, 0] <= 3 * sizes[:, 1:].max(axis=1))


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
