"""Growing and pruning one tree."""

import math
from statistics import NormalDist
from typing import Literal

import numpy as np

from mining.engine.trees.kernels.choosing import Plan
from mining.engine.trees.kernels.growing import Scoresheet, grow
from mining.engine.trees.kernels.layout import Array, Cases, Coded, Shape
from mining.engine.trees.kernels.pruning import Pessimism, prune
from mining.engine.trees.kernels.splits import Criterion
from mining.engine.trees.kernels.walking import Nodes
from mining.engine.trees.table import TrainingTable
from mining.engine.trees.tree import Tree, tidied

CriterionName = Literal["c45", "kc45"]
CRITERIA: tuple[CriterionName, ...] = ("c45", "kc45")

_X_LOG_X = np.arange(2.0**16) * np.log2(np.arange(2.0**16).clip(1))
_NO_SCORESHEET = Scoresheet(np.empty(0, np.int64), np.empty((0, 0, 0)))


def build(
    table: TrainingTable,
    criterion: CriterionName = "c45",
    rows: Array | None = None,
    *,
    confidence: float | None = 0.25,
    min_cases: float = 2,
) -> Tree:
    """The tree of these rows, or of all. Defaults are J48's; a lower confidence prunes more, and None not at all."""
    builder = Builder(table, criterion, rows, confidence, min_cases)
    return Tree(table.attributes, table.classes, tidied(builder.prune(builder.grow())))


class Builder:
    """The two steps of `build`."""

    def __init__(
        self,
        table: TrainingTable,
        criterion: CriterionName,
        rows: Array | None,
        confidence: float | None,
        min_cases: float,
    ) -> None:
        if criterion not in CRITERIA:
            raise ValueError(f"criterion must be one of {CRITERIA}, not {criterion!r}")
        if confidence is not None and not 0 < confidence <= 0.5:
            raise ValueError(f"confidence must be None, or above 0 and at most 0.5, not {confidence!r}")
        if not min_cases >= 1:
            raise ValueError(f"min_cases must be at least 1, not {min_cases!r}")
        self.coded, (self.distinct, self.weights) = table.coded, table.sample(rows)
        self.plan = _plan(self.coded, len(self.distinct), len(table if rows is None else rows))
        self.criterion = Criterion(criterion == "kc45", float(min_cases), _X_LOG_X)
        self.pessimism = Pessimism(float(confidence or 0), -NormalDist().inv_cdf(confidence) if confidence else 0.0)

    def grow(self, sheet: Scoresheet = _NO_SCORESHEET) -> Shape:
        cases = _cases(self.distinct, self.weights, 1 + self.plan.line.max(initial=0))
        return grow(self.coded, cases, self.plan, self.criterion, sheet)

    def prune(self, shape: Shape) -> Nodes:
        """Changes `shape`. The nodes that are cut off stay in the arrays."""
        counts = prune(self.coded, _cases(self.distinct, self.weights, 1), shape, self.pessimism)
        return _nodes(self.coded, shape, counts)


def _nodes(coded: Coded, shape: Shape, counts: Array) -> Nodes:
    # A leaf's attribute is -1, which finds the appended element.
    branches = np.concatenate([coded.widths, [0]])[shape.attribute]
    cuts = np.concatenate([coded.numeric, [False]])[shape.attribute]
    thresholds = np.full(len(cuts), np.nan)
    thresholds[cuts] = coded.values[coded.starts[shape.attribute[cuts]] + shape.cut[cuts]]
    return Nodes(shape.attribute, thresholds, shape.first_child, branches, counts)


def _plan(coded: Coded, n_distinct: int, n_rows: int) -> Plan:
    levels = coded.starts[1:] - coded.starts[:-1] - 1
    # Counting costs a sweep of the histogram at each node; keeping rows sorted costs more for each row.
    kept_sorted = coded.numeric & (levels > max(32, math.isqrt(n_distinct)))
    # C4.5 leaves attributes with very many categories out of the average gain, unless there are no others.
    averaged = coded.numeric | (levels < 0.3 * n_rows)
    return Plan(kept_sorted.cumsum() * kept_sorted, averaged if averaged.any() else ~averaged)


def _cases(distinct: Array, weights: Array, n_lines: int) -> Cases:
    lines = np.empty((n_lines, len(distinct)), np.int64)
    lines[0] = distinct
    return Cases(lines, weights.copy(), 0, len(distinct))
