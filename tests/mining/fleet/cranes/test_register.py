from datetime import date

import pandas as pd
import pytest
from django.urls import reverse

from inspections.frames.loading import load_records
from inspections.models import Equipment
from mining.fleet.cranes.register import crane_details
from mining.fleet.decisions import merge_cranes, retire_crane
from mining.fleet.defects.results import Results
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import ROPE, STOP, crane, downloaded, open_items, pages, written
from tests.mining.fleet.stored import breakdown, entry, scrapped, store
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def details():
    results = Results(load_records())
    codes = dict(Equipment.objects.values_list("pk", "code"))
    return crane_details(results).set_axis([codes[pk] for pk in results.crane_ids])


def state(code):
    current_fleet()
    return CraneState.objects.get(code=code)


def test_the_register_names_and_places_a_crane_before_its_latest_record_does():
    store("breakdown", [breakdown(code, "2024-03-01", location="Old", crane_name="Mine") for code in "AB"])
    store("breakdown", [breakdown("B", "2024-04-01", location="New"), breakdown("B", "2024-05-01")])
    store("register", [entry("A", "炼钢 3#", location="炼钢厂"), entry("C", internal_no="7#")])
    assert details()[["name", "location", "is_registered"]].T.to_dict("list") == {
        "A": ["炼钢 3#", "炼钢厂", True],
        "B": ["Mine", "New", False],
        "C": ["7#", "", True],
    }


def test_the_register_fills_only_what_inspections_lack_and_gives_them_an_age():
    import_rows([written("A", "2024-05-01", owner="Port"), written("B", "2024-05-01")])
    store("breakdown", [breakdown("A", "2024-06-01", owner="Shift 2", maker="Guess")])
    store("register", [entry("A", owner="Mill", maker="Acme", equipment_type="Tower crane", made_on=date(2014, 5, 1))])
    assert (state("A").owner, state("A").maker, state("A").due_on) == ("Port", "Acme", date(2025, 5, 31))
    assert (state("B").maker, state("B").made_on) == ("", None)
    statutory = Results(load_records()).of_kind("statutory")
    assert pd.Series(statutory.age).dropna().round().tolist() == [10]


@pytest.mark.parametrize(
    ("inspected", "next_due", "due"),
    [
        ("2023-03-01", "2025-03-01", "2024-09-15"),  # before the register
        ("2024-02-01", "2026-02-01", "2026-02-01"),  # after it
        ("2024-02-01", "", "2024-09-15"),  # after it, but with no date of its own
        ("2024-09-01", "", None),  # it met the register's date
    ],
)
def test_the_registers_next_date_stands_until_a_later_inspection_says_otherwise(inspected, next_due, due):
    store("register", [entry("A", next_due=date(2024, 9, 15))], uploaded="2024-01-01")
    import_rows([written("A", inspected, next_due=next_due)])
    assert state("A").due_on == (due and date.fromisoformat(due))


def test_an_old_register_that_is_uploaded_today_does_not_make_an_inspected_crane_late():
    import_rows([written("A", "2024-08-20", next_due="2026-08-20")])
    store("register", [entry("A", next_due=date(2024, 9, 15)), entry("B", next_due=date(2204, 9, 15))])
    assert (state("A").due_on, state("B").due_on) == (date(2026, 8, 20), None)


@pytest.mark.parametrize("kind", ["register", "breakdown", "measurement"])
def test_no_other_kind_of_record_is_an_inspection_or_a_verdict(kind):
    import_rows([written("A", "2023-05-01", verdict="fail", equipment_type="Tower crane")])
    store(kind, [breakdown("A", "2024-05-01", verdict="pass"), breakdown("B", "2024-05-01", verdict="fail")])
    first, second = state("A"), state("B")
    assert (first.has_failed, first.inspections, first.due_on) == (True, 1, date(2024, 5, 31))
    assert (second.alert, second.inspections, second.last_date, second.due_on) == ("", 0, None, None)


def test_a_register_retires_a_crane_unless_a_later_record_shows_it_at_work():
    store("register", [scrapped("A"), scrapped("B"), entry("C"), scrapped("D")], uploaded="2024-06-01")
    store("breakdown", [breakdown("A", "2024-05-01"), breakdown("B", "2024-07-01")])
    import_rows([written("D", "2024-07-01", "因设备停用，未能检验")])
    retire_crane(crane("C"), date(2024, 2, 1), None)
    assert [state(code).is_retired for code in "ABCD"] == [True, False, True, True]


