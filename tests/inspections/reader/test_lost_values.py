"""No measured value, limit or position is dropped in silence, and the ordinary ones take no question."""

import pytest

from inspections.language.measurements.stated_limits import plain_limit, rope_size
from tests.inspections.reader.making import column, findings, questions, read, records
from tests.inspections.reader.test_measurements import measured, sheet_of

ROPE, EARTH = "rope_diameter", "earth_resistance"


def checked(headings, row):
    return f"设备编号|检查日期|{headings}|结论\nC1|2024-03-01|{row}|合格"


def inspected(headings, row):
    return f"报告编号|设备代码|检验日期|检验结论|{headings}\nR1|C1|2024-03-01|合格|{row}"


@pytest.mark.parametrize(
    ("headings", "row", "expected"),
    [
        ("公称直径|实测直径", "20|18.5", [(ROPE, 18.5, 20, None)]),
        ("公称直径|实测直径", "500|490", [("", 490, 500, None)]),
        ("钢丝绳规格|测点1|测点2|平均值", "6×19+FC-φ20|18|19|18.5", [(ROPE, 18, 20, None), (ROPE, 19, 20, None)]),
        ("钢丝绳规格|钢丝绳直径", "6×19-20|18", [(ROPE, 18, 20, None)]),
        ("钢丝绳规格|断丝数", "6×19-20|3", [("broken_wires", 3, None, None)]),
        ("轮缘磨损量(mm)|原始厚度(mm)", "14|25", [("wheel_flange", 11, 25, None)]),
        ("Broken wires in 6d|Max allowed", "9|6", [("broken_wires", 9, None, 6)]),
        ("Broken wires (6d)|Limit", "9|6", [("broken_wires", 9, None, 6)]),
        ("断丝数|报废标准", "9|≥10根报废", [("broken_wires", 9, None, 10)]),
        ("New (mm)|Throat opening (mm)", "50|58", [("hook_opening", 58, 50, None)]),
        ("Earth resistance (ohms)", "1.5k", [(EARTH, 1500, None, None)]),
        ("钢丝绳直径|标准值", "18|19~21", [(ROPE, 18, None, 19)]),
    ],
)
def test_a_sheet_of_values_with_a_verdict_is_no_passed_inspection(headings, row, expected):
    sheet = checked(headings, row)
    assert measured(sheet, "quantity", "value", "nominal", "limit") == expected
    assert column(sheet, "record_kind") == ["measurement"]


def test_the_preview_says_when_a_rope_is_assumed():
    def notes(headings, row):
        return [str(text) for _, text in read(checked(headings, row)).outcome.parts[0].plan.notes]

    assert "diameter of a rope" in notes("公称直径|实测直径", "20|18.5")[0]
    assert notes("公称直径|钢丝绳直径", "20|18.5") == []


def test_a_bound_is_kept_as_typed():
    sheet = sheet_of("接地电阻", ">4", "<10", "≤2", "3")
    assert measured(sheet, "value", "bound") == [(4, 1), (10, -1), (2, -2), (3, 0)]


def test_a_meter_off_its_scale_is_above_any_limit():
    [(text, value, bound)] = measured(checked("Earth resistance", "OL"), "text", "value", "bound")
    assert (text, bound) == ("OL", 3)
    assert value > 100


@pytest.mark.parametrize(
    ("stated", "value", "high", "low"), [("0.5~1.5", 2, 1.5, 0.5), ("±3", -4, 3, -3), ("100±2", 99, 102, 98)]
)
@pytest.mark.parametrize("heading", ["标准值", "允许值"])
def test_a_range_gives_a_series_for_each_end(heading, stated, value, high, low):
    sheet = sheet_of(f"测量项目|{heading}|实测值|单位", f"偏差|{stated}|{value}|mm")
    assert measured(sheet, "position", "value", "limit", "direction") == [
        ("上限", value, high, 1),
        ("下限", value, low, -1),
    ]


def test_an_upper_and_a_lower_limit_both_count():
    assert measured(sheet_of("油位(mm)|上限|下限", "20|50|30"), "limit", "direction") == [(50, 1), (30, -1)]


@pytest.mark.parametrize("stated", ["±5", "见第3.2条和第4条"])
def test_a_limit_that_cannot_be_used_is_a_question(stated):
    assert questions(sheet_of("测量项目|标准值|实测值", f"跨度|{stated}|22507")) == ["bad_values"]


@pytest.mark.parametrize(
    ("stated", "heading", "plain"),
    [
        ("≥12根报废", "", "≤12根"),
        ("12根以上报废", "", "≤12根"),
        ("≥15", "报废标准", "≤15"),
        ("不大于4Ω", "报废标准", "≤4Ω"),
        ("不得大于4Ω", "", "≤4Ω"),
        ("不超过12根，否则报废", "", "≤12根"),
        ("Not less than 1", "", "≥1"),
        ("4 max", "", "≤4"),
    ],
)
def test_a_limit_is_what_a_sound_part_keeps_to(stated, heading, plain):
    assert plain_limit(stated, heading) == plain


def test_a_ropes_size_is_not_its_strands_or_grade():
    makes = ["6×37+1-17.5", "24 6x36WS-IWRC 1770", "35W×7-18-1960", "6x36 IWRC"]
    assert list(map(rope_size, makes)) == ["17.5 mm", "24 mm", "18 mm", ""]


