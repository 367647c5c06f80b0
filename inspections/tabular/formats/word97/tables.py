"""A table's columns and merged cells. Each row states the edges of its own cells, and there is no common grid."""

from bisect import bisect
from itertools import accumulate
from typing import NamedTuple

from inspections.tabular.formats.word.markup import Element, child
from inspections.tabular.formats.word97.binary import Unreadable, read, word
from inspections.tabular.formats.word97.elements import add
from inspections.tabular.formats.word97.formatting import Sprm

_CELL_SIZE = 20  # of a TC80
_SAME_EDGE = 40  # twips
_GOES_ON_DOWN = 1


class RowShape(NamedTuple):
    """`across` and `down` are each cell's merge flags."""

    edges: list[int]
    across: list[int]
    down: list[int]


def shape_of(changes: list[tuple[int, bytes]]) -> RowShape:
    if stated := [operand for sprm, operand in changes if sprm == Sprm.CELLS]:
        count, first = stated[-1][0], 3 + 2 * stated[-1][0]
        cells = stated[-1][first:].ljust(count * _CELL_SIZE, b"\0")
        flags = [word(cells, at * _CELL_SIZE) for at in range(count)]
        edges = list(read(f"{count + 1}h", stated[-1], 1))
        shape = RowShape(edges, [flag & 3 for flag in flags], [flag >> 5 & 3 for flag in flags])
    else:
        widths = _widths(changes)
        shape = RowShape([0, *accumulate(widths)], [0] * len(widths), [0] * len(widths))
    for sprm, operand in changes:
        if sprm == Sprm.MERGE_DOWN:
            shape.down[operand[0]] = operand[1]
        elif sprm == Sprm.MERGE_ACROSS:
            for at in range(operand[0], operand[1]):
                shape.across[at] = 2 if at == operand[0] else 1
    return shape


def _widths(changes: list[tuple[int, bytes]]) -> list[int]:
    widths: list[int] = []
    for sprm, operand in changes:
        if sprm == Sprm.INSERT_CELLS:
            first, count, width = read("BBh", operand)
            widths[first:first] = [width] * count
        elif sprm == Sprm.CELL_WIDTHS:
            first, end, width = read("BBh", operand)
            widths[first:end] = [width] * len(widths[first:end])
    return widths


def lay_out(rows: list[tuple[Element, RowShape]]) -> None:
    """Gives each `tr` and `tc` its place in a grid of all the rows' edges."""
    grid: list[int] = []
    for edge in sorted({edge for _, shape in rows for edge in shape.edges}):
        if not grid or edge - grid[-1] > _SAME_EDGE:
            grid.append(edge)
    for row, shape in rows:
        cells = row[1:]
        if len(cells) >= len(shape.edges) or shape.edges != sorted(shape.edges):
            raise Unreadable
        columns = [bisect(grid, edge) - 1 for edge in shape.edges]
        add(child(row, "trPr"), "gridBefore", val=columns[0])
        first_flag = 0  # programs disagree on which flag starts a merge, so take the first of a run
        for at, cell in enumerate(cells):
            if columns[at] == columns[at + 1]:  # too narrow to be seen
                if "".join(cell.itertext()).strip():
                    raise Unreadable
                row.remove(cell)
                continue
            properties = child(cell, "tcPr")
            add(properties, "gridSpan", val=columns[at + 1] - columns[at])
            add(properties, "tcW", w=shape.edges[at + 1] - shape.edges[at])
            if shape.down[at] == _GOES_ON_DOWN:
                add(properties, "vMerge")
            if first_flag and shape.across[at] not in (0, first_flag):
                add(properties, "hMerge")
            else:
                first_flag = shape.across[at]
