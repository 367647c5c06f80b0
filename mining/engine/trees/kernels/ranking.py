"""Turning numbers into ranks."""

import math

import numpy as np

from mining.engine.kernels import kernel
from mining.engine.trees.kernels.layout import Array


@kernel
def rank(numbers: Array, order: Array) -> tuple[Array, Array]:
    """Returns each number's rank (-1 if not finite), and the sorted distinct numbers. `order` sorts `numbers`."""
    positions, distinct = np.empty(len(numbers), np.int32), np.empty(len(numbers), np.float64)
    found = 0
    for row in order:
        number = numbers[row]
        if not math.isfinite(number):
            positions[row] = -1
            continue
        if found == 0 or number != distinct[found - 1]:
            distinct[found] = number
            found += 1
        positions[row] = found - 1
    return positions, distinct[:found]
