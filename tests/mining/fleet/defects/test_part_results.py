"""What a later record says outright of a defect's part: that it is sound, or that it was not inspected."""

import csv
import io
from datetime import date

import pytest

from inspections.catalogue.models import Outcome, Phrase
from inspections.catalogue.review.decisions import settle
from inspections.language.attributes import ATTRIBUTES
from mining.fleet.labels import with_advice
from mining.fleet.models import CraneState
from mining.fleet.rates.counting import fault_rates, verdict_counts
from mining.preprocessing.models import CategoricalRow
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.mining.fleet.defects.test_rules import AUXILIARY, MAIN, TOWER, state
from tests.mining.fleet.fleet import ROPE, STOP, crane, everything, open_defects, open_items, visit, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db

BUFFER, WELD = "东侧大车缓冲器缺失", "主梁焊缝开裂"


def still_open():
    return {each.phrase.text for each in open_defects()}


@pytest.mark.parametrize(
    ("marks", "left"),
    [
        ({"副钩钢丝绳": "√"}, {MAIN}),
        ({"主钩钢丝绳": "△", "副钩钢丝绳": "√"}, {MAIN}),
        ({"主起升钢丝绳": "√", "副起升钢丝绳": "/"}, {AUXILIARY}),
        ({"钢丝绳": "√"}, set()),
    ],
)
def test_a_tick_closes_only_the_defect_at_its_own_position(marks, left):
    import_rows([written("A", "2023-05-01", f"{MAIN}；{AUXILIARY}")])
    others = dict.fromkeys(("制动器", "吊钩", "滑轮", "卷筒", "车轮", "主梁"), "√")
    import_rows([{"报告编号": "2", "设备代码": "A", "检验日期": "2024-05-01"} | marks | others], name="form.csv")
    assert still_open() == left


@pytest.mark.parametrize(
    ("defect", "line", "stays_open"),
    [
        ("A侧缓冲器缺失", "B侧缓冲器", True),
        ("A侧缓冲器缺失", "A侧缓冲器", False),
        ("A侧缓冲器缺失", "两侧缓冲器", False),
        ("驱动侧缓冲器缺失", "从动侧缓冲器", True),
        ("Rope A has broken wires", "Rope B", True),
        ("Rope A has broken wires", "Rope A", False),
        ("Wire rope has broken wires", "Rope by the window", True),
        ("Buffer missing at cab end", "Buffer, far end", True),
    ],
)
def test_nor_does_a_tick_at_a_place_that_no_list_has(defect, line, stays_open):
    import_rows([written("A", "2023-05-01", defect)])
    marks = dict.fromkeys((line, "制动器", "吊钩", "滑轮", "卷筒", "车轮", "主梁"), "√")
    import_rows([{"报告编号": "2", "设备代码": "A", "检验日期": "2024-05-01"} | marks], name="form.csv")
    assert len(still_open()) == stays_open


@pytest.mark.parametrize(
    ("defect", "later", "stays_open"),
    [
        (MAIN, "副钩钢丝绳完好", True),
        (MAIN, "Auxiliary rope OK", True),
        (MAIN, "Main hoist rope OK", False),
        (ROPE, "副钩钢丝绳完好", True),
        (ROPE, "钢丝绳无锈蚀", True),
        (ROPE, "Rope OK except for kink near drum", True),
        (BUFFER, "缓冲器完好", False),
        (BUFFER, "东侧大车缓冲器完好", False),
        (BUFFER, "西侧大车缓冲器完好", True),
        (BUFFER, "小车缓冲器完好", True),
        ("制动器弹簧断裂", "刹车片完好", True),
    ],
)
def test_good_news_closes_a_defect_only_of_the_very_part(defect, later, stays_open):
    import_rows([written("A", "2023-05-01", defect), written("A", "2024-05-01", later, verdict="")])
    assert (date(2023, 5, 1) in [each.since for each in open_defects()]) is stays_open


@pytest.mark.parametrize("answer", [None, Outcome.NO_DEFECT, Outcome.NOT_INSPECTED])
@pytest.mark.parametrize("note", ["主梁焊缝未检", "金属结构未检查", "Girder welds could not be examined"])
def test_a_pass_closes_nothing_that_it_says_was_not_inspected(note, answer, admin):
    import_rows([written("A", "2023-05-01", f"{WELD}；{STOP}"), written("A", "2024-05-01", note, verdict="合格")])
    if answer:
        settle(Phrase.objects.get(text=note), answer.value, admin)
    assert still_open() == {WELD}
    rates = {each.name: (each.found, each.tested) for each in fault_rates(*everything())}
    assert sorted(rates.values()) == [(1, 1), (1, 2)]


