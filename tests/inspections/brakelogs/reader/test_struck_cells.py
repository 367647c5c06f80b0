import pytest

from tests.inspections.brakelogs.reading import channels, question, read, workbook

LOG = [
    ["time", "clearance", "runout", "fault"],
    ["2025-03-01 08:00", 1.5, 0.3, "F7"],
    ["2025-03-01 09:00", 2.6, 0.4, "F3"],
]


@pytest.mark.parametrize("cell", ["A3", "B3", "D3", "B1"])
def test_a_struck_cell_or_heading_is_a_question(cell):
    content = workbook([cell], Log=LOG)
    assert question(read(content))[1] == "struck"
    found = read(content, struck="read")
    assert channels(found) == {"clearance": [1.5, 2.6], "runout": [0.3, 0.4]}
    assert "struck through, but is read" in str(found.notes[0])


@pytest.mark.parametrize(
    ("cells", "clearance", "runout"),
    [
        (["B3"], [1.5, None], [0.3, 0.4]),
        (["B1"], [None, None], [0.3, 0.4]),
        (["A3"], [1.5], [0.3]),
        (["B3", "C3", "D3"], [1.5], [0.3]),
    ],
)
def test_a_struck_cell_is_left_out_and_takes_its_row_if_that_is_then_no_reading(cells, clearance, runout):
    assert channels(read(workbook(cells, Log=LOG), struck="omit")) == {"clearance": clearance, "runout": runout}


def test_a_struck_merged_cell_is_struck_in_every_row():
    assert channels(read(workbook(["C2"], ["C2:C3"], Log=LOG), struck="omit"))["runout"] == [None, None]


def test_a_log_that_is_all_struck_is_never_imported_empty():
    found = read(workbook(["A2", "A3"], Log=LOG), struck="omit")
    assert "No row is left" in str(found.obstacles.for_a_page())


@pytest.mark.parametrize("heading", ["runout", "vibration", "fault", "shoe", "time"])
def test_a_formula_without_a_result_is_a_question_in_any_column(heading):
    content = workbook(Log=[["clearance", heading], [1.5, "=A2"], [1.6, "=A3"]])
    assert question(read(content))[1] == "uncomputed"
    assert channels(read(content, columns={heading: "ignore"})) == {"clearance": [1.5, 1.6]}


def test_formulas_without_a_result_become_reported_gaps_on_request():
    found = read(workbook(Log=[["clearance", "fault"], ["=1+1", "F3"], [1.6, "=B2"]]), unreadable="gaps")
    assert (channels(found), found.readings.labels["fault"].names) == ({"clearance": [None, 1.6]}, ["F3"])
    assert "is a formula without a saved result" in str(found.notes[0])
