import datetime
import math

import pandas as pd
import pytest

from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from tests.inspections.reader.making import (
    as_csv,
    as_xlsx,
    column,
    fields_of,
    findings,
    questions,
    read,
    records,
    rows_of,
    skipped,
)


def log(headings, *rows):
    return "\n".join([f"设备编号|故障日期|故障部位|{headings}", *(f"QZ-1|2024-03-01|接触器|{row}" for row in rows)])


def numbers(content, field="downtime_hours", **answers):
    return [None if math.isnan(value) else round(value, 4) for value in column(content, field, **answers)]


def notes(content, **answers):
    return " ".join(map(str, read(content, **answers).preview.notes))


def test_the_steel_works_log_is_what_pandas_reads(shared):
    path = shared / "data/breakdowns/steel_works.csv"
    rows, plain = records(path.read_bytes()).inspections, pd.read_csv(path)
    ours = {"Crane": "equipment_code", "Plant": "location", "Downtime (h)": "downtime_hours", "Failed part": "part"}
    assert {name: rows[field].tolist() for name, field in ours.items()} == plain[list(ours)].to_dict("list")
    assert (rows["date"] + rows["start_time"]).tolist() == pd.to_datetime(plain["Date"] + " " + plain["Start"]).tolist()
    assert (set(rows["record_kind"]), rows.drop(columns="row").duplicated().sum()) == ({"breakdown"}, 16)


@pytest.mark.parametrize(
    ("heading", "typed", "hours"),
    [
        ("停机时长(h)", "1.5", 1.5),
        ("停机时间（分钟）", "90", 1.5),
        ("停机天数", "2", 48),
        ("停机(h)", "30", 30),
        ("Downtime hrs", "30", 30),
        ("downtime_min", "3", 0.05),
        ("Minutes lost", "30", 0.5),
        ("Downtime (h)", "1,5", 1.5),
        ("Downtime (h)", "90 min", 1.5),
        ("Downtime (h)", "0", 0),
        ("Downtime (h)", "", None),
        ("Downtime (h)", "/", None),
        *(
            ("停机时长", typed, 1.5)
            for typed in ("1小时30分", "1h30", "1:30", "一个半小时", "约1.5小时", "1 hr 30 mins")
        ),
        *(("停机时长", typed, 26) for typed in ("1天2小时", "26:00:00", "1 day, 2 hours")),
        ("停机时长", "四十五分钟", 0.75),
    ],
)
def test_downtime_in_any_unit_and_spelling(heading, typed, hours):
    assert numbers(log(heading, typed)) == [hours]


@pytest.mark.parametrize("typed", ["-2", "很久", "1-2", "3 weeks", "1:75", "2024-03-01", "20240301"])
def test_a_downtime_that_cannot_be_read_is_a_question_and_then_unknown(typed):
    sheet = log("开始时间|结束时间|停机时长(h)", f"8:00|9:00|{typed}", "10:00|11:00|1")
    assert questions(sheet) == ["bad_values"]
    assert numbers(sheet, bad_values="blank") == [None, 1]
    assert typed in notes(sheet, bad_values="blank")


def test_a_missing_unit_is_taken_from_the_start_and_end():
    assert numbers(log("开始时间|结束时间|停机时长", "8:00|8:03|3", "8:00||2")) == [0.05, 0.0333]
    assert numbers(log("开始时间|结束时间|停机时长", "8:00|20:00|12", "8:00||30")) == [12, 30]


def test_a_missing_unit_is_otherwise_asked_about_and_remembered():
    sheet = log("停机时长", "30", "2小时")
    assert questions(sheet) == ["units:停机时长"]
    assert numbers(sheet, units={"停机时长": "min"}) == [0.5, 2]
    memory = SheetAnswers(units={"停机时长": "d"})
    again = read_records("file", as_csv(rows_of(sheet)), remembered=lambda _signature: memory)
    assert again.require_records().inspections["downtime_hours"].tolist() == [720, 2]


def test_numbers_too_small_for_minutes_are_hours_and_the_preview_says_so():
    sheet = log("停机时长", "2", "0.5")
    assert (numbers(sheet), "read as hours" in notes(sheet)) == ([2, 0.5], True)


