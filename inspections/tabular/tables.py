"""Finds the table in a grid: its title, headings and body, leaving out totals, signatures and repeated headers."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inspections.tabular.dates import is_date
from inspections.tabular.grid import Column, Grid, positions_of
from inspections.tabular.text import alphanumeric, caseless, column_letter, simplified, spaceless
from qizhongjixie.messages import Message

HEADER_SEARCH_ROWS = 60
MOST_HEADER_ROWS = 4

TITLE = Message("title")
TOTAL = Message("total")
REMARK = Message("signature or remark")
REPEATED_HEADER = Message("repeated header")

_TOTAL = re.compile(
    r"((本页|本月|本年|全年|年度|\d+年|\d+月)?(合计|总计|小计|共计|累计|总数|汇总|平均值?|均值|最[大小]值)|(不?合格|缺陷)[项台]?[率数]量?"
    r"|(grand|sub|page)?totals?|sum|average|mean|count)([:(（\d].*)?|共\d+[台条项份].*"
    r"|.{1,30}(合计|总计|小计|汇总|计数|totals?):?|(sub)?totals?(for|of|-|fail|pass|defect|fault|finding).+"
)
_REMARK = re.compile(
    r"(备注|注|说明|附注|填表说明|(填表|制表|填报|编制|审核|审批|批准|校核|复核|检验|检查|记录|负责|经办|联系)(人员?|员|单位|日期|时间|机构)?"
    r"|.{0,8}(签字|签名|盖章|公章)\)?|日期|notes?|remarks?|legend|key|source|date|signature|signed(by)?|inspector"
    r"|(prepared|checked|approved|reviewed|inspected|compiled|printed|exported|generated)(by|on|at)?):.*"
    r"|下次(检验|检查|检测)(日期|时间).*|next(inspection|examination)(date|due).*"
    r"|备注|说明|notes?|remarks?|comments?"
    r"|(填表|制表|审核|批准|校核)人?|\(?以下空白\)?|第\d+页.*|共\d+页.*|page\d+(of\d+)?|endof(report|list)|`{3}.*|[-=_*]{3,}"
)
_UNIT = re.compile(
    r"[(\[].{0,12}[)\]]|-|%|°c|[kmcμ]?(m|s|g|pa|n|v|a|w|ω|hz)|t|bar|min|h|m/s|吨|米|台|次|毫米|秒|units?|y+-m+-d+"
)
_VALUE = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|[a-z]{0,6}[-\d]{6,}", re.IGNORECASE)

Recogniser = Callable[[str], bool]


class Known(NamedTuple):
    """The caller's tests for headings and result words. For a table of numbers, `heading` is enough."""

    heading: Recogniser
    result: Recogniser = lambda text: False
    choices: Callable[[list[str]], bool] = lambda headings: False  # such as Pass, Fail and N/A


class Heading(NamedTuple):
    """`text` is the lowest header cell of a column, `sections` those above it, and `unit` a unit below it."""

    letter: str
    text: str
    sections: tuple[str, ...] = ()
    unit: str = ""


class Skipped(NamedTuple):
    row: int
    reason: Message
    text: str
    column: str = ""


@dataclass(frozen=True)
class GridTable:
    """`body` has a column for each of `headings`, with merged cells filled in. `title` is the grid above.

    `header_row` is the row with most known headings, and `header_rows` are all those of the header.
    """

    title: Grid
    header_row: int
    headings: list[Heading]
    body: Grid
    skipped: list[Skipped]
    header_rows: tuple[int, ...] = ()


def find_table(grid: Grid, recognises: Recogniser, header_row: int | None = None) -> GridTable | None:
    """The table of a grid, or None if no row can be its header.

    `recognises` says whether a cell's text is a heading that the caller knows. `header_row` is the user's word.
    """
    if header_row is None:
        position = find_header(grid, recognises)
    else:
        position = next(iter(np.flatnonzero(grid.rows == header_row).tolist()), None)
    return None if position is None else table_at(grid, position, Known(recognises))


