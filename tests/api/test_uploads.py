import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from inspections.models import Inspection, Upload
from inspections.reader.answers import SheetAnswers
from tests.api.conftest import error_of
from tests.inspections.uploads.logs import LOG, ROPES
from tests.support import csv_bytes, ledger_row

CLEAN = csv_bytes([ledger_row(1, "track"), ledger_row(2)])
DOUBTFUL = csv_bytes([ledger_row(1, "track", date="04/11/2020"), ledger_row(2, date="05/11/2020")])


def send(program, path, content, name="台账.csv", **fields):
    return program.post(path, {"file": SimpleUploadedFile(name, content), **fields}, format="multipart")


def test_a_draft_is_previewed_answered_and_imported(inspecting):
    draft = inspecting.result(send(inspecting, "uploads/", DOUBTFUL))
    [question] = draft["preview"]["questions"]
    assert (draft["status"], draft["preview"]["ready"], question["places"][0]["column"]) == ("draft", False, "date")
    assert {"text": "Day, month, year", "answers": {"dates": "day-first"}} in question["choices"]
    assert inspecting.job(inspecting.post(f"{draft['url']}import/"))["status"] == "failed"

    draft = inspecting.result(inspecting.post(f"{draft['url']}answers/", {"dates": "day-first"}))
    assert (draft["preview"]["ready"], draft["new"], Inspection.objects.count()) == (True, 2, 0)
    assert inspecting.result(inspecting.post(f"{draft['url']}import/"))["status"] == "imported"
    assert [row["date"] for row in inspecting.rows("inspections/")] == ["2020-11-04", "2020-11-05"]


def test_posted_answers_are_added_and_put_ones_replace(inspecting):
    draft = inspecting.result(send(inspecting, "uploads/", DOUBTFUL, answers='{"dates": "day-first"}'))
    address = f"{draft['url']}answers/"
    added = inspecting.result(inspecting.post(address, {"skip_rows": ["3"]}))
    assert (added["answers"], added["new"]) == ({"dates": "day-first", "skip_rows": ["3"]}, 1)
    assert not inspecting.result(inspecting.put(address, {}))["preview"]["ready"]


def test_every_kind_of_answer_that_a_question_may_offer_can_be_sent(inspecting):
    sent = {}
    for name, option in SheetAnswers.options().items():
        value = next(iter(option.choices), "R1")
        sent[name] = {"C5": value} if option.takes_pairs else ["3"] if option.argument else value
    draft = inspecting.result(send(inspecting, "uploads/", CLEAN, answers=json.dumps(sent)))
    assert draft["answers"] == sent


def test_a_one_step_refusal_names_the_cause_and_an_answer_that_settles_it(inspecting):
    response = send(inspecting, "uploads/import/", DOUBTFUL)
    job = inspecting.job(response)
    assert (job["status"], job["result"], Inspection.objects.count()) == ("failed", None, 0)
    assert job["error"].startswith('台账.csv, row 2, column "date"')
    assert inspecting.read(response.json()["upload"])["preview"]["questions"]

    answer = re.search(r"\{.*?\}", job["error"])[0]
    assert inspecting.result(send(inspecting, "uploads/import/", DOUBTFUL, answers=answer))["new"] == 2


def test_a_problem_that_only_mending_settles_offers_no_answer(inspecting):
    job = inspecting.job(send(inspecting, "uploads/import/", CLEAN, answers='{"columns": {"nowhere": "date"}}'))
    assert 'There is no column "nowhere"' in job["error"]
    assert "answers" not in job["error"]


def test_a_file_that_is_no_table_fails_with_the_reason(inspecting):
    assert (
        "is a scan" in inspecting.job(send(inspecting, "uploads/import/", b"\x89PNG\r\n\x1a\n\0\0", "a.png"))["error"]
    )


@pytest.mark.parametrize("path", ["uploads/", "uploads/import/"])
@pytest.mark.parametrize("answers", ["", '{"dates": "day-first"}'])
def test_a_file_sent_again_is_stored_once(inspecting, path, answers):
    first = inspecting.result(send(inspecting, "uploads/import/", CLEAN))
    again = inspecting.result(send(inspecting, path, CLEAN, answers=answers))
    if again["status"] == "draft":
        again = inspecting.result(inspecting.post(f"{again['url']}import/"))
    assert (again["id"], Upload.objects.count(), Inspection.objects.count()) == (first["id"], 1, 2)


def test_a_corrected_file_shows_what_it_would_change(inspecting):
    inspecting.result(send(inspecting, "uploads/import/", CLEAN))
    draft = inspecting.result(send(inspecting, "uploads/", csv_bytes([ledger_row(1, "track", verdict="P2")])))
    assert [change["differences"] for change in draft["changes"]] == [[["verdict", "P1", "P2"]]]


@pytest.mark.parametrize(
    ("answers", "field"),
    [
        ("{", "answers"),
        ("[]", "answers"),
        ('{"date": "day-first"}', "answers.date"),
        ('{"dates": "sideways"}', "answers.dates"),
        ('{"columns": {"a": "b"}}', "answers.columns.a"),
        ('{"columns": {"\\ud800": "date"}}', "answers"),
    ],
)
def test_wrong_answers_are_refused_before_anything_is_kept(inspecting, answers, field):
    assert list(error_of(send(inspecting, "uploads/", CLEAN, answers=answers))["fields"]) == [field]
    assert not Upload.objects.exists()


