import numpy as np
import pytest

from benchmarks.wear_and_drift import NOISES, PATTERNS, START, covers, quickening, worn
from mining.brakes.diagnosis.wear import assess_wear, trend_points

DAYS = np.arange(40.0)


def wear(clearance, adjusted=None):
    return assess_wear(np.column_stack([DAYS, clearance]), adjusted, 2.0)


def test_steady_wear_is_projected_to_the_limit():
    assert wear(1.2 + 0.01 * DAYS).projection[:3] == pytest.approx((0.01, 1.59, 80))


@pytest.mark.parametrize("onset", [10, 20, 30, 33])
def test_wear_that_has_quickened_is_projected_at_its_new_rate(onset):
    noise = np.random.default_rng(0).normal(0, 0.002, len(DAYS))
    found = wear(1.1 + 0.025 * np.maximum(DAYS - onset, 0) + noise)
    assert found.projection.reached == pytest.approx(onset + 36, abs=5)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", PATTERNS)
def test_wear_is_dated_and_the_interval_holds_under_correlated_noise(pattern):
    random = np.random.default_rng(0)
    cases = [worn(random, pattern, NOISES["all"], 0.6) for _ in range(100)]
    found = [(assess_wear(points, None, 2.0), START + 1 / rate) for points, rate in cases]
    assert np.mean([covers(each, day) for each, day in found]) >= 0.88
    assert "steady" not in {each.outlook for each, _ in found}


@pytest.mark.parametrize("pattern", ["Unbroken, 7 days", "8 hours a week, 12 logs", "1 day in 60 days, 6 logs"])
def test_the_interval_holds_wear_that_keeps_quickening(pattern):
    random = np.random.default_rng(0)
    cases = [quickening(random, pattern, 0.6) for _ in range(60)]
    found = [(assess_wear(points, None, 2.0), day) for points, day in cases]
    assert np.mean([covers(each, day) for each, day in found if each.projection]) >= 0.9
    assert "steady" not in {each.outlook for each, _ in found}


def logs(days, levels):
    """Twelve points in two hours for each level."""
    return np.column_stack([np.add.outer(days, np.arange(12) / 144).ravel(), np.repeat(levels, 12)])


@pytest.mark.parametrize("days", [[0, 60, 120, 180], [0, 1, 2, 3, 4, 90, 91], [0, 7, 60, 75, 170]])
def test_a_gap_between_logs_is_no_adjustment(days):
    found = assess_wear(logs(days, 1 + 0.005 * np.array(days)), None, 2.0)
    assert (found.jumped, found.projection.reached) == (False, pytest.approx(200, abs=0.5))


@pytest.mark.parametrize(
    ("levels", "kept"),
    [
        ([1.6, 1.0], 1),
        ([1.6, 1.0, 1.3], 2),
        ([1.0, 1.3, 1.6, 1.5, 1.8], 2),  # wear in the gap hides most of this adjustment
        ([1.0, 1.3, 1.6, 1.0, 1.3, 1.6, 1.0, 1.3, 1.6], 3),
        ([1.0, 1.02, 1.04, 1.5, 1.52], 2),
    ],
)
def test_a_lasting_step_between_rare_logs_restarts_the_line(levels, kept):
    found = assess_wear(logs(60.0 * np.arange(len(levels)), levels), None, 2.0)
    assert (found.jumped, len(found.points)) == (True, 12 * kept)


@pytest.mark.parametrize("cut", [26, 30, 34, 50, 54, 57])
def test_an_adjustment_inside_a_log_is_found_at_its_point(cut):
    points = logs([0, 7, 14, 21, 28], [1.5, 1.52, 1.54, 1.56, 1.58])
    points[cut:, 1] -= 0.25
    np.testing.assert_array_equal(assess_wear(points, None, 2.0).points, points[cut:])


def test_one_odd_day_neither_restarts_nor_bends_the_line():
    found = wear(np.where(DAYS == 30, 0.4, 1.2 + 0.01 * DAYS))
    assert (found.jumped, found.projection.reached) == (False, pytest.approx(80))


def test_the_order_of_the_points_does_not_matter():
    points, _ = worn(np.random.default_rng(0), "8 hours a week, 12 logs", NOISES["all"], 0.5)
    in_order = assess_wear(points, None, 2.0).projection
    assert in_order is not None
    assert assess_wear(points[::-1], None, 2.0).projection == in_order


def test_a_shoe_is_not_called_steady_on_too_little():
    assert assess_wear(logs([0.96], [1.5]), None, 2.0).outlook == "too_few"  # one log, across midnight
    assert assess_wear(logs([0, 1, 2, 3], [1.5, 1.52, 1.49, 1.51]), None, 2.0).outlook == "too_few"
    assert assess_wear(np.empty((0, 2)), None, 2.0).outlook == "too_few"
    assert assess_wear(logs([0, 60, 120], [1.0, 1.3, 1.6]), None, None).outlook == "no_limit"


def test_wear_starts_again_at_an_adjustment_whether_recorded_or_seen():
    clearance = np.where(DAYS < 20, 1.6 + 0.01 * DAYS, 0.8 + 0.02 * DAYS)
    seen, recorded = wear(clearance), wear(clearance, adjusted=19.5)
    assert (seen.jumped, recorded.jumped) == (True, False)
    assert [seen.projection.reached, recorded.projection.reached] == pytest.approx([60, 60])


def test_no_date_is_given_without_a_clear_trend():
    assert wear(np.random.default_rng(0).normal(1.3, 0.01, 40)).outlook == "steady"
    assert wear(1.2 + 0.01 * DAYS, adjusted=37).outlook == "too_few"
    assert wear(1.7 + 0.01 * DAYS).outlook == "reached"


def test_trend_points_ignore_gaps_and_spikes():
    clearance = np.tile([1.5, np.nan, 1.5, 9, 1.5], 1000)
    found = trend_points(np.arange(5000) / 100, {"clearance": clearance, "force": np.full(5000, np.nan)})
    assert (set(found["clearance"][:, 1]), len(found["clearance"]), found["force"].shape) == ({1.5}, 200, (0, 2))


def test_trend_points_keep_a_rarely_measured_channel_and_short_logs():
    days, rare = np.arange(30_000) / 86_400, np.full(30_000, np.nan)
    rare[[7, 20_001]] = 0.2, 0.3
    assert trend_points(days, {"a": rare})["a"].tolist() == [[days[7], 0.2], [days[20_001], 0.3]]
    assert trend_points(days[:1], {"a": np.ones(1)})["a"].tolist() == [[0, 1]]
    assert trend_points(days[:0], {"a": np.ones(0)})["a"].shape == (0, 2)
