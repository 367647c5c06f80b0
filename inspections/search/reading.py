"""Reads a queryset into plain columns."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet


def cells_of(
    rows: QuerySet, fields: Sequence[str], order: Sequence[str] = ("pk",)
) -> tuple[np.ndarray, dict[str, Any]]:
    """The ids, and each field's values as the driver gives them."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by(*order).values_list("pk", *fields).query.sql_with_params())
        found = cursor.fetchall()
    ids, *cells = ([row[at] for row in found] for at in range(len(fields) + 1))
    return np.array(ids, dtype=np.intp), dict(zip(fields, cells, strict=True))


def split_up(cells: Sequence[str], separator: str) -> tuple[list[str], np.ndarray]:
    """The parts of these cells, and the row of each."""
    parts_of = {cell: list(filter(None, cell.split(separator))) for cell in set(cells)}
    parts = list(map(parts_of.__getitem__, cells))
    return list(chain.from_iterable(parts)), np.repeat(np.arange(len(parts)), list(map(len, parts)) or 0)
