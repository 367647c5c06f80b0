"""Applies edits to a sheet before its layout is sought: drops struck and skipped rows, and labels answered cells."""

from dataclasses import replace

import numpy as np

from inspections.reader.book import Sheet
from inspections.reader.context import Context
from inspections.reader.fields import CELL_FIELDS, FIELD_NAMES
from inspections.reader.region import Aside, with_text
from inspections.tabular.grid import Grid
from qizhongjixie.messages import Message

LEFT_OUT = Message("left out as asked")
STRUCK = Message("is struck through")


def visible_sheet(index: int, context: Context) -> tuple[Sheet, list[Aside]]:
    sheet = context.book.sheet(index)
    grid, start = sheet.grid, int(sheet.lines[0])
    skipped = np.isin(sheet.lines, context.skipped_lines)
    struck_cells = np.zeros(len(grid), int)
    for cells in context.book.flagged(index, grid.struck):
        struck_cells[cells.lines - start] += 1
        left_blank = [line for line in cells.lines.tolist() if context.cells.get((line, cells.columns)) == "ignore"]  # type: ignore[call-overload]
        for line in left_blank:
            grid = _with_text(grid, line - start, int(cells.columns), "")
    struck = (struck_cells * 2 > grid.filled_counts) & ~skipped & ~np.isin(sheet.lines, context.read_lines)
    for cell, meaning in context.cells.items():
        if meaning in CELL_FIELDS and start <= cell.line < start + len(grid):
            text = f"({FIELD_NAMES[meaning]}): {context.book.text(cell).replace('：', ':').rpartition(':')[2]}"
            grid = _with_text(grid, cell.line - start, cell.column, text)
    gone = skipped | struck
    if not gone.any():
        return Sheet(grid, sheet.lines), []
    # The other rows of a merged cell keep its text.
    merges = [merge for merge in grid.merges if gone[np.searchsorted(grid.rows[:-1], merge.top)]]
    filled_in = replace(grid, merges=merges).unmerged()
    rest = replace(filled_in.take(~gone), merges=grid.merges, cut_short=grid.cut_short and not gone[-1])
    asides = [Aside(sheet.lines[skipped], "skipped", LEFT_OUT), Aside(sheet.lines[struck], "struck", STRUCK)]
    return Sheet(rest, sheet.lines[~gone]), asides


def _with_text(grid: Grid, position: int, index: int, text: str) -> Grid:
    column = with_text(grid.columns[index], np.arange(len(grid)) == position, text)
    return replace(grid, columns=[*grid.columns[:index], column, *grid.columns[index + 1 :]])
