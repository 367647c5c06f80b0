"""Undoes print layouts: tables folded side by side, a column for each tick box, dates split in three columns."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.patterns import RESULT_HEADING
from inspections.language.marks import is_mark
from inspections.language.vocabulary import Vocabulary
from inspections.reader.book import Addresses, Sheet
from inspections.reader.region import RegionColumn
from inspections.tabular.grid import Column, combined_codes, first_positions, last_marked
from inspections.tabular.tables import GridTable, Heading
from inspections.tabular.text import alphanumeric

MOST_BOXES = 8

_DITTO = frozenset({"同上", "〃", '"', "″", "ditto", "same as above"})


def reshaped(table: GridTable, sheet: Sheet, vocabulary: Vocabulary) -> tuple[list[RegionColumn], np.ndarray]:
    """The table's reshaped columns, and the sheet's row number for each of their rows."""

    def may_be_choice(heading: str) -> bool:
        return vocabulary.is_choice(heading) or (bool(heading) and not heading_meaning(heading).name)

    columns, rows = _unfolded(_distinct_columns(table, sheet), table.body.rows)
    columns = [replace(column, cells=_without_ditto(column.cells)) for column in columns]
    columns = _with_boxes_together(columns)
    for may_head in (may_be_choice, vocabulary.is_choice):
        columns = _with_ticks_as_words(columns, may_head, vocabulary)
    return _with_whole_dates(columns), rows


def _gathered(heading: Heading, cells: Column, parts: list[RegionColumn]) -> RegionColumn:
    return RegionColumn(heading, cells, tuple(each for part in parts for each in part.addresses))


def _without_ditto(cells: Column) -> Column:
    marks = cells.holds(_DITTO)
    return cells.take(last_marked(~marks)) if marks.any() else cells


def _distinct_columns(table: GridTable, sheet: Sheet) -> list[RegionColumn]:
    """Without columns that are wholly empty, or only the right-hand part of merged cells."""
    columns: list[RegionColumn] = []
    rows = table.body.rows
    lines = sheet.lines_of(rows)
    for index, (heading, cells) in enumerate(zip(table.headings, table.body.columns, strict=True)):
        if not heading.text and not cells.filled.any():
            continue
        column = RegionColumn(
            heading, cells, (sheet.addresses(rows, index) if sheet.moved else Addresses(lines, index),)
        )
        left = columns[-1] if columns else None
        same_heading = left and left.heading[1:] == heading[1:] and not heading.text[:1].isdigit()  # 5.1 may be 5.10
        if left and same_heading and np.array_equal(left.cells.cells(), cells.cells()):
            columns[-1] = _gathered(left.heading, left.cells, [left, column])
        else:
            columns.append(column)
    return columns


def _unfolded(columns: list[RegionColumn], rows: np.ndarray) -> tuple[list[RegionColumn], np.ndarray]:
    """Stacks a table that is printed in several side-by-side blocks with the same headings."""
    names = [(alphanumeric(column.heading.text), column.heading.sections) for column in columns]
    repeats = (width for width in range(2, len(names) // 2 + 1) if names[:width] * (len(names) // width) == names)
    if not (width := next(repeats, 0)):
        return columns, rows
    whole = [RegionColumn.joined(columns[at::width]) for at in range(width)]
    filled = np.flatnonzero(np.any([column.cells.filled for column in whole], axis=0))
    return [column.take(filled) for column in whole], np.tile(rows, len(names) // width)[filled]


def _with_boxes_together(columns: list[RegionColumn]) -> list[RegionColumn]:
    """Joins ☑合格 and □不合格 into one cell, where they are neighbouring cells under one heading."""
    kept = columns[:1]
    for column in columns[1:]:
        left, right = kept[-1].cells, column.cells
        if column.heading.text in ("", kept[-1].heading.text) and _holds_boxes(right) and _holds_boxes(left):
            cells = Column.of([text.strip() for text in left.cells() + " " + right.cells()])
            kept[-1] = _gathered(kept[-1].heading, cells, [kept[-1], column])
        else:
            kept.append(column)
    return kept


def _holds_boxes(cells: Column) -> bool:
    return any(len(text) > 1 and text[0] in "□☐☑■☒" for text in cells.used(20))


def _with_ticks_as_words(
    columns: list[RegionColumn], may_head: Callable[[str], bool], vocabulary: Vocabulary
) -> list[RegionColumn]:
    """Turns neighbouring tick columns headed Pass, Fail and N/A into one column of those words."""

    def is_box(column: RegionColumn) -> bool:
        heading, texts = column.heading.text, column.cells.used(20)
        # Under a known choice, allow one stray word: it is asked about as that row's result.
        marks = sum(
            int(column.cells.counts[code]) for code, text in enumerate(column.cells.texts[:20]) if is_mark(text)
        )
        is_mostly = vocabulary.is_state(heading) and marks >= len(column.cells) - 1 > 0
        return may_head(heading) and (all(map(is_mark, texts)) or is_mostly)

    runs = [list(run) for _, run in groupby(columns, lambda column: (is_box(column), column.heading.sections))]
    are_boxes = [is_box(run[0]) and _are_one_result(run, vocabulary) for run in runs]
    return [
        column
        for run, joins in zip(runs, are_boxes, strict=True)
        for column in ([_ticked_words(run, is_only=sum(are_boxes) == 1)] if joins else run)
    ]


def _are_one_result(boxes: list[RegionColumn], vocabulary: Vocabulary) -> bool:
    """Whether the columns are choices of one result. Good | Monitor | Replace are, if no row has two marks."""
    headings = [column.heading.text for column in boxes]
    if not 1 < len(set(headings)) == len(headings) <= MOST_BOXES:
        return False
    most_marks = np.sum([_ticks(column) for column in boxes], axis=0).max(initial=0)
    return vocabulary.are_choices(headings) or (most_marks == 1 and any(map(vocabulary.is_result, headings)))


def _ticks(box: RegionColumn) -> np.ndarray:
    return box.cells.each(lambda text: text not in "□☐")


def _ticked_words(boxes: list[RegionColumn], is_only: bool) -> RegionColumn:
    """One column with each row's ticked choice. If a row has several results, each is named by its section."""
    codes = combined_codes([box.cells.codes for box in boxes])
    # A cross in the box for Pass may be a tick, or say that the item did not pass.
    has_ticks = any(text in "√✓✔" for box in boxes for text in box.cells.used(20))
    words = [_ticked_in(boxes, row, has_ticks) for row in first_positions(codes).tolist()]
    letter, _, sections, _ = boxes[0].heading
    is_named = sections and (not is_only or heading_meaning(sections[-1]).name in ("outcome", "verdict", *ATTRIBUTES))
    heading = Heading(letter, sections[-1], sections[:-1]) if is_named else Heading(letter, RESULT_HEADING)
    return _gathered(heading, Column.of(words, codes), boxes)


