"""A long xlsx sheet is read from its distinct cells, and must come out as when the library reads every cell."""

import datetime
import io
import random
import threading
from zipfile import ZipFile

import numpy as np
import pytest
import xlsxwriter

from inspections.tabular.formats.workbooks import xlsx as reading
from inspections.tabular.formats.workbooks import xlsx_distinct, xlsx_text
from tests.inspections.reader.making import patched
from tests.inspections.tabular.looking import grid_of, listed, refusal, rows_in
from tests.inspections.tabular.workbooks import xlsx

SHEET = "xl/worksheets/sheet1.xml"
VALUES = [
    *("√", "×", " ×", "a<b>&c", "_x000D_", "1", "", "long " * 30 + "a", "long " * 30 + "b"),
    *(0, 1, 1.5, 45000, -2, 1e-20, True, False, None, datetime.datetime(2024, 3, 15, 8, 30), "=1+1", "=NA()"),
]
FORMATS = [
    *({}, {}, {"font_strikeout": True}, {"font_name": "Wingdings 2"}),
    *({"num_format": code} for code in ("yyyy-mm-dd", "h:mm", "[h]:mm", "0.0%", "000", ";;;", '"√";;"×"')),
]


@pytest.fixture
def read_whole(monkeypatch):
    """Every sheet counts as long. Lists the sheets that the library read cell by cell all the same."""
    titles, blocks = [], reading._blocks
    monkeypatch.setattr(reading, "is_long", lambda *_: True)
    monkeypatch.setattr(xlsx_text, "BLOCK", 20_000)
    monkeypatch.setattr(reading, "_blocks", lambda *given: titles.append(given[2].sheet.title) or blocks(*given))
    return titles


def random_workbook(seed):
    chance, output = random.Random(seed), io.BytesIO()
    # With constant memory, texts stand in their cells and not among the shared strings.
    with xlsxwriter.Workbook(output, {"constant_memory": seed % 2, "date_1904": seed % 3 == 0}) as book:
        sheet, formats = book.add_worksheet(), [book.add_format(each) for each in FORMATS]
        if seed % 4 == 1:
            sheet.hide_zero()
        for row in sorted(chance.sample(range(seed, 150), 120)):
            for column in range(seed % 3, 30):
                if (value := chance.choice(VALUES)) == "=NA()":
                    sheet.write_formula(row, column, value, chance.choice(formats), "#N/A")
                else:
                    sheet.write(row, column, value, chance.choice([None, *formats]))
    return output.getvalue()


def contents(grid):
    columns = [(column.cells().tolist(), column.stored_as_numbers) for column in grid.columns]
    return columns, grid.rows.tolist(), listed(grid.struck), listed(grid.uncomputed), grid.comments


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_distinct_cells_give_what_all_cells_give(seed, numeric, read_whole, monkeypatch):
    data = random_workbook(seed)
    monkeypatch.setattr(xlsx_distinct, "MOST_DISTINCT", 1)
    quick = contents(grid_of(data, numeric=numeric))
    assert not read_whole
    monkeypatch.setattr(xlsx_distinct, "MOST_DISTINCT", 0)
    assert contents(grid_of(data, numeric=numeric)) == quick
    assert read_whole


def test_cells_with_one_hash_keep_their_own_values(read_whole, monkeypatch):
    monkeypatch.setattr(xlsx_distinct, "_FACTORS", np.zeros_like(xlsx_distinct._FACTORS))
    rows = [["√", "×", "1", "10"]] * 30
    assert (rows_in(xlsx(rows)), read_whole) == (rows, [])


def test_a_sheet_of_formatted_blanks_is_empty(read_whole):
    assert (rows_in(xlsx([[""] * 9] * 9)), read_whole) == ([], [])


def test_a_log_of_numbers_goes_to_the_library_as_it_is(read_whole):
    assert rows_in(xlsx([[number] for number in range(50)]))[-1] == ["49"]
    assert read_whole == ["Main"]


def with_cell(cell):
    return patched(xlsx([["√", "×"]] * 30), SHEET, b'</row><row r="2"', cell + b'</row><row r="2"')


def test_a_cell_with_two_addresses_cannot_change_the_cells_that_are_like_another(read_whole):
    assert rows_in(with_cell(b'<c r="C1" r="A1"><v>7</v></c>'))[-1][:2] == ["√", "×"]
    assert read_whole == ["Main"]


def test_an_unclosed_cell_is_damage(read_whole):
    assert "damaged" in refusal(with_cell(b'<c r="C1"><v>7</v>'))


def test_a_long_sheet_that_cannot_be_unpacked_to_its_end_is_damaged(read_whole):
    data = bytearray(random_workbook(0))
    part = ZipFile(io.BytesIO(data)).getinfo(SHEET)
    data[part.header_offset + part.compress_size] ^= 0xFF
    threads = threading.active_count()
    assert "damaged" in refusal(bytes(data))
    assert threading.active_count() == threads
