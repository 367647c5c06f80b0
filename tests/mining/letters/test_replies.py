import csv
import io
from datetime import date
from zipfile import ZipFile

import docx
import pytest
import xlwt
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl.styles import Font

from inspections.models import Inspection
from mining.fleet.models import Closure
from mining.letters import sheet
from mining.letters.downloads import batch_archive, batch_printable, one_letter
from mining.letters.models import Line, Reply
from mining.letters.replies.preview import preview_of
from mining.letters.replies.service import close_confirmed, discard
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say
from tests.mining.fleet.fleet import ROPE, STOP, days_ahead, open_defects, written
from tests.mining.letters import owners
from tests.mining.letters.owners import ACME, HOOK, LONG_CODE, NEXT_CODE, RAIL, filled_in, outcomes, rows_of, send
from tests.populated import body_of
from tests.support import import_rows, run_jobs

pytestmark = pytest.mark.django_db

ALL_CLOSE = dict.fromkeys([STOP, ROPE, HOOK], "will_close")
# The hazard's row, and under it those of the other crane.
FIRST_ROW = sheet.HEADING_ROW + 2


@pytest.fixture
def batch():
    owners.fleet()
    return owners.write_letters()


@pytest.fixture
def blank(batch):
    return owners.blank_sheet(batch)


def as_csv(rows, encoding="gbk"):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xls(rows):
    book = xlwt.Workbook()
    page = book.add_sheet("Sheet1")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            page.write(number, column, value, *([xlwt.easyxf(num_format_str="m/d/yy")] * isinstance(value, date)))
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def filled_in_word(content, answers):
    document = docx.Document(io.BytesIO(content))
    for table in document.tables:
        for row in table.rows[1:] if table.cell(0, 0).text in sheet.REFERENCE.names else ():
            for cell, answer in zip(row.cells[-4:], answers, strict=True):
                cell.text = answer
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def test_an_ordinary_reply_takes_one_click_and_its_file_is_the_evidence(blank, as_manager):
    content, hazard = filled_in(blank), open_defects()[0]
    as_manager.post(reverse("letters:replies"), {"files": SimpleUploadedFile("回复.xlsx", content)})
    preview = as_manager.get(address := run_jobs().result_url)
    assert "Close 3 defects" in preview.text
    assert [crane.code for crane in preview.context["failed"]] == [NEXT_CODE]
    assert not Closure.objects.exists()

    as_manager.post(address, {"stamp": preview.context["preview"].stamp})
    assert {defect.crane.code for defect in open_defects()} == {"B1", "N1"}
    assert set(Closure.objects.values_list("closed_on", "person", "note")) == {(date(2024, 6, 1), "王强", "已更换")}
    page, file = as_manager.get(hazard.get_absolute_url()).text, Reply.objects.get().files.get()
    assert f'<a href="{file.get_absolute_url()}">回复.xlsx, row {FIRST_ROW}</a>' in page
    assert body_of(as_manager.get(file.get_absolute_url())) == content


def test_sorted_and_deleted_rows_moved_columns_and_other_formats_read_alike(blank):
    *top, first, second, third = rows_of(filled_in(blank))
    rows = [*top, third, first, second]
    for content in (as_csv(rows), as_xls(rows), as_csv([row[::-1] for row in rows[3:]], "utf-16")):
        assert outcomes(send(content)) == ALL_CLOSE
    assert outcomes(send(as_csv([*top, first]))) == {STOP: "will_close"}


@pytest.mark.parametrize(
    ("code", "outcome"),
    [("4.11012E+19", "will_close"), ("41101234567890100000", "will_close"), ("4.21012E+19", "not_understood")],
)
def test_a_code_that_excel_rounded_must_still_fit(blank, code, outcome):
    content = as_csv(rows_of(filled_in(blank))).replace(NEXT_CODE.encode(), code.encode())
    assert outcomes(send(content))[STOP] == outcome


@pytest.mark.parametrize(("language", "yes"), [("zh-hans", "已整改"), ("en", "Yes")])
def test_the_word_letter_can_be_filled_in_and_so_can_the_file_of_all(language, yes):
    owners.fleet()
    batch = owners.write_letters(language=language, format="docx")
    answers = [yes, "2024年6月1日", "Replaced", "Wang"]
    own = body_of(one_letter(batch.letters.get(owner=ACME), "docx"))
    assert outcomes(send(filled_in_word(own, answers))) == ALL_CLOSE
    counts = preview_of(send(filled_in_word(body_of(batch_printable(batch)), answers))).counts
    assert (counts["will_close"], sum(counts.values())) == (5, 5)


