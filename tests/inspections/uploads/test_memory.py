import io

import pytest
import xlsxwriter

from inspections.models import Inspection, RememberedAnswers
from qizhongjixie.accounts.models import User
from tests.conftest import client_of
from tests.inspections.uploads.pages import clicked, page_of, press, send, words_of
from tests.pages import save
from tests.support import ledger_row, run_jobs

pytestmark = pytest.mark.django_db


def teach(client, content, kind="csv", **answers):
    upload = send(client, content, kind=kind)
    press(client, upload, clicked(**answers))
    press(client, upload, {"import": ""})
    assert upload.status == "imported"


def test_one_inspectors_answers_never_touch_anothers_file(as_inspector):
    teach(as_inspector, [ledger_row(1, cab="meh")], words={"meh": "pass"})
    colleague = client_of(User.objects.create_user("colleague"))
    assert not send(colleague, [ledger_row(2, cab="meh")]).understanding.is_ready
    assert send(as_inspector, [ledger_row(2, cab="meh")]).understanding.is_ready


def test_what_an_administrator_answers_is_remembered_for_the_sender(as_inspector, as_admin, inspector):
    upload = send(as_inspector, [ledger_row(1, cab="meh")])
    press(as_admin, upload, clicked(words={"meh": "fail"}))
    press(as_admin, upload, {"import": ""})
    assert RememberedAnswers.objects.get().user == inspector


def test_the_order_of_dates_is_remembered(as_inspector):
    teach(as_inspector, [ledger_row(1, date="04/11/2020")], dates="day-first")
    press(as_inspector, send(as_inspector, [ledger_row(2, date="05/10/2020")]), {"import": ""})
    assert str(Inspection.objects.get(report_no="R2").date) == "2020-10-05"


def test_what_a_word_for_a_kind_means_is_remembered(as_inspector):
    teach(as_inspector, [ledger_row(1, kind="专项检查")], kinds={"专项检查": "self-check"})
    press(as_inspector, send(as_inspector, [ledger_row(2, kind="专项检查")]), {"import": ""})
    assert Inspection.objects.get(report_no="R2").record_kind == "self-check"


def test_each_table_keeps_only_the_answers_that_concern_it(as_inspector):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for row in (ledger_row(1, cab="meh"), ledger_row(2, zone="North"), ledger_row(3, maker="Acme")):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, list(row))
            sheet.write_row(1, 0, list(row.values()))
    teach(as_inspector, content.getvalue(), "xlsx", words={"meh": "fail"}, columns={"zone": "owner"})
    stored = list(RememberedAnswers.objects.order_by("pk").values_list("answers", flat=True))
    assert stored == [{"words": {"meh": "fail"}}, {"columns": {"zone": "owner"}}]


def test_the_preview_names_remembered_answers_and_forgets_them_when_asked(as_inspector):
    teach(as_inspector, [ledger_row(1, cab="meh")], words={"meh": "pass"})
    upload = send(as_inspector, [ledger_row(2, cab="meh")])
    shown = words_of(page_of(as_inspector, upload).find_class("answers")[0])
    assert "Remembered from earlier files with these headings Every “meh”: Pass" in shown
    press(as_inspector, upload, {"forget": ""})
    assert (upload.understanding.is_ready, RememberedAnswers.objects.count()) == (False, 0)


def test_a_draft_that_memory_has_changed_since_its_preview_is_shown_again_and_not_imported(as_inspector):
    teach(as_inspector, [ledger_row(1, cab="meh")], words={"meh": "pass"})
    waiting = send(as_inspector, [ledger_row(2, cab="meh")])
    teach(as_inspector, [ledger_row(3, cab="meh")], words={"meh": "fail"})
    press(as_inspector, waiting, {"import": ""}, may_fail=True)
    assert "is now read differently" in as_inspector.get(waiting.get_absolute_url()).text
    assert (waiting.status, waiting.understanding.effects["defects_added"]) == ("draft", 1)
    press(as_inspector, waiting, {"import": ""})
    assert waiting.status == "imported"


def test_answers_about_rows_and_cells_follow_them_into_a_corrected_file(as_inspector):
    rows = [ledger_row(1), ledger_row(2, cab="meh"), ledger_row(3), ledger_row(4, cab="so so"), ledger_row(5)]
    teach(as_inspector, rows, cells={"F3": "fail", "F5": "pass"}, skip_rows=["4"])
    rows[3]["cab"] = "no idea"
    upload = send(as_inspector, [ledger_row(0), *rows])
    assert upload.answers == {"cells": {"F4": "fail"}, "skip_rows": ["5"]}
    assert not upload.understanding.is_ready
    save(as_inspector, f"{upload.get_absolute_url()}start-over/", page=upload.get_absolute_url())
    run_jobs()
    upload.refresh_from_db()
    assert upload.answers == {}


@pytest.mark.parametrize(("code", "is_carried"), [("C1", True), ("C2", False)])
def test_answers_about_a_forms_cells_hold_for_no_other_cranes_form(as_inspector, code, is_carried):
    def form(code, maker):
        head = f"报告编号,R{code},设备代码,{code}\n检验日期,2024-03-15,制造单位,{maker}\n序号,检验项目,检验结果,备注\n"
        return f"{head}1,钢丝绳,见附页,\n2,吊钩,合格,\n3,制动器,合格,\n".encode()

    teach(as_inspector, form("C1", "甲厂"), cells={"C4": "fail"})
    assert send(as_inspector, form(code, "乙厂")).answers == ({"cells": {"C4": "fail"}} if is_carried else {})
