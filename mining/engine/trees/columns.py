"""Reading a DataFrame's columns as numbers or categories, the same way for training and for prediction."""

from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mining.engine.trees.kernels.layout import Array
from mining.engine.trees.kernels.walking import UNSEEN
from qizhongjixie.messages import Message, Refusal

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_MOMENTS = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}
# A file or a join easily turns booleans into 0 and 1, or back.
_SYNONYMS = {"0": "False", "1": "True", "False": "0", "True": "1"}


class Attribute(NamedTuple):
    """A column as a tree knows it: its categories as text, or else the range of its numbers (None if it had none)."""

    name: str
    categories: tuple[str, ...] | None = None
    lowest: float | None = None
    highest: float | None = None


def named_columns(frame: pd.DataFrame) -> dict[str, Any]:
    names = [str(name) for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise Refusal(Message("More than one column is named “%(name)s”.", name=repeated))
    return {name: column.array for name, (_, column) in zip(names, frame.items(), strict=True)}


def is_numeric(name: str, column: Any) -> bool:
    if isinstance(column, pd.Categorical):
        return False
    kind = column.dtype.kind
    if kind in "mMc":
        raise _neither(name)
    if kind == "O" and not isinstance(column.dtype, pd.StringDtype):
        return _holds_numbers(name, np.asarray(column))
    return kind in "iuf"


def numbers(name: str, column: Any) -> Array:
    """Floats, with NaN for a gap."""
    if column.dtype.kind in "iuf" and isinstance(column, pd.arrays.NumpyExtensionArray):
        return np.asarray(column)
    if column.dtype.kind not in "mMc":  # pandas would give a date as its count of microseconds
        with suppress(TypeError, ValueError):
            return pd.Series(column).to_numpy(np.float64, na_value=np.nan)
    raise Refusal(Message("The column %(column)s must hold numbers.", column=name))


def categories(column: Any) -> tuple[Array, tuple[str, ...]]:
    """Each row's position (-1 for a gap) among the categories: in their declared order, or else sorted."""
    declared = isinstance(column, pd.Categorical)
    positions, distinct = (column.codes, column.categories) if declared else _factorize(column)
    texts = [value if type(value) is str else _text(value) for value in distinct.tolist()]
    names = list(dict.fromkeys(texts)) if declared else sorted(set(texts))
    if names != texts:
        positions = _positions(texts, names, -1)[positions].astype(np.int32)
    return positions, tuple(names)


def readings(attribute: Attribute, column: Any) -> Array:
    """The column as `route` takes it. An infinite number is no measurement, and counts as a gap."""
    if attribute.categories is None:
        values = numbers(attribute.name, column)
        return np.where(np.isinf(values), np.nan, values)
    positions, names = categories(column)
    return _positions(names, attribute.categories, np.nan)[positions]


def _holds_numbers(name: str, cells: Array) -> bool:
    """Of a column of objects. One “?” among measurements must not turn each of them into a category."""
    inferred = pd.api.types.infer_dtype(cells)
    if inferred in _MOMENTS:
        raise _neither(name)
    if inferred not in ("mixed", "mixed-integer"):
        return inferred in _NUMBERS
    known = cells[pd.notna(cells)].tolist()
    others = [cell for cell in known if not _is_number(cell)]
    if others and any(_is_number(cell) and float(cell) % 1 > 0 for cell in known):
        raise Refusal(
            Message(
                "The column %(column)s holds measurements, but also “%(value)s”. Correct that cell, or leave it empty.",
                column=name,
                value=str(others[0]),
            )
        )
    return not others


def _is_number(cell: Any) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


def _neither(name: str) -> Refusal:
    return Refusal(Message("The column %(column)s holds neither plain numbers nor categories.", column=name))


def _factorize(column: Any) -> tuple[Array, Any]:
    try:
        return pd.factorize(np.asarray(column) if getattr(column.dtype, "storage", "") == "python" else column)
    except TypeError:  # cells that cannot be hashed, such as lists
        return pd.factorize(pd.Series(column).map(str, na_action="ignore"))


def _positions(texts: Any, names: Any, gap: float) -> Array:
    """Where each text stands among the names, and then `gap`, for position -1 to find."""
    places = {name: place for place, name in enumerate(names)}
    places = {other: places[name] for name, other in _SYNONYMS.items() if name in places} | places
    return np.array([*(places.get(text, UNSEEN) for text in texts), gap], np.float64)


def _text(value: Any) -> str:
    # One gap turns a column of whole numbers into floats; 2.0 is still the category 2.
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)
