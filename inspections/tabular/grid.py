"""A sheet's cells, held by column as codes into distinct texts, so that work is done once for each text."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from inspections.tabular.text import tidied

EXACT_DIGITS = 15  # Excel keeps no more
FEW_TEXTS = 200  # below this, a dict is quicker than pandas


@dataclass(frozen=True)
class Column:
    """Cell `i` reads `texts[codes[i]]`. `texts[0]` is "", and texts that no cell uses may remain.

    In a grid read with `numeric=True`, `parsed` holds the cells that never became text, and NaN elsewhere; their
    code is 0. `stored_as_numbers` are the texts of a workbook's fractions in General form, which drops trailing zeros.
    """

    codes: np.ndarray
    texts: np.ndarray
    parsed: np.ndarray | None = None
    stored_as_numbers: frozenset[str] = frozenset()

    @classmethod
    def of(cls, texts: Sequence[str], codes: np.ndarray | None = None) -> Self:
        """From texts that may repeat: one for each cell or, given `codes`, one for each code."""
        if len(texts) < FEW_TEXTS:
            known = {"": 0}
            found = np.array([known.setdefault(text, len(known)) for text in texts], int)
            distinct = np.array(list(known), dtype=object)
        else:
            found, distinct = pd.factorize(np.array(["", *texts], dtype=object))
            found = found[1:]
        found = found.astype(np.min_scalar_type(len(distinct)))
        return cls(found if codes is None else found[codes], distinct)

    @classmethod
    def repeated(cls, text: str, length: int) -> Self:
        return cls.of([text], np.zeros(length, np.uint8))

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> Self:
        """Stacks the columns, one below another."""
        offsets = np.cumsum([0, *(len(column.texts) for column in columns)], dtype=np.int32)
        codes = np.concatenate([column.codes + offset for column, offset in zip(columns, offsets, strict=False)])
        whole = cls.of([text for column in columns for text in column.texts.tolist()], codes)
        return replace(whole, stored_as_numbers=frozenset().union(*(column.stored_as_numbers for column in columns)))

    @classmethod
    def first_filled(cls, columns: Sequence["Column"]) -> "Column":
        """For each row, the first of these columns' cells that has text."""
        if len(columns) == 1:
            return columns[0]
        chosen = np.argmax([column.filled for column in columns], axis=0)
        return cls.joined(columns).take(chosen * len(chosen) + np.arange(len(chosen)))

    @classmethod
    def merged(cls, columns: Sequence["Column"], longest: int) -> "Column":
        """For each row, the columns' distinct texts joined by semicolons, cut to `longest`."""
        columns = [column for column in columns if column.filled.any()] or columns[:1]
        if len(columns) == 1:
            return columns[0]
        codes = combined_codes([column.codes for column in columns])
        firsts = first_positions(codes)
        rows = zip(*(column.take(firsts).cells().tolist() for column in columns), strict=True)
        if len(columns) == 2:  # the usual case, and three times as quick
            return cls.of([(f"{a}; {b}" if a and b and a != b else a or b)[:longest] for a, b in rows], codes)
        return cls.of(["; ".join(dict.fromkeys(filter(None, row)))[:longest] for row in rows], codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, position: int) -> str:
        if self.parsed is not None and not np.isnan(self.parsed[position]):
            return cell_text(float(self.parsed[position]))
        return self.texts[self.codes[position]]

    @property
    def filled(self) -> np.ndarray:
        return self.codes != 0 if self.parsed is None else (self.codes != 0) | ~np.isnan(self.parsed)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells hold each of `texts`."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def used(self, most: int | None = None) -> list[str]:
        """The distinct texts of the filled cells."""
        return self.texts[1:][self.counts[1:] > 0][:most].tolist()

    def take(self, positions: np.ndarray | slice) -> Self:
        return replace(
            self, codes=self.codes[positions], parsed=None if self.parsed is None else self.parsed[positions]
        )

    def codes_of(self, words: Iterable[str]) -> list[int]:
        """The codes of these lower-case words, in any case."""
        texts = list(map(str.lower, self.texts.tolist()))
        found = set(filter(None, words)).intersection(texts)
        return [code for code, text in enumerate(texts) if text in found] if found else []

    def holds(self, words: Iterable[str]) -> np.ndarray:
        """For each cell, whether it is one of these words."""
        codes = self.codes_of(words)
        return np.isin(self.codes, codes) if codes else np.zeros(len(self), bool)

    def without(self, codes: list[int]) -> Self:
        """The column with the texts of these codes made blank."""
        return replace(self, codes=np.where(np.isin(self.codes, codes), 0, self.codes)) if codes else self

    def compact(self) -> Self:
        """The column without the texts that no cell uses."""
        kept = self.counts > 0
        kept[0] = True
        return replace(self, codes=(kept.cumsum() - 1).astype(self.codes.dtype)[self.codes], texts=self.texts[kept])

    def each(self, function: Callable[[str], Any], dtype: Any = bool) -> np.ndarray:
        """`function` of every cell, called once for each distinct text."""
        return np.fromiter(map(function, self.texts), dtype, len(self.texts))[self.codes]

    def mapped(self, function: Callable[[str], str]) -> "Column":
        return Column.of(list(map(function, self.texts)), self.codes)

    def cells(self) -> np.ndarray:
        column = self.as_text()
        return column.texts[column.codes]

    def as_text(self) -> "Column":
        """The column with its `parsed` numbers turned into text."""
        if self.parsed is None:
            return self
        numbers = pd.to_numeric(self.texts, errors="coerce").astype(float)[self.codes]
        codes, distinct = pd.factorize(np.where(np.isnan(self.parsed), numbers, self.parsed))
        texts = [*self.texts, *map(cell_text, distinct.tolist())]
        return Column.of(texts, np.where(codes < 0, self.codes, codes + len(self.texts)))


