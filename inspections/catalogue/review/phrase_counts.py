"""Counts how often each phrase occurs in current records, using the search index."""

from collections.abc import Collection

import numpy as np

from inspections.search.records import INDEXER, current_records


def uses_of(phrase_ids: np.ndarray, kinds: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each of these phrases, its findings in records of these kinds, and the last such record or 0."""
    if not len(phrase_ids):
        return phrase_ids, phrase_ids
    index, beyond = INDEXER.current(), int(phrase_ids.max()) + 1
    findings, last = np.zeros((2, beyond + 1), dtype=np.intp)
    for _column, phrases, records in index.values(
        "phrases", current_records(index) & index.among("record_kind", kinds)
    ):
        phrases = np.minimum(phrases.astype(np.intp), beyond)
        np.add.at(findings, phrases, 1)
        np.maximum.at(last, phrases, records)
    return findings[phrase_ids], last[phrase_ids]


def tallied(phrase_ids: np.ndarray, groups: np.ndarray, kinds: Collection[str]) -> np.ndarray:
    """A row as `queue.Tally` for each group that is in use, the commonest first."""
    findings, last = uses_of(phrase_ids, kinds)
    used = np.flatnonzero(findings)
    used = used[np.lexsort((phrase_ids[used], -findings[used], groups[used]))]
    _groups, starts, sizes = np.unique(groups[used], return_index=True, return_counts=True)
    totals, commonest = np.add.reduceat(findings[used], starts), used[starts]
    rows = np.column_stack([totals, sizes, phrase_ids[commonest], last[commonest]])
    return rows[np.lexsort((phrase_ids[commonest], -totals))]
