import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from mining.engine import describe


def drifting(random, size=600):
    return signal.lfilter([1], [1, -0.9], random.normal(size=size))


def test_unrelated_values_get_the_textbook_interval():
    values = np.array([1.0, 5, 2, 6, np.nan, 1, 7, 2, 5])
    known = values[~np.isnan(values)]
    low, high = stats.t.interval(0.95, len(known) - 1, known.mean(), stats.sem(known))
    assert describe.summarise(values).margin == pytest.approx((high - low) / 2)


def test_the_interval_still_covers_the_mean_of_drifting_readings():
    random = np.random.default_rng(0)
    found = [describe.summarise(drifting(random)) for _ in range(300)]
    assert np.mean([abs(summary.mean) <= summary.margin for summary in found]) > 0.91


def test_analysis_of_variance_agrees_with_scipy():
    values, groups = np.array([1.0, 3, 1, 3, 2, 5, 2, 6, 4, 8, 3, 9]), np.repeat([0, 1, 3], 4)
    found, expected = describe.analyse_variance(values, groups), stats.f_oneway(*values.reshape(3, 4))
    assert (found.f, found.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_drift_alone_is_seldom_called_an_effect():
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], 200)
    assert np.mean([describe.analyse_variance(drifting(random), groups).p < 0.05 for _ in range(300)]) < 0.1


def test_a_constant_or_one_group_cannot_be_compared():
    assert describe.analyse_variance(np.ones(6), np.arange(6) % 2) is None
    assert describe.analyse_variance(np.arange(6.0), np.zeros(6, int)) is None


def test_lines_agree_with_pandas_and_scipy_over_gaps():
    random = np.random.default_rng(2)
    x = random.normal(1e6, 1, 200)
    table = pd.DataFrame({"x": x, "y": 3 * x + random.normal(size=200), "z": random.normal(size=200), "same": 0.1})
    table = table.mask(random.random(table.shape) < 0.2)
    lines = describe.fit_lines([table[name].to_numpy() for name in table])
    np.testing.assert_allclose(lines.r, table.corr(), atol=1e-8)
    expected = stats.linregress(*table[["x", "y"]].dropna().to_numpy().T)
    assert (lines.slope[0, 1], lines.intercept[0, 1]) == pytest.approx((expected.slope, expected.intercept))
    assert describe.redundant_pairs(lines.r, 0.9) == {1: 0}
