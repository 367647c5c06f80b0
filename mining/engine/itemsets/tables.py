"""A table of rows and columns, dense or sparse, and the few questions that mining asks of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from mining.engine.itemsets.bits import ITEM_BITS, ONE, WORD, add_item_counts, last_item
from mining.engine.itemsets.histogram import add_to_histogram
from mining.engine.itemsets.lists import Lists
from mining.engine.kernels import inlined, kernel
from qizhongjixie.threads import map_in_threads, thread_count

Result = TypeVar("Result")
Packer = Callable[[slice, np.ndarray], None]

BLOCK_ROWS = 1 << 15  # rows packed at a time, so that their masks stay in the cache
STRIP_ROWS = 1 << 10
PARALLEL_ROWS = 1 << 16
UNWEIGHTED = np.ones(BLOCK_ROWS, np.int32)


class ItemTable(ABC):
    """`weights` says how many times each row counts; None means once."""

    def __init__(self, shape: tuple[int, ...], weights: np.ndarray | None) -> None:
        self.row_count, self.column_count = shape
        self.weights = weights

    @abstractmethod
    def column_counts(self) -> np.ndarray:
        """The weight of the rows that have each column."""

    @abstractmethod
    def packer(self, columns: np.ndarray) -> Packer:
        """A function that writes the masks of some rows, with up to 64 columns as items 0, 1, 2 and so on."""

    @abstractmethod
    def lists(self, columns: np.ndarray) -> tuple[Lists, Lists]:
        """For each row its positions in `columns`, and for each such position its rows."""

    def masks(self, columns: np.ndarray) -> np.ndarray:
        masks = np.empty(self.row_count, np.uint64)
        pack = self.packer(columns)
        in_parts(self.row_count, lambda blocks: [pack(rows, masks[rows]) for rows in blocks])
        return masks

    def collapsed(self) -> "DenseTable":
        """The distinct rows of a narrow table with their weights, found by counting every possible row."""
        columns = np.arange(self.column_count)
        pack = self.packer(columns)

        def histogram(blocks: Iterator[slice]) -> np.ndarray:
            cells = np.zeros(1 << self.column_count, np.int32)
            for rows in blocks:
                add_to_histogram(_packed(pack, rows), self.weights_of(rows), self.column_count, cells)
            return cells

        cells = np.sum(in_parts(self.row_count, histogram), axis=0).astype(np.int32)
        present = np.flatnonzero(cells)
        return DenseTable((present >> columns[::-1, None] & 1).astype(bool).T, cells[present])

    def row_weights(self) -> np.ndarray:
        return np.ones(self.row_count, np.int32) if self.weights is None else self.weights

    def weights_of(self, rows: slice) -> np.ndarray:
        return UNWEIGHTED[: rows.stop - rows.start] if self.weights is None else self.weights[rows]


class DenseTable(ItemTable):
    def __init__(self, cells: np.ndarray, weights: np.ndarray | None) -> None:
        super().__init__(cells.shape, weights)
        self._by_row = not cells.flags.f_contiguous
        self._cells = read_only(cells.ravel("C" if self._by_row else "F").view(np.uint8))

    def column_counts(self) -> np.ndarray:
        def count(blocks: Iterator[slice]) -> np.ndarray:
            counts = np.zeros(self.column_count, np.int64)
            for rows in blocks:
                for first in range(0, self.column_count, WORD):
                    columns = np.arange(first, min(first + WORD, self.column_count))
                    add_item_counts(_packed(self.packer(columns), rows), self.weights_of(rows), counts[first:])
            return counts

        return np.sum(in_parts(self.row_count, count), axis=0)

    def packer(self, columns: np.ndarray) -> Packer:
        row_step, column_step = (self.column_count, 1) if self._by_row else (1, self.row_count)
        offsets = columns * column_step
        return lambda rows, masks: _pack_cells(self._cells[rows.start * row_step :], offsets, row_step, masks)

    def lists(self, columns: np.ndarray) -> tuple[Lists, Lists]:
        sizes = np.zeros(len(columns), np.int64)
        groups = []
        for first in range(0, len(columns), WORD):
            masks = self.masks(columns[first : first + WORD])
            add_item_counts(masks, np.ones(self.row_count, np.int32), sizes[first:])
            group = Lists.with_room(sizes[first : first + WORD])
            _list_rows(masks, group.starts, group.values)
            groups.append(group.values)
        rows = Lists.with_room(sizes)
        np.concatenate(groups, out=rows.values)
        return rows.inverted(self.row_count), rows


class SparseTable(ItemTable):
    """Takes the columns of each row, none of them twice."""

    def __init__(self, shape: tuple[int, ...], rows: Lists, weights: np.ndarray | None) -> None:
        super().__init__(shape, weights)
        self._rows = rows

    def column_counts(self) -> np.ndarray:
        def count(blocks: Iterator[slice]) -> np.ndarray:
            counts = np.zeros(self.column_count, np.int64)
            for rows in blocks:
                _add_column_counts(self._rows.starts[rows.start :], self._rows.values, self.weights_of(rows), counts)
            return counts

        return np.sum(in_parts(self.row_count, count), axis=0)

    def packer(self, columns: np.ndarray) -> Packer:
        bits = np.zeros(self.column_count, np.uint64)
        bits[columns] = ITEM_BITS[: len(columns)]
        return lambda rows, masks: _pack_lists(self._rows.starts[rows.start :], self._rows.values, bits, masks)

    def lists(self, columns: np.ndarray) -> tuple[Lists, Lists]:
        positions = np.full(self.column_count, -1, np.int32)
        positions[columns] = np.arange(len(columns))
        kept = Lists(np.zeros(self.row_count + 1, np.int64), np.empty(len(self._rows.values) + 1, np.uint32))
        _renumber(self._rows, positions, kept)
        kept = Lists(kept.starts, kept.values[: kept.starts[-1]])
        return kept, kept.inverted(len(columns))


def in_parts(row_count: int, work: Callable[[Iterator[slice]], Result]) -> list[Result]:
    """Let each thread take blocks of rows until none is left."""
    blocks = iter([slice(first, min(first + BLOCK_ROWS, row_count)) for first in range(0, row_count, BLOCK_ROWS)])
    return map_in_threads(work, [blocks] * (thread_count() if row_count >= PARALLEL_ROWS else 1))


def read_only(array: np.ndarray) -> np.ndarray:
    """Numba compiles anew for read-only arrays, which pandas hands out, so the caller's arrays are all made so."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def _packed(pack: Packer, rows: slice) -> np.ndarray:
    masks = np.empty(rows.stop - rows.start, np.uint64)
    pack(rows, masks)
    return masks


