"""The reader against simulated files. `python -m benchmarks.reader --show SEED` prints any file named in a failure."""

import re

import pytest

from inspections.tabular.text import simplified, spaceless

from .simulated.generator import generate
from .simulated.judge import judge, judge_planted, read
from .simulated.planter import plant

FILES = 150


@pytest.fixture(scope="module")
def outcomes():
    return [(file, judge(file)) for file in map(generate, range(FILES))]


def listed(outcomes, *kinds):
    return "\n".join(f"{file}: {outcome.detail}" for file, outcome in outcomes if outcome.kind in kinds)


@pytest.mark.slow
def test_no_file_is_misread(outcomes):
    assert listed(outcomes, "misread", "crashed") == ""


@pytest.mark.slow
def test_every_layout_gives_each_inspection_its_own_inspector(outcomes):
    layouts = set()
    for file in (file for file, outcome in outcomes if outcome.kind == "right"):
        teams = [sorted(simplified(each.fields["inspector"]).split("、")) for each in file.truth]
        cells = [cell.text for sheet in file.sheets for row in sheet.rows for cell in row.cells]
        # Technician is no usual heading, as in a log it is the repairer's.
        if any(
            re.search("检验人?员|检查人|inspector|inspectedby|examiner", spaceless(simplified(text))) for text in cells
        ):
            signed = read(file)[0].inspections["inspector"]
            assert sorted(sorted(simplified(team).split("; ")) for team in signed) == sorted(teams), file
            layouts.add(file.layout.name)
    assert len(layouts) > 3


def test_nine_ordinary_files_in_ten_need_at_most_one_question(outcomes):
    ordinary = [(file, outcome) for file, outcome in outcomes if file.ordinary]
    hard = [
        (file, outcome)
        for file, outcome in ordinary
        if outcome.kind not in ("right", "asked") or len(outcome.questions) > 1
    ]
    assert len(hard) <= len(ordinary) / 10, listed(hard, "asked", "refused", "misread", "crashed")


@pytest.mark.slow
def test_no_planted_defect_is_lost():
    outcomes = [(planted.file, judge_planted(planted)) for planted in map(plant, range(FILES, 2 * FILES))]
    assert listed(outcomes, "lost", "crashed") == ""
