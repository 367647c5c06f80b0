"""Text that the site cannot account for holds a row, until a manager accepts it."""

import io

import docx
import pytest
import xlsxwriter
import xlwt
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as SheetPicture
from PIL import Image

from mining.fleet.models import Closure
from mining.letters import sheet
from mining.letters.downloads import one_letter
from mining.letters.models import Batch, ClosedDefect, Line
from mining.letters.replies.preview import preview_of
from mining.letters.replies.service import close_confirmed
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say
from tests.inspections.reader.making import as_ods, patched, saved
from tests.mining.fleet.fleet import ROPE, STOP, days_ahead, open_defects, written
from tests.mining.letters import owners
from tests.mining.letters.owners import ACME, BOLT, HOOK, LONG_CODE, RAIL, filled_in, outcomes, rows_of, send
from tests.mining.letters.test_replies import FIRST_ROW, filled_in_word, zipped
from tests.populated import body_of
from tests.support import import_rows

pytestmark = pytest.mark.django_db

NOTE = "师傅礼拜三过来"
PLACES = {
    "over the instructions": lambda page: page.cell(3, 1, NOTE),
    "beside the title": lambda page: page.cell(1, 12, NOTE),
    "as a heading": lambda page: page.cell(4, 11, NOTE),
    "under the table": lambda page: page.cell(12, 1, NOTE),
    "beside a signature": lambda page: page.append(["使用单位（签字盖章）", NOTE]),
    "on another sheet": lambda page: page.parent.create_sheet().cell(5, 5, NOTE),
    "as the sheet's name": lambda page: setattr(page, "title", NOTE),
    "in a comment on a row": lambda page: setattr(page.cell(FIRST_ROW, 7), "comment", Comment(NOTE, "owner")),
    "in the page's header": lambda page: setattr(page.oddHeader.center, "text", NOTE),
    "in a comment on no text": lambda page: setattr(page.cell(30, 2), "comment", Comment(NOTE, "owner")),
}
SIGN_OFFS = [
    [f"单位（盖章）：{ACME}   联系人：王工 13800000000   2024年6月28日"],
    ["以上问题已全部整改完毕，请予复查。"],
    ["特此回复。", "附件：整改照片6张"],
    ["联系人：李四 电话：0574-87654321"],
    ["负责人", "李四", None, None, None, None, "填表日期", "2024-06-28"],
    ["All items completed. Please re-inspect."],
    ["Signed: J. Smith", "Date: 28 June 2024", "Photos attached"],
]
NOT_SIGN_OFFS = [
    "除第1项外均已完成",
    "第1项配件在途",
    "以上问题已全部整改完毕？",
    "整改完成后请予复查",
    "联系人：王工 配件未到",
    "负责人：未确认",
    "Not all items completed",
    "Item 1 to follow",
    "Contact: Parts Ordered",
    "×",
    STOP,
]


@pytest.fixture
def blank():
    owners.fleet()
    return owners.blank_sheet(owners.write_letters())


def is_all_held(reply, words):
    return [(each.outcome, words in say(each.reason)) for each in preview_of(reply).verdicts] == [("held", True)] * 3


@pytest.mark.parametrize("place", PLACES)
def test_text_anywhere_in_the_file_holds_every_row(blank, place):
    assert is_all_held(send(filled_in(blank, change=PLACES[place])), NOTE)


def test_so_does_a_text_box_and_every_note_is_quoted(blank):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        page = book.add_worksheet()
        for number, row in enumerate([*rows_of(filled_in(blank)), ["配件未到"]]):
            page.write_row(number, 0, row)
        page.insert_textbox(FIRST_ROW, 1, NOTE)
    assert is_all_held(send(content.getvalue()), f"{NOTE} | 配件未到")


def test_so_does_a_line_added_to_the_word_letter():
    owners.fleet()
    letter = body_of(one_letter(owners.write_letters().letters.get(owner=ACME), "docx"))
    document = docx.Document(io.BytesIO(filled_in_word(letter, ["已整改", "2024-06-01", "", "王强"])))
    document.paragraphs[2].insert_paragraph_before(NOTE)
    assert is_all_held(send(saved(document)), f"“{NOTE}”")


def test_so_does_a_picture(blank):
    Image.new("RGB", (300, 80)).save(picture := io.BytesIO(), "PNG")
    reply = send(filled_in(blank, change=lambda page: page.add_image(SheetPicture(picture), "B6")))
    assert is_all_held(reply, "cannot read the pictures in reply.xlsx")


def test_a_covering_letter_holds_the_rows_of_the_owner_that_it_names_or_else_all(blank):
    sheets = {"a.xlsx": filled_in(blank), "b.xlsx": filled_in(owners.blank_sheet(Batch.objects.get(), BOLT))}
    for signed, theirs in ((ACME, "will_close"), ("", "held")):
        reply = send(zipped(sheets | {"note.csv": f"{NOTE},{signed}".encode()}), name="all.zip")
        assert outcomes(reply) == dict.fromkeys((ROPE, HOOK, STOP), "held") | {RAIL: theirs}


