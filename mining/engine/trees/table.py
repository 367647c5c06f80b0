"""A training table, encoded once: every tree of every fold is grown from it by weighting its rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mining.engine.trees import columns
from mining.engine.trees.columns import Attribute
from mining.engine.trees.kernels.layout import Array, Coded
from mining.engine.trees.kernels.ranking import rank
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.threads import map_in_threads

MAX_CLASSES = 256
_WORTH_COLLAPSING = 5_000  # rows
_WORTH_THREADS = 50_000
_GAP_VALUE = np.array([np.nan])


@dataclass(frozen=True)
class TrainingTable:
    """Equal rows are held once, in `coded`; `distinct_row` says where each row of the input went."""

    attributes: tuple[Attribute, ...]
    classes: tuple[Any, ...]
    coded: Coded
    distinct_row: Array

    def __len__(self) -> int:
        return len(self.distinct_row)

    @property
    def labels(self) -> Array:
        """Each input row's position in `classes`."""
        return self.coded.labels[self.distinct_row]

    def sample(self, rows: Array | None = None) -> tuple[Array, Array]:
        """The distinct rows behind these input rows, and how many times each occurs."""
        times = np.bincount(self.distinct_row if rows is None else self.distinct_row[rows])
        distinct = times.nonzero()[0]
        return distinct, times[distinct].astype(np.float64)

    def readings(self, distinct: Array) -> Array:
        """These distinct rows as `route` takes them."""
        return self.coded.values.take(self.coded.codes.take(distinct, axis=0) + self.coded.starts[:-1])


def encode(frame: pd.DataFrame, labels: Any) -> TrainingTable:
    """Columns of numbers are cut at thresholds; text, booleans and categoricals are categories."""
    label_codes, classes = _encode_labels(labels)
    if len(label_codes) != len(frame):
        raise Refusal(Message("There are %(rows)s rows but %(labels)s labels.", rows=len(frame), labels=len(labels)))
    named = columns.named_columns(frame).items()
    encoded = map_in_threads(_encode_column, list(named), parallel=len(frame) >= _WORTH_THREADS)
    attributes = tuple(attribute for attribute, _, _ in encoded)
    positions = [positions for _, positions, _ in encoded]
    levels = [len(values) for _, _, values in encoded]
    distinct_row, kept = _collapse([*positions, label_codes], [*levels, len(classes)])
    label_codes = label_codes[kept].astype(np.uint8)
    by_column = np.array([column[kept] for column in positions]).reshape(len(positions), len(label_codes))
    codes = by_column.T.astype(np.int32, order="C")
    codes += 1
    starts = np.cumsum([0, *(level + 1 for level in levels)])
    values = np.concatenate([np.empty(0), *(part for _, _, distinct in encoded for part in (_GAP_VALUE, distinct))])
    numeric = np.array([attribute.categories is None for attribute in attributes], bool)
    widths = np.where(numeric, 2, np.array(levels, np.int64))
    coded = Coded(codes.view(np.uint32), label_codes, len(classes), numeric, widths, starts, values)
    return TrainingTable(attributes, classes, coded, distinct_row)


def _encode_labels(labels: Any) -> tuple[Array, tuple[Any, ...]]:
    """The classes that occur: in a categorical's order, or else sorted."""
    labels = labels.array if isinstance(labels, pd.Series) else labels
    if isinstance(labels, pd.Categorical):
        codes, distinct = labels.codes, np.asarray(labels.categories, object)
    else:
        codes, distinct = pd.factorize(
            np.asarray(labels, object if isinstance(labels, list | tuple) else None), sort=True
        )
    if not len(codes):
        raise Refusal(Message("There are no rows to learn from."))
    times = np.bincount(np.add(codes, 1, dtype=np.intp), minlength=len(distinct) + 1)
    if times[0]:
        raise Refusal(Message("Every row needs a label. Rows without one: %(rows)s.", rows=int(times[0])))
    occurs = times[1:] > 0
    if not occurs.all():
        codes, distinct = (occurs.cumsum() - 1)[codes], distinct[occurs]
    if len(distinct) > MAX_CLASSES:
        raise Refusal(
            Message(
                "The label has %(classes)s different values, and a tree can tell at most %(limit)s apart. "
                "Is it the right column?",
                classes=len(distinct),
                limit=MAX_CLASSES,
            )
        )
    return codes, tuple(value.item() if isinstance(value, np.generic) else value for value in distinct.tolist())


def _encode_column(named: tuple[str, Any]) -> tuple[Attribute, Array, Array]:
    """The attribute, each row's position among its values (-1 for a gap), and those values."""
    name, column = named
    if not columns.is_numeric(name, column):
        positions, names = columns.categories(column)
        return Attribute(name, names), positions, np.arange(len(names))
    numbers = np.fmin(columns.numbers(name, column), np.inf, dtype=np.float64)  # NaN would slow the sort
    positions, values = rank(numbers, numbers.argsort())
    extremes = (float(values[0]), float(values[-1])) if len(values) else (None, None)
    return Attribute(name, None, *extremes), positions, values


def _collapse(positions: list[Array], levels: list[int]) -> tuple[Array, Array | slice]:
    """Each row's number among the distinct rows, and one input row for each of those."""
    n_rows = len(positions[0])
    if n_rows < _WORTH_COLLAPSING or max(levels) > n_rows / 2:
        return np.arange(n_rows), slice(None)
    narrow = math.prod(level + 1 for level in levels) < 2**31
    keys: Array = np.zeros(n_rows, np.int32 if narrow else np.int64)
    span = 1
    for column, level in zip(positions, levels, strict=True):
        if span * (level + 1) >= 2**62:
            keys, distinct = pd.factorize(keys)
            span = len(distinct)
            if span > 0.95 * n_rows:
                return np.arange(n_rows), slice(None)
        keys *= level + 1
        keys += column
        span *= level + 1
    distinct_row, distinct = pd.factorize(keys)
    kept = np.empty(len(distinct), np.int64)
    kept[distinct_row[::-1]] = np.arange(n_rows)[::-1]  # the first of each, so that they are read in order
    return distinct_row, kept