@kernel
def _pack_cells(cells: np.ndarray, offsets: np.ndarray, row_step: int, masks: np.ndarray) -> None:
    """The cell of a row and an item is `cells[row * row_step + offsets[item]]`."""
    for first in range(0, len(masks), STRIP_ROWS):
        strip = masks[first : first + STRIP_ROWS]
        strip[:] = 0
        for item in range(len(offsets)):
            column, shift = cells[first * row_step + offsets[item] :], np.uint64(WORD - 1 - item)
            if row_step == 1:  # a loop of its own, which the compiler vectorises
                for row in range(len(strip)):
                    strip[row] |= np.uint64(column[row] != 0) << shift
            else:
                for row in range(len(strip)):
                    strip[row] |= np.uint64(column[np.uint64(row * row_step)] != 0) << shift


@kernel
def _pack_lists(starts: np.ndarray, columns: np.ndarray, bits: np.ndarray, masks: np.ndarray) -> None:
    """A row's mask is the difference of a running sum at its two ends. A loop per row would be mispredicted."""
    for first in range(0, len(masks), STRIP_ROWS):
        strip = masks[first : first + STRIP_ROWS]
        ends = starts[first : first + len(strip) + 1]
        origin = ends[0]
        listed = columns[origin : ends[-1]]
        sums = np.empty(len(listed) + 1, np.uint64)
        sums[0] = running = np.uint64(0)
        for position in range(len(listed)):
            running += bits[listed[position]]
            sums[position + 1] = running
        before = sums[0]
        for row in range(len(strip)):
            after = sums[np.uint64(ends[row + 1] - origin)]
            strip[row], before = after - before, after


@kernel
def _add_column_counts(starts: np.ndarray, columns: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    if _all_equal(weights):  # then rows do not matter, and one loop is predicted better than many
        weight = weights[0]
        for column in columns[starts[0] : starts[len(weights)]]:
            counts[column] += weight
        return
    for row in range(len(weights)):
        for position in range(starts[row], starts[row + 1]):
            counts[columns[position]] += weights[row]


@inlined
def _all_equal(weights: np.ndarray) -> bool:
    different = 0
    for row in range(len(weights)):
        different += weights[row] != weights[0]
    return different == 0


@kernel
def _renumber(rows: Lists, positions: np.ndarray, kept: Lists) -> None:
    """Replace each column by its position, and leave out those whose position is negative."""
    size = 0
    for first in range(0, len(rows.starts) - 1, STRIP_ROWS):
        ends = rows.starts[first : first + STRIP_ROWS + 1]
        listed = rows.values[ends[0] : ends[-1]]
        sizes = np.empty(len(listed) + 1, np.int64)
        sizes[0] = size
        for place in range(len(listed)):
            position = positions[listed[place]]
            kept.values[np.uint64(size)] = position
            size += position >= 0
            sizes[place + 1] = size
        for row in range(len(ends)):
            kept.starts[first + row] = sizes[np.uint64(ends[row] - ends[0])]


@kernel
def _list_rows(masks: np.ndarray, cursors: np.ndarray, rows: np.ndarray) -> None:
    for row in range(len(masks)):
        mask = masks[row]
        while mask:
            item = last_item(mask)
            rows[cursors[item]] = row
            cursors[item] += 1
            mask &= mask - ONE