def test_an_old_register_retires_no_crane_that_was_inspected_after_its_next_date():
    import_rows([written(code, "2024-05-01", ROPE) for code in "AB"])
    store("register", [scrapped("A", next_due=date(2022, 9, 1)), scrapped("B", next_due=date(2026, 5, 1))])
    assert open_items() == [("A", "wire_rope")]


def test_of_two_merged_rows_of_one_register_the_one_in_use_speaks():
    store("register", [entry("B", "New"), scrapped("A", "Old")])
    merge_cranes(crane("B"), crane("A"), None)
    assert not state("A").is_retired


def test_a_register_alone_takes_no_major_hazard_off_the_lists(as_manager):
    import_rows([written("A", "2024-05-01", f"{STOP}；{ROPE}")])
    store("register", [scrapped("A", "炼钢 3#")])
    assert open_items() == [("A", "emergency_stop")]
    for name in ("fleet:dashboard", "fleet:defects", "forecast:next", "forecast:checklist"):
        assert "Out of use, says the register" in as_manager.get(reverse(name)).text
    page = as_manager.get(crane("A").get_absolute_url()).text
    assert "报废" in page
    assert "Its major hazards stay listed" in page
    retire_crane(crane("A"), date(2024, 6, 1), None)
    assert open_items() == []
    assert not as_manager.get(reverse("forecast:next")).context["page"]


def test_cranes_never_inspected_and_those_that_the_register_lacks_are_listed_and_counted(as_manager):
    def listed(show):
        rows = as_manager.get("/api/v1/equipment/", {"show": show}).json()["results"]
        return [row["equipment_code"] for row in rows], as_manager.get("/api/v1/fleet/").json()["counts"][show]

    import_rows([written("A", "2024-05-01"), written("B", "2024-05-01")])
    store("breakdown", [breakdown("C", "2024-05-01")])
    assert (listed("never_inspected"), listed("unregistered")) == ((["C"], 1), ([], None))
    store("register", ["A", "D", scrapped("E")])
    assert (listed("never_inspected"), listed("unregistered")) == ((["C", "D"], 2), (["B", "C"], 2))
    retire_crane(crane("B"), date(2024, 6, 1), None)
    assert listed("unregistered") == (["C"], 1)


@pytest.mark.parametrize("kind", ["register", "breakdown", "measurement"])
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_page_works_on_a_site_with_no_inspection(as_manager, kind, language):
    store(kind, [breakdown("A", "2024-05-01")])
    paths = [*pages(), reverse("documents:reports") + "?file=pdf", crane("A").get_absolute_url()]
    assert {as_manager.get(path, headers={"accept-language": language}).status_code for path in paths} == {200}


def test_a_crane_that_nobody_inspected_is_nowhere_shown_as_clean(as_manager):
    store("register", ["A"])
    for path in (reverse("fleet:dashboard"), reverse("forecast:next"), crane("A").get_absolute_url()):
        page = as_manager.get(path).text
        assert "Never inspected" in page
        assert not any(words in page for words in ("None at present", "No defect", "No open defect"))
    [row] = downloaded(as_manager.get(reverse("fleet:cranes"), {"format": "csv"}))
    assert {row[name] for name in ("Open defects", "Open major hazards", "Next due")} == {"Not known"}
    counts = as_manager.get("/api/v1/fleet/").json()["counts"]
    assert {counts[key] for key in ("open", "major", "failed", "late")} == {None}


@pytest.mark.parametrize("name", ["fleet:cranes", "fleet:defects", "forecast:next"])
def test_lists_name_a_crane_and_find_it_by_name_code_or_place(as_manager, name):
    import_rows([written(code, "2024-05-01", STOP) for code in ("C001", "C002")])
    store("register", [entry("C001", "炼钢 3#", location="炼钢厂"), entry("C002", "<b>轧钢", location="轧钢厂")])
    page = as_manager.get(reverse(name)).text
    assert ("炼钢 3#" in page, "&lt;b&gt;轧钢" in page, "<b>轧钢" in page) == (True, True, False)
    for query in ({"search": "炼钢3＃"}, {"search": "c001"}, {"location": "炼钢"}):
        [row] = downloaded(as_manager.get(reverse(name), query | {"format": "csv"}))
        assert (row["Equipment code"], row["Everyday name"], row["Plant or workshop"]) == ("C001", "炼钢 3#", "炼钢厂")
