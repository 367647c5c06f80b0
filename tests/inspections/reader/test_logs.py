"""Logs as works and their maintenance systems keep them: what is one, and what in it is never lost or guessed."""

import pandas as pd
import pytest

from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from tests.inspections.reader.making import as_csv, as_xlsx, column, findings, questions, records, rows_of
from tests.inspections.reader.test_breakdowns import log, numbers


def sheet(headings, *rows):
    return "\n".join([f"Crane|Date|{headings}", *(f"C1|2024-03-01|{row}" for row in rows)])


@pytest.mark.parametrize(
    ("headings", "row", "hours"),
    [
        ("Fault", "Motor burnt out", None),
        ("故障现象", "接触器烧坏", None),
        ("Off|On|Fault", "08:00|10:00|Spreader fault", 2),
        ("Fault|Hours|Minutes", "Brake|1|30", 1.5),
        ("Fault|Hours|Minutes", "Brake||45", 0.75),
        ("Fault|Duration|Unit", "Brake|90|MIN", 1.5),
        ("Fault|Downtime (min)", "Brake|1,440", 24),
        ("Fault|Downtime", "Brake|1,440 min", 24),
        ("Fault|Actual Start|Actual Finish", "Brake|2024-03-01 8:00 AM|2024-03-01 1:00 PM", 5),
    ],
)
def test_faults_with_no_sign_of_an_inspection_are_a_log(headings, row, hours):
    assert (column(sheet(headings, row), "record_kind"), numbers(sheet(headings, row))) == (["breakdown"], [hours])


def test_one_length_in_two_units_is_not_added_up():
    both = sheet("Fault|Downtime (h)|Downtime (min)", "Brake|1.5|90", "Motor|2|120")
    assert numbers(both, columns={"Downtime (min)": "ignore"}) == [1.5, 2]
    assert questions(both) == ["columns:downtime(min)"]


def test_a_log_without_dates_keeps_its_downtime():
    assert numbers("Crane|Fault|Downtime (h)\nC1|Brake|3") == [3]


@pytest.mark.parametrize(
    "table",
    [
        sheet("Part", "Hoist brake", "Wire rope"),
        sheet("Problem|Repaired by", "Brake slipping|Smith"),
        sheet("Problem|Time", "Brake slipping|8:30"),
        sheet("Fault", "None", "Brake slipping"),
    ],
)
def test_a_table_that_may_be_a_log_is_asked_about_once(table):
    assert questions(table) == ["kind"]
    assert set(column(table, "record_kind", kind="breakdown")) == {"breakdown"}
    assert "kind" not in questions(table, kind="statutory")
    again = read_records("file", as_csv(rows_of(table)), remembered=lambda _: SheetAnswers(kind="breakdown"))
    assert again.preview.ready


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Defects|Repaired by", "Hook worn|Smith"),
        ("Faults found", "Hook worn"),
        ("Fault|Inspector", "Hook worn|Smith"),
        ("Fault|Verdict", "Hook worn|Fail"),
        ("Fault|Report No", "Hook worn|R1"),
        ("存在问题", "吊钩磨损"),
        ("Problem", "Hook worn"),
    ],
)
def test_an_inspectors_findings_are_no_log(headings, row):
    assert column(sheet(headings, row), "record_kind") == ["statutory"]


def test_a_maintenance_systems_notifications():
    table = """Notification|Notifictn type|Equipment|Description|Malfunct. start|Start of malfunctn (time)|Malfunct.end\
|End of malfunctn (time)|Breakdown|Breakdown dur.|Unit|Object part
    71|M2|G-1|Overheating|22.03.2024|22:00:00|23.03.2024|01:30:00|X|3,50|H|Engine
    72|M1|G-2|Repaint|25.03.2024|08:00:00|25.03.2024|16:00:00||0,00|H|Handrail"""
    assert questions(table) == ["kinds:m2", "kinds:m1"]
    rows = records(table, kinds={"M2": "breakdown", "M1": "self-check"}).inspections
    assert rows[["equipment_code", "record_kind", "downtime_hours", "part", "crane_name"]].to_numpy().tolist() == [
        ["G-1", "breakdown", 3.5, "Engine", ""],
        ["G-2", "self-check", 0, "Handrail", ""],
    ]


@pytest.mark.parametrize(
    ("headings", "rows", "costs"),
    [
        ("备件费", ["850元"], [850]),
        ("材料费|人工费", ["100|50", "100|", "|", "100|待定"], [150, 100, None, None]),
        ("材料费|人工费|合计(元)", ["100|50|160", "100|50|"], [160, 150]),
        ("材料费|人工费|维修费", ["100|50|150"], [150]),
        ("备件费|维修费", ["100|500"], [600]),
        ("Parts cost|Cost", ["100|500"], [500]),
        ("Parts cost|Repair cost", ["500|100"], [600]),
        ("Parts cost|Labour cost|Total", ["100|50|150"], [150]),
    ],
)
def test_the_shares_of_a_cost_are_added_up_but_never_to_their_total(headings, rows, costs):
    assert numbers(log(headings, *rows), "cost") == costs


def test_shares_take_the_multiple_of_the_heading_above_them():
    rows = rows_of("行车|故障日期|故障现象|费用(万元)|\n|||材料费|人工费\nC1|2024-03-01|跳闸|0.5|0.1")
    assert numbers(as_xlsx(rows, merges=["A1:A2", "B1:B2", "C1:C2", "D1:E1"]), "cost") == [6000]


