import pytest

from tests.inspections.reader.making import as_csv, as_xlsx, as_zip, column, findings, questions, read, rows_of, states

INSPECTIONS = (
    "报告编号|设备代码|检验日期|检验结论\nR1|C1|2024-03-14|合格\nR2|C2|2024-03-15|不合格\nR3|C1|2024-09-01|限期整改"
)
FINDINGS = "报告编号|存在问题\nR2|吊钩磨损\nR2|压板松动\nR3|缓冲器缺失"
FOUND = [(1, "吊钩磨损"), (1, "压板松动"), (2, "缓冲器缺失")]
COVER = "起重机定期检验报告\n报告编号|R{0}|设备代码|C{0}\n检验日期|2024-03-14|检验结论|不合格"
ITEMS = "序号|检验项目|检验结果\n1|吊钩|合格\n2|{}|不合格"


def workbook(*sheets):
    return as_xlsx(rows_of(sheets[0]), **{f"S{n}": rows_of(sheet) for n, sheet in enumerate(sheets[1:])})


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [
        workbook(INSPECTIONS, FINDINGS),
        workbook(FINDINGS, INSPECTIONS),
        as_zip({"a.csv": as_csv(rows_of(INSPECTIONS)), "b.csv": as_csv(rows_of(FINDINGS))}),
        f"{INSPECTIONS}\n\n{FINDINGS}",
        workbook(
            INSPECTIONS,
            "设备代码|检验日期|存在问题\nC2|2024-03-15|吊钩磨损\nC2|2024-03-15|压板松动\nC1|2024-09-01|缓冲器缺失",
        ),
    ],
    ids=["sheets", "findings first", "files", "one sheet", "by crane and date"],
)
def test_a_list_of_inspections_joins_its_list_of_findings(data):
    assert column(data, "verdict") == ["合格", "不合格", "限期整改"]
    assert findings(data, "inspection", "text") == FOUND
    assert (states(data, "cab"), column(data, "passes_inferred")) == ("PPP", [True] * 3)
    assert not read(data).preview.lists_only_defects


def test_a_finding_of_no_listed_inspection_is_a_question():
    data = workbook(INSPECTIONS, FINDINGS.replace("R3", "R8"))
    assert questions(data) == ["unlisted:s0:4"]
    assert column(data, "report_no", read_rows=["S0:4"]) == ["R1", "R2", "R3", "R8"]


def test_what_a_ledger_states_goes_before_what_its_list_of_findings_leaves_unsaid():
    data = workbook("报告编号|轨道|司机室\nR1|√|√\nR2|×|/", "报告编号|存在问题\nR2|压板松动")
    assert (states(data, "cab"), states(data, "hydraulic"), column(data, "passes_inferred")) == (
        "PN",
        "TT",
        [False] * 2,
    )
    assert findings(data, "inspection", "text")[-1] == (1, "压板松动")


def test_an_inspection_whose_items_are_missing_is_not_tested():
    data = workbook(INSPECTIONS, "报告编号|检验项目|检验结果\nR2|轨道|不合格\nR3|轨道|合格")
    assert states(data, "track") == "TFP"


def test_each_cover_sheet_joins_the_item_table_after_it():
    data = workbook(COVER.format(1), ITEMS.format("制动器"), COVER.format(2), ITEMS.format("缓冲器"))
    assert (column(data, "equipment_code"), column(data, "sheet")) == (["C1", "C2"], ["S0", "S2"])
    assert findings(data, "inspection", "row", "text") == [(0, 3, "制动器"), (1, 3, "缓冲器")]


def test_a_verdict_may_be_on_a_sheet_after_the_items():
    data = workbook(f"报告编号：R1\n{ITEMS.format('制动器')}", "报告编号：R1\n检验日期：2024-03-14\n检验结论：不合格")
    assert (column(data, "verdict"), findings(data, "text")) == (["不合格"], [("制动器",)])


def test_a_table_of_another_report_joins_no_cover():
    assert questions(workbook(COVER.format(1), f"报告编号：R2\n{ITEMS.format('制动器')}")) == ["sheets:main"]