def find_header(grid: Grid, recognises: Recogniser) -> int | None:
    """The position of the row with most known headings or, if none has any, of the first full row of words."""
    rows = [grid.row(position) for position in range(min(len(grid), HEADER_SEARCH_ROWS))]
    scores = [header_score(row, recognises) for row in rows]
    if max(scores, default=0) > 0:
        return scores.index(max(scores))
    widest = grid.filled_counts[: len(rows)].max(initial=0)
    for position, row in enumerate(rows):
        cells = [cell for cell in row if cell]
        if len(cells) > 0.6 * widest and sum(map(_is_value, cells)) * 2 < len(cells):
            return position
    return None


def header_score(row: list[str], recognises: Recogniser) -> int:
    cells = {cell for cell in row if cell}
    if len(cells) < min(2, len(row)):
        return 0
    known = sum(map(recognises, cells))
    return known and known - sum(_is_value(cell) and not recognises(cell) for cell in cells)


def table_at(grid: Grid, position: int, known: Known, data_rows: Collection[int] = ()) -> GridTable:
    """The table whose header is at `position`. Rows numbered in `data_rows` are data, whatever they look like."""
    whole = grid.unmerged()
    first, end = _header_band(grid, whole, position, known)
    header = [whole.row(at) for at in range(first, end)]
    raw, body = grid.take(slice(end, None)), whole.take(slice(end, None))
    reasons = dict.fromkeys(range(first), TITLE)
    left_out = _other_rows(raw, [grid.row(at) for at in range(first, end)], grid.take(slice(first)))
    left_out = {at: reason for at, reason in left_out.items() if raw.rows[at] not in data_rows}
    reasons |= {end + at: reason for at, reason in left_out.items()}
    kept = np.ones(len(body), bool)
    kept[list(left_out)] = False
    skipped = [Skipped(int(grid.rows[at]), reason, row_text(grid, at)) for at, reason in sorted(reasons.items())]
    merged_across = {merge.top for merge in grid.merges if merge.right > merge.left}
    headings = _headings(header, [row not in merged_across for row in grid.rows[first:end]])
    title, numbers = grid.take(slice(first)), tuple(grid.rows[first:end].tolist())
    return GridTable(title, int(grid.rows[position]), headings, body.take(positions_of(kept)), skipped, numbers)


def row_text(grid: Grid, position: int) -> str:
    return "  ".join(cell for cell in grid.row(position) if cell)


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(caseless(cell))) or is_date(cell)


def _header_band(grid: Grid, whole: Grid, position: int, known: Known) -> tuple[int, int]:
    first, end = position, position + 1
    while end < len(grid) and end - first < MOST_HEADER_ROWS and _continues_header(grid, whole, first, end, known):
        end += 1
    while first > 0 and end - first < MOST_HEADER_ROWS and _heads_sections(grid, first - 1, known):
        first -= 1
    return first, end


def _continues_header(grid: Grid, whole: Grid, first: int, position: int, known: Known) -> bool:
    recognises = known.heading
    band, row = [grid.row(at) for at in range(first, position)], grid.row(position)
    above = [next(filter(None, stack), "") for stack in zip(*band, strict=True)]
    cells = [cell for cell in row if cell]
    if row in band or any(map(is_date, cells)):
        return False
    merged_pairs = zip(whole.row(position - 1), whole.row(position), strict=True)
    if any(upper and upper == lower and recognises(upper) for upper, lower in merged_pairs):
        return True  # a known heading is merged down into this row, or typed in both
    if _are_units(row):
        return True
    if len(cells) < 2 or any(_is_value(cell) and not recognises(cell) for cell in cells):
        return False
    pairs = list(zip(above, row, strict=True))
    fills_gaps = any(lower and not upper for upper, lower in pairs)
    leaves_gaps = any(upper and not lower and recognises(upper) for upper, lower in pairs)
    recognised = sum(map(recognises, cells))
    if len(set(cells)) * 2 <= len(cells):  # results repeat, and so do the same two headings under each section
        return leaves_gaps and fills_gaps and (recognised == len(cells) or known.choices(cells))
    return (leaves_gaps and fills_gaps) or recognised > max(2, 0.75 * len(cells))


