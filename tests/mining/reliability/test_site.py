"""Breakdown logs through the import, the refresh, the pages, the API and the command."""

import csv
import io

import pandas as pd
import pytest
from django.core.management import call_command
from django.urls import reverse

from inspections.models import Equipment
from inspections.uploads.storing.versions import withdraw
from mining.fleet import decisions
from mining.fleet.links import item_url
from mining.reliability.models import Group, Precursor
from tests.mining.reliability.logs import days_ago, log_with_a_precursor, stop
from tests.populated import body_of
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db


def by(rows, key, value):
    return {row[key]: row[value] for row in rows}


def downloaded(client, address, **query):
    return list(
        csv.DictReader(io.StringIO(body_of(client.get(address, query | {"format": "csv"})).decode("utf-8-sig")))
    )


def test_the_steel_works_figures_equal_a_plain_calculation(shared, report):
    path = shared / "data" / "breakdowns" / "steel_works.csv"
    import_rows(path.read_bytes())
    found, log = report(), pd.read_csv(path).drop_duplicates()
    log["start"] = pd.to_datetime(log["Date"] + " " + log["Start"])
    down = {}
    for crane, stops in log.sort_values("start").groupby("Crane"):
        down[crane], until = 0, stops["start"].min()
        for start, hours in zip(stops["start"], stops["Downtime (h)"], strict=True):
            end = max(until, start + pd.Timedelta(hours=hours))
            down[crane], until = down[crane] + (end - max(start, until)).total_seconds() / 3600, end

    assert (found["breakdowns"], found["downtime_hours"]) == (len(log), pytest.approx(sum(down.values())))
    assert by(found["equipment"], "equipment_code", "downtime_hours") == pytest.approx(down)
    assert by(found["equipment"], "equipment_code", "breakdowns") == log["Crane"].value_counts().to_dict()
    assert by(found["plants"], "name", "breakdowns") == log["Plant"].value_counts().to_dict()
    assert found["repair_hours"] == pytest.approx(log["Downtime (h)"].mean())
    assert found["gaps"] == [["2023-09-01", "2023-09-30"]]
    assert found["days_at_risk"] == 146 * ((log["start"].max().date() - log["start"].min().date()).days + 1 - 30)
    assert found["recurrence"]["observed"] > 2 * found["recurrence"]["expected"]
    for grouping in ("parts", "plants", "mechanisms"):
        assert sum(group["downtime_hours"] for group in found[grouping]) == pytest.approx(found["downtime_hours"])
    assert sum(plant["days_at_risk"] for plant in found["plants"]) == pytest.approx(found["days_at_risk"])


def test_a_stop_past_midnight_overlaps_the_next_days_and_a_blank_downtime_is_not_zero(report, as_manager):
    rows = [stop("A", "2024-03-01", hours=6, start="22:00"), stop("A", "2024-03-02", "Motor", 3, "03:00")]
    import_rows([*rows, stop("B", "2024-03-05", hours="")])
    found = report()
    assert (found["downtime_hours"], found["repair_hours"], found["with_downtime"]) == (8, 4.5, 2)
    assert by(found["equipment"], "equipment_code", "downtime_hours") == {"A": 8, "B": None}
    assert by(found["equipment"], "equipment_code", "breakdown_risk") == {"A": None, "B": None}  # five days of log
    assert "true total is higher: 1." in as_manager.get(reverse("reliability:overview")).text
    cranes = downloaded(as_manager, reverse("reliability:cranes"))
    assert by(cranes, "Equipment code", "Downtime (hours)") == {"A": "8.0", "B": "Not known"}


def test_a_crane_that_no_log_covers_has_no_risk_and_says_so(report, as_manager):
    import_rows([ledger_row(1)])
    import_rows([stop("A", "2024-03-01"), stop("A", "2024-06-01")])
    assert [crane["equipment_code"] for crane in report()["equipment"]] == ["A"]
    assert (
        "No breakdown log covers this crane" in as_manager.get(Equipment.objects.get(code="C1").get_absolute_url()).text
    )


def listed(code, crane_type="Bridge crane", status="In use"):
    return {"Equipment code": code, "Crane type": crane_type, "Workshop": "Melt shop", "Status": status}


def test_a_log_covers_the_registered_cranes_that_are_like_its_own(report):
    register = [listed("A"), listed("B"), listed("T", "Tower crane"), listed("S", status="Scrapped")]
    import_rows(register, kind="register")
    import_rows([stop("A", "2024-01-01"), stop("A", "2024-12-31")])
    assert by(report()["equipment"], "equipment_code", "days_at_risk") == {"A": 366, "B": 366}


def test_a_log_whose_codes_are_not_the_registers_says_nothing_of_the_registered_cranes(report):
    import_rows([listed("A", ""), listed("B", "")], kind="register")
    import_rows([stop("Ladle 1", day, Plant="Melt shop") for day in ("2024-01-01", "2024-12-31")])
    assert by(report()["equipment"], "equipment_code", "days_at_risk") == {"Ladle 1": 366}


