"""The test of one term: how much better the model fits with it, weakened for small counts and repeat cranes."""

import math
from functools import cached_property

import numpy as np
from scipy.special import expit

from mining.engine.signals import overdispersion, p_values
from mining.engine.signals.groups import LEAST_CRANES
from mining.engine.signals.model import Model
from mining.engine.signals.periods import NO_MONTH
from mining.engine.signals.search_space import Space, Term

# With enough inspections any trifle is significant. These are ratios of defects per inspection, up or down.
LEAST_RATIO, LEAST_ANY_RATIO = 1.5, 1.35
# The ratio must also be beyond this one by so many standard errors.
SURE_RATIO, SURE_Z = 1.2, 2.0
# A change must also move the plain count by this ratio.
LEAST_CHANGE = 1.12
LEAST_CRANES_FOUND = 3
# Descriptions cannot be told apart while one makes the records less than twenty times as likely as the other.
ALIKE_DEVIANCE = 6.0
# A difference remains once other inspections are left out if it keeps this z and this ratio.
REMAINING_Z, REMAINING_RATIO = 2.5, 1.15


class Trial:
    """`fitted` has the term, and `null` is the same model without it."""

    def __init__(self, space: Space, fitted: Model, term: Term) -> None:
        self.space, self.fitted, self.term, self.outcome = space, fitted, term, fitted.outcome

    def z_without(self, left_out: np.ndarray) -> float:
        """Of the same test with these inspections left out. It is 0 if little or nothing is left of the difference."""
        rest = Trial(self.space, Model(self.fitted.layout, self.outcome.without(left_out), self.fitted), self.term)
        if not len(rest.rows) or rest.sign != self.sign or abs(rest.effect) < math.log(REMAINING_RATIO):
            return 0.0
        return math.sqrt(rest.evidence)

    def remains_without(self, left_out: np.ndarray) -> bool:
        return self.z_without(left_out) > REMAINING_Z

    def is_as_likely_as(self, other: "Trial") -> bool:
        return self.fitted.deviance - other.fitted.deviance < ALIKE_DEVIANCE * other.spreads[0]

    @cached_property
    def null(self) -> Model:
        return Model(self.fitted.layout.dropping([self.term]), self.outcome, self.fitted)

    @cached_property
    def rows(self) -> np.ndarray:
        """The inspections that the term covers, and that tested the item."""
        return np.flatnonzero(self.space.mask(self.term) & self.outcome.tested)

    @cached_property
    def observed(self) -> int:
        return int(self._total(self.fitted.found))

    @cached_property
    def expected(self) -> float:
        return self.total_at(-self.fitted.coefficient(self.term))

    def total_at(self, shift: float) -> float:
        """The expected count in the term's rows, with `shift` added to their fitted log odds."""
        return self._total(self.fitted.tested * expit(self.fitted.log_odds + shift))

    @property
    def sign(self) -> int:
        return 1 if self.fitted.coefficient(self.term) > 0 else -1

    @cached_property
    def effect(self) -> float:
        """The log of observed over expected, with both converted to defects per inspection."""
        tested = self._total(self.fitted.tested)
        return float(p_values.hazard(self.observed, tested) - p_values.hazard(self.expected, tested))

    @cached_property
    def cranes(self) -> int:
        return self.space.fleet.cranes_among(self.rows)

    @cached_property
    def cranes_found(self) -> int:
        return self.space.fleet.cranes_among(self.rows[self.outcome.found[self.rows]])

    @property
    def deviance(self) -> float:
        """How much the term lowers the deviance: its evidence, if the inspections were many and independent."""
        return max(self.null.deviance - self.fitted.deviance, 0)

    @cached_property
    def evidence(self) -> float:
        """The deviance (like z squared), allowing for repeat cranes in the more cautious of two ways."""
        null, inside = self.null, self.fitted.mark(self.term)
        expected, variance = self._total(null.tested * null.chance), self._total(null.tested * null.weights)
        share = 1 - float((null.tested * null.weights * inside * self._contrast).sum()) / max(variance, p_values.TINY)
        excess, (usual, own) = self.observed - expected, self.spreads
        excesses = np.array([excess, *[p_values.nearer_by_half(excess)] * 2])
        plain, clumped, corrected = p_values.table_deviance(
            excesses, expected, variance, share, np.array([1, usual, 1])
        )
        return float(self.deviance * min(clumped, corrected / own) / max(plain, p_values.TINY))

    @cached_property
    def spreads(self) -> tuple[float, float]:
        """The design effect by the whole fleet's persistence, and by that of the group's own cranes."""
        fleet, contrast = self.space.fleet, overdispersion.row_values(self.null, self._contrast)
        cell, usual = self.null.layout.cell, overdispersion.persistence(fleet, self.fitted)
        scores = contrast * (self.outcome.found - self.fitted.chance.take(cell))
        return (
            overdispersion.usual_spread(fleet, usual, contrast, self.null.weights.take(cell)),
            overdispersion.own_spread(fleet, scores, self.cranes),
        )

    @cached_property
    def error(self) -> float:
        """The standard error of the coefficient."""
        return math.sqrt(self.fitted.variance({self.term: 1}) * max(self.spreads))

    @cached_property
    def log_p(self) -> float:
        """The log of p, corrected for the whole search."""
        return float(p_values.log_p(self.evidence)) + self.space.cost(self.outcome.item, self.term)

    @property
    def is_significant(self) -> bool:
        needed = self.space.needed(self.outcome.item, self.term)
        if self.deviance < needed or self.cranes < LEAST_CRANES or self.evidence < needed:
            return False
        return self.sign < 0 or self.cranes_found >= LEAST_CRANES_FOUND

    @property
    def is_large(self) -> bool:
        # Where nearly every inspection finds something, an old fleet's 93% turning into 97% is no news.
        if self.term.since is not None and 1 / LEAST_CHANGE < self.observed / self.expected < LEAST_CHANGE:
            return False
        return bool(is_large(self.outcome.item, self.sign * self.effect, self.evidence))

    @property
    def is_plain_to_see(self) -> bool:
        """Whether the difference also shows without the related terms. If not, the group merely lags behind one.

        For example, a rate that rose less than the rest is not falling, and the better part of a bad group is not low.
        """
        model, term = self.fitted, self.term
        others = [each for each in model.layout.names if isinstance(each, Term) and each != term]
        if term.since is None:
            others = [each for each in others if set(each.key) < set(term.key)]
        else:
            others = [each for each in others if each.since not in (None, NO_MONTH) and each.key != term.key]
        expected = self._total(model.tested * expit(model.log_odds_without([term, *others])))
        return self.sign * (self.observed - expected) > 0

    @cached_property
    def _contrast(self) -> np.ndarray:
        """For each cell, the residual of the term's 0/1 indicator after regressing it on the rest of the model."""
        null, inside = self.null, self.fitted.mark(self.term)
        return inside - null.layout.times(null.solve(null.layout.sums(null.tested * null.weights * inside)))

    def _total(self, by_cell: np.ndarray) -> float:
        return float((by_cell * self.fitted.mark(self.term)).sum())


def is_large(item: str | None, size: float | np.ndarray, evidence: float | np.ndarray) -> np.ndarray:
    """Whether a ratio is large enough to report, and clearly beyond `SURE_RATIO`. `size` is its absolute log."""
    is_sure = np.sqrt(evidence) * (size - math.log(SURE_RATIO)) >= SURE_Z * size
    return is_sure & (size >= math.log(LEAST_ANY_RATIO if item is None else LEAST_RATIO))
