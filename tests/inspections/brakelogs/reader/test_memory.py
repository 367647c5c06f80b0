import pytest

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.memory import Memory
from tests.inspections.brakelogs.reading import channels, question, read, workbook

DAY_FIRST, COMMA = Memory(LogAnswers(dates="day-first")), Memory(LogAnswers(decimal=","))
MICRONS = Memory(LogAnswers(columns={"gap": "clearance (μm)"}), levels={"gap": 1.4})


def dated(*days):
    return "time,clearance\n" + "".join(f"{day} 08:00,1.5\n" for day in days)


@pytest.mark.parametrize(
    ("days", "first", "remembered"),
    [(["3/4/2025", "3/5/2025"], "2025-04-03", "day-first"), (["3/4/2025", "3/14/2025"], "2025-03-04", "")],
)
def test_a_remembered_order_of_dates_gives_way_to_a_date_that_proves_another(days, first, remembered):
    found = read(dated(*days), DAY_FIRST)
    assert (found.readings.time_text(0)[:10], found.answers.dates) == (first, remembered)


def test_memory_does_not_settle_dates_that_contradict_each_other():
    assert question(read(dated("3/4/2025", "3/14/2025", "15/3/2025"), DAY_FIRST))[1] == "dates"


@pytest.mark.parametrize(
    ("content", "force"),
    [
        ("force;runout\n1,234;0,3\n", 1.234),
        ("force;runout\n1.234;0,3\n", 1234),
        ("force;runout\n1.234;0.3\n", 1.234),
        (workbook(Log=[["force", "runout"], [1.234, 0]]), 1.234),
    ],
    ids=["comma", "thousands", "point in another column", "workbook"],
)
def test_a_remembered_decimal_mark_gives_way_to_the_files_own(content, force):
    assert channels(read(content, COMMA))["force"] == [force]


def test_a_long_log_is_read_with_one_decimal_mark_throughout():
    assert set(channels(read("force;runout\n" + "1.234;0\n" * 500, COMMA))["force"]) == {1.234}


def test_a_remembered_unit_holds_for_values_like_the_last():
    assert channels(read("gap,runout\n860,0.3\n1500,0.3\n", MICRONS))["clearance"] == [0.86, 1.5]


def test_a_remembered_unit_gives_way_to_the_unit_under_the_heading():
    found = read("gap,runout\nmm,mm\n0.86,0.3\n1.5,0.3\n", MICRONS)
    assert (channels(found)["clearance"], found.answers.columns) == ([0.86, 1.5], {"gap": "clearance"})


@pytest.mark.parametrize("content", ["gap,runout\n0.86,0.3\n1.5,0.3\n", "gap,runout\nmm,mm\n860,0.3\n1500,0.3\n"])
def test_a_remembered_unit_that_the_values_or_the_heading_dispute_is_a_question(content):
    assert question(read(content, MICRONS))[1] == "unit"
    assert read(content, MICRONS, columns={"gap": "clearance (μm)"}).readings


def test_remembered_fractions_do_not_multiply_percentages():
    memory = Memory(LogAnswers(columns={"contact": "contact_area (0–1)"}), levels={"contact": 85})
    assert question(read("gap,contact\n1.5,85\n", memory))[1] == "unit"


def test_a_remembered_sheet_holds_only_among_the_same_sheets_and_if_none_is_like_it():
    log, other = [["clearance", "runout"], [1.5, 0.3]], [["clearance", "force"], [1.1, 900]]
    memory = Memory(LogAnswers(sheet="March"), ["Setup", "March"])
    assert channels(read(workbook(Setup=other, March=log), memory))["clearance"] == [1.5]
    assert question(read(workbook(Setup=other, March=log, April=log), memory))[1] == "sheet"
    assert question(read(workbook(Setup=log, March=log), memory))[1] == "sheet"
    assert read(workbook(April=log), memory).readings


def test_leave_to_pass_over_bad_cells_is_not_remembered():
    memory = Memory(LogAnswers(unreadable="gaps", struck="read"))
    found = read(workbook(["B2"], Log=[["clearance", "runout"], ["ERR", 0.3]]), memory)
    assert [each.key for each in found.obstacles.questions] == ["struck", "unreadable"]
