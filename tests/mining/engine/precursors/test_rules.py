"""What is found and what is not."""

import numpy as np
import pandas as pd
import pytest

from mining.engine.precursors import find_precursors, warm_up
from tests.mining.engine.precursors.fleets import FIRST_DAY, HARD, Fleet, Link, rail_clips, simulate

STRONG = Link(2, True, 5, True, 30, 6)


def named(frames, **options):
    return list(find_precursors(*frames, **options).rules.iloc[:, :5].itertuples(index=False, name=None))


@pytest.mark.slow
@pytest.mark.parametrize(
    "fleet",
    [
        HARD,
        Fleet(trend=3, season=0.9, storms=20, gaps=True),
        Fleet(bursts=0.6, lingering=0.8, strictness=0.8, findings=0.3),
        Fleet(spells=0.15, ageing=2.5, retired=0.3, breakdowns=1000),
        HARD.but(cranes=30, breakdowns=800),
        HARD.but(visit_days=30, findings=0.03, lingering=0.7),
    ],
    ids=["everything", "the fleet's times", "bursts", "a crane's times", "crowded", "monthly visits"],
)
def test_nothing_planted_is_nothing_found(fleet):
    assert sum(bool(named(simulate(fleet, seed))) for seed in range(6)) <= 1


def test_a_doubling_is_found_once_and_in_its_own_window():
    link = Link(2, True, 5, True, 90)
    found = [named(simulate(Fleet(breakdowns=600, links=(link,)), seed)) for seed in range(6)]
    assert found.count([link[:5]]) >= 5


def test_loose_rail_clips_come_before_wheel_breakdowns():
    found = find_precursors(*rail_clips(0))
    (rule,) = found.rules.itertuples(index=False)
    assert rule[:7] == (0, False, 1, True, 90, 300, 300)
    assert 70 < rule.observed < 95
    assert 15 < rule.expected < 33
    assert rule.p < 1e-9
    assert found.searched == 11 * 10 * 3 - 10


@pytest.mark.parametrize(
    "second", [Link(5, True, 8, True, 30, 12), Link(2, True, 8, True, 90, 12)], ids=["chain", "fork"]
)
def test_true_rules_leave_no_echo(second):
    first = STRONG._replace(ratio=12)
    assert set(named(simulate(Fleet(breakdowns=600, links=(first, second)), 0))) == {first[:5], second[:5]}


def test_two_causes_of_one_breakdown_are_both_kept():
    other = STRONG._replace(first=3, within_days=7, ratio=10)
    assert set(named(simulate(Fleet(breakdowns=600, links=(STRONG, other)), 0))) == {STRONG[:5], other[:5]}


def test_a_companion_of_a_cause_or_of_its_effect_makes_no_rule():
    events, periods, visits = simulate(Fleet(breakdowns=600, links=(STRONG,)), 0)
    companions = events[events.is_breakdown & events["item"].isin([2, 5])].sample(frac=0.6, random_state=0)
    events = pd.concat([events, companions.assign(item=companions["item"] + 10)])
    assert named((events, periods, visits)) == [STRONG[:5]]


@pytest.mark.parametrize(("lags", "rules"), [((0, 8), []), ((10, 31), [(4, True, 4, True, 30)])])
def test_a_part_follows_itself_only_beyond_the_first_week(lags, rules):
    events, periods, visits = simulate(Fleet(), 0)
    again = events[events.is_breakdown & (events["item"] == 4)].sample(frac=0.5, random_state=0)
    again = again.assign(day=again.day + np.random.default_rng(0).integers(*lags, len(again)))
    assert named((pd.concat([events, again]), periods, visits)) == rules


def test_a_light_defect_that_worsens_is_found():
    events, periods, visits = simulate(Fleet(cranes=300, days=2190, findings=0.15), 0)
    light = events[~events.is_breakdown & (events["item"] == 4) & (events.severity == 0)].iloc[::2]
    worse = light.merge(visits.assign(next_day=visits.groupby("crane").day.shift(-1)).dropna())
    worse = worse.assign(day=worse.pop("next_day").astype(int), severity=1)
    assert named((pd.concat([events, worse]), periods, visits)) == [(4, False, 4, False, 400)]


