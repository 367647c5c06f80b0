"""A long xlsx sheet's values, from its distinct cells alone.

A ledger repeats a few marks, names and days a million times. Cells whose XML is the same but for their address have the
same value, so the workbook library is given a sheet with one of each.
"""

import io
import re
from collections import defaultdict
from itertools import chain, count
from zipfile import ZipFile

import numpy as np
import pandas as pd
import python_calamine as calamine

from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.xlsx_cells import Cells
from inspections.tabular.formats.workbooks.xlsx_styles import STRINGS, STYLES
from inspections.tabular.grid import first_positions

SHORTEST_SHEET = 1 << 20  # bytes of XML
# With more distinct cells than this share, as in a log of numbers, the library is quicker on the sheet itself.
MOST_DISTINCT = 1 / 3
LONGEST_COMPARED = 64  # bytes

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_BOOK = (
    f'<workbook xmlns:r="{_RELATIONS}"><workbookPr date1904="%d"/>'
    '<sheets><sheet name="cells" sheetId="1" r:id="cells"/></sheets></workbook>'
)
_LINK = f'<Relationships><Relationship Id="cells" Type="{_RELATIONS}/%s" Target="%s"/></Relationships>'
_SECOND_ADDRESS = re.compile(rb"""r(?<=[\s"']r)\s*=""")
# Row n keeps the first n bytes.
_MASKS = (np.tri(LONGEST_COMPARED + 1, LONGEST_COMPARED, -1, np.uint8) * np.uint8(255)).view(np.uint64)
_FACTORS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, LONGEST_COMPARED // 8 + 1, dtype=np.uint64)


def is_long(package: Package, part: str) -> bool:
    """Whether the sheet is large, and larger than the shared strings, which are reloaded for each such sheet."""
    return package.size(part) >= max(SHORTEST_SHEET, package.size(STRINGS) if STRINGS in package else 0)


class DistinctCells:
    """`places` gets an array for each piece, with the rows, columns and codes of its cells."""

    def __init__(self) -> None:
        self.places: list[np.ndarray] = []
        self._codes: dict[bytes, int] = defaultdict(count().__next__)
        self._cells = 0

    def add(self, cells: Cells) -> None:
        if self._are_too_many or not len(cells.starts):
            return
        starts, ends = cells.bodies()
        alike, firsts = _alike(cells.xml, starts, ends)
        bodies = map(cells.xml.__getitem__, map(slice, starts[firsts].tolist(), ends[firsts].tolist()))
        codes = np.fromiter(map(self._codes.__getitem__, bodies), np.int32, len(firsts))
        self.places.append(np.array([cells.rows, cells.columns, codes[alike]], np.int32))
        self._cells += len(starts)

    def values(self, package: Package, from_1904: bool) -> np.ndarray | None:
        """The value of each code, or None if the library should read the sheet itself."""
        if self._are_too_many or not self._codes:
            return None
        bodies = [body.partition(b"</row")[0].rstrip() for body in self._codes]
        # An unclosed cell would swallow the next, whose value would then be lost all over the sheet.
        joined = b"<c".join([b"", *bodies])
        is_closed = joined.count(b"<") == 2 * joined.count(b"</") + joined.count(b"/>")
        if not is_closed or _SECOND_ADDRESS.search(joined):
            return None
        rows = b"".join(map(b'<row><c r="A%d"%b</row>'.__mod__, enumerate(bodies, 1)))
        with calamine.load_workbook(_workbook(package, rows, from_1904)) as workbook:
            sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
        values = np.full(len(bodies), "", object)
        if sheet.end is not None:
            filled = sheet.end[0] + 1
            values[:filled] = np.fromiter(chain.from_iterable(sheet.iter_rows(preserve_errors=True)), object, filled)
        return values

    @property
    def _are_too_many(self) -> bool:
        return len(self._codes) > MOST_DISTINCT * self._cells


def _alike(xml: bytes, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Numbers the slices of `xml` so that only equal ones share a number. Also returns one slice for each."""
    lengths = ends - starts
    width = min(-(-int(lengths.max()) // 8), LONGEST_COMPARED // 8) or 1
    windows = np.ndarray(len(xml) + 1, f"V{8 * width}", xml + bytes(8 * width), strides=(1,))
    words = windows[starts].view(np.uint64).reshape(-1, width)
    words &= _MASKS[:, :width].take(lengths, axis=0, mode="clip")
    numbers = pd.factorize(words @ _FACTORS[:width])[0]
    firsts = first_positions(numbers)
    # Hashes can collide: a slice that differs from the first with its hash gets a number of its own.
    is_own = (lengths > 8 * width) | (lengths != lengths[firsts][numbers])
    is_own[np.flatnonzero(words != words[firsts].take(numbers, axis=0)) // width] = True
    own = np.flatnonzero(is_own)
    numbers[own] = len(firsts) + np.arange(len(own))
    return numbers, np.concatenate([firsts, own])


def _workbook(package: Package, rows: bytes, from_1904: bool) -> io.BytesIO:
    """A workbook in memory with one sheet of these rows, and the package's strings and styles."""
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr("_rels/.rels", _LINK % ("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/workbook.xml", _BOOK % from_1904)
        archive.writestr("xl/_rels/workbook.xml.rels", _LINK % ("worksheet", "worksheets/cells.xml"))
        archive.writestr("xl/worksheets/cells.xml", b"<worksheet><sheetData>%b</sheetData></worksheet>" % rows)
        for part in filter(package.__contains__, (STYLES, STRINGS)):
            archive.writestr(part, package.read(part))
    file.seek(0)
    return file