@pytest.mark.parametrize(
    "row",
    [
        written("A", "2024-05-01", "因设备停用，未能检验", verdict="合格"),
        written("A", "2024-05-01", "Could not be examined", verdict=""),
        written("A", "2024-05-01", "因设备停用，未能检验", verdict="合格", kind="复检"),
        visit("A", "2024-05-01", verdict="合格", **dict.fromkeys(ATTRIBUTES, "△")),
    ],
)
def test_a_visit_in_vain_closes_nothing_moves_no_date_and_lifts_no_fail(row, as_manager):
    import_rows([written("A", "2023-05-01", STOP, verdict="不合格", **TOWER)])
    import_rows([row], name="later.csv")
    assert (still_open(), state().due_on, state().has_failed) == ({STOP}, date(2024, 5, 31), True)
    assert sum(preprocess(Options()).tested.values()) == len(ATTRIBUTES)
    assert "Nothing was inspected" in as_manager.get(crane("A").get_absolute_url()).text


@pytest.mark.parametrize(
    "rows",
    [
        [written("A", "2024-05-01", "因设备停用，未能检验", verdict="合格"), written("B", "2024-05-01")],
        [
            visit("A", "2024-05-01", verdict="合格", **dict.fromkeys(ATTRIBUTES, "△")),
            visit("B", "2024-05-01", "cab", verdict="合格"),
        ],
    ],
)
def test_a_visit_in_vain_counts_as_no_pass(rows):
    import_rows(rows)
    assert verdict_counts(*everything()) == {"Pass": 1, "Other or no verdict": 1}
    assert list(
        CategoricalRow.objects.filter(dataset=preprocess(Options()), verdict="pass").values_list(
            "inspection__equipment_code", flat=True
        )
    ) == ["B"]


def test_but_a_list_of_verdicts_alone_keeps_its_passes():
    import_rows([{"报告编号": code, "设备代码": code, "检验日期": "2024-05-01", "检验结论": "合格"} for code in "AB"])
    assert verdict_counts(*everything()) == {"Pass": 2}


def test_a_visit_in_vain_needs_attention_and_a_blank_verdict_is_pointed_out(as_manager):
    import_rows([written("A", "2024-05-01", "未能检验", verdict="合格"), written("B", "2024-05-01", ROPE, verdict="")])
    open_defects()
    assert [each.code for each in CraneState.objects.needing_attention()] == ["A"]
    assert "Nothing was inspected" in as_manager.get("/overview/").text
    assert "No verdict" in as_manager.get("/cranes/").text
    text = as_manager.get("/cranes/?format=csv").getvalue().decode("utf-8-sig")
    rows = [(row["Open major hazards"], row["Latest verdict"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("Not known", "Never inspected"), ("0", "No verdict")]
    assert "gives no verdict" in as_manager.get(crane("B").get_absolute_url()).text


@pytest.mark.parametrize(
    ("finding", "items"), [(f"要求整改完成后报验；{ROPE}", ["Wire rope"]), ("整改后报验", ["整改后报验"])]
)
def test_a_next_step_is_a_defect_only_where_the_report_names_no_other(finding, items, as_manager):
    upload = import_rows([written("A", "2024-05-01", finding)])
    assert [each.item.name for each in open_defects()] == items
    shown = as_manager.get(upload.inspection_set.get().get_absolute_url()).context
    assert len(shown["unplaced"]) == (ROPE not in finding)


def test_what_is_open_is_checked_first():
    import_rows([written(code, "2023-05-01", ROPE) for code in "ABC"])
    import_rows([written("A", "2024-05-01", "钢丝绳完好；司机室无灭火器")], name="later.csv")
    assert ("A", "wire_rope") not in open_items()
    [advised] = with_advice(CraneState.objects.filter(code="A"))
    assert [check.item.key for check in advised.checks] == ["cab_extinguisher", "wire_rope"]


def test_the_download_of_open_defects_gives_each_findings_own_row(as_manager):
    import_rows([written("A", "2024-05-01", ROPE), written("A", "2024-05-01", STOP)], name="list.csv")
    text = as_manager.get("/overview/defects/?format=csv").getvalue().decode("utf-8-sig")
    rows = {row["As written"]: (row["File"], row["Row"]) for row in csv.DictReader(io.StringIO(text))}
    assert rows == {ROPE: ("list.csv", "2"), STOP: ("list.csv", "3")}