def test_order_numbering_and_exact_repeats_change_nothing():
    links = (STRONG, Link(1, False, 7, True, 90, 8), Link(3, False, 8, False, 400, 8))
    frames = simulate(HARD.but(cranes=300, findings=0.25, breakdowns=600, links=links), 3)
    random = np.random.default_rng(0)
    cranes, items = random.permutation(900), random.permutation(50)
    events, periods, visits = (
        pd.concat([frame, frame[::3]]).assign(crane=lambda rows: cranes[rows.crane]).sample(frac=1, random_state=0)
        for frame in frames
    )
    rules = find_precursors(*frames).rules
    assert len(rules) == 3
    renamed = rules.assign(first=items[rules["first"]], then=items[rules.then])
    pd.testing.assert_frame_equal(
        find_precursors(events.assign(item=items[events["item"]]), periods, visits).rules, renamed
    )


@pytest.mark.slow
def test_other_windows_may_be_chosen():
    assert named(simulate(Fleet(links=(STRONG,)), 0), windows=[28]) == [(2, True, 5, True, 28)]


def test_thousands_of_rare_parts_neither_hide_a_rule_nor_count_as_searched():
    events, periods, visits = simulate(Fleet(links=(STRONG,)), 0)
    rare = events.sample(20_000, replace=True, random_state=0).assign(item=10 + np.arange(20_000), is_breakdown=True)
    plain, crowded = (find_precursors(rows, periods, visits) for rows in (events, pd.concat([events, rare])))
    pd.testing.assert_frame_equal(plain.rules, crowded.rules)


def test_a_crane_is_inside_the_window_of_its_latest_first():
    events, periods, visits = simulate(Fleet(links=(STRONG,)), 0)
    day = FIRST_DAY + 1000
    inside = events.iloc[find_precursors(events, periods, visits).inside_window(0, day)]
    firsts = events[events.is_breakdown & (events["item"] == 2) & events.day.between(day - 30, day)]
    assert set(inside.index) <= set(firsts.index)
    assert len(inside) > 2
    assert inside.set_index("crane").day.to_dict() == firsts.groupby("crane").day.max().to_dict()


@pytest.mark.parametrize("rows", [0, 1, 12])
@pytest.mark.parametrize("logged", [0, 150])
def test_too_few_records_give_no_rule(rows, logged):
    events, periods, _ = simulate(Fleet(), 0)
    found = find_precursors(events[:rows], periods[:logged])
    assert found.rules.empty
    assert found.rules.dtypes["observed"] == np.int64


@pytest.mark.parametrize(
    ("events", "periods", "windows", "message"),
    [
        ({"day": np.nan}, {}, [7], "day must hold whole numbers"),
        ({"item": -1}, {}, [7], "item must be numbered from 0"),
        ({}, {"end": 0}, [7], "ends before it starts"),
        ({}, {}, [0], "whole number of days"),
        ({}, {}, [], "whole number of days"),
    ],
)
def test_bad_input_is_refused_by_name(events, periods, windows, message):
    frames = simulate(Fleet(cranes=5), 0)
    with pytest.raises(ValueError, match=message):
        find_precursors(frames.events.assign(**events), frames.periods.assign(**periods), windows=windows)


def test_warming_up_leaves_no_kernel_to_compile():
    from mining.engine.precursors import counting, coverage, exposure, log, occasions, runs, screening

    modules = (counting, coverage, exposure, log, occasions, runs, screening)
    kernels = [value for module in modules for value in vars(module).values() if hasattr(value, "signatures")]
    warm_up()
    compiled = [len(kernel.signatures) for kernel in kernels]
    links = (STRONG, Link(3, False, 8, False, 400, 8))
    found = find_precursors(*simulate(HARD.but(cranes=300, findings=0.25, links=links), 0))
    assert not found.cases(0).empty
    assert [len(kernel.signatures) for kernel in kernels] == compiled
