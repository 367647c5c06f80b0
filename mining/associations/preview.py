"""How many rules some settings would give, quickly enough to follow a slider."""

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mining.associations.options import Settings
from mining.associations.search import find_rules
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from mining.preprocessing.tables import counted, load_tables, stretches

# A slider asks many times at once, and each request would otherwise load the whole dataset.
_LOADING = threading.Lock()


class Preview(NamedTuple):
    itemsets: int
    rules: int


def preview(dataset: Dataset, settings: Settings) -> Preview:
    with _LOADING:
        table, keys, weights = _table(dataset.arrays.name, settings.level)
    rules = find_rules(table, keys, settings, weights=weights)
    return Preview(len(rules.itemsets), len(rules))


@lru_cache(maxsize=4)
def _table(file_name: str, level: str) -> tuple[Any, list[str], np.ndarray | None]:
    """By attribute, any number of inspections collapse into at most 1,024 distinct rows and their weights."""
    tables = load_tables(file_name)
    table, keys = tables.boolean(level), [item.key for item in tables.columns(level)]
    if level == Level.ITEM:
        return table, keys, None
    bits = 1 << np.arange(len(keys), dtype=np.int16)
    weights = counted(np.concatenate([table[rows] @ bits for rows in stretches(len(tables))]), 1 << len(keys))
    distinct = np.flatnonzero(weights)
    return distinct[:, None] & bits > 0, keys, weights[distinct]
