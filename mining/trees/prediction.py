"""The likely verdict for one inspection's findings, and the path that leads to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mining.preprocessing.models import NO_FAULT, NOT_APPLICABLE, RARE_FAULT
from mining.preprocessing.options import Level
from mining.trees.models import CLEAN, FOUND, NOT_FOUND, DecisionRule, TreeRun
from qizhongjixie.messages import Message, Refusal

# By attribute, the value for a fault that the tree has never seen.
OTHER_FAULT = "(other)"


@dataclass(frozen=True)
class Step:
    column: str
    # What the inspection has; None if it was not tested.
    value: str | None


@dataclass(frozen=True)
class Prediction:
    """`verdict` is None where the tree has too few like cases to say. `probabilities` is then empty."""

    verdict: str | None
    probabilities: dict[str, float]
    # It ends early at a value that is missing, or that the tree has never seen.
    path: list[Step]
    # The rule whose conditions the inspection meets, if any inspection ever has.
    rule: DecisionRule | None
    # Something on the path was not tested, so the probabilities blend all the branches that it could have taken.
    is_blend: bool
    # The defects that the path does not ask about, and the keys of those that are major hazards.
    unasked: list[Step]
    major_hazards: list[str]


def predict(run: TreeRun, findings: Mapping[str, str | None]) -> Prediction:
    """`findings` has columns and values as the rules name them. A column that it leaves out has no defect.

    By attribute, a value is an item, "ok", "n/a", "(other)" or None for not tested. By item, it is "yes" or "no".
    """
    import pandas as pd

    from mining.engine.trees import Tree

    values = _checked(run, findings)
    tree = Tree.from_json(run.tree)
    found = tree.classify(pd.DataFrame({name: pd.Categorical([value]) for name, value in values.items()}, index=[0]))
    path, is_blend = _path(tree.rule(found.leaf[0]).conditions, values), bool(found.met_gap[0])
    defects = [Step(name, value) for name, value in values.items() if value and value not in CLEAN]
    hazards = _major_hazards(run, defects)

    # A hazard is often too rare for the tree to ask about, and would then get the verdict of cranes without it.
    overlooks_hazards = bool(hazards) and hazards.keys().isdisjoint(path)
    rule = None if found.met_unseen[0] or overlooks_hazards else run.rules.filter(leaf=found.leaf[0]).first()
    verdict, probabilities = None, {}
    if rule and not rule.is_thin:
        shares = found.probabilities[0].tolist() if is_blend else [n / rule.cases for n in rule.outcome_counts]
        verdict = str(found.labels[0]) if is_blend else rule.outcome
        probabilities = dict(zip(run.outcomes, shares, strict=True))

    asked = set(run.inputs["tested"]) if is_blend else {step.column for step in path}
    return Prediction(
        verdict=verdict,
        probabilities=probabilities,
        path=path,
        rule=None if is_blend else rule,
        is_blend=is_blend,
        unasked=[step for step in defects if step.column not in asked],
        major_hazards=list(hazards.values()),
    )


def _path(conditions: Iterable[Any], values: Mapping[str, str | None]) -> list[Step]:
    path = []
    for condition in conditions:
        path.append(Step(condition.attribute, values[condition.attribute]))
        if condition.category != path[-1].value:
            break
    return path


def _major_hazards(run: TreeRun, defects: list[Step]) -> dict[Step, str]:
    """The defects that are major hazards, each with its item's key."""
    keys = {step: step.column if run.level == Level.ITEM else str(step.value) for step in defects}
    return {step: key for step, key in keys.items() if key in run.items and run.items[key].major_hazard}


def _checked(run: TreeRun, findings: Mapping[str, Any]) -> dict[str, str | None]:
    """A value for every column. An item that the catalogue lacks may go by its own name."""
    keys = {item.plain_key: key for key, item in run.items.items()}
    by_item = run.level == Level.ITEM
    known = dict(run.inputs["columns"])
    always = (FOUND, NOT_FOUND) if by_item else (None, NO_FAULT, NOT_APPLICABLE, RARE_FAULT, OTHER_FAULT)
    values: dict[str, str | None] = dict.fromkeys(known, NOT_FOUND if by_item else NO_FAULT)
    for name, value in findings.items():
        column = name if name in known else keys.get(name, "")
        if column not in known:
            raise Refusal(Message("This tree has no column named %(column)s.", column=name))
        values[column] = value if value in always or value in known[column] else keys.get(str(value), "")
        if values[column] not in (*always, *known[column]):
            raise Refusal(Message("This tree knows no value %(value)s of %(column)s.", value=value, column=name))
    return values
