import argparse
import shlex
import subprocess
import sys

import pytest

from inspections.reader.answers import SheetAnswers
from qizhongjixie.messages import Refusal

EVERYTHING = SheetAnswers(
    columns={"a=b": "finding"},
    words={"X": "fail", "": "pass"},
    clauses={"5.1": ""},
    sheets={"2020 年": "skip"},
    header_rows=["3"],
    skip_rows=["2020 年:7"],
    layout="findings",
    dates="day-first",
    bad_dates="skip",
    damaged_codes="drop",
    conflicts="last",
    cells={"2020 年:C5": "finding"},
    read_rows=["9"],
    totals="ignore",
    encoding="big5",
)


def parsed(line):
    parser = argparse.ArgumentParser()
    SheetAnswers.add_arguments(parser)
    return SheetAnswers.from_options(vars(parser.parse_args(shlex.split(line))))


def test_answers_survive_json_and_the_command_line():
    assert SheetAnswers.from_json(EVERYTHING.to_json()) == EVERYTHING
    assert parsed(EVERYTHING.to_options()) == EVERYTHING
    assert not parsed("")


def test_a_later_answer_replaces_an_earlier_one_in_any_spelling():
    merged = SheetAnswers(words={"x": "pass", "?": "fail"}, skip_rows=["2"]) | SheetAnswers(
        words={"Ｘ": "fail"}, skip_rows=["3"]
    )
    assert merged == SheetAnswers(words={"?": "fail", "Ｘ": "fail"}, skip_rows=["2", "3"])


def test_only_answers_about_a_layout_are_remembered():
    assert set(EVERYTHING.memorable().to_json()) == {"columns", "words", "layout", "dates"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--column a", "HEADING=FIELD"),
        ("--column a=colour", "report_no"),
        ("--word x=good", "pass"),
        ("--skip-row 0", "no row"),
        ("--cell 5=finding", "no cell"),
    ],
)
def test_a_wrong_option_is_refused_with_what_would_do(line, cause):
    with pytest.raises(Refusal, match=cause):
        parsed(line)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ([], "must be an object"),
        ({"colour": "red"}, '"colour" is not one of dates'),
        ({"columns": ["a"]}, '"columns" has the wrong form'),
        ({"units": {"a": 1}}, '"units" has the wrong form'),
        ({"skip_rows": [3]}, '"skip_rows" has the wrong form'),
        ({"skip_rows": "12"}, '"skip_rows" has the wrong form'),
        ({"dates": None}, '"dates" has the wrong form'),
    ],
)
def test_json_of_the_wrong_shape_is_refused_by_its_field(stored, cause):
    with pytest.raises(Refusal, match=cause):
        SheetAnswers.from_json(stored)


def test_what_forms_and_help_import_loads_no_numeric_library():
    code = (
        "import sys, inspections.reader.preview.summary, inspections.tabular.limits; sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
