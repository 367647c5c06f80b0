import numpy as np
import pytest

from mining.engine.trust.bitsets import pack
from mining.engine.trust.changes import Side, differences
from mining.engine.trust.outcomes import Change, Rule, Standing
from tests.mining.engine.trust.fleets import habitual, independent, judge_of, plant, rules_of

CRANES = np.repeat(np.arange(300), 8)
SIDES = {"periods": np.arange(len(CRANES)) % 8 >= 4, "owners": CRANES >= 150, "a small owner": CRANES >= 285}
LATER = SIDES["periods"]
PAIR = Rule((0,), 1)


def changes(table, second, tested=None):
    judge = judge_of(table, CRANES, tested)

    def side(rows):
        alone = judge.among(pack(rows))
        return Side(pack(rows), [rule for rule in rules_of(table[rows]) if alone(rule).standing == Standing.TRUSTED])

    return {each.rule: each.change for each in differences(judge, side(~second), side(second))}


def fleet(before, after, rates=(0.25, 0.08, 0.2, 0.2)):
    random = np.random.default_rng(0)
    table = independent(random, CRANES, np.array(rates))
    plant(random, table, [0], 1, np.where(LATER, after, before))
    return table


@pytest.mark.slow
@pytest.mark.parametrize("draw", [independent, habitual])
@pytest.mark.parametrize("sides", SIDES)
def test_sides_that_are_alike_show_no_change_in_95_runs_of_100(sides, draw):
    changed = 0
    for random in map(np.random.default_rng, range(100)):
        table = draw(random, CRANES, np.full(8, 0.15))
        # The first hovers about the minimum confidence, so it is often on one side only.
        for cause, chance in {0: 0.53, 2: 0.7, 4: 0.9}.items():
            plant(random, table, [cause], cause + 1, chance)
        found = changes(table, SIDES[sides])
        assert found
        changed += set(found.values()) != {Change.UNCLEAR}
    assert changed <= 5


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [(0, 0.8, Change.NEW), (0.8, 0, Change.GONE), (0.65, 0.92, Change.STRONGER), (0.92, 0.65, Change.WEAKER)],
)
def test_a_real_change_is_named(before, after, change):
    assert changes(fleet(before, after), LATER)[PAIR] == change


def test_a_consequent_that_became_commoner_everywhere_makes_no_rule_stronger():
    table = fleet(0.65, 0.65)
    table[:, 1] |= LATER & (np.random.default_rng(1).random(len(CRANES)) < 0.5)
    assert changes(table, LATER)[PAIR] == Change.UNCLEAR


def counted(first, second):
    """Each side is the two-by-two cells of a pair. Every row is a crane of its own, and both sides trust the rule."""
    table = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]] * 2, [*first, *second], axis=0).astype(bool)
    later = np.arange(len(table)) >= sum(first)
    judge = judge_of(table, np.arange(len(table)), None)
    [difference] = differences(judge, Side(pack(~later), [PAIR]), Side(pack(later), [PAIR]))
    return difference


@pytest.mark.parametrize(
    ("first", "second"), [((95, 5, 500, 500), (96, 5, 50, 950)), ((27, 3, 500, 500), (30, 0, 10, 990))]
)
def test_a_rule_that_holds_about_as_often_is_not_stronger_because_its_consequent_became_rare(first, second):
    assert counted(first, second).change == counted(second, first).change == Change.UNCLEAR


def test_stronger_and_weaker_always_show_in_the_figures():
    random, labelled = np.random.default_rng(0), 0
    for _ in range(300):
        difference = counted(*(random.integers(1, 10 ** random.integers(1, 4, 4)) for _ in range(2)))
        if difference.change != Change.UNCLEAR:
            labelled += 1
            low, high = difference.tallies[:: 1 if difference.change == Change.STRONGER else -1]
            assert high.confidence - low.confidence >= 0.05
            assert high.confidence - high.rate_without > low.confidence - low.rate_without
    assert labelled > 30


def test_a_rule_that_slips_under_the_minimum_confidence_is_weaker_and_not_gone():
    assert changes(fleet(0.85, 0.5), LATER)[PAIR] == Change.WEAKER


def test_a_rule_whose_defects_have_stopped_is_gone():
    assert changes(fleet(0.8, 0.8) & ~LATER[:, None], LATER)[PAIR] == Change.GONE


def test_a_rule_whose_consequent_is_now_as_common_without_it_is_gone():
    table = fleet(0.7, 0.7)
    table[LATER, 1] = np.random.default_rng(1).random(LATER.sum()) < 0.72
    assert changes(table, LATER)[PAIR] == Change.GONE


def test_a_rule_whose_items_are_no_longer_tested_is_not_called_gone():
    tested = np.ones((len(CRANES), 4), bool)
    tested[LATER, 1] = False
    assert changes(fleet(0.8, 0.8) & tested, LATER, tested)[PAIR] == Change.UNTESTED
