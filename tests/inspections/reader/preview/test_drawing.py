import pytest

from inspections.reader.claims import CLAIM_NAMES
from inspections.reader.reading import read_records
from tests.inspections.reader.making import as_csv, read
from tests.inspections.reader.simulated.generator import generate


def test_each_cell_is_drawn_with_what_it_was_taken_for():
    (sheet,) = read("检验台账\n序号|报告编号|轨道|司机室\n1|R1|×|待定\n合计||1").drawn(1_000)
    assert [row["claims"] for row in sheet["rows"]] == [
        ["title", "", "", ""],
        ["heading"] * 4,
        ["serial", "report_no", "fail", "unclaimed"],
        ["total", "", "total", ""],
    ]
    assert ([row["questioned"] for row in sheet["rows"]], sheet["unclaimed"]) == ([False, False, True, False], 1)
    assert [column["field"] for column in sheet["columns"]] == ["ignore", "report_no", "track", "cab"]


def test_a_forms_labels_are_drawn_with_their_fields():
    (sheet,) = read("报告编号：R1  检验日期：2024-03-14\n使用单位|甲厂\n项目|结果\n吊钩|合格").drawn(1_000)
    first, second = sheet["rows"][:2]
    assert (first["labels"], second["claims"]) == (
        {"A": [["报告编号", "report_no"], ["检验日期", "date"]]},
        ["label", "owner"],
    )


def test_a_long_sheet_is_drawn_with_its_questioned_rows_or_from_any_row():
    reading = read(as_csv([["报告编号", "轨道"], *([f"R{n}", "?" if n == 4_000 else "√"] for n in range(2, 5_000))]))
    numbers = [row["number"] for row in reading.drawn(100)[0]["rows"]]
    assert (len(numbers), numbers[0], numbers[-1]) == (50, 1, 4_000)
    assert [row["number"] for row in reading.drawn(24, ("file", 3_000))[0]["rows"]] == [1, *range(3_000, 3_012)]


@pytest.mark.slow
def test_in_a_file_that_is_ready_every_filled_cell_has_one_claim():
    files = [generate(seed) for seed in range(40)]
    ready = [each for each in (read_records(file.name, file.to_bytes()) for file in files) if each.preview.ready]
    cells = [
        (text, claim)
        for reading in ready
        for sheet in reading.drawn(10**6)
        for row in sheet["rows"]
        for text, claim in zip(row["texts"], row["claims"], strict=True)
    ]
    assert len(ready) > 20
    assert {claim for text, claim in cells if text} <= CLAIM_NAMES.keys() - {"unclaimed", "contested"}
