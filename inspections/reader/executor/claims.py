"""Stores the claim on each cell: what it was read as, or why it was set aside."""

import numpy as np

from inspections.reader.book import NO_LINE, Addresses, Book, Cell
from inspections.reader.claims import CLAIM_NAMES, CONTESTED

NAMES = tuple(CLAIM_NAMES)
CODES = {name: code for code, name in enumerate(NAMES)}


class Claims:
    """`codes[column, line]` is an index into `NAMES`. It is 0 for an unclaimed or blank cell."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.codes = np.zeros((book.width, len(book)), np.uint8)

    def __getitem__(self, cell: Cell) -> str:
        return NAMES[self.codes[cell.column, cell.line]]

    def read(self, addresses: Addresses, codes: np.ndarray | int) -> None:
        """Claims cells with one code, or one for each row. A cell with two different claims becomes contested."""
        there = addresses.lines != NO_LINE
        if not there.all():
            addresses, codes = addresses.take(there), np.broadcast_to(codes, len(there))[there]
        earlier = self.codes[addresses.columns, addresses.lines]
        self.codes[addresses.columns, addresses.lines] = (
            np.where((earlier != 0) & (earlier != codes), CODES[CONTESTED], codes) if earlier.any() else codes
        )

    def set(self, addresses: Addresses, claim: str) -> None:
        there = addresses.take(addresses.lines != NO_LINE)
        self.codes[there.columns, there.lines] = CODES[claim]

    def set_aside(self, lines: np.ndarray, claim: str, first_column: int = 0) -> None:
        """Gives `claim` to the cells of these lines that are still unclaimed."""
        if len(lines):
            widest = max(len(self.book.grids[index].columns) for index in set(self.book.sheets_of(lines).tolist()))
            block = self.codes[first_column:widest, lines]
            self.codes[first_column:widest, lines] = np.where(block == 0, CODES[claim], block)

    def of_sheet(self, index: int) -> np.ndarray:
        """A row of codes for each of the sheet's columns."""
        return self.codes[: len(self.book.grids[index].columns), self.book.span(index)]
