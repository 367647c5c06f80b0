"""An XML Spreadsheet 2003 (SpreadsheetML) as grids. Web systems export these, often under the name .xls."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from inspections.tabular.formats.workbooks.markup import WHOLE_SHEET, attributes, is_on, local_name, parse
from inspections.tabular.formats.workbooks.number_formats import DATE, GENERAL
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style, text_of_runs
from inspections.tabular.grid import Grid, Merge
from inspections.tabular.limits import MOST_COLUMNS

NAMED_FORMATS = {
    **dict.fromkeys(["General Number", "Scientific"], GENERAL),
    **dict.fromkeys(["Fixed", "Standard", "Currency", "Euro Currency"], "0.00"),
    **{f"{length} {kind}": DATE for length in ("General", "Long", "Medium", "Short") for kind in ("Date", "Time")},
    "Percent": "0.00%",
    "Yes/No": '"Yes";"Yes";"No"',
    "True/False": '"True";"True";"False"',
    "On/Off": '"On";"On";"Off"',
}

_RANGE = re.compile(r"R(\d+)C(\d+)(?::R(\d+)C(\d+))?")
_DAY_OF_TIMES = datetime.date(1899, 12, 31)


def read_xml2003(name: str, data: bytes, numeric: bool) -> Iterator[Grid]:
    """`data` is UTF-8, whatever it declares."""
    book = parse(data.lstrip(), encoding="utf-8")
    styles = {key: style.reduced(numeric) for key, style in _styles(book).items()}
    calculated = book.find("{*}ExcelWorkbook") is not None and book.find("{*}ExcelWorkbook/{*}Uncalced") is None
    for source in book.iterfind("{*}Worksheet"):
        hidden = "Hidden" in source.findtext("{*}WorksheetOptions/{*}Visible", "")
        sheet = SheetBuilder(name, attributes(source).get("Name", ""), numeric, hidden)
        sheet.from_1904 = book.find("{*}ExcelWorkbook/{*}Date1904") is not None
        sheet.hides_zeros = source.find("{*}WorksheetOptions/{*}DoNotDisplayZeros") is not None
        sheet.conditional = list(_conditional(source))
        for table in source.iterfind("{*}Table"):
            _read_table(sheet, table, styles, calculated)
        yield sheet.grid()


def _styles(book: Any) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for element in book.iterfind("{*}Styles/{*}Style"):
        stated = attributes(element)
        style = styles.get(stated.get("Parent", "Default"), PLAIN)
        if (font := element.find("{*}Font")) is not None:
            own = attributes(font)
            style = style._replace(font=own.get("FontName", ""), struck=is_on(own.get("StrikeThrough")))
        if (number_format := element.find("{*}NumberFormat")) is not None:
            code = attributes(number_format).get("Format", GENERAL)
            style = style._replace(number_format=NAMED_FORMATS.get(code, code))
        styles[stated.get("ID", "")] = style
    return styles


def _numbered(parent: Any, tag: str, span: str) -> Iterator[tuple[int, int, Any, dict[str, str]]]:
    """Yields each child with its first and last index, from 1. A child with no index follows the one before."""
    last = 0
    for element in parent.iterchildren("{*}" + tag):
        stated = attributes(element)
        first = int(stated.get("Index", last + 1))
        last = first + int(stated.get(span, 0))
        if not 0 < first <= last:
            raise ValueError("not a place")
        yield first, last, element, stated


def _read_table(sheet: SheetBuilder, table: Any, styles: dict[str, Style], calculated: bool) -> None:
    usual = attributes(table).get("StyleID", "Default")
    column_styles: dict[int, str | None] = {}
    for first, last, _, stated in _numbered(table, "Column", "Span"):
        sheet.describe_columns(first - 1, last - 1, is_on(stated.get("Hidden")))
        column_styles.update(dict.fromkeys(range(first, min(last, MOST_COLUMNS) + 1), stated.get("StyleID")))
    for row, last_row, cells, of_row in _numbered(table, "Row", "Span"):
        if is_on(of_row.get("Hidden")):
            sheet.hide_rows(row, last_row)
        for first, last, cell, stated in _numbered(cells, "Cell", "MergeAcross"):
            if (bottom := row + int(stated.get("MergeDown", 0))) > row or last > first:
                sheet.merges.append(Merge(row, first - 1, bottom, last - 1))
            style = styles.get(stated.get("StyleID") or of_row.get("StyleID") or column_styles.get(first) or usual)
            data = next(cell.iterchildren("{*}Data"), None)
            value = "" if data is None else _value(data)
            if "Formula" in stated and (data is None or not (value or calculated)):
                sheet.put_uncomputed(row, first - 1, stated["Formula"])
            elif isinstance(value, list):
                sheet.put_runs(row, first - 1, value, style or PLAIN)
            else:
                sheet.put(row, first - 1, value, style or PLAIN)
            for comment in cell.iterchildren("{*}Comment"):
                sheet.add_comment(row, first - 1, text_of_runs(list(_runs(comment, Run(""))), PLAIN)[0])


def _value(data: Any) -> Any:
    if len(data):  # rich text does not inherit the cell's strike-through
        return list(_runs(data, Run("", None, False)))
    kind, text = attributes(data).get("Type"), data.text or ""
    try:
        if kind == "Number":
            return float(text)
        if kind == "DateTime":
            moment = datetime.datetime.fromisoformat(text.strip())
            return moment.time() if moment.date() == _DAY_OF_TIMES else moment
    except ValueError:  # exporters may label text as a number or date
        return text
    return is_on(text.strip().lower()) if kind == "Boolean" and text else text


def _runs(element: Any, outer: Run) -> Iterator[Run]:
    own = Run("", attributes(element).get("Face", outer.font), True if local_name(element) == "S" else outer.struck)
    yield own._replace(text=element.text or "")
    for child in element:
        yield from _runs(child, own)
        yield own._replace(text=child.tail or "")


def _conditional(source: Any) -> Iterator[Merge]:
    for rules in source.iterfind("{*}ConditionalFormatting"):
        looks = ";".join(attributes(style).get("Style", "") for style in rules.iter("{*}Format"))
        if re.search(r"line-through:\s*(?!none)\w", looks):
            for reference in rules.findtext("{*}Range", "").split(","):
                if found := _RANGE.fullmatch(reference.strip()):
                    top, left, bottom, right = map(int, found.groups() if found[3] else found.groups()[:2] * 2)
                    yield Merge(top, left - 1, bottom, right - 1)
                else:
                    yield WHOLE_SHEET
