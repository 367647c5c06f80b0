"""What the search lists for simulated fleets whose causes are known."""

import math

import numpy as np
import pandas as pd
import pytest

from mining.engine.signals import find_signals, selection
from tests.mining.engine.signals.fleets import (
    BAD_DISTRICT,
    HARD,
    LENIENT,
    RISE,
    THREE,
    Fleet,
    Plant,
    is_of,
    planted_rows,
    simulate,
)

PLAIN = Fleet()
MONTHLY = Fleet(cranes=200, visits=36, days_apart=30, owners=12, rate=0.4)


def told(signals):
    return [(signal.item, signal.group, signal.direction.value, signal.since) for signal in signals]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fleet",
    [
        Fleet(cranes=60, owners=5),
        Fleet(cranes=1000, frailty=1.3, owners=300),
        MONTHLY.but(frailty=1.0, lingering=0.6),
        HARD.but(cranes=1500),
    ],
    ids=["small", "frail", "monthly", "hard"],
)
def test_nothing_planted_seldom_shows_a_signal(fleet):
    searches = [find_signals(*simulate(fleet, seed)) for seed in range(20)]
    assert all(search.coverage.comparisons for search in searches)
    assert sum(bool(search.signals) for search in searches) <= 1


@pytest.mark.slow
def test_a_maker_whose_cranes_are_merely_old_is_no_signal_unless_ages_are_withheld():
    inspections, results, groups = simulate(Fleet(cranes=12_000, old_maker=True, ageing=0.08, wear_out=1.0), 0)
    assert not find_signals(inspections, results, groups).signals
    blind = find_signals(inspections.drop(columns="age"), results, groups)
    assert (blind.signals[0].group, blind.signals[0].unadjusted) == ({"maker": "M0"}, blind.signals[0].inspections)
    assert blind.coverage.ageless == len(inspections)


CAUSES = {
    "three at once": PLAIN.but(*THREE),
    "an item with another linked to it": PLAIN.but(RISE, linked=True),
    "a common item in the whole fleet": PLAIN.but(Plant("i5", {}, 3, "2025-07")),
    "every item in the whole fleet": PLAIN.but(Plant(None, {}, 2, "2025-07")),
    "a fall": PLAIN.but(Plant("i5", {"district": "D1"}, 0.25, "2025-01")),
    "a district with its own inspectors": PLAIN.but(BAD_DISTRICT, local_inspectors=True),
    "one district of three": PLAIN.but(BAD_DISTRICT, districts=3),
    "two districts": PLAIN.but(BAD_DISTRICT, Plant(None, {"district": "D4"}, 2)),
    "an owner": PLAIN.but(Plant(None, {"owner": "O2"}, 3)),
    "a worse owner in a bad district": PLAIN.but(BAD_DISTRICT, Plant(None, {"owner": "O2"}, 3)),
    "a far worse item in a bad district": PLAIN.but(BAD_DISTRICT, Plant("i4", BAD_DISTRICT.group, 5)),
    "two unrelated items of a maker": PLAIN.but(Plant("i1", {"maker": "M3"}, 3), Plant("i2", {"maker": "M3"}, 3)),
    "a pair of groupings": PLAIN.but(Plant("i2", {"equipment_type": "T1", "maker": "M3"}, 4)),
    "an inspector who signs with others": PLAIN.but(LENIENT, pairs=True),
    "an inspector who overlooks one item": PLAIN.but(Plant("i5", LENIENT.group, 0.1)),
    "an inspector who turns lenient": PLAIN.but(LENIENT._replace(since="2025-07")),
    "a bad district that gets worse": PLAIN.but(BAD_DISTRICT, BAD_DISTRICT._replace(factor=2.5, since="2026-01")),
    "three in a hard fleet": HARD.but(*THREE, cranes=8000),
}


@pytest.mark.slow
@pytest.mark.parametrize("fleet", CAUSES.values(), ids=CAUSES)
def test_each_cause_is_exactly_one_signal(fleet):
    signals = find_signals(*simulate(fleet, 1)).signals
    assert [sum(is_of(signal, plant) for signal in signals) for plant in fleet.plants] == [1] * len(signals), told(
        signals
    )


