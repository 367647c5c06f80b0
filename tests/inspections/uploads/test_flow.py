import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from inspections.catalogue.models import Phrase
from inspections.models import Inspection, Upload
from inspections.tabular import limits
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job, Status
from tests.conftest import client_of
from tests.inspections.uploads.pages import answer, clicked, form_of, press, send
from tests.inspections.uploads.test_entering import correct
from tests.pages import save
from tests.support import csv_bytes, import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db


def test_a_clean_file_is_previewed_and_then_takes_one_click(as_inspector):
    upload = send(as_inspector, [ledger_row(1, "cab"), ledger_row(2)])
    assert (upload.new, Inspection.objects.count()) == (2, 0)
    press(as_inspector, upload, {"import": ""})
    assert (upload.status, Inspection.objects.count()) == ("imported", 2)


def test_an_unknown_word_is_a_question_whose_answer_is_remembered(as_inspector):
    upload = send(as_inspector, [ledger_row(1, cab="meh"), ledger_row(2)])
    assert re.search(r'href="#cell-F2">row 2, column &quot;cab&quot;', as_inspector.get(upload.get_absolute_url()).text)
    press(as_inspector, upload, {"import": ""})
    assert upload.status == "draft"

    [(_question, field)] = form_of(as_inspector, upload).questions
    press(as_inspector, upload, answer(field, "Defect"))
    press(as_inspector, upload, {"import": ""})
    assert Inspection.objects.get(report_no="R1").results == "PPFPPPPPPP"
    assert send(as_inspector, [ledger_row(3, track="meh")]).understanding.is_ready


def test_a_correction_is_shown_before_it_is_stored_whichever_button_sent_it(as_inspector):
    upload = send(as_inspector, [ledger_row(1, zone="North")])
    press(as_inspector, upload, clicked(columns={"zone": "owner"}) | {"import": ""})
    assert (upload.status, upload.answers) == ("draft", {"columns": {"zone": "owner"}})
    press(as_inspector, upload, clicked(columns={"zone": "owner"}) | {"import": ""})
    assert Inspection.objects.get().owner == "North"


def test_a_corrected_file_shows_what_changes(as_inspector, inspector):
    import_rows([ledger_row(1, "cab"), ledger_row(2)], inspector)
    upload = send(as_inspector, [ledger_row(1, "cab", verdict="P2"), ledger_row(2), ledger_row(3)])
    assert (upload.new, upload.same, upload.changed) == (1, 1, 1)
    assert "Verdict: P1 → <strong>P2</strong>" in as_inspector.get(upload.get_absolute_url()).text


def written(findings):
    return {"report_no": "R1", "equipment_code": "C1", "date": "2024-03-15", "findings": findings, "verdict": "P1"}


def test_a_defect_that_is_now_written_in_words_is_not_shown_as_gone(as_inspector, inspector):
    import_rows([ledger_row(1, "track", "cab")], inspector)
    [change] = send(as_inspector, [written("rail clips loose; wire rope broken")]).understanding.changes
    states = [difference for difference in change["differences"] if difference[0] != "finding"]
    assert states == [["cab", "F", "P"], ["components", "P", "F"]]


def test_the_preview_places_findings_as_the_review_queue_answered(as_inspector, as_manager, inspector):
    import_rows([written("zorble wibbly")], inspector)
    save(
        as_manager,
        f"{Phrase.objects.get().get_absolute_url()}settle/",
        {"answer": "rail_fastenings"},
        page=Phrase.objects.get().get_absolute_url(),
    )
    [finding] = send(as_inspector, [written("zorble wibbly") | {"report_no": "R2"}]).understanding.findings
    assert (finding["attribute"], finding["item"]) == ("track", "rail_fastenings")


def test_of_files_sent_together_a_repeat_is_named(as_inspector):
    press(as_inspector, send(as_inspector, [ledger_row(1)]), {"import": ""})
    send(as_inspector, [ledger_row(2)], [ledger_row(1)])
    assert "1.csv has been imported already" in as_inspector.get("/uploads/").text


