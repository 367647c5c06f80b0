"""Check whatever the caller passed, so that no kernel ever sees a table it cannot trust."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np

from mining.engine.itemsets.entries import MOST_ITEMS, MOST_ROWS
from mining.engine.itemsets.lists import Lists
from mining.engine.itemsets.tables import DenseTable, ItemTable, SparseTable, in_parts, read_only
from mining.engine.kernels import kernel
from qizhongjixie.messages import Message, Refusal

Names = Sequence[Hashable]

RISING, UNTIDY, DAMAGED = range(3)


class InvalidTable(Refusal):
    """The table, its weights or its names cannot be mined."""


def read_table(source: Any, weights: Any, item_names: Iterable[Hashable] | None) -> tuple[ItemTable, Names]:
    is_frame = _is_instance(source, "pandas", "DataFrame")
    is_sparse = _is_instance(source, "scipy.sparse", "sparray") or _is_instance(source, "scipy.sparse", "spmatrix")
    if not is_frame and not is_sparse:
        source = _as_array(source)
    row_count, column_count = _checked_shape(source.shape)
    if item_names is None and is_frame:
        item_names = source.columns.tolist()
    names = range(column_count) if item_names is None else _checked_names(tuple(item_names), column_count)
    weights = None if weights is None else _checked_weights(_as_array(weights), row_count)
    if is_frame:
        return _read_frame(source, names, weights), names
    if is_sparse:
        return _read_sparse(source, names, weights), names
    return DenseTable(_as_booleans(source, names), weights), names


def _is_instance(source: Any, module: str, name: str) -> bool:
    """`isinstance` without importing the library, which takes a second. If it is not loaded, the answer is no."""
    return isinstance(source, getattr(sys.modules.get(module), name, ()))


def _as_array(source: Any) -> np.ndarray:
    if np.ma.isMaskedArray(source):
        return np.ma.filled(source.astype(object), np.nan)
    try:
        return np.asarray(source)
    except ValueError:  # rows of different lengths
        return np.asarray(None)


def _checked_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    if len(shape) != 2:
        raise InvalidTable(Message("The table must have rows of equal length, with one column for each item."))
    if shape[0] > MOST_ROWS or shape[1] > MOST_ITEMS:
        raise _too_large()
    return shape


def _too_large() -> InvalidTable:
    return InvalidTable(
        Message(
            "A table can have at most %(rows)s rows, weights included, and %(columns)s columns.",
            rows=format(MOST_ROWS, ","),
            columns=format(MOST_ITEMS, ","),
        )
    )


def _checked_names(names: Names, column_count: int) -> Names:
    if len(names) != column_count:
        raise InvalidTable(
            Message("There are %(names)s item names for %(columns)s columns.", names=len(names), columns=column_count)
        )
    if len(set(names)) < len(names):
        [(repeated, _)] = Counter(names).most_common(1)
        raise InvalidTable(Message("More than one column is named “%(name)s”.", name=str(repeated)))
    return names


def _checked_weights(weights: np.ndarray, row_count: int) -> np.ndarray:
    numeric = weights.shape == (row_count,) and weights.dtype.kind in "biuf"
    if not numeric or not np.all((weights >= 0) & (np.floor(weights) == weights)):
        raise InvalidTable(Message("The weights must be one whole number, 0 or more, for each row."))
    if weights.sum(dtype=float) > MOST_ROWS:
        raise _too_large()
    return weights.astype(np.int32)


def _read_frame(frame: Any, names: Names, weights: np.ndarray | None) -> ItemTable:
    dtypes = set(frame.dtypes.tolist())
    if dtypes == {np.dtype(bool)}:
        return DenseTable(frame.to_numpy(), weights)
    if dtypes and all(_is_sparse_with_zeros(dtype) for dtype in dtypes):
        return _read_sparse(frame.sparse.to_coo(), names, weights)
    cells = np.empty(frame.shape, bool, order="F")
    for position, (_, column) in enumerate(frame.items()):
        cells[:, position] = _as_booleans(column.to_numpy()[:, None], [names[position]])[:, 0]
    return DenseTable(cells, weights)


def _is_sparse_with_zeros(dtype: Any) -> bool:
    fill = getattr(dtype, "fill_value", None)
    return _is_flag(fill) and not fill and dtype.subtype.kind in "biuf"


def _as_booleans(cells: np.ndarray, names: Names) -> np.ndarray:
    if cells.dtype == bool:
        return cells
    valid = _flags(cells)
    if not valid.all():
        row, column = np.unravel_index(valid.argmin(), valid.shape)
        raise _not_boolean(cells[row, column], row, names[int(column)])
    return cells.astype(bool)


def _flags(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind in "biuf":
        return (values == 0) | (values == 1)
    return np.vectorize(_is_flag, otypes=[bool])(values)


def _is_flag(value: object) -> bool:
    return isinstance(value, Real | np.bool_) and value in (0, 1)


def _not_boolean(value: object, row: Any, name: Hashable) -> InvalidTable:
    return InvalidTable(
        Message(
            "Column “%(name)s” holds “%(value)s” in row %(row)s. Every cell must be true, false, 1 or 0, "
            "with no text and no gaps.",
            name=str(name),
            value=str(value),
            row=int(row) + 1,
        )
    )


def _read_sparse(matrix: Any, names: Names, weights: np.ndarray | None) -> ItemTable:
    if matrix.format == "csc":
        _checked_lists(matrix)  # before SciPy converts it
    matrix = matrix.tocsr()
    rows, rising = _checked_lists(matrix)
    values = matrix.data[: len(rows.values)]
    if not rising or not (values if values.dtype == bool else values == 1).all():
        rows, _ = _checked_lists(_tidied(matrix, names))
    return SparseTable(matrix.shape, rows, weights)


def _checked_lists(matrix: Any) -> tuple[Lists, bool]:
    """A CSR or CSC matrix's lists, and whether all are strictly ascending. SciPy does not validate its indices."""
    starts, columns = read_only(matrix.indptr), read_only(matrix.indices)
    count, width = matrix.shape if matrix.format == "csr" else matrix.shape[::-1]
    if len(starts) == count + 1 and starts[0] == 0 and 0 <= starts[-1] <= min(len(columns), len(matrix.data)):
        lists = Lists(starts, columns[: starts[-1]].view(f"u{columns.itemsize}"))

        def inspect(blocks: Iterator[slice]) -> int:
            states = (_state(starts[rows.start : rows.stop + 1], lists.values, width) for rows in blocks)
            return max(states, default=RISING)

        if (state := max(in_parts(count, inspect))) != DAMAGED:
            return lists, state == RISING
    raise InvalidTable(Message("The sparse matrix is damaged: its indices do not fit its shape."))


