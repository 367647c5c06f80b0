import numpy as np
import pytest

from mining.engine.signals import Position, find_signals, funnel
from tests.mining.engine.signals.fleets import BAD_DISTRICT, LENIENT, Fleet, Plant, planted_rows, simulate


def outside(result):
    return {point.name: point.position for point in result.points if point.position != Position.WITHIN}


def test_only_the_lenient_inspector_is_outside_the_limits_and_not_his_partner():
    frames = simulate(Fleet(pairs=True).but(LENIENT), 0)
    (signal,) = signals = find_signals(*frames).signals
    result = funnel(*frames, signals)
    assert outside(result) == {"P3": Position.BELOW}
    (point,) = (point for point in result.points if point.has_signal)
    assert (point.observed, point.inspections, point.cranes) == (signal.observed, signal.inspections, signal.cranes)
    assert point.expected == pytest.approx(signal.expected, rel=0.01)
    assert point.ratio < point.low_limit < 1 < point.high_limit
    assert outside(funnel(*frames, signals, "i5")) == {"P3": Position.BELOW}


def test_the_inspectors_of_a_bad_district_are_not_strict():
    frames = simulate(Fleet(local_inspectors=True).but(BAD_DISTRICT), 1)
    assert outside(funnel(*frames, find_signals(*frames).signals)) == {}
    assert outside(funnel(*frames, [])) == {"P2": Position.ABOVE, "P8": Position.ABOVE}


def test_the_95_percent_limits_hold_about_that_many_who_see_the_same_cranes_every_month():
    fleet = Fleet(cranes=240, visits=24, days_apart=30, districts=12, local_inspectors=True, rate=0.4, frailty=0.9)
    beyond = []
    for seed in range(25):
        result = funnel(*simulate(fleet, seed), [])
        sizes, low, high = np.array(result.limits).T[:3]
        for point in result.points:
            beyond.append(
                not np.interp(point.expected, sizes, low) < point.ratio < np.interp(point.expected, sizes, high)
            )
    assert 0.005 < np.mean(beyond) < 0.08


def test_it_counts_only_among_the_chosen_rows_and_says_who_has_too_few():
    inspections, results, groups = simulate(Fleet(cranes=300), 2)
    groups.loc[:49, "inspector"] = None
    among = np.arange(len(groups)) < 120
    result = funnel(inspections, results, groups, [], "i5", among)
    assert result.unsigned == results["i5"][:50].count()
    for point in result.points:
        its = results["i5"][among & planted_rows(Plant(None, {"inspector": point.name}, 1), groups, None)]
        assert (point.observed, point.inspections, point.position) == (its.sum(), its.count(), Position.TOO_FEW)
    assert funnel(inspections, results, groups.drop(columns="inspector"), []).points == ()
