import numpy as np
import pytest

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_records
from qizhongjixie.messages import Refusal
from tests.inspections.brakelogs.reading import channels, question, read, times


def log(*stamps, day=""):
    """The clearances count the rows: 1.0, 1.1, ..."""
    return "time;clearance\n" + "".join(f"{day} {stamp};1.{number}\n" for number, stamp in enumerate(stamps))


def rows_of(found):
    return (found.settled().rows - 2).tolist()


@pytest.mark.parametrize(
    "stamp",
    [
        "2025-03-14 2:10:00 PM",
        "3/14/2025 2:10 pm",
        "2025年3月14日 14时10分00秒",
        "2025/3/14 下午2:10:00",
        "2025-03-14 14:10:00:000",
        "2025-03-14 14：10：00",
        "20250314141000",
        "202503141410",
        "20250314T061000Z",
        "14-Mar-25 14:10:00",
        "Fri Mar 14 14:10:00 2025",
        "14.03.2025 14.10.00",
        "2025-03-14-14.10.00.000000",
        "14:10:00 14/03/2025",
        "2025-03-14 01:10:00 -0500",
        "1741932600",
        "1741932600000",
        "45730.590277778",
    ],
)
def test_a_time_in_one_cell(stamp):
    assert times(read(log(stamp))) == ["2025-03-14 14:10:00"]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("date,time", "2025-03-14,2:10:00 PM"),
        ("date,time,AM/PM", "2025-03-14,2:10:00,PM"),
        ("日期,时间", "20250314,141000"),
        ("date,hhmmss", "2025-03-14,141000"),
        ("Date,Time,Millitm", "03/14/2025,14:10:00,0"),
        ("年,月,日,时,分,秒", "2025,3,14,14,10,0"),
        ("date,time", "45730,0.590277778"),
        ("date,time", "2025-03-14 00:00:00,1899-12-30 14:10:00"),
        ("time,time zone", "2025-03-14 06:10:00,UTC"),
        ("time (UTC+1)", "2025-03-14 07:10"),
        ("unix_time", "1741932600"),
    ],
)
def test_a_time_in_several_columns(headings, cells):
    found = read(f"{headings},clearance\n{cells},1.5")
    assert (times(found), list(channels(found))) == (["2025-03-14 14:10:00"], ["clearance"])


@pytest.mark.parametrize(
    "stamp",
    ["2025-03-14 14", "2025-03-14 25:10", "2025-03-14 早班", "2025-03-14 14:10 CST", "2.02503E+13", "1" + "3" * 17],
)
def test_a_time_that_cannot_be_read_is_a_question(stamp):
    assert "is not a time" in question(read(log(stamp)))[0]


def test_twelve_is_midnight_in_the_morning_and_noon_in_the_afternoon():
    assert times(read(log("12:10 AM", "12:10 PM", day="2025-03-14"))) == ["2025-03-14 00:10:00", "2025-03-14 12:10:00"]


def test_a_bare_date_is_midnight_only_where_midnight_fits():
    assert times(read(log("2025-03-13 23:59", "2025-03-14", "2025-03-14 00:01")))[1] == "2025-03-14 00:00:00"
    assert "has no time of day" in question(read(log("10:00", "", "10:02", day="2025-03-14")))[0]
    assert "put at 00:00" in str(read(log("2025-03-13", "2025-03-14")).notes[0])


def test_times_of_day_start_on_the_titles_date_or_are_undated():
    rows = log("23:59:00", "00:01:00")
    assert times(read("Main shaft 2025-03-14\n" + rows)) == ["2025-03-14 23:59:00", "2025-03-15 00:01:00"]
    assert read("Exported 2025-03-20\n" + rows).settled().times is None


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_the_repeated_hour_of_autumn_is_two_hours(step):
    stamps = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"]
    found = read(log(*stamps[::step], day="2025-10-26"), zone="Europe/Berlin")
    assert rows_of(found) == list(range(6))[::step]
    assert set(np.diff(found.readings.seconds())) == {1800}
    assert found.readings.laps is None


def test_a_clock_set_back_over_other_readings_keeps_the_files_order():
    found = read(log("10:00", "10:10", "10:20", "10:05", "10:15", "10:25", day="2025-03-14"))
    assert (rows_of(found), found.readings.laps.tolist()) == ([0, 1, 2, 3, 4, 5], [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("last", ["10:15", "09:30"])
def test_a_step_back_that_sorting_would_hide_behind_earlier_rows_is_a_question(last):
    content = log("10:00", "10:10", "10:20", last, day="2025-03-14")
    assert question(read(content))[1] == "backward"
    assert rows_of(read(content, backward="set-back")) == [0, 1, 2, 3]
    assert rows_of(read(content, backward="unsorted"))[-1] == 2


def test_a_row_that_came_late_is_put_in_its_place():
    assert rows_of(read(log("10:00", "10:20", "10:10", "10:30", day="2025-03-14"))) == [0, 2, 1, 3]


def test_a_future_time_is_a_question_in_a_file():
    content = log("2025-03-14 10:00", "2099-03-14 10:00")
    assert question(read(content))[1] == "future"
    assert times(read(content, future="omit")) == ["2025-03-14 10:00:00"]
    assert read(content, future="undated").settled().times is None


@pytest.mark.parametrize("answers", [{}, {"future": "undated"}, {"columns": {"time": "ignore"}}])
def test_a_future_time_is_refused_in_a_batch_whatever_is_answered(answers):
    with pytest.raises(Refusal, match="in the future"):
        read_records([{"time": "2099-01-01T00:00:00Z", "clearance": 1.5}], LogAnswers(**answers), "UTC")


def test_a_stated_order_of_dates_is_checked_against_the_cells():
    assert question(read(log("14/03/2025 10:00"), dates="month-first"))[1] == "dates"
