"""Reads a table that has no vertical borders, working out its columns from the positions of the texts."""

import re
from bisect import bisect
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from inspections.tabular.formats.document import DocumentCell, DocumentTable, Paragraph, Span
from inspections.tabular.formats.pdf.lines import LIST_MARK, WIDE, Line, close_up, is_chinese
from inspections.tabular.formats.pdf.page import Glyph
from inspections.tabular.formats.pdf.wrapping import paragraphs_of

_NARROWEST_GUTTER = 0.15  # as fractions of the font size
_SPACED_GUTTER = 0.5
_LEADINGS = (0.95, 1.7)
_LONGEST_RESULT = 6  # characters; "ok" under "ok" is another result
HAS_LABEL = re.compile(r"\D[：:]")
_LONG_CODE = re.compile(r"[A-Z\d/-]{10,}")
_ROW_GAP = 1.15  # how many times further apart rows must be than the lines in one


class PlacedLine(NamedTuple):
    """A line with its page. `band` is the number of horizontal lines above it on that page."""

    line: Line
    page: int
    band: int
    comments: tuple[str, ...] = ()


class ColumnSpan(NamedTuple):
    left: float
    right: float


Row = dict[int, list[Line]]  # by column, the texts of one line


def unruled_table(lines: list[PlacedLine]) -> DocumentTable:
    """Texts that line up vertically form a column. A text whose column is in doubt gets one of its own."""
    columns = _columns(_parted_at_known_starts([placed.line.parts() for placed in lines]))
    rows = [_row(placed.line, columns) for placed in lines]
    index = _paired_columns(rows, len(columns))
    rows = [{index[column]: parts for column, parts in row.items()} for row in rows]
    widths = [0.0] * len(columns)
    for at, (left, right) in enumerate(columns):
        widths[index[at]] += right - left
    table = DocumentTable()
    for members in _row_groups(lines, rows):
        cells = []
        for column in sorted({column for at in members for column in rows[at]}):
            texts = [close_up(_joined(rows[at][column])) for at in members if column in rows[at]]
            cells.append(DocumentCell(paragraphs_of(texts, widths[column]), column))
        if comments := tuple(text for at in members for text in lines[at].comments):
            cells[0] = cells[0]._replace(blocks=[*cells[0].blocks, Paragraph([Span("")], comments)])
        table.rows.append(cells)
    return table


def _overlapped(part: Line, columns: list[ColumnSpan]) -> list[int]:
    return [at for at, column in enumerate(columns) if part.left < column.right and column.left < part.right]


def _parted_at_known_starts(lines: list[list[Line]]) -> list[list[Line]]:
    """Splits nearly touching texts, such as a right-aligned number and the next cell, where other lines split."""
    starts = {round(part.left) for parts in lines for part in parts[1:]}

    def parted(part: Line) -> list[Line]:
        pairs = enumerate(pairwise(part.glyphs), 1)
        return part.cut(
            [
                at
                for at, (before, after) in pairs
                if before.run != after.run and _is_gutter(before, after) and round(after.left) in starts
            ]
        )

    return [[piece for part in parts for piece in parted(part)] for parts in lines]


def _is_gutter(before: Glyph, after: Glyph) -> bool:
    return after.left - before.right > (_SPACED_GUTTER if before.run == after.run else _NARROWEST_GUTTER) * after.size


def _columns(lines: list[list[Line]]) -> list[ColumnSpan]:
    """The lines with most parts go first, so that a title across columns does not make them one."""
    columns: list[ColumnSpan] = []
    for parts in sorted(lines, key=len, reverse=True):
        for part in parts:
            under = _overlapped(part, columns)
            if not under and (len(parts) > 1 or not columns):
                columns = sorted([*columns, ColumnSpan(part.left, part.right)])
            elif len(under) == 1:
                column = columns[under[0]]
                columns[under[0]] = ColumnSpan(min(column.left, part.left), max(column.right, part.right))
    return columns


def _row(line: Line, columns: list[ColumnSpan]) -> Row:
    row: Row = {}
    for whole in line.parts():
        for part in whole.cut(_gutters(whole, columns)):
            nearest = max(bisect(columns, (part.left, part.left)) - 1, 0)
            row.setdefault(next(iter(_overlapped(part, columns)), nearest), []).append(part)
    return row


def _gutters(part: Line, columns: list[ColumnSpan]) -> list[int]:
    """Where texts that nearly touch pass from one column to the next."""
    if len(_overlapped(part, columns)) < 2:
        return []
    starts = []
    for at, (before, after) in enumerate(pairwise(part.glyphs), 1):
        if _is_gutter(before, after) and not any(left < before.x and after.x < right for left, right in columns):
            starts.append(at)
    return starts


def _paired_columns(rows: list[Row], count: int) -> list[int]:
    """Each column's final index. A left-aligned heading and its right-aligned numbers become one column."""
    used = [{at for at, row in enumerate(rows) if column in row} for column in range(count)]
    is_heading = [
        0 in lines and len({rows[at][column][0].text for at in lines}) == 1 for column, lines in enumerate(used)
    ]
    apart = [used[at].isdisjoint(used[at + 1]) and is_heading[at] != is_heading[at + 1] for at in range(count - 1)]
    index = [0]
    for at, is_apart in enumerate(apart):
        is_pair = is_apart and sum(apart[max(at - 1, 0) : at + 2]) == 1
        index.append(index[-1] + (not is_pair))
    return index


