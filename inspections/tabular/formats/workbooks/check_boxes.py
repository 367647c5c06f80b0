"""Check boxes and option buttons, which float over a sheet, and the cells in which a person sees them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from inspections.tabular.formats.symbols import UNKNOWN
from inspections.tabular.formats.workbooks.styles import TICKED, UNTICKED
from inspections.tabular.grid import Merge

PIXELS_PER_POINT = 4 / 3
PIXELS_PER_CHARACTER = 7
FURTHEST = 5_000  # rows or columns from the cell that anchors a box
SQUARE_INSET = 10  # pixels from a control's left edge to the middle of its square


class CheckBox(NamedTuple):
    """Its top left corner is `down` and `across` pixels from that of a cell. `state` is 0, 1, or 2 for mixed."""

    row: int
    column: int
    down: float
    across: float
    height: float
    state: int
    caption: str

    @property
    def text(self) -> str:
        return {0: UNTICKED, 1: TICKED}.get(self.state, UNKNOWN) + " ".join(self.caption.split())


@dataclass
class Sizes:
    """In pixels, by row number and column index."""

    heights: dict[int, float] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    usual_height: float = 20
    usual_width: float = 64

    def height(self, row: int) -> float:
        return self.heights.get(row, self.usual_height)

    def width(self, column: int) -> float:
        return self.widths.get(column, self.usual_width)

    def between(self, top: int, bottom: int) -> float:
        """The distance from the top of row `top` to the top of row `bottom`."""
        return sum(map(self.height, range(top, min(bottom, top + FURTHEST))))


def boxes_by_cell(
    boxes: list[CheckBox], sizes: Sizes, merges: list[Merge]
) -> Iterator[tuple[int, int, list[CheckBox]]]:
    """Assigns each box to the cell in which it is seen, which is often a row below the one where it starts."""
    cells = defaultdict(list)
    for box in boxes:
        row, column, down, across = box.row, box.column, box.down + box.height / 2, box.across + SQUARE_INSET
        while down > sizes.height(row) and row < box.row + FURTHEST:
            row, down = row + 1, down - sizes.height(row)
        while across > sizes.width(column) and column < box.column + FURTHEST:
            column, across = column + 1, across - sizes.width(column)
        covering = (merge for merge in merges if merge.holds(row, column))
        top, left, *_ = next(covering, (row, column))
        cells[top, left].append(((row, column, across), box))
    for (row, column), placed in cells.items():
        yield row, column, [box for _, box in sorted(placed)]
