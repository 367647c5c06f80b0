"""Finds tables without borders: runs of lines whose texts are laid out in columns."""

from inspections.tabular.formats import marks
from inspections.tabular.formats.pdf.lines import LIST_MARK, Line, close_up
from inspections.tabular.formats.pdf.unruled import HAS_LABEL, PlacedLine

_MOST_LINES_BETWEEN = 4  # lines of plain text at the left margin that may stand between two rows
_WIDEST_ROW_GAP = 3.5  # times the size
_BOXES = marks.BOXES | {marks.CHECKED, marks.CROSSED, "■"}


def find_unruled_tables(lines: list[PlacedLine], furniture: set[Line]) -> list[tuple[int, int]]:
    """The indexes of the first and last line of each such table."""
    stretches: list[tuple[int, int]] = []
    is_open, between, left = False, 0, 0.0
    above = None
    for at, placed in enumerate(lines):
        line = placed.line
        if line in furniture:
            continue
        is_row, is_inset = _is_row(line), line.left > left + line.size
        is_far = above and above.page == placed.page and line.base - above.line.base > _WIDEST_ROW_GAP * line.size
        is_label = not (is_row or is_inset) and HAS_LABEL.search(line.text)
        is_open = is_open and not (is_far or is_label or between > _MOST_LINES_BETWEEN)
        if is_open and is_row and has_labels(lines[stretches[-1][0]].line):
            is_open = not between and (has_labels(line) or is_inset)
        elif is_open and is_row and not is_inset:
            is_open = not has_labels(line)
        if is_open and (is_row or (not between and _hangs_under(placed, lines[max(stretches[-1][0], at - 4) : at]))):
            stretches[-1], between = (stretches[-1][0], at), 0
        elif is_row:
            stretches.append((_start_of_row(lines, at, stretches[-1][1] + 1 if stretches else 0), at))
            is_open, between, left = True, 0, line.left
        else:
            between += not is_inset
        above = placed
    return [(first, last) for first, last in stretches if first < last or len(close_up(lines[first].line).parts()) > 1]


def has_labels(line: Line) -> bool:
    """Whether it is a line of labels and values, such as 报告编号：R1, rather than a row under a header."""
    if not HAS_LABEL.search(line.text):
        return False
    parts = close_up(line).parts()
    return 2 * sum(bool(HAS_LABEL.search(part.text)) for part in parts) >= len(parts)


def _is_row(line: Line) -> bool:
    """Whether the line's wide gaps separate cells, and not a label's letters or a list's number from its text."""
    parts = (close_up(line) if HAS_LABEL.search(line.text) else line).parts()
    if len(parts) < 2 or line.glyphs[0].turn > 0:
        return False
    return len(parts) > 2 or not LIST_MARK.fullmatch(parts[0].text) or parts[0].text in _BOXES


def _start_of_row(lines: list[PlacedLine], at: int, earliest: int) -> int:
    """A cell of two lines that is centred in its row begins half a line above the others."""
    while at > earliest and 0 < lines[at].line.base - lines[at - 1].line.base < 0.9 * lines[at].line.size:
        at -= 1
    return at


def _hangs_under(placed: PlacedLine, rows: list[PlacedLine]) -> bool:
    """Whether it begins where a text of the last few lines does, and so may be the rest of that text."""
    line = placed.line
    if rows[-1].page == placed.page and line.base - rows[-1].line.base > 2 * line.size:
        return False
    return any(abs(part.left - line.left) < 1 for row in rows for part in row.line.parts()[1:] or [row.line])
