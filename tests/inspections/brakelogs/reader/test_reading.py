import io

import numpy as np
import openpyxl
import pytest

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_records
from qizhongjixie.messages import Refusal
from tests.inspections.brakelogs.reading import channels, question, read

CLEAN = {"clearance": [0.86, 1.5], "residual_pressure": [0.43, 0.51], "contact_area": [85, 57], "runout": [0.34, 0.3]}


@pytest.mark.parametrize(
    "content",
    [
        "clearance,residual,contact,runout\n0.86,0.43,85,0.34\n1.5,0.51,57,0.3\n",
        "clearance;residual pressure;contact area;swing offset\n0,86;0,43;0,85;0,34\n1,5;0,51;0,57;-0,3",
        "gap (μm)\tresidual (bar)\tcontact\trunout\n860\t4.3\t85%\t0.34 mm\n\n1500\t5.1\t57 %\t300μm\n",
        'Hoist 2\nNo,clearance,residual,contact,runout\n,mm,kPa,%,mm\n1,"0,86",430,85,.34\n2,"1,5",510,57,.3\n',
        "主井,,,\nclearance,residual,contact,runout\num,兆帕,%,丝\n860,0.43,85,34\n1500,0.51,57,30\n",
        "序号,闸瓦间隙（mm）,液压站残压,接触面积,偏摆\n1,０.８６,0.43,85,0.34\n2,1.5,0.51,57,0.3\n".encode("gb18030"),
    ],
)
def test_a_log_as_people_save_it_gives_the_clean_readings(content):
    assert channels(read(content)) == CLEAN


def test_x_numbers_are_a_question_until_answered():
    content = "X1,X2,X3,X4,F\n860,0.43,85,0.34,F1\n1500,0.51,57,0.3,f7 \n"
    assert [place.column for place in read(content).obstacles.places()] == ["X1", "X2", "X3", "X4"]
    found = read(content, columns={"x1": "clearance (um)", "X2": "residual", "X3": "contact_area", "X4": "偏摆"})
    assert (channels(found), found.label) == (CLEAN, "F")


@pytest.mark.parametrize(
    ("content", "expected", "answer"),
    [
        ("clearance,runout\n1.5,0.3\nbroken,0.3\n", 'row 3, column "clearance": “broken”', "unreadable"),
        ("clearance,runout\n1.5,0.3\n1.5 bar,0.3\n", 'row 3, column "clearance"', "unreadable"),
        ("clearance,runout\n1.5,inf\n", 'row 2, column "runout"', "unreadable"),
        ("clearance,contact\n1.5,85\n1.5,0.3\n", 'row 3, column "contact": “0.3” could be a fraction', "unit"),
        ("clearance,contact\n1.5,1\n", "could be a fraction", "unit"),
        ("clearance,contact (%)\n1.5,0.85\n", "could be a fraction", "unit"),
        ("clearance,runout\n860,0.3\n1500,0.3\n1400,0.2\n", "“860” is too large for mm", "unit"),
        ("clearance,residual\n1.5,4 bar\n1.5,4.1\n", 'row 3, column "residual": “4.1” has no unit', "unit"),
        ("clearance (bar),runout\n1.5,0.3\n", "no unit of Shoe clearance", "columns"),
        ("clearance,gap\n1.5,1.6\n", "the same meaning", "columns"),
        ("clearance,runout\n1,5,0,3\n1,6,0,2\n", "Column C has values but no heading", "columns"),
        ("force;runout\n1,234;0,3\n", 'row 2, column "force"', "decimal"),
        ("time,clearance\n01/02/2025 08:00,1.5\n", "the day or the month first", "dates"),
        ("time,clearance\n2025-03-01 08:00,1.5\n,1.5\n", 'row 3, column "time"', "columns"),
        ("time,clearance\n0001-01-01T00:00:00Z,1.5\n", "is not a time", "columns"),
        ("shoe,clearance\nleft,1.5\n", "is not a shoe number", "columns"),
    ],
)
def test_a_doubt_names_its_cause_and_what_settles_it(content, expected, answer):
    message, settled_by = question(read(content))
    assert expected in message
    assert settled_by == answer