def test_page_numbers_hold_nothing(blank):
    reply = send(filled_in(blank, change=lambda page: setattr(page.oddFooter.center, "text", "Page &P of &N")))
    assert set(outcomes(reply).values()) == {"will_close"}


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_the_page_footer_of_any_workbook_is_read(blank, kind):
    rows = [["" if cell is None else str(cell) for cell in row] for row in rows_of(filled_in(blank))]

    def with_footer(note):
        if kind == "ods":
            page = "<text:p>Page <text:page-number>1</text:page-number> / <text:page-count>9</text:page-count></text:p>"
            footer = f'<style:footer xmlns:style="s" xmlns:text="t">{page}<text:p>{note}</text:p></style:footer>'
            book = patched(as_ods(rows), "content.xml", b'"Main"', b'"Sheet1"')
            return patched(book, "styles.xml", rb"(?=</office:document-styles>)", footer.encode())
        book = xlwt.Workbook()
        page = book.add_sheet("Sheet1")
        page.footer_str = f"Page &P{note}".encode()
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                page.write(number, column, cell)
        return saved(book)

    assert is_all_held(send(with_footer("Parts on order")), "Parts on order")
    assert set(outcomes(send(with_footer(""))).values()) == {"will_close"}


def test_the_usual_sign_off_holds_nothing(blank):
    for cells in SIGN_OFFS:
        reply = send(filled_in(blank, change=lambda page, cells=cells: page.append(cells)))
        assert list(outcomes(reply).values()) == ["will_close"] * 3, cells


def test_nor_does_a_sheet_named_after_its_file(blank):
    reply = send(filled_in(blank, change=lambda page: setattr(page, "title", f"{ACME}_整改回复表")))
    assert set(outcomes(reply).values()) == {"will_close"}


def test_anything_more_than_a_sign_off_does(blank):
    for note in [*NOT_SIGN_OFFS, f"{days_ahead(30)} 全部整改完毕"]:
        assert is_all_held(send(filled_in(blank, change=lambda page, note=note: page.append([note]))), note), note


def test_a_manager_accepts_a_held_row_with_a_tick_and_it_is_recorded_as_theirs(blank, as_manager, as_inspector):
    reply = send(filled_in(blank, {STOP: {sheet.WORK: "换了个施耐德的"}, HOOK: {sheet.WORK: "配件已订购"}}))
    address, hazard = reply.get_absolute_url(), open_defects()[0]
    page, reference = as_manager.get(address), Line.objects.get(wording=STOP).reference
    assert f'name="accept" value="{reference}" data-tick>' in page.text
    assert 'name="accept"' not in as_inspector.get(address).text

    as_manager.post(address, {"stamp": page.context["preview"].stamp, "accept": [reference]})
    assert dict(ClosedDefect.objects.values_list("phrase__text", "is_accepted")) == {STOP: True, ROPE: False}
    assert "The site held this answer, and manager accepted it." in as_manager.get(hazard.get_absolute_url()).text
    assert outcomes(reply)[HOOK] == "held"


def test_no_tick_accepts_a_row_that_is_not_held(blank):
    reply = send(filled_in(blank, {STOP: {sheet.WORK: NOTE, sheet.PERSON: None}, HOOK: {sheet.WORK: NOTE}}))
    import_rows([written(LONG_CODE, "2024-05-20", HOOK)])
    for line in Line.objects.filter(wording__in=[STOP, HOOK]):
        with pytest.raises(Refusal, match="changed since"):
            close_confirmed(reply, None, accepted=[line.reference])
    assert not Closure.objects.exists()


def test_a_held_yes_does_not_hide_a_no_in_another_row(blank):
    reply = send(filled_in(blank, {STOP: {sheet.WORK: NOTE}}), filled_in(blank, {STOP: {sheet.STATUS: "未整改"}}))
    assert outcomes(reply)[STOP] == "not_understood"


def test_a_letter_gives_the_owners_own_number_and_workshop():
    ledger = [
        written(LONG_CODE, "2022-05-01", "无", owner="旧主有限公司") | {"单位内编号": "9#", "车间": "三车间"},
        written(LONG_CODE, "2023-05-01", "无", owner=ACME) | {"单位内编号": "2#", "车间": "一车间"},
        written(LONG_CODE, "2024-05-01", ROPE, owner=ACME) | {"单位内编号": "", "车间": "一车间"},
    ]
    import_rows(ledger)
    [*_, row] = rows_of(blank := owners.blank_sheet(owners.write_letters()))
    assert row[sheet.FIELDS.index(sheet.NAME)] == "2# · 一车间"
    assert outcomes(send(filled_in(blank))) == {ROPE: "will_close"}
