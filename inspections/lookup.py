"""Reads integer columns from the database into NumPy arrays, and looks rows up by key."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from qizhongjixie.database.bulk import in_parts, next_id, read_batches

# Looking a row up by its key costs about as much as reading this many in a scan.
LOOKUP_COST = 4


def integers(rows: QuerySet, *fields: str) -> np.ndarray:
    """An array with a line of (id, *fields) for each row."""
    return _joined(read_batches(rows, fields), len(fields) + 1)


def rows_with(rows: QuerySet, key_field: str, keys: np.ndarray, *fields: str) -> np.ndarray:
    """Lines of (id, *fields, key) for the rows with these keys. It may include other rows, if that is faster."""
    distinct = pd.unique(keys)
    if len(distinct) * LOOKUP_COST >= next_id(rows.model):
        return integers(rows, *fields, key_field)
    parts = (rows.filter(**{f"{key_field}__in": part}) for part in in_parts(distinct.tolist()))
    return _joined((list(part.values_list("pk", *fields, key_field)) for part in parts), len(fields) + 2)


def texts_with(rows: QuerySet, key_field: str, keys: np.ndarray | None, *fields: str) -> pd.DataFrame:
    """Like `rows_with`, but returns a frame, and all rows if `keys` is None. Fields ending in `_ids` are text."""
    names = list(dict.fromkeys(["id", key_field, *fields]))
    if keys is None or len(distinct := pd.unique(keys)) * LOOKUP_COST >= next_id(rows.model):
        batches: Iterable[Iterable[tuple]] = read_batches(rows, names[1:])
    else:
        batches = (
            rows.filter(**{f"{key_field}__in": part}).values_list(*names) for part in in_parts(distinct.tolist())
        )
    found = pd.DataFrame([row for batch in batches for row in batch], columns=names, dtype=object)
    return found.astype({name: np.int64 for name in names if not name.endswith("_ids")})


def by_key(found: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each key, the line of `found` with that key (its last column) and the highest id. Zeros if none."""
    index = pd.Index(found[:, -1])
    if not index.is_unique:
        found = found[np.argsort(found[:, 0])]
        found = found[~pd.Index(found[:, -1]).duplicated(keep="last")]
        index = pd.Index(found[:, -1])
    absent = np.zeros((1, found.shape[1]), dtype=np.int64)
    return np.concatenate([found, absent])[index.get_indexer(pd.Index(keys)), :-1]


def look_up(rows: QuerySet, key_field: str, keys: np.ndarray, *fields: str) -> np.ndarray:
    """For each key, the id and integer `fields` of the row that has it, or zeros."""
    return by_key(rows_with(rows, key_field, keys, *fields), keys)


def _joined(batches: Iterable[list[tuple]], width: int) -> np.ndarray:
    arrays = [np.array(batch, dtype=np.int64).reshape(-1, width) for batch in batches]
    return np.concatenate([*arrays, np.empty((0, width), dtype=np.int64)])