@pytest.mark.parametrize("cell", ["ERR", "inf", "3.4e+20"])
def test_a_bad_cell_far_down_a_long_log_is_named(cell):
    message, _ = question(read("clearance,runout\n" + "1.5,0.3\n" * 900 + f"1.5,{cell}\n"))
    assert f'row 902, column "runout": “{cell}”' in message


def test_unreadable_cells_become_reported_gaps_on_request():
    found = read("clearance,runout\nERR,0.3\nn/a,0.3\n", unreadable="gaps")
    assert np.isnan(found.readings.channels["clearance"]).all()
    assert "Row 2" in str(found.notes[0])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("time", ["2025-03-01 08:00:02", "2025-03-01 08:00:00"]),
        ("采集时间", ["2025/3/1 8:00:02", "2025/3/1 8:00:00"]),
        ("time", ["2025-03-01T00:00:02Z", "2025-03-01T01:00:00+01:00"]),
        ("timestamp", ["1740787202", "1740787200"]),
        ("date,time", ["2025-03-01,08:00:02", "2025-03-01,8:00"]),
        ("when", ["2025-03-01 08:00:02", "2025-03-01 08:00:00"]),
    ],
)
def test_readings_are_put_in_order_in_utc_and_shown_on_the_sites_clock(heading, cells):
    readings = read(f"{heading},clearance\n{cells[0]},1.1\n{cells[1]},1.2\n").readings
    assert readings.times.astype(str).tolist() == ["2025-03-01T00:00:00.000", "2025-03-01T00:00:02.000"]
    assert readings.time_text(0) == "2025-03-01 08:00:00"
    assert (readings.rows.tolist(), list(readings.channels)) == ([3, 2], ["clearance"])


def test_counters_and_other_labels_are_never_channels():
    lines = [f"{n},{n / 10},{n * 3 + 7},{n % 3},{'ab'[n % 2]},{np.sin(n):.3f},{n % 2}" for n in range(300)]
    found = read(
        "\n".join([",t,odometer,valve,crew,vibration,fault", *lines]), columns={"valve": "label"}, others="keep"
    )
    assert (list(channels(found)), found.readings.times) == (["other:vibration"], None)
    assert (found.label, set(found.readings.labels)) == ("valve", {"valve", "crew", "fault"})


def test_spellings_of_one_label_are_one_label():
    labels = read("clearance,fault\n1,F1\n1,F1\n1,ｆ１\n1,\n1,F10\n1,F2\n").readings.labels["fault"]
    assert (labels.names, labels.codes.tolist()) == (["F1", "F2", "F10"], [0, 0, 0, -1, 2, 1])


def test_a_row_for_each_shoe_becomes_each_shoes_channel():
    readings = read("shoe,clearance,residual\n1#,1.1,0.4\n2#,1.2,0.4\n").readings
    assert list(readings.channels) == ["residual_pressure", "clearance_1", "clearance_2"]
    np.testing.assert_array_equal(readings.channels["clearance_2"], [np.nan, 1.2])


def test_a_workbook_with_merged_headings_and_two_logs():
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("March")):
        for row in (["序号", "闸瓦间隙(mm)", None, "残压"], [None, "1#", "2#", None], [1, 1.1, 1.2, 0.4]):
            sheet.append(row)
        for cells in ("A1:A2", "B1:C1", "D1:D2"):
            sheet.merge_cells(cells)
    book.save(saved := io.BytesIO())
    assert question(read(saved.getvalue()))[1] == "sheet"
    expected = {"clearance_1": [1.1], "clearance_2": [1.2], "residual_pressure": [0.4]}
    assert channels(read(saved.getvalue(), sheet="March")) == expected


def test_the_sheet_that_is_named_is_read_and_no_other():
    book = openpyxl.Workbook()
    for sheet, heading in ((book.active, "clearance"), (book.create_sheet("Logger"), "X1")):
        for row in ([heading, "load"], [1.5, 3.5], [1.4, 3.1]):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    assert [str(note) for note in read(saved.getvalue()).notes] == ["These sheets are left out: Logger."]
    assert "runout" in channels(read(saved.getvalue(), sheet="Logger", columns={"X1": "runout"}))
    assert question(read(saved.getvalue(), sheet="Loger"))[1] == "sheet"


