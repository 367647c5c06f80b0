"""Handles struck-through cells and uncomputed formulas, which are never read without asking the user."""

from dataclasses import replace

import numpy as np

from inspections.brakelogs.reader.answers import GAPS, READ, UNREADABLE_NAMES, LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import IGNORE, SHOE, TAG, TIMES
from inspections.brakelogs.reader.questions import Doubts, cell_note
from inspections.tabular.grid import Column, Grid
from inspections.tabular.questions import Choice
from inspections.tabular.tables import GridTable
from qizhongjixie.messages import Message

UNCOMPUTED = Message("A formula has no saved result. Open the workbook in a spreadsheet program and save it again.")


def with_merged_marks(grid: Grid) -> Grid:
    """Copies a merged cell's struck or uncomputed flag to every cell that it covers."""

    def spread(marked: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
        rows = {index: set(numbers.tolist()) for index, numbers in marked.items()}
        for merge in grid.merges:
            if merge.top in rows.get(merge.left, ()):
                covered = grid.rows[slice(*grid.rows.searchsorted([merge.top, merge.bottom + 1]))].tolist()
                for index in range(merge.left, min(merge.right + 1, len(grid.columns))):
                    rows.setdefault(index, set()).update(covered)
        return {index: np.array(sorted(numbers)) for index, numbers in rows.items()}

    if not grid.merges or not (grid.struck or grid.uncomputed):
        return grid
    return replace(grid, struck=spread(grid.struck), uncomputed=spread(grid.uncomputed))


def without_struck_or_uncomputed(
    table: GridTable, columns: list[LogColumn], answers: LogAnswers, doubts: Doubts, notes: list[Message]
) -> tuple[list[LogColumn], np.ndarray]:
    """The columns with such cells made blank, and their row numbers. Asks first, and notes what was answered.

    A whole row is dropped if it loses its time, its shoe, its tag or every cell.
    """
    body = table.body
    if not body.struck and not body.uncomputed:
        return columns, body.rows
    dropped, touched, has_cells = np.zeros((3, len(body)), bool)
    sound = []
    for column in columns:
        if column.meaning != IGNORE:
            lost = _struck(table, column, answers, doubts, notes)
            lost |= _uncomputed(column, _marked(body, body.uncomputed, column) & ~lost, answers, doubts, notes)
            column = replace(column, cells=blanked(column.cells, lost))
            touched |= lost
            if column.meaning in {*TIMES, SHOE, TAG}:
                dropped |= lost
            else:
                has_cells |= column.cells.filled
        sound.append(column)
    kept = ~(dropped | (touched & ~has_cells))
    if not kept.all():
        notes.append(Message("Rows left out for such cells: %(count)s.", count=int(np.count_nonzero(~kept))))
    return [replace(column, cells=column.cells.take(kept)) for column in sound], body.rows[kept]


def _struck(
    table: GridTable, column: LogColumn, answers: LogAnswers, doubts: Doubts, notes: list[Message]
) -> np.ndarray:
    """A mask of the struck cells to leave out. A struck heading strikes its whole column."""
    cells = _marked(table.body, table.body.struck, column)
    why = Message("is struck through")
    if table.header_row in table.body.struck.get(column.index, ()):
        cells, why = column.cells.filled, Message("stands under a heading that is struck through")
    if not answers.struck:
        doubts.ask_of_file("struck", column, cells, why)
    elif cells.any():
        read, left_out = Message("%(why)s, but is read", why=why), Message("%(why)s, and is left out", why=why)
        notes.append(cell_note(doubts.rows, column, cells, read if answers.struck == READ else left_out))
    return cells & (answers.struck != READ)


def _uncomputed(
    column: LogColumn, cells: np.ndarray, answers: LogAnswers, doubts: Doubts, notes: list[Message]
) -> np.ndarray:
    if cells.any() and answers.unreadable == GAPS:
        why = Message("is a formula without a saved result, and is read as a gap")
        notes.append(cell_note(doubts.rows, column, cells, why))
    elif cells.any():
        as_gaps = Choice(UNREADABLE_NAMES[GAPS], LogAnswers(unreadable=GAPS))
        doubts.obstacles.ask("uncomputed", UNCOMPUTED, [as_gaps], *doubts.places(column, cells))
    return cells


def _marked(body: Grid, marks: dict[int, np.ndarray], column: LogColumn) -> np.ndarray:
    return np.isin(body.rows, marks.get(column.index, ())) & column.cells.filled


def blanked(column: Column, cells: np.ndarray) -> Column:
    parsed = None if column.parsed is None else np.where(cells, np.nan, column.parsed)
    return replace(column, codes=np.where(cells, 0, column.codes), parsed=parsed)
