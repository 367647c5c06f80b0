"""How far a sheet reaches, measured before the workbook library allocates every cell up to its furthest one."""

import re
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

import numpy as np

from inspections.sheets.limits import MEGABYTE, MOST_COLUMNS, MOST_SHEET_CELLS, check_table_size
from inspections.sheets.text import column_letter
from qizhongjixie.messages import Message, Refusal

HARMLESS_AREA = 4_000_000
SPARSEST = 50  # cells of area for each filled one
LONGEST_REFERENCE = 14
LONGEST_ODS_GAP = 20_000

_ODS_GAP = re.compile(rb"""number-(rows|columns)-repeated=["'](\d{3,})""")


def check_extent(name: str, rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(HARMLESS_AREA, SPARSEST * filled):
        raise Refusal(
            Message(
                "%(file)s has a stray cell far from its table: a sheet reaches to row %(row)s and column %(column)s. "
                "Press Ctrl+End there, delete the stray rows or columns, and save it again.",
                file=name,
                row=rows,
                column=column_letter(columns - 1),
            )
        )
    check_table_size(name, rows, columns, MOST_SHEET_CELLS)


def check_xlsx(name: str, archive: ZipFile) -> None:
    """Reads every XML part to its end, which also proves the sizes that the archive declares."""
    for part in archive.namelist():
        if part.lower().endswith(".xml"):
            rows = columns = filled = 0
            with archive.open(part) as stream:
                for piece in _pieces(stream, b"<c "):
                    found_rows, found_columns = _filled_references(piece)
                    rows = max(rows, int(found_rows.max(initial=0)))
                    columns = max(columns, int(found_columns.max(initial=0)))
                    filled += len(found_rows)
            if "calcchain" not in part.lower():
                check_extent(name, rows, columns, filled)


def check_ods(name: str, archive: ZipFile) -> None:
    """An ods file writes a gap as one repeated row or cell. It costs memory only if a value follows it."""
    content = archive.read("content.xml")
    rows = 0
    for gap in _ODS_GAP.finditer(content):
        down = gap[1] == b"rows"
        end = content.find(b"</table:table>" if down else b"</table:table-row>", gap.end())
        if content.find(b"value-type", gap.end(), end) >= 0:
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


def _filled_references(xml: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The row and column, from 1, of each tag that has an attribute like r="B12" and some content."""
    data = np.frombuffer(xml + b">" * (LONGEST_REFERENCE + 3), np.uint8)
    at = np.flatnonzero(data == ord("="))
    at = at[data[at - 1] == ord("r")]
    at = at[(data[at - 2] <= ord(" ")) & (data[at + 2] >= ord("A"))]
    tag_ends = np.flatnonzero(data == ord(">"))
    ends = tag_ends[np.searchsorted(tag_ends, at)]
    at = at[(data[ends - 1] != ord("/")) & (data[ends + 2] != ord("/"))] + 2
    rows, columns = np.zeros((2, len(at)), np.int64)
    inside = np.ones(len(at), bool)
    for offset in range(LONGEST_REFERENCE):
        character = data[at + offset]
        letter, digit = inside & (character >= ord("A")), inside & (character - np.uint8(ord("0")) < 10)
        inside = letter | digit
        if letter.any():
            columns = np.where(letter, columns * 26 + (character & 31), columns)
        if digit.any():
            rows = np.where(digit, rows * 10 + (character & 15), rows)
        if not inside.any():
            break
    return rows[rows > 0], columns[rows > 0]
