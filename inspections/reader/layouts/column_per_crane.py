"""Splits a sheet that has a column for each crane or day into one report form for each of those columns."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.groupings import is_spare_heading
from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.patterns import (
    CRANE_LABEL,
    CRANE_NUMBER,
    DATE_LABEL,
    ITEM_HEADING,
    RESULT_HEADING,
    UNUSED_MEANINGS,
)
from inspections.language.marks import EITHER_WAY
from inspections.language.vocabulary import Vocabulary
from inspections.reader.book import Sheet
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.layouts.labels import LABEL_MEANINGS, LabelReader
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Column, Grid
from inspections.tabular.tables import HEADER_SEARCH_ROWS, row_text
from inspections.tabular.text import bare_word, caseless
from qizhongjixie.messages import Message

MOST_ROWS = 1_000  # no checklist is longer

TRANSPOSED = Message(
    "The items have several results each. If there is a column for each crane or day, head it with the crane's "
    "number (1#, Crane 1) or the whole date. Keep one such table to a sheet, with no other results or findings."
)

_CRANES = frozenset({*CRANE_FIELDS, "crane"})
_MONTH = re.compile(r"(?<!\d)(\d{4}) ?(?:年 ?|[-/.])(\d\d?)(?! ?月? ?[-/.]?\d)")


class Heads(NamedTuple):
    """The row that names each column's crane or day. `label` is the label to supply, or "" if the row has one."""

    position: int
    values: dict[int, str]
    label: str


def forms_across(sheet: Sheet, vocabulary: Vocabulary) -> list[Sheet]:
    """A form for each column, or an empty list if the sheet has another layout."""
    grid, reader = sheet.grid, LabelReader(heading_meaning, vocabulary)
    for position in range(min(len(grid), HEADER_SEARCH_ROWS) if len(grid) <= MOST_ROWS else 0):
        if (heads := _heads(grid, position, reader)) and _stand_over_results(grid, heads, vocabulary):
            return _forms(sheet, heads, reader) if _account_for_all(grid, heads, vocabulary) else []
    return []


def _heads(grid: Grid, position: int, reader: LabelReader) -> Heads | None:
    cells = {index: cell for index, cell in enumerate(grid.row(position)) if cell}
    values = {index: cell for index, cell in cells.items() if any(map(str.isdigit, cell))}
    if len(values) < 2 or min(values) == min(cells):
        return None
    names = [heading_meaning(cell).name for index, cell in cells.items() if index < max(values) and index not in values]
    if len(names) == 1 and names[0] in (*_CRANES, "report_no", "date"):
        # A ledger may head its items B1, B2 and so on, but has no labels down its side.
        side = {heading_meaning(text).name for text in _below(grid, position, min(cells)).used()}
        are_names = all(is_date(value) or CRANE_NUMBER.fullmatch(caseless(value)) for value in values.values())
        return Heads(position, values, "") if are_names or side & {*ATTRIBUTES, *LABEL_MEANINGS} else None
    if {"item_name", "section"}.isdisjoint(names):
        return None
    if all(map(is_date, values.values())):
        return Heads(position, values, DATE_LABEL)
    if all(CRANE_NUMBER.fullmatch(caseless(value)) for value in values.values()):
        above = [label for at in range(position) for label in reader.labels_in(grid.row(at), 0)]
        # If a label above names one crane, then 1# and 2# are its hoists or brakes.
        return None if any(label.meaning.name in _CRANES for label in above) else Heads(position, values, CRANE_LABEL)
    months = {month for at in range(position) for month in _MONTH.findall(caseless(row_text(grid, at)))}
    days = [value.removesuffix("日") for value in values.values()]
    if len(months) == 1 and len(days) >= 7 and days == [str(day + 1) for day in range(len(days))]:
        year, month = months.pop()
        return Heads(position, {at: f"{year}-{month}-{day}" for at, day in zip(values, days, strict=True)}, DATE_LABEL)
    return None


def _below(grid: Grid, position: int, index: int) -> Column:
    return grid.columns[index].take(slice(position + 1, None))


def _stand_over_results(grid: Grid, heads: Heads, vocabulary: Vocabulary) -> bool:
    texts = [text for index in heads.values for text in _below(grid, heads.position, index).cells() if text]
    if any(heading_meaning(text).name in ("outcome", "result", "item_name") for text in set(texts)):
        return False  # a form's own table
    results = sum(_may_be_result(text, vocabulary) for text in texts)
    return results > len(texts) * 0.4 or has_column_per_inspection(grid)


