"""Comparing the rules of two periods, or of two groups."""

from typing import Any

import numpy as np

from mining.associations.building import judge_all, rule_key
from mining.associations.models import KEPT, AssociationRun, Comparison
from mining.associations.search import Search, as_tuples
from mining.engine.trust.bitsets import pack
from mining.engine.trust.changes import Difference, Side, differences
from mining.engine.trust.judging import Judge
from mining.engine.trust.outcomes import Change, Rule, Standing
from mining.fingerprints import fingerprint_of
from mining.preprocessing.tables import Tables
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal


def compare(
    run: AssociationRun, by: str, first: Any, second: Any, user: User | None = None, progress: Progress = SILENT
) -> Comparison:
    """Mine each side by itself with the run's settings. The sides are given as `Comparison` stores them."""
    fingerprint = fingerprint_of(run.fingerprint, by, first, second)
    if existing := Comparison.objects.filter(fingerprint=fingerprint).first():
        return existing

    search = Search(run.dataset.tables(), run.settings)
    sides = _sides(search.tables, by, first, second)
    result = {
        "run": run,
        "user": user,
        "by": by,
        "first": first,
        "second": second,
        "first_inspections": int(sides[0].sum()),
        "second_inspections": int(sides[1].sum()),
        "differences": _differences(search, sides, progress),
    }
    with progress.publishing():
        comparison, created = Comparison.objects.get_or_create(fingerprint=fingerprint, defaults=result)
        if created:
            summary = Message("Made a comparison in association run %(number)s", number=run.pk)
            audit.record(user, "comparison.create", summary, after={"by": by, "first": first, "second": second})
    return comparison


def _sides(tables: Tables, by: str, first: Any, second: Any) -> list[np.ndarray]:
    if by == Comparison.By.PERIOD:
        periods = np.array([first, second], dtype="datetime64[D]")
        sides = [(tables.dates >= start) & (tables.dates <= end) for start, end in periods]
    else:
        groups = tables.groups(by.removeprefix(KEPT))
        chosen = groups.named(second)
        other = groups.named(first) if first else groups.stated & ~chosen
        # An inspection that both inspectors signed says nothing of how they differ.
        sides = [other & ~chosen, chosen & ~other]
    if not all(side.any() for side in sides):
        raise Refusal(Message("One of the two sides has no inspections, so there is nothing to compare."))
    if (sides[0] & sides[1]).any():
        raise Refusal(Message("The two sides must not share any inspection."))
    return sides


def _differences(search: Search, sides: list[np.ndarray], progress: Progress) -> list[dict[str, Any]]:
    mining = progress.part(0, 0.2, Message("Finding frequent itemsets and rules"))
    found = [as_tuples(search.rules(mining, np.flatnonzero(side))) for side in sides]
    judge = search.judge(found[0] + found[1])
    testing = progress.part(0.2, 0.8, Message("Testing each rule"))
    first, second = (
        _trusted_side(judge, pack(side[search.by_crane]), rules, testing.part(start, start + 0.5))
        for side, rules, start in zip(sides, found, (0, 0.5), strict=True)
    )
    comparing = progress.part(0.8, 1)
    changes: list[Difference] = []
    for difference in differences(judge, first, second):
        comparing(len(changes) / (len(first.rules) + len(second.rules)))
        changes.append(difference)
    changes.sort(key=lambda each: (list(Change).index(each.change), -sum(tally.excess for tally in each.tallies)))
    return [
        {
            "key": rule_key(search.settings.level, [search.keys[item] for item in each.rule.items]),
            "items": [list(search.items[item]) for item in each.rule.items],
            "change": each.change.value,
            "tallies": [list(tally) for tally in each.tallies],
            "trusted": list(each.trusted),
        }
        for each in changes
    ]


def _trusted_side(judge: Judge, rows: np.ndarray, rules: list[Rule], progress: Progress) -> Side:
    judged = zip(rules, judge_all(judge.among(rows), rules, progress), strict=True)
    return Side(rows, [rule for rule, judgement in judged if judgement.standing == Standing.TRUSTED])
