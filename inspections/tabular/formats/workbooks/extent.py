"""A sheet's size, checked before memory is allocated for every cell up to its furthest one."""

from typing import NamedTuple

from inspections.tabular.limits import MOST_SHEET_CELLS, check_table_size
from inspections.tabular.text import column_letter
from qizhongjixie.messages import Message, Refusal

HARMLESS_AREA = 2_000_000
SPARSEST = 50  # with more cells than this for each filled one, a large sheet has a stray cell


class Extent(NamedTuple):
    rows: int = 0
    columns: int = 0
    cells: int = 0

    def reaching(self, row: int, column: int, cells: int = 1) -> "Extent":
        return Extent(max(self.rows, row), max(self.columns, column), self.cells + cells)

    @property
    def is_sparse(self) -> bool:
        return self.rows * self.columns > max(HARMLESS_AREA, SPARSEST * self.cells)


def check_extent(name: str, extent: Extent) -> None:
    if extent.is_sparse:
        raise Refusal(
            Message(
                "%(file)s has a stray cell far from its table: a sheet reaches to row %(row)s and column %(column)s. "
                "Press Ctrl+End there, delete the stray rows or columns, and save it again.",
                file=name,
                row=extent.rows,
                column=column_letter(extent.columns - 1),
            )
        )
    check_table_size(name, extent.rows, extent.columns, MOST_SHEET_CELLS)
