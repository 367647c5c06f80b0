"""What the charts of a run and of a rule draw. static/js/associations-charts.js lays out and links a run's."""

from bisect import bisect
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext

from mining.associations.evidence import COMMON_ITEMS, load_evidence
from mining.associations.models import AssociationRule, AssociationRun, split_keys
from mining.associations.sentences import sentence
from mining.engine.trust.bitsets import size
from mining.engine.trust.outcomes import Rule, Standing, Tally
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.version_cache import remembered

# A cell's shade is the step that its rate, less the overall rate, falls in: -1 is well below, and 0 about the same.
SHADE_STEPS = (-0.15, 0.05, 0.15, 0.3, 0.5)
FEWEST_SHADED = 10


def heat_map(run: AssociationRun) -> list[dict[str, Any]]:
    """For each pair of the commonest items, how often the second was found where the first was."""
    rates, pairs = remembered("pairs of runs", None, run.evidence.name, lambda: _pairs(run), most=10)
    items = list(run.items.values())

    def cell(left: int, right: int) -> dict[str, Any] | None:
        tally = pairs.get((left, right))
        if not tally or not tally.antecedent:
            return None
        share = percent(tally.confidence)
        text = gettext("%(both)s of %(total)s inspections (%(share)s); %(base)s overall") % {
            "both": count(tally.both),
            "total": count(tally.antecedent),
            "share": share,
            "base": percent(tally.base_rate),
        }
        excess = tally.both / tally.antecedent - (tally.base_rate or 0)
        shade = bisect(SHADE_STEPS, excess) - 1 if tally.antecedent >= FEWEST_SHADED else 0
        return {"key": items[right].key, "label": share, "shade": shade, "text": text}

    return [
        {
            "item": items[left],
            "key": items[left].key,
            "name": items[left].name,
            "rate": rate,
            "cells": [cell(left, right) for right in rates],
        }
        for left, rate in rates.items()
    ]


def _pairs(run: AssociationRun) -> tuple[dict[int, float], dict[tuple[int, ...], Tally]]:
    columns = load_evidence(run.evidence.name).columns
    common = sorted(sorted(columns.found, key=lambda item: -size(columns.found[item]))[:COMMON_ITEMS])
    rates = {item: size(columns.found[item]) / size(columns.tested[item]) for item in common}
    return rates, {pair: columns.tally(Rule(pair[:1], pair[1])) for pair in permutations(common, 2)}


def rule_points(rules: Sequence[AssociationRule]) -> list[dict[str, Any]]:
    return [
        {
            "left": split_keys(rule.antecedents),
            "right": rule.consequent,
            "support": rule.support * 100,
            "confidence": rule.tested_confidence * 100,
            "trusted": rule.standing == Standing.TRUSTED,
            "text": sentence(rule),
            "number": rule.number,
        }
        for rule in rules
    ]


def trend(years: list[tuple[str, Tally]], antecedent: str) -> dict[str, Any]:
    """An ECharts option: the rule's confidence in each year, beside the consequent's rate without the antecedent."""

    def line(name: str, shares: list[float | None], **style: Any) -> dict[str, Any]:
        values = [None if share is None else round(share * 100, 1) for share in shares]
        return {"name": name, "type": "line", "data": values, "symbolSize": 8, **style}

    return {
        "grid": {"left": 48, "right": 16, "top": 40, "bottom": 28},
        "legend": {"top": 0},
        "tooltip": {"trigger": "axis"},
        "xAxis": {"type": "category", "data": [year for year, _ in years]},
        "yAxis": {"type": "value", "min": 0, "max": 100, "axisLabel": {"formatter": "{value}%"}},
        "series": [
            line(
                gettext("With %(defects)s") % {"defects": Truncator(antecedent).chars(32)},
                [tally.confidence for _, tally in years],
            ),
            line(
                gettext("Without it"),
                [tally.rate_without for _, tally in years],
                symbol="rect",
                lineStyle={"type": "dashed"},
            ),
        ],
    }