def _tidied(matrix: Any, names: Names) -> Any:
    """A copy without repeated entries or stored zeros."""
    matrix = matrix.copy()
    matrix.sum_duplicates()
    valid = _flags(matrix.data)
    if not valid.all():
        position = valid.argmin()
        row = np.searchsorted(matrix.indptr, position, side="right") - 1
        raise _not_boolean(matrix.data[position], row, names[matrix.indices[position]])
    matrix.eliminate_zeros()
    return matrix


@kernel
def _state(starts: np.ndarray, columns: np.ndarray, width: int) -> int:
    """RISING, UNTIDY or DAMAGED, for the lists `columns[starts[n] : starts[n + 1]]`. Checks every bound."""
    backwards = False
    for row in range(len(starts) - 1):
        backwards |= starts[row + 1] < starts[row]
    if backwards or starts[0] < 0 or starts[-1] > len(columns):
        return DAMAGED
    listed = columns[starts[0] : starts[-1]]
    if len(listed) == 0:
        return RISING
    highest = listed[0]
    falls = np.empty(len(listed) + 1, np.uint8)
    for position in range(len(listed) - 1):
        highest = max(highest, listed[position + 1])
        falls[position + 1] = listed[position + 1] <= listed[position]
    origin = starts[0]
    for row in range(len(starts)):  # a fall from one list to the next does not count
        falls[np.uint64(starts[row] - origin)] = 0
    fallen = np.uint8(0)
    for position in range(len(listed)):
        fallen = max(fallen, falls[position])
    return DAMAGED if highest >= width else UNTIDY if fallen else RISING
