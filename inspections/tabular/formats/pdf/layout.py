"""Sorts a page's glyphs into the cells of its ruled tables and the lines between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inspections.tabular.formats.pdf.borders import LARGEST_BOX, NEAR, Rule, rules_of
from inspections.tabular.formats.pdf.drawn_marks import add_drawn_marks, touching
from inspections.tabular.formats.pdf.lines import Line, close_up, lines_of
from inspections.tabular.formats.pdf.page import Box, Glyph, Note, Overprinted, Page, Shape
from inspections.tabular.formats.pdf.ruled import RuledCell, RuledTable

_WIDEST_PADDING = 6.0
_BORDER = 0.75  # how much of a cell a thick or double border may take
_TOUCHING = 0.06  # the gap between the letters of a word, as a share of their size
_FEWEST_UNRULED_ROWS = 3
_MOST_OVERPRINTED = 3  # cells; a seal lies over a few


@dataclass
class PageLayout:
    """`items` are in reading order. `rules` are the y positions of the horizontal lines outside tables."""

    box: Box
    items: list[Line | RuledTable]
    rules: list[float]
    notes: list[Note]


def layout_of(page: Page) -> PageLayout:
    level, upright, shapes = rules_of(page.shapes, page.glyphs)
    tables, loose = _tables(level, upright, shapes)
    add_drawn_marks(page, shapes)
    tables.sort(key=lambda table: table.box.area)  # smallest first, so that a nested table gets its own text

    def cell_at(x: float, y: float) -> RuledCell | None:
        return next((cell for table in tables if (cell := table.cell_at(x, y))), None)

    outside: list[Glyph] = []
    for run in _runs(page.glyphs):
        first, last = cell_at(run[0].x, run[0].y), cell_at(run[-1].x, run[-1].y)
        for glyph_list, home in [(run, first)] if first is last else _parted(run, [cell_at(g.x, g.y) for g in run]):
            (home.glyphs if home else outside).extend(glyph_list)
    notes = []
    for note in page.notes:
        if cell := cell_at(*note.at):
            cell.comments += (note.text,)
        else:
            notes.append(note)
    for picture in page.pictures:
        if (cell := cell_at(*picture.box.middle)) and picture.box.area < 4 * cell.box.area:
            cell.pictured |= min(picture.box.width, picture.box.height) > 3
    items: list[Line | RuledTable] = [*lines_of(outside)]
    for at, table in enumerate(tables):
        _read_cells(table)
        outer = (other.cell_at(*table.box.middle) for other in tables[at + 1 :] if other.box.encloses(table.box))
        if holder := next(filter(None, outer), None):
            holder.inner.append(table)
        elif any(cell.lines or cell.inner or cell.comments for cell in table.cells):
            items.append(table)
    if sum(map(_is_overprinted, (cell for table in tables for cell in table.cells))) > _MOST_OVERPRINTED:
        raise Overprinted
    return PageLayout(page.box, sorted(items, key=top_of), sorted(rule.at for rule in loose), notes)


def top_of(item: Line | RuledTable) -> float:
    return item.glyphs[0].y if isinstance(item, Line) else item.box.top


def _tables(level: list[Rule], upright: list[Rule], shapes: list[Shape]) -> tuple[list[RuledTable], list[Rule]]:
    """The ruled tables, and the horizontal lines outside them. A check box of four lines is added to `shapes`."""
    boxes = [(r.start, r.at, r.end, r.at) for r in level] + [(r.at, r.start, r.at, r.end) for r in upright]
    tables, loose = [], []
    for members in touching(np.array(boxes).reshape(-1, 4), NEAR):
        floors = [level[at] for at in members if at < len(level)]
        walls = [upright[at - len(level)] for at in members if at >= len(level)]
        box = Box.around(corner for at in members for corner in Box(*boxes[at]).corners)
        if max(box.width, box.height) <= LARGEST_BOX:
            if len(floors) == len(walls) == 2:
                shapes.append(Shape(box.corners, box))
        elif floors and walls and len((table := RuledTable(floors, walls)).xs) > 2 and table.rows:
            tables.append(table)
        else:  # one column is only a frame round text
            loose += floors
    return tables, loose


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Groups the glyphs that were drawn as one unbroken text."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            follows = abs(glyph.left - last.right) < _TOUCHING * glyph.size and abs(glyph.base - last.base) < 0.1
            if not follows or glyph.run != last.run or glyph.run < 0 or glyph.clipped:
                yield run
                run = []
        run.append(glyph)
    if run:
        yield run


def _parted(run: list[Glyph], homes: list[RuledCell | None]) -> Iterator[tuple[list[Glyph], RuledCell | None]]:
    """Assigns a run to cells. Text that spills over a border stays whole, unless the border is between words."""
    start = 0
    for at in range(1, len(run) + 1):
        if at == len(run) or (homes[at] is not homes[at - 1] and _is_break(run, at)):
            inked = [index for index in range(start, at) if not run[index].text.isspace()] or [start]
            left, right = run[inked[0]].left, run[inked[-1]].right
            middle = homes[inked[len(inked) // 2]]
            is_centred = middle and abs(middle.box.middle[0] - (left + right) / 2) < 1
            yield run[start:at], middle if is_centred else homes[inked[0]] or homes[inked[-1]]
            start = at


def _is_break(run: list[Glyph], at: int) -> bool:
    return sum(glyph.text.isspace() for glyph in run[max(at - 2, 0) : at + 2]) >= 2


def _read_cells(table: RuledTable) -> None:
    for cell in table.cells:
        cell.lines, cell.glyphs = list(map(close_up, lines_of(cell.glyphs))), []
    gaps = [line.left - cell.box.left for cell in table.cells for line in cell.lines if not line.glyphs[0].turn]
    table.padding = min([_WIDEST_PADDING, *(gap + _BORDER for gap in gaps if gap > 0)])
    if len(table.rows) <= _FEWEST_UNRULED_ROWS:
        table.rows = [split for row in table.rows for split in _unruled_rows(row)]


def _is_overprinted(cell: RuledCell) -> bool:
    words = [line for line in cell.lines if len(line.glyphs) > 2 and not line.glyphs[0].turn]
    return any(
        below.base - above.base < 0.7 * min(above.size, below.size)
        and above.left < below.right
        and below.left < above.right
        for above, below in pairwise(words)
    )


def _unruled_rows(row: list[RuledCell]) -> list[list[RuledCell]]:
    """Splits a row whose cells have aligned lines: some tables have borders between columns but not rows."""
    filled = [cell for cell in row if cell.lines]
    if len(filled) < 2 or any(cell.down > 1 or cell.inner for cell in row):
        return [row]
    starts = [line.base for line in filled[0].lines]
    reach = filled[0].lines[0].size / 2

    def row_of(line: Line) -> int:
        return max(sum(start - reach <= line.base for start in starts) - 1, 0)

    heads = [[(row_of(line), line.base) for line in cell.lines] for cell in filled]
    aligned = [{at for at, base in lines if abs(base - starts[at]) < reach} for lines in heads]
    if len(starts) < _FEWEST_UNRULED_ROWS or len(set().union(*aligned[1:])) < len(starts):
        return [row]
    written = [(cell.lines[0].glyphs[0].order, cell.lines[-1].glyphs[0].order) for cell in filled]
    if all(end < start for (_, end), (start, _) in pairwise(written)):  # cell by cell, so these are wrapped texts
        return [row]
    rows = [[RuledCell(cell.box) for cell in row] for _ in starts]
    for column, cell in enumerate(row):
        rows[0][column].comments, rows[0][column].pictured = cell.comments, cell.pictured
        for line in cell.lines:
            rows[row_of(line)][column].lines.append(line)
    return rows
