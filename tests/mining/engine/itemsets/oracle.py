"""Slow and obvious mining, and tables to try it on."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def random_table(seed, rows, columns, density):
    """Columns differ in frequency, and some repeat or contain others, as real items do."""
    random = np.random.default_rng(seed)
    table = random.random((rows, columns)) < random.uniform(0, 2 * density, columns)
    for source, target in random.integers(columns, size=(columns // 4, 2)):
        table[:, target] = table[:, source] | (table[:, target] & (random.random() < 0.5))
    return table


def tables(rows, columns, density):
    return st.builds(
        random_table, st.integers(0, 10**6), st.integers(*rows), st.integers(*columns), st.floats(*density)
    )


def count(table, items, weights=None):
    rows = table[:, list(items)].all(axis=1)
    return int(rows.sum() if weights is None else weights[rows].sum())


def frequent_itemsets(table, min_count, max_len=None, weights=None):
    weights = np.ones(len(table), np.int64) if weights is None else weights
    found, frontier = {}, [((), np.arange(len(table)))]
    while frontier:
        items, rows = frontier.pop()
        counts = weights[rows] @ table[rows]
        for column in np.flatnonzero(counts >= min_count).tolist():
            if not items or column > items[-1]:
                found[*items, column] = int(counts[column])
                if len(items) + 1 != max_len:
                    frontier.append(((*items, column), rows[table[rows, column]]))
    return found


def counted(itemsets):
    found = dict(zip(itemsets.items, itemsets.counts.tolist(), strict=True))
    assert len(found) == len(itemsets), "an itemset was listed twice"
    return found
