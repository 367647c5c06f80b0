"""Frequent itemsets by FP-growth."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from mining.engine.collector import MOST_RESULTS, Checkpoint, Collector, TooManyResults
from mining.engine.itemsets.entries import ENTRY, LONGEST, Goal, entry
from mining.engine.itemsets.growth import Growth
from mining.engine.itemsets.reading import InvalidTable, read_table
from mining.engine.itemsets.result import Itemsets
from mining.engine.thresholds import checked_limit, checked_support, minimum_count
from qizhongjixie.messages import Message

__all__ = ["MAX_ITEMSETS", "InvalidTable", "Itemsets", "TooManyResults", "fp_growth"]

MAX_ITEMSETS = 10_000_000
NARROW_COLUMNS = 16


def fp_growth(
    table: Any,
    min_support: float = 0.05,
    *,
    max_len: int | None = None,
    weights: Any = None,
    item_names: Iterable[Hashable] | None = None,
    max_itemsets: int = MAX_ITEMSETS,
    checkpoint: Checkpoint | None = None,
) -> Itemsets:
    """Every set of at most `max_len` items that at least the share `min_support` of the rows have.

    `table` is a DataFrame, array or SciPy sparse matrix of booleans or 0 and 1, with a column for each item. `weights`
    says how many times each row counts. More than `max_itemsets` results are refused, never cut off. `checkpoint` is
    called in the caller's thread at the start and up to ten times a second, and stops the work by raising.
    """
    support = checked_support(min_support)
    longest = checked_limit("max_len", max_len, LONGEST)
    limit = checked_limit("max_itemsets", max_itemsets, MOST_RESULTS)
    collector = _collector(limit, checkpoint)
    collector.poll()
    rows, names = read_table(table, weights, item_names)
    total = rows.row_count if rows.weights is None else int(rows.weights.sum())
    goal = Goal(max(minimum_count(support, total), 1), longest)

    if 0 < rows.column_count <= NARROW_COLUMNS and rows.row_count > 1 << rows.column_count:
        rows = rows.collapsed()
    counts = rows.column_counts()
    frequent = np.flatnonzero(counts >= goal.min_count)
    columns = frequent[np.argsort(-counts[frequent], kind="stable")]
    runs = Growth(goal, collector).from_table(rows, columns, counts[columns]) if len(columns) else []
    entries = np.concatenate([np.array([entry(total, 0, 0)], ENTRY), *runs])
    return Itemsets(entries, columns, names, goal.min_count, None if max_len is None else int(max_len))


def _collector(limit: int, checkpoint: Checkpoint | None) -> Collector:
    advice = Message(
        "These settings give more than %(limit)s frequent itemsets. Raise the minimum support, limit the number of "
        "items in a rule, or leave out items that nearly always occur together.",
        limit=format(limit, ","),
    )
    return Collector(ENTRY, limit, advice, checkpoint)
