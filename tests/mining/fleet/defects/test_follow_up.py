import random
from datetime import date

import pytest

from tests.mining.fleet.fleet import ROPE, STOP, open_defects, open_items, visit, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("result", "stays_open"), [("0", False), ("1", True), ("/", True), ("未检测", True)])
def test_only_a_later_pass_of_the_same_attribute_closes_a_defect(result, stays_open):
    import_rows([visit("A", "2022-05-01", "track"), visit("A", "2024-05-01", track=result)])
    assert open_items() == [("A", "track")] * stays_open


def test_an_earlier_pass_or_another_cranes_closes_nothing():
    import_rows([visit("A", "2021-05-01"), visit("A", "2022-05-01", "track"), visit("B", "2024-05-01")])
    assert open_items() == [("A", "track")]


def test_on_the_same_day_only_a_reinspection_closes_a_defect():
    day = "2024-05-01"
    others = [visit("A", day, report_no="second", kind="定期检验"), visit("B", day, report_no="again", kind="复检")]
    import_rows([*others, visit("A", day, "cab"), visit("B", day, "cab")])
    assert open_items() == [("A", "cab")]


def test_undated_inspections_neither_close_nor_are_closed():
    import_rows([visit("A", "2022-05-01", "track"), visit("A", ""), visit("B", "", "cab"), visit("B", "2024-05-01")])
    assert open_items() == [("A", "track"), ("B", "cab")]


def test_a_passed_reinspection_without_results_closes_only_its_own_inspections_defects():
    bare = visit("A", "2024-06-01", kind="复检")
    bare |= {name: "未检测" for name, value in bare.items() if value == 0}
    import_rows([visit("A", "2022-05-01", "track"), visit("A", "2024-05-01", "cab", track="未检测"), bare])
    assert open_items() == [("A", "track")]


def test_a_reinspection_that_skipped_the_item_leaves_it_open():
    import_rows([visit("A", "2024-05-01", "cab", "track"), visit("A", "2024-06-01", kind="复检", track="未检测")])
    assert open_items() == [("A", "track")]


def test_a_report_that_says_rectified_closes_its_own_defects():
    import_rows([written("A", "2024-05-01", STOP, verdict="整改后合格"), written("B", "2024-05-01", STOP)])
    assert open_items() == [("B", "emergency_stop")]


def test_a_passed_reinspection_on_the_same_row_closes_its_defects():
    results = {"A": "合格", "B": "不合格"}
    import_rows([written(code, "2024-05-01", STOP, reinspection_result=text) for code, text in results.items()])
    assert open_items() == [("B", "emergency_stop")]


def test_a_bad_verdict_with_no_findings_is_no_clean_result():
    import_rows([written("A", "2023-05-01", STOP), written("A", "2024-05-01", verdict="不合格")])
    assert open_items() == [("A", "emergency_stop")]


def test_a_later_defect_of_the_whole_attribute_may_be_the_same_one():
    import_rows([written("A", "2023-05-01", f"{STOP}；{ROPE}")])
    import_rows([visit("A", "2024-05-01", "safety_devices")], name="ledger.csv")
    assert open_items() == [("A", "emergency_stop"), ("A", "safety_devices")]


def test_a_checklist_closes_only_the_items_that_it_lists_and_passes():
    import_rows([written("A", "2023-05-01", f"{STOP}；{ROPE}；缓冲器损坏")])
    marks = {"钢丝绳": "√", "缓冲器": "△"} | dict.fromkeys(("制动器", "吊钩", "滑轮", "卷筒", "车轮", "主梁"), "√")
    import_rows([{"报告编号": "2", "设备代码": "A", "检验日期": "2024-05-01"} | marks], name="form.csv")
    assert open_items() == [("A", "buffers"), ("A", "emergency_stop")]


def test_a_defect_found_again_is_one_open_defect_since_its_first_day():
    rows = [written("A", "2020-05-01", ROPE), written("A", "2021-05-01")]
    rows += [written("A", "2023-05-01", ROPE, deadline="2023-06-01"), written("A", "2023-06-10", ROPE, kind="复检")]
    import_rows(rows)
    [defect] = open_defects()
    assert (defect.since, defect.deadline, defect.times) == (date(2023, 5, 1), date(2023, 6, 1), 2)
    assert defect.inspection.is_reinspection


def test_without_a_crane_only_major_hazards_are_listed():
    import_rows([written("", "2023-05-01", f"{STOP}；{ROPE}"), written("", "2024-05-01")])
    assert open_items() == [("", "emergency_stop")]


def test_open_defects_agree_with_reading_each_cranes_history_in_turn():
    chance, rows, expected = random.Random(5), [], {}
    for code in (f"C{number}" for number in range(60)):
        times = dict.fromkeys(("cab", "track", "hydraulic"), 0)
        for year in range(2015, 2015 + chance.randint(1, 8)):
            results = {name: chance.choice(["0", "1", "1", "/", "未检测"]) for name in times}
            rows.append(visit(code, f"{year}-03-20", **results))
            for name, result in results.items():
                if result == "0":
                    expected.pop((code, name), None)
                elif result == "1":
                    times[name] += 1
                    expected[code, name] = (expected.get((code, name), (year,))[0], times[name])
    chance.shuffle(rows)
    import_rows(rows)
    assert {(each.crane.code, each.item.key): (each.since.year, each.times) for each in open_defects()} == expected


@pytest.mark.parametrize(("finding", "stays_open"), [("钢丝绳已更换", False), ("钢丝绳已更换，其余未整改", True)])
def test_words_about_all_earlier_defects_cast_doubt_on_each(finding, stays_open):
    import_rows([written("A", "2024-01-05", STOP), written("A", "2024-02-05", finding, verdict="pass")])
    assert (("A", "emergency_stop") in open_items()) == stays_open


@pytest.mark.parametrize(
    ("first", "later", "is_one_defect"),
    [
        ("钢丝绳断丝", "钢丝绳锈蚀", False),
        ("钢丝绳断丝", "钢丝绳润滑不良", False),
        ("主钩钢丝绳断丝", "主钩钢丝绳跳槽", False),
        ("钢丝绳断丝、锈蚀", "钢丝绳锈蚀", False),
        ("Hook cracked", "Hook worn", False),
        ("制动器刹车片磨损", "制动轮磨损", False),
        ("A侧缓冲器缺失", "B侧缓冲器缺失", False),
        ("Wheel 2 worn", "Wheel 3 worn", False),
        ("钢丝绳断丝", "钢丝绳断丝严重，且锈蚀", True),
        ("钢丝绳断丝", "Wire rope has 7 broken wires", True),
        ("钢丝绳断丝", "钢丝绳不合格", True),
        ("急停开关失效", "急停按钮不起作用", True),
        ("缓冲器缺失", "无缓冲器", True),
        ("Rail clips loose", "Loose rail clips again", True),
    ],
)
def test_a_later_finding_takes_an_open_defects_place_only_if_it_says_no_less(first, later, is_one_defect):
    import_rows([written("A", "2023-05-01", first), written("A", "2024-05-01", later)])
    assert sorted(each.since.year for each in open_defects()) == ([2023] if is_one_defect else [2023, 2024])
