"""A fitted tree: flat arrays that predict, explain themselves and go to and from JSON."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from mining.engine.trees import columns
from mining.engine.trees.columns import Attribute
from mining.engine.trees.export import Picture, as_svg, as_text
from mining.engine.trees.kernels.layout import LEAF, Array
from mining.engine.trees.kernels.walking import MET_GAP, MET_UNSEEN, Nodes, reachable, route
from mining.engine.trees.rules import Condition, DrawnNode, Rule
from qizhongjixie.messages import Message, Refusal

FORMAT = 1
_MILLIONTHS = 1e6  # counts are rounded to these and stored as whole numbers, which no database alters


@dataclass(frozen=True)
class Predictions:
    """By row. A row that cannot answer a test gets a mix of the branches, and the leaf that contributes most."""

    labels: Array
    label_index: Array  # in `Tree.classes`
    probabilities: Array  # [row, class]
    leaf: Array  # names the rule that fired, and the path: see `Tree.rule` and `Tree.path`
    met_gap: Array  # its path needed a value that it lacks
    met_unseen: Array  # its path tested a category that the tree does not know
    empty_leaf: Array  # no training row took this path, so the label is only that of the node above

    @property
    def confidence(self) -> Array:
        return self.probabilities[np.arange(len(self.leaf)), self.label_index]


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    attributes: tuple[Attribute, ...]
    classes: tuple[Any, ...]
    nodes: Nodes  # breadth first

    @property
    def n_leaves(self) -> int:
        """With the empty ones, as C4.5 counts them."""
        return int(np.count_nonzero(self.nodes.attribute == LEAF))

    @property
    def n_rules(self) -> int:
        """The leaves that hold training rows."""
        return int(np.count_nonzero((self.nodes.attribute == LEAF) & (self.sizes > 0)))

    @property
    def n_nodes(self) -> int:
        """As drawn: successive cuts on one attribute are one node."""
        attribute = self.nodes.attribute
        repeats = (attribute[1:] == attribute[self.parents[1:]]) & ~np.isnan(self.nodes.threshold[1:])
        return len(attribute) - int(np.count_nonzero(repeats))

    @property
    def tested(self) -> list[Attribute]:
        """The attributes that a prediction may need."""
        return [self.attributes[index] for index in np.unique(self.nodes.attribute) if index != LEAF]

    @cached_property
    def sizes(self) -> Array:
        """The training weight at each node."""
        return self.nodes.counts.sum(axis=1)

    @cached_property
    def parents(self) -> Array:
        """-1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self.nodes.branches)), self.nodes.branches))

    def classify(self, frame: pd.DataFrame) -> Predictions:
        """Columns are found by name; only the tested ones must be there."""
        named, tested = columns.named_columns(frame), self.tested
        if absent := [attribute.name for attribute in tested if attribute.name not in named]:
            raise Refusal(Message("The tree needs these columns: %(columns)s.", columns=absent))
        readings = np.empty((len(frame), len(tested)))
        for line, attribute in zip(readings.T, tested, strict=True):
            line[:] = columns.readings(attribute, named[attribute.name])
        line_of = np.unique(self.nodes.attribute, return_inverse=True)[1] - 1  # LEAF sorts first, and stays -1
        routes = route(self.nodes._replace(attribute=line_of), readings)
        return Predictions(
            labels=pd.Index(self.classes).to_numpy()[routes.label],
            label_index=routes.label,
            probabilities=routes.probabilities,
            leaf=routes.leaf,
            met_gap=routes.met & MET_GAP > 0,
            met_unseen=routes.met & MET_UNSEEN > 0,
            empty_leaf=(self.sizes == 0)[routes.leaf],
        )

    def predict(self, frame: pd.DataFrame) -> Array:
        return self.classify(frame).labels

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        path = [int(node)]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return path[::-1]

    def rule(self, leaf: int) -> Rule:
        return Rule(*self._evidence(int(leaf)), self._conditions[leaf])

    def rules(self, *, with_empty: bool = False) -> list[Rule]:
        """One for each leaf, from left to right. An empty leaf is no evidence, and is left out unless asked for."""
        rules = (self.rule(node.node) for node in self.drawing() if node.attribute is None)
        return [rule for rule in rules if with_empty or not rule.empty]

    def rules_frame(self) -> pd.DataFrame:
        """`rules()`, a row each."""
        rows = [
            (each.node, each.premise, each.label, each.count, each.correct, each.confidence) for each in self.rules()
        ]
        return pd.DataFrame(rows, columns=["leaf", "conditions", "label", "count", "correct", "confidence"])

    def drawing(self) -> list[DrawnNode]:
        """The nodes to draw, each before its children, with successive cuts on one attribute as one node."""
        drawn = []
        pending: list[tuple[int, DrawnNode | None]] = [(0, None)]
        while pending:
            node, parent = pending.pop()
            index = self.nodes.attribute[node]
            tested = None if index == LEAF else self.attributes[index].name
            if parent is None:
                parent = DrawnNode(*self._evidence(node), None, 0, None, tested)
                drawn.append(parent)
            elif tested != parent.attribute:
                branch = next(each for each in self._conditions[node] if each.attribute == parent.attribute)
                parent = DrawnNode(*self._evidence(node), parent.node, parent.depth + 1, branch, tested)
                drawn.append(parent)
            first = int(self.nodes.first_child[node])
            pending.extend((child, parent) for child in reversed(range(first, first + self.nodes.branches[node])))
        return drawn

    def plot(self, path: str | Path | None = None) -> Picture:
        """As SVG, which a notebook shows. It is also written to `path`, if given."""
        picture = as_svg(self.drawing())
        if path is not None:
            if Path(path).suffix.lower() != ".svg":
                raise ValueError(f"The picture is SVG, so its file's name must end in .svg: {path}")
            Path(path).write_text(picture, encoding="utf-8")
        return picture

    def __repr__(self) -> str:
        return as_text(self.drawing())

    @cached_property
    def _conditions(self) -> list[tuple[Condition, ...]]:
        """For each node, the conditions on the path to it."""
        conditions: list[tuple[Condition, ...]] = [()]
        for node, index in enumerate(self.nodes.attribute.tolist()):
            if index == LEAF:
                continue
            name, categories = self.attributes[index][:2]
            so_far = {condition.attribute: condition for condition in conditions[node]}
            if categories is None:
                branches = so_far.get(name, Condition(name)).cut(float(self.nodes.threshold[node]))
            else:
                branches = [Condition(name, category) for category in categories]
            conditions.extend(tuple((so_far | {name: branch}).values()) for branch in branches)
        return conditions

    def _evidence(self, node: int) -> tuple[int, Any, float, float, tuple[float, ...], float | None, bool]:
        """The fields of `Evidence`. An empty node takes the label of the nearest node above it that has rows."""
        filled = node
        while self.sizes[filled] == 0:
            filled = self.parents[filled]
        label = int(self.nodes.counts[filled].argmax())
        counts, size = tuple(self.nodes.counts[node].tolist()), round(float(self.sizes[node]), 6)
        return node, self.classes[label], size, counts[label], counts, counts[label] / size if size else None, not size

    def to_json(self) -> dict[str, Any]:
        """Three levels deep at most, and free of floats: MySQL's JSON changes their last digit."""
        return {
            "format": FORMAT,
            "classes": json.dumps(self.classes, ensure_ascii=False, default=str),
            "attributes": [json.dumps(attribute, ensure_ascii=False) for attribute in self.attributes],
            "attribute": self.nodes.attribute.tolist(),
            "threshold": [None if np.isnan(value) else repr(value) for value in self.nodes.threshold.tolist()],
            "millionths": np.rint(self.nodes.counts * _MILLIONTHS).astype(np.int64).ravel().tolist(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        try:
            return cls(*_restore(stored))
        except (LookupError, TypeError, ValueError, OverflowError):
            raise Refusal(Message("This stored tree is damaged or from another version. Train it again.")) from None


def tidied(nodes: Nodes) -> Nodes:
    """Without the nodes that pruning cut off, and renumbered breadth first."""
    order = reachable(nodes.attribute, nodes.first_child, nodes.branches)
    attribute = nodes.attribute[order]
    tests = attribute != LEAF
    counts = np.rint(nodes.counts[order] * _MILLIONTHS) / _MILLIONTHS
    return _linked(attribute, np.where(tests, nodes.threshold[order], np.nan), nodes.branches[order] * tests, counts)


def _linked(attribute: Array, threshold: Array, branches: Array, counts: Array) -> Nodes:
    return Nodes(attribute, threshold, branches.cumsum() - branches + 1, branches, counts)


def _restore(stored: dict[str, Any]) -> tuple[tuple[Attribute, ...], tuple[Any, ...], Nodes]:
    """Checks all that the kernels rely on, as they check no bounds."""
    classes = tuple(json.loads(stored["classes"]))
    attributes = tuple(
        Attribute(name, None if categories is None else tuple(categories), *extremes)
        for name, categories, *extremes in map(json.loads, stored["attributes"])
    )
    attribute = np.array(stored["attribute"], np.int64)
    threshold = np.array([float(text or "nan") for text in stored["threshold"]])
    counts = np.array(stored["millionths"], np.int64).reshape(len(attribute), len(classes)) / _MILLIONTHS
    widths = np.array([*(2 if each.categories is None else len(each.categories) for each in attributes), 0])
    numeric = np.array([*(each.categories is None for each in attributes), False])
    nodes = _linked(attribute, threshold, widths[attribute], counts)
    sizes, tests = counts.sum(axis=1), attribute != LEAF
    sound = (
        stored["format"] == FORMAT
        and attribute.min() >= LEAF
        and np.array_equal(np.isfinite(threshold), numeric[attribute])
        and nodes.branches.sum() == len(attribute) - 1
        and np.all(nodes.branches[tests] > 0)
        and np.all(nodes.first_child > np.arange(len(attribute)))
        and counts.min() >= 0
        and sizes[0] > 0
        and np.all(sizes[tests] > 0)
        and np.all(np.add.reduceat(sizes, nodes.first_child[tests]) > 0)
    )
    if not sound:
        raise ValueError("not a tree")
    return attributes, classes, nodes
