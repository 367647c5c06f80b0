from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import association_rules
from scipy import stats

from mining.engine import collector, derive_rules, fp_growth
from mining.engine import rules as rules_module
from mining.engine.rules import TooManyResults
from mining.engine.thresholds import InvalidSetting
from tests.mining.engine.itemsets.oracle import count, frequent_itemsets, random_table, seeded, tables

SIDES = st.none() | st.sets(st.integers(0, 5))
LIMITS = st.none() | st.integers(1, 4)


def parts(items, smallest=1):
    return [part for size in range(smallest, len(items)) for part in combinations(items, size)]


def splits(itemsets):
    return [(left, tuple(sorted({*items} - {*left}))) for items in itemsets for left in parts(items)]


def listed(rules):
    return list(zip(rules.antecedents, rules.consequents, strict=True))


def confidence(table, left, right):
    return Fraction(count(table, left + right), count(table, left))


@seeded
@given(tables((10, 60), (6, 7), (0.3, 0.9)), st.integers(0, 10), LIMITS, LIMITS, SIDES, SIDES)
def test_rules_counts_and_search_space_agree_with_brute_force(table, tenths, most, max_len, lefts, rights):
    def allowed(left, right):
        within = (lefts is None or lefts >= {*left}) and (rights is None or rights >= {*right})
        return within and len(right) <= (most or 9) and len(left + right) <= (max_len or 9)

    rules = derive_rules(
        fp_growth(table, 2 / len(table)), tenths / 10, most, antecedents=lefts, consequents=rights, max_len=max_len
    )
    expected = [
        ((left, right), count(table, left + right), count(table, left), count(table, right))
        for left, right in splits(frequent_itemsets(table, 2))
        if allowed(left, right) and confidence(table, left, right) >= Fraction(tenths, 10)
    ]
    assert sorted(zip(listed(rules), *rules.counts[:3], strict=True)) == sorted(expected)
    assert rules.counts.total == len(table)
    assert rules.search_space == sum(allowed(*rule) for rule in splits(frequent_itemsets(np.ones_like(table), 1)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("columns", "density"), [(7, 0.6), (25, 0.15), (90, 0.05)])
def test_the_frame_is_the_one_mlxtend_gives(monkeypatch, columns, density):
    monkeypatch.setattr(rules_module, "BATCH_ITEMSETS", 50)
    monkeypatch.setattr(collector, "FIRST_SLAB", 1)
    # With 256 rows every share is exact in binary, so mlxtend's rounding cannot move a rule across the threshold.
    itemsets = fp_growth(pd.DataFrame(random_table(6, 256, columns, density)).add_prefix("item "), 0.015)

    def ordered(frame):
        keys = [(sorted(row.antecedents), sorted(row.consequents)) for row in frame.itertuples()]
        return frame.iloc[sorted(range(len(keys)), key=keys.__getitem__)].reset_index(drop=True)

    ours = derive_rules(itemsets, 0.5).to_frame()
    assert len(ours) > 100
    pd.testing.assert_frame_equal(ordered(ours), ordered(association_rules(itemsets.to_frame(), min_threshold=0.5)))


@pytest.mark.parametrize("seed", range(4))
def test_redundant_and_productive_agree_with_their_definitions(seed):
    table = random_table(seed, 3000, 6, 0.45)
    table[:, 0] = table[:, 1:5].sum(axis=1) + np.random.default_rng(seed).normal(0, 0.4, len(table)) > 2.4
    rules = derive_rules(fp_growth(table, 0.005), 0.2)

    def beats(left, right, shorter):
        rows, hits = count(table, shorter), count(table, shorter + right)
        p = stats.hypergeom.sf(count(table, left + right) - 1, rows, hits, count(table, left))
        return p * rules.search_space <= 0.05

    assert rules.redundant.tolist() == [
        any(confidence(table, shorter, right) >= confidence(table, left, right) for shorter in parts(left))
        for left, right in listed(rules)
    ]
    assert rules.productive.tolist() == [
        all(beats(left, right, shorter) for shorter in parts(left, 0)) for left, right in listed(rules)
    ]
    assert rules.redundant.any()
    assert any(len(left) > 1 for left in rules[rules.productive].antecedents)


def test_a_rule_is_redundant_even_when_only_a_much_shorter_one_is_as_confident():
    rows = {"a": 0, "az": 80, "ab": 5, "ac": 5, "bc": 5, "abc": 1, "abcz": 4}
    table = [[item in row for item in "abcz"] for row in rows]
    rules = derive_rules(fp_growth(table, 0.01, weights=list(rows.values())), 0.8, consequents=[3])
    assert dict(zip(rules.antecedents, rules.redundant, strict=True)) == {(0,): False, (0, 1, 2): True}


def test_p_is_corrected_over_every_possible_rule_including_those_of_items_that_never_occur():
    table = np.zeros((240, 10), bool)
    table[:32, 0] = table[6:40, 1] = True
    rules = derive_rules(fp_growth(table), 0.8, 1)
    p = stats.fisher_exact([[26, 6], [8, 200]], alternative="greater").pvalue
    assert (listed(rules), rules.search_space) == ([((0,), (1,))], 10 * (2**9 - 1))
    assert (rules.p_value[0] / p, rules.corrected_p[0] / p) == pytest.approx((1, 5110))


def test_the_length_limit_of_the_itemsets_narrows_the_search_space():
    assert derive_rules(fp_growth(np.eye(10), max_len=2), max_len=5).search_space == 90


def test_a_search_space_too_large_for_a_float_still_corrects():
    table = np.zeros((2, 1000), bool)
    table[0, :2] = True
    weak, strong = (derive_rules(fp_growth(table, weights=[rows, rows])) for rows in (600, 900))
    assert weak.p_value.tolist() == [0, 0]
    assert weak.corrected_p.tolist() == [1, 1]
    assert 0 < strong.corrected_p[0] < 1e-50


@pytest.mark.parametrize("rows", [3, 7, 49, 107])
def test_a_rule_that_always_holds_reaches_confidence_one(rows):
    rules = derive_rules(fp_growth([[1, 1], [0, 1], [0, 0]], 0.001, weights=[rows, 5, 11]), 1)
    assert listed(rules) == [((0,), (1,))]
    assert (rules.confidence[0], rules.conviction[0], rules.confidence_interval()[1][0]) == (1, np.inf, 1)


def test_measures_do_not_overflow_at_the_largest_total_weight():
    rules = derive_rules(fp_growth([[1, 1], [0, 0]], weights=[2**30 - 1, 2**30 - 1]))
    assert (rules.lift[0], rules.leverage[0], rules.productive[0]) == (2, 0.25, True)


@pytest.mark.parametrize("table", [np.zeros((0, 2)), np.zeros((3, 2)), np.eye(3)])
def test_no_rule_is_an_empty_result_with_all_its_columns(table):
    frame = derive_rules(fp_growth(table)).to_frame(statistics=True)
    assert frame.shape == (0, 21)


def test_picked_rules_keep_their_measures():
    rules = derive_rules(fp_growth(random_table(7, 300, 6, 0.5)))
    whole = rules.to_frame(statistics=True)
    for which in (rules.lift > 1, np.argsort(-rules.confidence)[:5], slice(None, None, 3)):
        picked = whole.iloc[which].reset_index(drop=True)
        pd.testing.assert_frame_equal(rules[which].to_frame(statistics=True), picked)
    assert listed(rules[-1]) == listed(rules)[-1:]


def test_sides_are_chosen_by_name_and_an_unknown_name_is_refused():
    itemsets = fp_growth(np.ones((1, 2)), item_names=["cab", "track"])
    assert listed(derive_rules(itemsets, consequents="cab")) == [((1,), (0,))]
    with pytest.raises(InvalidSetting, match="no item named “rail”"):
        derive_rules(itemsets, antecedents=["cab", "rail"])


def test_the_limit_admits_exactly_that_many_rules():
    itemsets, size = fp_growth(np.ones((1, 12))), 3**12 - 2**13 + 1
    assert len(derive_rules(itemsets, max_rules=size)) == size
    with pytest.raises(TooManyResults, match="allow only one consequent"):
        derive_rules(itemsets, max_rules=size - 1)


def test_the_checkpoint_stops_the_work_by_raising():
    def checkpoint():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        derive_rules(fp_growth(np.eye(2)), checkpoint=checkpoint)


def test_a_frame_of_itemsets_is_not_taken_for_the_itemsets():
    with pytest.raises(TypeError, match="result of fp_growth"):
        derive_rules(fp_growth(np.eye(2)).to_frame())


def test_the_chicago_inspections_give_the_reference_rules(shared):
    codes = pd.read_csv(shared / "data/inspections/chicago_wide.csv").filter(regex=r"^V\d+$")
    itemsets = fp_growth(codes > 0, 0.05)
    frame = derive_rules(itemsets, 0.6, 1).to_frame(statistics=True)
    assert (len(itemsets), len(derive_rules(itemsets, 0.6)), len(frame)) == (126, 153, 144)
    rule = frame[(frame.antecedents == {"V32", "V33", "V34", "V41"}) & (frame.consequents == {"V35"})]
    assert rule[["count", "confidence", "lift"]].to_numpy()[0] == pytest.approx([1451, 0.77843, 1.59869], abs=1e-5)
