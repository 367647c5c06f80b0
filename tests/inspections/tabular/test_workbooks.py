"""What a person sees, in every workbook format."""

import struct
from contextlib import suppress
from itertools import product

import pytest
import xlwt

from inspections.tabular.formats.files import read_grids
from inspections.tabular.formats.workbooks.xls import read_xls
from inspections.tabular.grid import Comment, Merge
from qizhongjixie.messages import Refusal
from tests.inspections.reader.making import FORMATS, patched
from tests.inspections.tabular import workbooks
from tests.inspections.tabular.documents import most_cells_lost
from tests.inspections.tabular.looking import grid_of, listed, refusal, rows_in
from tests.inspections.tabular.workbooks import WRITERS, Cell, links, ods_of, record, wide, xml2003_of

MARKS = '[=1]"√";"×"'


@pytest.fixture(params=WRITERS)
def write(request):
    return WRITERS[request.param]


def test_a_letter_in_a_symbol_font_is_its_mark(write):
    boxes = (Cell("£", "Wingdings 2"), Cell("Pass "), Cell("R", "Wingdings 2"), Cell("Fail"))
    row = [Cell("ü", "Wingdings"), Cell("O", "Wingdings 2"), "O", Cell(boxes), Cell(boxes, "Wingdings 2")]
    assert rows_in(write([row])) == [["✓", "✗", "O", "☐Pass ☑Fail", "☐Pass ☑Fail"]]


def test_numbers_read_as_their_formats_show_them(write):
    row = [Cell(1, code=MARKS), Cell(0, code=MARKS), Cell(1.1, code="0.00"), Cell(7, code="000")]
    row += [Cell(0.456, code="0.00"), Cell(43904, code="d/m/yy")]
    assert rows_in(write([row])) == [["√", "×", "1.10", "007", "0.456", "2020-03-14"]]


def test_only_fractions_in_general_form_may_have_lost_a_zero(write):
    grid = grid_of(write([[5.1], [Cell(5.25, code="0.00")], ["5.3"]]))
    assert grid.columns[0].stored_as_numbers == {"5.1"}


def test_true_and_one_stay_apart(write):
    assert rows_in(write([[True], [1], [0], [False]])) == [["TRUE"], ["1"], ["0"], ["FALSE"]]


def test_what_a_format_hides_is_kept_beside_the_cells(write):
    grid = grid_of(write([["a", Cell(3, code=";;;"), Cell(0, code=";;;"), "b"]]))
    assert (grid.row(0), grid.comments) == (["a", "", "", "b"], [Comment(1, 1, "3")])


def test_a_log_keeps_its_true_values(write):
    row = [Cell(0, code=MARKS), Cell(1.1, code="0.00", struck=True), Cell(3, code=";;;"), Cell(43904, code="d/m/yy")]
    grid = grid_of(write([row]), numeric=True)
    assert (grid.row(0), listed(grid.struck)) == (["0", "1.1", "3", "2020-03-14"], {1: [1]})


def test_a_struck_cell_is_marked_and_a_partly_struck_one_keeps_the_rest(write):
    corrected = (Cell("合格", struck=True), Cell("不合格"))
    withdrawn = (Cell("合", struck=True), Cell("格", struck=True))
    rows = [["a", Cell("R1", struck=True)], [Cell(corrected), Cell(withdrawn)], [Cell(corrected, struck=True), "b"]]
    assert rows_in(write(rows)) == [["a", "R1"], ["不合格", "合格"], ["不合格", "b"]]
    assert listed(grid_of(write(rows)).struck) == {1: [1, 2]}


@pytest.mark.parametrize("numeric", [False, True])
def test_a_formula_that_a_library_wrote_has_no_result(write, numeric):
    grid = grid_of(write([[0, "=1+1"], ["=2+2"]]), numeric=numeric)
    assert listed(grid.uncomputed) == {0: [2], 1: [1]}
    assert (grid.row(0)[0], grid.row(0)[1][0], grid.row(1)[0][0]) == ("0", "=", "=")


def test_hidden_rows_and_columns_are_read_and_named(write):
    grid = grid_of(write([["a", "b"], ["c", "d"], ["e", "f"]], hidden=True))
    assert (grid.row(1), grid.hidden_rows.tolist(), grid.hidden_columns) == (["c", "d"], [2], {1})


def test_an_ordinary_sheet_has_nothing_marked(write):
    grid = grid_of(write([["a", 1], ["b", 2.5]]))
    assert not any([grid.struck, grid.uncomputed, grid.comments, grid.hidden_columns, len(grid.hidden_rows)])
    assert (grid.sheet, grid.hidden) == ("Main", False)


@pytest.mark.parametrize("kind", ["xls", "xml"])
def test_a_workbook_with_styles_and_bytes_changed_is_refused_or_loses_little(kind):
    assert most_cells_lost(WRITERS[kind]([["a", Cell(1, code=MARKS)], [Cell("b", struck=True), "=1"]]), 150) <= 2


# A zip has checksums. In a web page a broken tag can join two rows.
@pytest.mark.parametrize(("kind", "most"), [("xlsx", 0), ("ods", 0), ("csv", 2), ("html", 4), ("xls", 2)])
def test_a_long_table_with_bytes_changed_is_refused_or_keeps_its_other_rows(kind, most):
    rows = [[f"R{n}", f"C{n}", f"Worn {n}", f"Loose {n}"] for n in range(20)]
    assert most_cells_lost(FORMATS[kind](rows), 100) <= most