class ColumnBuilder:
    """Builds a column chunk by chunk, so that a reader holds only one chunk as Python objects."""

    def __init__(self) -> None:
        self._codes: list[np.ndarray] = []
        self._texts: list[str] = []
        self._parsed: np.ndarray | None = None
        self._parsed_until = 0
        self._fractions: set[str] = set()

    def add_texts(self, codes: np.ndarray, texts: list[str]) -> None:
        """Code -1 is an empty cell."""
        start = len(self._texts) + 1
        self._texts += ["", *tidied(texts)]
        self._codes.append((codes.astype(np.int32) + start).astype(np.min_scalar_type(len(self._texts))))

    def add_values(self, cells: np.ndarray) -> None:
        try:
            codes, distinct = pd.factorize(cells)
        except TypeError:  # an error cell has no hash; its `value` is its text, such as #N/A
            codes, distinct = pd.factorize(np.array([getattr(cell, "value", cell) for cell in cells], dtype=object))
        values = distinct.tolist()
        if set(map(type, values)) != {str}:
            for code in [code for code, value in enumerate(values) if value in (0, 1)]:
                # TRUE equals 1 and FALSE equals 0, so they were given one code.
                same = np.flatnonzero(codes == code)
                if len(set(map(type, cells[same]))) > 1:
                    codes[[at for at in same.tolist() if isinstance(cells[at], bool)]] = len(values)
                    values.append(bool(values[code]))
                    values[code] = float(values[code])
            self._fractions.update(cell_text(value) for value in values if isinstance(value, float) and value % 1)
            values = list(map(cell_text, values))
        self.add_texts(codes, values)

    def add_numbers(self, numbers: np.ndarray, most_rows: int) -> None:
        """Writes into one array of `most_rows`, whose unused end is never touched and so takes no memory."""
        if self._parsed is None:
            self._parsed = np.empty(most_rows)
        start = sum(map(len, self._codes))
        self._parsed[self._parsed_until : start] = np.nan
        self._parsed_until = start + len(numbers)
        self._parsed[start : self._parsed_until] = numbers
        self._codes.append(np.zeros(len(numbers), np.uint8))

    def build(self) -> Column:
        column = Column.of(self._texts or [""], np.concatenate(self._codes))
        if self._parsed is None:
            return replace(column, stored_as_numbers=frozenset(self._fractions))
        self._parsed[self._parsed_until : len(column)] = np.nan
        return replace(column, parsed=self._parsed[: len(column)])