def test_a_retired_crane_has_no_risk_and_is_no_longer_at_risk(report, manager):
    import_rows([stop("A", "2024-01-01"), stop("A", "2024-12-31"), stop("B", "2024-01-10")])
    assert report()["days_at_risk"] == 2 * 366
    decisions.retire_crane(Equipment.objects.get(code="B"), pd.Timestamp("2024-01-31").date(), manager)
    found = report()
    assert (found["days_at_risk"], by(found["equipment"], "equipment_code", "breakdown_risk")["B"]) == (366 + 31, None)


def test_a_withdrawn_log_leaves_nothing_behind(report, as_manager):
    import_rows([ledger_row(1)])
    upload = import_rows(log_with_a_precursor())
    assert report()["precursors"]
    withdraw(upload, None)
    assert report() == {
        "breakdowns": 0,
        "downtime_hours": 0,
        "backtest": {},
        "equipment": [],
        "precursors": [],
        "wear": [],
    }
    assert "No breakdown is stored" in as_manager.get(reverse("reliability:overview")).text


def test_breakdowns_of_no_named_part_are_not_repairs_that_did_not_hold(report):
    days = ["2024-03-01", "2024-03-03", "2024-05-01"]
    import_rows([stop(crane, day, part) for crane, part in (("A", "Other"), ("B", "Brake")) for day in days])
    assert by(report()["equipment"], "equipment_code", "repeats") == {"A": 0, "B": 1}


def test_a_precursor_opens_its_cases_and_the_cranes_in_its_window(report, as_manager):
    import_rows(log_with_a_precursor())
    [rule] = report()["precursors"]
    assert (rule["then"], rule["within_days"]) == ("wheels", 7)
    address = Precursor.objects.get().get_absolute_url()
    followed, others = (downloaded(as_manager, address, show=show) for show in ("followed", "not_followed"))
    assert (len(followed), len(followed) + len(others)) == (rule["observed"], rule["occasions"])
    assert {case["Then: as written"] for case in followed} == {"Wheel · seized"}
    assert max(int(case["Days between"]) for case in followed) <= 7
    assert by(downloaded(as_manager, address), "Equipment code", "Until") == {"C0": str(days_ago(-6))}
    assert "likelier than usual" in as_manager.get(Equipment.objects.get(code="C0").get_absolute_url()).text

    [(_, _, parts, _), *_] = as_manager.get(reverse("forecast:checklist")).context["sheets"]
    assert [cause.part for cause in parts] == ["Wheels"]

    cases = as_manager.get(
        reverse("api:reliability-cases", args=[Precursor.objects.get().pk]), {"show": "not_followed"}
    ).json()
    assert [case["then"] for case in cases["results"]] == [None] * len(others)


def test_a_month_in_a_gap_is_not_drawn_as_one_without_breakdowns(as_manager):
    days = pd.date_range("2024-01-01", "2024-05-31")
    import_rows([stop("A", day.date()) for day in days if day.month != 3])
    chart = as_manager.get(reverse("reliability:overview")).context["chart"]
    assert chart["series"][0]["data"] == (31, 29, None, 30, 31)


def test_the_command_the_api_and_the_pages_agree(report, as_manager):
    import_rows(log_with_a_precursor())
    found, printed = report(), io.StringIO()
    call_command("reliability", stdout=printed)
    assert f"Breakdowns: {found['breakdowns']}" in printed.getvalue()
    assert found["precursors"][0]["sentence"] in printed.getvalue()
    assert as_manager.get(reverse("api:reliability-overview")).json()["fleet"].items() <= found.items()
    cranes = as_manager.get(reverse("api:reliability-cranes")).json()["results"]
    assert by(cranes, "equipment_code", "breakdown_risk") == by(found["equipment"], "equipment_code", "breakdown_risk")
    wheels = as_manager.get(next(group for group in Group.objects.all() if str(group) == "Wheels").get_absolute_url())
    assert wheels.context["group"].breakdowns == by(found["parts"], "item", "breakdowns")["wheels"] == 76


def test_a_part_links_to_its_item_only_if_an_inspection_has_found_it(as_inspector):
    import_rows([stop("A", "2024-03-01", "Wire rope"), stop("A", "2024-03-05", "Hook")])
    import_rows(
        [{"report_no": "R1", "date": "2024-03-15", "findings": "钢丝绳断丝", "verdict": "P1"}], name="found.csv"
    )
    as_inspector.get(reverse("reliability:overview"))
    run_jobs()
    parts = Group.objects.filter(dimension="part")
    linked = {
        part.item.key: item_url(part.item.key) in as_inspector.get(part.get_absolute_url()).text for part in parts
    }
    assert linked == {"wire_rope": True, "hook": False}