def test_an_xls_with_a_wrong_length_in_any_record_is_refused_or_loses_nothing():
    book = xlwt.Workbook()
    for sheet in map(book.add_sheet, "AB"):
        for row, column in product(range(3), range(5)):
            sheet.write(row, column, (f"R{row}", 0.123 + row, row, 7, f"Worn {row}")[column])
    stream = book.get_biff_data()

    def rows(stream):
        return [[grid.row(at) for at in range(len(grid))] for grid in read_xls("file", stream, True, False)]

    starts, whole, read_wrongly = [0], rows(stream), []
    while starts[-1] < len(stream):
        starts.append(starts[-1] + 4 + struct.unpack_from("<H", stream, starts[-1] + 2)[0])
    # The hardest to notice is a length that reaches exactly to a later record.
    for first, skipped in product(range(len(starts) - 1), (1, 2, 5, 12)):
        at, end = starts[first], starts[min(first + 1 + skipped, len(starts) - 1)]
        with suppress(Refusal, struct.error, LookupError, ValueError):  # `read_grids` refuses on these
            if rows(stream[: at + 2] + struct.pack("<H", end - at - 4) + stream[at + 4 :]) != whole:
                read_wrongly.append((stream[at : at + 2].hex(), skipped))
    assert read_wrongly == []


def test_an_xls_with_a_broken_formula_for_a_name_is_refused():
    data = FORMATS["xls"]([["a", "b"]])
    font = data.index(b"\x31\x00\x15\x00")  # a record that is made one of names
    with pytest.raises(Refusal, match="damaged"):
        list(read_grids("file", data[:font] + b"\x18\x00\x15\x00\0\0\0\1\1" + bytes(16) + data[font + 25 :]))


def test_an_xml_workbook_keeps_its_places_merges_comments_and_encoding():
    table = (
        '<Table><Column ss:Index="3" ss:StyleID="old"/><Row ss:Index="2"><Cell ss:MergeAcross="1" ss:MergeDown="1">'
        '<Data ss:Type="String">轨道</Data><Comment><Data><B>松动</B></Data></Comment></Cell>'
        '<Cell><Data ss:Type="DateTime">2020-03-14T00:00:00.000</Data></Cell></Row>'
        '<Row ss:StyleID="older"><Cell ss:Index="4"><Data ss:Type="Number">n/a</Data></Cell></Row></Table>'
    )
    styles = '<Style ss:ID="old"><Font ss:StrikeThrough="1"/></Style><Style ss:ID="older" ss:Parent="old"/>'
    grid = grid_of(('<?xml version="1.0" encoding="GBK"?>' + xml2003_of(table, styles)).encode("gbk"))
    assert [grid.row(0), grid.row(1)] == [["轨道", "", "2020-03-14", ""], ["", "", "", "n/a"]]
    assert (grid.merges, grid.comments) == ([Merge(2, 0, 3, 1)], [Comment(2, 0, "松动")])
    assert (listed(grid.struck), grid.encoding) == ({2: [2], 3: [3]}, "gb18030")


def test_a_stray_cell_in_an_xml_or_binary_workbook_is_named():
    far = '<Table><Row ss:Index="900000"><Cell ss:Index="9000"><Data>x</Data></Cell></Row></Table>'
    assert "row 900000" in refusal(xml2003_of(far).encode())
    far = record(0, struct.pack("<IIHH", 899_999, 0, 0, 0)) + record(6, struct.pack("<II", 9_000, 0), wide("x"))
    assert "row 900000" in refusal(workbooks.xlsb([["a"]], after=far))


def test_a_binary_workbook_keeps_its_merges_and_comments():
    notes = record(635, struct.pack("<5I", 0, 0, 0, 1, 1)) + record(637, b"\0", wide("松动"))
    parts = {"xl/_rels/sheet.bin.rels": links(comments="notes.bin"), "xl/notes.bin": notes}
    grid = grid_of(workbooks.xlsb([["a", "b"]], after=record(176, struct.pack("<4I", 0, 1, 0, 0)), parts=parts))
    assert (grid.merges, grid.comments) == ([Merge(1, 0, 2, 0)], [Comment(1, 1, "松动")])


def test_a_binary_sheet_that_stops_early_is_refused():
    assert "damaged" in refusal(patched(workbooks.xlsb([["a"]]), "xl/sheet.bin", rb"(?s)\x92\x01\x00.*", b""))


def test_an_ods_cell_takes_its_columns_style_and_keeps_its_comment_apart():
    styles = (
        '<style:style style:name="old" style:family="table-cell"><style:text-properties '
        'style:text-line-through-type="single"/></style:style>'
        '<style:style style:name="older" style:family="table-cell" style:parent-style-name="old"/>'
    )
    table = (
        '<table:table-column table:default-cell-style-name="older"/><table:table-row table:number-rows-repeated="2">'
        '<table:table-cell table:number-columns-repeated="2" office:value-type="string"><office:annotation>'
        "<text:p>松动</text:p></office:annotation><text:p>a<text:s/>b</text:p><text:p>c</text:p></table:table-cell>"
        "</table:table-row>"
    )
    grid = grid_of(ods_of(table, styles))
    assert [grid.row(0), grid.row(1)] == [["a b\nc"] * 2] * 2
    assert (listed(grid.struck), grid.comments) == ({0: [1, 2]}, [Comment(1, 0, "松动")])


def test_a_zero_that_an_office_program_calculated_in_an_ods_file_is_a_result():
    cell = '<table:table-cell table:formula="of:=1-1" office:value-type="float" office:value="0"/>'
    data = ods_of(f"<table:table-row>{cell}</table:table-row>")
    assert rows_in(data) == [["=1-1"]]
    assert rows_in(workbooks.with_parts(data, {"meta.xml": "<meta:generator>LibreOffice/7.4"})) == [["0"]]
