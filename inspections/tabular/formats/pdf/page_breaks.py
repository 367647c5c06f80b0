"""A ruled table that runs over pages: the columns that its parts share, and a row that a page break splits."""

from inspections.tabular.formats.pdf.borders import NEAR
from inspections.tabular.formats.pdf.ruled import RuledCell, RuledTable
from inspections.tabular.formats.pdf.wrapping import is_full

_MOST_HEADER_ROWS = 5
_SHORTEST_SPLIT_TEXT = 4
_DEEPEST_FOOT = 4  # times the font size; a last line may be moved to the next page


def has_same_columns(before: RuledTable, after: RuledTable) -> bool:
    """Whether they have the same columns. Facing pages may have different margins, and merged cells hide edges."""
    if abs(before.box.width - after.box.width) > NEAR:
        return False
    first, second = ([x - table.box.left for x in table.xs] for table in (before, after))
    shared = sum(any(abs(x - other) <= NEAR for other in second) for x in first)
    return shared > max(2, 0.7 * min(len(first), len(second)))


def join_split_row(parts: list[RuledTable]) -> None:
    """If the last part begins with the rest of a row, moves that text up into the row."""
    after = parts[-1]
    before = next((part for part in reversed(parts[:-1]) if part.rows), after)
    headers = {_texts(row) for part in (parts[0], before) for row in part.rows[:-1]}
    start = next(
        (at for at, row in enumerate(after.rows) if _texts(row) not in headers or at == _MOST_HEADER_ROWS), None
    )
    if start is None or before is after:
        return
    ends = [cell for at, row in enumerate(before.rows) for cell in row if at + cell.down >= len(before.rows)]
    ends.sort(key=lambda cell: cell.box.left)
    rest = after.rows[start]
    if len(ends) != len(rest) or any(cell.inner for cell in rest):
        return
    if any(abs(end.box.width - cell.box.width) > NEAR for end, cell in zip(ends, rest, strict=True)):
        return
    body = [row for part in parts for row in part.rows if row is not rest and row is not before.rows[-1]]
    body = [row for row in body if len(row) == len(rest)]
    if not _is_split(ends, rest, body, before):
        return
    for end, cell in zip(ends, rest, strict=True):
        if cell.down == 1:
            end.carried += cell.lines
            end.comments += cell.comments
            end.pictured |= cell.pictured
    if start + 1 < len(after.rows):  # a merged cell that goes on down now begins a row lower
        lower = [cell for cell in rest if cell.down > 1]
        for cell in lower:
            cell.down -= 1
        after.rows[start + 1] = sorted(after.rows[start + 1] + lower, key=lambda cell: cell.box.left)
    del after.rows[start]
    if start == len(after.rows):  # the row may go on to yet another page
        after.rows = []


def _texts(row: list[RuledCell]) -> tuple[str, ...]:
    return tuple("".join(line.text for line in cell.lines) for cell in row)


def _is_split(ends: list[RuledCell], rest: list[RuledCell], body: list[list[RuledCell]], before: RuledTable) -> bool:
    """Whether `rest` continues the row `ends`. Borders are closed on both pages, so only the text can tell."""
    above = {at for at, cell in enumerate(ends) if cell.lines}
    below = {at for at, cell in enumerate(rest) if cell.lines and (cell.down == 1 or at in above)}
    both, whole = above & below, above ^ below
    if not both or len(whole) < len(both) or not all(_may_go_on(ends[at]) for at in both):
        return False
    always_filled = {at for at in whole if all(row[at].lines for row in body)}
    if below - above:  # a cell that is centred in its row may lie wholly on the second page
        return min(above | below) in always_filled - above and below - above <= always_filled
    wrapped = all(
        is_full((ends[at].carried or ends[at].lines)[-1], rest[at].lines[0], rest[at].box.width - 2 * before.padding)
        for at in both
    )
    if wrapped and all(len(ends[at].lines) > 1 for at in both):
        return True
    return bool(always_filled) and (min(above) in whole or (wrapped and len(both) == 1))


def _may_go_on(cell: RuledCell) -> bool:
    """Whether the cell may continue on the next page: it has more than a mark or number, and text near its foot."""
    if sum(len(line.text) for line in cell.lines) < _SHORTEST_SPLIT_TEXT:
        return False
    return bool(cell.carried) or cell.box.bottom - cell.lines[-1].base < _DEEPEST_FOOT * cell.lines[-1].size
