"""A document's streams, its text, and the formatting that is stored for each stretch of it."""

import struct
from bisect import bisect
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

_PAGE = 512
_COMPRESSED = 1 << 30
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", errors="ignore") or chr(code) for code in range(0x80, 0xA0)}
STORIES = ("body", "footnote", "margins", "macros", "comment", "endnote", "boxes", "margin_boxes")


class Unreadable(Exception):
    """The document shows something that would be misread."""


class StreamPart(IntEnum):
    """Indexes into FibRgFcLcb97, which says where each part lies in the table stream."""

    STYLES = 1
    FOOTNOTE_MARKS, FOOTNOTE_TEXTS = 2, 3
    COMMENT_MARKS, COMMENT_TEXTS = 4, 5
    SECTIONS = 6
    MARGINS = 11
    RUN_PAGES, PARAGRAPH_PAGES = 12, 13
    FONTS = 15
    SETTINGS = 31
    PIECES = 33
    ANCHORS, MARGIN_ANCHORS = 40, 41
    ENDNOTE_MARKS, ENDNOTE_TEXTS = 46, 47
    SHAPES = 50
    BOXES, MARGIN_BOXES = 56, 58
    LISTS, LIST_USES = 73, 74


class Piece(NamedTuple):
    """Characters from `start` to `end` are stored from `offset` on, `width` bytes each. `changes` apply to them all."""

    start: int
    end: int
    offset: int
    width: int
    changes: bytes


class FormattedRange(NamedTuple):
    """The bytes from `start` to `end` have this formatting."""

    start: int
    end: int
    formatting: bytes


def read(layout: str, data: bytes, at: int = 0) -> tuple[int, ...]:
    if at < 0:
        raise ValueError("a negative offset")
    return struct.unpack_from(f"<{layout}", data, at)


def word(data: bytes, at: int = 0) -> int:
    return read("H", data, at)[0]


def counted_text(data: bytes, at: int) -> tuple[str, int]:
    """An Xst, and where it ends."""
    end = at + 2 + 2 * word(data, at)
    return data[at + 2 : end].decode("utf-16-le", errors="replace"), end


def plex(data: bytes, size: int) -> tuple[list[int], list[bytes]]:
    """A PLC: positions, and a record of `size` bytes for each but the last."""
    if not data:
        return [], []
    count = (len(data) - 4) // (4 + size)
    first = 4 * (count + 1)
    return list(read(f"{count + 1}i", data)), [data[first + at * size : first + (at + 1) * size] for at in range(count)]


class Binary:
    """`text` has one character for each UTF-16 unit, so that the document's positions index it."""

    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self.main, self.table, self.data = main, table, data
        counts = 34 + 2 * word(main, 32)
        self._directory = counts + 4 + 4 * word(main, counts)
        ends = np.cumsum([0, *read(f"{len(STORIES)}I", main, counts + 14)]).tolist()
        self.stories = {name: range(ends[at], ends[at + 1]) for at, name in enumerate(STORIES)}
        self._pieces = self._read_pieces()
        self._starts = [piece.start for piece in self._pieces]
        self.text = "".join(map(self._text_of, self._pieces))
        if len(self.text) < ends[-1]:
            raise ValueError("the text is cut short")
        self._runs = self._formatting(StreamPart.RUN_PAGES)
        self._paragraphs = self._formatting(StreamPart.PARAGRAPH_PAGES)

    def place(self, part: StreamPart) -> tuple[int, ...]:
        return read("2I", self.main, self._directory + 8 * part)

    def part(self, part: StreamPart) -> bytes:
        start, size = self.place(part)
        if size and start + size > len(self.table):
            raise ValueError("a part is cut short")
        return self.table[start : start + size]

    def runs(self, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
        """The start, end and formatting of each run of these characters."""
        while start < end:
            piece, offset, stored = self._find(start, self._runs)
            stop = min(end, piece.end, start + max((stored.end - offset) // piece.width, 1))
            yield start, stop, stored.formatting + piece.changes
            start = stop

    def mark(self, position: int) -> bytes:
        """The formatting of a paragraph's mark. A document's last mark may have none."""
        return next(self.runs(position, position + 1))[2] if position + 1 < len(self.text) else b""

    def paragraph(self, mark: int) -> tuple[int, bytes]:
        """The style and formatting of the paragraph that ends with this character."""
        piece, _, stored = self._find(mark, self._paragraphs)
        return word(stored.formatting or bytes(2)), stored.formatting[2:] + piece.changes

    def _find(self, position: int, stored: list[FormattedRange]) -> tuple[Piece, int, FormattedRange]:
        piece = self._pieces[bisect(self._starts, position) - 1]
        offset = piece.offset + (position - piece.start) * piece.width
        found = stored[bisect(stored, (offset + 1,)) - 1]
        if not (found.start <= offset < found.end and piece.start <= position < piece.end):
            raise ValueError("text without formatting, which may be deleted text")
        return piece, offset, found

    def _read_pieces(self) -> list[Piece]:
        listing, at, changes = self.part(StreamPart.PIECES), 0, []
        while listing[at] == 1:
            changes.append(listing[at + 3 : at + 3 + word(listing, at + 1)])
            at += 3 + len(changes[-1])
        positions, records = plex(listing[at + 5 : at + 5 + read("I", listing, at + 1)[0]], 8)
        if positions[0] or positions != sorted(positions) or positions[-1] > len(self.main):
            raise ValueError("the pieces are out of order")
        pieces = []
        for start, end, record in zip(positions, positions[1:], records, strict=False):
            _, offset, change = read("HIH", record)
            if change and not change & 1:  # a fast save's shorthand for one change of formatting
                raise Unreadable
            offset, width = ((offset ^ _COMPRESSED) // 2, 1) if offset & _COMPRESSED else (offset, 2)
            pieces.append(Piece(start, end, offset, width, changes[change >> 1] if change else b""))
        return pieces

    def _text_of(self, piece: Piece) -> str:
        units = np.frombuffer(self.main, f"<u{piece.width}", piece.end - piece.start, piece.offset)
        text = units.astype("<u4").tobytes().decode("utf-32-le", errors="surrogatepass")
        return text.translate(_WINDOWS_1252) if piece.width == 1 else text

    def _formatting(self, part: StreamPart) -> list[FormattedRange]:
        """From the ChpxFkp or PapxFkp pages."""
        step = 1 if part == StreamPart.RUN_PAGES else 13
        found = []
        for number in {read("I", record)[0] & 0x3FFFFF for record in plex(self.part(part), 4)[1]}:
            page = self.main[number * _PAGE : (number + 1) * _PAGE]
            bounds = read(f"{page[_PAGE - 1] + 1}I", page)
            for index in range(len(bounds) - 1):
                at = 2 * page[4 * len(bounds) + step * index]
                size = page[at] if at else 0
                if at and part == StreamPart.PARAGRAPH_PAGES:
                    at, size = (at, 2 * size - 1) if size else (at + 1, 2 * page[at + 1])
                found.append(FormattedRange(bounds[index], bounds[index + 1], page[at + 1 : at + 1 + size]))
        return sorted(found)
