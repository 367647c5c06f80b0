"""The likely verdict for one inspection's findings, and the path that leads to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from inspections.items import FoundItem
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE, RARE_FAULT
from mining.preprocessing.options import Level
from mining.trees.cautions import Cause, Caution, Step, cautions_for
from mining.trees.hazards import catalogue_hazards
from mining.trees.models import FOUND, NOT_FOUND, DecisionRule, TreeRun
from qizhongjixie.messages import Message, Refusal

# For a fault that the tree has never seen: a value by attribute, and a column by item.
OTHER_FAULT = "(other)"
YES_OR_NO = [NOT_FOUND, FOUND]


@dataclass(frozen=True)
class Prediction:
    """`verdict` is None, with no probabilities, if there are too few similar cases or a caution withholds it."""

    cautions: list[Caution]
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

    items = known_items(run)
    values = _checked(run, findings, items)
    tree = Tree.from_json(run.tree)
    found = tree.classify(pd.DataFrame({name: pd.Categorical([value]) for name, value in values.items()}, index=[0]))
    path, is_blend = _path(tree.rule(found.leaf[0]).conditions, values), bool(found.met_gap[0])
    rule = None if found.met_unseen[0] else run.rules.filter(leaf=found.leaf[0]).first()
    verdict, probabilities = None, {}
    if rule and not rule.is_thin:
        shares = found.probabilities[0].tolist() if is_blend else [n / rule.cases for n in rule.outcome_counts]
        verdict = str(found.labels[0]) if is_blend else rule.outcome
        probabilities = dict(zip(run.outcomes, shares, strict=True))

    steps = [Step(name, value) for name, value in values.items()]
    defects = [step for step in steps if step.is_defect]
    hazards = [step for step in defects if (item := items.get(item_key(step))) and item.major_hazard]
    asked = set(run.inputs["tested"]) if is_blend else {step.column for step in path}
    cautions = list(cautions_for(run, verdict, findings=steps, path=path, hazards=hazards, asked=asked))
    withholding = {caution.cause for caution in cautions if caution.withholds_verdict}
    # If the verdict is withheld, show the rule only when its cases have the same hazard and a mild verdict.
    has_like_cases = withholding <= {Cause.MILD_FOR_HAZARD} and not is_blend
    return Prediction(
        cautions=cautions,
        verdict=None if withholding else verdict,
        probabilities={} if withholding else probabilities,
        path=path,
        rule=rule if has_like_cases else None,
        is_blend=is_blend,
        unasked=[step for step in defects if step.column not in asked],
        major_hazards=list(map(item_key, hazards)),
    )


def known_items(run: TreeRun) -> dict[str, FoundItem]:
    """The tree's items plus every major hazard, since a user may enter one that the tree never saw."""
    return run.items | catalogue_hazards()


def questions(run: TreeRun, items: Mapping[str, FoundItem]) -> dict[str, list[str]]:
    """The tree's columns and values, plus missing major hazards. A hazard with no column gets a yes/no one."""
    columns = {name: list(values) for name, values in run.inputs["columns"]}
    by_item = run.level == Level.ITEM
    for key, item in items.items():
        if not item.major_hazard:
            continue
        if by_item or item.attribute not in columns:
            columns.setdefault(key, YES_OR_NO)
        elif key not in columns[item.attribute]:
            columns[item.attribute].append(key)
    return columns | ({OTHER_FAULT: YES_OR_NO} if by_item else {})


def item_key(defect: Step) -> str:
    return defect.column if defect.value == FOUND else str(defect.value)


def _path(conditions: Iterable[Any], values: Mapping[str, str | None]) -> list[Step]:
    path = []
    for condition in conditions:
        path.append(Step(condition.attribute, values[condition.attribute]))
        if condition.category != path[-1].value:
            break
    return path


def _checked(run: TreeRun, findings: Mapping[str, Any], items: Mapping[str, FoundItem]) -> dict[str, str | None]:
    """A value for every column. An item that the catalogue lacks may go by its own name."""
    keys = {item.plain_key: key for key, item in items.items()}
    known = questions(run, items)
    values: dict[str, str | None] = {name: NOT_FOUND if FOUND in known[name] else NO_FAULT for name in known}
    for name, value in findings.items():
        column = name if name in known else keys.get(name, "")
        if column not in known:
            raise Refusal(Message("This tree has no column named %(column)s.", column=name))
        always = YES_OR_NO if FOUND in known[column] else (None, NO_FAULT, NOT_APPLICABLE, RARE_FAULT, OTHER_FAULT)
        values[column] = value if value in always or value in known[column] else keys.get(str(value), "")
        if values[column] not in (*always, *known[column]):
            raise Refusal(Message("This tree knows no value %(value)s of %(column)s.", value=value, column=name))
    return values
