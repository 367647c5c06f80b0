from datetime import date

import pytest

from inspections.models import Equipment
from mining.fleet import decisions
from mining.fleet.refresh import freshness
from tests.api.conftest import error_of
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES
from tests.mining.fleet.fleet import whole_forecast
from tests.support import import_rows, ledger_row

FINDINGS = [
    {"report_no": "R1", "equipment_code": "A", "date": "2023-03-01", "verdict": "P2", "finding": "吊钩有裂纹"},
    {"report_no": "R2", "equipment_code": "B", "date": "2022-03-01", "verdict": "pass", "finding": ""},
    {"report_no": "R3", "equipment_code": "C", "date": "2024-03-01", "verdict": "P1", "finding": "qqq zzz"},
]


@pytest.fixture
def upload(db):
    return import_rows(FINDINGS)


def reports(program, **query):
    return [row["report_no"] for row in program.rows("inspections/", page_size=2, **query)]


def test_an_inspection_has_its_findings_and_its_place_in_the_file(managing, upload):
    listed = managing.rows("inspections/")[0]
    [finding] = listed["findings"]
    assert (finding["text"], finding["is_defect"], finding["item"]["attribute"]) == ("吊钩有裂纹", True, "components")
    assert listed["source"] == {"upload": upload.pk, "file": "inspections.csv", "sheet": "", "row": 2}
    assert listed.items() <= managing.read(listed["url"]).items()


def test_an_attribute_that_was_not_tested_is_not_called_passed(managing):
    import_rows([ledger_row(1, "track", cab="not tested", hydraulic="N/A"), ledger_row(2)])
    states = managing.read(managing.rows("inspections/")[0]["url"])["attributes"]
    expected = {"track": "fail", "cab": "not-tested", "hydraulic": "not-applicable", "documents": "pass"}
    assert expected.items() <= states.items()


def test_inspections_are_filtered_and_ordered(managing, upload):
    assert reports(managing) == ["R1", "R2", "R3"]
    assert reports(managing, order="-date") == ["R3", "R1", "R2"]
    assert reports(managing, date_from="2023-01-01", date_to="2023-12-31") == ["R1"]
    assert reports(managing, defect="components") == reports(managing, verdict="P2") == ["R1"]
    assert reports(managing, crane=Equipment.objects.get(code="B").pk) == ["R2"]
    assert list(error_of(managing.get("inspections/?date_from=soon&crane=x"))["fields"]) == ["date_from", "crane"]


def test_a_defect_is_listed_until_it_is_closed(managing, upload):
    [defect] = managing.rows("defects/", search="A")
    assert (defect["equipment_code"], defect["since"], defect["text"]) == ("A", "2023-03-01", "吊钩有裂纹")
    address = f"defects/{defect['inspection']}/{defect['phrase']}/closure/"
    assert "closed earlier" in error_of(managing.post(address, {"closed_on": "2020-01-01", "person": "Li"}))["message"]
    assert managing.post(address, {"closed_on": "2023-04-01", "person": "Li"}).status_code == 200
    assert managing.read(f"equipment/{defect['equipment']}/")["open_defects"] == 0
    assert managing.delete(address).status_code == 204
    assert managing.read("fleet/")["counts"]["open"] == 2


def test_a_merged_code_leads_to_its_crane_and_a_retired_crane_is_listed_apart(managing, upload):
    first, alias, retired = Equipment.objects.order_by("code")
    decisions.merge_cranes(alias, first, None)
    decisions.retire_crane(retired, date(2024, 6, 1), None)
    [crane] = managing.rows("equipment/")
    assert (crane["equipment_code"], crane["inspections"]) == ("A", 2)
    assert crane.items() <= managing.read(f"equipment/{alias.pk}/").items()
    assert [row["equipment"] for row in managing.rows("inspections/")] == [first.pk, first.pk, retired.pk]
    assert [row["equipment_code"] for row in managing.rows("equipment/", show="retired")] == ["C"]


def test_the_forecast_is_the_commands(managing, upload):
    def figures(cranes, reason):
        return {each["equipment_code"]: (each["risk"], [*map(reason, each["reasons"])]) for each in cranes}

    rows, report = managing.rows("forecast/", page_size=2), whole_forecast()
    assert figures(rows, lambda reason: reason["sentence"]) == figures(report["equipment"], str)
    assert [row["risk"] for row in rows] == sorted((row["risk"] for row in rows), reverse=True)
    assert managing.read("forecast/backtest/")["notes"] == report["backtest"]["notes"]


def test_figures_that_wait_for_a_job_say_so(managing, upload, monkeypatch):
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    assert managing.result(managing.get("defects/"))["counts"]["open"] == 2
    assert not managing.read("defects/")["figures"]["is_out_of_date"]
    monkeypatch.setattr("inspections.models.changes.MOST_TOUCHED", 0)
    import_rows([ledger_row(9, "track")])
    page = managing.read("defects/")
    assert (len(page["results"]), page["figures"]["is_out_of_date"]) == (2, True)
    assert managing.read(page["figures"]["job"])["status"] == "queued"


def test_an_empty_site_has_empty_lists(managing):
    assert managing.rows("equipment/") == managing.rows("defects/") == managing.rows("forecast/") == []
    assert managing.read("forecast/backtest/")["notes"] == []


def test_one_inspection_is_withdrawn_and_restored(administering, upload):
    address = administering.rows("inspections/")[0]["url"]
    assert administering.post(f"{address}withdraw/").json()["is_current"] is False
    assert reports(administering) == ["R2", "R3"]
    assert administering.post(f"{address}restore/").json()["is_current"] is True
    assert administering.post(f"{address}restore/").status_code in {400, 409}


def test_each_kind_of_record_has_its_own_fields_and_passes_nothing(managing):
    register = import_rows(REGISTER)
    for rows in (LOG, ROPES):
        import_rows(rows)
    first, _, unknown = managing.rows("inspections/")
    details = {
        "record_kind": "breakdown",
        "start_time": "08:00:00",
        "downtime_hours": 2.5,
        "part": "Brake",
        "cost": 1200.5,
    }
    assert (details.items() <= first.items(), unknown["downtime_hours"]) == (True, None)
    assert set(managing.read(first["url"])["attributes"].values()) == {"not-tested"}
    cranes = managing.rows("inspections/", upload=register.pk)
    assert [(row["crane_name"], row["is_out_of_use"]) for row in cranes[:2]] == [
        ("炼钢 C1#", False),
        ("炼钢 C2#", True),
    ]
    [value] = managing.rows("inspections/", record_kind="measurement")[1]["measurements"]
    assert {"value": 18.4, "unit": "mm", "nominal": 20, "limit": 19}.items() <= value.items()
