"""The cells in a piece of an xlsx sheet, as arrays. Each array is worked out only if it is asked for."""

from functools import cached_property

import numpy as np

from inspections.tabular.formats.workbooks.extent import Extent

LONGEST_NUMBER = 10  # as in XFD1048576
_OPENING = b'<c r="'


class Unusual(ValueError):
    """The sheet is not written as Excel writes it."""


class Cells:
    """`xml` is whole rows. Cell `i` opens at byte `starts[i]`, and stands at `rows[i]` and `columns[i]`."""

    def __init__(self, xml: bytes) -> None:
        self.xml = xml
        self._bytes = np.frombuffer(xml + b">" * 32, np.uint8)
        self._tags = np.flatnonzero(self._bytes == ord("<"))
        self._initials = self._bytes[1:].take(self._tags)
        self._by_initial: dict[bytes, np.ndarray] = {}
        self.starts = self._opening(b"c")
        self._row_starts = rows = self._found(b"<row")
        if (
            len(self._followed(self.starts, _OPENING)) < len(self.starts)
            or len(self._followed(rows, b'<row r="')) < len(rows)
            or self.has(b"<!")
            or self.has(b"<?")
            or (b"'" in xml and (b" s='" in xml or b" t='" in xml or b"hidden='" in xml))
            or (self._bytes[self._found(b":c") + 2] <= ord(">")).any()  # a cell with another prefix
        ):
            raise Unusual
        self.rows, columns, self._address_ends = self._numbers(self.starts + len(_OPENING))
        self.columns = columns - 1
        if len(self.starts) and min(self.rows.min(), columns.min()) < 1:
            raise Unusual

    def has(self, text: bytes) -> bool:
        """Like `text in xml`, but several times quicker for a tag, or a text whose first letter is rare."""
        return bool(len(self._found(text)))

    def extent(self, filled_only: bool) -> Extent:
        chosen = self.filled if filled_only else slice(None)
        rows, columns = self.rows[chosen], self.columns[chosen]
        return Extent(int(rows.max(initial=0)), int(columns.max(initial=-1)) + 1, len(rows))

    def at(self, offsets: np.ndarray | list[int]) -> np.ndarray:
        """The index of the cell that contains each of these byte offsets."""
        return np.searchsorted(self.starts, offsets, side="right") - 1

    def bodies(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each cell's XML starts (after its address) and ends."""
        ends = np.append(self.starts[1:], len(self.xml))
        last_in_row = self.at(self._row_starts)
        np.minimum.at(ends, last_in_row[last_in_row >= 0], self._row_starts[last_in_row >= 0])
        return np.minimum(self._address_ends + len(b'"'), ends), ends

    @cached_property
    def filled(self) -> np.ndarray:
        filled = np.zeros(len(self.starts), bool)
        for initial in (b"v", b"i", b"f"):
            filled[self._inside(self._opening(initial))] = True
        return filled

    @cached_property
    def styles(self) -> np.ndarray:
        """Each cell's style number, or -1 if it has none."""
        cells, offsets = self._attribute(b' s="')
        styles = np.full(len(self.starts), -1)
        styles[cells] = self._numbers(offsets)[0]
        return styles

    @cached_property
    def strings(self) -> np.ndarray:
        """The number of each cell's shared string, or -1."""
        is_shared = np.zeros(len(self.starts) + 1, bool)
        is_shared[self._attribute(b' t="s"')[0]] = True
        values = self._found(b"<v>")
        values = values[is_shared[self.at(values)]]
        strings = np.full(len(self.starts), -1)
        strings[self.at(values)] = self._numbers(values + len(b"<v>"))[0]
        return strings

    def _found(self, text: bytes) -> np.ndarray:
        if text.startswith(b"<"):
            return self._followed(self._opening(text[1:2]), text)
        return self._followed(np.flatnonzero(self._bytes == text[0]), text) if text[:1] in self.xml else self._tags[:0]

    def _opening(self, initial: bytes) -> np.ndarray:
        if initial not in self._by_initial:
            self._by_initial[initial] = self._tags.take(np.flatnonzero(self._initials == ord(initial)))
        return self._by_initial[initial]

    def _followed(self, offsets: np.ndarray, text: bytes) -> np.ndarray:
        """Those of `offsets` at which `text` is found."""
        for shift, byte in enumerate(text[1:], 1):
            if not len(offsets):
                break
            matching = self._bytes[shift:].take(offsets) == byte
            offsets = offsets if matching.all() else offsets[matching]
        return offsets

    def _inside(self, offsets: np.ndarray) -> np.ndarray:
        cells = self.at(offsets)
        return cells[cells >= 0]

    def _attribute(self, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        """The cells whose opening tag holds this text, and the offsets just past it."""
        offsets = self._found(text)
        tags = np.searchsorted(self._tags, offsets) - 1
        offsets = offsets[(tags >= 0) & (self._initials[tags] == ord("c"))]
        return self.at(offsets), offsets + len(text)

    def _numbers(self, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Parses the reference at each offset into its row, its column and its end: B12 gives 12 and 2."""
        digits, letters = np.zeros((2, len(offsets)), np.int64)
        inside, lengths = np.ones(len(offsets), bool), np.zeros(len(offsets), np.uint8)
        for shift in range(LONGEST_NUMBER + 1):
            byte = self._bytes[shift:].take(offsets)
            is_letter, is_digit = inside & (byte >= ord("A")), inside & (byte - np.uint8(ord("0")) < 10)
            inside = is_letter | is_digit
            if not inside.any():
                return digits, letters, offsets + lengths
            lengths += inside
            if is_letter.any():
                letters = np.where(is_letter, letters * 26 + (byte & 31), letters)
            if is_digit.any():
                digits = np.where(is_digit, digits * 10 + (byte & 15), digits)
        raise Unusual
