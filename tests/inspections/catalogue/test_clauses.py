"""A cell of clauses beside a cell of findings."""

import pytest

from inspections.catalogue.store import current_matcher
from inspections.language.attributes import ATTRIBUTES
from inspections.language.matcher.clauses import clauses_in
from inspections.models import Finding
from tests.mining.fleet.fleet import open_defects, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db

FOUR = "钢丝绳断丝超标；大车轨道压板松动；司机室灭火器缺失；额定起重量标志缺失"
ITEMS = ["wire_rope", "rail_fastenings", "cab_extinguisher", "capacity_marking"]
CLAUSES = ["C3.8.2", "2.3", "C3.10", "C3.3"]


def imported(findings, clause):
    import_rows([written("A", "2024-01-15", findings, 条款=clause)])
    return list(Finding.objects.order_by("pk").values_list("phrase__item", "phrase__clause"))


@pytest.mark.parametrize(
    ("cell", "clauses"),
    [
        *((between.join(CLAUSES), CLAUSES) for between in ("；", "; ", "、", ", ", "\n", " ", "/")),
        ("1. C3.8.2 2. C3.10；", ["C3.8.2", "C3.10"]),
        ("①C3.8.2②C3.10", ["C3.8.2", "C3.10"]),
        ("C3.8.2；/；第5.10条", ["C3.8.2", "", "第5.10条"]),
        ("TSG 51-2023 C3.8.2(1)；TSG 51-2023 C2", ["TSG 51-2023 C3.8.2(1)", "TSG 51-2023 C2"]),
    ],
)
def test_a_list_is_parted_however_it_is_typed(cell, clauses):
    assert clauses_in(cell) == clauses


@pytest.mark.parametrize(
    "cell", ["", "C3.8.2", "TSG 51-2023, C3.8", "GB/T 5972 6.2", "B2 作业环境和外观", "C3.8(1)、(2)"]
)
def test_one_clause_stays_whole(cell):
    assert clauses_in(cell) == [cell]


@pytest.mark.parametrize("clauses", [CLAUSES, [f"TSG 51-2023 {clause}" for clause in CLAUSES]])
def test_as_many_clauses_as_findings_are_paired(clauses):
    assert imported(FOUR, "；".join(clauses)) == list(zip(ITEMS, clauses, strict=True))


def test_a_paired_clause_places_vague_words():
    assert imported("钢丝绳断丝；螺栓松动", "C3.8.2；C3.7") == [("wire_rope", "C3.8.2"), ("structural_bolts", "C3.7")]


@pytest.mark.parametrize("cell", ["C3.8.2；C3.10", "2.3；C3.3；C3.8.2；C3.10"])
def test_a_list_of_another_length_or_order_is_not_paired(cell):
    assert imported(FOUR, cell) == [(item, cell) for item in ITEMS]


def test_a_list_that_is_not_paired_places_nothing():
    imported("钢丝绳断丝；螺栓松动；灭火器缺失", "C3.7；C3.7.2")
    assert Finding.objects.get(phrase__text="螺栓松动").phrase.doubt == "unplaced"


def test_one_clause_is_not_cited_for_the_findings_of_other_attributes():
    assert imported(f"{FOUR}；吊钩磨损", "C3.8") == [
        *zip(ITEMS, ["C3.8", "", "", ""], strict=True),
        ("hook", "C3.8"),
    ]


def test_a_defect_found_again_beside_other_clauses_is_one_defect():
    first = written("A", "2024-01-15", FOUR, 条款="C3.8.2；C3.10")
    import_rows([first, written("A", "2025-01-15", "司机室灭火器缺失", 条款="")])
    assert [each.times for each in open_defects() if "灭火器" in each.phrase.text] == [2]


@pytest.mark.parametrize("clause", ["C2", "C3.3", "C3.7", "C3.8.2", "C3.9", "C3.10", "C3.12", "C4", "B5", "B7.6"])
def test_no_cited_clause_takes_away_an_item_that_is_named(clause):
    matcher = current_matcher()
    # Any part may be noisy or have controls, so there the clause may say which.
    named = [item for key, item in matcher.catalogue.items.items() if key not in ("abnormal_running", "controller")]
    texts = [text for item in named for text in (f"{item.name_zh}损坏", f"{item.name_en} damaged")]
    assert [text for text in texts if matcher.match(text, clause=clause).item != matcher.match(text).item] == []


def test_no_section_takes_away_a_major_hazard():
    matcher = current_matcher()
    hazards = {key: item for key, item in matcher.catalogue.items.items() if item.major_hazard}
    texts = [f"{part}{word}失效" for item in hazards.values() for word in item.words for part in ("", "主梁", "钢丝绳")]
    texts = [text for text in texts if matcher.match(text).item in hazards]
    assert len(texts) > len(hazards)
    found = {(text, each): matcher.match(text, attribute=each).item for text in texts for each in ATTRIBUTES}
    assert [case for case, item in found.items() if item not in hazards] == []