def _row_groups(lines: list[PlacedLine], rows: list[Row]) -> list[list[int]]:
    """Groups lines into rows: by the rules between them, by closer spacing, or by the order of drawing."""
    groups: list[list[int]] = []
    has_rules = len({placed.band for placed in lines}) > 2
    for _, found in groupby(range(len(lines)), lambda at: (lines[at].page, lines[at].band)):
        band = list(found)
        if has_rules and _is_one_row(band, rows):
            groups.append(band)
            continue
        for members in _split_by_spacing(band, lines):
            if len(members) < len(band) and _is_one_row(members, rows):
                groups.append(members)
                continue
            for run in _split_by_drawing_order(members, lines):
                groups += [run] if _is_one_row(run, rows) and _is_cell_by_cell(run, rows) else [[at] for at in run]
    return _with_run_ons(groups, lines, rows)


def _split_by_spacing(band: list[int], lines: list[PlacedLine]) -> list[list[int]]:
    """Splits the lines where the gap is clearly more than the line spacing within a cell."""
    size = lines[band[0]].line.size
    gaps = [(lines[below].line.base - lines[above].line.base) / size for above, below in pairwise(band)]
    steps = [(wider / gap, gap) for gap, wider in pairwise(sorted(gaps)) if _LEADINGS[0] < gap < _LEADINGS[1]]
    step, leading = max(steps, default=(0, 0))
    starts = [at for at, gap in enumerate(gaps, 1) if gap > leading]
    if step < _ROW_GAP or len(starts) < max(2, len(gaps) / 8):
        return [band]
    return [band[start:end] for start, end in pairwise([0, *starts, len(band)])]


def _split_by_drawing_order(members: list[int], lines: list[PlacedLine]) -> list[list[int]]:
    """Splits the lines wherever everything above was drawn before everything below."""
    orders = [[glyph.order for glyph in lines[at].line.glyphs if glyph.run >= 0] or [0] for at in members]
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    starts = [at for at in range(1, len(members)) if latest[at - 1] < earliest[at]]
    return [members[start:end] for start, end in pairwise([0, *starts, len(members)])]


def _is_cell_by_cell(members: list[int], rows: list[Row]) -> bool:
    """Whether these lines were drawn one column at a time, as the cells of one row are."""
    written = sorted(
        (part.glyphs[0].order, column) for at in members for column, parts in rows[at].items() for part in parts
    )
    return all(before <= after for (_, before), (_, after) in pairwise(written))


def _is_one_row(members: list[int], rows: list[Row]) -> bool:
    """Whether the lines are one row: half its cells have a single line, or one has if drawn cell by cell."""
    counts = [sum(column in rows[at] for at in members) for column in {column for at in members for column in rows[at]}]
    if len(counts) < 2:
        return _is_cell_by_cell(members, rows) and 0 not in rows[members[0]]
    return 2 * counts.count(1) >= len(counts) or (1 in counts and _is_cell_by_cell(members, rows))


def _with_run_ons(groups: list[list[int]], lines: list[PlacedLine], rows: list[Row]) -> list[list[int]]:
    """Joins to a row the lines that continue some of its cells, on its page or after the next page's header."""
    joined = groups[:1]
    header, last = _texts(groups[0], rows), 0
    full = _full_lines(rows)
    for members in groups[1:]:
        above, line = joined[last], lines[members[0]]
        is_next_page = line.page != lines[above[-1]].page
        if (is_next_page or line.band == lines[above[-1]].band) and _runs_on(above, members, rows, full):
            joined[last] = above + members
        else:
            joined.append(members)
            last = last if is_next_page and _texts(members, rows) == header else len(joined) - 1
    return joined


def _texts(members: list[int], rows: list[Row]) -> list[str]:
    return [part.text for at in members for parts in rows[at].values() for part in parts]


def _full_lines(rows: list[Row]) -> set[Line]:
    """The texts that seem wrapped at their column's edge: Chinese lines that end together, or a long code."""
    full: set[Line] = set()
    for column in {column for row in rows for column in row}:
        texts = [row[column][-1] for row in rows if column in row]
        side = max(line.right for line in texts)
        widest = [line for line in texts if line.right > side - line.size and len(line.text) > _LONGEST_RESULT]
        is_wrap = len({line.text for line in widest}) > 1
        full.update(
            line for line in widest if _LONG_CODE.fullmatch(line.text) or (is_wrap and is_chinese(line.text[-1]))
        )
    return full


def _runs_on(above: list[int], below: list[int], rows: list[Row], full: set[Line]) -> bool:
    """Whether each text below begins in lower case, goes on with a list, or is the rest of a value or a full line."""
    filled, going_on = ({column for at in members for column in rows[at]} for members in (above, below))
    if not going_on <= filled - {min(filled)} or 2 * len(going_on) > len(filled):
        return False
    if HAS_LABEL.search(_texts(above, rows)[0]):
        return not any(map(HAS_LABEL.search, _texts(below, rows)))
    for column in going_on:
        before, after = ([rows[at][column][-1] for at in members if column in rows[at]] for members in (above, below))
        is_list = LIST_MARK.match(before[0].text) and any(LIST_MARK.match(line.text) for line in after)
        is_numbered = is_list and before[0].text[0] == "1" and after[0].text[0] != "1"
        is_rest = before[-1] in full and not _LONG_CODE.fullmatch(after[0].text)
        if not (is_numbered or is_rest or (after[0].text[0].islower() and len(before[-1].text) > _LONGEST_RESULT)):
            return False
    return True


def _joined(parts: list[Line]) -> Line:
    gaps = [gap for part in parts for gap in (WIDE, *part.gaps[1:])]
    return Line([glyph for part in parts for glyph in part.glyphs], ["", *gaps[1:]], parts[-1].ends_in_space)
