"""The kept groupings and ages of a dataset's inspections."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from inspections.groups.names import members
from inspections.tabular.text import spaceless

if TYPE_CHECKING:
    import pandas as pd

    from inspections.frames.record_set import RecordSet

OLDEST_YEARS = 100


class Groups(NamedTuple):
    """For each row, a code into `labels`. The label is "" where the records do not say."""

    codes: np.ndarray
    labels: list[str]
    grouping: str

    @property
    def stated(self) -> np.ndarray:
        return self._rows(bool)

    def among(self, names: Iterable[str]) -> np.ndarray:
        """The rows of any of these groups, in any spelling."""
        wanted = set(map(spaceless, names))
        return self._rows(lambda label: any(spaceless(name) in wanted for name in self._members(label)))

    def named(self, name: str) -> np.ndarray:
        return self._rows(lambda label: name in self._members(label))

    def largest_first(self) -> list[str]:
        sizes: dict[str, int] = {}
        for label, size in zip(self.labels, np.bincount(self.codes).tolist(), strict=False):
            for name in self._members(label) if size else ():
                sizes[name] = sizes.get(name, 0) + size
        return sorted(sizes, key=lambda name: -sizes[name])

    def _members(self, label: str) -> list[str]:
        return members(self.grouping, label) if label else []

    def _rows(self, is_chosen: Callable[[str], bool]) -> np.ndarray:
        return np.array([is_chosen(label) for label in self.labels], dtype=bool)[self.codes]


def whole_ages(records: "RecordSet") -> np.ndarray:
    """`Tables.ages`, as in the fleet's figures."""
    if records.inspections["made_on"].isna().all():
        return np.full(len(records.inspections), -1, np.int8)
    from mining.fleet.defects.results import Results

    return np.nan_to_num(Results(records).age, nan=-1).clip(max=OLDEST_YEARS).astype(np.int8)


def kept_columns(records: "RecordSet") -> "pd.DataFrame":
    """The kept columns, with blanks filled from the register, as in the fleet's figures."""
    if not len(records.groups.columns) or not records.are_of_kind("register").any():
        return records.groups
    from mining.fleet.defects.results import Results

    return Results(records).groups[records.groups.columns]
