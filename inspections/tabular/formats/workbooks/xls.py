"""An xls file as grids."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from inspections.tabular.formats.workbooks.check_boxes import PIXELS_PER_CHARACTER, PIXELS_PER_POINT
from inspections.tabular.formats.workbooks.number_formats import BUILT_IN, GENERAL
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Style, runs_from
from inspections.tabular.formats.workbooks.xls_records import read_records, sheet_starts
from inspections.tabular.grid import Grid, Merge
from inspections.tabular.limits import damaged


def read_xls(name: str, stream: bytes, calculated: bool, numeric: bool) -> Iterator[Grid]:
    """`stream` is the workbook within its compound file. `calculated` is false where a library wrote it."""
    starts = sheet_starts(name, stream)
    try:
        book = xlrd.open_workbook(
            file_contents=stream, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        fonts = [Style(font.name, bool(font.struck_out)) for font in book.font_list]
        styles = [_style(book, xf, fonts).reduced(numeric) for xf in book.xf_list]
        for position, start in zip(range(book.nsheets), starts, strict=True):
            source = book.sheet_by_index(position)
            sheet = SheetBuilder(name, source.name, numeric, source.visibility != 0, bool(book.datemode))
            _read_frame(sheet, source)
            _read_cells(sheet, source, styles, fonts)
            book.unload_sheet(position)
            read_records(sheet, stream, start, calculated)
            yield sheet.grid()
    except (
        xlrd.XLRDError,
        xlrd.formula.FormulaError,
        AssertionError,
        AttributeError,
        TypeError,
        UnboundLocalError,
    ) as error:  # xlrd checks little
        raise damaged(name) from error


def _style(book: Any, xf: Any, fonts: list[Style]) -> Style:
    known = book.format_map.get(xf.format_key)
    stated = known.format_str if known else None
    # xlrd gives its own text for a built-in format, which for some is not that of a Chinese Excel.
    is_own = stated == xlrd.formatting.std_format_strings.get(xf.format_key)
    code = stated if stated and not is_own else BUILT_IN.get(xf.format_key, GENERAL)
    return (fonts[xf.font_index] if xf.font_index < len(fonts) else PLAIN)._replace(number_format=code)


def _read_frame(sheet: SheetBuilder, source: Any) -> None:
    sheet.hides_zeros = not source.show_zero_values
    sheet.merges = [Merge(top + 1, left, end, right - 1) for top, end, left, right in source.merged_cells]
    for index, row in source.rowinfo_map.items():
        if row.hidden:
            sheet.hide_rows(index + 1, index + 1)
        sheet.sizes.heights[index + 1] = 0 if row.hidden else row.height / 20 * PIXELS_PER_POINT
    for index, column in source.colinfo_map.items():
        width = column.width / 256 * PIXELS_PER_CHARACTER
        sheet.describe_columns(index, index, bool(column.hidden) or not width, width)
    for (index, column), note in source.cell_note_map.items():
        sheet.add_comment(index + 1, column, note.text)


def _read_cells(sheet: SheetBuilder, source: Any, styles: list[Style], fonts: list[Style]) -> None:
    rich = source.rich_text_runlist_map
    for index in range(source.nrows):
        for column, (kind, value) in enumerate(zip(source.row_types(index), source.row_values(index), strict=True)):
            if value == "":
                continue
            number = source.cell_xf_index(index, column)
            style = styles[number] if number < len(styles) else PLAIN
            if rich and (starts := rich.get((index, column))):
                sheet.put_runs(index + 1, column, runs_from(value, [(at, fonts[font]) for at, font in starts]), style)
            elif kind == xlrd.XL_CELL_ERROR:
                sheet.put(index + 1, column, xlrd.error_text_from_code.get(value, "#N/A"))
            else:
                sheet.put(index + 1, column, bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value, style)
