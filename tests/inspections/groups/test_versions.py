"""Groups through new readings, hand corrections and withdrawals, as a person makes them."""

import pytest

from inspections.groups.models import Grouping
from inspections.models import Inspection, RememberedAnswers
from inspections.uploads.storing.versions import withdraw
from inspections.uploads.storing.withdrawing import restore_inspection, withdraw_inspection
from mining.fleet.decisions import close_defect
from tests.inspections.groups.support import groups_in_use
from tests.inspections.uploads.logs import logged
from tests.inspections.uploads.pages import clicked, page_of, press, send, words_of
from tests.inspections.uploads.test_entering import CLEAN, correct, in_use
from tests.inspections.uploads.test_reading_again import listed, read_again, read_long_ago
from tests.mining.fleet.fleet import days_ahead, open_items
from tests.pages import save
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db

EAST = {"区县": "东区"}
SIGNED = EAST | {"检验员": "张三"}
STATED = EAST | {"inspector": "张三"}


def current(number):
    return Inspection.objects.current().get(report_no=f"R{number}")


def district_field():
    return f"group_{Grouping.objects.get(name='区县').pk}"


def test_reading_again_attaches_groups_and_keeps_every_decision(as_admin, admin):
    rows = [ledger_row(number, "cab", **SIGNED) for number in range(1, 6)]
    old = read_long_ago(rows, columns=dict.fromkeys(SIGNED, "ignore"))
    close_defect(current(1), current(1).findings.get().phrase, admin, closed_on=days_ahead(0), person="Li")
    correct(as_admin, current(2), verdict_text="P2")
    correct(as_admin, current(3), date="2024-03-16")
    withdraw_inspection(current(4), admin)
    still_open = [("C2", "cab"), ("C3", "cab"), ("C5", "cab")]
    assert (listed(as_admin), open_items()) == ([old], still_open)

    draft = read_again(as_admin, old)
    said = words_of(page_of(as_admin, draft))
    assert "Fill in the kept columns of" in said
    assert "Kept to filter and compare by: 区县 检验员" in said
    assert "What is changed" not in said
    press(as_admin, draft, {"import": ""})
    assert (draft.status, draft.changed, draft.new, listed(as_admin)) == ("imported", 0, 0, [])
    assert groups_in_use() == dict.fromkeys(["R1", "R2", "R3", "R5"], STATED)
    assert (current(2).verdict, str(current(3).date)) == ("P2", "2024-03-16")
    assert open_items() == still_open


def test_an_old_file_that_is_uploaded_again_is_read_again(as_inspector, inspector):
    rows = [ledger_row(1, **SIGNED)]
    read_long_ago(rows, inspector, columns=dict.fromkeys(SIGNED, "ignore"))
    press(as_inspector, send(as_inspector, rows), {"import": ""})
    assert (groups_in_use(), Inspection.objects.count()) == ({"R1": STATED}, 1)


def test_reading_again_without_a_column_takes_it_away():
    rows = [ledger_row(1, **SIGNED)]
    import_rows(rows)
    import_rows(rows, columns={"检验员": "ignore"})
    assert groups_in_use() == {"R1": EAST}


def test_another_value_is_shown_before_it_is_imported(as_admin):
    import_rows([ledger_row(1, **SIGNED), ledger_row(2, **SIGNED)])
    draft = send(as_admin, [ledger_row(1, 区县="西区"), ledger_row(2, **EAST)])
    said = words_of(page_of(as_admin, draft))
    assert "Give 1 stored inspection another value" in said
    assert "区县: 东区 → 西区" in said


def test_a_correction_keeps_the_groups_and_can_edit_them(as_admin):
    import_rows([ledger_row(1, **SIGNED)])
    correct(as_admin, current(1), date="2024-03-16")
    assert groups_in_use() == {"R1": STATED}
    correct(as_admin, current(1), inspector="王五、李 四", **{district_field(): ""})
    assert groups_in_use() == {"R1": {"inspector": "李四; 王五"}}
    withdraw(current(1).upload, None)
    assert groups_in_use() == {"R1": STATED}


def test_a_file_that_still_has_the_old_value_undoes_no_correction(as_admin):
    import_rows([ledger_row(1, **SIGNED)])
    correct(as_admin, current(1), **{district_field(): "西区"})
    import_rows([ledger_row(1, **SIGNED, 型号="QD"), ledger_row(2)])
    assert groups_in_use()["R1"] == STATED | {"区县": "西区", "型号": "QD"}


def test_a_form_from_before_a_column_was_kept_erases_nothing(as_admin):
    import_rows([ledger_row(1, **SIGNED)])
    save(as_admin, f"/uploads/correct/{current(1).pk}/", CLEAN | {"owner": "North"})
    assert (in_use("owner"), groups_in_use()) == (["North"], {"R1": STATED})


def test_a_typed_inspection_and_a_corrected_breakdown_have_groups(as_admin):
    as_admin.post("/uploads/enter/", CLEAN | {"inspector": "Smith, John"})
    import_rows([logged(**EAST)])
    correct(as_admin, Inspection.objects.get(record_kind="breakdown"), cost="5")
    assert in_use("cost") == ["5.0", "None"]
    assert groups_in_use() == {"R1": {"inspector": "Smith, John"}, "": EAST | {"Plant": "Melt shop"}}


def test_a_withdrawn_inspection_counts_in_no_group():
    import_rows([ledger_row(1, **EAST), ledger_row(2, 区县="西区")])
    withdraw_inspection(first := current(1), None)
    assert groups_in_use() == {"R2": {"区县": "西区"}}
    restore_inspection(first, None)
    assert groups_in_use()["R1"] == EAST


def test_a_choice_in_the_preview_is_remembered(as_inspector):
    draft = send(as_inspector, [ledger_row(1, Shift="Night", Who="Ann")])
    press(as_inspector, draft, clicked(columns={"Shift": "group", "Who": "inspector"}))
    press(as_inspector, draft, {"import": ""})
    press(as_inspector, send(as_inspector, [ledger_row(2, Shift="Day", Who="Bob")]), {"import": ""})
    assert RememberedAnswers.objects.count() == 1
    assert groups_in_use()["R2"] == {"Shift": "Day", "inspector": "Bob"}


def test_a_heading_that_is_too_long_is_a_problem_with_a_remedy(as_inspector):
    draft = send(as_inspector, [ledger_row(1) | {"x" * 300: "A"}])
    key = as_inspector.get(f"/api/v1/uploads/{draft.pk}/").json()["preview"]["tables"][0]["columns"][-1]["key"]
    press(as_inspector, draft, clicked(columns={key: "group"}))
    [problem] = as_inspector.get(f"/api/v1/uploads/{draft.pk}/").json()["preview"]["problems"]
    assert problem["remedy"] == {"columns": {key: "ignore"}}