def _are_units(row: list[str]) -> bool:
    return all(_UNIT.fullmatch(spaceless(cell)) for cell in row if cell)


def _heads_sections(grid: Grid, position: int, known: Known) -> bool:
    recognises = known.heading
    row, below = grid.row(position), grid.row(position + 1)
    cells = [cell for cell in row if cell]
    is_adjacent = grid.rows[position] + 1 == grid.rows[position + 1]
    if not is_adjacent or any(":" in caseless(cell) or _is_value(cell) for cell in cells):
        return False
    fills_gaps = any(upper and not lower and recognises(upper) for upper, lower in zip(row, below, strict=True))
    return fills_gaps or (sum(map(recognises, cells)) * 2 > max(len(cells), 2) and not known.result(cells[1]))


def _headings(header: list[list[str]], spread: list[bool]) -> list[Heading]:
    """Each column's heading. In header rows marked `spread`, a section's name also covers the blanks to its right."""
    has_units = len(header) > 1 and _are_units(header[-1])
    units = header.pop() if has_units else [""] * len(header[0])
    stacks = [list(stack) for stack in zip(*header, strict=True)]
    for left, stack in pairwise(stacks):
        for level in range(len(stack) - 1):
            if stack[level] or not any(stack[level + 1 :]) or not any(left[level + 1 :]):
                break
            if spread[level] and _chapter(left[-1]) == _chapter(stack[-1]):
                stack[level] = left[level]
    headings = []
    for index, stack in enumerate(stacks):
        *sections, text = dict.fromkeys(" ".join(cell.split()) for cell in stack if cell) or [""]
        headings.append(Heading(column_letter(index), text, tuple(sections), units[index]))
    return headings


def _chapter(heading: str) -> str:
    """The chapter, such as B9 in "B9.10 缓冲器". Items of different chapters never share a section."""
    match = re.match(r"B\d+|\d+(?=\.\d)", heading)
    return match[0] if match else ""


def _other_rows(body: Grid, header: list[list[str]], title: Grid) -> dict[int, Message]:
    """The positions of the rows under the header that hold no data, each with what it is."""
    if not len(body):
        return {}
    reasons: dict[int, Message] = {}
    for row, reason in [(title.row(at), TITLE) for at in range(len(title))] + [(r, REPEATED_HEADER) for r in header]:
        reasons |= dict.fromkeys(_rows_like(body, row).tolist(), reason)
    # Totals and signatures have empty cells or come last, so the many full rows need no check.
    usual = np.median(body.filled_counts)
    suspects = np.flatnonzero((body.filled_counts < max(usual, 4)) | (np.arange(len(body)) >= len(body) - 10))
    first = Column.first_filled([column.take(suspects).compact() for column in body.columns]).compact()
    openings = first.mapped(lambda text: "" if _VALUE.fullmatch(text) else simplified(spaceless(text[:60])))
    reasons |= dict.fromkeys(suspects[openings.each(_REMARK.fullmatch)].tolist(), REMARK)
    totals = [*suspects[openings.each(_TOTAL.fullmatch)].tolist(), *_subtotals(body)]
    # A row with a date is no total: a firm may be called Total.
    return reasons | {at: TOTAL for at in totals if not any(map(is_date, body.row(at)))}


def _subtotals(body: Grid) -> list[int]:
    """The rows in which any cell is just a word such as 合计 or "total"."""
    found = np.zeros(len(body), bool)
    for column in body.columns:
        found |= column.holds(("合计", "小计", "总计", "total", "subtotal"))
    return np.flatnonzero(found).tolist()


def _rows_like(body: Grid, row: list[str]) -> np.ndarray:
    positions = np.flatnonzero(body.filled_counts == sum(map(bool, row)))
    for column, text in sorted(zip(body.columns, row, strict=True), key=lambda pair: len(pair[0].texts)):
        if text and len(positions):
            cells = column.take(positions).compact()
            positions = positions[cells.each(lambda cell: alphanumeric(cell) == alphanumeric(text))]  # noqa: B023
    return positions
