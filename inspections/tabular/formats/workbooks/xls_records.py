"""What xlrd does not report of an xls sheet: formulas, conditional formats, text boxes and controls. See [MS-XLS]."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from inspections.tabular.formats.workbooks.check_boxes import CheckBox
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import Style
from inspections.tabular.grid import Merge
from inspections.tabular.limits import damaged, encrypted

# The types of records, of objects, and of an object's parts.
FORMULA, END, PASSWORD, MORE, OBJECT, UNCALCULATED, SHEET, DRAWING = 0x06, 0x0A, 0x2F, 0x3C, 0x5D, 0x5E, 0x85, 0xEC
RULES, RULE, OBJECT_TEXT, BEGINNING, LATER_RULES, LATER_RULE = 0x1B0, 0x1B1, 0x1B6, 0x809, 0x879, 0x87A
BUTTON, CHECK_BOX, OPTION_BUTTON, NOTE = 0x07, 0x0B, 0x0C, 0x19
OLD_BOX_STATE, BOX_STATE, LIST_STATE = 0x0A, 0x12, 0x13
HEADER, FOOTER = 0x14, 0x15
ICON_SET = 6

_WANTED = frozenset({FORMULA, PASSWORD, MORE, OBJECT, UNCALCULATED, SHEET, DRAWING, OBJECT_TEXT})
_WANTED |= {RULES, RULE, LATER_RULES, LATER_RULE, HEADER, FOOTER}
# Records of a fixed length: a row, and a cell with a shared text, a short number, a number or nothing.
_LENGTHS = {0x208: 16, 0xFD: 10, 0x27E: 10, 0x203: 14, 0x201: 6}
_RUNS = {0xBD: 6, 0xBE: 2}  # a run of short numbers or of blanks, with the length of each cell
_PAIR = struct.Struct("<HH")
_CELL = b"|".join(re.escape(_PAIR.pack(kind, size)) + b".{%d}" % size for kind, size in _LENGTHS.items())
_TWO_CELLS = re.compile(b"(?:%b){2}" % _CELL, re.DOTALL)
_NEXT_SHEET = re.compile(rb"\x0a\0\0\0(\x09\x08.\0\0[\x05\x06]\x10\0)", re.DOTALL)  # an END, then a worksheet
_ANCHOR = b"\x00\x00\x10\xf0\x12\x00\x00\x00"
_NO_RESULT = re.compile(rb"\0{8}|\x03.{5}\xff\xff", re.DOTALL)  # 0, or ""
_ANSWERING_CONTROL = re.compile(rb"Forms\.(HTML:)?(Check|Option|Toggle|Combo|List|Select|Text)")


@dataclass
class _Shape:
    """`anchor` is column, 1024ths across, row and 256ths down, of its first corner and then of its last."""

    kind: int
    anchor: tuple[int, ...]
    state: int = 0
    text: str = ""
    length: int = 0


def sheet_starts(name: str, stream: bytes) -> list[int]:
    starts = []
    for kind, body in _records(stream, 0):
        if kind == PASSWORD:
            raise encrypted(name)
        if kind == SHEET and body[5] == 0:  # a worksheet, not a chart or macro sheet
            starts.append(int.from_bytes(body[:4], "little"))
    if any(found.start(1) not in starts for found in _NEXT_SHEET.finditer(stream)):
        raise damaged(name)
    return starts


def read_records(sheet: SheetBuilder, stream: bytes, start: int, calculated: bool) -> None:
    ruled: list[Merge] = []
    drawn = []
    for kind, body in _records(stream, start):
        if kind == UNCALCULATED:
            calculated = False
        elif kind == FORMULA:
            if not calculated and _NO_RESULT.match(body, 6):
                row, column = _PAIR.unpack_from(body)
                sheet.put_uncomputed(row + 1, column)
        elif kind in (RULES, LATER_RULES):
            areas = struct.iter_unpack("<4H", body[14 if kind == RULES else 26 :])
            ruled = [Merge(top + 1, left, bottom + 1, right) for top, bottom, left, right in areas]
        elif kind in (RULE, LATER_RULE):
            if _rule_style(body).changes_meaning if kind == RULE else body[12] == ICON_SET:
                sheet.conditional += ruled
        elif kind not in (HEADER, FOOTER):
            drawn.append((kind, body))
    if not sheet.numeric:
        for shape in _shapes(sheet, drawn):
            _place(sheet, shape)


def page_margins(name: str, stream: bytes) -> list[str]:
    """The page headers and footers of every sheet, with Excel's codes in them."""
    records = (record for start in sheet_starts(name, stream) for record in _records(stream, start))
    return [_decoded(body[3:], body[2]) for kind, body in records if kind in (HEADER, FOOTER) and len(body) > 3]


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The wanted records of the part that begins here, without those of the charts within it.

    Raises ValueError on a wrong length, with which xlrd would skip the records that follow.
    """
    depth = 0
    while True:
        kind, size = _PAIR.unpack_from(stream, at)
        at += 4 + size
        if size != _LENGTHS.get(kind) and not _may_be_whole(kind, stream[at - size : at]):
            raise ValueError("a record has the wrong length")
        if kind in _WANTED:
            if depth <= 1:
                yield kind, stream[at - size : at]
        elif kind == BEGINNING:
            depth += 1
        elif kind == END and (depth := depth - 1) <= 0:
            return


def _may_be_whole(kind: int, body: bytes) -> bool:
    if kind in _RUNS:  # the row, the first column, the cells and the last column
        count = int.from_bytes(body[-2:], "little") - int.from_bytes(body[2:4], "little") + 1
        return len(body) == 6 + count * _RUNS[kind]
    return kind not in _LENGTHS and not _TWO_CELLS.search(body)


def _rule_style(body: bytes) -> Style:
    flags, more_flags = struct.unpack_from("<IH", body, 6)
    style, at = Style(), 12
    if flags & 1 << 25 and more_flags & 1:  # a number format, written out
        size, length, is_wide = struct.unpack_from("<HHB", body, at)
        style = Style(number_format=_decoded(body[at + 5 : at + size], is_wide)[:length])
        at += size
    elif flags & 1 << 25:
        at += 2
    if flags & 1 << 26:  # a font
        style = style._replace(struck=bool(body[at + 68] & 0x80 and not body[at + 88] & 0x80))
    return style


def _shapes(sheet: SheetBuilder, records: list[tuple[int, bytes]]) -> list[_Shape]:
    shapes: list[_Shape] = []
    drawing = b""
    for kind, body in records:
        if kind == OBJECT and body.startswith(b"\x15\x00"):
            at = drawing.rfind(_ANCHOR)
            anchor = struct.unpack_from("<8H", drawing, at + len(_ANCHOR) + 2) if at >= 0 else ()
            shapes.append(_Shape(_PAIR.unpack_from(body, 4)[0], anchor, _state(sheet, body)))
            drawing = b""
        elif kind == OBJECT_TEXT and shapes:
            shapes[-1].length = _PAIR.unpack_from(body, 10)[0]
        elif kind == MORE and shapes and shapes[-1].length > 0:
            text = _decoded(body[1:], body[0])
            shapes[-1].text += text
            shapes[-1].length -= (len(body) - 1) // (2 if body[0] & 1 else 1)
        else:
            drawing += body
    return shapes


def _state(sheet: SheetBuilder, body: bytes) -> int:
    if _ANSWERING_CONTROL.search(body):
        raise sheet.unread_control()
    at, state, is_filter = 0, 0, body[9] & 1
    while at + 6 <= len(body):
        part, size = _PAIR.unpack_from(body, at)
        if part in (OLD_BOX_STATE, BOX_STATE):  # the later counts; LibreOffice writes only the old
            state = body[at + 4]
        elif part == LIST_STATE:
            source = int.from_bytes(body[at + 4 : at + 6], "little")
            if source and not is_filter and any(body[at + 8 + source : at + 10 + source]):
                raise sheet.unread_control()
            break
        at += 4 + size
    return state


def _place(sheet: SheetBuilder, shape: _Shape) -> None:
    is_box = shape.kind in (CHECK_BOX, OPTION_BUTTON)
    if is_box and not shape.anchor:  # it is in a group
        raise sheet.unread_control()
    left, across, top, down, _, _, bottom, further_down = shape.anchor or (0, 0, -1, 0, 0, 0, 0, 0)
    if is_box:
        sizes = sheet.sizes
        above = sizes.height(top + 1) * down / 256
        height = sizes.between(top + 1, bottom + 1) - above + sizes.height(bottom + 1) * further_down / 256
        sheet.boxes.append(
            CheckBox(top + 1, left, above, sizes.width(left) * across / 1024, height, shape.state, shape.text)
        )
    elif shape.kind not in (NOTE, BUTTON):
        sheet.add_comment(top + 1, left, shape.text)


def _decoded(text: bytes, flags: int) -> str:
    return text.decode("utf-16-le" if flags & 1 else "latin-1", "replace")
