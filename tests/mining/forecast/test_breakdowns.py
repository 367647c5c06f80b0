import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchmarks.breakdown_fleets import FIRST_DAY, STILL_OPEN, Fleet, Tables
from benchmarks.breakdown_forecast import first_days, forecasts, scores, steel_works
from mining.forecast import breakdown_wording
from mining.forecast.breakdowns import forecast_breakdowns
from mining.forecast.breakdowns.cases import cases_of
from mining.forecast.breakdowns.log import SPELL_DAYS, Log
from mining.forecast.breakdowns.tallies import LONG, RECENT, tallies
from tests.support import ROOT

END = FIRST_DAY + 720
LATE_MONTHS = range(END - 120, END, 30)
INSPECTED = Fleet(yearly_findings=2, finding_effect=3)


def assert_same(one, other):
    np.testing.assert_array_equal(one.risk, other.risk)
    pd.testing.assert_frame_equal(one.parts, other.parts)
    assert (one.reasons, one.backtest) == (other.reasons, other.backtest)


def known_before(tables, day):
    findings = tables.findings[tables.findings["day"] < day]
    return tables._replace(
        breakdowns=tables.breakdowns[tables.breakdowns["day"] < day],
        periods=tables.periods.assign(end=day - 1),
        findings=findings.assign(closed_day=findings["closed_day"].where(findings["closed_day"] < day, STILL_OPEN)),
    )


def cases(tables, day):
    return cases_of(Log(tables.breakdowns, tables.periods, tables.cranes, day), tables.findings, day)


def test_tallies_equal_a_count_day_by_day_with_gaps_and_overlapping_periods():
    random = np.random.default_rng(0)
    breakdowns = pd.DataFrame({"crane": random.integers(6, size=150), "day": random.integers(300, size=150), "item": 0})
    periods = pd.DataFrame({"crane": random.integers(5, size=15), "start": random.integers(250, size=15)})
    periods["end"] = periods["start"] + random.integers(90, size=15)
    for tally in tallies(Log(breakdowns, periods, pd.DataFrame(index=range(6)), 280), [100, 130, 280]):
        for crane in range(6):
            spans = periods[periods["crane"] == crane].itertuples()
            logged = {day for span in spans for day in range(span.start, span.end + 1) if day < tally.day}
            broke = sorted(day for day in breakdowns["day"][breakdowns["crane"] == crane] if day in logged)
            spells = [day for at, day in enumerate(broke) if at == 0 or day - broke[at - 1] > SPELL_DAYS]
            assert (tally.total.breakdowns[crane], tally.total.days[crane]) == (len(broke), len(logged))
            for faded, half_life, since in ((tally.faded, LONG, -1), (tally.recent, RECENT, min(broke, default=999))):
                for column, days in zip(faded, (spells, logged), strict=True):
                    weights = [0.5 ** ((tally.day - 1 - day) / half_life) for day in days if day > since]
                    assert column[crane] == pytest.approx(sum(weights))


def test_nothing_from_the_first_day_on_changes_the_forecast():
    tables, day = INSPECTED.simulate(), END - 200
    assert_same(forecast_breakdowns(*tables, day), forecast_breakdowns(*known_before(tables, day), day))


def test_a_back_tested_month_has_the_cranes_and_inputs_that_a_forecast_on_its_first_day_had():
    tables, day = INSPECTED.simulate(), END - 510
    tested = cases(tables, END).known.query("day == @day").drop(columns="outcome").reset_index(drop=True)
    past = known_before(tables, day)
    heard_of = np.unique(past.breakdowns["crane"])
    past = past._replace(periods=past.periods[past.periods["crane"].isin(heard_of)])
    assert len(heard_of) < len(tables.cranes)
    pd.testing.assert_frame_equal(tested, cases(past, day).coming.iloc[heard_of].reset_index(drop=True))


def test_a_registered_crane_is_back_tested_before_its_first_breakdown():
    tables = Fleet().simulate()
    registered = tables._replace(cranes=tables.cranes.assign(known_day=-np.inf))
    assert len(cases(registered, END).known) == 150 * 23 > len(cases(tables, END).known)


def test_a_month_that_was_not_logged_in_full_is_no_case():
    tables = Fleet().simulate()
    periods = pd.concat([tables.periods.assign(end=END - 41), tables.periods.assign(start=END - 39)])
    assert set(cases(tables._replace(periods=periods), END).known["day"]) >= {END - 90, END - 30}
    assert END - 60 not in set(cases(tables._replace(periods=periods), END).known["day"])


def test_the_order_of_rows_changes_nothing():
    tables = INSPECTED.simulate()
    shuffled = [table.sample(frac=1, random_state=0) for table in tables[:3]]
    assert_same(forecast_breakdowns(*tables, END), forecast_breakdowns(*shuffled, tables.cranes, END))


