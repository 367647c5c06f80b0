"""Reading the columns of a researcher's own DataFrames. Nothing doubtful is guessed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inspections.tabular.dates import read_dates
from inspections.tabular.grid import Column
from inspections.tabular.text import spaceless


def require(frame: pd.DataFrame, name: str, columns: Sequence[str]) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"{name} must be a DataFrame, not {type(frame).__name__}.")
    if missing := [column for column in columns if column not in frame.columns]:
        raise ValueError(f"{name} lacks the columns {missing}. It has {frame.columns.tolist()}.")
    if not frame.columns.is_unique:
        raise ValueError(f"{name} has more than one column {frame.columns[frame.columns.duplicated()][0]!r}.")


def dates(frame: pd.DataFrame, name: str, column: str = "date") -> np.ndarray:
    """As days, with NaT for a blank. Text is read as in a file."""
    cells = frame[column]
    if cells.dtype.kind == "M":
        return cells.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    if cells.dtype.kind in "biuf" and cells.notna().any():
        raise ValueError(f"{name}[{column!r}] holds numbers. Make them dates with pd.to_datetime.")
    found = read_dates(Column.of(labels(cells).fillna("").tolist()))
    for is_wrong, what in ((found.unreadable, "is no date"), (found.ambiguous, "could be day-first or month-first")):
        if is_wrong.any():
            raise ValueError(
                f"{name}[{column!r}]: {cells[is_wrong].iloc[0]!r} {what}. Convert the column with "
                "pd.to_datetime(..., format=...)."
            )
    return found.values.astype("datetime64[D]")


def labels(cells: pd.Series) -> pd.Series:
    """As trimmed text, and missing for a blank. One gap turns whole numbers into floats, but 7.0 is still crane 7."""
    codes, distinct = pd.factorize(cells)
    texts = [str(int(each) if isinstance(each, float) and each.is_integer() else each).strip() for each in distinct]
    return pd.Series(np.array([text or None for text in (*texts, "")], dtype=object)[codes], dtype="str")


def cranes(frame: pd.DataFrame) -> pd.Series:
    """The codes as the site compares them: whatever their case, spaces and width."""
    codes = labels(frame["crane"])
    return codes.map({code: spaceless(code) or None for code in codes.dropna().unique()}).astype("str")


def numbers(frame: pd.DataFrame, name: str, column: str) -> np.ndarray:
    """Floats, with NaN for a gap."""
    cells = frame[column]
    values = pd.to_numeric(cells if cells.dtype.kind in "biuf" else cells.astype(object), errors="coerce")
    if (is_wrong := values.isna() & cells.notna()).any():
        raise ValueError(f"{name}[{column!r}] must hold numbers, not {cells[is_wrong.to_numpy()].iloc[0]!r}.")
    return values.to_numpy(dtype=float, na_value=np.nan)