def has_column_per_inspection(grid: Grid) -> bool:
    """Whether one row lists several cranes or reports after its label, and another row as many dates."""
    widths: dict[bool, set[int]] = {True: set(), False: set()}
    for position in range(min(len(grid), HEADER_SEARCH_ROWS)):
        label, *values = list(filter(None, grid.row(position))) or [""]
        name = heading_meaning(label).name
        if name == "date" and all(map(is_date, values)):
            widths[True].add(len(values))
        elif name in (*_CRANES, "report_no", "id") and all(any(map(str.isdigit, value)) for value in values):
            widths[False].add(len(values))
    return max(widths[True] & widths[False], default=0) > 1


def _may_be_result(text: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.is_state(text) or bare_word(text) in (*EITHER_WAY, "0", "1", "2")


def _account_for_all(grid: Grid, heads: Heads, vocabulary: Vocabulary) -> bool:
    """Whether nothing would be lost: no other column has results or findings, and no second block follows."""
    first = min(heads.values)
    for index in set(range(len(grid.columns))) - heads.values.keys():
        texts = _below(grid, heads.position, index).used()
        if any(map(vocabulary.is_result, texts)) or (index > first and any(map(vocabulary.tells_of_defect, texts))):
            return False
    # A row that is shifted one column to the right would give each crane its neighbour's value.
    beyond = max(heads.values) + 1
    if any(any(grid.row(at)[beyond:]) and grid.filled_counts[at] > len(heads.values) for at in range(heads.position)):
        return False
    corner = grid.row(heads.position)[:first]
    return all(grid.row(at)[: len(corner)] != corner for at in range(heads.position + 1, len(grid)))


def _forms(sheet: Sheet, heads: Heads, reader: LabelReader) -> list[Sheet]:
    grid = sheet.grid
    rows = [grid.row(position) for position in range(len(grid))]
    whole, first = grid.unmerged(), min(heads.values)
    top = next((at for at in range(heads.position) if _heads_each(rows[at], heads, reader)), heads.position)
    forms = []
    for index, value in _inspected(grid, heads).items():
        cells = whole.columns[index]
        own = rows[:top] + [_own_row(row, first, cells[at], reader) for at, row in enumerate(rows[top:], top)]
        positions = np.arange(len(grid))
        if heads.label:
            own[heads.position : heads.position + 1] = [
                [*[""] * first, f"{heads.label}: {value}"],
                [*rows[heads.position][:first], RESULT_HEADING],
            ]
            positions = np.insert(positions, heads.position, heads.position)
        elif first_item := _first_item(grid, heads, reader):
            own.insert(first_item, [*[ITEM_HEADING] * first, RESULT_HEADING])
            positions = np.insert(positions, first_item, first_item)
        form = Grid.from_rows(grid.file, grid.sheet, own, hidden=grid.hidden)
        positions = positions[form.rows - 1]
        moved = (int(grid.rows[top]), first, index)
        forms.append(Sheet(replace(form, rows=grid.rows[positions]), sheet.lines[positions], moved))
    return forms


def _first_item(grid: Grid, heads: Heads, reader: LabelReader) -> int:
    """The position of the first row below the labels that holds results, or 0."""
    for position in range(heads.position + 1, len(grid)):
        row = grid.row(position)
        is_label = any(heading_meaning(cell).name in LABEL_MEANINGS for cell in row[: min(heads.values)])
        if not is_label and any(_may_be_result(row[index], reader.vocabulary) for index in heads.values):
            return position
    return 0


def _inspected(grid: Grid, heads: Heads) -> dict[int, str]:
    """The columns that are inspections. A blank column is not, unless the sheet marks only defects."""
    filled = {index: _below(grid, heads.position, index).filled.mean() for index in heads.values}
    return {index: value for index, value in heads.values.items() if filled[index] or max(filled.values()) < 0.5}


def _own_row(row: list[str], first: int, cell: str, reader: LabelReader) -> list[str]:
    if _is_signed(row[first:], reader):
        return row
    name = "".join(row[:first])
    is_signature = is_spare_heading(name) and not reader.vocabulary.is_state(cell)
    return [*[""] * first, f"{name}: {cell}"] if is_signature else [*row[:first], cell]


def _heads_each(row: list[str], heads: Heads, reader: LabelReader) -> bool:
    """Whether this row, above the heads, also has one label and then a value for each crane."""
    first = min(heads.values)
    values = [cell for cell in row[first:] if cell]
    names = {heading_meaning(cell).name for cell in values} - {"", *UNUSED_MEANINGS}  # 一号车间 looks like a heading
    return len(values) > 1 and sum(map(bool, row[:first])) == 1 and not names and not _is_signed(values, reader)


def _is_signed(cells: list[str], reader: LabelReader) -> bool:
    """Whether a cell has a label with a colon, such as 检验员：张三, which applies to the whole sheet."""
    return any(label.has_colon for label in reader.labels_in(cells, 0))
