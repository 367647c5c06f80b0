"""Mines a dataset and judges each rule, without storing anything."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from inspections.items import FoundItem
from inspections.keys import key_of
from mining.associations.evidence import COMMON_ITEMS, gather_evidence
from mining.associations.models import joined_keys
from mining.associations.search import GROUPINGS, Search, as_tuples
from mining.engine.rules import Rules
from mining.engine.trust.judging import Judge, Judgement
from mining.engine.trust.outcomes import Rule, Standing
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message


class Mined(NamedTuple):
    """`rules` has a column for each field of `AssociationRule`."""

    itemsets: int
    rules: dict[str, Any]
    standings: dict[str, int]
    items: list[FoundItem]
    evidence: dict[str, np.ndarray]


def build(search: Search, progress: Progress) -> Mined:
    found = search.rules(progress.part(0, 0.15, Message("Finding frequent itemsets and rules")))
    rules = as_tuples(found)
    testing = progress.part(0.15, 0.9, Message("Testing each rule"))
    judgements = judge_all(search.judge(rules), rules, testing)

    counts = search.table.sum(axis=0)
    common = [item for item in np.argsort(-counts, kind="stable")[:COMMON_ITEMS].tolist() if counts[item]]
    kept = sorted({item for rule in rules for item in rule.items}.union(common))
    return Mined(
        len(found.itemsets),
        _rule_columns(search, found, rules, judgements),
        Counter(judgement.standing.value for judgement in judgements),
        [search.items[item] for item in kept],
        gather_evidence(search.tables, search.columns(kept)),
    )


def judge_all(judge: Judge, rules: Sequence[Rule], progress: Progress) -> list[Judgement]:
    judgements = []
    for done, rule in enumerate(rules):
        progress(done / len(rules))
        judgements.append(judge(rule))
    return judgements


def rule_key(level: str, keys: Sequence[str]) -> int:
    """A stable id for the rule with these item keys, the consequent last."""
    return key_of(level, *sorted(keys[:-1]), keys[-1])


def _rule_columns(search: Search, found: Rules, rules: list[Rule], judgements: list[Judgement]) -> dict[str, Any]:
    def keys(items: Sequence[int]) -> list[str]:
        return [search.keys[item] for item in items]

    def rank(position: int) -> tuple:
        judgement, names = judgements[position], keys(rules[position].items)
        # A → B and B → A are equally strong, so keep them together, the more confident first.
        ties = sorted(names), judgement.tally.antecedent, names[-1]
        return list(Standing).index(judgement.standing), -judgement.strength, *ties

    order = sorted(range(len(rules)), key=rank)
    found, rules = found[np.array(order, dtype=np.intp)], [rules[position] for position in order]
    judgements = [judgements[position] for position in order]
    tallies = [judgement.tally for judgement in judgements]
    return {
        "number": range(1, len(rules) + 1),
        "key": [rule_key(search.settings.level, keys(rule.items)) for rule in rules],
        "antecedents": [joined_keys(keys(rule.antecedents)) for rule in rules],
        "consequent": keys([rule.consequent for rule in rules]),
        "length": [len(rule.items) for rule in rules],
        "count": found.counts.both,
        "antecedent_count": found.counts.antecedent,
        "consequent_count": found.counts.consequent,
        "support": found.support,
        "confidence": found.confidence,
        "lift": found.lift,
        "tested": [tally.total for tally in tallies],
        "tested_antecedent": [tally.antecedent for tally in tallies],
        "tested_consequent": [tally.consequent for tally in tallies],
        "tested_confidence": [tally.confidence for tally in tallies],
        "tested_lift": [tally.lift for tally in tallies],
        "standing": [judgement.standing.value for judgement in judgements],
        "p_value": [judgement.p_value for judgement in judgements],
        "shorter": [joined_keys(keys(judgement.shorter)) for judgement in judgements],
        "within_type": [str(judgement.within.get("equipment_type", "")) for judgement in judgements],
        "within_owner": [str(judgement.within.get("owner", "")) for judgement in judgements],
        "within_groups": [
            json.dumps({name: within for name, within in judgement.within.items() if name not in GROUPINGS})
            for judgement in judgements
        ],
    }