@pytest.mark.parametrize(
    ("headings", "row", "start", "hours"),
    [
        ("开始时间|结束时间", "22:00|01:30", "22:00", 3.5),
        ("开始时间|结束时间", "22:00|24:00", "22:00", 2),
        ("开始时间|结束时间", "0830|945", "08:30", 1.25),
        ("开始时间|结束时间", "8:00|8:00", "08:00", None),
        ("开始时间|结束时间", "8:00|未恢复", "08:00", None),
        ("开始时间|结束时间", "8:00|2024/3/4 9:00", "08:00", 73),
        ("开始时间|结束时间", "8:00|3月2日 9:00", "08:00", 25),
        ("开始时间|结束日期|结束时间", "8:00|2024-03-04|9:00", "08:00", 73),
        ("停机时间|恢复时间", "23点30分|次日23:45", "23:30", 24.25),
        ("Start|End", "11:00 AM|1:15 PM", "11:00", 2.25),
        ("起止时间", "22:00-01:30", "22:00", 3.5),
        ("开始时间|结束时间|停机时长(h)", "22:00|16:00|48", "22:00", 48),
        ("开始时间|结束时间|停机时长(h)", "8:00|9:00|", "08:00", 1),
        ("开始时间|结束时间|维修时长(h)", "8:00|12:00|1", "08:00", 4),
        ("开始时间|停机时间", "8:00|1:30", "08:00", 1.5),
    ],
)
def test_a_stop_may_pass_midnight_or_last_days(headings, row, start, hours):
    sheet = log(headings, row)
    assert (column(sheet, "start_time"), numbers(sheet)) == ([pd.Timedelta(f"{start}:00")], [hours])


@pytest.mark.parametrize("row", ["8:00|2024-02-27 9:00", "25:70|9:00", "8:00|下班前1"])
def test_an_impossible_time_is_a_question(row):
    sheet = log("开始时间|结束时间", row, "8:00|9:00")
    assert (questions(sheet), numbers(sheet, bad_values="blank")) == (["bad_values"], [None, 1])


def test_a_workbooks_times_durations_and_midnights():
    moment, length = datetime.datetime, datetime.timedelta
    rows = [
        ["Crane", "Stopped", "Restored", "Downtime", "Fault"],
        ["C1", moment(2024, 3, 1, 22), moment(2024, 3, 2), "", "Brake failed"],
        ["C1", moment(2024, 3, 3), moment(2024, 3, 3, 2), "", "Brake failed"],
        ["C1", moment(2024, 3, 4, 8), moment(2024, 3, 4, 9), datetime.time(1, 30), "Brake failed"],
        ["C1", moment(2024, 3, 5, 8), moment(2024, 3, 6, 9), length(hours=26.5), "Brake failed"],
        ["C1", 45357.25, 45357.5, "", "Brake failed"],
    ]
    assert numbers(as_xlsx(rows)) == [2, 2, 1.5, 26.5, 6]
    assert column(as_xlsx(rows), "date") == [f"2024-03-0{day}" for day in (1, 3, 4, 5, 6)]


def test_the_order_of_dates_holds_for_the_end_too():
    sheet = "Crane|Start|End|Fault\nC1|02/03/2024 08:00|03/03/2024 08:00|Trip"
    assert "dates" in questions(sheet)
    assert numbers(sheet, dates="day-first") == [24]
    assert numbers(sheet + "\nC1|03/03/2024 08:00|13/03/2024 08:00|Trip") == [24, 240]


def test_costs():
    assert numbers(log("维修费用(万元)", "0.5", "300元", "1.2万", "", "待定"), "cost") == [5000, 300, 12000, None, None]
    assert numbers(log("Cost", "$1,200", "1,250.50 USD", "2k", "0"), "cost") == [1200, 1250.5, 2000, 0]
    for wrong in ("-5", "a lot", "€5", "5 kg"):
        sheet = log("Cost", "$1", "$2", wrong)
        assert (questions(sheet), numbers(sheet, "cost", bad_values="blank")) == (["bad_values"], [1, 2, None])


def test_each_row_is_one_breakdown_whose_part_or_else_description_is_its_finding():
    sheet = """行车|日期|故障部位|故障现象|原因|处理措施|备注
    炼钢3#|2024-03-01|接触器|不动作|触点烧蚀|更换|钢丝绳断丝
    炼钢3#|2024-03-01||制动器失效|弹簧断裂|更换弹簧|"""
    assert column(sheet, "equipment_code") == ["炼钢3#"] * 2
    assert column(sheet, "description") == ["不动作; 触点烧蚀", "制动器失效; 弹簧断裂"]
    assert findings(sheet) == [(0, "F", "接触器"), (1, "W", "制动器失效")]
    assert (column(sheet, "results"), column(sheet, "passes_inferred")) == (["T" * 10] * 2, [False] * 2)


def test_a_name_serves_as_the_code_only_where_there_is_none():
    sheet = "设备代码|设备名称|故障日期|故障部位\nQZ-1|炼钢3#|2024-03-01|电机\n|炼钢4#|2024-03-01|电机"
    assert (column(sheet, "equipment_code"), column(sheet, "crane_name")) == (["QZ-1", "炼钢4#"], ["炼钢3#", "炼钢4#"])


def test_a_bare_number_in_two_workshops_is_a_question_but_a_code_is_not():
    sheet = "行车|车间|故障日期|故障部位\n{0}|炼钢|2024-03-01|电机\n{0}|轧钢|2024-03-02|电机"
    assert (questions(sheet.format("3#")), questions(sheet.format("C138"))) == (["columns:车间"], [])
    assert column(sheet.format("3#"), "internal_no", columns={"车间": "owner"}) == ["3#", "3#"]


