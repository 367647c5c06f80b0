"""Hashes whole columns to 64-bit keys. The keys are stored, so changing how one is made needs a migration."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from inspections.keys import SEPARATOR, digests, key_of
from inspections.tabular.text import all_spaceless

# A number that went through a download or a change of unit is still the same number.
DECIMALS = 6


class Texts(NamedTuple):
    """A column whose cell `i` is `texts[codes[i]]`, so that each text is normalised and hashed once."""

    codes: np.ndarray
    texts: np.ndarray

    @classmethod
    def spaceless(cls, column: pd.Series) -> Self:
        codes, distinct = pd.factorize(column.to_numpy(dtype=object))
        return cls(codes, np.array(all_spaceless(distinct.tolist()), dtype=object))

    @property
    def cells(self) -> np.ndarray:
        return self.texts[self.codes]

    @property
    def filled(self) -> np.ndarray:
        return (self.texts != "")[self.codes]

    def keys(self, *name: str) -> np.ndarray:
        """A key for each cell. Blanks give 0, so a blank column and a missing one hash alike."""
        label = SEPARATOR.join([*name, ""])
        keys = np.frombuffer(digests(map(label.__add__, self.texts.tolist())), dtype="<i8")
        return np.where(self.texts == "", 0, keys)[self.codes]


def by_distinct(column: pd.Series, change: Callable, dtype: type = object) -> np.ndarray:
    """Applies `change` to a column, calling it once for each distinct value."""
    codes, distinct = pd.factorize(column)
    return np.array([change(value) for value in distinct.tolist()], dtype=dtype)[codes]


def row_keys(rows: Iterable[tuple[str, ...]]) -> np.ndarray:
    return np.frombuffer(digests(map(SEPARATOR.join, rows)), dtype="<i8").astype(np.int64)


def labelled(column: np.ndarray, *name: str) -> np.ndarray:
    return Texts(*pd.factorize(column)).keys(*name)


def text_keys(column: pd.Series, name: str) -> np.ndarray:
    """`labelled` of the spaceless texts."""
    return Texts.spaceless(column).keys(name)


def number_keys(column: pd.Series | np.ndarray, name: str) -> np.ndarray:
    """A key for each number. A missing number has the key 0, but the number 0 does not."""
    numbers = np.round(np.asarray(column, dtype=float), DECIMALS) + 0.0  # -0.0 has other bits
    return np.where(np.isfinite(numbers), mixed(numbers.view(np.int64) + key_of(name)), 0)


def mixed(keys: np.ndarray | int) -> np.ndarray:
    """SplitMix64's finaliser, so that sums of these keys cannot cancel as sums of their parts would."""
    bits = np.asarray(keys).view(np.uint64)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return (bits ^ (bits >> 31)).view(np.int64)
