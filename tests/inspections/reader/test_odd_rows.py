"""Slips of the hand that damaged files have shown to give wrong records."""

import pytest

from tests.inspections.reader.making import as_xlsx, column, findings, questions, read, rows_of, states

LIST = """
    报告编号|设备代码|检验日期|存在问题|整改要求
    R1|C1|2024-03-14|吊钩磨损|限期整改
    {}
    R3|C3|2024-03-16|轨道松动|限期整改
"""
TICKS = """
    报告编号|检验日期|吊钩|钢丝绳|制动器|缓冲器
    R1|20240314|√|√|√|√
    R2|20240315|√|项目|√|未检
    R3|20240316|×|√|√|√
    R4|20240317|√|√|√|√
"""


def test_a_note_across_the_columns_of_codes_is_not_taken_for_an_inspection_that_passed():
    sheet = LIST.format("见附页|待补")
    assert questions(sheet) == ["bare:3"]
    assert column(sheet, "report_no", skip_rows=["3"]) == ["R1", "R3"]
    assert column(sheet, "report_no", read_rows=["3"]) == ["R1", "见附页", "R3"]


@pytest.mark.parametrize("row", ["R2|C2||制动器失效", "R2|C2|2024-03-15", "|C2|2024-03-15|制动器失效"])
def test_a_row_that_only_lacks_something_is_no_question(row):
    assert column(LIST.format(row), "equipment_code") == ["C1", "C2", "C3"]


@pytest.mark.parametrize(
    "sheet",
    [
        "检验日期|使用单位|设备代码|存在问题\n2024-03-14|一分厂|C1|吊钩磨损\n|2024-03-15|一分厂|C2\n2024-03-16|二分厂|C3|",
        "报告编号|类别|存在问题|整改要求\nR1|电气|急停失效|更换\n|R2|电气|电缆破损\nR3|轨道|轨道松动|紧固",
        "报告编号|类别|存在问题|整改要求\nR1|电气|急停失效|更换\n||电气|电缆破损\nR3|轨道|轨道松动|紧固",
    ],
)
def test_a_row_that_stands_a_column_to_the_right_is_a_question(sheet):
    assert questions(as_xlsx(rows_of(sheet))) == ["shifted:main:3"]


def test_a_row_of_ticks_with_a_heading_among_them_starts_no_new_table():
    assert questions(TICKS) == ["words:项目"]
    assert column(TICKS, "report_no", words={"项目": "not-tested"}) == ["R1", "R2", "R3", "R4"]


def test_a_numbered_item_without_a_result_is_no_section_for_the_ticks_below_it():
    form = "报告编号：R1\n项目|结果\n{}\n2.1 吊钩|√\n2.2 钢丝绳|√\n2.3 制动器|√"
    assert states(form.format("1.2 随机资料"), "documents") == "T"
    assert states(form.format("2 主要零部件"), "components") == "P"


@pytest.mark.parametrize(
    ("items", "attribute"),
    [
        ("随机资料\n吊钩|√\n钢丝绳|√\n制动器|√", "documents"),
        ("随机资料\n使用记录|√\n吊钩|√\n钢丝绳|√", "documents"),
        ("吊钩|√\n使用记录|√\n随机资料\n合格证|√", "documents"),
        ("Hook|OK\nRunway rails\nWire rope|OK\nHoist brake|OK", "track"),
        ("吊钩|√\n随机资料\n钢丝绳|√\n运行轨道\n制动器|√", "documents"),
        ("司机室\n灭火器|√\n金属结构\n主梁|√\n外观\n端梁|√", "environment"),
    ],
)
def test_nor_is_an_unnumbered_item_that_is_named_like_an_attribute(items, attribute):
    assert states(f"报告编号：R1\n项目|结果\n{items}", attribute) == "T"


def test_a_defect_below_such_an_item_keeps_its_own_attribute():
    form = "报告编号：R1\n项目|结果\n司机室\n灭火器|√\n金属结构\n外观\n主梁|×\n轨道\n压板|√"
    assert [states(form, each) for each in ("cab", "structure", "track")] == ["P", "F", "P"]


def test_an_item_without_a_result_that_is_named_like_its_own_section_is_untested():
    form = "报告编号：R1\n项目|结果\n司机室\n灭火器|√\n轨道\n压板|√\n运行轨道\n轨道接头|√"
    assert findings(form, "state", "text") == [("T", "运行轨道")]


def test_report_numbers_that_stand_a_column_to_the_right_of_their_cranes_are_refused():
    heads, rest = (
        "报告编号|R1|R2|R3",
        "设备代码|C1|C2|C3\n检验日期|2024-03-14|2024-03-15|2024-03-16\n吊钩|√|×|√\n制动器|√|√|√",
    )
    assert column(as_xlsx(rows_of(f"{heads}\n{rest}")), "report_no") == ["R1", "R2", "R3"]
    assert read(as_xlsx(rows_of(f"|{heads}\n{rest}"))).records is None


def test_stray_headings_amid_a_list_hide_none_of_the_results_below():
    sheet = """
        Crane ID|Type|Date|Item|Result
        C1|Jib|2024-03-14|Hook|✓
        |||Brake|✓
        Description|Item
        |||Wire rope|✓
        |||Buffers|N/A
    """
    [problem] = read(sheet).preview.problems
    assert problem.remedy.skip_rows == ["4"]
    assert findings(sheet.replace("Description|Item", ""), "state", "text") == [("N", "Buffers")]
