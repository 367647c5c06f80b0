import datetime
import io
import struct
import zipfile
import zlib

import docx
import numpy as np
import openpyxl
import pytest

from inspections.tabular import limits
from inspections.tabular.formats.files import read_grids
from inspections.tabular.numbers import read_numbers
from inspections.tabular.tables import find_table
from qizhongjixie.messages import Refusal
from tests.inspections.reader.making import FORMATS, as_csv, as_ods, as_xls, as_xlsx, as_zip, patched, saved
from tests.inspections.tabular.looking import refusal

ROWS = [
    ["报告编号", "使用单位", "问题"],
    ["007", "示例机械厂", '钢丝绳断丝; "严重", 更换'],
    ["", "", ""],
    ["008", "", "无"],
]


def cells(data, **options):
    (grid,) = read_grids("file", data, **options)
    return {int(number): grid.row(position) for position, number in enumerate(grid.rows)}


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_cells_and_row_numbers(kind):
    assert cells(FORMATS[kind](ROWS)) == {1: ROWS[0], 2: ROWS[1], 4: ROWS[3]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_text_is_read_in_any_encoding_and_dialect(encoding, delimiter):
    assert cells(as_csv(ROWS, delimiter, encoding)) == {1: ROWS[0], 2: ROWS[1], 4: ROWS[3]}


def test_chinese_far_down_a_file_decides_its_encoding():
    rows = [["report", "owner"]] + [["R1", "Example Works"]] * 20_000 + [["R2", "示例起重机械有限公司第一分厂"]] * 3
    assert cells(as_csv(rows, encoding="gb18030"))[20_002] == rows[-1]


def test_a_row_longer_than_any_before_it_keeps_its_cells():
    rows = [["a", "b"]] * 900 + [["a", "b", "c", "d"]]
    assert cells(as_csv(rows))[901] == rows[-1]


@pytest.mark.parametrize("position", [0, 199, 200, 201])
def test_a_long_row_at_the_edge_of_a_run_keeps_its_cells(position):
    rows = [["a", "b"]] * 300
    rows[position] = ["a", "b", "c"]
    assert cells(as_csv(rows))[position + 1] == ["a", "b", "c"]


def test_workbook_values_read_as_excel_shows_them():
    row = [12.0, 5.1, True, datetime.date(2020, 3, 14), "#N/A", 41705929420180000123.0]
    assert cells(as_xlsx([row]))[1] == ["12", "5.1", "TRUE", "2020-03-14", "#N/A", "4.170592942018e+19"]


def test_invisible_characters_and_odd_spaces_are_tidied():
    assert cells(as_csv([["\u200ba\xa0b ", "e\u0301\0"]]))[1] == ["a b", "é"]


def test_cells_merged_in_a_document_are_filled_in():
    document = docx.Document()
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "down"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "across"
    table.cell(1, 2).text = "x"
    (grid,) = read_grids("file", saved(document))
    assert [grid.unmerged().row(at) for at in (0, 1)] == [["down", "across", "across"], ["down", "", "x"]]


def test_a_zip_gives_its_tables_in_order_and_reports_other_files():
    files = {"b.xlsx": as_xlsx(ROWS), "a/甲.csv": as_csv(ROWS), "scan.jpg": b"\xff\xd8\xff", "__MACOSX/._b.xlsx": b"x"}
    passed = []
    grids = read_grids("all.zip", as_zip(files), passed_over=passed.append)
    assert [grid.file for grid in grids] == ["all.zip/a/甲.csv", "all.zip/b.xlsx"]
    assert passed == ["all.zip/scan.jpg"]


def test_a_refused_file_in_a_zip_is_named_and_can_be_left_out():
    data = as_zip({"a.csv": as_csv(ROWS), "b.xlsx": as_xlsx(ROWS)[:900], "c.pdf": b"\xff\xd8\xff"})
    left_out = []
    for member in ("z/b.xlsx", "z/c.pdf"):
        with pytest.raises(Refusal) as raised:
            list(read_grids("z", data, skipped=left_out.__contains__))
        left_out.append(raised.value.message.values["file"])
        assert left_out[-1] == member
    grids = read_grids("z", data, skipped=left_out.__contains__)
    assert [(grid.file, len(grid)) for grid in grids] == [("z/a.csv", 3), ("z/b.xlsx", 0), ("z/c.pdf", 0)]


def test_only_leftovers_vanish_from_a_zip():
    names = [".a.csv", "b.xml", "c.zip", "~$d.xlsx", "e/.DS_Store"]
    passed = []
    grids = read_grids("z", as_zip(dict.fromkeys(names, b"a,b")), passed_over=passed.append)
    assert ([grid.file for grid in grids], passed) == (["z/.a.csv"], ["z/b.xml", "z/c.zip"])


@pytest.mark.parametrize(("stored", "expected"), [("台账", "台账一.csv"), ("改名", "改名.csv")])
def test_a_unicode_path_names_a_file_unless_it_was_renamed_since(stored, expected):
    entry = zipfile.ZipInfo("abcd.csv")
    field = struct.pack("<BI", 1, zlib.crc32("台账.csv".encode("gbk"))) + "台账一.csv".encode()
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    data = as_zip({entry: as_csv(ROWS)}).replace(b"abcd", stored.encode("gbk"))
    assert next(read_grids("z", data)).file == f"z/{expected}"


def test_names_that_chinese_windows_zipped_are_readable():
    data = as_zip({"abcd.csv": as_csv(ROWS)}).replace(b"abcd", "台账".encode("gbk"))
    assert next(read_grids("z", data)).file == "z/台账.csv"


@pytest.mark.parametrize("decimal", ".,")
def test_a_long_numeric_file_is_read_without_texts(decimal):
    values = np.random.default_rng(1).random((3_000, 3)).round(3)
    rows = [["log"], ["a", "b", "label"]] + [[str(a).replace(".", decimal), b * 1000 // 1, "F1"] for a, b, _ in values]
    rows = [[int(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]
    (grid,) = read_grids("file", as_csv(rows, ";"), numeric=True)
    first, second, label = find_table(grid, lambda text: text == "label").body.columns
    assert len(first.texts) <= 200
    assert read_numbers(first).values.tolist() == values[:, 0].tolist()
    assert second.cells().tolist() == [str(row[1]) for row in rows[2:]]
    assert label.used() == ["F1"]


def test_words_among_a_long_column_of_numbers_keep_their_rows(monkeypatch):
    monkeypatch.setattr("inspections.tabular.formats.delimited.CELLS_AT_ONCE", 200)
    written = ["broken" if row in (450, 990) else str(row) for row in range(1_000)]
    (grid,) = read_grids("file", as_csv([[cell, "a"] for cell in written]), numeric=True)
    assert grid.columns[0].cells().tolist() == written


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("odd", ["", "1,2,spilt", "broken", '"two\nlines",2'])
def test_a_log_that_is_parsed_in_pieces_is_read_as_a_whole_one_is(monkeypatch, ending, odd):
    def cells(content, piece):
        monkeypatch.setattr("inspections.tabular.formats.delimited.PIECE_BYTES", piece)
        (grid,) = read_grids("file", content, numeric=True)
        return grid.rows.tolist(), [column.cells().tolist() for column in grid.columns]

    monkeypatch.setattr("inspections.tabular.formats.delimited.HEAD_BYTES", 2500)
    for place in [*range(296, 302), *range(322, 328)]:  # about the first cut
        lines = ['"a","b"', *(odd if row == place else f"{row:03}.5,2.5".replace("0", "9") for row in range(700))]
        content = (ending.join(lines) + ending * (place % 2)).encode()
        assert cells(content, 3000 if ending == "\n" else 3570) == cells(content, len(content))


@pytest.mark.parametrize("place", ["A1048576", "XFD1048576", "XFD400"])
def test_a_stray_cell_far_away_is_named(place):
    workbook = openpyxl.Workbook()
    workbook.active.append(list("abcdefghij"))
    workbook.active[place] = "x"
    assert f"row {place.lstrip('AXFD')}" in refusal(saved(workbook))


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    workbook = openpyxl.Workbook()
    workbook.active.append(["a", "b"])
    workbook.active["XFD1048576"].number_format = "@"
    assert cells(saved(workbook)) == {1: ["a", "b"]}


def test_a_stray_cell_in_the_corner_of_an_xls_sheet_is_named():
    assert "row 65536 and column IV" in refusal(as_xls([["a"], *[[]] * 65_534, ["x"] * 256]))


def test_a_stray_cell_far_down_an_ods_sheet_is_refused():
    assert "stray cell" in refusal(as_ods(ROWS, gap=1_000_000))


def test_an_archive_that_unpacks_hugely_is_refused_unread():
    assert "unpacks to more than" in refusal(as_zip({"a.csv": b"0" * 30 * limits.MEGABYTE}))


def test_an_archive_that_lies_about_its_size_is_refused():
    data = as_zip({"a.csv": b"0" * 1_000_000}).replace((1_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    assert "damaged" in refusal(data)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "docx"])
def test_a_truncated_file_is_refused(kind):
    data = FORMATS[kind](ROWS * 50)
    assert "damaged or cut short" in refusal(data[: len(data) // 2])


def test_encrypted_files_are_refused():
    assert "password" in refusal(as_xls(ROWS)[:512] + "EncryptedPackage".encode("utf-16-le"))
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("a.csv", b"x")
        archive.infolist()[0].flag_bits |= 1
    assert "password" in refusal(output.getvalue())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"\x89PNG\r\n", "file is a scan"),
        (b"II*\0\x08\0\0\0", "file is a scan"),
        (b"BM\x46\0\0\0\0\0\0\0", "file is a scan"),
        (bytes(range(256)) * 20, "not a table"),
        (b"<html><p>Please sign in</p></html>", "not a table"),
        (b'a,b\n1,2\n3,"four\n5,6\n', "row 3: a quotation mark"),
        (b"a," * 3_000, "2,000 columns"),
        (b"a,b" + b"\n" * 2_000_001, "2,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", limits.MEGABYTE)
    assert "larger than 1 MB" in refusal(b"a,b\n" * limits.MEGABYTE)


SHEET = "xl/worksheets/sheet1.xml"


def test_cells_merged_in_an_ods_sheet_are_filled_in():
    rows = [["head", "", ""], ["down", "across", ""], ["", "", "x"]]
    (grid,) = read_grids("file", as_ods(rows, spans={(2, 0): (2, 1), (2, 1): (1, 2)}))
    assert [grid.unmerged().row(at) for at in (1, 2)] == [["down", "across", "across"], ["down", "", "x"]]


def test_a_table_inside_a_cell_follows_that_row():
    document = docx.Document()
    outer = document.add_table(2, 2)
    outer.cell(0, 0).text, outer.cell(1, 0).text = "above", "below"
    for cell, text in zip(outer.cell(0, 1).add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = text
    assert cells(saved(document)) == {1: ["above", ""], 2: ["a", "b"], 3: ["below", ""]}


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(rb' r="\w+"', b""), (rb'dimension ref="[^"]+', b'dimension ref="A1:XFD1048576')],
    ids=["no references", "false dimensions"],
)
def test_a_small_xlsx_sheet_is_read_whatever_it_declares(pattern, replacement):
    assert cells(patched(as_xlsx([["a", "b"], ["c", "d"]]), SHEET, pattern, replacement))[2] == ["c", "d"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'<row r="9000">' + b"<c/>" * 999 + b"<c><v>1</v></c></row>", "row 9000 and column ALL"),
        (b"<row/>" * 9_000 + b"<row>" + b"<c/>" * 999 + b"<c><v>1</v></c></row>", "row 9002 and column ALL"),
        (b'<row><c s="0" r="ALL9000"><v>1</v></c></row>', "row 9000 and column ALL"),
        (b'<row r="2"><y:c xmlns:y="y" r="ALL9000"><v>1</v></y:c></row>', "row 9000 and column ALL"),
        (b'<row><c r="ZZZZZZ4000000000"><v>1</v></c></row>', "damaged"),
    ],
    ids=[
        "cells without references",
        "rows without references",
        "a late reference",
        "a prefix",
        "an impossible reference",
    ],
)
def test_a_far_xlsx_cell_is_found_however_it_is_written(row, cause):
    assert cause in refusal(patched(as_xlsx([["a"]]), SHEET, b"</sheetData>", row + b"</sheetData>"))


def test_an_xls_sheet_is_measured_by_its_cells_and_not_by_what_it_declares():
    data = as_xls([["a"]])
    cell, size = data.rindex(b"\xfd\x00\x0a\x00") + 4, data.index(b"\x00\x02\x0e\x00") + 8
    assert "row 65536 and column IV" in refusal(data[:cell] + b"\xff\xff\xff\x00" + data[cell + 4 :])
    assert cells(data[:size] + b"\xff\xff\xff\x7f" + data[size + 4 :]) == {1: ["a"]}


@pytest.mark.slow
def test_an_ods_row_repeated_past_all_reason_is_refused():
    repeated = b'<table:table-row table:number-rows-repeated="900000">'
    assert "stray cell" in refusal(patched(as_ods(ROWS[:1]), "content.xml", b"<table:table-row>", repeated))


def test_an_encrypted_ods_file_is_refused():
    data = patched(as_ods(ROWS), "META-INF/manifest.xml", b"(?=</manifest:manifest>)", b"<manifest:encryption-data/>")
    assert "password" in refusal(data)


def test_a_nameless_file_in_a_zip_is_passed_over():
    data = as_zip({"a.csv": as_csv(ROWS), "@@": b"x"}).replace(b"@@", b"\0@")
    assert [grid.file for grid in read_grids("z", data)] == ["z/a.csv"]
