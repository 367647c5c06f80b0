import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mining.engine.statistics import bonferroni, fisher_p, log_fisher_p, search_space_size, wilson_interval
from tests.mining.engine.itemsets.oracle import seeded


def test_fisher_p_equals_the_exact_sum_for_every_small_table():
    for both, left, right, neither in np.ndindex(6, 6, 6, 6):
        antecedent, consequent, total = both + left, both + right, both + left + right + neither
        ways = sum(
            math.comb(consequent, k) * math.comb(total - consequent, antecedent - k)
            for k in range(both, antecedent + 1)
        )
        assert fisher_p(both, antecedent, consequent, total) == pytest.approx(ways / math.comb(total, antecedent))


def test_fisher_p_equals_scipys_on_both_sides_of_the_mean_of_a_million_rows():
    both = np.arange(59_000, 63_000, 250)
    expected = stats.hypergeom.sf(both - 1, 10**6, 300_000, 200_000)
    np.testing.assert_allclose(fisher_p(both, 200_000, 300_000, 10**6), expected, rtol=1e-7)


def test_log_p_is_exact_where_p_underflows():
    assert log_fisher_p(5000, 5000, 5000, 10_000) == pytest.approx(-math.log(math.comb(10_000, 5000)))


@pytest.mark.parametrize("counts", [(3, 2, 5, 9), (3, 5, 2, 9), (-1, 2, 2, 9), (0, 5, 5, 9), (1.5, 2, 2, 9)])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(ValueError, match="two-by-two"):
        fisher_p(*counts)


@seeded
@given(st.integers(0, 500), st.integers(0, 500), st.sampled_from([0.8, 0.95, 0.99]))
def test_the_wilson_interval_equals_scipys(hits, misses, level):
    expected = stats.binomtest(hits, hits + misses).proportion_ci(level, "wilson") if hits + misses else (0, 1)
    assert [float(end) for end in wilson_interval(hits, hits + misses, level)] == pytest.approx(list(expected))


def test_more_successes_than_trials_are_refused():
    with pytest.raises(ValueError, match="between 0 and"):
        wilson_interval([1, 3], 2)


def test_the_correction_multiplies_and_stops_at_one():
    assert bonferroni(np.log([0.001, 0.5]), 20) == pytest.approx([0.02, 1])


def test_ten_attributes_allow_57002_rules_and_5110_with_one_consequent():
    assert [search_space_size(10), search_space_size(10, 1), search_space_size(10, 1, 2)] == [57_002, 5110, 90]
    assert [search_space_size(0), search_space_size(1)] == [0, 0]