def test_a_column_headed_by_a_part_names_it_and_says_which():
    sheet = """Crane|Date|Rope|Nominal dia (mm)|Measured dia (mm)
    C1|2024-01-01|Main|28|25
    C1|2024-02-01|Aux|16|16"""
    assert measured(sheet, "quantity", "position", "nominal") == [(ROPE, "Main", 28), (ROPE, "Aux", 16)]


def test_a_files_name_is_no_position():
    assert measured("m1_rope\nCrane|Date|Measured dia (mm)\nC1|2024-01-01|25", "quantity", "position") == [(ROPE, "")]


def test_a_minimum_that_stays_while_the_values_change_is_a_limit():
    sheet = (
        "Wheel flange thickness (mm)\nCrane|Wheel|New|Min|2024-01-01|2024-04-01\nC1|NE|25|12|22|20\nC1|NW|25|12|16|11"
    )
    assert measured(sheet, "position", "value", "nominal", "limit") == [
        (wheel, value, 25, 12) for wheel, value in (("NE", 22), ("NW", 16), ("NE", 20), ("NW", 11))
    ]


def test_what_alone_tells_a_days_rows_apart_is_the_position_or_a_question():
    sheet = "设备编号|测量日期|钢丝绳直径|{}\nC1|2024-01-01|22|{}\nC1|2024-01-01|16|{}"
    assert measured(sheet.format("哪根", "甲绳", "乙绳"), "position") == [("甲绳",), ("乙绳",)]
    assert questions(sheet.format("测量人", "张三", "李四")) == ["columns:测量人"]
    assert questions(sheet.format("测量人", "张三", "张三")) == []


def test_a_date_and_a_nominal_value_may_be_labels():
    sheet = "测量日期：2024年3月1日|公称直径：24mm\n设备编号|钢丝绳直径|结论\nC1|22|合格\nC2|23|合格"
    assert (column(sheet, "date"), measured(sheet, "nominal")) == (["2024-03-01"] * 2, [(24,), (24,)])


def test_the_source_column_of_a_download_is_no_defect():
    assert questions(sheet_of("Rope diameter|Source", "22|rope.csv › row 2", "|断丝.csv › 第 6 行")) == []


@pytest.mark.parametrize(
    ("heading", "typed", "value"),
    [("主梁下挠(mm)", "12", 12), ("磨损率", "8%", 8), ("间隙值", "2.2", 2.2), ("甲", "3.5mm", 3.5)],
)
def test_an_inspections_figures_that_look_measured_are_a_question(heading, typed, value):
    sheet = inspected(heading, typed)
    assert questions(sheet) == [f"columns:{heading}"]
    assert measured(sheet, "value", columns={heading: "measurement"}) == [(value,)]
    assert records(sheet, columns={heading: "ignore"}).measurements is None


def test_a_title_or_a_column_of_limits_says_that_figures_are_measured():
    assert questions("钢丝绳直径记录\n" + inspected("数据", "22.1")) == ["columns:数据"]
    assert questions(inspected("甲|允许值", "2.2|1.5")) == ["columns:甲"]


def test_words_under_a_quantity_may_be_called_measurements():
    [question] = read(inspected("接地电阻", "偏大")).preview.questions
    assert {"接地电阻": "measurement"} in [choice.answers.columns for choice in question.choices]


def test_a_cranes_design_and_scores_are_no_question():
    sheet = inspected("起升高度(m)|跨度(m)|轨距(mm)|得分|钢丝绳规格|起升速度(m/min)", "12|22|2000|95|6×37-φ24|8")
    assert records(sheet).measurements is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("接地电阻实测15Ω，大于4Ω", (EARTH, 15, None, None)),
        ("接地电阻应不大于4Ω，实测15Ω", (EARTH, 15, None, 4)),
        ("接地电阻偏大，为15Ω", (EARTH, 15, None, None)),
        ("主钩钢丝绳直径仅为18.2mm（公称20mm）", (ROPE, 18.2, 20, None)),
        ("绝缘电阻0.3MΩ，整改后实测5MΩ", ("insulation_resistance", 0.3, None, None)),
    ],
)
def test_a_value_in_a_finding_is_measured_and_the_finding_stays(text, expected):
    sheet = inspected("存在问题", text)
    assert measured(sheet, "quantity", "value", "nominal", "limit") == [expected]
    assert findings(sheet, "text") == [(text,)]


@pytest.mark.parametrize(
    "text",
    [
        "接地电阻大于4Ω",
        "接地电阻超过规定值(4Ω)",
        "钢丝绳直径偏小，轨道间隙实测5mm",
        "制动器开口度5mm",
        "φ20mm钢丝绳断丝",
        "吊钩开口度增加15mm",
    ],
)
def test_other_figures_in_a_finding_are_no_values(text):
    assert records(inspected("存在问题", text)).measurements is None


def test_a_value_in_the_remark_on_an_item_that_passed():
    sheet = """Crane|Inspection date|Item|Result|Comments
    C1|2024-03-01|Hook|Pass|
    C1|2024-03-01|Earth resistance|Pass|Measured 9 ohms (max 4)"""
    assert measured(sheet, "quantity", "value", "limit") == [(EARTH, 9, 4)]
