from datetime import date

import pytest

from mining.engine.signals import Change, before_and_after
from tests.mining.engine.signals.campaign_runs import START, run_campaign
from tests.mining.engine.signals.fleets import BAD_DISTRICT, RISE, Fleet, Plant, simulate

STEADY = Fleet(ageing=0)
DISTRICT = BAD_DISTRICT.group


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
    assert result.change == Change.UNCLEAR
    assert result.expected < 0.8 * result.naive_expected


def test_a_rise_is_compared_from_its_start():
    frames = simulate(STEADY.but(RISE._replace(since="2025-01", until="2026-01")), 2)
    result = before_and_after(*frames, RISE.item, RISE.group, date(2026, 1, 1), since="2025-01")
    assert result.change == Change.IMPROVED
    assert result.low < 0.4 < result.high


@pytest.mark.parametrize("start", [date(2026, 12, 25), date(2027, 6, 1), date(2000, 1, 1)])
def test_it_is_too_early_with_few_inspections_on_either_side(start):
    result = before_and_after(*simulate(STEADY, 3), "i1", DISTRICT, start)
    assert (result.change, result.low, result.high) == (Change.TOO_EARLY, None, None)
