import pandas as pd
import pytest

from inspections.language.contents import shipped_catalogue
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.reports import figures
from mining.reports.freshness import current_fleet
from mining.reports.models import Dimension, Segment
from tests.mining.reports.fleet import ROPE, visit, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def test_rates_leave_out_reinspections_and_what_was_not_tested_or_did_not_apply():
    results = ["1", "0", "/", "未检测"]
    rows = [visit(f"C{number}", "2024-05-01", hydraulic=result) for number, result in enumerate(results)]
    import_rows([*rows, visit("C0", "2024-06-01", "hydraulic", kind="复检")])
    current_fleet()
    whole = figures.whole_fleet()
    assert (whole.inspections, whole.reinspections, whole.defective, whole.cranes) == (4, 1, 1, 4)
    assert figures.Rate("Hydraulic system", 1, 2) in figures.attribute_rates(whole)
    assert figures.commonest_faults(whole) == [figures.Rate("Hydraulic system: a defect that is not named", 1, 2)]


def test_every_groups_figures_agree_with_counting_the_simulated_fleet():
    fleet, items = simulate_fleet(60, seed=3), shipped_catalogue().items
    import_rows(layouts.checklist(fleet).to_csv(index=False).encode())
    current_fleet()
    rows, keys = fleet.inspections, {item.name_en: key for key, item in items.items()}
    years = (rows["date"] - rows["made_on"]).dt.days / 365.25
    groupings = {name: rows[name] for name in figures.CRANE_GROUPINGS} | {
        "age": pd.cut(years, [0, 5, 10, 15, 20, 99], right=False, labels=["0–4", "5–9", "10–14", "15–19", "20+"]),
        "year": rows["date"].dt.strftime("%Y"),
        "month": rows["date"].dt.strftime("%Y-%m"),
    }
    for dimension, names in groupings.items():
        segments = Segment.objects.filter(dimension=dimension)
        assert {segment.name for segment in segments} == set(names)
        for segment in segments:
            inside = (names == segment.name).to_numpy()
            defects, tested = fleet.defects[inside], fleet.tested[inside]
            assert (segment.rated, segment.defective) == (inside.sum(), defects.any(axis=1).sum())
            assert segment.verdicts == rows["verdict"][inside].value_counts().to_dict()
            faults = figures.commonest_faults(segment)
            assert [fault.found for fault in faults] == [found for found in defects.sum().nlargest(12) if found]
            for name, found, looked, _ in faults:
                assert (found, looked) == (defects[keys[name]].sum(), tested[keys[name]].sum())


def test_the_timeline_shows_empty_months_and_counts_inspections_without_a_verdict():
    import_rows([visit("A", "2023-11-20", "cab"), visit("B", "2024-01-20"), visit("C", "2024-01-21", verdict="")])
    timeline = figures.fleet_timeline(current_fleet())
    assert [period.name for period in timeline.periods] == ["2023-11", "2023-12", "2024-01"]
    assert timeline.series == {
        "Pass": [0, 0, 1],
        "Rectify by a deadline": [1, 0, 0],
        "Other or no verdict": [0, 0, 1],
    }


def test_a_dimension_that_no_record_states_is_not_shown():
    import_rows([visit("A", "2024-01-20", owner="Port"), visit("B", "2024-01-20")])
    current_fleet()
    assert sorted(map(str, figures.largest_groups(Dimension.OWNER, 5))) == ["Not stated", "Port"]
    assert figures.largest_groups(Dimension.MAKER, 5) == []


def test_a_ledger_of_attributes_is_in_no_items_rate():
    import_rows([visit("C1", "2024-05-01", "components"), visit("C2", "2024-05-01"), visit("C3", "2024-05-01")])
    import_rows([{"equipment_code": "C4", "date": "2024-05-01", "findings": "Hook latch missing"}])
    current_fleet()
    assert sorted(fault.tested for fault in figures.commonest_faults(figures.whole_fleet())) == [1, 3]


def test_a_failed_inspection_that_lists_no_finding_is_not_counted_as_clean():
    day = "2024-05-01"
    import_rows([written("A", day, ROPE), written("B", day, verdict="不合格"), written("C", day)])
    gaps, whole = figures.gaps(current_fleet()), figures.whole_fleet()
    assert (whole.defective, whole.rated) == (2, 3)
    assert "but no finding: 1." in gaps["unexplained"]
