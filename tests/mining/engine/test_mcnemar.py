from collections import Counter
from itertools import product

import numpy as np
import pytest
from mlxtend.evaluate import mcnemar

from mining.engine.mcnemar import clustered_p, mcnemar_p

LARGE = [(500, 560), (3_000, 2_000), (250_000, 251_400), (400_000, 400_000), (0, 1_000_000)]


def test_p_is_mlxtends_for_counts_of_every_size():
    for first, second in [*product(range(20), repeat=2), *LARGE]:
        expected = mcnemar(np.array([[0, first], [second, 0]]), exact=True)[1]
        assert mcnemar_p(first, second) == pytest.approx(expected, rel=1e-7, abs=0)


def test_the_clustered_p_is_that_of_trying_every_sign():
    random = np.random.default_rng(0)
    for _ in range(100):
        leads = random.integers(-4, 7, random.integers(0, 11))
        sums = [abs(leads @ signs) for signs in map(np.array, product((1, -1), repeat=len(leads)))]
        assert clustered_p(Counter(leads.tolist())) == pytest.approx(np.mean(np.array(sums) >= abs(leads.sum())))


def test_the_normal_curve_takes_over_smoothly(monkeypatch):
    leads = {1: 4000, -1: 3800, 3: 1040, -3: 1000, 8: 100, -8: 96}
    exact = clustered_p(leads)
    monkeypatch.setattr("mining.engine.mcnemar.MOST_EXACT", 0)
    assert 0.01 < exact < 0.1
    assert clustered_p(leads) == pytest.approx(exact, rel=0.03)


def test_equal_models_are_called_different_one_time_in_twenty_though_cranes_repeat():
    random, by_row, by_crane = np.random.default_rng(0), [], []
    for _ in range(1000):
        crane = np.repeat(np.arange(100), random.integers(1, 12, 100))
        first, second = (random.random(len(crane)) < random.beta(0.8, 0.2, 100)[crane] for _ in range(2))
        by_row.append(mcnemar_p((first > second).sum(), (first < second).sum()))
        by_crane.append(clustered_p(Counter(np.bincount(crane, first * 1 - second).astype(int).tolist())))
    assert np.mean(np.array(by_row) < 0.05) > 0.2
    assert 0.03 < np.mean(np.array(by_crane) < 0.05) < 0.065
