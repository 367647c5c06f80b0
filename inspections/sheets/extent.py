"""How far a sheet reaches, measured before the workbook library allocates every cell up to its furthest one."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple
from zipfile import ZipFile

import numpy as np

from inspections.sheets.limits import MEGABYTE, MOST_COLUMNS, MOST_SHEET_CELLS, check_table_size
from inspections.sheets.text import column_letter
from qizhongjixie.messages import Message, Refusal

HARMLESS_AREA = 4_000_000
SPARSEST = 50  # cells of area for each filled one
LONGEST_REFERENCE = 14
LONGEST_ODS_GAP = 20_000

_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\x00\x00(..[\x00\x01]\x00).\x00(.\x00|\x00\x01)\x00\x00", re.DOTALL)
_ODS_GAP = re.compile(rb"""number-(rows|columns)-repeated=["']([1-9]\d{2,})""")


class Extent(NamedTuple):
    rows: int
    columns: int
    cells: int
    has_merges: bool = False

    @property
    def is_sparse(self) -> bool:
        return self.rows * self.columns > max(HARMLESS_AREA, SPARSEST * self.cells)


def _check_extent(name: str, extent: Extent) -> None:
    if extent.is_sparse:
        raise Refusal(
            Message(
                "%(file)s has a stray cell far from its table: a sheet reaches to row %(row)s and column %(column)s. "
                "Press Ctrl+End there, delete the stray rows or columns, and save it again.",
                file=name,
                row=extent.rows,
                column=column_letter(extent.columns - 1),
            )
        )
    check_table_size(name, extent.rows, extent.columns, MOST_SHEET_CELLS)


def check_xlsx(name: str, archive: ZipFile) -> bool:
    """Whether any cells are merged. Each XML part is read to its end, which also proves its declared size."""
    has_merges = False
    for part in archive.namelist():
        if part.lower().endswith(".xml") and "calcchain" not in part.lower():
            extent = _measure(archive, part, filled_only=False)
            has_merges |= extent.has_merges
            # Cells that are only formatted cost the library nothing, but take a slower look to tell apart.
            if extent.is_sparse or extent.rows * extent.columns > MOST_SHEET_CELLS:
                _check_extent(name, _measure(archive, part, filled_only=True))
    return has_merges


def _measure(archive: ZipFile, part: str, filled_only: bool) -> Extent:
    last_row = last_column = cells = 0
    has_merges = False
    with archive.open(part) as stream:
        for piece in _pieces(stream, b"<c "):
            rows, columns = _references(piece, filled_only)
            last_row = max(last_row, int(rows.max(initial=0)))
            last_column = max(last_column, int(columns.max(initial=0)))
            cells += len(rows)
            has_merges |= b"mergeCell" in piece
    return Extent(last_row, last_column, cells, has_merges)


def check_xls(name: str, data: bytes) -> None:
    """Goes by the size that each sheet declares. A cell takes at least two bytes of the file."""
    for match in _XLS_DIMENSIONS.finditer(data):
        rows, columns = int.from_bytes(match[1], "little"), int.from_bytes(match[2], "little")
        _check_extent(name, Extent(rows, columns, len(data) // 2))


def check_ods(name: str, archive: ZipFile) -> None:
    """An ods file writes a gap as one repeated row or cell. It costs memory only if a value follows it."""
    content = archive.read("content.xml")
    rows = start = 0
    while gap := _ODS_GAP.search(content, start):
        down = gap[1] == b"rows"
        end = content.find(b"</table:table>" if down else b"</table:table-row>", gap.end())
        if content.find(b"value-type", gap.end(), end) < 0:
            start = end if end > 0 else len(content)
        else:
            start = gap.end()
            size = int(gap[2][:12])
            rows += size * down
            if rows > LONGEST_ODS_GAP or (not down and size > MOST_COLUMNS):
                raise Refusal(
                    Message(
                        "%(file)s has a stray cell far from its table. Press Ctrl+End there, delete the stray rows "
                        "or columns, and save it again.",
                        file=name,
                    )
                )


def _pieces(stream: IO[bytes], boundary: bytes) -> Iterator[bytes]:
    """The stream in pieces that part no cell's opening tag."""
    rest = b""
    while block := stream.read(MEGABYTE // 2):
        piece = rest + block
        cut = piece.rfind(boundary, len(rest) + 1)
        cut = cut if cut > 0 else max(len(piece) - 200, 0)
        yield piece[:cut]
        rest = piece[cut:]
    yield rest


def _references(xml: bytes, filled_only: bool) -> tuple[np.ndarray, np.ndarray]:
    """The row and column, from 1, of each tag that has an attribute like r="B12"."""
    data = np.frombuffer(xml + b">" * (LONGEST_REFERENCE + 4), np.uint8)
    at = np.flatnonzero(data == ord("="))
    at = at[data[at - 1] == ord("r")]
    at = at[(data[at - 2] <= ord(" ")) & (data[at + 2] >= ord("A"))]
    if filled_only:
        tag_ends = np.flatnonzero(data == ord(">"))
        ends = tag_ends[np.searchsorted(tag_ends, at)]
        at = at[(data[ends - 1] != ord("/")) & (data[ends + 2] != ord("/"))]
    rows, columns = np.zeros((2, len(at)), np.int64)
    inside = np.ones(len(at), bool)
    for offset in range(LONGEST_REFERENCE):
        character = data[2 + offset :].take(at)
        letter, digit = inside & (character >= ord("A")), inside & (character - np.uint8(ord("0")) < 10)
        inside = letter | digit
        if letter.any():
            columns = np.where(letter, columns * 26 + (character & 31), columns)
        if digit.any():
            rows = np.where(digit, rows * 10 + (character & 15), rows)
        if not inside.any():
            break
    return rows[rows > 0], columns[rows > 0]
