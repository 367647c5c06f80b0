import numpy as np
import pandas as pd
import pytest

from mining.engine.precursors import find_precursors, recurrence
from tests.mining.engine.precursors import oracle
from tests.mining.engine.precursors.fleets import HARD, Fleet, simulate
from tests.mining.engine.precursors.steel_works import read_steel_works


@pytest.mark.parametrize("window", [1, 7, 30])
def test_the_pairs_are_those_of_a_plain_loop(window):
    events, periods, _ = simulate(HARD.but(cranes=40, items=3), window)
    periods = periods[periods.crane > 3]
    watched, pairs, distinct = oracle.watched_days(periods), set(), 0
    for item in range(3):
        for crane, days in oracle.days_of(events, watched, item, True).items():
            distinct += len(days)
            for day in days:
                if later := oracle.window_of(day, window, set(days)):
                    pairs.add((crane, day, item, True, crane, min(later), item, True))
    found = recurrence(events, periods, window)
    sides = [events.iloc[found.pairs[side], :4].to_numpy() for side in ("first", "then")]
    assert set(map(tuple, np.hstack(sides))) == pairs
    assert found.observed == len(found.pairs) == len(pairs)
    assert found.next_day == sum(pair[5] - pair[1] == 1 for pair in pairs)
    assert found.same_day == sum(events.is_breakdown & events.crane.isin(periods.crane)) - distinct
    assert found.p < 0.001


def test_without_repeats_as_many_are_expected_as_observed():
    fleet = Fleet(breakdowns=1000, season=0.5, storms=5, trend=1, gaps=True)
    results = [recurrence(*simulate(fleet, seed)[:2]) for seed in range(5)]
    assert sum(one.observed for one in results) == pytest.approx(sum(one.expected for one in results), rel=0.06)
    assert min(one.p for one in results) > 0.005


@pytest.mark.parametrize("rows", [0, 1])
def test_nothing_recurs_in_an_empty_log(rows):
    events = pd.DataFrame({"crane": [0], "day": 5, "item": 0, "is_breakdown": True, "severity": 0})[:rows]
    found = recurrence(events, pd.DataFrame({"crane": [0], "start": 0, "end": 9})[:rows])
    assert (found.occasions, found.observed, found.expected, found.p, len(found.pairs)) == (rows, 0, 0, 1, 0)


@pytest.mark.usefixtures("shared")
def test_at_the_steel_works_a_part_fails_again_more_than_twice_as_often_as_chance():
    events, periods = read_steel_works()
    found = recurrence(events, periods)
    assert found.observed == events.sort_values("day").groupby(["crane", "item"]).day.diff().between(1, 7).sum()
    assert found.observed > 2 * found.expected > 200
    assert found.p < 1e-9
    assert find_precursors(events, periods).searched > 1000
