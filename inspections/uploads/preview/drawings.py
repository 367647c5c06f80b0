"""Chooses the rows of a file to store for its preview: all of an ordinary file, and part of a large one."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict
from urllib.parse import urlencode

from inspections.models import Drawing
from inspections.reader.preview.drawn_sheet import DrawnSheet

MOST_CELLS = 30_000
FEWEST_CELLS = 4_000
# Even as JSON escapes, these stay below the least packet that MySQL may be set to.
MOST_CHARACTERS = 1_000_000

Draw = Callable[..., list[DrawnSheet]]


class Position(NamedTuple):
    """A sheet's index and the row to start at. By default, the page opens where attention is most needed."""

    sheet: str = ""
    row: int = 0

    @property
    def query(self) -> str:
        given = {name: value for name, value in self._asdict().items() if value}
        return f"?{urlencode(given)}" if given else ""


TOP = Position()


class Tab(TypedDict):
    file: str
    sheet: str
    place: str
    height: int
    unclaimed: int
    questioned: bool


def draw_file(draw: Draw, at: Position) -> tuple[list[Tab], list[Drawing]]:
    """For a sheet too large to draw whole, draws the questioned rows, the first rows, and the rows from `at`."""
    sheets = draw(MOST_CELLS)
    whole = [_bounded(sheet) for sheet in sheets]
    partial = sum(len(sheet["rows"]) < sheet["height"] for sheet in whole)
    drawings = []
    for tab, sheet in enumerate(whole):
        if len(sheet["rows"]) >= sheet["height"]:
            drawings.append(Drawing(tab=tab, first_row=1, last_row=None, sheet=sheet))
            continue
        drawings.append(Drawing(tab=tab, first_row=0, last_row=0, sheet=sheet))
        drawings.append(_run(draw, tab, sheet, 1, max(MOST_CELLS // partial, FEWEST_CELLS)))
        if at.sheet == sheet["place"] and at.row > 1:
            drawings.append(_run(draw, tab, sheet, at.row, MOST_CELLS))
    return list(map(_tab, sheets)), drawings


def _run(draw: Draw, tab: int, sheet: DrawnSheet, first: int, most_cells: int) -> Drawing:
    def rows_from(row: int, cells: int) -> DrawnSheet:
        """The rows from `row` on, without the headings. If `row` is past the end, the sheet's last row."""
        [drawn] = draw(cells, (sheet["place"], row))
        return _bounded(
            drawn | {"rows": [each for each in drawn["rows"] if each["number"] >= row] or drawn["rows"][-1:]}
        )

    run = rows_from(first, most_cells)
    last = run["rows"][-1]["number"]
    goes_on = rows_from(last + 1, 0)["rows"][-1]["number"] > last
    return Drawing(tab=tab, first_row=first, last_row=last if goes_on else None, sheet=run)


def _bounded(sheet: DrawnSheet) -> DrawnSheet:
    rows, characters = [], 0
    for row in sheet["rows"]:
        if (characters := characters + sum(map(len, row["texts"]))) > MOST_CHARACTERS:
            break
        rows.append(row)
    numbers = {row["number"] for row in rows}
    return sheet | {"rows": rows, "merges": [merge for merge in sheet["merges"] if merge[0] in numbers]}


def _tab(sheet: DrawnSheet) -> Tab:
    return Tab(
        file=sheet["file"],
        sheet=sheet["sheet"],
        place=sheet["place"],
        height=sheet["height"],
        unclaimed=sheet["unclaimed"],
        questioned=any(row["questioned"] for row in sheet["rows"]),
    )
