"""An ods file as grids."""

import datetime
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from inspections.tabular.formats.workbooks.check_boxes import CheckBox
from inspections.tabular.formats.workbooks.extent import Extent, check_extent
from inspections.tabular.formats.workbooks.markup import area, attributes, is_on, local_name
from inspections.tabular.formats.workbooks.number_formats import GENERAL
from inspections.tabular.formats.workbooks.ods_styles import OdsStyles, pixels
from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style, text_of_runs
from inspections.tabular.grid import Grid, Merge
from inspections.tabular.limits import MOST_COLUMNS, encrypted

LONG_RUN = 1_000
MANIFEST = "META-INF/manifest.xml"
TABLE, OFFICE, TEXT, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "drawing")
)
SHEET, ROW, COLUMN, PARAGRAPH = TABLE + "table", TABLE + "table-row", TABLE + "table-column", TEXT + "p"
STYLE, ACROSS, DOWN = TABLE + "style-name", TABLE + "number-columns-spanned", TABLE + "number-rows-spanned"
REPEATS, FORMULA, TYPE = TABLE + "number-columns-repeated", TABLE + "formula", OFFICE + "value-type"

_STYLES = (OFFICE + "font-face-decls", OFFICE + "automatic-styles")
_CALCULATING_APP = re.compile(rb"generator>[^<]*(Office|WPS|Gnumeric|Calligra)", re.IGNORECASE)
_HIDES_ZEROS = re.compile(rb'"ShowZeroValues"[^>]*>false')
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_ods(name: str, archive: ZipFile, numeric: bool) -> Iterator[Grid]:
    package = Package(name, archive)
    manifest, about, settings = (
        package.read(part) if part in package else b"" for part in (MANIFEST, "meta.xml", "settings.xml")
    )
    if b"encryption-data" in manifest:
        raise encrypted(name)
    styles = OdsStyles(numeric)
    if "styles.xml" in package:
        styles.add(package.xml("styles.xml"))
    reader = None
    with package.open("content.xml") as stream:
        tags = (*_STYLES, SHEET, ROW, COLUMN)
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, remove_comments=True):
            if element.tag in _STYLES:
                styles.add(element)
                continue
            if reader is None:
                table = element if element.tag == SHEET else next(element.iterancestors(SHEET), element)
                hidden = styles.properties("table", table.get(STYLE, "")).get("display") == "false"
                sheet = SheetBuilder(name, table.get(TABLE + "name", ""), numeric, hidden)
                sheet.hides_zeros = bool(_HIDES_ZEROS.search(settings))
                reader = _SheetReader(sheet, styles, table, bool(_CALCULATING_APP.search(about)))
            if element.tag == COLUMN:
                reader.add_column(element)
            elif element.tag == ROW:
                reader.add_row(element)
            else:
                yield reader.grid(element)
                reader = None
            element.clear()


