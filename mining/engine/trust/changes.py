"""How rules differ between two sets of rows. A difference that chance could give is never called a change."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mining.engine.trust.contrast import Contrast
from mining.engine.trust.judging import Judge
from mining.engine.trust.outcomes import Change, Rule, Tally

# Stricter than a rule's own test, as a rule is picked on the side where chance favoured it.
FALSE_CHANGES = 0.01
# How marked it is and how common, each in two directions.
TESTS_OF_A_RULE = 4
# With enough rows any difference is significant, so a measure must also move by this much.
LEAST_CHANGE = 0.05


class Side(NamedTuple):
    """`rows` are bits, and `rules` are those that reach the thresholds and are trusted in these rows alone."""

    rows: np.ndarray
    rules: list[Rule]


class Difference(NamedTuple):
    """`trusted` says on which of the two sides the rule reaches the thresholds and is trusted."""

    rule: Rule
    change: Change
    tallies: tuple[Tally, Tally]
    trusted: tuple[bool, bool]


class _Measure(NamedTuple):
    """`shown` is the plain figure that a reader sees, or None for want of rows. The rest is for testing it."""

    shown: float | None
    estimate: float
    variance: float

    def exceeds(self, other: "_Measure", level: float, times: int = 1) -> bool:
        """Whether it is larger than `other`, both in the figure shown and beyond chance."""
        if self.shown is None or other.shown is None:
            return False
        margin = -NormalDist().inv_cdf(level) * math.sqrt(self.variance + other.variance)
        is_plain = self.shown >= max(other.shown + LEAST_CHANGE, other.shown * times)
        return is_plain and self.estimate - other.estimate > margin


class _View(NamedTuple):
    """A rule on one side. The gap is how much the antecedent raises the rate of the consequent."""

    rows: np.ndarray
    tally: Tally
    trusted: bool
    confidence: _Measure
    gap: _Measure


def differences(judge: Judge, first: Side, second: Side) -> Iterator[Difference]:
    """For each rule of either side, how the second differs from the first."""
    in_first, in_second = set(first.rules), set(second.rules)
    rules = sorted(in_first | in_second)
    level = FALSE_CHANGES / (TESTS_OF_A_RULE * max(len(rules), 1))
    for rule in rules:
        link = judge.contrast(rule)
        tallies = link.among(first.rows).tally(), link.among(second.rows).tally()
        trusted = rule in in_first, rule in in_second
        change = Change.UNTESTED
        if all(counts.total for counts in tallies):
            change = _change(link, _view(link, first.rows, trusted[0]), _view(link, second.rows, trusted[1]), level)
        yield Difference(rule, change, tallies, trusted)


def _view(link: Contrast, rows: np.ndarray, trusted: bool) -> _View:
    """Uses Agresti and Caffo's method: add a success and a failure to each rate, so that few rows prove little."""
    here = link.among(rows)
    counts, effect = here.tally(), here.design_effect()
    sizes = np.array([counts.antecedent, counts.others]) / effect + 2
    rates = (np.array([counts.both, counts.consequent - counts.both]) / effect + 1) / sizes
    variances = rates * (1 - rates) / sizes
    gap = None if counts.confidence is None or counts.rate_without is None else counts.confidence - counts.rate_without
    confidence = _Measure(counts.confidence, rates[0], variances[0])
    return _View(rows, counts, trusted, confidence, _Measure(gap, rates[0] - rates[1], variances.sum()))


def _change(link: Contrast, first: _View, second: _View, level: float) -> Change:
    def commoner(one: _View, other: _View) -> bool:
        if one.tally.both * other.tally.total < 2 * other.tally.both * one.tally.total:
            return False
        whole_rule = Contrast(link.rows & (one.rows | other.rows), one.rows, link.left & link.right, link.cranes)
        return whole_rule.log_p() <= math.log(level)

    def only_in(one: _View, other: _View) -> bool:
        # Missing a threshold is not enough: the rule must be half as marked, or half as common, on the other side.
        return not other.trusted and (one.gap.exceeds(other.gap, level, times=2) or commoner(one, other))

    def stronger(one: _View, other: _View) -> bool:
        # A consequent that became commoner or rarer everywhere moves only one of the two.
        return one.confidence.exceeds(other.confidence, level) and one.gap.exceeds(other.gap, level)

    if only_in(second, first):
        return Change.NEW
    if only_in(first, second):
        return Change.GONE
    if stronger(second, first):
        return Change.STRONGER
    return Change.WEAKER if stronger(first, second) else Change.UNCLEAR
