from datetime import date

import pandas as pd
import pytest

from inspections.language.catalogue import shipped_catalogue
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.fleet import caveats as figures
from mining.fleet.rates import charts
from mining.fleet.rates.counting import attribute_rates, crane_count, fault_rates, rate_of, verdict_counts
from mining.fleet.rates.group_lists import GroupList
from mining.fleet.rates.ranking import ranked_groups
from mining.fleet.rates.scope import Scope, period_days
from mining.fleet.rates.trends import trend_of, year_on_year
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import ROPE, STOP, everything, visit, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def counts(rate):
    return rate.found, rate.tested


def test_rates_leave_out_reinspections_and_what_was_not_tested_or_did_not_apply():
    results = ["1", "0", "/", "未检测"]
    rows = [visit(f"C{number}", "2024-05-01", hydraulic=result) for number, result in enumerate(results)]
    import_rows([*rows, visit("C0", "2024-06-01", "hydraulic", kind="复检")])
    table, whole = everything()
    assert (counts(rate_of(table, whole)), crane_count(table, whole)) == ((1, 4), 4)
    assert "2024-06-01: 4. Re-inspections: 1." in figures.extent_sentence(current_fleet())
    assert {rate.name: counts(rate) for rate in attribute_rates(table, whole)}["Hydraulic system"] == (1, 2)
    [fault] = fault_rates(table, whole)
    assert (fault.name, counts(fault)) == ("Hydraulic system: a defect that is not named", (1, 2))


def test_every_groups_figures_agree_with_counting_the_simulated_fleet():
    fleet, items = simulate_fleet(60, seed=3), shipped_catalogue().items
    import_rows(layouts.checklist(fleet).to_csv(index=False).encode())
    (table, whole), rows = everything(), fleet.inspections
    years = (rows["date"] - rows["made_on"]).dt.days / 365.25
    ages = pd.cut(years, [0, 5, 10, 15, 20, 99], right=False, labels=["0–4", "5–9", "10–14", "15–19", "20+"])
    for grouping, names in {"owner": rows["owner"], "maker": rows["maker"], "age": ages}.items():
        listed = GroupList(table, grouping, whole, None, "-rank")[:]
        assert {group.value for group, _cranes in listed} == set(names)
        for group, cranes in listed:
            inside, chosen = (names == group.value).to_numpy(), table.in_group(group.group)
            defects, tested = fleet.defects[inside], fleet.tested[inside]
            assert counts(group) == (defects.any(axis=1).sum(), inside.sum())
            assert cranes == rows["equipment_code"][inside].nunique()
            assert sorted(verdict_counts(table, chosen).values()) == sorted(rows["verdict"][inside].value_counts())
            expected = {items[key].name_en: (n, tested[key].sum()) for key, n in defects.sum().items() if n}
            assert {fault.name: counts(fault) for fault in fault_rates(table, chosen)} == expected
    for point in trend_of(table, Scope()).points:
        inside = rows["date"].between(*map(pd.Timestamp, period_days(point.period))).to_numpy()
        assert counts(point.rate) == (fleet.defects[inside].any(axis=1).sum(), inside.sum())


def test_groups_rank_by_how_bad_they_are_and_a_handful_does_not_top_the_list():
    sizes = {"Large": (40, 200), "Bad": (18, 30), "Tiny": (2, 2), "Clean": (0, 3), "Good": (1, 60)}
    import_rows(
        [
            written(f"{owner[0]}{number}", "2024-05-01", ROPE if number < found else "", owner=owner)
            for owner, (found, tested) in sizes.items()
            for number in range(tested)
        ]
    )
    table, whole = everything()
    ranked = ranked_groups(table, "owner", whole)
    assert [group.value for group in ranked] == ["Bad", "Tiny", "Large", "Good", "Clean"]
    assert [group.value for group in ranked if group.is_of_few] == ["Tiny", "Clean"]


def test_a_trend_shows_empty_months_as_gaps_and_a_mistyped_year_buries_nothing():
    import_rows([visit("A", "2023-11-20", "cab"), visit("B", "2024-01-20"), visit("C", "2024-01-21", verdict="")])
    table, whole = everything()
    trend = trend_of(table, Scope())
    assert [(each.period, each.rate.share) for each in trend.points] == [
        ("2023-11", 1),
        ("2023-12", None),
        ("2024-01", 0),
    ]
    assert [each and each["value"] for each in charts.rate_chart(trend, "", "")["series"][0]["data"]] == [100, None, 0]
    assert verdict_counts(table, whole) == {"Pass": 1, "Rectify by a deadline": 1, "Other or no verdict": 1}
    import_rows([visit("D", "1974-01-20")], name="old.csv")
    assert [each.period for each in trend_of(everything()[0], Scope()).points] == ["1974", "2023", "2024"]


@pytest.fixture
def two_years():
    before = [("A", "2023-02-01", ROPE, "P1"), ("B", "2023-02-02", "", "pass"), ("C", "2023-09-01", STOP, "fail")]
    now = [("A", "2024-02-01", STOP, "fail"), ("B", "2024-02-20", ROPE, "P2"), ("D", "2024-03-15", ROPE, "")]
    import_rows([written(crane, day, finding, verdict=verdict) for crane, day, finding, verdict in before + now])
    return everything()[0]


def test_without_a_period_the_latest_year_of_records_stands_beside_the_one_before(two_years):
    year = year_on_year(two_years, Scope())
    assert (year.now.date_from, year.now.date_to) == (date(2023, 3, 16), date(2024, 3, 15))
    figures = [(counts(change.now), counts(change.before)) for change in year.changes]
    assert figures == [((4, 4), (1, 2)), ((2, 4), (0, 2)), ((3, 3), (0, 2))]
    assert year.starts == date(2023, 2, 1)
    february = year.trend.points[-2]
    assert (february.period, counts(february.rate), counts(february.beside)) == ("2024-02", (2, 2), (1, 2))


def test_a_year_whose_records_stop_early_is_compared_with_the_same_days(two_years):
    year = year_on_year(two_years, Scope(*period_days("2024")))
    assert (year.before.date_from, year.before.date_to) == (date(2023, 1, 1), date(2023, 3, 15))
    assert (counts(year.changes[0].before), year.changes[0].direction) == ((1, 2), 1)


def test_a_period_of_more_than_a_year_or_with_nothing_before_it_has_no_direction(two_years):
    long, first = (year_on_year(two_years, Scope(date(2023, 1, 1), date(year, 12, 31))) for year in (2024, 2023))
    assert (long.before, counts(long.changes[0].now)) == (None, (5, 6))
    assert {change.direction for change in long.changes + first.changes} == {0}


def test_a_ledger_of_attributes_is_in_no_items_rate_and_shows_no_rate_of_major_hazards():
    import_rows([visit("C1", "2024-05-01", "components"), visit("C2", "2024-05-01"), visit("C3", "2024-05-01")])
    assert year_on_year(everything()[0], Scope()).changes[1].now.share is None
    import_rows([{"equipment_code": "C4", "date": "2024-05-01", "findings": "Hook latch missing"}])
    assert sorted(fault.tested for fault in fault_rates(*everything())) == [1, 3]


def test_a_failed_inspection_that_lists_no_finding_is_not_counted_as_clean():
    day = "2024-05-01"
    import_rows([written("A", day, ROPE), written("B", day, verdict="不合格"), written("C", day)])
    assert counts(rate_of(*everything())) == (2, 3)
    assert "but have no finding: 1." in figures.gaps(current_fleet())["unexplained"]
