import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.mining.reliability.simulated import MEAN_HOURS, figures_of, simulated_figures, true_days_between

CLEAR = ["worse", "better"]


def one_group(crane, day, periods, hours=np.nan):
    rows = pd.DataFrame({"crane": crane, "day": day, "hours": hours})
    periods = pd.DataFrame(periods, columns=["crane", "start", "end"])
    return figures_of(rows, periods, np.zeros(len(rows), dtype=int), 1).iloc[0]


def test_evenly_spread_breakdowns_get_the_exact_poisson_interval_over_the_time_that_cranes_ran():
    figures = one_group(0, np.arange(15, 720, 30), [(0, 0, 719), (1, 360, 719)], hours=12.0)
    running = 720 + 360 - 12
    assert figures[["days_at_risk", "downtime_hours", "days_between"]].tolist() == [1080, 288, running / 24]
    assert figures["days_between_low"] == pytest.approx(2 * running / stats.chi2.ppf(0.975, 50))
    assert figures["days_between_high"] == pytest.approx(2 * running / stats.chi2.ppf(0.025, 48))


def test_no_breakdown_gives_only_a_lower_bound():
    figures = one_group(np.zeros(0, int), np.zeros(0, int), [(0, 0, 364)])
    assert figures[["days_between", "days_between_high", "repair_hours"]].isna().all()
    assert figures["days_between_low"] == pytest.approx(365 / -np.log(0.025))


def test_what_the_log_cannot_tell_is_missing_and_not_zero():
    figures = one_group(0, [3, 5], [(0, 3, 5)])
    assert figures[["downtime_hours", "cost", "repair_hours", "days_between", "days_between_low"]].isna().all()
    assert (figures["frequency_trend"], figures["repair_trend"]) == ("too_few", "too_few")


def test_a_bad_crane_that_joins_late_is_no_trend():
    days = [np.arange(10, 720, 40), np.arange(361, 720, 3)]
    figures = one_group(np.repeat([0, 1], list(map(len, days))), np.concatenate(days), [(0, 0, 719), (1, 360, 719)])
    assert figures[["frequency_trend", "earlier_breakdowns", "later_breakdowns"]].tolist() == ["unclear", 69, 69]


def test_a_sudden_rise_is_a_trend_and_no_scatter():
    days = [100, *np.random.default_rng(0).integers(500, 720, 25)]
    assert one_group(0, days, [(0, 0, 719)])["frequency_trend"] == "worse"


def test_a_gap_in_the_log_is_no_improvement():
    days = np.r_[0:300:3, 640:720:3]
    assert one_group(0, days, [(0, 0, 299), (0, 640, 719)])["frequency_trend"] == "unclear"


@pytest.mark.parametrize("burst", [0, 1])
def test_the_intervals_hold_the_truth_about_as_often_as_they_say(burst):
    figures, between = simulated_figures(1, groups=400, burst=burst), true_days_between(100)
    assert 0.91 < ((figures["days_between_low"] < between) & (between < figures["days_between_high"])).mean() < 0.99
    assert ((figures["repair_hours_low"] < MEAN_HOURS) & (figures["repair_hours_high"] > MEAN_HOURS)).mean() > 0.91


def test_the_interval_for_hours_to_repair_holds_with_few_stops():
    figures = simulated_figures(1, groups=600, each=10).dropna(subset="repair_hours_low")
    assert ((figures["repair_hours_low"] < MEAN_HOURS) & (figures["repair_hours_high"] > MEAN_HOURS)).mean() > 0.94


def test_many_groups_with_no_trend_seldom_show_one():
    runs = [simulated_figures(seed, groups=30, each=60, burst=1) for seed in range(30)]
    for trend in ("frequency_trend", "repair_trend"):
        assert sum(figures[trend].isin(CLEAR).any() for figures in runs) <= 4


@pytest.mark.parametrize(("change", "label"), [(4, "worse"), (1 / 4, "better")])
def test_a_planted_trend_is_found_and_agrees_with_the_halves(change, label):
    figures = simulated_figures(2, groups=5, each=400, rise=change, slowing=change)
    assert {*figures["frequency_trend"], *figures["repair_trend"]} == {label}
    assert set(figures["later_breakdowns"] > figures["earlier_breakdowns"]) == {label == "worse"}
