"""Which of a file's drawn rows one page shows."""

from dataclasses import dataclass, field
from itertools import pairwise

from django.db.models import Q, QuerySet

from inspections.models import Drawing, Understanding
from inspections.reader.preview.drawn_sheet import DrawnRow, DrawnSheet
from inspections.uploads.preview.drawings import Position, Tab

PAGE_CELLS = 4_000
FEWEST_ROWS, MOST_ROWS = 4, 100
# A sheet of this many rows is taken in at a glance, so its questions need no page of their own.
SHORT_SHEET = 20
HEADING_ROWS = 3


@dataclass(frozen=True)
class SheetPage:
    """`rows` is empty if the rows at `position` are not drawn yet. `gaps` has the rows that follow omitted ones."""

    tab: Tab
    position: Position
    sheet: DrawnSheet
    rows: list[DrawnRow] = field(default_factory=list)
    gaps: frozenset[int] = frozenset()
    previous: int = 0
    next: int = 0
    is_selection: bool = False
    is_past_the_end: bool = False


def sheet_page(understood: Understanding, at: Position) -> SheetPage | None:
    if not understood.tabs:
        return None
    number = _tab_number(understood.tabs, at.sheet)
    tab, drawings = understood.tabs[number], understood.drawings.filter(tab=number)
    at = Position(tab["place"], at.row)
    # The selection from all over the sheet or, if there is none, the whole sheet.
    outline = _first(drawings)
    if outline is None:
        return None
    sheet: DrawnSheet = outline.sheet
    size = min(max(PAGE_CELLS // max(len(sheet["columns"]), 1), FEWEST_ROWS), MOST_ROWS)
    if not at.row and tab["questioned"] and tab["height"] > min(SHORT_SHEET, size):
        return _selection(tab, at, sheet, _in_question(sheet["rows"], size))
    run = outline if outline.first_row else _first(_holding(drawings, at.row or 1))
    if run:
        return _run(tab, at, run, sheet["rows"], size)
    rows = [row for row in sheet["rows"] if row["number"] >= at.row][:size]
    if rows and rows[0]["number"] == at.row:
        return _selection(tab, at, sheet, _headings_above(sheet["rows"], at.row) + rows)
    return SheetPage(tab, at, sheet)


def is_drawn(understood: Understanding, at: Position) -> bool:
    drawings = understood.drawings.filter(tab=_tab_number(understood.tabs, at.sheet))
    return _holding(drawings, at.row or 1).exists()


def _tab_number(tabs: list[Tab], place: str) -> int:
    named = (number for number, tab in enumerate(tabs) if tab["place"] == place)
    questioned = (number for number, tab in enumerate(tabs) if tab["questioned"])
    return next(named, next(questioned, 0))


def _holding(drawings: QuerySet[Drawing], row: int) -> QuerySet[Drawing]:
    return drawings.filter(Q(last_row=None) | Q(last_row__gte=row), first_row__lte=row)


def _first(drawings: QuerySet[Drawing]) -> Drawing | None:
    """Sorted here, as MySQL cannot sort rows that carry large JSON."""
    starts = sorted(drawings.values_list("first_row", "pk"))
    return next(iter(drawings.filter(pk=starts[0][1])), None) if starts else None


def _run(tab: Tab, at: Position, run: Drawing, outline: list[DrawnRow], size: int) -> SheetPage:
    rows: list[DrawnRow] = run.sheet["rows"]
    start = sum(row["number"] < at.row for row in rows)
    if is_past_the_end := start == len(rows):
        start = max(start - size, 0)
    shown, rest = rows[start : start + size], rows[start + size :]
    first = shown[0]["number"]
    previous = rows[max(start - size, 0)]["number"] if start else 0
    if not start and run.first_row > 1:
        previous = max(min(run.first_row, first) - size, 1)
    following = rest[0]["number"] if rest else (run.last_row + 1 if run.last_row else 0)
    headings = _headings_above(outline, first)
    gaps = frozenset([first] if headings and headings[-1]["number"] + 1 < first else [])
    return SheetPage(tab, at, run.sheet, headings + shown, gaps, previous, following, is_past_the_end=is_past_the_end)


def _selection(tab: Tab, at: Position, sheet: DrawnSheet, rows: list[DrawnRow]) -> SheetPage:
    numbers = [row["number"] for row in rows]
    gaps = frozenset(number for before, number in pairwise(numbers) if number > before + 1)
    return SheetPage(tab, at, sheet, rows, gaps, is_selection=True)


def _in_question(rows: list[DrawnRow], size: int) -> list[DrawnRow]:
    """The questioned rows with their headings, and their neighbours if there is room."""
    questioned = [row["number"] for row in rows if row["questioned"]][:size]
    chosen = {*questioned, *(row["number"] for number in questioned for row in _headings_above(rows, number))}
    beside = [number + step for step in (1, -1, 2) for number in questioned if number + step not in chosen]
    chosen.update(beside[: max(size - len(chosen), 0)])
    return [row for row in rows if row["number"] in chosen]


def _headings_above(rows: list[DrawnRow], number: int) -> list[DrawnRow]:
    above = [row for row in rows if row["number"] < number and "heading" in row["claims"]][-HEADING_ROWS:]
    return [row for row in above if row["number"] > above[-1]["number"] - HEADING_ROWS]