class _SheetReader:
    """Reads one sheet. The file stores a run of identical rows or cells once, with a count."""

    def __init__(self, sheet: SheetBuilder, styles: OdsStyles, table: Any, calculated: bool) -> None:
        self._sheet, self._styles, self._calculated = sheet, styles, calculated
        self._conditional = styles.conditional()
        self._column_styles: list[str] = []
        self._row = 1
        self._extent = Extent()
        controls = (each for forms in table.iterfind(OFFICE + "forms") for each in forms.iter("{*}*"))
        self._controls = {attributes(each)["id"]: each for each in controls if "id" in attributes(each)}

    def add_column(self, column: Any) -> None:
        stated, first = attributes(column), len(self._column_styles)
        count = min(int(stated.get("number-columns-repeated", 1)), MOST_COLUMNS - first)
        self._column_styles += [stated.get("default-cell-style-name", "Default")] * count
        width = self._styles.properties("table-column", stated.get("style-name", "")).get("column-width")
        hidden = stated.get("visibility", "visible") != "visible"
        self._sheet.describe_columns(first, first + count - 1, hidden, pixels(width) if width else None)

    def add_row(self, row: Any) -> None:
        stated, sheet = attributes(row), self._sheet
        rows = range(self._row, self._row + max(int(stated.get("number-rows-repeated", 1)), 1))
        self._row = rows.stop
        if hidden := stated.get("visibility", "visible") != "visible":
            sheet.hide_rows(rows[0], rows[-1])
        if self._controls:
            height = self._styles.properties("table-row", stated.get("style-name", "")).get("row-height", "20px")
            sheet.sizes.heights.update(dict.fromkeys(rows[:LONG_RUN], 0 if hidden else pixels(height)))
        left, row_style = 0, stated.get("default-cell-style-name")
        for cell in row:
            own = dict(cell.items())
            count = max(int(own[REPEATS]), 1) if REPEATS in own else 1
            if ACROSS in own or DOWN in own:
                down, across = int(own.get(DOWN, 1)), int(own.get(ACROSS, 1))
                if down * across > 1:
                    sheet.merges.append(Merge(rows[0], left, rows[0] + down - 1, left + across - 1))
            if TYPE in own or FORMULA in own or len(cell):
                self._add_cell(cell, own, rows, range(left, left + count), own.get(STYLE) or row_style)
            left += count

    def grid(self, table: Any) -> Grid:
        for shapes in table.iterfind(TABLE + "shapes"):
            self._add_shapes(shapes, 0, 0)
        for rules in table.iter("{*}conditional-format"):
            applied = (attributes(rule).get("apply-style-name", "") for rule in rules.iterfind("{*}condition"))
            if rules.find("{*}icon-set") is not None or any(map(self._styles.changes_meaning, applied)):
                ranges = re.sub(r"('[^']*'|[^\s:.']*)\.", "", attributes(rules)["target-range-address"])
                self._sheet.conditional += map(area, ranges.split())
        return self._sheet.grid()

    def _add_cell(self, cell: Any, own: dict[str, str], rows: range, columns: range, style_name: str | None) -> None:
        sheet, value = self._sheet, _value(own)
        is_text = value is None  # written as it is shown, with its number format applied
        if len(cell) == 1 and (line := cell[0]).tag == PARAGRAPH and not len(line):
            if is_text:
                value = line.text or ""
            elif line.text in ("TRUE", "FALSE"):  # LibreOffice may give these as numbers
                value = line.text == "TRUE"
        else:
            value = self._runs(cell) if is_text else value
            self._add_shapes(cell, rows[0], columns[0])
        unknown = FORMULA in own and not self._calculated and value in ("", 0, [])
        if not unknown and value in ("", []):
            return
        if len(rows) > 1 or len(columns) > 1:  # a repeated row adds to the size, but counts as filled only once
            self._extent = self._extent.reaching(rows[-1], columns[-1] + 1, len(columns))
            if len(rows) * len(columns) > LONG_RUN:
                check_extent(sheet.file, self._extent)
        else:
            self._extent = self._extent.reaching(0, 0)
        for column in columns:
            name = style_name or (self._column_styles[column] if column < len(self._column_styles) else "Default")
            style: Style = self._styles.of_cell(name)
            if is_text and style.number_format != GENERAL:
                style = style._replace(number_format=GENERAL)
            if name in self._conditional:
                sheet.conditional.append(Merge(rows[0], column, rows[-1], column))
            for row in rows:
                if unknown:
                    sheet.put_uncomputed(row, column, own[FORMULA].partition("=")[2])
                elif isinstance(value, list):
                    sheet.put_runs(row, column, value, style)
                else:
                    sheet.put(row, column, value, style)

    def _runs(self, holder: Any) -> list[Run]:
        lines = ([Run("\n"), *self._spans(line, Run(""))] for line in holder.iterchildren(PARAGRAPH, TEXT + "h"))
        runs = [run for line in lines for run in line][1:]
        return runs if any(run.text for run in runs) else []

    def _spans(self, element: Any, outer: Run) -> Iterator[Run]:
        own = self._styles.of_span(element.get(TEXT + "style-name", ""), outer)
        yield own._replace(text=_SPACES.get(local_name(element), "") * min(int(element.get(TEXT + "c", 1)), 100))
        yield own._replace(text=element.text or "")
        for child in element:
            yield from self._spans(child, own)
            yield own._replace(text=child.tail or "")

    def _add_shapes(self, holder: Any, row: int, column: int) -> None:
        """A shape that belongs to no cell has row 0, and is placed from the corner of the sheet."""
        if self._sheet.numeric:
            return
        for shape in holder.iterchildren(OFFICE + "annotation", DRAW + "*"):
            for control in shape.iter(DRAW + "control"):
                self._add_control(attributes(control), max(row, 1), column)
            for box in dict.fromkeys(line.getparent() for line in shape.iter(PARAGRAPH)):
                self._sheet.add_comment(row, column, text_of_runs(self._runs(box), PLAIN)[0])

    def _add_control(self, drawn: dict[str, str], row: int, column: int) -> None:
        control = self._controls[drawn["control"]]
        stated, kind = attributes(control), local_name(control)
        if kind in ("checkbox", "radio"):
            states = {"checked": 1, "unknown": 2}
            state = states.get(stated.get("current-state", ""), int(is_on(stated.get("current-selected"))))
            down, across, height = (pixels(drawn.get(length, "")) for length in ("y", "x", "height"))
            self._sheet.boxes.append(CheckBox(row, column, down, across, height, state, stated.get("label", "")))
        elif kind == "listbox" or stated.get("current-value"):
            raise self._sheet.unread_control()


def _value(own: dict[str, str]) -> Any:
    """None for a cell whose paragraphs are its value."""
    kind = own.get(TYPE)
    if kind in ("float", "percentage", "currency") and OFFICE + "value" in own:
        return float(own[OFFICE + "value"])
    if kind == "date":
        return datetime.datetime.fromisoformat(own[OFFICE + "date-value"]).replace(tzinfo=None)
    if kind == "boolean":
        return is_on(own.get(OFFICE + "boolean-value"))
    if kind == "time" and (parts := _DURATION.fullmatch(own[OFFICE + "time-value"])) and not parts[1]:
        days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
        span = datetime.timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        return span if span.days else (datetime.datetime.min + span).time()
    return own.get(OFFICE + "string-value") or None
