"""The sheets of one file, and the address of each of their cells."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from inspections.reader.answers import CELL
from inspections.tabular.answers import split_row
from inspections.tabular.grid import Grid
from inspections.tabular.questions import Place
from inspections.tabular.text import column_index, column_letter, spaceless

NO_LINE = -1


class Cell(NamedTuple):
    line: int
    column: int


class Addresses(NamedTuple):
    """Where a column's cells are: a line (or `NO_LINE`) for each row, and one column index or one for each row."""

    lines: np.ndarray
    columns: np.ndarray | int

    def take(self, rows: np.ndarray | slice) -> "Addresses":
        return Addresses(self.lines[rows], self.columns if isinstance(self.columns, int) else self.columns[rows])

    def cell(self, row: int | np.integer) -> Cell:
        return Cell(int(self.lines[row]), self.columns if isinstance(self.columns, int) else int(self.columns[row]))

    def rows_at(self, cell: Cell) -> np.ndarray:
        return (self.lines == cell.line) & (self.columns == cell.column)

    @classmethod
    def joined(cls, parts: "list[Addresses]") -> "Addresses":
        columns = [np.broadcast_to(part.columns, len(part.lines)) for part in parts]
        return cls(np.concatenate([part.lines for part in parts]), np.concatenate(columns))


@dataclass(frozen=True)
class Sheet:
    """The grid that a layout works on: a sheet, part of one, or several stacked. `lines` has each row's line.

    `moved` is (row number, grid column, sheet column): from that row on, the grid's column shows the sheet's.
    """

    grid: Grid
    lines: np.ndarray
    moved: tuple[int, int, int] | None = None

    def lines_of(self, numbers: np.ndarray | list[int]) -> np.ndarray:
        return self.lines[np.searchsorted(self.grid.rows, numbers)]

    def addresses(self, numbers: np.ndarray, columns: np.ndarray | int) -> Addresses:
        """The addresses of the cells at these row numbers and columns. Row number 0 means no cell."""
        if self.moved:
            top, shown_at, column = self.moved
            columns = np.where((numbers >= top) & (columns == shown_at), column, columns)
        return Addresses(np.where(numbers > 0, self.lines_of(numbers), NO_LINE), columns)

    def numbers_of(self, lines: np.ndarray) -> list[int]:
        return self.grid.rows[np.isin(self.lines, lines)].tolist() if len(lines) else []


class Book:
    """All the sheets of a file. Their filled rows are numbered from 0 in one sequence: that number is a *line*."""

    def __init__(self, name: str, grids: list[Grid]) -> None:
        self.name, self.grids = name, grids
        self.starts = np.cumsum([0, *map(len, grids)])
        self.width = max((len(grid.columns) for grid in grids), default=0)
        self.rows = np.concatenate([np.zeros(0, np.int32), *(grid.rows for grid in grids)])

    def __len__(self) -> int:
        return len(self.rows)

    def sheet(self, index: int) -> Sheet:
        return Sheet(self.grids[index], np.arange(self.starts[index], self.starts[index + 1], dtype=np.int32))

    def span(self, index: int) -> slice:
        return slice(int(self.starts[index]), int(self.starts[index + 1]))

    def sheets_of(self, lines: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, lines, "right") - 1

    def sheet_of(self, line: int) -> int:
        return int(np.searchsorted(self.starts, line, "right")) - 1

    def row(self, line: int) -> list[str]:
        index = self.sheet_of(line)
        return self.grids[index].row(line - self.starts[index])

    def text(self, cell: Cell) -> str:
        index = self.sheet_of(cell.line)
        columns = self.grids[index].columns
        return columns[cell.column][cell.line - self.starts[index]] if cell.column < len(columns) else ""

    def sheet_place(self, index: int) -> Place:
        return Place(self.grids[index].file, self.grids[index].sheet)

    def place(self, line: int, column: int | None = None, heading: str = "") -> Place:
        letter = "" if column is None else column_letter(column)
        return replace(self.sheet_place(self.sheet_of(line)), row=int(self.rows[line]), column=heading, letter=letter)

    def sheet_name(self, index: int) -> str:
        """The sheet's name in answers: "Sheet1", or "a.xlsx/Sheet1" for a workbook inside a zip."""
        grid = self.grids[index]
        return "/".join(filter(None, (self._member(grid), grid.sheet))) or self.name

    def row_name(self, line: int) -> str:
        return f"{self.sheet_name(self.sheet_of(line))}:{self.rows[line]}".removeprefix(f"{self.name}:")

    def cell_name(self, cell: Cell) -> str:
        sheet, colon, row = self.row_name(cell.line).rpartition(":")
        return f"{sheet}{colon}{column_letter(cell.column)}{row}"

    def sheets_named(self, name: str) -> list[int]:
        """The indexes of the sheets with this name, or of all sheets if it is ""."""
        return self._sheets_by_name.get(spaceless(name), []) if name else list(range(len(self.grids)))

    def lines_named(self, rows: Iterable[str]) -> np.ndarray:
        return np.array([line for row in rows for line in self._lines(*split_row(row))], np.int32)

    def cells_named(self, answers: Mapping[str, str]) -> dict[Cell, str]:
        named = ((match, meaning) for name, meaning in answers.items() if (match := CELL.fullmatch(name)))
        return {
            Cell(line, column_index(match[2])): meaning
            for match, meaning in named
            for line in self._lines(match[1] or "", int(match[3]))
            if column_index(match[2]) < len(self.grids[self.sheet_of(line)].columns)
        }

    def comments(self, index: int) -> Iterator[tuple[Cell, str]]:
        """Each comment with its cell. A comment in an empty row goes to the nearest filled row above."""
        grid = self.grids[index]
        for row, column, text in grid.comments if len(grid) else ():
            position = max(int(np.searchsorted(grid.rows, row, "right")) - 1, 0)
            yield Cell(int(self.starts[index]) + position, min(column, len(grid.columns) - 1)), text

    def flagged(self, index: int, rows_by_column: Mapping[int, np.ndarray]) -> Iterator[Addresses]:
        """The filled cells among a grid's `struck` or `uncomputed` ones."""
        grid = self.grids[index]
        for column, rows in rows_by_column.items():
            if column < len(grid.columns):
                positions = np.flatnonzero(np.isin(grid.rows, rows) & grid.columns[column].filled)
                yield Addresses(positions + self.starts[index], column)

    def _lines(self, sheet: str, row: int) -> Iterator[int]:
        for index in self.sheets_named(sheet):
            rows = self.grids[index].rows
            if (position := int(np.searchsorted(rows, row))) < len(rows) and rows[position] == row:
                yield int(self.starts[index]) + position

    def _member(self, grid: Grid) -> str:
        return grid.file.removeprefix(self.name).removeprefix("/")

    @cached_property
    def _sheets_by_name(self) -> dict[str, list[int]]:
        sheets: dict[str, list[int]] = {}
        for index, grid in enumerate(self.grids):
            names = (self.sheet_name(index), grid.sheet, self._member(grid), grid.file)
            for name in set(map(spaceless, filter(None, names))):
                sheets.setdefault(name, []).append(index)
        return sheets
