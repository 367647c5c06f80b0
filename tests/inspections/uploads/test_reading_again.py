"""A file that an older reader read. Answers that hide a column or row stand in for that reader's faults."""

import pytest

from inspections.models import FIRST_READER, Inspection, RememberedAnswers, Upload
from inspections.uploads.storing.withdrawing import withdraw_inspection
from mining.fleet.decisions import close_defect
from tests.inspections.uploads.pages import page_of, press, words_of
from tests.inspections.uploads.test_entering import correct, in_use
from tests.mining.fleet.fleet import ROPE, STOP, days_ahead, open_items
from tests.pages import save
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db

NO_OWNER = {"columns": {"owner": "ignore"}}


def read_long_ago(rows, user=None, **faults):
    upload = import_rows(rows, user, **faults)
    Upload.objects.filter(pk=upload.pk).update(reader=FIRST_READER, answers={})
    RememberedAnswers.objects.all().delete()
    return upload


def read_again(client, upload):
    client.post(f"/uploads/{upload.pk}/read-again/")
    run_jobs()
    return Upload.objects.latest("pk")


def listed(client):
    return [upload for upload, *_ in client.get("/uploads/older/").context["rows"]]


def test_the_differences_are_shown_before_the_new_reading_replaces_the_old(as_admin, inspector):
    old = read_long_ago([ledger_row(1, owner="North"), ledger_row(2, "cab")], inspector, skip_rows=["3"], **NO_OWNER)
    import_rows([ledger_row(3)])
    assert listed(as_admin) == [old]
    draft = read_again(as_admin, old)
    said = words_of(page_of(as_admin, draft))
    for difference in ("Add 1 inspection. Add 1 defect.", "Change 1 stored inspection.", "Owner: — → North"):
        assert difference in said
    assert in_use("report_no") == ["R1", "R3"]
    press(as_admin, draft, {"import": ""})
    old.refresh_from_db()
    assert (old.status, draft.user, listed(as_admin)) == ("withdrawn", inspector, [])
    assert in_use("owner") == ["", "", "North"]


def test_an_inspection_that_the_new_reading_lacks_is_named_and_goes(as_admin):
    old = read_long_ago([ledger_row(1), ledger_row(2, "cab")])
    Upload.objects.update(answers={"skip_rows": ["3"]})
    draft = read_again(as_admin, old)
    assert "this reading lacks. R2 (row 3) Remove 1 defect" in words_of(page_of(as_admin, draft))
    press(as_admin, draft, {"import": ""})
    assert in_use("report_no") == ["R1"]


def test_a_file_that_is_read_as_before_only_leaves_the_list(as_admin):
    old = read_long_ago([ledger_row(1)])
    draft = read_again(as_admin, old)
    assert "read just as before" in words_of(page_of(as_admin, draft))
    save(as_admin, draft.get_absolute_url(), {"import": ""})
    run_jobs()
    assert (listed(as_admin), list(Upload.objects.all())) == ([], [old])
    assert old.file.read()


def test_corrections_withdrawals_and_later_files_keep_their_say_also_over_the_next_ledger(as_admin):
    rows = [ledger_row(number, owner="read") for number in range(1, 6)]
    old = read_long_ago(rows, **NO_OWNER)
    first, second, third, *_ = Inspection.objects.order_by("pk")
    correct(as_admin, first, owner="typed")
    correct(as_admin, second, owner="redated", date="2024-03-16")
    withdraw_inspection(third, None)
    import_rows([ledger_row(4, owner="later")])
    draft = read_again(as_admin, old)
    assert draft.understanding.effects["inspections_changed"] == 1
    press(as_admin, draft, {"import": ""})
    assert in_use("owner") == ["later", "read", "redated", "typed"]
    import_rows(rows[:3])
    assert in_use("owner") == ["later", "read", "redated", "typed"]


def test_a_crane_that_is_now_told_from_its_namesake_keeps_its_closed_defect(as_admin):
    found = {"North": STOP, "South": ROPE}
    rows = [
        {"internal_no": "1#", "owner": owner, "date": f"2024-03-1{n}", "findings": found[owner]}
        for n, owner in enumerate(found)
    ]
    old = read_long_ago(rows, **NO_OWNER)
    closed = Inspection.objects.earliest("pk")
    close_defect(closed, closed.findings.get().phrase, None, closed_on=days_ahead(0), person="Li")
    press(as_admin, read_again(as_admin, old), {"import": ""})
    assert list(open_items()) == [("South 1#", "wire_rope")]
    assert import_rows([*rows, rows[0] | {"date": "2023-01-01"}]).same == 2


def test_self_checks_that_the_first_reader_took_for_statutory_are_not_doubled_by_the_next_ledger():
    rows = [ledger_row(number, report_no="") for number in (1, 2)]
    read_long_ago(rows[:1])
    import_rows(rows, kind="self-check")
    assert in_use("record_kind") == ["self-check"] * 2