def test_a_spreadsheets_serial_times_are_read_if_they_cannot_be_seconds():
    rows = ",clearance\n45717.25,1.5\n45718.5,1.4"
    assert "a spreadsheet's dates, or seconds" in question(read("time" + rows))[0]
    assert read("time" + rows, columns={"time": "serial_date"}).readings.time_text(0) == "2025-03-01 06:00:00"
    assert read("date" + rows).readings.time_text(1) == "2025-03-02 12:00:00"


def test_records_are_read_as_a_file_is():
    found = read_records([{"clearance (um)": 860, "load": 3}, {"clearance (um)": 1500, "load": 4}], LogAnswers(), "UTC")
    assert channels(found) == {"clearance": [0.86, 1.5], "other:load": [3, 4]}


@pytest.mark.parametrize("content", ["clearance,runout\n", "1.5,0.3\n1.6,0.3\n"])
def test_a_file_without_headings_or_readings_is_refused(content):
    with pytest.raises(Refusal, match="no row of headings"):
        read(content)


def test_the_hydraulic_rig_has_68_channels_and_five_labels(shared):
    content = (shared / "data/sensors/hydraulic_cycles.csv").read_bytes()
    assert [each.key for each in read(content).obstacles.questions] == ["others"]
    found = read(content, others="keep")
    assert (len(found.readings), len(found.readings.channels), found.label) == (2205, 68, "")
    assert list(found.readings.labels) == ["cooler", "valve", "pump_leak", "accumulator", "unstable"]


def test_a_rounded_clock_is_no_channel():
    lines = [f"{n // 4 / 10},{np.sin(n):.3f}" for n in range(100)]
    assert list(channels(read("\n".join(["uptime,vibration", *lines]), others="keep"))) == ["other:vibration"]


def test_one_question_names_the_cells_of_every_column():
    [asked] = read("clearance,runout\nERR,0.3\n1.5,ERR\nERR,0.3\n1.5,0.3\n").obstacles.questions
    assert ([(place.letter, place.row) for place in asked.places], asked.count) == ([("A", 2), ("A", 4), ("B", 3)], 3)


@pytest.mark.parametrize(
    "content",
    ["clearance,contact\n1.5,1", "time,clearance\n01/02/03 08:00,1.5", "force;runout\n1,234;0,3", "shoe,gap\nleft,1"],
)
def test_each_choice_settles_its_question(content):
    [asked] = read(content).obstacles.questions
    assert asked.choices
    assert all(read(content, **choice.answers.to_json()).readings for choice in asked.choices)


def test_the_encoding_is_named_and_can_be_chosen():
    content = "clearance,溫度\n1.5,20.5\n".encode("big5")
    found = read(content, encoding="big5")
    assert (found.encoding, list(channels(found))) == ("big5", ["clearance", "other:溫度"])
    [asked] = read(content, encoding="utf-8").obstacles.questions
    assert [choice.answers.encoding for choice in asked.choices] == ["utf-16", "gb18030", "big5", "cp1252"]


@pytest.mark.parametrize("code", [-9999, -99999, 32767, 65535])
def test_a_dead_sensors_code_is_kept_as_it_is_in_every_unit(code):
    found = read(f"gap (um),runout,contact,shoe temp (F)\n{code},{code},{code},{code}\n1500,-0.3,0.85,212")
    assert list(channels(found).values()) == [[code, 1.5], [code, 0.3], [code, 85], [code, 100]]


@pytest.mark.parametrize("heading", ["闸控压力X", "PT101 (MPa)", "滚筒线速", "V1 (m/s)", "brake temp", "deceleration"])
def test_a_heading_that_could_be_a_pressure_a_speed_or_a_temperature_is_a_question(heading):
    content = f"clearance,{heading}\n1.5,3.1"
    [asked] = read(content).obstacles.questions
    assert asked.choices
    assert all(read(content, **choice.answers.to_json()).readings for choice in asked.choices)


@pytest.mark.parametrize(("cell", "mark"), [("1,5", "."), ("1.5", ",")])
def test_a_stated_decimal_mark_is_checked_against_the_cells(cell, mark):
    assert question(read(f"clearance;runout\n{cell};0", decimal=mark))[1] == "decimal"
