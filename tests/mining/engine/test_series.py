import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from mining.engine import series


def noise(size=500):
    return np.random.default_rng(0).normal(1.5, 0.01, size)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.booleans(), max_size=30))
def test_runs_cover_exactly_the_mask(flags):
    mask = np.array(flags, bool)
    assert series.covered(*series.runs(mask), len(mask)).tolist() == flags


def test_a_spike_is_found_but_a_step_or_a_wider_peak_is_not():
    values = noise()
    values[50] = 9
    values[100:102] = 3
    values[300:] += 1
    assert np.flatnonzero(series.spikes(values)).tolist() == [50]


def test_a_frozen_sensor_is_stuck_but_a_coarse_or_resting_one_is_not():
    values = noise()
    values[100:200] = values[100]
    values[300:400] = 0
    assert np.flatnonzero(series.stuck(values)).tolist() == list(range(101, 200))
    assert not series.stuck(np.repeat(np.arange(1.0, 40), [5, 60, 8] * 13)).any()


def test_only_short_inner_gaps_are_filled():
    nan = np.nan
    filled = series.fill_short_gaps(np.array([nan, 1, nan, nan, 4, *[nan] * 6, 5, nan]))
    np.testing.assert_array_equal(filled, [nan, 1, 2, 3, 4, *[nan] * 6, 5, nan])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.one_of(st.integers(-9, 9), st.just(np.nan)), min_size=1, max_size=80), st.integers(1, 9))
def test_thinning_keeps_the_extremes_of_every_bucket(numbers, buckets):
    values = np.array(numbers, float)
    parts = np.split(values, series.bucket_starts(len(values), buckets)[1:])
    expected = [(pd.Series(part).min(), pd.Series(part).max()) for part in parts]
    assert len(parts) <= buckets
    np.testing.assert_array_equal(series.envelope(values, buckets), expected)
