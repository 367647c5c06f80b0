"""A second process opens a command's files. Whatever becomes of it, they are read as without it."""

import json
import os

import pytest

from inspections.reader import reading
from inspections.reader.answers import SheetAnswers
from qizhongjixie.management import reading_ahead
from qizhongjixie.messages import Refusal
from tests.inspections.reader.making import as_zip
from tests.inspections.tabular.workbooks import xlsx
from tests.sites import Site
from tests.support import csv_bytes, ledger_row

ROWS = [ledger_row(1, "cab", owner="一厂"), ledger_row(2, owner="二厂")]
LEDGER = csv_bytes(ROWS)


@pytest.fixture
def opened_here(monkeypatch):
    """The names of the files that this process had to open by itself."""
    names, open_file = [], reading.open_file
    monkeypatch.setattr(
        reading, "open_file", lambda name, *rest, **more: names.append(name) or open_file(name, *rest, **more)
    )
    return names


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(reading_ahead, "SMALLEST_FILE", 1)
    monkeypatch.setattr(reading_ahead, "_opener", None)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)

    def start(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        reading_ahead.start(["--json", *(str(tmp_path / name) for name in files), "missing.csv"])

    yield start
    reading_ahead._opener.stop()


def read(name, content, **answers):
    result = reading.read_records(name, content, SheetAnswers(**answers))
    return result.require_records().inspections.to_csv(), result.preview.to_json()


@pytest.mark.slow
def test_each_kind_of_file_comes_out_the_same(start, opened_here, tmp_path, monkeypatch):
    files = {
        "台账.xlsx": xlsx([list(ROWS[0]), *(list(row.values()) for row in ROWS)]),
        "b.csv": LEDGER.decode().encode("gbk"),
        "c.zip": as_zip({"a.csv": LEDGER, "photo.jpg": b"\xff\xd8\xff"}),
    }
    alone = [read(*file) for file in files.items()]
    opened_here.clear()
    (tmp_path / "pandas.py").write_text("raise ImportError", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [path for path in reading_ahead.sys.path if path])
    start({"not asked for.csv": LEDGER} | files)
    assert [read(*file) for file in files.items()] == alone
    assert not opened_here


@pytest.mark.slow
def test_a_file_that_has_changed_or_needs_an_answer_is_opened_again(start, opened_here):
    start({"a.csv": LEDGER, "b.csv": LEDGER})
    assert "R9" in read("a.csv", LEDGER.replace(b"R1", b"R9"))[0]
    read("b.csv", LEDGER, encoding="utf-8")
    assert opened_here == ["a.csv", "b.csv"]


@pytest.mark.slow
def test_a_damaged_file_is_refused_in_the_usual_words_and_the_next_is_still_read(start):
    damaged = xlsx([["a"]])[:-30]
    start({"a.xlsx": damaged, "b.csv": LEDGER})
    with pytest.raises(Refusal, match="damaged"):
        read("a.xlsx", damaged)
    assert "R2" in read("b.csv", LEDGER)[0]


def test_the_command_gives_the_same_result_for_a_large_file_as_for_its_small_parts(tmp_path):
    rows = [ledger_row(number, *["cab"] * (number % 2), owner="厂" * 100) for number in range(1600)]
    for name, part in {"whole": rows, "first": rows[:800], "second": rows[800:]}.items():
        (tmp_path / f"{name}.csv").write_bytes(csv_bytes(part))
    assert (
        (tmp_path / "first.csv").stat().st_size < reading_ahead.SMALLEST_FILE < (tmp_path / "whole.csv").stat().st_size
    )
    whole = Site(tmp_path / "one").succeed("analyze", tmp_path / "whole.csv", "--json")
    assert json.loads(whole)["defective"]["cab"] == 800
    assert Site(tmp_path / "two").succeed("analyze", tmp_path / "first.csv", tmp_path / "second.csv", "--json") == whole
