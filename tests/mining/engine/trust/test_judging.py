from collections import Counter

import numpy as np
import pytest
from scipy.stats import fisher_exact

from mining.engine.trust.judging import SearchSpace, log_correction
from mining.engine.trust.outcomes import Rule, Standing, Within
from tests.mining.engine.trust.fleets import habitual, independent, judge_of, lingering, plant, shown

FLEETS = {
    "small": np.repeat(np.arange(80), 3),
    "large": np.repeat(np.arange(300), 8),
    "few cranes, seen monthly": np.repeat(np.arange(8), 50),
    "a few cranes have most rows": np.repeat(np.arange(205), [60] * 5 + [1] * 200),
}
PAIR = Rule((0,), 1)


def seeds(count):
    return map(np.random.default_rng, range(count))


def unchanging(random, cranes, rates):
    return habitual(random, cranes, rates, habit=1)


@pytest.mark.slow
@pytest.mark.parametrize("draw", [independent, habitual, unchanging, lingering])
@pytest.mark.parametrize("fleet", FLEETS)
def test_independent_columns_show_nothing_in_95_runs_of_100(fleet, draw):
    cranes = FLEETS[fleet]
    # Low thresholds, so that it is the test and not they that keeps the rules out.
    tables = (draw(random, cranes, random.uniform(0.08, 0.5, 10)) for random in seeds(100))
    assert sum(bool(shown(table, cranes, support=0.04, confidence=0.3, max_len=3)) for table in tables) <= 5


def test_counting_repeat_inspections_as_independent_would_show_false_rules():
    cranes = np.repeat(np.arange(60), 8)
    tables = [habitual(random, cranes, np.full(10, 0.45)) for random in seeds(20)]
    assert sum(bool(shown(table, np.arange(len(cranes)), max_len=2)) for table in tables) >= 10
    assert not any(shown(table, cranes, max_len=2) for table in tables)


@pytest.mark.parametrize(("fleet", "draw"), [("small", independent), ("large", independent), ("large", habitual)])
def test_a_planted_pair_is_shown_and_no_rule_that_adds_a_chance_item(fleet, draw):
    cranes, exact = FLEETS[fleet], 0
    for random in seeds(100):
        table = draw(random, cranes, np.array([0.25, 0.1, *[0.35] * 8]))
        plant(random, table, [0], 1, 0.8)
        exact += shown(table, cranes, support=0.02) - {Rule((1,), 0)} == {PAIR}
    assert exact >= 95


def test_a_pattern_that_needs_two_defects_is_found():
    random, cranes = np.random.default_rng(0), FLEETS["large"]
    table = habitual(random, cranes, np.array([0.35, 0.35, *[0.1] * 8]), habit=0.5)
    plant(random, table, [0, 1], 2, 0.85)
    assert Rule((0, 1), 2) in shown(table, cranes)


def test_a_longer_rule_names_the_shorter_one_that_it_adds_nothing_to():
    random, cranes = np.random.default_rng(0), FLEETS["large"]
    table = independent(random, cranes, np.full(3, 0.3))
    plant(random, table, [2], 1, 0.8)
    judgement = judge_of(table, cranes)(Rule((0, 2), 1))
    assert (judgement.standing, judgement.shorter) == (Standing.ADDS_NOTHING, (2,))


def test_two_cranes_that_always_have_both_defects_make_no_rule():
    cranes = np.repeat(np.arange(40), 10)
    table = np.repeat((cranes < 2)[:, None], 2, axis=1)
    assert judge_of(np.pad(table, [(0, 0), (0, 8)]), cranes)(PAIR).standing == Standing.REPEATS


def test_one_crane_makes_no_rule_about_a_fleet():
    table = np.repeat((np.arange(100) % 2 == 0)[:, None], 2, axis=1)
    assert judge_of(table, np.zeros(100))(PAIR).standing == Standing.REPEATS


