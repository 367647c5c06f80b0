"""A tree as people read it: rules with merged intervals, and nodes to draw."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from mining.engine.trees.kernels.layout import LEAF

if TYPE_CHECKING:
    from mining.engine.trees.tree import Tree


@dataclass(frozen=True)
class Condition:
    """attribute = category, or above < attribute <= at_most, where one bound may be None."""

    attribute: str
    category: str | None = None
    above: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        if self.category is not None:
            return f"{self.attribute} = {self.category}"
        if self.at_most is None:
            return f"{self.attribute} > {self.above:.15g}"
        lower = "" if self.above is None else f"{self.above:.15g} < "
        return f"{lower}{self.attribute} <= {self.at_most:.15g}"


@dataclass(frozen=True)
class Evidence:
    """The training rows at a node. Counts are fractions where rows with a gap were shared among branches."""

    node: int
    label: Any
    count: float
    correct: float
    class_counts: tuple[float, ...]  # in the order of `Tree.classes`
    confidence: float | None  # None if empty
    empty: bool  # no training row came here: the label is borrowed from above, and is no evidence

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Rule(Evidence):
    conditions: tuple[Condition, ...]  # one for each attribute, in the order first tested

    def __str__(self) -> str:
        premise = " and ".join(map(str, self.conditions))
        return f"{premise} -> {self.label} ({self.correct:.10g}/{self.count:.10g})".lstrip()


@dataclass(frozen=True)
class DrawnNode(Evidence):
    parent: int | None  # the `node` of its parent in the drawing
    depth: int
    condition: Condition | None  # on the branch that leads here
    attribute: str | None  # what it tests; None at a leaf


def conditions_by_node(tree: "Tree") -> list[tuple[Condition, ...]]:
    conditions: list[tuple[Condition, ...]] = [()]
    for node, index in enumerate(tree.nodes.attribute.tolist()):
        if index == LEAF:
            continue
        name, categories = tree.attributes[index][:2]
        so_far = {condition.attribute: condition for condition in conditions[node]}
        if categories is None:
            branches = _cut(so_far.get(name, Condition(name)), float(tree.nodes.threshold[node]))
        else:
            branches = [Condition(name, category) for category in categories]
        conditions.extend(tuple((so_far | {name: branch}).values()) for branch in branches)
    return conditions


def rule_at(tree: "Tree", node: int, conditions: tuple[Condition, ...]) -> Rule:
    return Rule(*_evidence(tree, node), conditions)


def draw(tree: "Tree", conditions: list[tuple[Condition, ...]]) -> list[DrawnNode]:
    drawn = []
    pending: list[tuple[int, DrawnNode | None]] = [(0, None)]
    while pending:
        node, parent = pending.pop()
        index = tree.nodes.attribute[node]
        tested = None if index == LEAF else tree.attributes[index].name
        if parent is None:
            parent = DrawnNode(*_evidence(tree, node), None, 0, None, tested)
            drawn.append(parent)
        elif tested != parent.attribute:
            branch = next(condition for condition in conditions[node] if condition.attribute == parent.attribute)
            parent = DrawnNode(*_evidence(tree, node), parent.node, parent.depth + 1, branch, tested)
            drawn.append(parent)
        first = int(tree.nodes.first_child[node])
        pending.extend((child, parent) for child in reversed(range(first, first + tree.nodes.branches[node])))
    return drawn


def _cut(interval: Condition, threshold: float) -> list[Condition]:
    at_most = threshold if interval.at_most is None else min(threshold, interval.at_most)
    above = threshold if interval.above is None else max(threshold, interval.above)
    return [replace(interval, at_most=at_most), replace(interval, above=above)]


def _evidence(tree: "Tree", node: int) -> tuple[int, Any, float, float, tuple[float, ...], float | None, bool]:
    speaker = node
    while tree.sizes[speaker] == 0:
        speaker = tree.parents[speaker]
    label = int(tree.nodes.counts[speaker].argmax())
    counts, size = tuple(tree.nodes.counts[node].tolist()), round(float(tree.sizes[node]), 6)
    return node, tree.classes[label], size, counts[label], counts, counts[label] / size if size else None, not size
