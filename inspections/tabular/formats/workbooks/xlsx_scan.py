"""Scans an xlsx sheet's XML for all but its values: size, styles, merges, hidden rows, uncomputed formulas."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import chain
from typing import Any

import numpy as np

from inspections.tabular.formats.workbooks.check_boxes import PIXELS_PER_CHARACTER, PIXELS_PER_POINT
from inspections.tabular.formats.workbooks.extent import Extent
from inspections.tabular.formats.workbooks.markup import LAST_COLUMN, area, attributes, is_on, parse
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Run
from inspections.tabular.formats.workbooks.xlsx_cells import Cells, Unusual
from inspections.tabular.formats.workbooks.xlsx_distinct import DistinctCells
from inspections.tabular.formats.workbooks.xlsx_styles import XlsxStyles, conditional_style, runs_of
from inspections.tabular.grid import Merge
from inspections.tabular.limits import LARGEST_DOCUMENT

_DATA_OPENS = re.compile(rb"<sheetData\b[^>]*>")
_ROW = re.compile(rb'<row r="(\d+)"([^>]*)')
_ATTRIBUTE = re.compile(rb"""(\w+)\s*=\s*["']([^"']*)""")
_COLUMN = re.compile(rb"<col\b([^>]*)")
_INLINE_STRING = re.compile(rb"<is>.*?</is>", re.DOTALL)
# A formula whose result is missing, empty or 0.
_DOUBTFUL_FORMULA = re.compile(
    rb"<f(?P<attributes>(?: [^>]*?)?)(?:/>|>(?P<text>[^<]*)</f>)\s*"
    rb"(?:<v\b[^>]*/>|<v\b[^>]*>(?P<zero>0(?:\.0)?)?</v>)?\s*</c>"
)


class SheetScan:
    """`calculated` is false where a library wrote the file, so that a formula's 0 is only a placeholder.

    `styled` gets an array for each piece, with a line (row, column, style) for each cell whose style changes it.
    `distinct` gets the cells of a long sheet.
    """

    def __init__(
        self, sheet: SheetBuilder, styles: XlsxStyles, *, calculated: bool, has_controls: bool, is_long: bool
    ) -> None:
        self.sheet = sheet
        self.extent = Extent()
        self.styled = [np.zeros((0, 3), np.int32)]
        self.distinct = DistinctCells()
        self._is_long = is_long
        self._styles = styles
        self._calculated = calculated
        self._has_controls = has_controls
        self._matters = np.array([style is not PLAIN for style in styles.cells] + [False])
        self._rich = np.fromiter(styles.strings, int)
        self._column_styles = np.zeros(0, int)
        self._frame = bytearray()
        self._arrays: list[tuple[Merge, str]] = []

    def read(self, pieces: Iterable[bytes]) -> None:
        for cells in map(Cells, rows_in(pieces, self._frame)):
            self.extent = self.extent.reaching(*cells.extent(filled_only=False))
            self._read_cells(cells, self._read_rows(cells))
            if self._is_long:
                self.distinct.add(cells)
        self._read_frame(parse(bytes(self._frame)))

    def _read_rows(self, cells: Cells) -> dict[int, int]:
        """Notes hidden rows and heights. Returns the rows' own styles, where cells inherit them."""
        styles: dict[int, int] = {}
        inherits = not self._calculated and self._matters.any()
        hides = cells.has(b"hidden") or cells.has(b'ht="0"')
        if not (self._has_controls or hides or (inherits and cells.has(b"Format"))):
            return styles
        for number, tag in _ROW.findall(cells.xml):
            row, stated = int(number), _stated(tag)
            hidden = is_on(stated.get("hidden")) or stated.get("ht") == "0"
            if hidden:
                self.sheet.hide_rows(row, row)
            if self._has_controls and (hidden or "ht" in stated):
                self.sheet.sizes.heights[row] = 0 if hidden else float(stated["ht"]) * PIXELS_PER_POINT
            if inherits and is_on(stated.get("customFormat")):
                styles[row] = int(stated.get("s", 0))
        return styles

    def _read_cells(self, cells: Cells, row_styles: dict[int, int]) -> None:
        if not len(cells.starts):
            return
        styles = self._styles_of(cells, row_styles) if self._matters.any() else np.zeros(len(cells.starts), int)
        changed = self._matters[styles]
        for cell, runs in self._runs(cells):
            style = self._styles.cells[styles[cell]] if changed[cell] else PLAIN
            self.sheet.put_runs(int(cells.rows[cell]), int(cells.columns[cell]), runs, style)
            changed[cell] = False
        if changed.any():
            changed &= cells.filled
            self.styled.append(np.column_stack([cells.rows, cells.columns, styles])[changed].astype(np.int32))
        if cells.has(b"<f"):
            self._read_formulas(cells)
        self._read_arrays(cells)

    def _styles_of(self, cells: Cells, row_styles: dict[int, int]) -> np.ndarray:
        """Each cell's style. If it has none, Excel means style 0, but a library means its row's or column's."""
        styles = cells.styles.copy()
        unstated = np.flatnonzero(styles < 0)
        styles[unstated] = 0
        if len(unstated) and not self._calculated:
            styles[unstated] = self._styles_by_column().take(cells.columns[unstated], mode="clip")
            if row_styles:
                own = zip(cells.rows[unstated].tolist(), styles[unstated].tolist(), strict=True)
                styles[unstated] = [row_styles.get(row, style) for row, style in own]
        return styles.clip(0, len(self._styles.cells))

    def _styles_by_column(self) -> np.ndarray:
        if not len(self._column_styles):
            self._column_styles = np.zeros(LAST_COLUMN + 1, int)
            for stated in map(_stated, _COLUMN.findall(self._frame)):
                self._column_styles[int(stated["min"]) - 1 : int(stated["max"])] = int(stated.get("style", 0))
        return self._column_styles

    def _runs(self, cells: Cells) -> Iterator[tuple[int, list[Run]]]:
        if len(self._rich):
            for cell in np.flatnonzero(np.isin(cells.strings, self._rich)).tolist():
                yield cell, self._styles.strings[cells.strings[cell]]
        if cells.has(b"<rPr"):
            for string in _INLINE_STRING.finditer(cells.xml):
                if b"<rPr" in string[0]:
                    yield cells.at([string.start()])[0], runs_of(parse(string[0], recover=True))

    def _read_formulas(self, cells: Cells) -> None:
        formulas = [each for each in _DOUBTFUL_FORMULA.finditer(cells.xml) if not (each["zero"] and self._calculated)]
        for cell, formula in zip(cells.at([each.start() for each in formulas]).tolist(), formulas, strict=True):
            if self._calculated and b't="str"' in cells.xml[cells.starts[cell] : formula.start()]:
                continue  # the result is ""
            text = unescape((formula["text"] or b"").decode())
            self.sheet.put_uncomputed(int(cells.rows[cell]), int(cells.columns[cell]), text)
            if b'"array"' in formula["attributes"]:
                self._arrays.append((area(_stated(formula["attributes"])["ref"]), text))

    def _read_arrays(self, cells: Cells) -> None:
        """Marks every cell of an uncomputed array formula, which the file states only in its first cell."""
        first_row = cells.rows.min()
        self._arrays = [(cover, text) for cover, text in self._arrays if cover.bottom >= first_row]
        for (top, left, bottom, right), text in self._arrays:
            inside = (cells.rows >= top) & (cells.rows <= bottom) & (cells.columns >= left) & (cells.columns <= right)
            for row, column in zip(cells.rows[inside].tolist(), cells.columns[inside].tolist(), strict=True):
                self.sheet.put_uncomputed(row, column, text)

    def _read_frame(self, root: Any) -> None:
        """Reads what is outside the rows: merges, column widths and conditional formats."""
        sheet = self.sheet
        sheet.hides_zeros = any(view.get("showZeros") in ("0", "false") for view in root.iter("{*}sheetView"))
        sheet.merges = [area(merge.get("ref", "")) for merge in root.iter("{*}mergeCell") if merge.get("ref")]
        usual = attributes(root.find("{*}sheetFormatPr"))
        sheet.sizes.usual_height = float(usual.get("defaultRowHeight", 0)) * PIXELS_PER_POINT or 20
        sheet.sizes.usual_width = float(usual.get("defaultColWidth", 0)) * PIXELS_PER_CHARACTER or 64
        for column in root.iterfind("{*}cols/{*}col"):
            width = float(column.get("width")) * PIXELS_PER_CHARACTER if column.get("width") else None
            hidden = is_on(column.get("hidden")) or width == 0
            sheet.describe_columns(int(column.get("min", 1)) - 1, int(column.get("max", 0)) - 1, hidden, width)
        for rules in root.iter("{*}conditionalFormatting"):
            if any(map(self._changes_meaning, rules.iter("{*}cfRule"))):
                sheet.conditional += map(area, (rules.get("sqref") or rules.findtext("{*}sqref", "")).split())

    def _changes_meaning(self, rule: Any) -> bool:
        if (icons := rule.find("{*}iconSet")) is not None:
            sets = "".join(each.get("iconSet", "") for each in icons.iter("{*}iconSet", "{*}cfIcon"))
            return icons.get("showValue") in ("0", "false") or "Symbols" in sets  # those are ticks and crosses
        number = int(rule.get("dxfId", len(self._styles.conditional)))
        styles = self._styles.conditional[number : number + 1]
        return any(style.changes_meaning for style in [*styles, *map(conditional_style, rule.iterfind("{*}dxf"))])


def rows_in(pieces: Iterable[bytes], frame: bytearray) -> Iterator[bytes]:
    """The pieces of a sheet's rows. What stands before and after them is added to `frame`."""
    stream = iter(pieces)
    for piece in stream:
        if opening := _DATA_OPENS.search(piece):
            break
        _extend(frame, piece)
    else:
        raise Unusual
    _extend(frame, piece[: opening.end()])
    rest: bytes | None = piece[opening.end() :]
    while rest is not None and not opening[0].endswith(b"/>"):
        end = -1 if rest.endswith(b"</row>") else rest.rfind(b"</sheetData")  # only the last piece ends otherwise
        yield rest if end < 0 else rest[:end]
        if end >= 0:
            rest = rest[end:]
            break
        rest = next(stream, None)
    for piece in chain([rest or b""], stream):
        _extend(frame, piece)


def _extend(frame: bytearray, xml: bytes) -> None:
    frame += xml
    if len(frame) > LARGEST_DOCUMENT:
        raise ValueError("no sheet has so much beside its rows")


def _stated(tag: bytes) -> dict[str, str]:
    return {name.decode(): value.decode() for name, value in _ATTRIBUTE.findall(tag)}