def test_a_signal_has_the_counts_that_a_spreadsheet_would_give():
    inspections, results, groups = frames = simulate(HARD.but(*THREE, cranes=8000), 1)
    signals = find_signals(*frames).signals
    assert len(signals) == 3
    for signal in signals:
        outcome = results[signal.item] if signal.item else results.max(axis=1)
        in_group = planted_rows(Plant(None, signal.group, 1), groups, None) & outcome.notna()
        rows = in_group & (inspections["date"] >= signal.since if signal.since else True)
        cranes = inspections["crane"][rows]
        assert (signal.observed, signal.inspections) == (outcome[rows].sum(), rows.sum())
        assert signal.cranes == cranes.nunique() + cranes.isna().sum()
        assert signal.low < signal.ratio < signal.high
        assert signal.p_value < 0.05
        months = inspections["date"].dt.strftime("%Y-%m")
        for point in signal.trend:
            its = outcome[in_group & months.between(point.first, point.last)]
            assert (point.observed, point.tested) == (its.sum(), len(its))
        assert sum(point.tested for point in signal.trend) == (in_group & months.notna()).sum()


def test_expected_is_what_the_same_inspections_find_without_the_cause():
    fleet = PLAIN.but(cranes=12_000)
    (signal,) = find_signals(*simulate(fleet.but(RISE._replace(since="2026-02")), 2)).signals
    inspections, results, groups = simulate(fleet, 2)
    assert signal.since == "2026-02"
    unplanted = results["i0"][planted_rows(RISE._replace(since="2026-02"), groups, inspections["date"])].sum()
    assert signal.expected == pytest.approx(unplanted, rel=0.12)


def test_one_bad_crane_is_no_signal_of_its_owner():
    inspections, results, groups = simulate(MONTHLY.but(frailty=0.2, owners=25), 3)
    results.loc[inspections["crane"] == 0, :] = 1
    assert not find_signals(inspections, results, groups).signals


def test_a_trifle_is_not_listed_however_sure():
    assert not find_signals(*simulate(Fleet(cranes=30_000, items=3).but(BAD_DISTRICT._replace(factor=1.2)), 4)).signals


@pytest.mark.parametrize(
    "spell",
    [
        Plant("i5", {"district": "D1"}, 4, "2024-01", until="2026-01"),
        Plant("i0", {"district": "D1"}, 10, "2024-03", until="2024-10"),
        Plant("i5", {}, 4, "2024-01", until="2025-01"),
        Plant(None, {"inspector": "P3"}, 0.1, "2024-01", until="2025-07"),
        Plant("i0", {"district": "D1"}, 10, "2025-03", until="2026-10"),
        Plant("i5", {"district": "D1"}, 4, "2025-03", until="2026-11"),
        Plant("i5", {"district": "D1"}, 4, "2022-04", until="2024-07"),
        Plant(None, {"inspector": "P3"}, 0.15, "2022-04", until="2024-07"),
    ],
)
def test_a_return_to_the_earlier_level_is_neither_a_rise_nor_a_fall(spell):
    assert told(find_signals(*simulate(PLAIN.but(spell), 5)).signals) == []


@pytest.mark.parametrize("until", ["2022-05", "2023-01", "2024-07"])
@pytest.mark.parametrize("group", [{"district": "D1"}, {"equipment_type": "T0"}], ids=["district", "type"])
def test_a_relapse_is_a_rise_though_the_records_began_as_badly(group, until):
    relapse = Plant("i5", group, 4, "2026-01")
    signals = find_signals(*simulate(PLAIN.but(Plant("i5", group, 4, until=until), relapse), 5)).signals
    assert [is_of(signal, relapse) for signal in signals] == [True], told(signals)


FEW_DEFECTS = Fleet(cranes=2000, rate=0.4)
SPELL = Plant("i0", {"district": "D1"}, 12, "2025-03", until="2026-07")
ALL_RISE = Plant(None, SPELL.group, 2, SPELL.since)


@pytest.mark.parametrize(
    ("spell", "seed"),
    [(SPELL, 4), *((SPELL._replace(since="2023-07", until="2025-07"), seed) for seed in (4, 16))],
    ids=["as rising", "as high", "as falling"],
)
def test_an_items_spell_that_is_over_does_not_come_back_as_any_defects(spell, seed):
    frames = simulate(FEW_DEFECTS.but(spell), seed)
    during = find_signals(*(frame[frames.inspections["date"] < spell.until] for frame in frames)).signals
    assert [is_of(signal, spell) for signal in during] == [True]
    assert told(find_signals(*frames).signals) == []


@pytest.mark.parametrize(
    ("plants", "items"),
    [([SPELL], {None}), ([SPELL._replace(factor=3), SPELL._replace(factor=6, until=None)], {None, "i0"})],
    ids=["over", "partly undone"],
)
def test_where_every_item_has_risen_the_end_of_ones_spell_is_no_fall(plants, items):
    signals = find_signals(*simulate(FEW_DEFECTS.but(ALL_RISE, *plants, cranes=3000), 0)).signals
    assert {(each.item, each.direction) for each in signals} == {(item, "rising") for item in items}