def _ticked_in(boxes: list[RegionColumn], row: int, has_ticks: bool) -> str:
    texts = {box.cells[row] for box in boxes}
    if len(texts) == 1 and not is_mark(text := texts.pop()):  # it is merged across them
        return text
    return " + ".join(_ticked_word(box, box.cells[row], has_ticks) for box in boxes if box.cells[row] not in "□☐")


def _ticked_word(box: RegionColumn, text: str, beside_ticks: bool) -> str:
    heading = box.heading.text
    is_doubtful = beside_ticks and text in "×✗✘xX" and any(tick in "√✓✔" for tick in box.cells.used(20))
    return heading if is_mark(text) and not is_doubtful else f"{heading} + {text}"


def _with_whole_dates(columns: list[RegionColumn]) -> list[RegionColumn]:
    """Joins three columns headed year, month and day into one column of dates."""
    names = [alphanumeric(column.heading.text) for column in columns]
    for at in range(len(columns) - 2):
        if names[at : at + 3] in (["年", "月", "日"], ["year", "month", "day"]):
            parts, heading = columns[at : at + 3], columns[at].heading
            codes = combined_codes([part.cells.codes for part in parts])
            dates = ["-".join(part.cells[row] for part in parts).strip("-") for row in first_positions(codes)]
            text = heading.sections[-1] if heading.sections else "".join(names[at : at + 3])
            whole = _gathered(Heading(heading.letter, text), Column.of(dates, codes), parts)
            return [*columns[:at], whole, *_with_whole_dates(columns[at + 3 :])]
    return columns
