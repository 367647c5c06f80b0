"""The records and strings of an xlsb file's parts, and its styles."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from inspections.tabular.formats.workbooks.number_formats import BUILT_IN, GENERAL
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style, runs_from

# The types of records, and of a conditional style's properties.
FONT, FORMAT, STYLE, CONDITIONAL_STYLE, CELL_STYLES_BEGIN = 43, 44, 47, 507, 617
STRIKE, FORMAT_CODE = 29, 38


class XlsbStyles(NamedTuple):
    """`conditional` numbers the conditional styles that change a cell's meaning."""

    cells: list[Style]
    fonts: list[Style]
    conditional: set[int]


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields (type, body). The type and size are variable-length integers, seven bits to a byte."""
    at = 0
    while at < len(data):
        kind, at = (data[at], at + 1) if data[at] < 0x80 else (data[at] & 0x7F | data[at + 1] << 7, at + 2)
        size = shift = 0
        while data[at] >= 0x80 and shift < 21:
            size, shift, at = size | (data[at] & 0x7F) << shift, shift + 7, at + 1
        start, at = at + 1, at + 1 + (size | data[at] << shift)
        if at > len(data):
            raise ValueError("a record is cut short")
        yield kind, data[start:at]


def text_at(body: bytes, at: int) -> tuple[str, int]:
    """The string, and where it ends."""
    end = at + 4 + 2 * max(struct.unpack_from("<i", body, at)[0], 0)
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def rich_text(body: bytes, fonts: list[Style]) -> str | list[Run]:
    text, end = text_at(body, 1)
    if not body[0] & 1:
        return text
    runs = body[end + 4 : end + 4 + 4 * struct.unpack_from("<I", body, end)[0]]
    return runs_from(text, [(start, fonts[font]) for start, font in struct.iter_unpack("<HH", runs)])


def read_styles(data: bytes, numeric: bool) -> XlsbStyles:
    codes, fonts, cells, conditional = dict(BUILT_IN), [], [], []
    in_cell_styles = False
    for kind, body in records(data):
        if kind == FORMAT:
            codes[int.from_bytes(body[:2], "little")] = text_at(body, 2)[0]
        elif kind == FONT:
            fonts.append(Style(text_at(body, 21)[0], bool(body[2] & 0x08)))
        elif kind == CELL_STYLES_BEGIN:
            in_cell_styles = True
        elif kind == STYLE and in_cell_styles:
            code, font = struct.unpack_from("<HH", body, 2)
            cells.append(fonts[font]._replace(number_format=codes.get(code, GENERAL)).reduced(numeric))
        elif kind == CONDITIONAL_STYLE:
            conditional.append(_conditional_style(body))
    return XlsbStyles(cells, fonts, {number for number, style in enumerate(conditional) if style.changes_meaning})


def _conditional_style(body: bytes) -> Style:
    style, at = PLAIN, 6
    while at + 4 < len(body):
        kind, size = struct.unpack_from("<HH", body, at)
        if kind == STRIKE:
            style = style._replace(struck=bool(body[at + 4]))
        elif kind == FORMAT_CODE:
            style = style._replace(number_format=body[at + 6 : at + size].decode("utf-16-le", "replace"))
        at += max(size, 4)
    return style
