"""Many lists of numbers in two arrays."""

from typing import NamedTuple, Self

import numpy as np

from mining.engine.kernels import kernel


class Lists(NamedTuple):
    """List `n` is `values[starts[n] : starts[n + 1]]`. Values are unsigned, which spares kernels a test per look-up."""

    starts: np.ndarray
    values: np.ndarray

    @classmethod
    def with_room(cls, sizes: np.ndarray) -> Self:
        starts = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        return cls(starts, np.empty(starts[-1], np.uint32))

    def inverted(self, size: int) -> "Lists":
        """For each value below `size`, the lists that hold it, in order."""
        inverse = Lists(np.zeros(size + 1, np.int64), np.empty(len(self.values), np.uint32))
        _invert(self, inverse)
        return inverse


@kernel
def _invert(lists: Lists, inverse: Lists) -> None:
    starts, values = inverse
    for value in lists.values:
        starts[value] += 1
    for value in range(1, len(starts)):
        starts[value] += starts[value - 1]
    # Each start now marks its list's end, and walks back as the list is filled.
    for number in range(len(lists.starts) - 2, -1, -1):
        for value in lists.values[lists.starts[number] : lists.starts[number + 1]]:
            starts[value] -= 1
            values[starts[value]] = number
