"""The arrays that the kernels share."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]

LEAF = -1  # the attribute of a node that tests none
GAP = 0  # the code of a missing value
TOLERANCE = 1e-6  # weights, gains and scores closer than this are equal

# An entry packs a code above a row number, so that entries sort by code.
CODE_SHIFT = 32
ROW_MASK = (1 << CODE_SHIFT) - 1


class Coded(NamedTuple):
    """A table as whole numbers. Code 0 is a gap; codes from 1 are categories, or the ranks of distinct numbers."""

    codes: Array  # [row, attribute]
    labels: Array  # [row]
    n_classes: int
    numeric: Array  # [attribute]
    widths: Array  # [attribute], the branches of a test on it
    starts: Array  # [attribute + 1]; code c of attribute a stands for values[starts[a] + c]
    values: Array  # NaN for a gap, else the number, or the category's position


class Shape(NamedTuple):
    """A tree's tests, by node. Node 0 is the root, and a node's children lie side by side, after it."""

    attribute: Array
    cut: Array  # codes up to this one take the first branch of a numeric test
    first_child: Array


class Cases(NamedTuple):
    """The weighted rows at a node: positions `start` to `end` of arrays that its siblings may share.

    Line 0 holds row numbers, in step with `weights`. Each further line holds the same rows as entries of one
    many-valued attribute, sorted once at the root and kept in order ever after.
    """

    lines: Array
    weights: Array
    start: int
    end: int
