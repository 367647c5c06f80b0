import json

import pytest

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.preview.summary import Preview
from inspections.reader.reading import read_records
from inspections.tabular.questions import MOST_QUESTIONS
from qizhongjixie.messages import Refusal
from tests.inspections.reader import test_ledgers, test_lists
from tests.inspections.reader.making import as_csv, as_xlsx, as_zip, column, questions, read, records, rows_of
from tests.support import TORONTO_COLUMNS

LEDGER = rows_of(test_ledgers.LEDGER)


def refusal(content, **answers):
    with pytest.raises(Refusal) as raised:
        records(content, **answers)
    return str(raised.value)


def test_the_sample_sheets_read_without_a_question(shared):
    truth = json.loads((shared / "sheets/expected.json").read_text(encoding="utf-8"))
    for name, part in truth["files"].items():
        expected, found = truth["answers"][part], records((shared / "sheets" / name).read_bytes())
        inspections = found.inspections
        assert len(inspections) == expected["inspections"], name
        assert inspections["equipment_code"].nunique() == expected["equipment"], name
        assert f"{inspections['date'].max():%Y-%m-%d}" == expected["last_date"], name
        if "W" in set(found.findings["state"]):
            assert found.findings["inspection"].nunique() == len(inspections) - expected["verdicts"]["pass"], name
        else:
            defective = {key: sum(r[n] == "F" for r in inspections["results"]) for n, key in enumerate(ATTRIBUTES)}
            assert defective == expected["defective"], name


def test_real_inspections_are_the_same_as_a_list_and_as_columns(shared):
    def cited(name, **columns):
        found = records((shared / "data/inspections" / name).read_bytes(), columns=columns)
        reports = found.inspections["report_no"].to_numpy()
        return len(reports), set(zip(reports[found.findings["inspection"]], found.findings["text"], strict=True))

    assert cited("chicago_findings.csv") == cited("chicago_wide.csv")
    assert cited("toronto_2011.csv", **TORONTO_COLUMNS)[0] == 10_265


def test_a_refusal_names_the_place_the_cause_and_the_option():
    message = refusal(as_xlsx([*LEDGER, ["R3", "C3", "2020-05-16", "√", "待定"]]))
    assert message.startswith('file, sheet "Main", row 4, column "轨道": What does "待定" mean here?')
    assert '--word "待定=fail"' in message


def test_a_file_without_results_is_refused_until_a_column_is_explained():
    sheet = "报告编号|检验结论|纪要\nR1|合格|\nR2|限期整改|甲乙丙"
    assert "No column of results or findings" in refusal(sheet)
    assert len(records(sheet, columns={"纪要": "finding"}).findings) == 1
    assert "no inspections under them" in refusal(test_ledgers.HEADER)


def test_a_file_in_another_language_is_read_once_its_headings_are_explained():
    sheet = "Prüfliste\nBericht|Kran|Mängel\nB1|K1|Haken\nB2|K2|"
    assert column(sheet, "report_no", columns={"bericht": "report_no", "MÄNGEL": "finding"}) == ["B1", "B2"]


def test_an_answer_about_something_the_file_lacks_is_an_error():
    assert 'no column "Colour"' in refusal(as_csv(LEDGER), columns={"Colour": "ignore"})
    assert 'no sheet "Other"' in refusal(as_xlsx(LEDGER), sheets={"Other": "skip"})


def test_the_header_row_can_be_given():
    sheet = f"报告编号|检验日期\n{test_ledgers.LEDGER}"
    assert column(sheet, "row", header_rows=["2"]) == [3, 4]


def test_sheets_of_notes_and_of_cranes_are_reported_and_left_out():
    data = as_xlsx(LEDGER, Notes=[["Filled in by the second office"]], Cranes=rows_of("设备代码|使用单位\nC1|一分厂"))
    assert [entry.place.sheet for entry in read(data).preview.skipped] == ["Notes", "Cranes"]
    assert len(records(data).inspections) == 2


@pytest.mark.parametrize(
    ("lines", "hidden"),
    [
        ("使用单位|司机室|轨道\n一分厂|0|4\n二分厂|0|0", []),
        ("报告编号|检验日期|纪要\nR7|2021-01-20|甲乙丙", []),
        ("报告编号|轨道\nR7|√", ["Other"]),
    ],
)
def test_a_summary_an_unread_list_and_a_hidden_sheet_are_questions(lines, hidden):
    data = as_xlsx(LEDGER, hidden=hidden, Other=rows_of(lines))
    assert questions(data) == ["sheets:other"]
    assert column(data, "report_no", sheets={"other": "skip"}) == ["R1", "R2"]


def test_a_zip_may_mix_formats_and_layouts():
    data = as_zip({"a.csv": as_csv(rows_of(test_lists.LIST.replace("R", "L"))), "b.xlsx": as_xlsx(LEDGER)})
    assert column(data, "report_no") == ["L1", "L2", "L3", "R1", "R2"]
    assert records(data).findings["inspection"].tolist() == [0, 0, 0, 2, 3]
    assert column(data, "report_no", skip_rows=["b.xlsx/Main:2"], sheets={"a.csv": "skip"}) == ["R2"]


def test_the_preview_stays_small_and_survives_json():
    rows = [[f"R{n}", f"word {n}", "x" * 300 * (n % 2), ""] if n % 3 else ["小计", n] for n in range(3_000)]
    preview = read(as_csv([["报告编号", "轨道", "使用单位"], *rows])).preview
    stored = json.dumps(preview.to_json())
    assert (len(preview.questions), preview.skipped_count, preview.problem_count) == (MOST_QUESTIONS, 1_000, 1_000)
    assert len(stored) < 200_000
    assert Preview.from_json(json.loads(stored)) == preview


def test_progress_rises_to_one():
    shares = []
    read_records("file", as_xlsx(LEDGER, Later=LEDGER), progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
