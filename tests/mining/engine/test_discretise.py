from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from mining.engine.discretise import kmeans_intervals


def cost(values, cuts):
    groups = np.searchsorted(cuts, values)
    return sum(((values[groups == g] - values[groups == g].mean()) ** 2).sum() for g in np.unique(groups))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.integers(-30, 30), min_size=1, max_size=12), st.integers(1, 5))
def test_no_other_cuts_have_a_smaller_sum_of_squares(numbers, k):
    values = np.array(numbers) / 7
    distinct = np.unique(values)
    best = min(cost(values, cuts) for cuts in combinations(distinct[:-1], min(k, len(distinct)) - 1))
    found = kmeans_intervals(values, k)
    assert cost(values, found.cuts) == pytest.approx(best, abs=1e-9)
    assert found.counts.tolist() == np.bincount(np.searchsorted(found.cuts, values)).tolist()


@pytest.mark.slow
def test_it_is_never_worse_than_scikit_learn_and_ignores_order():
    values = np.random.default_rng(1).gamma(2, size=3000)
    found = kmeans_intervals(values)
    assert cost(values, found.cuts) <= KMeans(4, n_init=3, random_state=0).fit(values[:, None]).inertia_ + 1e-9
    assert found.cuts.tolist() == kmeans_intervals(values[::-1]).cuts.tolist() == sorted(found.cuts)


def test_cuts_are_short_numbers_even_far_from_zero():
    assert kmeans_intervals(np.array([0.79, 0.86, 1.28, 1.35, np.nan, 2.25, 2.36]), 3).cuts.tolist() == [1.1, 1.8]
    assert kmeans_intervals(1e9 + np.array([0, 1, 10, 11, 20, 21]), 3).counts.tolist() == [2, 2, 2]


def test_a_column_of_gaps_has_no_intervals():
    assert len(kmeans_intervals(np.full(3, np.nan)).counts) == 0