def test_a_rise_that_is_only_partly_undone_is_still_a_rise():
    rise = Plant("i0", {"district": "D1"}, 4, "2024-01")
    [signal] = find_signals(*simulate(PLAIN.but(rise, rise._replace(until="2025-01"), cranes=6000), 5)).signals
    assert is_of(signal, rise)


def test_a_bad_district_is_not_falling_where_a_rise_adds_the_same_to_every_district():
    inspections, results, groups = simulate(PLAIN.but(BAD_DISTRICT._replace(factor=3), cranes=12_000, rate=0.4), 13)
    added = planted_rows(RISE._replace(since="2025-01"), groups, inspections["date"])
    added &= np.random.default_rng(0).random(len(results)) < 0.25
    results.loc[added & results["i4"].notna(), "i4"] = 1
    signals = find_signals(inspections, results, groups).signals
    assert sorted(each.direction for each in signals) == ["high", "rising"], told(signals)


def test_a_steady_climb_is_told_once():
    steps = [Plant("i5", {"district": "D1"}, 1.7, since) for since in ("2024-01", "2025-01", "2026-01")]
    signals = find_signals(*simulate(PLAIN.but(*steps, cranes=12_000), 6)).signals
    assert [each[:3] for each in told(signals)] == [("i5", {"district": "D1"}, "rising")]


def test_an_inspector_who_alone_covers_a_district_cannot_be_told_from_it():
    (signal,) = find_signals(*simulate(PLAIN.but(LENIENT, inspectors=6, local_inspectors=True), 7)).signals
    assert (signal.group, signal.alike) == ({"district": "D3"}, ({"inspector": "P3"},))


def test_the_order_of_the_rows_does_not_matter():
    frames = simulate(PLAIN.but(*THREE), 8)
    order = np.random.default_rng(0).permutation(len(frames.results))
    plain, shuffled = (find_signals(*each).signals for each in (frames, [frame.iloc[order] for frame in frames]))
    assert told(plain) == told(shuffled)
    assert [each.expected for each in plain] == pytest.approx([each.expected for each in shuffled], rel=1e-3)


def test_without_dates_only_lasting_differences_are_searched():
    inspections, results, groups = simulate(PLAIN.but(*THREE), 9)
    search = find_signals(inspections.drop(columns="date"), results, groups)
    assert sorted(each.direction for each in search.signals) == ["high", "low"]
    assert (search.coverage.periods, search.coverage.undated, search.signals[0].trend) == (0, len(results), ())


def test_a_stray_date_does_not_hide_a_change():
    inspections, results, groups = simulate(PLAIN.but(RISE), 10)
    inspections.loc[:1, "date"] = pd.to_datetime(["1905-01-01", "2206-01-01"])
    assert [is_of(signal, RISE) for signal in find_signals(inspections, results, groups).signals] == [True]


def test_a_list_that_is_cut_short_says_so(monkeypatch):
    frames = simulate(PLAIN.but(BAD_DISTRICT, LENIENT), 11)
    assert not find_signals(*frames).is_cut_short
    monkeypatch.setattr(selection, "MOST_TERMS", 1)
    search = find_signals(*frames)
    assert (search.is_cut_short, [each.item for each in search.signals]) == (True, [None])


@pytest.mark.parametrize("rows", [0, 1, 12])
def test_too_few_inspections_are_reported_as_not_searched(rows):
    search = find_signals(*(frame[:rows] for frame in simulate(PLAIN.but(cranes=10), 0)))
    assert (search.signals, search.coverage.inspections, search.coverage.comparisons) == ((), rows, 0)


@pytest.mark.parametrize("factor", [1e-9, 1e4])
def test_a_group_that_finds_nothing_or_everything_has_finite_figures(factor):
    (signal,) = find_signals(*simulate(Fleet(cranes=500).but(LENIENT._replace(factor=factor)), 12)).signals
    assert signal.observed in (0, signal.inspections)
    assert 0 <= signal.low <= signal.ratio <= signal.high < math.inf


def test_malformed_frames_are_refused():
    inspections, results, groups = simulate(Fleet(cranes=10), 0)
    with pytest.raises(ValueError, match="same rows"):
        find_signals(inspections, results[1:], groups)
    with pytest.raises(ValueError, match="'i0'"):
        find_signals(inspections, results.assign(i0=2), groups)
