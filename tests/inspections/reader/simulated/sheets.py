"""A file's contents before they have a format."""

from dataclasses import dataclass, field
from itertools import groupby, takewhile


@dataclass
class Cell:
    text: str = ""  # what a person sees
    role: str = "blank"  # identity, result, heading and so on: the planter reports where it planted
    stored: object = None  # what a workbook holds instead: a number, a date, a symbol font's letter
    number_format: str = ""
    font: str = ""
    comment: str = ""
    merged: str = ""  # "left" or "up" if that neighbour covers this cell
    states: tuple = ()  # of a result: its inspection and `Mark`

    @property
    def value(self):
        return self.text if self.stored is None else self.stored


@dataclass
class Row:
    cells: list[Cell]
    kind: str = "body"  # "header", "body", or "prose": outside the table, in formats that have an outside
    hidden: bool = False
    struck: bool = False

    @property
    def text(self):
        return "    ".join(cell.text for cell in self.cells if cell.text)

    @property
    def continues_merge(self):
        return any(cell.merged == "up" for cell in self.cells)


@dataclass
class Sheet:
    name: str
    rows: list[Row] = field(default_factory=list)

    @property
    def width(self):
        return max((len(row.cells) for row in self.rows), default=0)

    def blocks(self):
        """Runs of rows, as (is prose, rows). Each run that is not prose is one table."""
        return [(is_prose, list(rows)) for is_prose, rows in groupby(self.rows, lambda row: row.kind == "prose")]


def prose(text, role):
    return Row([Cell(text, role)], "prose")


def gap():
    return Row([], "prose")


def number(value, role):
    return Cell(str(value), role, stored=value)


def wide(cell, columns):
    return [cell, *(Cell(merged="left") for _ in range(columns - 1))]


def extent(rows, r, c):
    """How many rows and columns a cell covers."""
    below = (row.cells[c] if c < len(row.cells) else Cell() for row in rows[r + 1 :])
    down = takewhile(lambda cell: cell.merged == "up", below)
    across = takewhile(lambda cell: cell.merged == "left", rows[r].cells[c + 1 :])
    return 1 + len(list(down)), 1 + len(list(across))


def visible_cells(rows):
    """Yields (row number, column number, cell, rows covered, columns covered)."""
    for r, row in enumerate(rows):
        for c, cell in enumerate(row.cells):
            if not cell.merged:
                yield r, c, cell, *extent(rows, r, c)
