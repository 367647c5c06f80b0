"""Sets aside small tables that share a sheet with the inspections: counts, lists of choices, instruments."""

import re
from dataclasses import replace

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.vocabulary import Vocabulary
from inspections.reader.fields import NAMING_FIELDS
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Grid
from inspections.tabular.tables import GridTable, Heading, Skipped, row_text
from inspections.tabular.text import alphanumeric
from qizhongjixie.messages import Message

SUMMARY = Message("a separate table that holds no inspections")
MOST_ROWS = 60

_KEYS = frozenset({*NAMING_FIELDS, "crane", "date"})
_FIGURE = re.compile(r"\d{1,6}([.,]\d+)?%?")
_INSTRUMENTS = re.compile("(检[验测]|主要)?仪器(设备)?(名称)?|(test)?instruments?(name|used)?")


def without_summaries(table: GridTable, vocabulary: Vocabulary) -> GridTable:
    if _lists_instruments(table.headings):
        return _without_rows(table, 0)
    if _has_keys(table.headings) and len(table.body):
        table = _without_table_beside(table, vocabulary)
        table = _without_rows(table, _start_of_table_below(table.body))
    return table


def _has_keys(headings: list[Heading]) -> bool:
    return any(heading_meaning(heading.text).name in _KEYS for heading in headings)


def _lists_instruments(headings: list[Heading]) -> bool:
    names = {heading_meaning(heading.text).name for heading in headings}
    has_instruments = any(_INSTRUMENTS.fullmatch(alphanumeric(heading.text)) for heading in headings)
    return has_instruments and names.isdisjoint({*_KEYS, "item_name", "finding"})


def _without_rows(table: GridTable, start: int) -> GridTable:
    body = table.body
    skipped = [Skipped(int(body.rows[at]), SUMMARY, row_text(body, at)) for at in range(start, len(body))]
    return replace(table, body=body.take(slice(start)), skipped=table.skipped + skipped)


def _without_table_beside(table: GridTable, vocabulary: Vocabulary) -> GridTable:
    """Sets aside a summary table at the right of the main one, beyond an empty column."""
    body, headings = table.body, table.headings
    for gap, heading in enumerate(headings):
        if heading.text or body.columns[gap].filled.any() or _has_keys(headings[gap:]):
            continue
        left, right = replace(body, columns=body.columns[:gap]), replace(body, columns=body.columns[gap:])
        if _is_summary(right, np.flatnonzero(left.filled_counts), vocabulary):
            used = np.flatnonzero(right.filled_counts).tolist()
            beside = [Skipped(int(body.rows[at]), SUMMARY, row_text(right, at), heading.letter) for at in used]
            skipped = table.skipped + beside
            return replace(table, headings=headings[:gap], body=left.take(left.filled_counts > 0), skipped=skipped)
    return table


def _is_summary(block: Grid, inspections: np.ndarray, vocabulary: Vocabulary) -> bool:
    """Whether the block has no gaps, ends apart from the inspections, and has a name and figure in each row."""
    used = np.flatnonzero(block.filled_counts)
    if not 1 < len(used) <= MOST_ROWS or used[-1] - used[0] >= len(used) or used[-1] in inspections[-1:]:
        return False
    rows = [[cell for cell in block.row(at) if cell] for at in used.tolist()]
    tallies = [(len(row) > 1 and _FIGURE.fullmatch(row[1])) or vocabulary.is_state(row[0]) for row in rows]
    return len({row[0] for row in rows}) == len(rows) and all(tallies[1:])


def _start_of_table_below(body: Grid) -> int:
    """Where a summary starts below the table: narrow undated rows after a gap. The body's length if none does."""
    narrow = np.median(body.filled_counts) - 1
    start, tallies = len(body), 0
    for at in range(len(body) - 1, max(len(body) - MOST_ROWS, 0), -1):
        row = [cell for cell in body.row(at) if cell]
        if len(row) >= narrow or any(map(is_date, row)):
            break
        tallies += len(row) > 1 and all(map(_FIGURE.fullmatch, row[1:]))
        if body.rows[at] > body.rows[at - 1] + 1 and tallies >= max(2, (len(body) - at) / 2):
            start = at
    return start
