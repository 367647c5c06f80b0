from itertools import pairwise

import numpy as np


def lists_by(owners: np.ndarray, values: list, count: int) -> list[list]:
    """A list of values for each owner from 0 to `count`. `owners` is sorted, and has one entry for each value."""
    return [values[start:stop] for start, stop in pairwise(np.searchsorted(owners, np.arange(count + 1)).tolist())]
