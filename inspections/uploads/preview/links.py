"""Links from a question to the cell that it is about in the previewed sheet."""

from dataclasses import replace
from typing import NamedTuple

from inspections.reader.preview.summary import Preview
from inspections.tabular.questions import Place
from inspections.uploads.preview.drawings import Position, Tab
from inspections.uploads.preview.shown_rows import SheetPage
from qizhongjixie.messages import Message


class Link(NamedTuple):
    """`address` is "" if the place's sheet is not drawn."""

    text: Message
    address: str


class Links:
    def __init__(self, preview: Preview, tabs: list[Tab], page: SheetPage | None) -> None:
        self.preview, self.page = preview, page
        self._sheets = {(tab["file"], tab["sheet"]): tab["place"] for tab in tabs}
        self._shown = {row["number"] for row in page.rows} if page else set()

    def to(self, place: Place) -> Link:
        sheet = self._sheets.get((place.file, place.sheet))
        if sheet is None:
            return Link(place.message, "")
        cell = self._cell(place)
        anchor = f"#cell-{cell}" if cell else f"#row-{place.row}" if place.row else "#sheet"
        is_shown = self._is_on_this_sheet(place) and (place.row in self._shown or not place.row)
        return Link(self._short(place).message, anchor if is_shown else Position(sheet, place.row).query + anchor)

    def asked_cells(self) -> set[str]:
        """The cells of this page's sheet that a question or problem points to."""
        return {self._cell(place) for place in self.preview.obstacles.places() if self._is_on_this_sheet(place)} - {""}

    def _short(self, place: Place) -> Place:
        """Leaves out the file's name if there is only one file, and likewise the sheet's."""
        if not (place.row or place.column):
            return place
        files = {file for file, _sheet in self._sheets}
        file, sheet = (place.file if len(files) > 1 else ""), (place.sheet if len(self._sheets) > 1 else "")
        return replace(place, file=file, sheet=sheet)

    def _is_on_this_sheet(self, place: Place) -> bool:
        return self.page is not None and (place.file, place.sheet) == (self.page.tab["file"], self.page.tab["sheet"])

    def _cell(self, place: Place) -> str:
        tables = [table for table in self.preview.tables if (table.file, table.sheet) == (place.file, place.sheet)]
        letters = (column.letter for table in tables for column in table.columns if column.key == place.column)
        letter = place.letter or next(letters, "")
        return f"{letter}{place.row}" if letter and place.row else ""
