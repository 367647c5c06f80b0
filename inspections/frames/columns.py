"""Reads a model's fields into a pandas DataFrame, column by column."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import (
    BooleanField,
    CharField,
    DateField,
    Field,
    FloatField,
    Max,
    Model,
    QuerySet,
    TextField,
    TimeField,
)
from django.db.models.functions import Cast
from pandas.api.types import union_categoricals

from qizhongjixie.database.bulk import read_batches
from qizhongjixie.jobs.progress import SILENT, Progress

# So few rows stay in the processor's cache while they are turned into columns.
ROWS_AT_ONCE = 5000


def read_frame(rows: QuerySet, fields: Sequence[str], progress: Progress = SILENT) -> pd.DataFrame:
    """`id` and the model's own `fields`: text as categoricals, dates as datetime64, and times as timedelta64.

    A null is NaT or NaN where the type has one, and otherwise 0.
    """
    names = ["id", *fields]
    kinds = [rows.model._meta.get_field(name) for name in names]
    parts: list[list] = [[_column(kind, np.empty(0, object))] for kind in kinds]
    for number, batch in enumerate(read_batches(rows, as_stored(rows.model, fields), ROWS_AT_ONCE), start=1):
        progress(number / (number + 60))
        cells = np.fromiter(chain.from_iterable(batch), object, len(batch) * len(names)).reshape(-1, len(names))
        for part, kind, values in zip(parts, kinds, cells.T, strict=True):
            part.append(_column(kind, values))
    return pd.DataFrame(dict(zip(names, map(_joined, parts), strict=True)), copy=False)


def as_frame(model: type[Model], columns: Mapping[str, Any], fields: Sequence[str]) -> pd.DataFrame:
    """The frame that `read_frame` would return after `insert_columns` had stored these values."""
    length = max(len(column) for column in columns.values() if isinstance(column, np.ndarray))

    def stored(field: Any) -> pd.Categorical | np.ndarray:
        column = columns.get(field.name, field.get_default())
        if isinstance(column, np.ndarray):
            return _column(field, column)
        return _column(field, np.array([column], dtype=object))[np.zeros(length, dtype=np.intp)]

    return pd.DataFrame({name: stored(model._meta.get_field(name)) for name in fields}, copy=False)


def as_stored(model: type[Model], fields: Sequence[str]) -> list[str | Cast]:
    """For `values_list`, with dates and times as text: the drivers would make a Python object of every cell."""
    kinds = map(model._meta.get_field, fields)
    return [Cast(kind.name, CharField()) if isinstance(kind, DateField | TimeField) else kind.name for kind in kinds]


def id_ranges(model: type[Model], size: int) -> list[tuple[int, int]]:
    """Splits the table into id ranges, as (first, last). Returns at least one range."""
    last = model._default_manager.aggregate(last=Max("pk"))["last"] or 1
    first = model._default_manager.order_by("pk").values_list("pk", flat=True).first() or 1
    return [(start, start + size - 1) for start in range(first, last + 1, size)]


def _column(field: Field, values: np.ndarray) -> pd.Categorical | np.ndarray:
    if isinstance(field, DateField):
        codes, days = pd.factorize(values)
        return np.array([*days, None], dtype="datetime64[D]").astype("datetime64[s]")[codes]
    if isinstance(field, TimeField):
        codes, times = pd.factorize(values)
        return pd.to_timedelta([*times, None]).to_numpy(dtype="timedelta64[s]")[codes]
    if isinstance(field, FloatField):
        return np.array(values, dtype=float)
    if isinstance(field, CharField | TextField):
        codes, distinct = pd.factorize(values)
        return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype="str"))
    values = np.where(values, values, 0) if field.null else values
    return values.astype(bool if isinstance(field, BooleanField) else np.int64)


def joined_frames(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenates frames. Categorical columns stay categorical, even if their categories differ."""
    return pd.DataFrame({name: _joined([frame[name].array for frame in frames]) for name in frames[0]}, copy=False)


def _joined(parts: list[Any]) -> pd.Categorical | np.ndarray:
    return union_categoricals(parts) if isinstance(parts[0], pd.Categorical) else np.concatenate(parts)
