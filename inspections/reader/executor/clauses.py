"""Clause numbers that Excel has damaged: it turns 5.10 into 5.1, which is another clause, and 5-1 into a date."""

import re
from collections.abc import Mapping

import numpy as np

from inspections.reader.plan import Cause, Unread
from inspections.reader.region import Region, RegionColumn
from inspections.tabular.answers import by_key
from inspections.tabular.grid import Column

CLAUSE_AS_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?月\d\d?日|\d\d?-[A-Z][a-z]{2}")

_TWO_PARTS = re.compile(r"(\d{1,2})\.(\d{1,2})")


def mended_headings(columns: list[RegionColumn], answers: Mapping[str, str], unread: list[Unread]) -> list[str]:
    """A checklist's headings, with clause numbers corrected as answered. One out of order is asked about."""
    headings, meant = [column.heading.text for column in columns], by_key(answers)
    for at, column in enumerate(columns[1:], 1):
        if _out_of_order(columns[at - 1].heading.text, text := column.heading.text):
            headings[at] = meant.get(text) or text
            if text not in meant:
                unread.append(Unread(Cause.CLAUSE_HEADING, column, np.zeros(len(column.cells), bool), text))
    return headings


def mended_cells(
    region: Region, column: RegionColumn, in_order: bool, answers: Mapping[str, str], unread: list[Unread]
) -> Column:
    """Clause numbers, corrected as answered. With `in_order` (a full checklist), 5.1 is doubted only after 5.9."""
    cells, answered = column.cells, by_key(answers)
    texts = cells.used()
    doubted = {text for text in texts if CLAUSE_AS_DATE.fullmatch(text)}
    suspect = cells.each(doubted.__contains__)
    if in_order:
        pairs = cells.codes[:-1].astype(np.int64) * len(cells.texts) + cells.codes[1:]
        odd = [pair for pair in np.unique(pairs) if _out_of_order(*cells.texts[list(divmod(pair, len(cells.texts)))])]
        suspect[1:] |= np.isin(pairs, odd) & (np.diff(region.form_of) == 0)
    else:
        suspect |= cells.each(_possibly_shortened(cells, texts, region.delimited).__contains__)
    if not suspect.any():
        return cells
    meant = list(cells.texts)
    for code in np.unique(cells.codes[suspect]):
        if (key := meant[code].casefold()) in answered:
            meant[code] = answered[key]
        else:
            unread.append(Unread(Cause.CLAUSE, column, suspect & (cells.codes == code), meant[code]))
    return Column.of([*cells.texts, *meant], cells.codes + suspect * len(meant))


def _out_of_order(before: str, text: str) -> bool:
    earlier, clause = re.match(_TWO_PARTS, before), _TWO_PARTS.fullmatch(text)
    if not earlier or not clause or earlier[1] != clause[1] or len(clause[2]) > 1:
        return False
    return int(clause[2]) < int(earlier[2]) < int(clause[2]) * 10


def _possibly_shortened(cells: Column, texts: list[str], delimited: bool) -> set[str]:
    """Clauses such as 5.1 that may have been 5.10: those stored as numbers or, in CSV, in a section with 5.9."""
    parts = [(match[1], match[2]) for match in map(_TWO_PARTS.fullmatch, texts) if match]
    if delimited and any(item.endswith("0") for _, item in parts):
        return set()
    found = set()
    for section, item in parts:
        highest = max(int(other) for same, other in parts if same == section)
        is_number = f"{section}.{item}" in cells.stored_as_numbers
        could_be_longer = len(item) == 1 and item != "0" and highest >= int(item) * 10 - 1
        if (could_be_longer and (is_number or delimited)) or (is_number and item == "1"):
            found.add(f"{section}.{item}")
    return found
