"""One outcome's expected values: the baseline, and a coefficient for each set of rows that has been set apart."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import lapack

from mining.engine.signals.baseline import Baseline
from mining.engine.signals.fleet import Outcome
from mining.engine.signals.groups import compact

# The prior on a coefficient, in log odds. It keeps that of a group with no defect at all finite.
COEFFICIENT_DEVIATION = 4.0
MOST_STEPS, LONGEST_STEP = 40, 3.0
SETTLED = 1e-3  # in deviance


@dataclass(frozen=True, eq=False)
class Layout:
    """The baseline's cells, split until each is wholly in or out of every set.

    `cell` has each row's cell, and `base` each cell's baseline cell. `marks` has a mask of cells for each of `names`.
    """

    baseline: Baseline
    cell: np.ndarray
    base: np.ndarray
    names: tuple[Hashable, ...]
    marks: np.ndarray

    @classmethod
    def of(cls, baseline: Baseline) -> Self:
        return cls(baseline, baseline.cell, np.arange(len(baseline)), (), np.empty((0, len(baseline)), bool))

    def adding(self, sets: Mapping[Hashable, np.ndarray]) -> "Layout":
        cell, base, names, marks = self.cell, self.base, self.names, self.marks
        for name, mask in sets.items():
            if name not in names:
                cell, split = compact(cell * 2 + mask, 2 * len(base))
                base, names = base[split // 2], (*names, name)
                marks = np.vstack([marks.take(split // 2, axis=1), split % 2 == 1])
        return Layout(self.baseline, cell, base, names, marks)

    def dropping(self, names: Collection[Hashable]) -> "Layout":
        kept = [number for number, name in enumerate(self.names) if name not in names]
        return replace(self, names=tuple(self.names[number] for number in kept), marks=self.marks[kept])

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """X b, for each cell."""
        width = self.baseline.width
        product = (self.baseline.matrix @ coefficients[:width])[self.base]
        for coefficient, cells in zip(coefficients[width:], self._cells, strict=True):
            product[cells] += coefficient
        return product

    def sums(self, values: np.ndarray) -> np.ndarray:
        """X'v, for a value in each cell."""
        return np.concatenate(
            [self.baseline.transposed @ self._by_base(values), [values[each].sum() for each in self._cells]]
        )

    def information(self, weights: np.ndarray) -> np.ndarray:
        width = self.baseline.width
        information = np.empty((width + len(self.names),) * 2)
        information[:width, :width] = self.baseline.information(self._by_base(weights))
        if self.names:
            by_base = [np.bincount(self.base[each], weights[each], len(self.baseline)) for each in self._cells]
            information[:width, width:] = self.baseline.transposed @ np.column_stack(by_base)
            information[width:, :width] = information[:width, width:].T
            information[width:, width:] = [self.marks.take(each, axis=1) @ weights[each] for each in self._cells]
        return information

    def penalty(self) -> np.ndarray:
        width = self.baseline.width
        penalty = np.eye(width + len(self.names)) / COEFFICIENT_DEVIATION**2
        penalty[:width, :width] = self.baseline.penalty
        return penalty

    @cached_property
    def _cells(self) -> list[np.ndarray]:
        """Most sets are small, so only their own cells are visited."""
        return [np.flatnonzero(mark) for mark in self.marks]

    def _by_base(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.base, values, len(self.baseline))


class Model:
    """Fitted by Newton's method. `found`, `tested`, `log_odds` and `chance` have a value for each cell."""

    found: np.ndarray
    tested: np.ndarray
    chance: np.ndarray
    deviance: float

    def __init__(self, layout: Layout, outcome: Outcome, start: "Model | None" = None) -> None:
        self.layout, self.outcome = layout, outcome
        if start and start.layout.cell is layout.cell and start.outcome is outcome:
            self.found, self.tested = start.found, start.tested
        else:
            states = layout.cell * 3 + (outcome.found.view(np.int8) + outcome.tested)
            counts = np.bincount(states, minlength=3 * len(layout.base)).astype(float)
            self.found, self.tested = counts[2::3].copy(), counts[1::3] + counts[2::3]
        self._penalty, self._offset = layout.penalty(), layout.baseline.offset[layout.base]
        self._fit(self._first_guess(start))

    def mark(self, name: Hashable) -> np.ndarray:
        return self.layout.marks[self.layout.names.index(name)]

    def coefficient(self, name: Hashable) -> float:
        return float(self.coefficients[self.layout.baseline.width + self.layout.names.index(name)])

    def log_odds_without(self, names: Collection[Hashable]) -> np.ndarray:
        """For each cell, had these sets been like the rest. Nothing is fitted again."""
        return self.log_odds - sum(self.coefficient(name) * self.mark(name) for name in names)

    def variance(self, contrast: Mapping[Hashable, float]) -> float:
        """The variance of a weighted sum of coefficients, if the inspections were independent."""
        weights = np.zeros(len(self.coefficients))
        weights[self.layout.baseline.width :] = [contrast.get(name, 0) for name in self.layout.names]
        return float(weights @ self.solve(weights))

    def solve(self, vector: np.ndarray) -> np.ndarray:
        """The inverse of the information matrix, times `vector`."""
        return lapack.dpotrs(self._factor, vector)[0]

    @cached_property
    def weights(self) -> np.ndarray:
        """The variance of one inspection of each cell."""
        return self.chance * (1 - self.chance)

    def _first_guess(self, start: "Model | None") -> np.ndarray:
        guess, width = np.zeros(len(self._penalty)), self.layout.baseline.width
        if start:
            guess[:width] = start.coefficients[:width]
            guess[width:] = [start.coefficient(name) if name in start.layout.names else 0 for name in self.layout.names]
        else:
            guess[0] = np.log((self.found.sum() + 0.5) / (self.tested.sum() - self.found.sum() + 0.5))
        return guess

    def _fit(self, guess: np.ndarray) -> None:
        self._move_to(guess)
        for _ in range(MOST_STEPS):
            information = self.layout.information(self.tested * self.chance * (1 - self.chance)) + self._penalty
            self._factor = lapack.dpotrf(information, clean=False)[0]
            slope = self.layout.sums(self.found - self.tested * self.chance) - self._penalty @ self.coefficients
            step, here, before = self.solve(slope), self.coefficients, self.deviance
            if step @ slope < SETTLED:
                return
            step *= min(1, LONGEST_STEP / np.abs(step).max())
            for halvings in range(MOST_STEPS):
                self._move_to(here + step / 2**halvings)
                if self.deviance <= before:
                    break

    def _move_to(self, coefficients: np.ndarray) -> None:
        self.coefficients = coefficients
        self.log_odds = np.clip(self.layout.times(coefficients) + self._offset, -30, 30)
        odds = np.exp(self.log_odds)
        self.chance = odds / (1 + odds)
        loss = (self.tested * np.log1p(odds) - self.found * self.log_odds).sum()
        self.deviance = float(2 * loss + coefficients @ self._penalty @ coefficients)
