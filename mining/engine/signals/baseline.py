"""What type, age and period lead one to expect: the columns of a logistic model, and the prior on each.

Inspections that are alike in all of these share a cell, and the model is fitted to the cells' counts.
"""

import numpy as np
from scipy import linalg, sparse

from mining.engine.signals.fleet import Fleet
from mining.engine.signals.groups import compact

MOST_TYPES = 40  # rarer ones count as one
# Age has a level for each year, and for each five years from the age of 30.
AGE_EDGES = np.array([*range(1, 30), *range(30, 65, 5)])
MIDDLE_AGE = 12

# Standard deviations of the priors, in log odds.
FREE = 3.0
AGE_BEND = 0.03  # from one year's slope to the next: small fleets get a line, and large ones any curve
TYPE_SLOPE = 0.03  # a type's own ageing in a year
# A period of the whole fleet. A lasting change of the whole fleet outgrows it, and so can be a signal.
PERIOD = 0.15
# The odds of any defect grow a little faster than the defects that the form gave a chance to find.
EXPOSURE_POWER, EXPOSURE_DOUBT, EXPOSURE_STEP = 1.2, 0.5, 0.08


class Baseline:
    """`cell` has each row's cell. `matrix` has a row for each cell, and `penalty` is the priors' precision.

    With `by_exposure`, which is for any defect, it also allows for which items each inspection tested.
    """

    def __init__(self, fleet: Fleet, *, by_exposure: bool = False) -> None:
        kind, types = _types(fleet.type)
        years, periods = len(AGE_EDGES) + 2, len(fleet.period_starts) + 1
        is_ageless = np.isnan(fleet.age)
        year = np.where(is_ageless, years - 1, np.searchsorted(AGE_EDGES, np.nan_to_num(fleet.age), side="right"))
        steps, exposures = _exposure_steps(fleet) if by_exposure else (0, np.zeros(1))
        shape = (types, years, periods, len(exposures))
        self.cell, cells = compact(np.ravel_multi_index((kind, year, fleet.period, steps), shape), int(np.prod(shape)))
        kind, year, period, step = np.unravel_index(cells, shape)
        is_ageless, exposure = year == years - 1, exposures[step]
        older = np.where(is_ageless, 0, year - MIDDLE_AGE)
        self.offset = EXPOSURE_POWER * exposure

        # Each cell has one column in each block: its place there, its value, and the block's precision.
        blocks = [
            (0 * kind, 1.0, _independent([FREE**2])),
            (kind + types * is_ageless, 1.0, _independent([FREE] * 2 * types)),
            (np.where(is_ageless, 0, year), ~is_ageless, _smooth(years - 1)),
            (kind, older, _independent([TYPE_SLOPE] * types)),
            (period, 1.0, _independent([FREE] + [PERIOD] * (periods - 1))),
        ]
        if by_exposure:
            blocks += [
                (0 * kind, exposure, _independent([EXPOSURE_DOUBT])),
                (kind, exposure, _independent([EXPOSURE_DOUBT / 2] * types)),
                (0 * kind, exposure * older, _independent([TYPE_SLOPE])),
            ]
        self.penalty = linalg.block_diag(*(precision for _, _, precision in blocks))
        self.width = len(self.penalty)
        firsts = np.cumsum([0] + [len(precision) for _, _, precision in blocks[:-1]])
        self.period, self.period_columns = period, firsts[4] + np.arange(periods)
        columns = np.column_stack([place for place, _, _ in blocks]) + firsts
        values = np.column_stack([np.broadcast_to(value, len(cells)) for _, value, _ in blocks]).astype(float)
        self.matrix = _by_cell(values, columns, self.width)
        self.transposed = self.matrix.T
        left, right = np.triu_indices(len(blocks))
        products = values[:, left] * values[:, right] * np.where(left == right, 0.5, 1)
        self._products = _by_cell(products, columns[:, left] * self.width + columns[:, right], self.width**2).T

    def __len__(self) -> int:
        return len(self.offset)

    def information(self, weights: np.ndarray) -> np.ndarray:
        """X'WX, for a weight on each cell."""
        half = (self._products @ weights).reshape(self.width, self.width)
        return half + half.T


def _types(codes: np.ndarray) -> tuple[np.ndarray, int]:
    """The types renumbered from the commonest, and how many there are. "Unknown" counts as a type."""
    sizes = np.bincount(codes + 1)
    rank = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), MOST_TYPES)
    return rank[codes + 1], int(rank[sizes > 0].max()) + 1


def _exposure_steps(fleet: Fleet) -> tuple[np.ndarray, np.ndarray]:
    """Each row's step, and each step's log of exposure over the average."""
    steps = np.rint(np.log(np.maximum(fleet.exposure, 0.05)) / EXPOSURE_STEP).astype(int)
    return steps - steps.min(), np.arange(steps.min(), steps.max() + 1) * EXPOSURE_STEP


def _independent(deviations: list[float]) -> np.ndarray:
    return np.diag(1 / np.square(deviations))


def _smooth(levels: int) -> np.ndarray:
    bends = np.diff(np.eye(levels), 2, axis=0)
    return bends.T @ bends / AGE_BEND**2 + np.eye(levels) / (levels * FREE**2)


def _by_cell(values: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
    ends = np.arange(len(values) + 1) * values.shape[1]
    return sparse.csr_array((values.ravel(), columns.ravel(), ends), shape=(len(values), width))