def test_only_an_admin_imports_a_change_to_someone_elses_inspection(as_inspector, as_admin):
    import_rows([ledger_row(1, "cab")], User.objects.create_user("colleague"))
    upload = send(as_inspector, [ledger_row(1)])
    press(as_inspector, upload, {"import": ""}, may_fail=True)
    assert "someone else uploaded" in as_inspector.get(upload.get_absolute_url()).text
    press(as_admin, upload, {"import": ""})
    assert (upload.status, upload.changed) == ("imported", 1)


def test_the_same_file_again_leads_to_its_upload(as_inspector):
    upload = send(as_inspector, [ledger_row(1)])
    press(as_inspector, upload, {"import": ""})
    assert send(as_inspector, [ledger_row(1)]) == upload


def test_two_drafts_of_one_file_become_one_upload(as_inspector):
    first, second = send(as_inspector, [ledger_row(1)]), send(as_inspector, [ledger_row(1)])
    press(as_inspector, first, {"import": ""})
    save(as_inspector, second.get_absolute_url(), {"import": ""})
    assert run_jobs().result_url == first.get_absolute_url()
    assert list(Upload.objects.all()) == [first]

    # As if its worker had been killed just after the commit.
    Job.objects.filter(pk=Job.objects.latest("pk").pk).update(status=Status.QUEUED, result_url="")
    assert run_jobs().result_url == first.get_absolute_url()


def test_a_draft_with_a_half_corrected_row_says_why_and_starts_over_once_the_correction_is_withdrawn(as_admin):
    import_rows([ledger_row(1, "track")])
    correct(as_admin, Inspection.objects.get(), date="2024-03-16")
    correction = Upload.objects.latest("pk")
    draft = send(as_admin, [ledger_row(1, "track", "cab")], may_fail=True)
    assert "to “R1 · C1 · 2024-03-16”" in as_admin.get(draft.get_absolute_url()).text
    as_admin.post(f"{correction.get_absolute_url()}withdraw/")
    run_jobs()
    save(as_admin, f"{draft.get_absolute_url()}start-over/", page=draft.get_absolute_url())
    run_jobs()
    press(as_admin, draft, {"import": ""})
    assert (draft.changed, Inspection.objects.current().get().upload) == (1, draft)


def test_of_files_sent_together_the_ready_ones_are_imported_at_once(as_inspector):
    last = send(as_inspector, [ledger_row(1)], b"PK\x03\x04 cut short", [ledger_row(2)], may_fail=True)
    address = f"/uploads/batches/{last.batch}/"
    as_inspector.post(address)
    run_jobs()
    assert [upload.status for upload in Upload.objects.order_by("pk")] == ["imported", "draft", "imported"]
    assert "damaged or cut short" in as_inspector.get(address).text


def test_a_file_past_the_limit_is_refused_and_not_kept(as_inspector, monkeypatch):
    monkeypatch.setattr(limits.check_file_size, "__defaults__", (10,))
    response = as_inspector.post("/uploads/", {"files": SimpleUploadedFile("big.csv", b"x" * 11)}, follow=True)
    assert "big.csv is larger than" in response.text
    assert not Upload.objects.exists()


def test_only_its_uploader_withdraws_and_restores_an_upload(as_inspector, inspector):
    address = import_rows([ledger_row(1)], inspector).get_absolute_url()
    assert client_of(User.objects.create_user("colleague")).post(f"{address}withdraw/").status_code == 403
    for action, in_use in (("withdraw", 0), ("restore", 1)):
        as_inspector.post(f"{address}{action}/")
        run_jobs()
        assert Inspection.objects.current().count() == in_use


def test_what_was_imported_cannot_be_discarded(as_inspector, inspector):
    assert as_inspector.post(f"{import_rows([ledger_row(1)], inspector).get_absolute_url()}discard/").status_code == 409
    as_inspector.post(f"{send(as_inspector, [ledger_row(2)]).get_absolute_url()}discard/")
    assert [upload.status for upload in Upload.objects.all()] == ["imported"]


def test_the_original_file_is_a_download_and_never_a_page(as_manager):
    response = as_manager.get(f"{import_rows([ledger_row(1)], name='x.html').get_absolute_url()}file/")
    assert (response["Content-Type"], response["Content-Disposition"]) == (
        "application/octet-stream",
        'attachment; filename="x.html"',
    )
    assert b"".join(response.streaming_content) == csv_bytes([ledger_row(1)])
