"""Mining a stored run again with mlxtend, which shares no code with the engine."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth

from mining.associations.models import AssociationRun, split_keys
from mining.associations.options import Settings
from mining.engine.thresholds import minimum_count

# A rule's antecedent keys and consequent key.
Sides = tuple[frozenset[str], str]
# mlxtend divides two rounded shares, so it is asked for a little less, and its rules are then judged by their counts.
SLACK = 1e-9


class Figures(NamedTuple):
    count: int  # type: ignore[assignment]
    antecedent_count: int
    consequent_count: int
    tested: int
    tested_antecedent: int
    tested_consequent: int
    support: float
    confidence: float
    lift: float


class Verification(NamedTuple):
    """mlxtend's numbers of itemsets and rules, and each rule on which it disagrees with the stored run."""

    itemsets: int
    rules: int
    missing: list[Sides]
    surplus: list[Sides]
    different: list[Sides]
    agrees: bool


def verify(run: AssociationRun) -> Verification:
    itemsets, theirs = _mine_with_mlxtend(run)
    stored = run.rules.values_list("antecedents", "consequent", *Figures._fields)
    ours = {(frozenset(split_keys(left)), right): figures for left, right, *figures in stored}
    missing, surplus = [rule for rule in theirs if rule not in ours], [rule for rule in ours if rule not in theirs]
    different = [rule for rule in ours if rule in theirs and not np.allclose(ours[rule], [*theirs[rule]], 1e-10, 0)]
    agrees = itemsets == run.itemsets and not (missing or surplus or different)
    return Verification(itemsets, len(theirs), missing, surplus, different, agrees)


def _mine_with_mlxtend(run: AssociationRun) -> tuple[int, dict[Sides, Figures]]:
    tables, settings = run.dataset.tables(), run.settings
    total, least = len(tables), minimum_count(settings.min_support, len(tables))
    frequent = np.flatnonzero(tables.boolean(run.level).sum(axis=0) >= least).tolist()
    if not frequent:
        return 0, {}
    keys = [item.key for item in tables.columns(run.level)]
    found = pd.DataFrame(tables.defects(run.level, frequent), columns=[keys[item] for item in frequent])
    tested = pd.DataFrame(tables.tested(run.level, frequent), columns=found.columns)

    itemsets = fpgrowth(found, (least - 0.5) / total, use_colnames=True, max_len=settings.max_len)
    shares = ["support", "antecedent support", "consequent support"]
    measures = [*shares, "confidence", "lift"]
    rules = association_rules(itemsets, total, min_threshold=settings.min_confidence - SLACK, return_metrics=measures)
    figures = {}
    for rule in rules.to_dict("records"):
        left, (right, *further) = rule["antecedents"], rule["consequents"]
        counts = [round(rule[share] * total) for share in shares]
        if not further and counts[0] / counts[1] >= settings.min_confidence and _is_allowed(left, right, settings):
            rows = tested[[*left, right]].all(axis=1)
            of_tested = rows.sum(), (rows & found[list(left)].all(axis=1)).sum(), (rows & found[right]).sum()
            figures[left, right] = Figures(*counts, *of_tested, rule["support"], rule["confidence"], rule["lift"])  # type: ignore[call-arg]
    return len(itemsets), figures


def _is_allowed(left: frozenset[str], right: str, settings: Settings) -> bool:
    return left.issubset(settings.antecedents or left) and right in (settings.consequents or [right])
