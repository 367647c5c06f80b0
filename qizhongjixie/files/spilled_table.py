"""A table that is written in parts, and read back a column at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from qizhongjixie.files.spill import Spill


class SpilledTable:
    """All parts have the same columns, and a categorical one has the same categories in each. Add at least one."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._types: dict[str, Any] = {}

    def add(self, part: pd.DataFrame) -> None:
        for name, column in part.items():
            self._types[str(name)] = column.dtype
            values = column.cat.codes if isinstance(column.dtype, pd.CategoricalDtype) else column
            self._spill.add((self, name), values.to_numpy())

    def column(self, name: str, rows: np.ndarray | slice = slice(None)) -> Any:
        """An array or a categorical. `rows` are a mask, or positions in the order wanted."""
        values, kind = np.concatenate(list(self._spill.read((self, name))))[rows], self._types[name]
        return pd.Categorical.from_codes(values, dtype=kind) if isinstance(kind, pd.CategoricalDtype) else values

    def frame(self, names: Iterable[str] = (), rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        columns = {name: self.column(name, rows) for name in names or self._types}
        return pd.DataFrame(
            {name: pd.Series(each, dtype=each.dtype, copy=False) for name, each in columns.items()}, copy=False
        )
