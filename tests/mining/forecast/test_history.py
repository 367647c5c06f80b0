import pandas as pd
import pytest

from mining.forecast.history import FADING, Totals, cases_of, visits_of
from tests.mining.forecast.histories import simulated


def test_a_visit_from_a_list_of_findings_counts_for_its_crane_and_for_no_peer():
    inspections = simulated(60)
    inspections = inspections.assign(is_whole=inspections["day"] < 18_000).query("is_whole or defective")
    whole = inspections.query("is_whole")
    cases = cases_of(visits_of(inspections), Totals([visits_of(whole)]), only_coming=True)
    assert len(cases) == 60
    for case in cases.itertuples():
        peers = whole.query(f"owner == {case.crane % 12} and crane != {case.crane}")
        assert (case.owner_seen, case.owner_found) == (len(peers), peers["defective"].sum())
        assert case.found == inspections.query(f"crane == {case.crane}")["defective"].sum()


def test_nothing_from_the_day_of_an_inspection_or_later_reaches_its_inputs():
    inspections = simulated(120, owner_spread=1)
    day = inspections["day"].iloc[3]
    later = inspections["day"] >= day
    changed = inspections.copy()
    changed.loc[later, ["defective", "defects", "severity", "owner", "age"]] = [True, 9, 3, 0, 40.0]
    before, after = (cases_of(visits_of(each)).query(f"day <= {day}") for each in (inspections, changed))
    assert (before["day"] == day).any()
    pd.testing.assert_frame_equal(before.drop(columns="outcome"), after.drop(columns="outcome"))


def test_the_inputs_agree_with_counting_earlier_visits_one_by_one():
    visits = visits_of(simulated(30))
    for case, visit in zip(cases_of(visits).itertuples(), visits.itertuples(), strict=True):
        earlier = visits[visits["day"] < case.day]
        own = earlier["defective"][earlier["crane"] == case.crane].tolist()
        peers = earlier["defective"][(earlier["owner"] == visit.owner) & (earlier["crane"] != case.crane)]
        weights = [FADING**back for back in reversed(range(len(own)))]
        faded = sum(weight * found for weight, found in zip(weights, own, strict=True))
        assert (case.seen, case.found, case.owner_seen, case.owner_found) == (
            len(own),
            sum(own),
            len(peers),
            sum(peers),
        )
        assert case.fleet_rate == pytest.approx((earlier["defective"].sum() + 1) / (len(earlier) + 2))
        assert case.recent_rate == pytest.approx((faded + case.fleet_rate) / (sum(weights) + 1))
        assert case.maker_seen == 0


def test_two_inspections_on_one_day_do_not_forecast_each_other():
    inspections = simulated(5, years=1)
    assert cases_of(visits_of(pd.concat([inspections, inspections])))["outcome"].isna().all()
