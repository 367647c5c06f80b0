"""How rules differ between two sets of rows. A difference that chance could give is never called a change."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mining.engine.trust.contrast import Contrast
from mining.engine.trust.judging import Judge
from mining.engine.trust.outcomes import SIGNIFICANCE, Change, Rule, Tally

# Three rates, each in two directions.
TESTS_OF_A_RULE = 6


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


def differences(judge: Judge, first: Side, second: Side) -> Iterator[Difference]:
    """For each rule of either side, how the second differs from the first."""
    in_first, in_second = set(first.rules), set(second.rules)
    rules = sorted(in_first | in_second)
    limit = math.log(SIGNIFICANCE / (TESTS_OF_A_RULE * max(len(rules), 1)))
    for rule in rules:
        link = judge.contrast(rule)
        tallies = link.among(first.rows).tally(), link.among(second.rows).tally()
        trusted = rule in in_first, rule in in_second
        if not all(counts.total for counts in tallies):
            change = Change.UNTESTED
        elif trusted[1] and _gains(link, first.rows, second.rows, limit, trusted_before=trusted[0]):
            change = Change.STRONGER if trusted[0] else Change.NEW
        elif trusted[0] and _gains(link, second.rows, first.rows, limit, trusted_before=trusted[1]):
            change = Change.WEAKER if trusted[1] else Change.GONE
        else:
            change = Change.UNCLEAR
        yield Difference(rule, change, tallies, trusted)


def _gains(link: Contrast, before: np.ndarray, after: np.ndarray, limit: float, *, trusted_before: bool) -> bool:
    """Whether a rule that is trusted in the rows `after` is significantly more of a pattern there."""
    counted = link.rows & (before | after)

    def higher(side: np.ndarray, rows: np.ndarray, having: np.ndarray) -> bool:
        return Contrast(rows, side, having, link.cranes).log_p() <= limit

    gap_before, gap_after = _gap(link.among(before).tally()), _gap(link.among(after).tally())
    # A consequent that has simply become commoner raises the confidence, but not the gap.
    if gap_after > gap_before and higher(after, counted & link.left, link.right):
        return True
    if trusted_before:
        return False
    stands_out_now = gap_after > 2 * gap_before and higher(before, counted & ~link.left, link.right)
    return stands_out_now or higher(after, counted, link.left & link.right)


def _gap(counts: Tally) -> float:
    """How much the antecedent raises the rate of the consequent."""
    if counts.confidence is None or counts.rate_without is None:
        return 0.0
    return counts.confidence - counts.rate_without
