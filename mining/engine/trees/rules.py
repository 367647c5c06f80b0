"""A tree as people read it: rules with merged intervals, and nodes to draw."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self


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

    def cut(self, threshold: float) -> list[Self]:
        """The two parts of this interval: up to the threshold, and above it."""
        at_most = threshold if self.at_most is None else min(threshold, self.at_most)
        above = threshold if self.above is None else max(threshold, self.above)
        return [replace(self, at_most=at_most), replace(self, above=above)]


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

    @property
    def outcome(self) -> str:
        """Such as "P1 (9/10)"."""
        return f"{self.label} ({round(self.correct, 2):.12g}/{round(self.count, 2):.12g})"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Rule(Evidence):
    conditions: tuple[Condition, ...]  # one for each attribute, in the order first tested

    @property
    def premise(self) -> str:
        return " and ".join(map(str, self.conditions))

    def __str__(self) -> str:
        return f"{self.premise} -> {self.outcome}".lstrip()


@dataclass(frozen=True)
class DrawnNode(Evidence):
    parent: int | None  # the `node` of its parent in the drawing
    depth: int
    condition: Condition | None  # on the branch that leads here
    attribute: str | None  # what it tests; None at a leaf
