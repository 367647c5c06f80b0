import pytest

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from tests.inspections.reader.making import as_csv, read, rows_of


def read_with(sheet, answers=None, **memory):
    return read_records("file", as_csv(rows_of(sheet)), answers, remembered=lambda _: SheetAnswers(**memory))


def track(sheet, **memory):
    """Its states, or the keys of the questions."""
    reading = read_with(sheet, **memory)
    if reading.records is None:
        return [question.key for question in reading.preview.questions]
    return "".join(results[ATTRIBUTES.index("track")] for results in reading.records.inspections["results"])


def ledger(cells, verdicts="", below=""):
    rows = [f"R{n}|C{n}|{cell}|{verdicts.split()[n] if verdicts else ''}" for n, cell in enumerate(cells.split("|"))]
    return "\n".join(["报告编号|设备代码|轨道|检验结论", *rows, below])


def test_remembered_answers_serve_the_next_file_with_those_headings():
    first = read("报告编号|油路|轨道\nR1|欠佳|√")
    kept = {first.preview.tables[0].signature: SheetAnswers(columns={"油路": "hydraulic"}, words={"欠佳": "fail"})}
    data = as_csv(rows_of("轨 道|报告编号|油路\n√|R2|欠佳"))
    again = read_records("next", data, remembered=kept.get)
    assert again.preview.tables[0].remembered
    assert again.records.inspections["results"].tolist() == ["TTTTPTTFTT"]
    corrected = read_records("next", data, SheetAnswers(words={"欠佳": "pass"}), remembered=kept.get)
    assert corrected.records.inspections["results"].tolist() == ["TTTTPTTPTT"]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (ledger("X|X|Fail"), "PPF"),
        (ledger("√|X|√"), "PFP"),
        (ledger("X|X|", below="X = Defect, blank = OK"), "FFP"),
        (ledger("OK|X|OK"), ["words:x"]),
        (ledger("||X|X", "合格 合格 不合格 不合格"), ["words:x"]),
    ],
    ids=["no evidence", "beside ticks", "a legend", "beside another pass", "the verdicts"],
)
def test_a_remembered_pass_gives_way_to_what_the_sheet_shows(sheet, expected):
    assert track(sheet, words={"X": "pass"}) == expected


def test_blanks_are_remembered_as_passes_only_where_nothing_else_is_one():
    assert (track(ledger("||×"), words={"": "pass"}), track(ledger("√||×"), words={"": "pass"})) == ("PPF", "PTF")


def test_memory_may_make_a_mark_graver():
    assert track(ledger("√|△"), words={"△": "fail"}) == "PF"


def test_a_column_remembered_as_ignored_is_audited_like_any_other():
    sheet = "报告编号|轨道|纪要\nR1|√|{}"
    assert track(sheet.format("已缴费"), columns={"纪要": "ignore"}) == "P"
    assert track(sheet.format("制动器刹不住"), columns={"纪要": "ignore"}) == ["columns:纪要"]
    assert track(sheet.format("×"), columns={"纪要": "ignore"}) == ["columns:纪要"]


@pytest.mark.parametrize(("other", "first"), [("05/06/2020", "2020-11-04"), ("03/14/2020", "2020-04-11")])
def test_the_remembered_order_of_dates_holds_unless_a_date_disproves_it(other, first):
    reading = read_with(f"Report|Date|Track\nR1|04/11/2020|OK\nR2|{other}|OK", dates="day-first")
    assert str(reading.records.inspections["date"][0].date()) == first
