import io
import re

import pytest
import xlsxwriter

from inspections.models import Drawing, Inspection, RememberedAnswers, Understanding
from inspections.reader.answers import SheetAnswers
from inspections.reader.fields import FIELD_NAMES
from inspections.uploads.preview import drawings, shown_rows
from inspections.uploads.preview.answers import in_words, without
from inspections.uploads.preview.menu import menu_choices
from inspections.uploads.service import start_import
from qizhongjixie.jobs.models import Job
from tests.inspections.uploads.pages import answer, clicked, form_of, page_of, press, send, words_of
from tests.pages import save
from tests.support import csv_bytes, import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db

HEADINGS = ["Report No", "Equipment code", "Date", "Cab", "Track", "Verdict"]
OPTION = re.compile(r"(?<![\w-])--[a-z]{3}")


def line(number, cab="√", track="√"):
    return [f"R{number}", f"C{number}", "2024-03-15", cab, track, "Pass" if cab == track else "P1"]


def workbook(*sheets, dress=lambda book, sheet: None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            dress(book, sheet)
    return content.getvalue()


def cell(page, address):
    letter, row = re.fullmatch(r"(\D+)(\d+)", address).groups()
    return page.xpath(f"//tr[@data-row='{row}']/td[@data-column='{letter}']")[0]


def row_numbers(page):
    return list(map(int, page.xpath("//tr/@data-row")))


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(drawings, "MOST_CELLS", 13 * 40)
    monkeypatch.setattr(drawings, "FEWEST_CELLS", 13 * 20)
    monkeypatch.setattr(shown_rows, "MOST_ROWS", 15)


def test_each_column_and_result_is_labelled_as_well_as_coloured(as_inspector):
    upload = send(as_inspector, workbook([HEADINGS, line(1), line(2, track="×"), line(3, cab="N/A")]), kind="xlsx")
    page = page_of(as_inspector, upload)
    assert [words_of(each) for each in page.xpath("//thead/tr/th[@data-column]")][::4] == ["A Report number", "E Track"]
    shown = [(words_of(each), each.get("class")) for each in (cell(page, "E2"), cell(page, "E3"), cell(page, "D4"))]
    assert shown == [("√ Pass", "tone-pass"), ("× Defect", "tone-fail"), ("N/A Not applicable", "tone-untested")]
    assert "Defect" in words_of(page.find_class("sheet-key")[0])
    assert len(page.xpath("//dialog")) == 1


def test_merged_cells_are_drawn_merged_and_hidden_rows_are_counted(as_inspector):
    def dress(_book, sheet):
        sheet.merge_range("A1:F1", "Crane inspections")
        sheet.set_row(3, options={"hidden": True})

    page = page_of(
        as_inspector, send(as_inspector, workbook([[], HEADINGS, line(1), line(2)], dress=dress), kind="xlsx")
    )
    assert (cell(page, "A1").get("colspan"), len(page.xpath("//tr[@data-row='1']/td"))) == ("6", 1)
    assert words_of(page.xpath("//tr[@data-row='4']/th")[0]) == "4 hidden"
    assert "Include 1 row that is hidden in the file." in words_of(page.find_class("effects")[0])


def test_the_sheet_and_the_rows_in_question_come_first_and_the_question_leads_to_its_cell(as_inspector):
    long = [HEADINGS, *(line(number, cab="meh" if number == 80 else "√") for number in range(2, 150))]
    upload = send(as_inspector, workbook([HEADINGS, line(1000)], long), kind="xlsx")
    page = page_of(as_inspector, upload)
    assert list(map(words_of, page.xpath("//nav[@class='sheet-tabs']/a"))) == ["Sheet2 Needs your answer", "Sheet1"]
    assert row_numbers(page) == [1, 79, 80, 81, 82]
    assert page.xpath("//div[@class='asking']//a/@href") == [f"#{cell(page, 'D80').get('id')}"]
    assert cell(page, "D80").get("class") == "tone-unclaimed asked"

    [link] = page_of(as_inspector, upload, "?sheet=Sheet1").xpath("//div[@class='asking']//a/@href")
    assert (link, row_numbers(page_of(as_inspector, upload, link))[:2]) == ("?sheet=Sheet2&row=80#cell-D80", [1, 80])


def test_paging_shows_every_row_of_a_long_sheet_once_and_stores_only_a_part(as_manager, as_inspector, small_pages):
    upload = send(as_inspector, [ledger_row(number) for number in range(130)])
    seen, following = [], ["1"]
    while following:
        response = as_manager.post(f"{upload.get_absolute_url()}rows/", {"sheet": "0.csv", "row": following[0]})
        job = run_jobs()
        page = page_of(as_manager, upload, (job.result_url if job else response.url).rpartition("/")[2])
        seen += row_numbers(page)[bool(seen) :]
        following = page.xpath("//button[contains(., 'Later rows')]/@value")
        assert sum(len(drawing.sheet["rows"]) for drawing in Drawing.objects.all()) <= 3 * 40
    assert seen == list(range(1, 132))


def test_any_row_can_be_gone_to_and_a_correction_there_leads_back_to_it(as_inspector, small_pages):
    upload = send(as_inspector, [ledger_row(number) for number in range(130)])
    assert "Show the sheet from row 100" in words_of(page_of(as_inspector, upload, "?sheet=0.csv&row=100"))
    save(as_inspector, f"{upload.get_absolute_url()}?sheet=0.csv&row=100", clicked(skip_rows=["0.csv:101"]))
    page = page_of(as_inspector, upload, run_jobs().result_url.rpartition("/")[2])
    assert (row_numbers(page)[:3], cell(page, "A101").get("class")) == ([1, 100, 101], "tone-aside")


@pytest.mark.parametrize("row", ["999", "0", "-1", "x", "9" * 30])
def test_a_row_that_the_sheet_lacks_still_shows_the_sheet(as_inspector, row):
    upload = send(as_inspector, [ledger_row(1)])
    assert row_numbers(page_of(as_inspector, upload, f"?sheet=nowhere&row={row}")) == [1, 2]


def test_a_row_past_the_end_of_a_long_sheet_says_so(as_inspector, small_pages):
    upload = send(as_inspector, [ledger_row(number) for number in range(130)])
    as_inspector.post(f"{upload.get_absolute_url()}rows/", {"sheet": "0.csv", "row": 5000})
    page = page_of(as_inspector, upload, run_jobs().result_url.rpartition("/")[2])
    assert ("The sheet ends before row 5,000." in words_of(page), row_numbers(page)[-1]) == (True, 131)


def test_a_wide_sheet_has_fewer_rows_on_a_page(as_inspector):
    rows = [ledger_row(number) | {f"extra {column}": column for column in range(386)} for number in range(30)]
    page = page_of(as_inspector, send(as_inspector, rows), "?row=1")
    assert len(page.xpath("//td[@data-column]")) == shown_rows.PAGE_CELLS


def test_a_cell_and_a_row_are_corrected_and_each_answer_is_taken_back_by_itself(as_inspector):
    upload = send(as_inspector, [ledger_row(1), ledger_row(2), ledger_row(3)])
    press(as_inspector, upload, clicked(cells={"0.csv:F2": "not-tested"}, skip_rows=["0.csv:3"]))
    page = page_of(as_inspector, upload)
    assert (words_of(cell(page, "F2")), upload.new) == ("0 Not tested", 2)
    given = page.xpath("//section[contains(@class, 'answers')]//li")
    assert [words_of(each[0]) for each in given] == ["0.csv › Cell F2: Not tested", "0.csv › Row 3: Leave it out"]
    press(as_inspector, upload, {"take_back": given[1][1].get("value")})
    press(as_inspector, upload, {"import": ""})
    assert list(Inspection.objects.order_by("row").values_list("results", flat=True)) == ["PPTPPPPPPP", *["P" * 10] * 2]


def test_every_kind_of_answer_has_its_words_and_can_be_taken_back():
    for name, option in SheetAnswers.options().items():
        choice, empty = next(iter(option.choices), "5.10"), getattr(SheetAnswers(), name)
        answers = SheetAnswers(**{name: {dict: {"C5": choice}, list: ["5"], str: choice}[type(empty)]})
        [given] = in_words(answers)
        assert (bool(given.subject and given.meaning), without(answers, given.key)) == (True, SheetAnswers()), name


def test_the_menu_offers_every_field_once():
    offered = [choice["value"] for _title, choices in menu_choices()["columns"] for choice in choices]
    assert sorted(offered) == sorted(FIELD_NAMES)


@pytest.mark.parametrize(
    "sent", ["{", "[]", '{"words": {"a": "b"}}', '{"cells": {"x": "pass"}}', '{"words": {"\\ud800": "pass"}}']
)
def test_a_correction_that_makes_no_sense_changes_nothing(as_inspector, sent):
    upload = send(as_inspector, [ledger_row(1)])
    response = save(as_inspector, upload.get_absolute_url(), {"correction": sent, "import": ""})
    assert ("could not be understood" in response.text, run_jobs()) == (True, None)


def test_the_encoding_is_named_and_can_be_changed(as_inspector):
    upload = send(as_inspector, csv_bytes([ledger_row(1, owner="模拟港务")]))
    assert "Text encoding: Unicode (UTF-8)" in words_of(page_of(as_inspector, upload))
    press(as_inspector, upload, answer(form_of(as_inspector, upload).settings[-1], "Simplified Chinese (GBK, GB18030)"))
    assert upload.answers == {"encoding": "gb18030"}
    assert "模拟港务" not in words_of(page_of(as_inspector, upload))


def test_a_file_that_does_not_decode_asks_for_its_encoding(as_inspector):
    upload = send(as_inspector, csv_bytes([ledger_row(1, owner="模拟港务")]).decode().encode("gb18030"))
    press(as_inspector, upload, clicked(encoding="utf-8"))
    [(_question, field)] = form_of(as_inspector, upload).questions
    press(as_inspector, upload, answer(field, "Simplified Chinese (GBK, GB18030)"))
    press(as_inspector, upload, {"import": ""})
    assert Inspection.objects.get().owner == "模拟港务"


@pytest.mark.parametrize("rows", [[ledger_row(1, cab="meh", date="04/11/2020")], [{"a": 1, "b": 2}]])
def test_no_page_or_job_error_names_a_commands_option(as_inspector, rows):
    upload = send(as_inspector, rows)
    start_import(upload, upload.user)
    assert run_jobs(may_fail=True).error
    for address in (upload.get_absolute_url(), Job.objects.latest("pk").get_absolute_url(), "/uploads/", "/jobs/"):
        assert not OPTION.search(as_inspector.get(address).text), address


def test_a_command_draws_nothing_and_the_sheet_is_drawn_when_someone_asks(as_manager):
    upload = import_rows([ledger_row(1, "cab")])
    assert ("Show the sheet" in words_of(page_of(as_manager, upload)), Drawing.objects.count()) == (True, 0)
    as_manager.post(f"{upload.get_absolute_url()}rows/")
    run_jobs()
    page = page_of(as_manager, upload)
    assert (words_of(cell(page, "F2")), page.xpath("//dialog")) == ("1 Defect", [])


def test_an_imported_file_is_not_drawn_otherwise_than_it_was_read(as_inspector):
    press(as_inspector, first := send(as_inspector, [ledger_row(1, cab="meh")]), clicked(words={"meh": "fail"}))
    press(as_inspector, first, {"import": ""})
    press(as_inspector, second := send(as_inspector, [ledger_row(2, cab="meh")]), {"import": ""})
    Understanding.objects.update(tabs=[])
    Drawing.objects.all().delete()
    RememberedAnswers.objects.update(answers={"words": {"meh": "pass"}})
    as_inspector.post(f"{second.get_absolute_url()}rows/")
    assert "read differently" in run_jobs(may_fail=True).error["template"]
    assert not Drawing.objects.exists()
