"""The pages' lines and tables as one document."""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby

from inspections.tabular.formats.document import Block, DocumentCell, DocumentTable, Paragraph, Span, paragraphs_in
from inspections.tabular.formats.pdf.borders import NEAR, positions
from inspections.tabular.formats.pdf.finding_unruled import find_unruled_tables, has_labels
from inspections.tabular.formats.pdf.headers_and_footers import headers_and_footers
from inspections.tabular.formats.pdf.layout import PageLayout, top_of
from inspections.tabular.formats.pdf.lines import WIDE, Line, close_up
from inspections.tabular.formats.pdf.page_breaks import has_same_columns, join_split_row
from inspections.tabular.formats.pdf.ruled import RuledCell, RuledTable
from inspections.tabular.formats.pdf.unruled import PlacedLine, unruled_table
from inspections.tabular.formats.pdf.wrapping import joint, paragraphs_of


def blocks_of(pages: list[PageLayout]) -> list[Block]:
    furniture = headers_and_footers(pages)
    edges = _join_tables(pages, furniture)
    items = [(number, item) for number, page in enumerate(pages) for item in page.items]
    comments = _comments_by_item(pages)
    margins = [_right_margin(page) for page in pages]
    blocks: list[Block] = []
    for is_table, group in groupby(items, lambda pair: isinstance(pair[1], RuledTable)):
        lines = []
        for number, item in group:
            if isinstance(item, RuledTable):
                blocks.append(_table(item, edges.get(item)))
                if item in comments:
                    blocks.append(Paragraph(comments=comments[item]))
            else:
                lines.append(
                    PlacedLine(item, number, bisect(pages[number].rules, top_of(item)), comments.get(item, ()))
                )
        if not is_table:
            blocks += _unruled(lines, furniture, margins)
    return blocks


def _join_tables(pages: list[PageLayout], furniture: set[Line]) -> dict[RuledTable, list[float]]:
    """Links tables that run over pages. Returns each table's shared column edges, measured from its left side."""
    chains: list[list[RuledTable]] = []
    last: list[Line | RuledTable] = []
    for page in pages:
        body = [item for item in page.items if item not in furniture]
        tables = [item for item in body if isinstance(item, RuledTable)]
        if tables and chains and chains[-1][-1] in last and has_same_columns(chains[-1][-1], tables[0]):
            chains[-1].append(tables.pop(0))
            if last[-1] is chains[-1][-2] and body[0] is chains[-1][-1]:
                join_split_row(chains[-1])
        chains += [[table] for table in tables]
        last = body
    edges: dict[RuledTable, list[float]] = {}
    for chain in chains:
        edges |= dict.fromkeys(chain, _left_edges(chain))
    return edges


def _left_edges(tables: list[RuledTable]) -> list[float]:
    return positions(cell.box.left - table.box.left for table in tables for cell in table.cells)


def _table(table: RuledTable, edges: list[float] | None = None) -> DocumentTable:
    edges = edges or _left_edges([table])

    def placed(cell: RuledCell) -> DocumentCell:
        first = max(bisect(edges, cell.box.left - table.box.left + NEAR) - 1, 0)
        end = bisect(edges, cell.box.right - table.box.left - NEAR)
        is_sideways = bool(cell.lines) and cell.lines[0].glyphs[0].turn in (1, 3)
        room = (cell.box.height if is_sideways else cell.box.width) - 2 * table.padding
        blocks: list[Block] = []
        items: list[Line | RuledTable] = [*cell.lines, *cell.inner]
        if cell.inner:
            items.sort(key=top_of)
        for is_line, group in groupby([*items, *cell.carried], lambda item: isinstance(item, Line)):
            found = list(group)
            lines = [item for item in found if isinstance(item, Line)]
            blocks += paragraphs_of(lines, room) if is_line else [_table(t) for t in found if isinstance(t, RuledTable)]
        if cell.comments or cell.pictured:
            blocks.append(Paragraph(comments=cell.comments, pictured=cell.pictured))
        return DocumentCell(blocks, first, max(end - first, 1), cell.down)

    return DocumentTable([list(map(placed, row)) for row in table.rows])


def _comments_by_item(pages: list[PageLayout]) -> dict[Line | RuledTable, tuple[str, ...]]:
    """A note outside any cell belongs to the line nearest to it."""
    comments: dict[Line | RuledTable, tuple[str, ...]] = {}
    for page in pages:
        for note in page.notes if page.items else ():
            nearest = page.items[min((abs(top_of(item) - note.at[1]), at) for at, item in enumerate(page.items))[1]]
            comments[nearest] = (*comments.get(nearest, ()), note.text)
    return comments


def _right_margin(page: PageLayout) -> float:
    """Where a full line ends: at a margin mirroring the left one, or at the rightmost text if that is further."""
    lines = [item for item in page.items if isinstance(item, Line) and not item.glyphs[0].turn]
    left = min((line.left - page.box.left for line in lines), default=0)
    return max([page.box.right - min(left + 20, page.box.width / 5), *(line.right for line in lines)])


def _unruled(lines: list[PlacedLine], furniture: set[Line], margins: list[float]) -> Iterator[Block]:
    """The blocks of the lines outside ruled tables. A page header or footer inside a table is moved after it."""
    done = 0
    for first, last in find_unruled_tables(lines, furniture):
        yield from _paragraphs(lines[done:first], margins)
        inside = lines[first : last + 1]
        rows = [placed for placed in inside if placed.line not in furniture]
        if has_labels(rows[0].line):
            yield from map(_as_paragraph, unruled_table([row._replace(line=close_up(row.line)) for row in rows]).rows)
        else:
            yield unruled_table(rows)
        yield from _paragraphs([placed for placed in inside if placed.line in furniture], margins)
        done = last + 1
    yield from _paragraphs(lines[done:], margins)


def _as_paragraph(row: list[DocumentCell]) -> Paragraph:
    """Joins a row of labels and values into one paragraph, after their wrapped lines have been rejoined."""
    whole = Paragraph()
    for cell in row:
        for at, paragraph in enumerate(paragraphs_in(cell.blocks)):
            whole.spans += [Span("\n" if at else WIDE), *paragraph.spans]
            whole.comments += paragraph.comments
    return whole


def _paragraphs(lines: list[PlacedLine], margins: list[float]) -> Iterator[Paragraph]:
    paragraph, above = None, None
    for placed in lines:
        line = close_up(placed.line)
        between = None
        if above and above.page == placed.page and above.band == placed.band and _may_wrap(above.line, line):
            between = joint(above.line, line, margins[placed.page] - above.line.left)
        if paragraph and between is not None:
            paragraph.spans += [Span(between, line.glyphs[0].struck), *line.spans()]
            paragraph.comments += placed.comments
        else:
            if paragraph:
                yield paragraph
            paragraph = Paragraph(line.spans(), placed.comments)
        above = placed._replace(line=line)
    if paragraph:
        yield paragraph


def _may_wrap(above: Line, below: Line) -> bool:
    """Whether `below` may continue `above`. A short line at the right margin, such as a report number, is whole."""
    is_long = above.right - above.left > 15 * above.size and len(above.parts()) == len(below.parts()) == 1
    return is_long and abs(above.size - below.size) < 0.6 and abs(above.left - below.left) < 8 * above.size
