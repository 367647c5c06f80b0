"""A model as diagnosis uses it: one rule for each leaf of a tree, and the range of readings that it has seen."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from inspections.brakelogs.channels import OTHER, channel
from inspections.brakelogs.limits import amount
from mining.brakes.diagnosis.faults import EITHER, NORMAL, fault_for
from qizhongjixie.messages import Message
from qizhongjixie.storable import Storable


class Condition(NamedTuple):
    feature: str
    above: float | None = None
    up_to: float | None = None

    def excludes(self, other: "Condition") -> bool:
        """Whether no reading can meet both."""
        return self.feature == other.feature and any(
            low.up_to is not None and high.above is not None and low.up_to <= high.above
            for low, high in ((self, other), (other, self))
        )

    def holds(self, values: Any, margin: float = 0.0) -> Any:
        """A gap meets no condition."""
        above = True if self.above is None else values > self.above + margin
        return above & (True if self.up_to is None else values <= self.up_to - margin)

    def breaches(self) -> list["Condition"]:
        """The one or two ways of not meeting it."""
        below = [] if self.above is None else [Condition(self.feature, up_to=self.above)]
        return below + ([] if self.up_to is None else [Condition(self.feature, above=self.up_to)])

    def describe(self) -> Message:
        found = channel(self.feature)
        above, up_to = (None if bound is None else amount(bound, found.unit) for bound in (self.above, self.up_to))
        if above and up_to:
            return Message("%(above)s < %(name)s ≤ %(up_to)s", above=above, name=found.name, up_to=up_to)
        return Message("%(name)s %(sign)s %(bound)s", name=found.name, sign=">" if above else "≤", bound=above or up_to)


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    label: str
    covered: float
    correct: float

    @property
    def confidence(self) -> float:
        return self.correct / self.covered if self.covered else 0.0

    def describe(self) -> Message:
        if not self.conditions:
            return Message("Any reading")
        return Message("%(name)s", name=[condition.describe() for condition in self.conditions])

    def to_json(self) -> dict[str, Any]:
        """As the command and the API give it."""
        return {
            "text": str(self.describe()),
            "conditions": [
                {"channel": feature.removeprefix(OTHER), "above": above, "at_most": up_to}
                for feature, above, up_to in self.conditions
            ],
            "fault": self.label,
            "count": self.covered,
            "correct": self.correct,
            "confidence": round(self.confidence, 4),
        }


# The conditions that show a fault, each the opposite of a healthy rule's: for F2 and F3, clearance > 1.96.
Signs = tuple[Condition, ...]


def _differences(rule: Rule, healthy: Rule) -> Signs:
    """The breaches of the healthy rule's conditions that every reading of this rule has."""
    return tuple(
        breach
        for condition in healthy.conditions
        for breach in condition.breaches()
        if any(mine.excludes(breach.breaches()[0]) for mine in rule.conditions)
    )


@dataclass(frozen=True)
class Rulebook(Storable):
    rules: tuple[Rule, ...]
    normal_labels: tuple[str, ...]  # empty where nobody has said which label is healthy
    ranges: dict[str, tuple[float, float]]  # by feature: beyond these, a reading is unlike any that the model knows
    nodes: int

    @cached_property
    def labels(self) -> list[str]:
        return sorted({rule.label for rule in self.rules})

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(condition.feature for rule in self.rules for condition in rule.conditions))

    def is_fault(self, rule: Rule) -> bool:
        """The paper's faults are faults even where no label is known to be healthy."""
        if self.normal_labels:
            return rule.label not in self.normal_labels
        return all(fault and fault.code != NORMAL for fault in map(fault_for, rule.label.split(EITHER)))

    @cached_property
    def healthy(self) -> list[Rule]:
        """The rules that give no fault, the commonest first."""
        return sorted((rule for rule in self.rules if not self.is_fault(rule)), key=lambda rule: -rule.covered)

    def signs(self, rule: Rule) -> Signs:
        """How a fault's readings differ from the commonest healthy ones."""
        return _differences(rule, self.healthy[0]) if self.healthy else rule.conditions

    def objections(self, rule: Rule) -> set[Signs]:
        """Why a fault's rule is not a healthy one: how it differs from each of those."""
        if rule not in self._objections:
            self._objections[rule] = {self.signs(rule), *(_differences(rule, other) for other in self.healthy)} - {()}
        return self._objections[rule]

    @cached_property
    def _objections(self) -> dict[Rule, set[Signs]]:
        return {}

    @cached_property
    def families(self) -> dict[Signs, list[Rule]]:
        """The faults' rules by their signs, the commonest first."""
        found = defaultdict(list)
        for rule in sorted(filter(self.is_fault, self.rules), key=lambda rule: -rule.covered):
            found[self.signs(rule)].append(rule)
        return dict(found)

    @cached_property
    def partial_rules(self) -> dict[tuple[Signs, str], Rule]:
        """Rules made of signs alone: one for each fault with those signs, and one (label "") for "any of them"."""
        found: dict[tuple[Signs, str], Rule] = {}
        for signs, family in self.families.items():
            labels = sorted({rule.label for rule in family})
            found |= {(signs, label): Rule(signs, label or EITHER.join(labels), 0, 0) for label in [*labels, ""]}
        return found

    @cached_property
    def all_rules(self) -> tuple[Rule, ...]:
        """What the numbers in `Verdicts.rules` index: the tree's rules, and then the partial ones."""
        return (*self.rules, *self.partial_rules.values())


VENTED_UP_TO = 0.32  # MPa
_WIDE, _USUAL = Condition("clearance", above=1.96), Condition("clearance", 1.07, 1.96)
_HOLDS = Condition("residual_pressure", VENTED_UP_TO, 0.51)

# The paper's Table 8, with Table 9's test of 100 readings for each fault. It does not publish the range of its
# readings, so these are what a disc brake can plausibly read.
LABORATORY = Rulebook(
    rules=(
        Rule((Condition("clearance", up_to=1.07),), "F1", 100, 97),
        Rule((_WIDE, Condition("contact_area", up_to=62)), "F2", 100, 98),
        Rule((_WIDE, Condition("contact_area", above=62)), "F3", 100, 92),
        Rule((_USUAL, Condition("residual_pressure", up_to=VENTED_UP_TO)), "F4", 100, 96),
        Rule((_USUAL, Condition("residual_pressure", above=0.51)), "F5", 100, 94),
        Rule((_USUAL, _HOLDS, Condition("runout", above=0.53)), "F6", 100, 99),
        Rule((_USUAL, _HOLDS, Condition("runout", up_to=0.53)), NORMAL, 100, 100),
    ),
    normal_labels=(NORMAL,),
    ranges={"clearance": (0, 5), "residual_pressure": (0, 2), "contact_area": (0, 100), "runout": (0, 3)},
    nodes=11,
)
