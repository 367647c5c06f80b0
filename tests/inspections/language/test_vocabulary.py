from dataclasses import replace

import pytest

from benchmarks.matcher import HELD_OUT, labelled_phrases
from inspections.language.catalogue import shipped_catalogue
from inspections.language.matcher.matching import Matcher
from inspections.language.vocabulary import vocabulary_of
from inspections.reader.reading import read_records
from tests.inspections.reader.making import as_csv, rows_of


def test_every_wording_of_a_verdict_has_the_catalogues_grade():
    grades = {"pass": 0, "P1": 1, "P2": 2, "fail": 3}
    verdicts = shipped_catalogue().verdicts
    assert {text: vocabulary_of().gravity(text) for text in verdicts} == {k: grades[v] for k, v in verdicts.items()}


def test_nearly_every_held_out_defect_raises_a_concern_and_little_good_news_does():
    phrases = labelled_phrases(HELD_OUT)
    defects = [bool(vocabulary_of().concerns(text)) for expected, text in phrases if expected != {"none"}]
    good_news = [bool(vocabulary_of().concerns(text)) for expected, text in phrases if expected == {"none"}]
    assert sum(defects) > 0.98 * len(defects)
    assert sum(good_news) < 0.1 * len(good_news)


@pytest.mark.parametrize(
    "text",
    [
        "起重机械检验不合格项汇总表",
        "注：本通知书涂改无效。",
        "某液压机械有限公司",
        "张少松",
        "Single girder EOT",
        "Report No.",
        "Crane defect register 2024",
        "This report shall not be reproduced except in full",
    ],
)
def test_titles_names_and_small_print_raise_no_concern(text):
    assert vocabulary_of().concerns(text) == ()


def test_the_reader_follows_a_sites_verdicts_and_items():
    shipped = shipped_catalogue()
    rope = replace(shipped.items["wire_rope"], synonyms=(*shipped.items["wire_rope"].synonyms, "油丝子"))
    edited = replace(shipped, verdicts=shipped.verdicts | {"欠佳": "P1"}, items=shipped.items | {"wire_rope": rope})
    data = as_csv(rows_of("报告编号|轨道|纪要\nR1|欠佳|\nR2|√|油丝子快不行喽啦"))
    asked = [
        [each.key for each in read_records("file", data, matcher=matcher).preview.questions]
        for matcher in (None, Matcher(edited))
    ]
    assert asked == [["words:欠佳"], ["columns:纪要"]]
