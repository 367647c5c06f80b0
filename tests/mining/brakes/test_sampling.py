import numpy as np
import pytest

from mining.brakes.diagnosis.raw_logs.sampling import EVERY_ROW, LONGEST_SCAN, Sampling, Scan, between
from mining.brakes.diagnosis.spans import Spans, medians, split
from mining.brakes.simulation import Logger, simulate_hoist
from tests.mining.brakes.logs import log_of, times_of


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("wide", EVERY_ROW),
        ("slow_clearance", Scan(5, on_change=False)),
        ("on_change", Scan(0.25, on_change=True)),
        ("slow_clearance_on_change", Scan(5, on_change=True)),
    ],
)
def test_the_times_of_a_tags_reports_tell_how_it_is_logged(style, expected):
    readings = simulate_hoist(10, logger=Logger(step=0.25, noise=1, style=style, slow=5))
    assert Sampling(readings).scan("clearance_1") == expected


def test_a_tag_that_changes_as_each_run_begins_and_ends_is_not_taken_for_a_sampled_one():
    readings = log_of(times=times_of(700, 1), runout=0.2).readings
    readings.reported = {"runout": np.isin(np.arange(700), np.cumsum([0, 70, 64, 75, 69, 78, 62, 71, 66, 76]))}
    assert Sampling(readings).scan("runout") == Scan(LONGEST_SCAN, on_change=True)


def test_readings_that_share_a_second_are_spread_over_it():
    sampling = log_of(times=times_of(40, 0.25).astype("M8[s]"), speed=np.zeros(40)).sampling
    assert sampling.seconds.tolist() == (np.arange(40) / 4).tolist()


def test_a_sample_speaks_for_the_readings_up_to_the_next_only_if_that_agrees():
    samples, mask = np.arange(10) % 3 == 1, np.arange(10) < 6
    assert np.flatnonzero(between(samples, mask)).tolist() == [1, 2, 3, 4]


def test_spans_find_what_plain_loops_do():
    random = np.random.default_rng(0)
    starts, mask = random.integers(90, size=30), random.random(100) < 0.2
    stops = starts + random.integers(1, 10, 30)
    spans, found = Spans(starts, stops), [np.flatnonzero(mask[a:b]) + a for a, b in zip(starts, stops, strict=True)]
    firsts = [min(each, default=stop) for each, stop in zip(found, stops, strict=True)]
    lasts = [max(each, default=start - 1) for each, start in zip(found, starts, strict=True)]
    assert spans.first(mask[spans.positions]).tolist() == firsts
    assert spans.last(mask[spans.positions]).tolist() == lasts


def test_only_a_cut_inside_a_stretch_splits_it():
    starts, stops = split(np.array([2, 10]), np.array([6, 14]), np.array([0, 2, 4, 6, 8, 13]))
    assert (starts.tolist(), stops.tolist()) == ([2, 4, 10, 13], [4, 6, 13, 14])


def test_a_median_passes_over_gaps():
    found = medians(np.array([[3, 1, 2], [np.nan, 5, 4], [np.nan] * 3]))
    assert np.array_equal(found, [2, 4, np.nan], equal_nan=True)
