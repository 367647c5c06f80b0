"""Gives each owner, maker or other name one spelling, after applying the names that users have joined."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from inspections.tabular.text import spaceless

JOINED = ("owner", "maker", "equipment_type")
SPELT = (*JOINED, "verdict")

Renaming = Callable[[str], str]  # gives a name's present one


class Spellings:
    """Names that differ only in case, width or spaces count as one, and take their commonest spelling."""

    def __init__(self, renamings: Mapping[str, Renaming], *frames: pd.DataFrame) -> None:
        self._renamings = renamings
        self._counts: dict[str, Counter[str]] = {name: Counter() for name in SPELT}
        for frame in frames:
            self.count(frame)

    def count(self, frame: pd.DataFrame) -> None:
        """Counts the spellings in `frame`. Count every frame before calling `applied`."""
        for name, counts in self._counts.items():
            counts.update(_counted(self._present(frame, name)))

    def applied(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame` with each name in its commonest spelling. The sorted categories cover every frame counted."""
        return frame.assign(**{name: _spelt(self._present(frame, name), self._commonest[name]) for name in SPELT})

    @cached_property
    def _commonest(self) -> dict[str, pd.Series]:
        return {name: _commonest(counts) for name, counts in self._counts.items()}

    def _present(self, frame: pd.DataFrame, name: str) -> pd.Series:
        return renamed(frame[name], self._renamings.get(name) if name in JOINED else None)


def one_spelling(column: pd.Series) -> pd.Categorical:
    """As `Spellings` does, for one categorical column by itself."""
    return _spelt(column, _commonest(_counted(column)))


def _counted(column: pd.Series) -> dict[str, int]:
    counts = column.value_counts(sort=False)
    return {name: count for name, count in zip(counts.index.tolist(), counts.tolist(), strict=True) if count}


def _commonest(counts: Mapping[str, int]) -> pd.Series:
    """Maps each `spaceless` name to its commonest spelling, as a categorical."""
    spelling: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spelling.setdefault(spaceless(name), name)
    names = pd.Index(sorted(spelling.values()), dtype="str")
    return pd.Series(pd.Categorical(list(spelling.values()), names), pd.Index(list(spelling), dtype=object))


def _spelt(column: pd.Series, commonest: pd.Series) -> pd.Categorical:
    chosen = commonest.reindex(pd.Index(list(map(spaceless, column.cat.categories.tolist())), dtype=object))
    return pd.Categorical.from_codes(chosen.cat.codes.to_numpy()[column.cat.codes], commonest.cat.categories)


def renamed(column: pd.Series, renaming: Renaming | None) -> pd.Series:
    """A categorical column under its present names. Its categories are sorted."""
    if not renaming:
        return column
    present = [renaming(name) for name in column.cat.categories.tolist()]
    names = pd.Index(sorted(set(present)), dtype="str")
    codes = np.append(names.get_indexer(pd.Index(present, dtype="str")), -1)[column.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, names), column.index)
