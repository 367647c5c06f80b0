"""How much more a count varies because the same cranes are inspected again and again."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from mining.engine.signals.fleet import Fleet
from mining.engine.signals.model import Model

# Inspections that name no crane may be repeats that cannot be seen. Each counts as half of one.
CRANELESS_SPREAD = 2.0


class Persistence(NamedTuple):
    """How strongly cranes repeat their own results, over the whole fleet, for one outcome.

    `frailty` is the variance of a crane's own lasting log odds. `lingering` multiplies the variance of its single
    inspections, and is above 1 where a defect stays from one to the next.
    """

    frailty: float
    lingering: float

    def spread(self, variance: ArrayLike, clumped: ArrayLike, craneless: ArrayLike) -> np.ndarray:
        """The design effect of a sum with this variance, of which `craneless` is from inspections with no crane.

        `clumped` is the sum over cranes of the square of how much the sum moves with the crane's log odds.
        """
        spread = np.maximum(self.lingering + self.frailty * np.divide(clumped, variance), 1)
        return spread + (CRANELESS_SPREAD - 1) * np.divide(craneless, variance)


def row_values(model: Model, by_cell: np.ndarray) -> np.ndarray:
    """Each row's value from its cell's, or 0 where the item was not tested."""
    values = by_cell.take(model.layout.cell)
    values *= model.outcome.tested
    return values


# A model that passes its test is then screened, and both need this.
_measured: WeakKeyDictionary[Model, Persistence] = WeakKeyDictionary()


def persistence(fleet: Fleet, model: Model) -> Persistence:
    if model not in _measured:
        _measured[model] = _persistence(fleet, model)
    return _measured[model]


def _persistence(fleet: Fleet, model: Model) -> Persistence:
    """From how much the cranes' totals vary, and how much their later halves differ from their earlier ones."""
    chance = row_values(model, model.chance.astype(np.float32))
    (early, late), (early_weight, late_weight) = map(
        fleet.by_half, (model.outcome.found - chance, chance * (1 - chance))
    )
    weight = early_weight + late_weight
    balance = early_weight * late_weight / np.maximum(weight, 1e-12)
    drift = (late * early_weight - early * late_weight) / np.maximum(weight, 1e-12)
    # One defect's worth of prior, for fleets in which hardly a crane recurs.
    lingering = (np.square(drift).sum() + 1) / (balance.sum() + 1)
    unexplained = np.square(early + late).sum() - lingering * weight.sum()
    return Persistence(max(float(unexplained / (np.square(weight).sum() + 1e-12)), 0), float(lingering))


def usual_spread(fleet: Fleet, usual: Persistence, contrast: np.ndarray, weights: np.ndarray) -> float:
    """The design effect of a weighted sum of results, if its cranes are as persistent as the fleet's."""
    weighted = contrast * weights
    clumped, craneless = np.square(fleet.by_crane(weighted)).sum(), fleet.is_craneless
    return float(usual.spread(max(weighted @ contrast, 1e-12), clumped, weighted[craneless] @ contrast[craneless]))


def own_spread(fleet: Fleet, scores: np.ndarray, cranes: int) -> float:
    """The design effect that the group's own cranes show. It sees one crane that carries the evidence."""
    independent = max(scores @ scores, 1e-12)
    return float(max(np.square(fleet.by_crane(scores)).sum() / independent * cranes / max(cranes - 1, 1), 1))
