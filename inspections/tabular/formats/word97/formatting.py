"""The properties of runs and paragraphs, from their lists of changes (sprms) and their styles."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from inspections.tabular.formats.word97.binary import Binary, StreamPart, read, word


class Sprm(IntEnum):
    DELETED = 0x0800
    FIELD_DATA = 0x0806
    STRIKE = 0x0837
    HIDDEN = 0x083C
    SPECIAL = 0x0855
    DOUBLE_STRIKE = 0x2A53
    HINT = 0x286F
    SUPERSCRIPT = 0x2A48
    RUN_STYLE = 0x4A30
    ASCII_FONT, EAST_ASIAN_FONT, OTHER_FONT = 0x4A4F, 0x4A50, 0x4A51
    DATA_OFFSET = 0x6A03
    SYMBOL = 0x6A09
    LIST_LEVEL, LIST = 0x260A, 0x460B
    IN_TABLE, ROW_END, DEPTH, INNER_CELL_END, INNER_ROW_END = 0x2416, 0x2417, 0x6649, 0x244B, 0x244C
    MORE_OF_PARAGRAPH, MORE_OF_TABLE = 0x6646, 0x646B
    TABS = 0xC615
    CELLS, INSERT_CELLS, CELL_WIDTHS, MERGE_ACROSS, MERGE_DOWN = 0xD608, 0x7621, 0x7623, 0x5624, 0xD62B
    TITLE_PAGE = 0x300A


Properties = dict[int, int]

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a sprm's top three bits; 0 if the operand says
_TOGGLES = (Sprm.DELETED, Sprm.FIELD_DATA, Sprm.STRIKE, Sprm.HIDDEN, Sprm.SPECIAL, Sprm.DOUBLE_STRIKE)
_AS_STYLE, _UNLIKE_STYLE = 0x80, 0x81
_PARAGRAPH_STYLE, _RUN_STYLE = 1, 2
_FONT_NAME = 39  # its offset in an FFN
_MOST_DETOURS = 8


class StyleDefinition(NamedTuple):
    base: int
    paragraph: bytes
    run: bytes


def changes_in(data: bytes, more: bytes = b"", detours: int = 0) -> Iterator[tuple[int, bytes]]:
    """Each sprm and its operand. A long list goes on in the data stream, `more`."""
    at = 0
    while at + 2 < len(data):
        sprm = word(data, at)
        at += 2
        size = _OPERAND_SIZES[sprm >> 13]
        if sprm == Sprm.CELLS:
            at, size = at + 2, max(word(data, at) - 1, 0)
        elif sprm == Sprm.TABS and data[at] == 255:
            removed = 1 + 4 * data[at + 1]
            at, size = at + 1, removed + 1 + 3 * data[at + 1 + removed]
        elif not size:
            at, size = at + 1, data[at]
        if sprm in (Sprm.MORE_OF_PARAGRAPH, Sprm.MORE_OF_TABLE) and detours < _MOST_DETOURS:
            (start,) = read("I", data, at)
            yield from changes_in(more[start + 2 : start + 2 + word(more, start)], more, 2 * detours + 1)
        yield sprm, data[at : at + size]
        at += size


class Formatting:
    def __init__(self, binary: Binary) -> None:
        self._data = binary.data
        self.fonts = _fonts(binary.part(StreamPart.FONTS))
        sheet = binary.part(StreamPart.STYLES)
        self._styles = _styles(sheet)
        slots = (Sprm.ASCII_FONT, Sprm.EAST_ASIAN_FONT, Sprm.OTHER_FONT)
        self._defaults: Properties = dict(zip(slots, read("3H", sheet, 14), strict=True))
        self.of_run, self.of_paragraph = cache(self._of_run), cache(self._of_paragraph)

    def font(self, index: int) -> str:
        return self.fonts[index] if index < len(self.fonts) else ""

    def _of_paragraph(self, style: int, changes: bytes) -> Properties:
        return self._applied({}, [*(base.paragraph for base in self._lineage(style)), changes])

    def _of_run(self, paragraph_style: int, changes: bytes) -> Properties:
        own_style = self._applied({}, [changes]).get(Sprm.RUN_STYLE, -1)
        styles = [*self._lineage(paragraph_style), *self._lineage(own_style)]
        return self._applied(self._defaults, [*(style.run for style in styles), changes])

    def _applied(self, properties: Properties, layers: list[bytes]) -> Properties:
        for layer in layers:
            below, properties = properties, dict(properties)
            for sprm, operand in changes_in(layer, self._data):
                value = int.from_bytes(operand[:4], "little")
                if sprm in _TOGGLES and value in (_AS_STYLE, _UNLIKE_STYLE):
                    value = bool(below.get(sprm)) != (value == _UNLIKE_STYLE)
                properties[sprm] = value
        return properties

    def _lineage(self, index: int) -> list[StyleDefinition]:
        """A style, after those that it is based on."""
        found: dict[int, StyleDefinition] = {}
        while index in self._styles and index not in found:
            found[index] = self._styles[index]
            index = found[index].base
        return list(reversed(found.values()))


def _fonts(listing: bytes) -> list[str]:
    names, at = [], 4
    for _ in range(word(listing) if listing else 0):
        font = listing[at + 1 : at + 1 + listing[at]]
        names.append(font[_FONT_NAME:].decode("utf-16-le", errors="replace").partition("\0")[0])
        at += 1 + len(font)
    return names


def _styles(sheet: bytes) -> dict[int, StyleDefinition]:
    count, head_size = read("2H", sheet, 2)
    styles, at = {}, 2 + word(sheet)
    for index in range(count):
        style = sheet[at + 2 : at + 2 + word(sheet, at)]
        at += 2 + len(style) + len(style) % 2
        base, kind = divmod(word(style, 2), 16) if style else (0, 0)
        if kind in (_PARAGRAPH_STYLE, _RUN_STYLE):
            start = head_size + 4 + 2 * word(style, head_size)  # past its name
            lists = []
            while start + 2 <= len(style):
                lists.append(style[start + 2 : start + 2 + word(style, start)])
                start += 2 + len(lists[-1]) + len(lists[-1]) % 2
            first, second, *_ = *lists, b"", b""
            styles[index] = (
                StyleDefinition(base, first[2:], second)
                if kind == _PARAGRAPH_STYLE
                else StyleDefinition(base, b"", first)
            )
    return styles