def test_a_trifle_that_is_significant_in_a_great_many_rows_is_slight():
    random, cranes = np.random.default_rng(0), np.arange(200_000)
    table = independent(random, cranes, np.array([0.5, 0.6]))
    plant(random, table, [0], 1, 0.1)
    judgement = judge_of(table, cranes)(PAIR)
    assert judgement.standing == Standing.SLIGHT
    assert judgement.p_value < 1e-20


def test_without_repeat_inspections_p_is_fishers_times_the_share_of_the_search_space():
    table = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [14, 8, 30, 188], axis=0).astype(bool)
    judgement = judge_of(np.pad(table, [(0, 0), (0, 8)]), np.arange(240))(PAIR)
    assert judgement.p_value == pytest.approx(fisher_exact([[14, 8], [30, 188]], "greater").pvalue * 90 * 2)


@pytest.mark.parametrize(
    ("space", "antecedents", "rules"),
    [(SearchSpace(10), 1, 90), (SearchSpace(10), 2, 360), (SearchSpace(0, 4, 2), 2, 12), (SearchSpace(1, 9), 1, 9)],
)
def test_each_length_of_rule_gets_half_of_the_error_that_is_left(space, antecedents, rules):
    assert np.exp(log_correction(space, antecedents)) == pytest.approx(rules * 2**antecedents)


def test_rows_in_which_an_item_does_not_apply_make_no_link():
    random, cranes = np.random.default_rng(0), FLEETS["large"]
    applies = np.repeat((cranes % 2 == 0)[:, None], 2, axis=1)
    table = independent(random, cranes, np.full(2, 0.7)) & applies
    assert shown(table, cranes)
    assert not shown(table, cranes, applies)
    assert judge_of(table, cranes, applies)(PAIR).tally.total == 1200


@pytest.mark.parametrize("draw", [independent, habitual])
@pytest.mark.parametrize("rate", [0.7, 1])
def test_two_defects_that_only_one_type_has_are_a_product_of_mixing(rate, draw):
    cranes, standings = FLEETS["large"], Counter()
    for random in seeds(100):
        table = draw(random, cranes, np.full(2, rate)) & (cranes % 4 == 0)[:, None]
        judgement = judge_of(table, cranes, type=cranes % 4, owner=cranes % 7)(PAIR)
        standings[judgement.standing, judgement.within["owner"]] += 1
    assert standings[Standing.MIXED, Within.HOLDS] >= 95


def test_a_real_link_within_one_type_is_no_product_of_mixing():
    random, cranes = np.random.default_rng(0), FLEETS["large"]
    table = independent(random, cranes, np.full(2, 0.5)) & (cranes % 4 == 0)[:, None]
    plant(random, table, [0], 1, 0.8)
    assert judge_of(table, cranes, type=cranes % 4)(PAIR).within == {"type": Within.HOLDS}


def test_an_item_that_adds_to_a_rule_only_by_standing_for_a_type_is_a_product_of_mixing():
    random, cranes = np.random.default_rng(0), np.arange(20_000)
    tower = cranes % 3 == 0
    table = random.random((len(cranes), 3)) < np.column_stack([np.full(len(cranes), 0.3), tower * 0.7, tower * 0.6])
    plant(random, table, [0], 2, 0.6)
    assert judge_of(table, cranes, type=tower)(Rule((0, 1), 2)).standing == Standing.MIXED


@pytest.mark.parametrize("cranes_of_an_owner", [1, 2, 3])
@pytest.mark.parametrize("draw", [independent, habitual])
def test_a_real_link_is_not_called_mixing_because_the_owners_are_small(cranes_of_an_owner, draw):
    cranes, mixed = FLEETS["small"], 0
    for random in seeds(100):
        table = draw(random, cranes, np.full(2, 0.2))
        plant(random, table, [0], 1, 0.6)
        mixed += judge_of(table, cranes, owner=cranes // cranes_of_an_owner)(PAIR).standing == Standing.MIXED
    assert mixed <= 2
