import pytest

from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES
from inspections.language.matcher.matching import Match

OFFICIAL = [
    "技术文件审查",
    "作业环境和外观检查",
    "司机室检查",
    "金属结构检查",
    "轨道检查",
    "主要零部件检查",
    "电气与控制系统检查",
    "液压系统检查",
    "安全保护和防护装置检查",
    "性能试验",
]
ENGLISH = [str(name) for name in ATTRIBUTE_NAMES.values()]
BOTH = [f"{chinese} {english}" for chinese, english in zip(OFFICIAL, ENGLISH, strict=True)]


@pytest.mark.parametrize("separator", ["、", "，", ", ", "; ", "/", "\n"])
@pytest.mark.parametrize(
    "names",
    [
        OFFICIAL,
        ENGLISH,
        BOTH,
        [f"B{number} {name}" for number, name in enumerate(OFFICIAL, 1)],
        [f"{name}（B{number}）" for number, name in enumerate(OFFICIAL, 1)],
        [f"{name}不合格" for name in OFFICIAL],
    ],
)
def test_a_list_of_failed_sections_gives_each_its_attribute(matcher, names, separator):
    matches = [matcher.match(name) for name in matcher.split(separator.join(names))]
    assert [(match.attribute, match.is_defect) for match in matches] == [(key, True) for key in ATTRIBUTES]


def test_a_section_names_no_item_but_may_be_listed_beside_one(matcher):
    assert matcher.match("性能试验") == Match("operation_test", "", is_defect=True, rectified=False)
    assert matcher.split("性能试验，钢丝绳") == ["性能试验", "钢丝绳"]


def test_an_unknown_name_in_a_list_hides_no_section(matcher):
    assert matcher.split("性能试验、监控平台") == ["性能试验", "监控平台"]
    assert matcher.split("Cab, Telemetry, Track") == ["Cab", "Telemetry", "Track"]


@pytest.mark.parametrize("text", ["司机室，灭火器缺失", "Cab structure cracked", "Hydraulic components"])
def test_a_finding_that_opens_with_a_section_stays_whole(matcher, text):
    assert matcher.split(text) == [text]


@pytest.mark.parametrize("text", ["Track OK", "轨道 OK", "轨道（正常）"])
def test_a_section_that_passed_is_no_defect(matcher, text):
    assert not matcher.match(text).is_defect