def test_unknown_times_and_money_are_asked_about_only_where_the_log_lacks_them():
    assert questions(log("开始时间|交车", "8:00|9:30")) == ["columns:交车"]
    assert numbers(log("开始时间|交车", "8:00|9:30"), columns={"交车": "end_time"}) == [1.5]
    assert questions(log("Invoice|Cost centre", "120|4711")) == ["columns:invoice"]
    assert questions(log("开始时间|结束时间|交车|费用|Invoice", "8:00|9:00|9:30|5|120")) == []


def test_rows_that_differ_only_in_an_ignored_cell_stay_apart_however_the_log_grows():
    def described(*shifts):
        rows = (f"{number}|{shift}|Trip|1" for number, shift in enumerate(shifts, 1))
        return column(sheet("S/N|Shift|Fault|Downtime (h)", *rows).replace("S/N", "序号"), "description")

    assert described("Days", "Days") == ["Trip", "Trip"]
    assert described("Days", "Nights") == described("1", "2") == ["Trip", "Trip (2)"]
    assert described("Late", "Days", "Nights", "Days") == ["Trip", "Trip (2)", "Trip (3)", "Trip (2)"]
    assert findings(sheet("Shift|Fault", "Days|Trip", "Nights|Trip"), "text") == [("Trip",)] * 2


def test_the_lines_of_one_work_order_are_one_breakdown():
    assert column(sheet("Work order|Fitter|Fault", "W1|Li|Trip", "W1|Wu|Trip"), "description") == ["Trip"] * 2


@pytest.mark.parametrize(("end", "stated"), [("10:00", 120), ("10:00", 12), ("2024-03-01 10:00", 50)])
def test_a_downtime_far_beyond_the_end_is_a_question(end, stated):
    table = log("开始时间|结束时间|停机时长(h)", f"8:00|{end}|{stated}", "8:00|11:00|3")
    assert questions(table) == ["odd_stops"]
    answered = [numbers(table, odd_stops=answer) for answer in ("times", "keep", "blank")]
    assert answered == [[2, 3], [stated, 3], [None, 3]]


def test_a_long_night_that_nothing_confirms_is_a_question():
    table = log("开始时间|结束时间", "10:30|10:00", "17:00|8:00", "10:30|次日10:00")
    assert questions(table) == ["odd_stops"]
    assert numbers(table, odd_stops="keep") == [23.5, 15, 23.5]
    assert numbers(table, odd_stops="blank") == [None, 15, 23.5]
    assert numbers(log("开始时间|结束时间|停机时长(h)", "10:30|10:00|23.5")) == [23.5]


def test_cancelled_orders_and_planned_work_are_no_breakdowns():
    assert numbers(sheet("Status|Fault|Downtime (h)", "CAN|Noise|1", "COMP|Brake|2")) == [2]
    planned = ["LOLER inspection", "Planned rope change", "500 hr service", "定期更换钢丝绳"]
    stops = ["No fault found", "Unplanned rope change", "Planned lift failed, rope change", "Failed load test"]
    kinds = column(sheet("Fault|Downtime (h)", *(f"{text}|1" for text in planned + stops)), "record_kind")
    assert kinds == ["self-check"] * 4 + ["breakdown"] * 4


def test_codes_of_work_are_asked_about_and_trades_are_not():
    table = sheet("Order Type|Description|Downtime (h)", "PM01|Brake failed|3", "PM02|Grease ring|4")
    assert questions(table) == ["kinds:pm01", "kinds:pm02"]
    assert column(table, "record_kind", kinds={"PM01": "breakdown", "PM02": "self-check"})[1] == "self-check"
    assert questions(sheet("Work type|Fault|Downtime (h)", "CM|Trip|1", "Welding|Crack|2")) == []


@pytest.mark.parametrize(
    ("headings", "row", "hours"),
    [
        ("开始时间|结束时间", "8点半|下午2点", 5.5),
        ("Start|End", "8.30|9.15", 0.75),
        ("Start|End", "8.3|14", 5.5),
        ("停机时间|修复时间", "8.30|10.15", 1.75),
    ],
)
def test_spellings_of_half_past_eight(headings, row, hours):
    table = log(headings, row)
    assert (column(table, "start_time"), numbers(table)) == ([pd.Timedelta("08:30:00")], [hours])


def test_decimal_hours_are_no_clocks():
    assert questions(log("Start|End", "8.50|9.25")) == questions(log("Start|End", "8.30|9.75")) == ["bad_values"]
    assert numbers(log("停机时间|修复时间", "2.30|1.15")) == [2.3]


def test_a_past_date_of_closing_closes_a_defect_unless_it_is_the_jobs():
    def closed(*rows):
        table = "\n".join(["Crane|Inspection Date|Item|Result|Date closed", *(f"C1|2024-03-14|{row}" for row in rows)])
        return [each for (each,) in findings(table, "is_closed")]

    days = ("2024-03-20", "", "2099-01-01", "2024-01-01")
    defects = (f"{item}|Fail|{day}" for item, day in zip(("Rail", "Brake", "Rope", "Horn"), days, strict=True))
    assert closed("Hook|Pass|", *defects) == [True, False, False, False]
    assert closed("Hook|Pass|2024-03-20", "Rail|Fail|2024-03-20") == [False]
