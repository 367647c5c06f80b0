"""Moving whole columns into and out of the database, at the driver's own speed.

On 100,000 inspections, `bulk_create` takes 40 times the CPU of `insert_columns`, and `bulk_update` 50 times that of
`update_rows`.
"""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from django.db import connection, models
from django.db.backends.utils import CursorWrapper

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

BATCH_ROWS = 20_000
# SQLite builds before 3.32 allow 999 parameters in a statement.
MOST_PARAMETERS = 900
LONG_PARAMETERS = 16_000
# Far below any `max_allowed_packet`; longer statements are no quicker.
STATEMENT_LENGTH = 1 << 17


def insert_columns(
    model: type[models.Model], columns: Mapping[str, Any], progress: Callable[[float], None] | None = None
) -> None:
    """Insert a row per position. A column is a list, a NumPy array or one value for all rows.

    Values go to the driver as they are: dates as ISO text, JSON as its text, and NULL as None.
    """
    [length] = {len(column) for column in columns.values() if _is_column(column)}
    quote = connection.ops.quote_name
    names = ", ".join(quote(model._meta.get_field(name).column) for name in columns)  # type: ignore[union-attr,arg-type]
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    for start in range(0, length, BATCH_ROWS):
        stop = min(start + BATCH_ROWS, length)
        insert_batch(insert, [_part(column, start, stop) for column in columns.values()])
        if progress:
            progress(stop / length)


def insert_frame(
    model: type[models.Model], table: "pd.DataFrame", progress: Callable[[float], None] | None = None
) -> None:
    """`insert_columns` for a frame. Its datetimes are stored as dates, and whatever is missing as NULL."""
    if len(table):
        insert_columns(model, {str(name): storable(column) for name, column in table.items()}, progress)


def storable(column: "pd.Series") -> Any:
    """As an array for `insert_columns`."""
    if column.dtype.kind == "M":
        codes, days = column.factorize()
        return days.strftime("%Y-%m-%d").astype(object).insert(len(days), None).to_numpy()[codes]  # type: ignore[union-attr]
    return (column.astype(object).where(column.notna(), None) if column.hasnans else column).to_numpy()


def unenforced_key(model: Any, **options: Any) -> models.ForeignKey:
    """A foreign key with no database constraint, so a derived table can be emptied and refilled quickly."""
    return models.ForeignKey(model, on_delete=models.DO_NOTHING, db_constraint=False, related_name="+", **options)


def insert_batch(insert: str, columns: Sequence[Sequence[Any]]) -> None:
    """`insert` is a statement up to its rows."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            _insert_in_long_statements(cursor, insert, columns)
        else:
            _insert_quoted(cursor, insert, columns)


def _insert_in_long_statements(cursor: CursorWrapper, insert: str, columns: Sequence[Sequence[Any]]) -> None:
    """SQLite is twice as fast with many rows in a statement, and other threads can run during a long one."""
    # An error rolls back the whole transaction, so SQLite need not copy pages to undo one statement alone.
    insert = insert.replace("INSERT", "INSERT OR FAIL", 1) if connection.in_atomic_block else insert
    marks = f"({', '.join(['%s'] * len(columns))})"
    cells, left = [iter(column) for column in columns], len(columns[0])
    longest = min(LONG_PARAMETERS, connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER))
    # Long statements are all of one length, as the driver keeps each one compiled.
    for most_rows in (longest // len(columns), MOST_PARAMETERS // len(columns), None):
        if left and left >= (rows := most_rows or left):
            statements, left = divmod(left, rows)
            values = list(islice(zip(*cells * rows, strict=False), statements))
            cursor.executemany(insert + ", ".join([marks] * rows), values)


def _insert_quoted(cursor: CursorWrapper, insert: str, columns: Sequence[Sequence[Any]]) -> None:
    """Has MySQL's driver quote each distinct value once. Its `executemany` quotes every cell, which slows an import."""
    of_any, of_text = connection.connection.literal, connection.connection.string_literal

    def literal(value: Any) -> str:
        if type(value) is str:
            return of_text(value.encode()).decode()
        return f"X'{value.hex()}'" if isinstance(value, bytes) else of_any(value).decode()

    def quoted(column: Sequence[Any]) -> Iterator[str]:
        distinct = list(set(column))
        are_whole = set(map(type, distinct)) == {int}
        return map(dict(zip(distinct, map(str if are_whole else literal, distinct), strict=True)).__getitem__, column)

    rows = list(map(",".join, zip(*map(quoted, columns), strict=True)))
    joined = max(STATEMENT_LENGTH // max(map(len, rows)), 1)
    for start in range(0, len(rows), joined):
        cursor.execute(f"{insert}({'),('.join(rows[start : start + joined])})")


def update_rows(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Give each row its own values. A row is an id and then the fields' values, as `insert_columns` takes them."""
    if not rows:
        return
    quote = connection.ops.quote_name
    table, columns = quote(model._meta.db_table), [quote(model._meta.get_field(name).column) for name in fields]  # type: ignore[union-attr,arg-type]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            update = f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in columns)} WHERE id = %s"
            cursor.executemany(update, [(*row[1:], row[0]) for row in rows])
            return
        # A statement for each row would be a trip to the server for each.
        select = "SELECT " + ", ".join(f"%s AS {name}" for name in ("id", *columns))
        copied = ", ".join(f"old.{name} = given.{name}" for name in columns)
        for part in in_parts(rows):
            given = " UNION ALL ".join([select] * len(part))
            cursor.execute(
                f"UPDATE {table} old JOIN ({given}) given ON old.id = given.id SET {copied}", list(chain(*part))
            )


def read_batches(rows: models.QuerySet, fields: Sequence[Any], size: int = 0) -> Iterator[list[tuple]]:
    """The primary key and `fields` as the driver gives them, in batches: MySQL's client buffers a whole result."""
    last, most = 0, BATCH_ROWS * 5
    count = most
    while count == most:
        query, count = rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:most], 0
        with connection.cursor() as cursor:
            cursor.execute(*query.query.sql_with_params())
            while batch := list(cursor.fetchmany(size or most)):
                last, count = batch[-1][0], count + len(batch)
                yield batch


def in_parts(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """`values` in parts short enough for an `IN` clause."""
    return (values[start : start + MOST_PARAMETERS] for start in range(0, len(values), MOST_PARAMETERS))


def next_id(model: type[models.Model]) -> int:
    """The first free id, for a writer that holds the lock: MySQL returns no ids from a bulk insert."""
    return (model._default_manager.aggregate(last=models.Max("pk"))["last"] or 0) + 1


def _is_column(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def _part(column: Any, start: int, stop: int) -> Sequence[Any]:
    if not _is_column(column):
        return [column] * (stop - start)
    part = column[start:stop]
    if not hasattr(part, "tolist"):
        return part
    # The drivers take several times as long over True as over 1.
    return (part.astype("int8") if part.dtype == bool else part).tolist()
