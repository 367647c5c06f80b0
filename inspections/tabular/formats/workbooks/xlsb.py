"""An xlsb file as grids. No library gives its styles, so its records are read here, after [MS-XLSB]."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile

from inspections.tabular.formats.workbooks.check_boxes import PIXELS_PER_CHARACTER, PIXELS_PER_POINT
from inspections.tabular.formats.workbooks.drawings import read_drawings
from inspections.tabular.formats.workbooks.markup import WHOLE_SHEET
from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style, text_of_runs
from inspections.tabular.formats.workbooks.xlsb_styles import XlsbStyles, read_styles, records, rich_text, text_at
from inspections.tabular.grid import Comment, Grid, Merge

WORKBOOK = "xl/workbook.bin"
ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

# The types of records.
ROW, BLANK, SHORT_NUMBER, ERROR, BOOLEAN, NUMBER, TEXT, SHARED_TEXT = range(8)
FORMULAS = {8: TEXT, 9: NUMBER, 10: BOOLEAN, 11: ERROR}
FOLLOWING = range(12, 19)  # like BLANK to SHARED_TEXT, but in the next column
STRING, COLUMNS, RICH_TEXT, VIEW, DATA_ENDS, BOOK, SHEET, CALCULATION, MERGE = 19, 60, 62, 137, 146, 153, 156, 157, 176
RULES, RULE, ICONS, COMMENT, COMMENT_TEXT, LATER_ICONS = 461, 463, 465, 635, 637, 1052


class _Book(NamedTuple):
    styles: XlsbStyles
    strings: list[str | list[Run]]
    calculated: bool


def read_xlsb(name: str, archive: ZipFile, numeric: bool) -> Iterator[Grid]:
    package = Package(name, archive)
    links, settings = package.links(WORKBOOK), list(records(package.read(WORKBOOK)))
    styles = read_styles(b"".join(map(package.read, links["styles"].values())), numeric)
    strings = records(b"".join(map(package.read, links["sharedStrings"].values())))
    asks_to_calculate = any(kind == CALCULATION and len(body) > 24 and body[24] & 1 for kind, body in settings)
    book = _Book(
        styles,
        [rich_text(body, styles.fonts) for kind, body in strings if kind == STRING],
        calculated=bool(links["calcChain"]) or not asks_to_calculate,
    )
    from_1904 = any(kind == BOOK and body[0] & 1 for kind, body in settings)
    for body in (body for kind, body in settings if kind == SHEET):
        link, end = text_at(body, 8)
        if part := links["worksheet"].get(link):
            sheet = SheetBuilder(name, text_at(body, end)[0], numeric, body[0] != 0, from_1904)
            _read_sheet(sheet, package.read(part), book)
            if not numeric:
                own = package.links(part)
                notes = [note for each in own["comments"].values() for note in _notes(package.read(each), styles)]
                read_drawings(sheet, package, own, notes)
            yield sheet.grid()
        elif not any(link in parts for parts in links.values()):
            raise KeyError(link)


def _read_sheet(sheet: SheetBuilder, data: bytes, book: _Book) -> None:
    row, column, is_whole = 0, -1, False
    ruled: list[Merge] = []
    for kind, body in records(data):
        if kind == ROW:
            row, column = _read_row(sheet, body), -1
        elif kind in FOLLOWING:
            column += 1
            _read_cell(sheet, row, column, kind - FOLLOWING[0] + BLANK, body, book)
        elif kind < FOLLOWING[0] or kind == RICH_TEXT:
            column = int.from_bytes(body[:4], "little")
            _read_cell(sheet, row, column, kind, body[4:], book)
        elif kind == COLUMNS:
            first, last, width, _, flags = struct.unpack_from("<4IH", body)
            sheet.describe_columns(first, last, bool(flags & 1), width / 256 * PIXELS_PER_CHARACTER)
        elif kind == VIEW:
            sheet.hides_zeros = not body[0] & 0x10
        elif kind == MERGE:
            sheet.merges.append(_area(body, 0))
        elif kind == RULES:
            ruled = [_area(body, at) for at in range(12, len(body), 16)]
        elif kind == ICONS or (kind == RULE and struct.unpack_from("<i", body, 8)[0] in book.styles.conditional):
            sheet.conditional += ruled
        elif kind == LATER_ICONS:
            sheet.conditional.append(WHOLE_SHEET)
        is_whole |= kind == DATA_ENDS
    if not is_whole:
        raise ValueError("the sheet is cut short")


def _read_row(sheet: SheetBuilder, body: bytes) -> int:
    index, _, height, flags = struct.unpack_from("<IIHH", body)
    if hidden := flags & 0x1000:
        sheet.hide_rows(index + 1, index + 1)
    sheet.sizes.heights[index + 1] = 0 if hidden else height / 20 * PIXELS_PER_POINT
    return index + 1


def _read_cell(sheet: SheetBuilder, row: int, column: int, kind: int, body: bytes, book: _Book) -> None:
    """`body` is the cell's style in four bytes, and then its value."""
    if kind == BLANK:
        return
    number = int.from_bytes(body[:3], "little")
    style: Style = book.styles.cells[number] if number < len(book.styles.cells) else PLAIN
    value = _value(FORMULAS.get(kind, kind), body, book)
    if kind in FORMULAS and not book.calculated and not value:
        sheet.put_uncomputed(row, column)
    elif isinstance(value, list):
        sheet.put_runs(row, column, value, style)
    else:
        sheet.put(row, column, value, style)


def _value(kind: int, body: bytes, book: _Book) -> Any:
    if kind == SHARED_TEXT:
        return book.strings[int.from_bytes(body[4:8], "little")]
    if kind == SHORT_NUMBER:  # 30 bits of an integer or of a float, perhaps in hundredths
        bits = struct.unpack_from("<i", body, 4)[0]
        number = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<ii", 0, bits & ~3))[0]
        return number / (100 if bits & 1 else 1)
    if kind == NUMBER:
        return struct.unpack_from("<d", body, 4)[0]
    if kind == TEXT:
        return text_at(body, 4)[0]
    if kind == RICH_TEXT:
        return rich_text(body[4:], book.styles.fonts)
    return bool(body[4]) if kind == BOOLEAN else ERRORS.get(body[4], "#N/A")


def _notes(data: bytes, styles: XlsbStyles) -> Iterator[Comment]:
    cell = Merge(0, 0, 0, 0)
    for kind, body in records(data):
        if kind == COMMENT:
            cell = _area(body, 4)
        elif kind == COMMENT_TEXT:
            text = rich_text(body, styles.fonts)
            yield Comment(cell.top, cell.left, text if isinstance(text, str) else text_of_runs(text, PLAIN)[0])


def _area(body: bytes, at: int) -> Merge:
    top, bottom, left, right = struct.unpack_from("<4I", body, at)
    return Merge(top + 1, left, bottom + 1, right)
