from datetime import date

import pytest

from mining.engine.signals import Change, before_and_after
from tests.mining.engine.signals.campaign_runs import START, run_campaign
from tests.mining.engine.signals.fleets import BAD_DISTRICT, LENIENT, RISE, Fleet, Plant, simulate

STEADY = Fleet(ageing=0)
DISTRICT = BAD_DISTRICT.group


@pytest.mark.slow
def test_a_campaign_that_does_nothing_is_seldom_an_improvement_though_the_naive_comparison_says_so():
    runs = [run_campaign(STEADY.but(items=6), "owner", 1.0, seed) for seed in range(40)]
    improved = sum(result.change == Change.IMPROVED for result, _ in runs)
    assert improved <= 2 < sum(is_improved for _, is_improved in runs)
    observed = sum(result.observed for result, _ in runs)
    assert sum(result.expected for result, _ in runs) == pytest.approx(observed, rel=0.12)
    assert sum(result.naive_expected for result, _ in runs) > 1.3 * observed


@pytest.mark.parametrize(
    ("factor", "change"), [(0.5, Change.IMPROVED), (1, Change.UNCLEAR), (2, Change.WORSENED), (1e4, Change.WORSENED)]
)
def test_a_true_effect_is_seen(factor, change):
    frames = simulate(STEADY.but(BAD_DISTRICT, Plant("i1", DISTRICT, factor, "2025-01")), 0)
    result = before_and_after(*frames, "i1", DISTRICT, START)
    after = frames.results["i1"][(frames.groups["district"] == "D2") & (frames.inspections["date"] >= str(START))]
    assert (result.change, result.observed, result.inspections) == (change, after.sum(), after.count())
    assert result.low <= result.ratio <= result.high


def test_the_whole_fleets_improvement_is_not_the_campaigns():
    frames = simulate(STEADY.but(BAD_DISTRICT, Plant(None, {}, 0.6, "2025-01")), 1)
    result = before_and_after(*frames, "i1", DISTRICT, START)
    assert result.change == Change.FELL_ALIKE
    assert result.expected_with_rest < 0.8 * result.naive_expected


def test_a_rise_is_compared_from_its_start():
    frames = simulate(STEADY.but(RISE._replace(since="2025-01", until="2026-01")), 2)
    result = before_and_after(*frames, RISE.item, RISE.group, date(2026, 1, 1), since="2025-01")
    assert result.change == Change.IMPROVED
    assert result.low < 0.4 < result.high


@pytest.mark.parametrize("start", [date(2026, 12, 25), date(2027, 6, 1), date(2000, 1, 1)])
def test_it_is_too_early_with_few_inspections_on_either_side(start):
    result = before_and_after(*simulate(STEADY, 3), "i1", DISTRICT, start)
    assert (result.change, result.low, result.high) == (Change.TOO_EARLY, None, None)


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_change_in_the_rest_of_the_fleet_alone_is_no_change_in_the_group(factor):
    plants = Plant("i1", {}, factor, "2025-01"), Plant("i1", DISTRICT, 1 / factor, "2025-01")
    frames = simulate(STEADY.but(BAD_DISTRICT, *plants), 4)
    result = before_and_after(*frames, "i1", DISTRICT, START)
    assert result.change == Change.UNCLEAR
    assert result.expected == pytest.approx(result.naive_expected, rel=0.05)
    assert abs(result.expected_with_rest / result.expected - 1) > 0.4
    rest = frames.results["i1"][frames.groups["district"] != "D2"].groupby(frames.inspections["date"] >= str(START))
    assert rest.sum().tolist() == [result.rest_observed_before, result.rest_observed]
    assert rest.count().tolist() == [result.rest_inspections_before, result.rest_inspections]


def test_a_group_whose_plain_rate_has_risen_has_not_improved_though_its_cranes_are_older():
    frames = simulate(Fleet(ageing=0.15, rate=0.5).but(BAD_DISTRICT, Plant(None, DISTRICT, 0.8, "2025-01")), 0)
    result = before_and_after(*frames, None, DISTRICT, START)
    assert result.high < 1 < result.observed / result.naive_expected
    assert result.change == Change.UNCLEAR


def test_a_handful_of_other_inspections_does_not_move_what_is_expected():
    frames = simulate(STEADY.but(BAD_DISTRICT), 5)
    is_other = (frames.groups["district"] != "D2") & (frames.inspections["date"] >= str(START))
    faulty = is_other & (frames.results["i1"] == 1)
    result = before_and_after(*frames, "i1", DISTRICT, START, among=~is_other | (faulty & (faulty.cumsum() <= 4)))
    assert (result.rest_observed, result.rest_inspections, result.expected_with_rest) == (4, 4, None)
    assert result.expected == pytest.approx(result.naive_expected, rel=0.05)


def test_it_is_not_too_early_when_far_more_is_found_than_the_little_that_was_expected():
    frames = simulate(STEADY.but(LENIENT._replace(factor=0.05, until="2026-11")), 6)
    result = before_and_after(*frames, None, LENIENT.group, date(2026, 11, 1))
    assert result.expected < 3 < 10 < result.observed
    assert result.change == Change.WORSENED