def test_an_upload_is_withdrawn_and_restored_and_only_a_draft_discarded(inspecting):
    address = inspecting.result(send(inspecting, "uploads/import/", CLEAN))["url"]
    assert error_of(inspecting.delete(address))["code"] == "refused"
    assert inspecting.result(inspecting.post(f"{address}withdraw/"))["status"] == "withdrawn"
    assert inspecting.rows("inspections/") == []
    assert [row["url"] for row in inspecting.rows("uploads/", status="withdrawn", user="Inspector")] == [address]
    assert inspecting.result(inspecting.post(f"{address}restore/"))["status"] == "imported"
    assert len(inspecting.rows("inspections/")) == 2

    draft = inspecting.result(send(inspecting, "uploads/", DOUBTFUL))["url"]
    assert inspecting.delete(draft).status_code == 204
    error_of(inspecting.get(draft), 404)


def test_a_draft_that_is_not_read_yet_has_no_preview(inspecting):
    draft = inspecting.read(send(inspecting, "uploads/", CLEAN).json()["upload"])
    assert (draft["preview"], draft["changes"], inspecting.read(draft["job"])["status"]) == (None, None, "queued")


def test_the_original_comes_back_as_an_attachment(inspecting, managing):
    address = inspecting.result(send(inspecting, "uploads/", CLEAN, "page.html"))["url"]
    response = managing.get(f"{address}file/", headers={"Accept": "text/csv"})
    assert (response.getvalue(), response["Content-Type"]) == (CLEAN, "application/octet-stream")
    assert response["Content-Disposition"] == 'attachment; filename="page.html"'


def test_questions_come_in_the_language_asked_for(inspecting):
    address = inspecting.result(send(inspecting, "uploads/", DOUBTFUL))["url"]
    question = inspecting.get(address, headers={"Accept-Language": "zh-CN"}).json()["preview"]["questions"][0]
    assert "日" in json.dumps(question["choices"], ensure_ascii=False)


def test_cells_rows_and_the_encoding_can_be_answered(inspecting):
    answers = {"encoding": "utf-8", "cells": {"F3": "not-tested"}, "read_rows": ["3"], "totals": "ignore"}
    draft = inspecting.result(send(inspecting, "uploads/", CLEAN, answers=json.dumps(answers)))
    assert (draft["answers"], draft["preview"]["encodings"], draft["preview"]["hidden_rows"]) == (answers, ["utf-8"], 0)
    inspecting.result(inspecting.post(f"{draft['url']}import/"))
    assert Inspection.objects.get(report_no="R2").results == "PPTPPPPPPP"


def test_a_draft_says_what_importing_will_do(inspecting):
    first = inspecting.result(send(inspecting, "uploads/import/", CLEAN))
    later = csv_bytes([ledger_row(1, date="2024-09-15")])
    draft = inspecting.result(send(inspecting, "uploads/", later, answers='{"all_reports": "separate"}'))
    effects = draft["effects"]
    counts = (
        "inspections_added",
        "defects_added",
        "defects_closed",
        "hand_corrections_undone",
        "report_numbers_stored",
    )
    assert [effects[name] for name in counts] == [1, 0, 1, 0, 1]
    assert [(each["code"], each["item"]["key"]) for each in effects["closed"]] == [("C1", "track")]
    assert (first["effects"], effects["is_out_of_date"]) == (None, False)
    inspecting.result(inspecting.post(f"{first['url']}withdraw/"))
    assert inspecting.read(draft["url"])["effects"]["is_out_of_date"]
    assert inspecting.result(inspecting.post(f"{draft['url']}answers/", {}))["effects"]["defects_closed"] == 0


def test_a_stored_report_number_with_another_date_is_settled_by_the_answer_that_the_error_gives(inspecting):
    inspecting.result(send(inspecting, "uploads/import/", CLEAN))
    redated = csv_bytes([ledger_row(1, "track", date="2024-03-16")])
    assert '{"reports": {"R1": "same"}}' in inspecting.job(send(inspecting, "uploads/import/", redated))["error"]
    upload = inspecting.result(send(inspecting, "uploads/import/", redated, answers='{"reports": {"R1": "same"}}'))
    assert (upload["changed"], len(inspecting.rows("inspections/"))) == (1, 2)


def test_a_file_in_use_is_read_again_as_another_kind_of_record(inspecting):
    upload = inspecting.result(send(inspecting, "uploads/import/", CLEAN))
    draft = inspecting.result(inspecting.post(f"{upload['url']}read-again/"))
    draft = inspecting.result(inspecting.post(f"{draft['url']}answers/", {"kind": "self-check", "odd_dates": "keep"}))
    assert (draft["preview"]["record_kinds"], draft["effects"]["inspections_changed"]) == (["self-check"], 2)
    inspecting.result(inspecting.post(f"{draft['url']}import/"))
    assert [row["record_kind"] for row in inspecting.rows("inspections/")] == ["self-check"] * 2
    assert inspecting.rows("inspections/", record_kind="statutory") == []


def test_a_log_says_its_kind_and_its_downtime_in_the_unit_that_was_given(inspecting):
    rows = [{name.replace(" (h)", ""): cell for name, cell in row.items()} | {"Downtime": 90} for row in LOG[1:3]]
    upload = inspecting.result(
        send(inspecting, "uploads/import/", csv_bytes(rows), answers='{"units": {"Downtime": "min"}}')
    )
    assert (upload["kinds"], upload["downtime"]) == ({"breakdown": 2}, {"hours": 3, "breakdowns_without": 0})


def test_a_draft_names_its_values_over_their_limit(inspecting):
    draft = inspecting.result(send(inspecting, "uploads/", csv_bytes(ROPES)))
    [over] = draft["effects"]["over_limit"]
    assert {"code": "C2", "row": 3, "value": 18.4, "limit": 19}.items() <= over.items()
    assert (draft["effects"]["kinds_added"], draft["downtime"]) == ({"measurement": 2}, None)
