"""The caller's frames as arrays, with each crane's inspections together and in order of time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mining.engine.signals.periods import NO_MONTH, day_stamps, month_numbers, period_starts

TYPE, AGE, INSPECTOR = "equipment_type", "age", "inspector"
ANY_DEFECT = "any_defect"
# The result of an item that was looked at, in a record that would not have named it.
UNNAMED = -1

Members = Callable[[str, str], Sequence[str]]


def signers(grouping: str, value: str) -> list[str]:
    """The default `members`: a cell such as "Li; Wang" of inspectors who signed together stands for each of them."""
    return value.split("; ") if grouping == INSPECTOR else [value]


class Outcome(NamedTuple):
    """Masks over the rows, for an item or with None for any defect. Whatever was found was tested."""

    item: str | None
    found: np.ndarray
    tested: np.ndarray

    def without(self, rows: np.ndarray) -> "Outcome":
        return Outcome(self.item, self.found & ~rows, self.tested & ~rows)


class Fleet:
    """`order` has each row's position in the caller's frames. An inspection that names no crane is one of its own."""

    def __init__(self, inspections: pd.DataFrame, results: pd.DataFrame, groups: pd.DataFrame | None) -> None:
        groups = inspections[[]] if groups is None else groups
        if not len(inspections) == len(results) == len(groups):
            raise ValueError("The inspections, their results and their groups must have the same rows.")
        if not results.columns.is_unique or not groups.columns.is_unique:
            raise ValueError("No item or grouping may stand twice.")
        self.size = len(inspections)
        given = inspections.reindex(columns=["crane", "date", TYPE, AGE])
        crane, days = pd.factorize(given["crane"])[0], day_stamps(given["date"])
        month = month_numbers(days)
        self.order = np.argsort(crane.astype(np.int64) * 2**21 + (month - NO_MONTH), kind="stable")

        self.is_craneless = crane[self.order] < 0
        is_first = (np.diff(crane[self.order], prepend=-2) != 0) | self.is_craneless
        self.crane, self.crane_starts = np.cumsum(is_first, dtype=np.int32) - 1, np.flatnonzero(is_first)
        self.day, self.month = days[self.order], month[self.order]
        self.period_starts = period_starts(self.month)
        # Period 0 has the undated.
        self.period = np.searchsorted(self.period_starts, self.month, side="right").astype(np.int32)
        self.type = pd.factorize(given[TYPE])[0][self.order]
        age = given[AGE].to_numpy(dtype=float, na_value=np.nan)[self.order]
        self.age = np.where(np.isfinite(age) & (age >= 0), age, np.nan)
        self.groups = groups

        self._unnamed: dict[str | None, np.ndarray] = {}
        self.items = {str(item): self._outcome(str(item), results[item]) for item in results.columns}
        self.any_defect = self._any_defect(inspections)

    def outcome(self, item: str | None) -> Outcome:
        if item is not None and item not in self.items:
            raise ValueError(f"The results have no item {item!r}.")
        return self.any_defect if item is None else self.items[item]

    @cached_property
    def has_only_findings(self) -> bool:
        """Whether every inspection found something. One item's share then falls when another's rises."""
        return bool(self.any_defect.found.all())

    def by_crane(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.crane_starts)

    def cranes_among(self, rows: np.ndarray) -> int:
        """`rows` are positions, in rising order."""
        return int(np.count_nonzero(np.diff(self.crane[rows], prepend=-1)))

    def by_half(self, values: np.ndarray) -> np.ndarray:
        """Two rows: the sums over the earlier and over the later half of each crane's inspections."""
        starts, has_two = self._halves
        sums = np.add.reduceat(values, starts).reshape(-1, 2).T.astype(float)
        sums[0] *= has_two
        return sums

    @cached_property
    def _halves(self) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.diff(self.crane_starts, append=self.size)
        return np.column_stack([self.crane_starts, self.crane_starts + sizes // 2]).ravel(), sizes > 1

    @cached_property
    def exposure(self) -> np.ndarray:
        """The defects to be expected among the items that each inspection tested, over the average for its type."""
        exposure, kind = np.zeros(self.size, np.float32), self.type + 1
        sizes = np.bincount(kind)
        for item, found, tested in self.items.values():
            hits, tries = np.bincount(kind[found], minlength=len(sizes)), np.bincount(kind, tested)
            # A type with few defects borrows the fleet's rate.
            rates = (hits + 1) / (tries + (tries.sum() + 1) / (hits.sum() + 1))
            exposure += (tested | self._unnamed.get(item, False)) * rates.astype(np.float32)[kind]
        averages = np.bincount(kind, exposure) / np.maximum(sizes, 1)
        return (exposure + 1e-6) / (averages[kind] + 1e-6)

    def _outcome(self, item: str | None, column: pd.Series) -> Outcome:
        values = column.to_numpy(dtype=np.float32, na_value=np.nan)
        found, tested = values == 1, ~np.isnan(values)
        if (is_unnamed := values == UNNAMED).any():
            tested &= ~is_unnamed
            self._unnamed[item] = is_unnamed[self.order]
        if np.any(tested & ~found & (values != 0)):
            raise ValueError(
                f"A result must be 1 for found, 0 for sound, or missing. Those of {column.name!r} are not."
            )
        state = (found.view(np.int8) + tested)[self.order]
        return Outcome(item, state == 2, state > 0)

    def _any_defect(self, inspections: pd.DataFrame) -> Outcome:
        if ANY_DEFECT in inspections:
            return self._outcome(None, inspections[ANY_DEFECT])
        found, tested = np.zeros((2, self.size), bool)
        for outcome in self.items.values():
            found |= outcome.found
            tested |= outcome.tested
        return Outcome(None, found, tested)
