"""Words about what was not inspected, about what to do next, and about where a fault is."""

import pytest

from benchmarks.matcher import readings
from inspections.language.matcher.qualifiers import Doubt


def defects(matcher, text):
    return [match.item for match, _ in readings(matcher, text) if match.is_defect and not match.rectified]


@pytest.mark.parametrize(
    ("item", "texts"),
    {
        "": "因设备停用，未能检验|现场不具备检验条件|could not be examined|Not inspected - crane locked out",
        "structural_welds": "主梁焊缝未检",
        "brake": "制动器未检查|Brake could not be inspected|Brake not tested, no power",
        "wire_rope": "Unable to inspect the rope|Rope not examined due to no access",
        "load_test": "因下雨，载荷试验未做|因停电未做载荷试验|因停电，未做载荷试验|由于大风未能做载荷试验",
    }.items(),
)
def test_what_was_not_inspected_is_neither_a_defect_nor_sound(matcher, item, texts):
    for text in texts.split("|"):
        [(match, doubt)] = readings(matcher, text)
        assert (match.item, match.is_defect, match.not_inspected, doubt) == (item, False, True, Doubt.NONE), text


@pytest.mark.parametrize(
    "text", ["未按规定做载荷试验", "未做载荷试验", "因停电未按规定做载荷试验", "大修后未做载荷试验"]
)
def test_a_test_that_the_owner_failed_to_do_is_a_defect(matcher, text):
    assert "load_test" in defects(matcher, text)


@pytest.mark.parametrize(
    "text",
    [
        *("限位器已拆除，无法试验", "灭火器未检", "No access to emergency stop", "载荷试验未做"),
        *("因资金不足未做载荷试验", "大修中未做载荷试验", "暂未做载荷试验", "因停电未做载荷试验就投入使用"),
    ],
)
def test_such_words_stay_a_defect_where_they_may_report_one(matcher, text):
    [(match, doubt)] = readings(matcher, text)
    assert (match.is_defect, match.not_inspected, doubt) == (True, True, Doubt.VISIT)


@pytest.mark.parametrize(
    "text",
    [
        *("Rope OK except for kink near drum", "Rope OK except for a kink at the drum end", "Rope OK, kink near drum"),
        *("Rope good apart from broken wires next to the hook", "Rope OK except for a kink close to the drum"),
        *(
            "Rope OK but kinked beside the drum",
            "Rope OK. Kink near drum",
            "Rope OK but worn on the drum",
            "Rope OK, kink on drum",
            "Rope OK except for a kink on the drum",
        ),
        *("钢丝绳完好，但卷筒处有扭结", "钢丝绳除卷筒附近有扭结外均正常", "钢丝绳正常，靠近吊钩处断丝"),
    ],
)
def test_an_exception_is_of_the_praised_part_and_not_of_its_place(matcher, text):
    assert [(match.item, match.is_defect) for match, _ in readings(matcher, text)] == [("wire_rope", True)]


def test_an_exception_with_a_subject_of_its_own_is_of_that(matcher):
    assert defects(matcher, "Rope OK but drum cracked") == defects(matcher, "All OK except crack on drum") == ["drum"]


@pytest.mark.parametrize("text", ["东侧大车缓冲器完好", "缓冲器完好", "East buffer OK"])
def test_a_side_before_the_name_only_says_which_part_is_sound(matcher, text):
    assert defects(matcher, text) == []


@pytest.mark.parametrize(
    "step",
    [
        *("要求整改完成后报验", "以上问题整改后报验", "请于30日内整改完毕并提交整改报告", "限期整改，整改后申请复检"),
        *("Submit a report once repaired", "Repair and submit evidence within 30 days"),
    ],
)
def test_a_next_step_names_no_defect_of_its_own(matcher, step):
    assert [(match.attribute, doubt) for match, doubt in readings(matcher, step)] == [("", Doubt.NEXT_STEP)]
    for text in (f"钢丝绳断丝，{step}", f"钢丝绳断丝；{step}。", f"钢丝绳断丝（{step}）"):
        assert defects(matcher, text) == ["wire_rope"], text


@pytest.mark.parametrize("text", ["未提交整改报告", "维修后未报验", "应提供维修资料", "No report after repair"])
def test_a_missing_paper_is_no_next_step(matcher, text):
    assert [match.attribute for match, _ in readings(matcher, text) if match.is_defect] == ["documents"]
