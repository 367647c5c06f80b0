"""Reading a DataFrame's columns as numbers or categories, the same way for training and for prediction."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mining.engine.trees.kernels.layout import Array
from mining.engine.trees.kernels.walking import UNSEEN
from qizhongjixie.messages import Message, Refusal

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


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
        raise Refusal(Message("More than one column is named %(column)s.", column=repeated))
    return {name: column.array for name, (_, column) in zip(names, frame.items(), strict=True)}


def is_numeric(name: str, column: Any) -> bool:
    if isinstance(column, pd.Categorical):
        return False
    kind = column.dtype.kind
    if kind in "mMc":
        raise Refusal(Message("The column %(column)s holds neither plain numbers nor categories.", column=name))
    if kind == "O" and not isinstance(column.dtype, pd.StringDtype):
        return pd.api.types.infer_dtype(np.asarray(column)) in _NUMBERS
    return kind in "iuf"


def numbers(name: str, column: Any) -> Array:
    """Floats, with NaN for a gap."""
    try:
        if column.dtype.kind in "iuf" and isinstance(column, pd.arrays.NumpyExtensionArray):
            return np.asarray(column)
        return pd.Series(column).to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        raise Refusal(Message("The column %(column)s must hold numbers.", column=name)) from None


def categories(column: Any) -> tuple[Array, tuple[str, ...]]:
    """Each row's position (-1 for a gap) among the categories: in their declared order, or else sorted."""
    declared = isinstance(column, pd.Categorical)
    positions, distinct = (column.codes, column.categories) if declared else _factorize(column)
    texts = [value if type(value) is str else _text(value) for value in np.asarray(distinct, object).tolist()]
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


def _factorize(column: Any) -> tuple[Array, Any]:
    try:
        return pd.factorize(np.asarray(column) if getattr(column.dtype, "storage", "") == "python" else column)
    except TypeError:  # cells that cannot be hashed, such as lists
        return pd.factorize(pd.Series(column).map(str, na_action="ignore"))


def _positions(texts: Any, names: Any, gap: float) -> Array:
    """Where each text stands among the names, and then `gap`, for position -1 to find."""
    places = {name: place for place, name in enumerate(names)}
    return np.array([*(places.get(text, UNSEEN) for text in texts), gap], np.float64)


def _text(value: Any) -> str:
    # One gap turns a column of whole numbers into floats; 2.0 is still the category 2.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
