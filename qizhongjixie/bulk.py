"""Moving whole columns into and out of the database, at the driver's own speed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

BATCH_ROWS = 20_000
# SQLite builds before 3.32 allow 999 parameters in a statement.
MOST_PARAMETERS = 900


def insert_columns(
    model: type[models.Model], columns: Mapping[str, Any], progress: Callable[[float], None] | None = None
) -> None:
    """Insert a row per position. A column is a list, a NumPy array or one value for all rows.

    Values go to the driver as they are: dates as ISO text, JSON as its text, and NULL as None.
    """
    length = max(len(column) for column in columns.values() if _is_column(column))
    quote = connection.ops.quote_name
    names = ", ".join(quote(model._meta.get_field(name).column) for name in columns)  # type: ignore[union-attr,arg-type]
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    marks = f"({', '.join(['%s'] * len(columns))})"
    # MySQL's driver joins rows into long statements by itself. SQLite's does not, and is twice as fast if we do.
    joined = MOST_PARAMETERS // len(columns) if connection.vendor == "sqlite" else 1
    with connection.cursor() as cursor:
        for start in range(0, length, BATCH_ROWS):
            stop = min(start + BATCH_ROWS, length)
            rest = stop - (stop - start) % joined
            for first, last, rows in ((start, rest, joined), (rest, stop, 1)):
                if first < last:
                    cells = [iter(_part(column, first, last)) for column in columns.values()] * rows
                    cursor.executemany(insert + ", ".join([marks] * rows), list(zip(*cells, strict=True)))
            if progress:
                progress(stop / length)


def read_batches(rows: models.QuerySet, fields: Sequence[Any]) -> Iterator[list[tuple]]:
    """The primary key and `fields` as the driver gives them, in batches: MySQL's client buffers a whole result."""
    last = 0
    while True:
        query = rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[: BATCH_ROWS * 5]
        with connection.cursor() as cursor:
            cursor.execute(*query.query.sql_with_params())
            batch = list(cursor.fetchall())
        if not batch:
            return
        yield batch
        last = batch[-1][0]


def model_batches(rows: models.QuerySet) -> Iterator[list[Any]]:
    """The rows in order of id, in batches that can be prefetched for."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:MOST_PARAMETERS]):
        yield batch
        last = batch[-1].pk


def in_parts(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """`values` in parts short enough for an `IN` clause."""
    return (values[start : start + MOST_PARAMETERS] for start in range(0, len(values), MOST_PARAMETERS))


def next_id(model: type[models.Model]) -> int:
    """The first free id, for a writer that holds the lock: MySQL returns no ids from a bulk insert."""
    return (model._default_manager.aggregate(last=models.Max("pk"))["last"] or 0) + 1


def _is_column(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def _part(column: Any, start: int, stop: int) -> Any:
    if not _is_column(column):
        return repeat(column, stop - start)
    part = column[start:stop]
    return part.tolist() if hasattr(part, "tolist") else part
