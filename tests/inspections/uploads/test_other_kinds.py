"""Breakdowns, registers and measurements through the preview, the import and the forms."""

import io
import re
from datetime import time

import openpyxl
import pytest
from django.urls import reverse

from inspections.frames.loading import load_records
from inspections.models import Inspection, RecordsState, Upload
from inspections.uploads.storing.versions import withdraw
from qizhongjixie.accounts.models import AuditEvent
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES, earthed, gauged, in_register, logged
from tests.inspections.uploads.pages import page_of, press, send, words_of
from tests.inspections.uploads.storing.built import current
from tests.inspections.uploads.test_reading_again import read_again, read_long_ago
from tests.pages import save
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def said_of(client, rows):
    return words_of(page_of(client, send(client, rows)))


def correct(client, record, **changes):
    """Send the form as the browser shows it."""
    address = reverse("uploads:correct", args=[record.pk])
    form = client.get(address).context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None and field.value() is not False}
    return save(client, address, data | changes)


@pytest.mark.parametrize(
    ("rows", "records", "next_page"),
    [
        (LOG, "3 breakdowns", "reliability:overview"),
        (REGISTER, "3 cranes", "fleet:cranes"),
        (ROPES, "2 measurements", "wear:list"),
    ],
)
def test_each_kind_takes_one_click_is_called_by_its_name_and_leads_on(as_admin, rows, records, next_page):
    upload = send(as_admin, rows)
    assert f"Add {records}." in words_of(page_of(as_admin, upload))
    press(as_admin, upload, {"import": ""})
    [steps] = page_of(as_admin, upload).xpath("//div[@class='panel page-actions']")
    assert f"See the {records}" in words_of(steps)
    assert steps.xpath("a/@href")[1:] == [reverse(next_page)]
    assert records in as_admin.get("/uploads/").text


def test_a_logs_preview_has_its_downtime_and_the_rows_that_lack_one_and_no_defects(as_admin):
    said = said_of(as_admin, LOG)
    for words in ("3.5 hours as logged", "1 breakdown has no downtime (row 5)", "2024-03-15 23:30", "1,200.5"):
        assert words in said
    assert not re.search(r"Add \d+ defect", said)


def test_a_log_without_downtime_does_not_show_none_as_zero(as_admin):
    said = said_of(as_admin, [logged(hours="")])
    assert "1 breakdown has no downtime" in said
    assert "hours as logged" not in said


def test_a_corrected_log_shows_what_changes(as_admin):
    import_rows(LOG)
    said = said_of(as_admin, [logged(hours=0, Cost=""), *LOG[2:]])
    for words in (
        "Change 1 stored breakdown.",
        "Downtime in hours: 2.5 → 0",
        "Cost: 1,200.5 → —",
        "Pass over 2 breakdowns",
    ):
        assert words in said


def test_a_row_that_only_a_time_could_tell_from_a_stored_one_is_pointed_out(as_admin):
    import_rows([logged(start="")])
    assert "no time to tell them apart: 1 (rows 2)" in said_of(as_admin, [logged(start="", hours=4)])


def test_planned_work_in_a_log_does_not_replace_that_days_self_check():
    import_rows([ledger_row(1, report_no="")], kind="self-check")
    import_rows([logged(Type="Planned"), logged("C2", Type="Breakdown")])
    assert current("record_kind") == ["self-check", "self-check", "breakdown"]


def test_a_log_that_an_older_reader_read_is_read_again_without_doubles(as_admin):
    unread = dict.fromkeys(("Start", "Downtime (h)", "Failed part", "Action taken", "Cost", "Plant"), "ignore")
    old = read_long_ago([logged(), logged("C2")], columns=unread | {"Description": "finding"}, kind="breakdown")
    assert current("downtime_hours") == [None, None]
    press(as_admin, read_again(as_admin, old), {"import": ""})
    assert current("downtime_hours") == [2.5, 2.5]


def test_a_newer_register_names_the_cranes_that_it_lacks(as_admin):
    import_rows(REGISTER, name="2023.csv")
    said = said_of(as_admin, [in_register("C1", "报废")])
    for words in (
        "2 cranes from 2023.csv are not in this file",
        "C3 · 炼钢 C3#",
        "Status in the register: 在用 → 报废",
    ):
        assert words in said


def test_the_preview_names_each_value_over_its_limit_and_counts_it_as_the_fleet_will(as_admin):
    import_rows([gauged(18.0, "C3")])
    upload = send(as_admin, ROPES)
    said = words_of(page_of(as_admin, upload))
    assert "Add 1 defect. 1 measurement is over its limit" in said
    assert "C2 (row 3)" in said
    assert "measured 18.4 mm, against a limit of 19 mm" in said
    press(as_admin, upload, {"import": ""})
    assert len(load_records().defects) == 2