@pytest.mark.parametrize(
    ("heading", "fault", "planned"),
    [
        ("维修类别", "故障维修", "计划检修"),
        ("停机类型", "非计划", "计划"),
        ("Work type", "Electrical", "PM"),
        ("Type", "Unplanned maintenance", "Preventive maintenance"),
        ("Planned?", "No", "Yes"),
        ("故障现象", "未按计划保养，抱闸", "月度保养"),
    ],
)
def test_planned_maintenance_is_no_breakdown(heading, fault, planned):
    sheet = log(f"{heading}|停机时长(h)", f"{fault}|1", f"{planned}|8", f"{planned}|4")
    assert column(sheet, "record_kind") == ["breakdown", "self-check", "self-check"]
    assert (numbers(sheet), findings(sheet, "inspection")) == ([1, 8, 4], [(0,)])


def test_a_verdict_on_each_repair_does_not_make_a_log_one_of_inspections():
    sheet = log("类别|停机时长(h)|验收结论", "故障维修|1|合格", "保养|2|合格")
    assert (column(sheet, "record_kind"), numbers(sheet)) == (["breakdown", "self-check"], [1, 2])


def test_beside_planned_work_an_unknown_word_is_a_question_and_a_defect_is_kept():
    sheet = log("类别|故障现象|停机时长(h)", "保养|钢丝绳断丝|1", "其他|不动作|1")
    assert questions(sheet) == ["kinds:其他"]
    assert findings(sheet, kinds={"其他": "breakdown"}) == [(0, "W", "钢丝绳断丝"), (1, "F", "接触器")]


def test_rows_that_report_no_breakdown_or_are_cancelled_are_left_out():
    sheet = "设备编号|日期|故障现象|停机时长(h)|备注\nQZ-1|2024-03-01|无故障|0|\nQZ-1|2024-03-02|跳闸|1|作废"
    sheet += "\nQZ-1|2024-03-02|溜钩|2|"
    assert [row for row, _ in skipped(sheet)] == [2, 3]
    assert (column(sheet, "description"), records(sheet).voided["description"].tolist()) == (["溜钩"], ["跳闸"])


def test_the_audit_holds_for_a_log():
    sheet = log("停机时长(h)", "1", "2.5") + "\n合计|||{}"
    assert (questions(sheet.format(3.5)), questions(sheet.format(9))) == ([], ["totals"])
    assert questions(log("停机时长(h)", "1").replace("2024-03-01", "2099-03-01")) == ["odd_dates"]
    assert questions(log("停机时长(h)", "1").replace("QZ-1", "4.17E+19")) == ["damaged_codes"]
    assert questions(log("Hours", "12")) == ["columns:hours"]


def test_a_summary_beside_a_log_is_left_out_and_columns_of_yes_and_no_make_no_checklist():
    sheet = log("Downtime (h)|Production stopped?|Contractor|Warranty", "1|Yes|No|No", "2|No|Yes|No")
    data = as_xlsx(rows_of(sheet), 故障统计=rows_of("故障部位|故障次数|停机时长(h)\n接触器|2|3"))
    assert numbers(data) == [1, 2]


def test_a_long_log_whose_words_look_like_headings_still_ends_at_the_next_table():
    rows = [f"C{number}|Plant {number % 9}|2024-03-01|Hoist|1" for number in range(1_200)]
    sheet = "\n".join(
        ["Crane|Plant|Date|Failed part|Downtime (h)", *rows, "", "Report No|Crane No|Date|Defects|Verdict"]
    )
    kinds = column(sheet + "\nR1|C1|2024-03-02|Hook worn|Fail", "record_kind")
    assert kinds == ["breakdown"] * 1_200 + ["statutory"]


def test_the_user_may_name_the_columns_or_the_kind():
    sheet = "Crane|Date|Thing|Out for\nC1|2024-03-01|Brake|3 h"
    said = {"Thing": "part", "Out for": "downtime"}
    assert (column(sheet, "record_kind", columns=said), numbers(sheet, columns=said)) == (["breakdown"], [3])
    assert fields_of("Crane|Date|Part\nC1|2024-03-01|Brake", kind="breakdown")["Part"] == "part"


def test_inspections_that_mention_faults_or_times_stay_inspections():
    for sheet in (
        "设备代码|检验日期|开始时间|结束时间|故障描述|处理措施|检验结论\nC1|2024-03-01|8:00|9:00|吊钩磨损|更换|不合格",
        "Crane|Date|Location|Defects|Action|Duration\nC1|2024-03-01|Bay 1|Hook worn|Replace|2",
    ):
        rows = records(sheet).inspections
        assert (rows["record_kind"].tolist(), "location" in rows) == (["statutory"], False)
