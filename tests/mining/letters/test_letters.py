import io
import re
from datetime import date
from uuid import uuid4
from zipfile import ZipFile

import openpyxl
import pytest
from django.urls import reverse

from mining.fleet import decisions
from mining.fleet.rates.scope import Scope
from mining.fleet.refresh import freshness
from mining.letters import choosing, sheet
from mining.letters.batches import delete_batch
from mining.letters.choosing import choose
from mining.letters.downloads import batch_archive, batch_printable, one_letter
from mining.letters.models import Batch, Line
from mining.letters.progress import Tally, tallies
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.messages import Refusal
from tests.mining.documents.reading import docx_text, pdf_text
from tests.mining.fleet.fleet import ROPE, STOP, open_defects, visit, written
from tests.mining.letters import owners
from tests.mining.letters.owners import ACME, BOLT, HOOK, LONG_CODE, NEXT_CODE, RAIL, fleet, rows_of, write_letters
from tests.populated import body_of
from tests.support import import_rows, run_jobs

pytestmark = pytest.mark.django_db

FORM = {"issuer": "Institute", "issued_on": "2024-05-10", "language": "en", "format": "docx"}


def text_of(name, content):
    if name.endswith("xlsx"):
        return str(rows_of(content))
    return {"pdf": pdf_text, "docx": docx_text}[name.rpartition(".")[2]](content)


