"""Giving many rows their own values in several columns."""

from collections.abc import Sequence
from itertools import chain

from django.db import connection, models

from qizhongjixie.bulk import in_parts


def update_rows(model: type[models.Model], fields: Sequence[str], rows: Sequence[tuple]) -> None:
    """A row is an id and then the fields' values, as `insert_columns` takes them."""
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
