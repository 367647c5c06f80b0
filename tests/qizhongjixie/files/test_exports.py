import csv
import io
from datetime import date

import openpyxl
import pytest

from qizhongjixie.files import exports

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "{=1+1}", "\t=1", " =1"]


def download(kind, rows):
    return b"".join(exports.table_response("table", kind, ["=heading"], rows).streaming_content)


def test_no_cell_of_a_workbook_is_a_formula():
    sheet = openpyxl.load_workbook(io.BytesIO(download("xlsx", [[text] for text in FORMULAS]))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["=heading", *FORMULAS]]


def test_no_cell_of_a_csv_starts_a_formula_and_numbers_stay_numbers():
    content = download("csv", [["=1+1"], [" @x"], [-2], ["吊钩"]])
    assert content.startswith(b"\xef\xbb\xbf")
    assert content.decode("utf-8-sig").split("\r\n") == ["'=heading", "'=1+1", "' @x", "-2", "吊钩", ""]


@pytest.mark.parametrize("code", ["41705929420180000001", "007", "5.10"])
def test_a_code_that_excel_would_alter_is_marked_as_text(code):
    assert list(csv.reader(io.StringIO(download("csv", [[code]]).decode())))[1] == [code + "\t"]


def test_rows_past_a_sheets_end_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(exports, "SHEET_ROWS", 2)
    book = openpyxl.load_workbook(io.BytesIO(download("xlsx", [[1], [float("inf")], [date(2024, 1, 2)]])))
    values = [[str(cell.value) for cell in sheet["A"][1:]] for sheet in book]
    assert values == [["1", "inf"], ["2024-01-02 00:00:00"]]