def unzipped(batch):
    with ZipFile(io.BytesIO(body_of(batch_archive(batch)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def letter_text(batch, owner=ACME):
    return docx_text(body_of(one_letter(batch.letters.get(owner=owner), "docx")))


@pytest.mark.parametrize(("language", "file_format"), [("zh-hans", "pdf"), ("en", "docx")])
def test_each_owner_gets_a_letter_and_a_sheet_with_only_their_own_cranes(language, file_format):
    fleet()
    batch = write_letters(language=language, format=file_format)
    codes = {LONG_CODE, NEXT_CODE, "B1", "N1"}
    found = [{code for code in codes if code in text_of(*file)} for file in unzipped(batch).items()]
    assert found == [{LONG_CODE, NEXT_CODE}] * 2 + [{"B1"}] * 2 + [{"N1"}] * 2
    assert all(code in text_of(file_format, body_of(batch_printable(batch))) for code in codes)
    assert (batch.letter_count, batch.defect_count, batch.without_owner) == (2, 5, 1)


def test_a_letter_has_its_number_issuer_and_date_and_the_major_hazard_first():
    fleet()
    batch = write_letters(prefix="特检", reply_by=date(2024, 6, 30), contact="李工 0571-1234")
    text = letter_text(batch)
    for words in (
        f"特检2024-{batch.pk}-001",
        "市特检院",
        "2024年5月10日",
        "2024年6月30日",
        "李工 0571-1234",
        "2024-05-31",
    ):
        assert words in text
    assert text.index(f"【重大隐患】 {STOP}") < min(text.index(ROPE), text.index(HOOK))
    assert f"此后尚无合格结论：{NEXT_CODE}" in text


def test_no_clause_or_deadline_is_invented():
    import_rows(
        [written("A", "2024-05-01", ROPE, owner=ACME, clause="C3.8.3"), written("B", "2024-05-01", HOOK, owner=BOLT)]
    )
    batch = write_letters(language="en", reply_by=date(2024, 6, 30))
    assert list(Line.objects.order_by("crane_code").values_list("clause", "deadline")) == [("C3.8.3", None), ("", None)]
    assert "C3.8.3" in letter_text(batch)
    assert "by its deadline" not in letter_text(batch)
    assert letter_text(batch, BOLT).count("Not given") == letter_text(batch).count("Not given") + 1


def test_a_bare_cross_is_not_given_words():
    import_rows([visit("A", "2024-05-01", "track", owner=ACME)])
    write_letters(language="en")
    assert Line.objects.get().wording.endswith("(marked as defective; the report gives no description)")


@pytest.mark.parametrize(
    ("scope", "show", "counts"),
    [
        (Scope(), "major", (1, 1)),
        (Scope(), "overdue", (1, 2)),
        (Scope(date(2023, 1, 1), date(2023, 12, 31)), "open", (1, 1)),
        (Scope(date_from=date(2024, 5, 2)), "open", (1, 2)),
        (Scope(group={"owner": ACME}), "open", (1, 3)),
    ],
)
def test_a_period_a_group_or_a_list_narrows_the_batch(scope, show, counts):
    fleet()
    choice = choose(scope, show)
    assert (choice.letters, choice.defects) == counts


def test_spellings_of_an_owner_share_a_letter_and_a_dash_is_no_owner():
    names = ["Acme Ltd", "ACME  LTD", "/", "不详", "Acme Ltd 2"]
    import_rows([written(f"C{number}", "2024-05-01", ROPE, owner=name) for number, name in enumerate(names)])
    choice = choose(Scope(), "open")
    assert ([len(each.defects) for each in choice.addressees], choice.without_owner) == ([2, 1, 2], 2)


def test_what_a_period_cannot_place_is_counted():
    import_rows([written("A", "2024-05-01", ROPE, owner=ACME), written("B", "", ROPE, owner=ACME)])
    choice = choose(Scope(date_from=date(2024, 1, 1)), "open")
    assert (choice.defects, choice.undated) == (1, 1)


def test_file_names_are_safe_and_distinct_and_text_stays_text():
    names = ["../../etc/x", "a:b*c?", "a/b\\c|", "=1+1", "长" * 200]
    import_rows([written(f"=C{at}", "2024-05-01", f"={ROPE}", owner=name) for at, name in enumerate(names)])
    files = unzipped(write_letters(prefix="../"))
    assert len({name.casefold() for name in files}) == 10
    assert all(re.fullmatch(r"\w[\w-]*\.(pdf|xlsx)", name) and len(name.encode()) < 255 for name in files)
    books = [openpyxl.load_workbook(io.BytesIO(content)) for name, content in files.items() if name.endswith("xlsx")]
    assert {cell.data_type for book in books for row in book.active for cell in row if cell.value} == {"s"}


def test_the_sheet_has_a_drop_down_and_whole_codes():
    fleet()
    page = openpyxl.load_workbook(io.BytesIO(owners.blank_sheet(write_letters()))).active
    assert [row[1].value for row in page.iter_rows(min_row=sheet.HEADING_ROW + 2)] == [NEXT_CODE, LONG_CODE, LONG_CODE]
    [choices] = [check for check in page.data_validations.dataValidation if check.type == "list"]
    assert (choices.formula1, str(choices.sqref)) == ('"已整改,部分整改,整改中,未整改"', "G5:G7")


def test_a_batch_says_the_same_after_the_records_change():
    fleet()
    batch = write_letters()
    before = unzipped(batch), letter_text(batch), rows_of(owners.blank_sheet(batch))
    import_rows([owners.inspections()[0] | {"finding": RAIL, "owner": BOLT}])
    assert (unzipped(batch), letter_text(batch), rows_of(owners.blank_sheet(batch))) == before


def test_progress_counts_only_evidence_as_closed():
    fleet()
    batch = write_letters()
    letters = dict(batch.letters.values_list("owner", "pk"))
    assert tallies(batch)[letters[ACME]] == Tally(open=3, open_hazards=1)
    hazard = open_defects()[0]
    decisions.close_defect(hazard.inspection, hazard.phrase, None, closed_on=date(2024, 6, 1), person="Li")
    assert tallies(batch)[letters[ACME]] == Tally(closed=1, open=2)
    import_rows(
        [owners.inspections()[0] | {"finding": ROPE}, written("B1", "2024-06-01", RAIL), written("N1", "2024-06-01")]
    )
    assert [tallies(batch)[letters[name]] for name in (ACME, BOLT, "")] == [
        Tally(1, 1, 1),
        Tally(open=1),
        Tally(closed=1),
    ]


def test_the_page_previews_and_a_second_click_writes_no_second_batch(as_manager):
    fleet()
    address = reverse("letters:new") + "?period=2024"
    preview = as_manager.get(address)
    assert "Defects with no owner on record: 1." in preview.text
    sent = FORM | {name: preview.context["form"].initial[name] for name in ("token", "stamp")}
    assert as_manager.post(address, sent).url == as_manager.post(address, sent).url
    assert run_jobs().result_url == Batch.objects.get(defect_count=4).get_absolute_url()


def test_defects_that_changed_since_the_preview_are_previewed_again(as_manager):
    fleet()
    sent = FORM | {"token": uuid4(), "stamp": choose(Scope(), "open").stamp}
    import_rows([written("B2", "2024-05-01", ROPE, owner=BOLT)])
    again = as_manager.post(reverse("letters:new"), sent)
    assert "changed since the preview" in again.text
    assert not Batch.objects.exists()
    as_manager.post(reverse("letters:new"), again.context["form"].data)
    assert Batch.objects.get().defect_count == 6


def test_no_letter_is_written_from_stale_figures_or_beyond_the_limit(monkeypatch):
    fleet()
    monkeypatch.setattr(choosing, "MOST_LETTERS", 1)
    with pytest.raises(Refusal, match="more than 1 letters"):
        write_letters()
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    monkeypatch.setattr("inspections.models.changes.MOST_TOUCHED", 0)
    import_rows([written("B1", "2024-06-01")])
    with pytest.raises(Refusal, match="not up to date"):
        write_letters()


def test_files_that_a_cancelled_job_left_undrawn_can_be_asked_for_again(as_manager):
    fleet()
    as_manager.post(reverse("letters:new"), FORM | {"token": uuid4()})
    Job.objects.update(status=Status.CANCELLED)
    batch = Batch.objects.get()
    assert as_manager.get(reverse("letters:archive", args=[batch.pk])).status_code == 409
    as_manager.post(batch.get_absolute_url())
    run_jobs()
    assert len(unzipped(Batch.objects.get())) == 6


def test_a_batch_can_be_deleted_until_it_has_a_reply():
    fleet()
    delete_batch(write_letters(), None)
    assert not Line.objects.exists()
    owners.send(owners.blank_sheet(batch := write_letters()))
    with pytest.raises(Refusal, match="kept"):
        delete_batch(batch, None)


def test_an_inspector_is_not_told_whose_inspections_a_batch_was_about(as_inspector, as_manager):
    import_rows([written("A", "2024-05-01", ROPE, owner=ACME, Inspector="Zhao")])
    batch = write_letters(Scope(group={"inspector": "Zhao"}))
    for address in (reverse("letters:list"), batch.get_absolute_url(), reverse("api:letters-list")):
        assert "Zhao" in as_manager.get(address).text
        assert "Zhao" not in as_inspector.get(address).text
