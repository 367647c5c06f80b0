"""The rows of the reply sheets in a grid, wherever their headings stand and in whatever order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from inspections.tabular.text import fold, letters
from mining.letters import sheet
from mining.letters.references import reference_in
from qizhongjixie.messages import Message, Refusal

if TYPE_CHECKING:
    from inspections.tabular.grid import Grid

# Rows in which a reply sheet is looked for when a file is uploaded as inspections.
TOP_ROWS = 30


def bare(text: str) -> str:
    """What stays the same when Excel or Word wraps, quotes or converts a text."""
    return fold(letters(text))


_FIELDS = {bare(name): each for each in sheet.FIELDS for name in each.names}
_TITLES = {bare(name) for each in (sheet.LETTER_TITLE, sheet.LIST_TITLE, sheet.SHEET_TITLE) for name in each.names}
_SIGNATURES = re.compile("|".join(re.escape(name) for each in sheet.SIGNATURES for name in each.names))
# A Word letter's footer, which is read as its last row.
_FOOTER = re.compile(r".*\d{4}-\d+-\d{3,} · [^\t]*\t")


@dataclass(frozen=True)
class Row:
    """`remarks` are in columns that the owner added, or in comments. A row `is_void` if it is hidden or struck out."""

    number: int
    cells: dict[sheet.Words, str]
    remarks: list[str]
    is_void: bool

    def __getitem__(self, column: sheet.Words) -> str:
        return self.cells.get(column, "")


@dataclass
class Sheet:
    """`notes` stand among its rows or under them, and may be about any."""

    columns: dict[int, sheet.Words]
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sheets_in(grid: "Grid") -> list[Sheet]:
    sheets: list[Sheet] = []
    current = None
    void = {*grid.hidden_rows.tolist(), *(row for rows in grid.struck.values() for row in rows.tolist())}
    comments: dict[int, list[str]] = {}
    for comment in grid.comments:
        comments.setdefault(comment.row, []).append(comment.text)
    for number, cells in _numbered(grid.unmerged()):
        filled = list(dict.fromkeys(filter(None, cells)))
        if columns := _headings(cells):
            sheets.append(current := Sheet(columns, notes=list(comments.get(0, ()))))
        elif len(filled) == 1 and bare(filled[0]) in _TITLES:
            current = None
        elif current:
            own = {column: cells[at] for at, column in current.columns.items()}
            others = [cell for at, cell in enumerate(cells) if cell and at not in current.columns]
            is_signature = any(map(_SIGNATURES.search, filled))
            has_answer = len(filled) > 1 and own[sheet.STATUS] and not is_signature
            if has_answer or reference_in(own[sheet.REFERENCE]):
                current.rows.append(Row(number, own, others + comments.get(number, []), grid.hidden or number in void))
            elif not is_signature and not any(map(_FOOTER.match, filled)):
                current.notes += filled + comments.get(number, [])
    return sheets


def refuse_reply_sheet(grid: "Grid") -> None:
    """For the import of inspections, which would take each row for a new finding."""
    for _, cells in _numbered(grid.take(slice(0, TOP_ROWS))):
        is_titled = len(filled := list(filter(None, cells))) == 1 and bare(filled[0]) in _TITLES
        if any(map(reference_in, cells)) or (is_titled and _has_references(grid)):
            raise Refusal(
                Message(
                    "%(file)s is a reply to a rectification letter, not a record of inspections. A safety manager "
                    "uploads it on the page “Letters”.",
                    file=grid.file,
                )
            )


def _has_references(grid: "Grid") -> bool:
    """In a letter the reply sheet comes after the list of defects, however long that is."""
    return any(reference_in(cells[0]) for _, cells in _numbered(grid))


def _numbered(grid: "Grid") -> Iterator[tuple[int, list[str]]]:
    return ((number, grid.row(position)) for position, number in enumerate(grid.rows.tolist()))


def _headings(cells: list[str]) -> dict[int, sheet.Words]:
    """Of two columns under one heading, the second counts as a remark."""
    found: dict[sheet.Words, int] = {}
    for at, cell in enumerate(cells):
        if len(cell) < 40 and (column := _FIELDS.get(bare(cell))):
            found.setdefault(column, at)
    return {at: column for column, at in found.items()} if {sheet.REFERENCE, sheet.STATUS} <= set(found) else {}