def test_a_corrected_value_is_shown_and_takes_its_defect_away(admin, as_admin):
    import_rows(ROPES, admin, name="0.csv")
    said = said_of(as_admin, [gauged(19.4, "C2")])
    for words in ("Change 1 stored measurement.", "18.4 mm", "19.4 mm", "Remove 1 defect", "within its limit"):
        assert words in said


def test_a_value_with_no_limit_is_not_said_to_be_within_one(as_admin):
    said = said_of(as_admin, [gauged(3) | {"测量项目": "小车轨距偏差量", "公称值": "", "限值": ""}])
    assert ("cannot be judged" in said, "within its limit" in said) == (True, False)


def test_a_value_that_its_sheet_fails_is_not_said_to_be_within_its_limit(as_admin):
    said = said_of(as_admin, [gauged(19.8) | {"结果": "不合格"}])
    assert ("Values in doubt: 1 (rows 2)" in said, "Every new measurement" in said) == (True, False)


def test_the_counts_by_kind_follow_imports_corrections_and_withdrawals():
    import_rows([ledger_row(1)])
    log = import_rows(LOG)
    import_rows(REGISTER)
    import_rows([in_register("C1", "报废"), in_register("C4")])
    assert RecordsState.now().kinds == {"statutory": 1, "breakdown": 3, "register": 4}
    withdraw(log, None)
    assert RecordsState.now().kinds == {"statutory": 1, "register": 4}


@pytest.mark.parametrize("kind", ["breakdown", "measurement", "register"])
def test_each_kind_has_its_own_blank_template(as_inspector, kind):
    address = f"/uploads/template/?kind={kind}"
    assert f'href="{address}"' in as_inspector.get("/uploads/").text
    own, ledger = (
        openpyxl.load_workbook(io.BytesIO(as_inspector.get(each).content)) for each in (address, "/uploads/template/")
    )
    assert next(own.active.values) != next(ledger.active.values)
    assert as_inspector.get(f"{address}s").status_code == 404


@pytest.mark.parametrize("change", [{"downtime_hours": "4"}, {"date": "2024-03-16", "part": "Motor"}])
def test_a_breakdown_is_corrected_by_hand_and_its_log_does_not_undo_that(as_admin, change):
    import_rows([logged()])
    correct(as_admin, Inspection.objects.get(), **change)
    import_rows([logged(), logged("C2")])
    [corrected] = Inspection.objects.current().filter(equipment_code="C1")
    assert (corrected.start_time, corrected.cost, corrected.location) == (time(8), 1200.5, "Melt shop")
    assert {name: str(getattr(corrected, name)).removesuffix(".0") for name in change} == change
    assert corrected.findings.get().phrase.text == corrected.part
    assert set(AuditEvent.objects.get(action="inspection.correct").after) == set(change)


@pytest.mark.parametrize(
    "change", [{"downtime_hours": "-1"}, {"cost": "nan"}, {"part": "", "description": ""}, {"date": "2099-01-01"}]
)
def test_a_breakdown_that_cannot_be_right_comes_back(as_admin, change):
    import_rows([logged()])
    assert correct(as_admin, Inspection.objects.get(), **change).context["form"].errors
    assert Inspection.objects.count() == 1


def test_breakdowns_of_one_day_are_entered_by_hand_but_not_twice(as_inspector):
    for part in ("Brake", "Motor", "Motor"):
        response = as_inspector.post(
            "/uploads/enter/?kind=breakdown", {"equipment_code": "C1", "date": "2024-03-15", "part": part}
        )
    assert "stored already" in response.text
    assert current("record_kind", "downtime_hours", "results") == [("breakdown", None, "T" * 10)] * 2


@pytest.mark.parametrize("change", [{"location": "轧钢车间"}, {"equipment_code": "C9"}])
def test_a_registers_row_is_corrected_by_hand(as_admin, change):
    import_rows(REGISTER)
    correct(as_admin, Inspection.objects.get(equipment_code="C2"), **change)
    assert RecordsState.now().kinds == {"register": 3}
    assert Inspection.objects.current().filter(crane_name="炼钢 C2#", is_out_of_use=True, **change).exists()


def test_a_corrected_inspection_keeps_its_measurements(as_admin):
    import_rows([earthed(12)])
    correct(as_admin, Inspection.objects.get(), owner="North")
    assert current("owner", "measurements__value") == [("North", 12)]
    assert len(load_records().defects) == 1


def test_a_file_that_adds_a_value_to_a_corrected_inspection_is_not_passed_over(as_admin):
    import_rows([ledger_row(1)])
    correct(as_admin, Inspection.objects.get(), owner="North")
    said = said_of(as_admin, [earthed(12)])
    assert ("over its limit" in said, "Undo 1 correction" in said) == (True, True)


def test_a_measured_value_is_corrected_by_a_file(as_admin):
    import_rows(ROPES)
    response = as_admin.post(reverse("uploads:correct", args=[Inspection.objects.first().pk]), follow=True)
    assert ("Upload a corrected file" in response.text, Upload.objects.count()) == (True, 1)
