"""The paragraphs and tables that the Word, HTML and PDF readers produce, and their conversion to one grid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inspections.tabular import limits
from inspections.tabular.formats.marks import UNREAD
from inspections.tabular.grid import Comment, Grid, Merge
from qizhongjixie.messages import Message, Refusal

MOST_CELLS = 5_000_000


class Span(NamedTuple):
    text: str
    struck: bool = False


@dataclass(slots=True)
class Paragraph:
    """`pictured` is true where it holds a picture that is too large to be a mark beside text."""

    spans: list[Span] = field(default_factory=list)
    comments: tuple[str, ...] = ()
    pictured: bool = False

    @property
    def text(self) -> str:
        """All the text, including what is struck through."""
        return "".join([span.text for span in self.spans])


class DocumentCell(NamedTuple):
    blocks: Sequence["Block"]
    column: int
    across: int = 1
    down: int = 1


@dataclass(slots=True)
class DocumentTable:
    """Each row lists the cells that begin in it, from the left. `hidden` holds indexes of rows."""

    rows: list[list[DocumentCell]] = field(default_factory=list)
    hidden: frozenset[int] = frozenset()


Block = str | Paragraph | DocumentTable  # a str is a plain paragraph: cheaper in a long table


def as_grid(name: str, blocks: Iterable[Block], comments: Iterable[str] = ()) -> Grid:
    """One grid: the tables' rows in order, and a row for each paragraph. `comments` belong to no cell."""
    sheet = _Sheet(name)
    sheet.add(blocks)
    return Grid.from_rows(
        name,
        "",
        sheet.rows,
        merges=sheet.merges,
        struck={column: np.array(rows, np.int32) for column, rows in sheet.struck.items()},
        hidden_rows=np.array(sheet.hidden, np.int32),
        comments=sheet.comments + [Comment(0, 0, text) for text in comments],
    )


def paragraphs_in(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, DocumentTable):
            yield from paragraphs_in(inner for row in block.rows for cell in row for inner in cell.blocks)
        else:
            yield Paragraph([Span(block)]) if isinstance(block, str) else block


def text_of(blocks: Iterable[Block]) -> str:
    return _unstruck_text(list(paragraphs_in(blocks))).text.strip()


def refuse_if_scanned(name: str, blocks: Sequence[Block]) -> None:
    if any(paragraph.text.replace(UNREAD, "").strip() for paragraph in paragraphs_in(blocks)):
        return
    if any(paragraph.pictured or UNREAD in paragraph.text for paragraph in paragraphs_in(blocks)):
        raise Refusal(
            Message(
                "%(file)s holds only pictures, and a scan cannot be read. Use the file that it was printed from.",
                file=name,
            )
        )


def _unstruck_text(paragraphs: Sequence[Paragraph]) -> Span:
    """The text that is not struck through. If all is struck, the whole text, marked as struck."""
    lines = [paragraph.text for paragraph in paragraphs]
    if not any(span.struck and span.text.strip() for paragraph in paragraphs for span in paragraph.spans):
        return Span("\n".join(filter(str.strip, lines)))
    live = ["".join(map(_unless_struck, paragraph.spans)) for paragraph in paragraphs]
    if any(map(str.strip, live)):
        return Span("\n".join(filter(str.strip, live)))
    return Span("\n".join(filter(str.strip, lines)), struck=True)


def _unless_struck(span: Span) -> str:
    if not span.struck:
        return span.text
    return "\n" if "\n" in span.text else ""


def _parted(blocks: Sequence[Block]) -> tuple[list[Paragraph], list[DocumentTable]]:
    """Splits a cell into its own paragraphs and its nested tables. A table of one column counts as paragraphs."""
    paragraphs: list[Paragraph] = []
    tables: list[DocumentTable] = []
    for block in blocks:
        if not isinstance(block, DocumentTable):
            paragraphs.append(Paragraph([Span(block)]) if isinstance(block, str) else block)
        elif any(len(row) > 1 for row in block.rows):
            tables.append(block)
        else:
            lines, inner = _parted([inner for row in block.rows for cell in row for inner in cell.blocks])
            paragraphs += lines
            tables += inner
    return paragraphs, tables


def _frame_of(row: list[DocumentCell]) -> DocumentCell | None:
    """The row's only filled cell, if it is just a wrapper around nested tables; else None."""
    holders = [cell for cell in row if DocumentTable in map(type, cell.blocks)]
    if len(holders) != 1 or holders[0].down > 1:
        return None
    others = paragraphs_in(block for cell in row if cell is not holders[0] for block in cell.blocks)
    return None if any(other.text.strip() or other.comments or other.pictured for other in others) else holders[0]


class _Sheet:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[list[str]] = []
        self.merges: list[Merge] = []
        self.struck: dict[int, list[int]] = {}
        self.hidden: list[int] = []
        self.comments: list[Comment] = []
        self._width = 1

    def add(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, DocumentTable):
                self._add_table(block)
            else:
                self._add_row(1)
                self._fill(0, list(paragraphs_in([block])))

    def _add_row(self, width: int) -> None:
        self._width = max(self._width, width)
        limits.check_table_size(self.name, len(self.rows) + 1, self._width, MOST_CELLS)
        self.rows.append([""] * width)

    def _add_table(self, table: DocumentTable) -> None:
        """A nested table is placed below its cell's row. A merged cell that it interrupts starts again after it."""
        reaching: list[
            tuple[DocumentCell, int, int]
        ] = []  # a merged cell, its first row number, the index of its last row
        interrupted: list[DocumentCell] = []
        for index, row in enumerate(table.rows):
            if not (reaching or interrupted) and (frame := _frame_of(row)):
                self.add(frame.blocks)
                continue
            cells = [*interrupted, *row]
            self._add_row(max((cell.column + cell.across for cell in cells), default=0))
            number = len(self.rows)
            if index in table.hidden:
                self.hidden.append(number)
            inner = [nested for cell in cells for nested in self._place(cell)]
            reaching += [(cell, number, index + cell.down - 1) for cell in cells if cell.across * cell.down > 1]
            interrupted = []
            for cell, top, last in reaching:
                if inner or last == index or index == len(table.rows) - 1:
                    if top < number or cell.across > 1:
                        self.merges.append(Merge(top, cell.column, number, cell.column + cell.across - 1))
                    if last > index:
                        lines = [Paragraph(line.spans) for line in _parted(cell.blocks)[0]]
                        interrupted.append(cell._replace(blocks=lines, down=last - index))
            reaching = [] if inner else [merged for merged in reaching if merged[2] > index]
            self.add(inner)

    def _place(self, cell: DocumentCell) -> list[DocumentTable]:
        if len(cell.blocks) == 1 and isinstance(cell.blocks[0], str):
            self.rows[-1][cell.column] = cell.blocks[0]
            return []
        paragraphs, tables = _parted(cell.blocks)
        self._fill(cell.column, paragraphs)
        if not self.rows[-1][cell.column] and any(paragraph.pictured for paragraph in paragraphs):
            self.rows[-1][cell.column] = UNREAD
        return tables

    def _fill(self, column: int, paragraphs: list[Paragraph]) -> None:
        self.rows[-1][column], struck = _unstruck_text(paragraphs)
        if struck:
            self.struck.setdefault(column, []).append(len(self.rows))
        for paragraph in paragraphs:
            self.comments += [Comment(len(self.rows), column, text) for text in paragraph.comments if text]
