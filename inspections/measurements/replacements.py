"""Where each series starts afresh, because its part was replaced. No Django."""

from typing import NamedTuple

import numpy as np
import pandas as pd

# Shares of the allowance, the way from new to the limit. Between them the noise decides what a jump is.
SMALLEST_JUMP, CERTAIN_JUMP = 0.2, 0.5
FEWEST_STEPS = 4  # that show the noise
_MAD_TO_DEVIATION = 1.4826


class Jumps(NamedTuple):
    is_replacement: np.ndarray
    is_stray: np.ndarray


def find_jumps(part: np.ndarray, days: np.ndarray, worn: np.ndarray, allowance: np.ndarray) -> Jumps:
    """Points go by `part` and day, and `worn` is how far each is from new, towards the limit.

    A replacement is a step back that undoes at least half of the wear. A lone value that its neighbours contradict is
    a stray, and neither the step to it nor the one from it is a replacement.
    """
    has_step = np.diff(part, prepend=-1) == 0
    steps = np.where(has_step, np.diff(worn, prepend=0), np.nan)
    gaps = np.maximum(np.diff(days, prepend=0), 1)
    onward = np.where(steps > -SMALLEST_JUMP * allowance, steps, np.nan)
    usual = np.maximum(_median_by(part, onward / gaps), 0) * gaps
    noise = _MAD_TO_DEVIATION * _median_by(part, np.abs(onward - usual))
    noise[np.bincount(part, np.isfinite(onward))[part] < FEWEST_STEPS] = 0
    tolerance = np.clip(4 * noise, SMALLEST_JUMP * allowance, CERTAIN_JUMP * allowance)

    falls, leaps = steps < -tolerance, steps > tolerance + 2 * usual
    across = steps + _next(steps, np.nan)
    is_stray = ((leaps & _next(falls, False)) | (falls & _next(leaps, False))) & (across > -tolerance)
    # Of two neighbours that both look stray, the second is only the way back from the first.
    is_stray &= ~_previous(is_stray, False)
    undoes_half = worn < _previous(worn, np.nan) / 2
    return Jumps(falls & undoes_half & ~is_stray & ~_previous(is_stray, False), is_stray)


def _median_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    return pd.Series(values).groupby(groups).transform("median").fillna(0).to_numpy()


def _next(values: np.ndarray, last: float) -> np.ndarray:
    return np.append(values, last)[1:]


def _previous(values: np.ndarray, first: float) -> np.ndarray:
    return np.append(first, values)[:-1]