@pytest.mark.slow
@pytest.mark.parametrize("fleet", [Fleet(cranes=1500), Fleet(cranes=1500, trend=-0.4, yearly=6, repeats=0.4)])
def test_the_chances_come_true_and_beat_the_smoothed_rate(fleet):
    coming, parts = forecasts(fleet.simulate(), LATE_MONTHS)
    fifths = coming.groupby(pd.qcut(coming["In use"], 5))[["In use", "outcome"]].mean()
    assert fifths["In use"].to_numpy() == pytest.approx(fifths["outcome"].to_numpy(), abs=0.05)
    (auc, brier), (rule_auc, rule_brier) = scores(coming), scores(coming, "Smoothed rate")
    assert auc > rule_auc
    assert brier < rule_brier
    assert parts["Named"].mean() > parts["Commonest"].mean()
    assert parts["Named"].mean() == pytest.approx(parts["Promised"].mean(), abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize(("effect", "least", "most"), [(3, 0.015, 1), (0, -0.003, 0.003)])
def test_open_findings_help_where_they_matter_and_do_no_harm_where_not(effect, least, most):
    tables = Fleet(cranes=600, yearly_findings=2, finding_effect=effect).simulate()
    used, withheld = (forecasts(each, LATE_MONTHS)[0] for each in (tables, tables._replace(findings=pd.DataFrame())))
    assert least < scores(used)[0] - scores(withheld)[0] < most


def test_an_open_defect_raises_the_risk_and_its_part_and_a_closed_one_does_not():
    tables = Fleet(cranes=600, yearly_findings=2, finding_effect=5).simulate()
    others = tables.findings[tables.findings["crane"] != 0]

    def with_defect(closed_day):
        defect = pd.DataFrame({"crane": [0], "item": 2, "severity": 2, "day": END - 5, "closed_day": closed_day})
        return forecast_breakdowns(*tables._replace(findings=pd.concat([others, defect])), END)

    still_open, closed = with_defect(STILL_OPEN), with_defect(END - 1)
    assert still_open.risk[0] > closed.risk[0] + 0.05
    assert ["open", 1, 1] in still_open.reasons[0]
    assert "open" not in [reason[0] for reason in closed.reasons[0]]
    chances = [each.parts.query("crane == 0 and item == 2")["chance"].sum() for each in (still_open, closed)]
    assert chances[0] > chances[1]


def test_a_plant_whose_log_ended_early_does_not_look_safe_for_its_silence():
    tables, stopped = Fleet(cranes=400, drift=0, idled=0).simulate(), END - 200
    is_bad = np.arange(400) < 200
    more = Fleet(cranes=200, yearly=6, drift=0, idled=0).simulate(seed=1).breakdowns
    tables = tables._replace(breakdowns=pd.concat([tables.breakdowns, more]))
    cut = tables._replace(periods=tables.periods.assign(end=np.where(is_bad, stopped, END)))
    whole, forecast = forecast_breakdowns(*tables, END), forecast_breakdowns(*cut, END)
    for plant in (is_bad, ~is_bad):
        assert forecast.risk[plant].mean() == pytest.approx(whole.risk[plant].mean(), abs=0.04)
    assert forecast.reasons[is_bad.argmax()][-1] == ["log_ended", 0, stopped]


def test_a_crane_that_was_never_logged_has_no_risk_reason_or_part():
    tables = INSPECTED.simulate()
    forecast = forecast_breakdowns(*tables._replace(periods=tables.periods[1:]), END)
    assert np.isnan(forecast.risk).tolist() == [True] + [False] * 149
    assert forecast.reasons[0] == []
    assert set(forecast.parts["crane"]) == set(range(1, 150))


def test_the_parts_are_the_cranes_own_first_and_never_the_unknown_one():
    tables = Fleet().simulate()
    own = pd.DataFrame({"crane": 0, "day": END - 1 - np.arange(60), "item": [90, -1, -1] * 20})
    parts = forecast_breakdowns(*tables._replace(breakdowns=pd.concat([tables.breakdowns, own])), END).parts
    assert parts.iloc[0][["crane", "item", "times"]].tolist() == [0, 90, 20]
    assert parts["item"].min() >= 0
    assert parts.groupby("crane")["chance"].agg(lambda own: len(own) == 3 and own.is_monotonic_decreasing).all()


def odd_fleets():
    tables = INSPECTED.simulate()
    yield "no cranes", Tables(*(table.head(0) for table in tables))
    yield "no breakdowns", tables._replace(breakdowns=tables.breakdowns.head(0))
    yield "one breakdown", tables._replace(breakdowns=tables.breakdowns.head(1))
    yield "no known part", tables._replace(breakdowns=tables.breakdowns.assign(item=-1))
    yield "no details", tables._replace(cranes=tables.cranes.assign(location=-1, equipment_type=-1, made_day=np.nan))
    yield "ten days", tables._replace(periods=tables.periods.assign(start=END - 10))
    yield "a log of long ago", Tables(*(table - 7000 * table.columns.isin(["day", "start", "end"]) for table in tables))
    yield "one crane", Fleet(cranes=1, yearly=12).simulate()
    yield "always broken", Fleet(cranes=5, yearly=3000).simulate()
    yield "ordinary", tables


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tables", [pytest.param(tables, id=name) for name, tables in odd_fleets()])
def test_any_fleet_gets_chances_that_can_be_stored_and_put_in_words(tables):
    forecast = forecast_breakdowns(*tables, END)
    assert ((forecast.risk > 0) & (forecast.risk < 1)).all()
    reasons, report = json.loads(json.dumps([forecast.reasons, forecast.backtest], allow_nan=False))
    assert all(own[0][0] == "history" for own in reasons)
    assert all(str(breakdown_wording.reason_sentence(reason)) for own in reasons for reason in own)
    assert ("period" in breakdown_wording.explanation(report)) == report["enough_history"]


def test_the_wording_loads_no_numpy():
    script = "import sys, mining.forecast.breakdown_wording; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0


@pytest.mark.slow
def test_it_beats_the_smoothed_rate_and_the_commonest_parts_at_the_steel_works(shared):
    coming, parts = forecasts(steel_works(shared / "data/breakdowns/steel_works.csv"), first_days("2024-08", "2025-04"))
    (auc, brier), rule = scores(coming), scores(coming, "Smoothed rate")
    assert rule == pytest.approx((0.651, 0.220), abs=5e-4)
    assert auc > rule[0]
    assert brier < rule[1]
    assert parts["Named"].mean() > parts["Commonest"].mean()
