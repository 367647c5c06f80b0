"""Many stretches of one log, searched and summed up at once."""

import numpy as np


class Spans:
    """Non-empty ranges [start, stop) of a log. Methods take an array with a value for each of `positions`."""

    def __init__(self, starts: np.ndarray, stops: np.ndarray) -> None:
        self.starts, self.stops, self.lengths = starts, stops, stops - starts
        self._offsets = np.cumsum(self.lengths) - self.lengths
        self.positions = np.arange(self.lengths.sum()) + self.each(starts - self._offsets)

    def each(self, values: np.ndarray) -> np.ndarray:
        """A span's value at each of its positions."""
        return np.repeat(values, self.lengths)

    def reduce(self, how: np.ufunc, values: np.ndarray) -> np.ndarray:
        return how.reduceat(values, self._offsets)

    def first(self, mask: np.ndarray) -> np.ndarray:
        """Each span's first position in the mask, or its stop if there is none."""
        return self.reduce(np.minimum, np.where(mask, self.positions, self.each(self.stops)))

    def last(self, mask: np.ndarray) -> np.ndarray:
        """Each span's last position in the mask, or start - 1 if there is none."""
        return self.reduce(np.maximum, np.where(mask, self.positions, self.each(self.starts - 1)))


def medians(table: np.ndarray) -> np.ndarray:
    """The lower median of each row, without its gaps."""
    ordered = np.sort(table)  # gaps sort last
    middle = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0) // 2
    return ordered[np.arange(len(ordered)), middle]


def split(starts: np.ndarray, stops: np.ndarray, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stretches, divided before each of the cuts that lies inside one."""
    if not len(cuts) or not len(starts):
        return starts, stops
    owner = starts.searchsorted(cuts) - 1
    inside = cuts[(owner >= 0) & (cuts < stops[owner])]
    return np.sort(np.append(starts, inside)), np.sort(np.append(stops, inside))
