"""Counting a node's rows by code and class, for the attributes that have few values."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import inlined, loop
from mining.engine.trees.kernels.cases import fill
from mining.engine.trees.kernels.layout import CODE_SHIFT, ROW_MASK, Array, Cases, Coded
from mining.engine.trees.kernels.splits import Column

COUNTED = 0  # in place of a line number: the attribute has few values, and is counted afresh at each node


class Histograms(NamedTuple):
    """Attribute `a` has `cells[bounds[a] : bounds[a + 1]]`: weights by code and class, or nothing if not counted.

    Classes are renumbered at each node, leaving out the absent ones: deep nodes hold few.
    """

    renumbered: Array  # [class]
    bounds: Array
    cells: Array
    counted: Array  # room to list the attributes that have cells, and where those start
    starts: Array
    entries: Array  # room to see one histogram as a `Column`
    labels: Array


@inlined
def new_histograms(table: Coded, line_of: Array) -> Histograms:
    n_cells = most_cells = 0
    for attribute in range(len(line_of)):
        if line_of[attribute] == COUNTED:
            cells = n_codes(table, attribute) * table.n_classes
            n_cells += cells
            most_cells = max(most_cells, cells * table.numeric[attribute])
    return Histograms(
        np.empty(table.n_classes, np.uint8),
        np.empty(len(line_of) + 1, np.int64),
        np.empty(n_cells, np.float64),
        np.empty(len(line_of), np.uint64),
        np.empty(len(line_of), np.int64),
        np.empty(most_cells + 1, np.int64),
        np.empty(most_cells, np.uint8),
    )


@loop
def n_codes(table: Coded, attribute: int) -> int:
    return table.starts[attribute + 1] - table.starts[attribute]


@loop
def count(table: Coded, cases: Cases, n_classes: int, histograms: Histograms) -> None:
    """Fill the cells that `bounds` marks out, in one pass over the rows."""
    bounds, cells, counted, starts = histograms[1:5]
    n_counted = 0
    for attribute in range(len(counted)):
        counted[n_counted], starts[n_counted] = attribute, bounds[attribute]
        n_counted += bounds[attribute] < bounds[attribute + 1]
    fill(cells[: bounds[-1]], 0.0)
    rows, weights = cases.lines[0, cases.start : cases.end], cases.weights[cases.start : cases.end]
    for position in range(len(rows) if n_counted else 0):
        row, weight = rows[position] & ROW_MASK, weights[position]
        codes, of_class = table.codes[row], cells[np.uint64(histograms.renumbered[table.labels[row]]) :]
        for turn in range(n_counted):
            of_class[np.uint64(starts[turn] + codes[counted[turn]] * n_classes)] += weight


@loop
def as_column(cells: Array, n_classes: int, histograms: Histograms) -> Column:
    """A histogram, with an entry for each cell that holds any weight."""
    filled = 0
    for code in range(len(cells) // n_classes):
        for label in range(n_classes):
            cell = (code * n_classes + label) & ROW_MASK
            histograms.entries[filled & ROW_MASK], histograms.labels[cell] = code << CODE_SHIFT | cell, label
            filled += cells[cell] > 0
    return Column(histograms.entries[:filled], histograms.labels, cells)
