"""A table's rows as lines of JSON, and back. Values stay as the drivers give them, which both databases take.

Dates are ISO text, times are in UTC, a JSON column is its text, a UUID is 32 digits, and bytes are in base 64.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from django.db import connection, models

from qizhongjixie.database.bulk import insert_batch

ROWS_TO_A_LINE = 5_000
BULKY_ROWS_TO_A_LINE = 50


class TableRows:
    def __init__(self, model: type[models.Model], columns: list[str] | None = None) -> None:
        fields = {str(field.column): field for field in model._meta.concrete_fields}
        if columns is not None and sorted(columns) != sorted(fields):
            raise ValueError("the columns are not this table's")
        self.columns = columns or list(fields)
        self.key = self.columns.index(str(model._meta.pk.column))
        self.binary = [n for n, name in enumerate(self.columns) if isinstance(fields[name], models.BinaryField)]
        self.json = [n for n, name in enumerate(self.columns) if isinstance(fields[name], models.JSONField)]
        self.uuids = [n for n, name in enumerate(self.columns) if isinstance(fields[name], models.UUIDField)]
        self.quoted_name = connection.ops.quote_name(model._meta.db_table)
        self.quoted_columns = [connection.ops.quote_name(column) for column in self.columns]

    def lines(self) -> Iterator[tuple[bytes, int]]:
        """Each line, and how many rows it has."""
        # MariaDB gives a UUID with hyphens, which the other databases have no room for.
        read = [f"REPLACE({name}, '-', '')" if n in self.uuids else name for n, name in enumerate(self.quoted_columns)]
        select, key = f"SELECT {', '.join(read)} FROM {self.quoted_name}", self.quoted_columns[self.key]
        limit = BULKY_ROWS_TO_A_LINE if self.binary or self.json else ROWS_TO_A_LINE
        last: list[Any] = []
        with connection.cursor() as cursor:
            while True:
                cursor.execute(f"{select} {f'WHERE {key} > %s' if last else ''} ORDER BY {key} LIMIT {limit}", last)
                if not (rows := cursor.fetchall()):
                    return
                text = json.dumps(rows, ensure_ascii=False, separators=(",", ":"), default=_as_text)
                yield f"{text}\n".encode(), len(rows)
                last = [rows[-1][self.key]]

    def insert(self, line: bytes) -> int:
        rows = json.loads(line)
        for column in self.binary:
            for row in rows:
                row[column] = None if row[column] is None else b64decode(row[column])
        insert = f"INSERT INTO {self.quoted_name} ({', '.join(self.quoted_columns)}) VALUES "
        # MariaDB, like SQLite, keeps JSON as the text that it was given.
        if self.json and connection.display_name == "MySQL":
            with connection.cursor() as cursor:
                for places, alike in groupby(map(self._with_exact_floats, rows), key=lambda written: written[0]):
                    cursor.executemany(f"{insert}({places})", [values for _, values in alike])
        else:
            insert_batch(insert, list(zip(*rows, strict=True)))
        return len(rows)

    def _with_exact_floats(self, row: list[Any]) -> tuple[str, list[Any]]:
        """MySQL reads a float in JSON text inexactly and one in SQL exactly, so each is given again in SQL."""
        places, values = [], []
        for number, value in enumerate(row):
            floats = list(_floats(json.loads(value), "$")) if number in self.json and value is not None else []
            places.append(f"JSON_REPLACE(%s{', %s' * len(floats)})" if floats else "%s")
            values += [value, *floats]
        return ", ".join(places), values


def _floats(value: Any, path: str) -> Iterator[str | float]:
    """The path of each float, then the float."""
    if isinstance(value, float):
        yield from (path, value)
    elif isinstance(value, list):
        for number, part in enumerate(value):
            yield from _floats(part, f"{path}[{number}]")
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _floats(part, f"{path}.{json.dumps(key)}")


def _as_text(value: Any) -> str:
    if isinstance(value, timedelta):  # MySQL's time of day, which needs its leading zero to sort in SQLite
        return str((datetime.min + value).time())
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)
