"""Collects one sheet's cells, styles and controls from any workbook reader, and builds its grid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from inspections.tabular.formats.workbooks.check_boxes import CheckBox, Sizes, boxes_by_cell
from inspections.tabular.formats.workbooks.extent import Extent, check_extent
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style, shown, text_of_runs
from inspections.tabular.grid import Column, ColumnBuilder, Comment, Grid, Merge, cell_text
from inspections.tabular.limits import MOST_COLUMNS, MOST_SHEET_CELLS, damaged
from inspections.tabular.text import column_letter, tidied
from qizhongjixie.messages import Message, Refusal

CELLS_AT_ONCE = 100_000  # few enough to stay in the processor's cache


@dataclass
class SheetBuilder:
    """Rows count from 1 and columns from 0. Styles come `reduced`.

    `conditional` are the ranges whose conditional format may strike, hide or replace what a cell shows.
    """

    file: str
    title: str
    numeric: bool
    hidden: bool = False
    from_1904: bool = False
    hides_zeros: bool = False
    merges: list[Merge] = field(default_factory=list)
    conditional: list[Merge] = field(default_factory=list)
    boxes: list[CheckBox] = field(default_factory=list)
    sizes: Sizes = field(default_factory=Sizes)

    def __post_init__(self) -> None:
        self._rows: dict[int, list[Any]] = {}
        self._width = self._filled = self._height = 0
        self._written: dict[int, dict[int, str]] = defaultdict(dict)  # by column and row, in place of the value
        self._struck: dict[int, list[int]] = defaultdict(list)
        self._uncomputed: dict[int, list[int]] = defaultdict(list)
        self._hidden_rows: list[tuple[int, int]] = []
        self._hidden_columns: set[int] = set()
        self._comments: list[Comment] = []

    def seen(self, row: int, column: int, value: Any, style: Style) -> Any:
        """The value as its style shows it. What a format such as ;;; hides is kept as a comment."""
        if value == "":
            return value
        result = shown(value, style, self.from_1904, self.hides_zeros and not self.numeric)
        if result == "":
            if value != 0 and value is not True:
                self.add_comment(row, column, cell_text(value))
        elif style.struck:
            self._struck[column].append(row)
        return result

    def put(self, row: int, column: int, value: Any, style: Style = PLAIN) -> None:
        """Adds one cell, for readers that go cell by cell."""
        if style is not PLAIN:
            value = self.seen(row, column, value, style)
        if value == "":
            return
        self._filled += 1
        if row > self._height or column >= self._width:
            self._reach(row, column)
        cells = self._rows.setdefault(row, [])
        if len(cells) <= column:
            cells += [""] * (column + 1 - len(cells))
        cells[column] = value

    def put_runs(self, row: int, column: int, runs: Sequence[Run], style: Style) -> None:
        text, struck = text_of_runs(runs, style)
        self._written[column][row] = self.seen(row, column, text, style._replace(font="", struck=struck))

    def put_uncomputed(self, row: int, column: int, formula: str = "") -> None:
        self._written[column][row] = "=" + (formula.removeprefix("=") or "...")
        self._uncomputed[column].append(row)

    def add_comment(self, row: int, column: int, text: str) -> None:
        if text := tidied([text])[0]:
            self._comments.append(Comment(row, column, text))

    def hide_rows(self, first: int, last: int) -> None:
        self._hidden_rows.append((first, last))

    def describe_columns(self, first: int, last: int, hidden: bool, width: float | None = None) -> None:
        columns = range(first, min(last + 1, MOST_COLUMNS))
        if hidden:
            self._hidden_columns.update(columns)
        if hidden or width is not None:
            self.sizes.widths.update(dict.fromkeys(columns, 0 if hidden else width or 0))

    def unread_control(self) -> Refusal:
        return Refusal(
            Message(
                '%(file)s, sheet "%(sheet)s", has a list or other control whose choice cannot be read. '
                "Type the choices into the cells, delete the controls, and save it again.",
                file=self.file,
                sheet=self.title,
            )
        )

    def grid(self, blocks: Iterable[np.ndarray] | None = None) -> Grid:
        """From the cells that were `put`, or from blocks of whole rows of values, the first starting at A1."""
        return self._grid(self._columns(self._blocks() if blocks is None else blocks))

    def coded_grid(self, codes: np.ndarray, values: np.ndarray) -> Grid:
        """Builds the grid from `codes[column, row]`, which are indexes into `values`, starting at A1."""
        coded = map(pd.factorize, codes)
        return self._grid([self._columns([values[used, None]])[0].take(cells) for cells, used in coded])

    def _grid(self, columns: list[Column]) -> Grid:
        columns = self._with_written(columns)
        if self.boxes and not self.numeric:
            self._write_boxes(columns)
            columns = self._with_written(columns)
        if not self.numeric:
            self._check_conditional(columns)
        grid = Grid.of(self.file, self.title, columns, merges=self.merges, hidden=self.hidden)
        hidden = np.zeros(int(grid.rows.max(initial=0)) + 1, bool)
        for first, last in self._hidden_rows:
            hidden[first : last + 1] = True
        return replace(
            grid,
            hidden_rows=grid.rows[hidden[grid.rows]],
            hidden_columns=frozenset(column for column in self._hidden_columns if column < len(grid.columns)),
            struck=_filled_among(self._struck, columns),
            uncomputed=_filled_among(self._uncomputed, columns),
            comments=sorted(self._comments, key=lambda comment: comment[:2]),
        )

    def _reach(self, row: int, column: int) -> None:
        self._height, self._width = max(self._height, row), max(self._width, column + 1)
        if self._width > MOST_COLUMNS or self._height * self._width > MOST_SHEET_CELLS:
            check_extent(self.file, Extent(self._height, self._width, self._filled))

    def _blocks(self) -> Iterator[np.ndarray]:
        written = sum(map(len, self._written.values()))
        check_extent(self.file, Extent(self._height, self._width, self._filled + written))
        if min(self._rows, default=1) < 1:
            raise damaged(self.file)
        step = CELLS_AT_ONCE // max(self._width, 1)
        for top in range(1, self._height + 1, step):
            block = np.full((min(step, self._height + 1 - top), self._width), "", object)
            for position in range(len(block)):
                if cells := self._rows.pop(top + position, None):
                    block[position, : len(cells)] = cells
            yield block

    def _columns(self, blocks: Iterable[np.ndarray]) -> list[Column]:
        builders: dict[int, ColumnBuilder] = defaultdict(ColumnBuilder)
        for block in blocks:
            if self.hides_zeros and not self.numeric:
                zeros = block == 0
                block[zeros] = np.array([cell if cell is False else "" for cell in block[zeros]], object)
            for index, cells in enumerate(block.T):
                builders[index].add_values(cells)
        return [builder.build() for builder in builders.values()]

    def _with_written(self, columns: list[Column]) -> list[Column]:
        if not self._written:
            return columns
        if min(self._written) < 0 or min(map(min, self._written.values())) < 1:
            raise damaged(self.file)
        height = max([*map(len, columns), *map(max, self._written.values())])
        width = max(len(columns), max(self._written) + 1)
        filled = sum(int(column.filled.sum()) for column in columns) + sum(map(len, self._written.values()))
        check_extent(self.file, Extent(height, width, filled))
        columns = [*columns, *[Column.of([])] * (width - len(columns))]
        return [_rewritten(column, height, self._written.pop(index, {})) for index, column in enumerate(columns)]

    def _write_boxes(self, columns: list[Column]) -> None:
        for row, index, boxes in boxes_by_cell(self.boxes, self.sizes, self.merges):
            own = columns[index][row - 1] if 0 <= index < len(columns) and 0 < row <= len(columns[index]) else ""
            own = "" if own in ("TRUE", "FALSE") else own  # the cell that a box is linked to often lies under it
            marks = " ".join(box.text for box in boxes)
            self._written[index][row] = f"{own} {marks}" if boxes[-1].caption.strip() else marks + own

    def _check_conditional(self, columns: list[Column]) -> None:
        for top, left, bottom, right in self.conditional:
            if any(column.filled[max(top - 1, 0) : bottom].any() for column in columns[left : right + 1]):
                cells = f"{column_letter(left)}{top}:{column_letter(right)}{bottom}"
                raise Refusal(
                    Message(
                        '%(file)s, sheet "%(sheet)s": conditional formatting in %(cells)s may strike cells through or '
                        "show other signs in them, which cannot be read. Type what it shows into the cells, clear "
                        "that rule, and save it again.",
                        file=self.file,
                        sheet=self.title,
                        cells=cells,
                    )
                )


def _rewritten(column: Column, height: int, texts: dict[int, str]) -> Column:
    if not texts:
        return replace(column, codes=np.pad(column.codes, (0, height - len(column))))
    codes = np.pad(column.codes.astype(np.int32), (0, height - len(column)))
    codes[np.fromiter(texts, int) - 1] = len(column.texts) + np.arange(len(texts))
    rewritten = Column.of([*column.texts, *tidied(list(texts.values()))], codes)
    return replace(rewritten, stored_as_numbers=column.stored_as_numbers).compact()


def _filled_among(marked: dict[int, list[int]], columns: list[Column]) -> dict[int, np.ndarray]:
    found = {index: np.unique(np.array(rows, np.int32)) for index, rows in sorted(marked.items())}
    found = {index: rows[columns[index].filled[rows - 1]] for index, rows in found.items()}
    return {index: rows for index, rows in found.items() if len(rows)}