@pytest.mark.parametrize(
    ("answer", "outcome", "reason"),
    [
        ({sheet.STATUS: None}, "stays_open", "does not say whether"),
        ({sheet.STATUS: "未整改"}, "stays_open", "未整改"),
        ({sheet.STATUS: "部分整改"}, "stays_open", "部分整改"),
        ({sheet.STATUS: "整改中"}, "stays_open", "整改中"),
        ({sheet.STATUS: "parts ordered"}, "stays_open", "parts ordered"),
        ({sheet.STATUS: "见附件"}, "not_understood", "plain yes or no"),
        ({sheet.STATUS: "Yes", sheet.WORK: "parts ordered"}, "held", "parts ordered"),
        ({sheet.WORK: "师傅礼拜三过来"}, "held", "师傅礼拜三过来"),
        ({sheet.STATUS: "Yes, parts ordered"}, "held", "parts ordered"),
        ({sheet.STATUS: "已整改（部分）"}, "held", "部分"),
        ({sheet.WORK: "同上"}, "held", "同上"),
        ({sheet.WORK: f"已更换{LONG_CODE}的部件"}, "held", LONG_CODE),
        ({sheet.DEADLINE: "申请延期"}, "held", "申请延期"),
        ({sheet.NAME: "还没修"}, "held", "还没修"),
        ({sheet.PERSON: "维保单位"}, "held", "person's name"),
        ({sheet.PERSON: "未确认"}, "not_understood", "who confirms"),
        ({sheet.PERSON: "同上"}, "not_understood", "who confirms"),
        ({sheet.DATE: "24.6.20"}, "held", "Only 2024-06-20"),
        ({sheet.DATE: "2024年6月1日前"}, "not_understood", "not a whole date"),
        ({sheet.DATE: "2024.6.1-6.30"}, "not_understood", "not a whole date"),
        ({sheet.DATE: "20 Apr 2024"}, "not_understood", "read as 2024-04-20"),
        ({sheet.DATE: days_ahead(1)}, "not_understood", "not come yet"),
        ({sheet.DATE: date(2024, 5, 1)}, "not_understood", "found on 2024-05-02"),
        ({sheet.DATE: None}, "not_understood", "does not say when"),
        ({sheet.DATE: "06/07/2024"}, "not_understood", "2024-06-07 / 2024-07-06"),
        ({sheet.DATE: "6月1日"}, "not_understood", "not a whole date"),
        ({sheet.PERSON: "/"}, "not_understood", "who confirms"),
        ({sheet.CRANE: LONG_CODE}, "not_understood", f"crane {NEXT_CODE}"),
        ({sheet.CRANE: None}, "not_understood", f"crane {NEXT_CODE}"),
        ({sheet.WORDING: RAIL}, "not_understood", "not the one"),
    ],
)
def test_the_unknown_closes_nothing_and_holds_up_no_other_row(blank, answer, outcome, reason):
    reply = send(filled_in(blank, {STOP: answer}))
    assert outcomes(reply) == ALL_CLOSE | {STOP: outcome}
    assert any(reason in say(each.reason) for each in preview_of(reply).verdicts)
    assert close_confirmed(reply, None).defect_count == 2
    assert open_defects()[0].phrase.text == STOP


def test_other_rows_do_not_settle_the_order_of_day_and_month(blank):
    reply = send(filled_in(blank, {STOP: {sheet.DATE: "11/12/2024"}, ROPE: {sheet.DATE: "20/12/2024"}}))
    assert outcomes(reply) == ALL_CLOSE | {STOP: "not_understood"}


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        (lambda page: page.cell(FIRST_ROW, 11, "配件未到"), "held"),
        (lambda page: setattr(page.cell(FIRST_ROW, 7), "font", Font(strike=True)), "not_understood"),
        (lambda page: setattr(page.row_dimensions[FIRST_ROW], "hidden", True), "not_understood"),
    ],
)
def test_a_remark_a_stroke_or_hiding_takes_a_yes_back(blank, change, outcome):
    assert outcomes(send(filled_in(blank, change=change))) == ALL_CLOSE | {STOP: outcome}


def test_a_reference_filled_down_or_sorted_by_itself_closes_nothing(blank):
    *top, first, second, third = rows_of(filled_in(blank))
    first[0], second[0], third[0] = first[0].replace("-1-", "-9-"), third[0], second[0]
    assert list(outcomes(send(as_csv([*top, first, second, third]))).values()) == ["not_understood"] * 3


