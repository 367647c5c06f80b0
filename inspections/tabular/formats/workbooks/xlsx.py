"""An xlsx or xlsm file as grids. calamine reads the values; styles, merges and the rest come from the XML."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import cache
from itertools import chain, islice
from typing import Any
from zipfile import ZipFile

import numpy as np
import python_calamine as calamine

from inspections.tabular.formats.workbooks.drawings import read_drawings
from inspections.tabular.formats.workbooks.extent import Extent, check_extent
from inspections.tabular.formats.workbooks.markup import attributes, is_on
from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.sheet import CELLS_AT_ONCE, SheetBuilder
from inspections.tabular.formats.workbooks.styles import Style
from inspections.tabular.formats.workbooks.xlsx_cells import Cells, Unusual
from inspections.tabular.formats.workbooks.xlsx_distinct import is_long
from inspections.tabular.formats.workbooks.xlsx_scan import SheetScan, rows_in
from inspections.tabular.formats.workbooks.xlsx_styles import XlsxStyles, read_styles
from inspections.tabular.formats.workbooks.xlsx_text import pieces, rewritten_pieces
from inspections.tabular.grid import Grid
from inspections.tabular.limits import MOST_COLUMNS, MOST_SHEET_CELLS, check_table_size, damaged
from qizhongjixie.threads import one_ahead

WORKBOOK, PROPERTIES = "xl/workbook.xml", "docProps/app.xml"
LIBRARY_CALCULATION = "124519"  # the calcId of Excel 2007, which XlsxWriter and openpyxl give as theirs

_CALCULATING_APP = re.compile(rb"Application>\s*(LibreOffice|Collabora|WPS|Kingsoft|ONLYOFFICE)", re.IGNORECASE)


def read_xlsx(name: str, data: bytes, archive: ZipFile, numeric: bool) -> Iterator[Grid]:
    package = Package(name, archive)
    book, parts = package.xml(WORKBOOK), package.links(WORKBOOK)["worksheet"]
    styles, calculated = read_styles(package, numeric), _is_calculated(package, book)
    from_1904 = is_on(attributes(book.find("{*}workbookPr")).get("date1904"))
    listed = list(map(attributes, book.iterfind("{*}sheets/{*}sheet")))
    if len({about["name"] for about in listed}) < len(listed):  # the library finds a sheet by its name
        raise damaged(name)
    package.prove_sizes(but=set(parts.values()))
    try:
        with ExitStack() as stack:
            # Opened only when needed, as it loads all the shared strings.
            workbook = cache(lambda: stack.enter_context(calamine.load_workbook(io.BytesIO(data))))
            for position, about in enumerate(listed):
                if part := parts.get(about["id"]):
                    sheet = SheetBuilder(
                        name, about["name"], numeric, about.get("state", "visible") != "visible", from_1904
                    )
                    look = _look(sheet, package, part, styles, calculated)
                    if (values := look.distinct.values(package, from_1904)) is not None:
                        yield _coded_grid(values, look, styles.cells)
                    else:
                        yield look.sheet.grid(_blocks(workbook(), position, look, styles.cells))
                elif workbook().sheets_metadata[position].typ == calamine.SheetTypeEnum.WorkSheet:
                    raise damaged(name)
    except BaseException as error:
        # A Rust panic on a malformed file is no Exception, and its class cannot be imported.
        if isinstance(error, calamine.CalamineError) or type(error).__name__ == "PanicException":
            raise damaged(name) from error
        raise


def _is_calculated(package: Package, book: Any) -> bool:
    """Whether the formulas' saved results are real. A library that writes a file leaves them for Excel to compute."""
    settings = attributes(book.find("{*}calcPr"))
    is_left_to_user = settings.get("calcMode") == "manual" and settings.get("calcId") == LIBRARY_CALCULATION
    if not is_on(settings.get("fullCalcOnLoad")) and not is_left_to_user:
        return True
    return "xl/calcChain.xml" in package or (
        PROPERTIES in package and bool(_CALCULATING_APP.search(package.read(PROPERTIES)))
    )