class Merge(NamedTuple):
    """Merged cells, by row number (from 1) and column index (from 0), both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


class Comment(NamedTuple):
    """Text that stands outside the cells: a comment, a footnote or a text box. `row` is 0 if no cell anchors it."""

    row: int
    column: int
    text: str


@dataclass(frozen=True)
class Grid:
    """One sheet without its empty rows. `rows` are the numbers that a spreadsheet shows for those that remain.

    A merged cell's text is in its first cell only, until `unmerged`. `delimited` is true of CSV, where a stray
    separator shifts cells, and `cut_short` where such a file stops in the middle of its last row. `encoding` is that of
    a text file, and otherwise "".

    `struck` and `uncomputed` give row numbers, by column index. A cell that is wholly struck through is in `struck`
    and keeps its text. One that is partly struck is not, and has only the rest. An uncomputed cell is a formula without
    a saved result, and reads "=" and its formula, or "=...". `hidden_rows` are row numbers too.
    """

    file: str
    sheet: str
    columns: list[Column]
    rows: np.ndarray
    merges: list[Merge] = field(default_factory=list)
    hidden: bool = False
    delimited: bool = False
    cut_short: bool = False
    encoding: str = ""
    hidden_rows: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    hidden_columns: frozenset[int] = frozenset()
    struck: dict[int, np.ndarray] = field(default_factory=dict)
    uncomputed: dict[int, np.ndarray] = field(default_factory=dict)
    comments: list[Comment] = field(default_factory=list)

    @classmethod
    def of(cls, file: str, sheet: str, columns: list[Column], **details: Any) -> Self:
        """Builds a grid from columns that start at row 1, dropping empty rows and trailing empty columns."""
        height = len(columns[0]) if columns else 0
        while columns and not columns[-1].filled.any():
            columns = columns[:-1]
        grid = cls(file, sheet, columns, np.arange(1, height + 1, dtype=np.int32), **details)
        return grid.take(positions_of(grid.filled_counts > 0))

    @classmethod
    def from_rows(cls, file: str, sheet: str, rows: Iterable[Sequence[str]], **details: Any) -> Self:
        columns = [Column.of(tidied(list(cells))) for cells in zip_longest(*rows, fillvalue="")]
        return cls.of(file, sheet, columns, **details)

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, position: int) -> list[str]:
        return [column[position] for column in self.columns]

    @cached_property
    def filled_counts(self) -> np.ndarray:
        counts = np.zeros(len(self), np.int16)
        for column in self.columns:
            counts += column.filled
        return counts

    def take(self, positions: np.ndarray | slice) -> Self:
        return replace(self, columns=[column.take(positions) for column in self.columns], rows=self.rows[positions])

    def unmerged(self) -> Self:
        """The grid with each merged cell's text copied into all the cells that it covers."""
        if not self.merges or not len(self):
            return self
        top, left, bottom, right = np.array(self.merges).T
        first, end = np.searchsorted(self.rows, np.array([top, bottom + 1]))
        present = (first < end) & (self.rows[np.minimum(first, len(self) - 1)] == top) & (left < len(self.columns))
        alone = self.filled_counts[np.minimum(first, len(self) - 1)] == 1
        right = right - alone * (right - left)  # a title across the sheet is still one cell
        columns = []
        for index, column in enumerate(self.columns):
            covering = present & (left <= index) & (right >= index)
            if covering.any():
                texts = [self.columns[at][row] for at, row in zip(left[covering], first[covering], strict=True)]
                column = _overwritten(column, first[covering], end[covering], texts)
            columns.append(column)
        return replace(self, columns=columns, merges=[])


def _overwritten(column: Column, starts: np.ndarray, ends: np.ndarray, texts: list[str]) -> Column:
    codes = column.codes.astype(np.int32)
    for code, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True), len(column.texts)):
        codes[start:end] = code
    codes = np.where(column.filled, column.codes, codes)
    return replace(Column.of([*column.texts, *texts], codes), stored_as_numbers=column.stored_as_numbers)


def positions_of(mask: np.ndarray) -> np.ndarray | slice:
    """Where `mask` is true: as a slice, which copies nothing, if that is one run."""
    positions = np.flatnonzero(mask)
    if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
        return slice(positions[0], positions[-1] + 1)
    return positions


def last_marked(mask: np.ndarray) -> np.ndarray:
    """For each position the nearest marked one at or above it, or 0."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), 0))


def combined_codes(columns: Sequence[np.ndarray]) -> np.ndarray:
    """One code for each distinct row of these columns of codes, numbered in order of first appearance."""
    key, size = np.zeros(len(columns[0]), np.int64), 1
    for codes in columns:
        if (span := int(codes.max(initial=0)) + 1) > 1:
            if size * span >= 2**62:
                key, size = pd.factorize(key)[0], len(key)
            key, size = key * span + codes, size * span
    return pd.factorize(key)[0]


def first_positions(codes: np.ndarray) -> np.ndarray:
    """The position at which each code first appears. Codes must be numbered in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def cell_text(value: Any) -> str:
    """A workbook's value as Excel would show it. Numbers too long to be exact keep their exponent."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.{EXACT_DIGITS}g}"
    if isinstance(value, datetime.date | datetime.time):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