def test_a_defect_found_again_stays_open_even_if_the_repair_is_dated_later(blank):
    import_rows([written(NEXT_CODE, "2024-05-20", STOP)])
    assert outcomes(send(filled_in(blank))) == ALL_CLOSE | {STOP: "stays_open"}


def test_a_reply_follows_a_correction_only_while_the_finding_is_the_same(blank):
    import_rows([owners.inspections()[0] | {"finding": f"{ROPE}\n{RAIL}"}])
    reply = send(filled_in(blank))
    assert outcomes(reply) == ALL_CLOSE | {HOOK: "stays_open"}
    close_confirmed(reply, None)
    assert [defect.phrase.text for defect in open_defects() if defect.crane.code == LONG_CODE] == [RAIL]


def test_a_stale_preview_closes_nothing(blank):
    reply = send(filled_in(blank))
    stamp = preview_of(reply).stamp
    import_rows([written(NEXT_CODE, "2024-05-20", STOP)])
    with pytest.raises(Refusal, match="changed since"):
        close_confirmed(reply, None, stamp)
    assert not Closure.objects.exists()


def test_the_same_file_twice_does_no_harm(blank):
    content = filled_in(blank)
    close_confirmed(reply := send(content), None)
    assert send(content) == reply
    saved_again = send(as_csv(rows_of(content)))
    assert set(outcomes(saved_again).values()) == {"already_closed"}
    with pytest.raises(Refusal, match="nothing left"):
        close_confirmed(saved_again, None)
    discard(saved_again, None)
    with pytest.raises(Refusal, match="evidence"):
        discard(reply, None)
    assert (Closure.objects.count(), Reply.objects.count()) == (3, 1)


def test_a_no_about_a_closed_defect_is_pointed_out(blank):
    close_confirmed(send(filled_in(blank)), None)
    assert outcomes(send(filled_in(blank, {STOP: {sheet.STATUS: "未整改"}})))[STOP] == "not_understood"


def test_rows_that_disagree_close_nothing_even_across_a_reminder(blank):
    reminder = filled_in(owners.blank_sheet(owners.write_letters()), {STOP: {sheet.STATUS: "未整改"}})
    reply = send(filled_in(blank), reminder, blank)
    assert outcomes(reply) == ALL_CLOSE | {STOP: "not_understood"}
    assert close_confirmed(reply, None).defect_count == 2


def test_a_zip_is_read_past_its_scans_letters_and_damaged_files(batch, blank):
    files = {
        "a.xlsx": blank[:900],
        "b/回复.xlsx": filled_in(blank),
        "c.jpg": b"\xff\xd8\xff",
        "d.pdf": b"%PDF",
        "e.csv": "联系人,王强".encode(),
    }
    reply = send(zipped(files), name="all.zip")
    hazards = Line.objects.filter(letter__owner=ACME, is_major=True).values_list("wording", flat=True)
    assert outcomes(reply) == ALL_CLOSE | dict.fromkeys(hazards, "held")
    assert set(outcomes(reply).values()) == {"held", "will_close"}
    assert [name in str(reply.problems) for name in ("a.xlsx", "c.jpg", "e.csv")] == [True] * 3
    assert set(outcomes(send(body_of(batch_archive(batch)), name="sent.zip")).values()) == {"stays_open"}


def test_a_photograph_is_named_and_the_page_says_what_to_do(as_manager):
    page = as_manager.get(send(b"\xff\xd8\xff photo", name="a.jpg").get_absolute_url()).text
    assert "a.jpg is a scan or a photograph" in page
    assert "tick the defects there" in page


def test_a_reply_is_not_imported_as_inspections(batch, blank, as_inspector):
    letter = body_of(one_letter(batch.letters.get(owner=ACME), "docx"))
    for content in (filled_in(blank), as_csv(rows_of(blank)[3:]), letter, zipped({"a.xlsx": blank})):
        with pytest.raises(Refusal, match="on the page “Letters”"):
            import_rows(content)
    sent = as_inspector.post(reverse("uploads:list"), {"files": SimpleUploadedFile("a.xlsx", filled_in(blank))})
    run_jobs(may_fail=True)
    assert "on the page “Letters”" in as_inspector.get(sent.url, follow=True).text
    assert Inspection.objects.count() == 4