def _look(sheet: SheetBuilder, package: Package, part: str, styles: XlsxStyles, calculated: bool) -> SheetScan:
    links, long = package.links(part), is_long(package, part)

    def look_at(usual: bool) -> SheetScan:
        def text() -> Generator[bytes, None, None]:
            with package.open(part) as stream:
                yield from pieces(stream, b"row>") if usual else rewritten_pieces(stream)

        blank = SheetBuilder(sheet.file, sheet.title, sheet.numeric, sheet.hidden, sheet.from_1904)
        look = SheetScan(blank, styles, calculated=calculated, has_controls=bool(links["vmlDrawing"]), is_long=long)
        with closing(one_ahead(text()) if long else text()) as unpacked:
            look.read(unpacked)
        extent = look.extent
        # Empty formatted cells cost calamine nothing, so measure again without them (which is slower).
        if extent.is_sparse or extent.rows * extent.columns > MOST_SHEET_CELLS or extent.columns > MOST_COLUMNS:
            extent = Extent()
            for cells in map(Cells, rows_in(text(), bytearray())):
                extent = extent.reaching(*cells.extent(filled_only=True))
        check_extent(sheet.file, extent)
        return look

    try:
        look = look_at(usual=True)
    except Unusual:
        look = look_at(usual=False)
    if not sheet.numeric:
        read_drawings(look.sheet, package, links)
    return look


def _coded_grid(values: np.ndarray, look: SheetScan, styles: list[Style]) -> Grid:
    is_filled = values != ""
    places = [piece.compress(is_filled[piece[2]], axis=1) for piece in look.distinct.places]
    height, last_column, _ = np.max([piece.max(axis=1, initial=-1) for piece in places], axis=0).tolist()
    check_table_size(look.sheet.file, height, last_column + 1, MOST_SHEET_CELLS)
    cells = [*values.tolist(), ""]
    codes = np.full((last_column + 1, max(height, 0)), len(values), np.int32)
    for rows, columns, piece_codes in places:
        codes[columns, rows - 1] = piece_codes
    styled = np.concatenate(look.styled)
    for row, column, style in styled[(styled[:, 0] <= height) & (styled[:, 1] <= last_column)].tolist():
        if not isinstance(value := cells[codes[column, row - 1]], calamine.CellError):
            codes[column, row - 1] = len(cells)
            cells.append(look.sheet.seen(row, column, value, styles[style]))
    return look.sheet.coded_grid(codes, np.fromiter(cells, object, len(cells)))


def _blocks(
    workbook: calamine.CalamineWorkbook, position: int, look: SheetScan, styles: list[Style]
) -> Iterator[np.ndarray]:
    values = workbook.get_sheet_by_index(position, load_merged_cells=False)
    if values.start is None or values.end is None:
        return
    left, width = values.start[1], values.end[1] + 1
    check_table_size(look.sheet.file, values.end[0] + 1, width, MOST_SHEET_CELLS)
    styled = np.concatenate(look.styled)
    styled = styled[styled[:, 1] < width]
    rows: Iterator[list[Any]] = values.iter_rows(preserve_errors=True)  # from row 1, but the first filled column
    top = 1
    while run := list(islice(rows, CELLS_AT_ONCE // width)):
        block = np.fromiter(chain.from_iterable(run), np.object_, len(run) * (width - left)).reshape(len(run), -1)
        if left:
            block = np.hstack([np.full((len(run), left), "", object), block])
        for row, column, style in styled[(styled[:, 0] >= top) & (styled[:, 0] < top + len(run))].tolist():
            if not isinstance(value := block[row - top, column], calamine.CellError):
                block[row - top, column] = look.sheet.seen(row, column, value, styles[style])
        top += len(run)
        yield block
