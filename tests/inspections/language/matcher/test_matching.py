import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import data_file, shipped_catalogue
from inspections.language.matcher.matching import Match
from inspections.language.matcher.tokens import spelt_out

ITEMS = shipped_catalogue().items
UNPLACED = Match("", "", is_defect=True, rectified=False)


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("大车行程限位失效", "long_travel_limit"),
        ("大车制动器失效", "long_travel_brake"),
        ("Bridge brake worn", "long_travel_brake"),
        ("Brake on the trolley drags", "trolley_brake"),
        ("制动器磨损", "brake"),
        ("轨道端部止挡开焊", "end_stops"),
        ("大车轨道压板松动", "rail_fastenings"),
        ("司机室门联锁失效", "interlocks"),
        ("司机室连接螺栓松动", "cab_fixing"),
        ("主梁连接螺栓松动", "structural_bolts"),
        ("减速器漏油", "gearbox"),
        ("液压站渗油", "hydraulic_leak"),
        ("钢丝绳合格证缺失", "certificates"),
        ("手电门按钮标识不清", "pendant"),
        ("制动器旁的联轴器裂了", "couplings"),
        ("Cable rubbing on the brake", "brake"),
        ("Rope rubbing on the brake", "wire_rope"),
        ("Crack in girder near the buffer", "main_girder"),
        ("鋼絲繩斷絲", "wire_rope"),
        ("ＨＯＯＫ　ＬＡＴＣＨ　ＭＩＳＳＩＮＧ", "hook_latch"),
        ("无 零 位 保 护", "zero_position_protection"),
        ("大车运行至端部不能自动断电", "long_travel_limit"),
        ("除制动器外未见异常", "brake"),
        ("Emergancy stop broken", "emergency_stop"),
        ("wire rpoe kinked", "wire_rope"),
        ("Limit swich faulty", "travel_limit"),
        ("Ropeguide broken", "rope_guide"),
    ],
)
def test_a_finding_goes_to_the_part_that_it_is_about(matcher, text, item):
    assert matcher.match(text) == Match(ITEMS[item].attribute, item, is_defect=True, rectified=False)


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("急停无法切断起升制动器", "emergency_stop"),
        ("Pendant has no e-stop", "emergency_stop"),
        ("起重量限制器限位开关损坏", "load_limiter"),
        ("超载不断电", "load_limiter"),
        ("力矩限制器行程开关损坏", "moment_limiter"),
        ("LMI angle sensor faulty", "moment_limiter"),
        ("防坠安全器制动距离超标", "anti_fall"),
        ("大车防风制动器失效", "wind_lock"),
        ("Storm anchor interlock bypassed", "wind_lock"),
    ],
)
def test_a_major_hazard_is_not_lost_to_one_of_its_own_parts(matcher, text, item):
    assert ITEMS[item].major_hazard
    assert [matcher.match(piece).item for piece in matcher.split(text)] == [item]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_an_items_name_as_a_checklist_heading_is_that_item(matcher, language):
    for item in ITEMS.values():
        for section in ("", item.attribute):
            for heading in (item.name(language), f"3. {item.name(language).upper()}"):
                assert matcher.match(heading, attribute=section, stated=True)[:2] == (item.attribute, item.key)


def test_each_item_is_found_by_its_own_names_and_synonyms(matcher):
    missed = [
        word for item in ITEMS.values() for word in item.words if matcher.match(word, stated=True).item != item.key
    ]
    assert missed == []


@pytest.mark.parametrize(
    "text",
    [
        *("", "无", "—", "/", "未见异常", "主梁无裂纹、变形", "未见钢丝绳断丝", "缺陷：无", "吊钩无严重磨损"),
        *("吊钩磨损在允许范围内", "接地电阻2Ω，合格", "None", "Defects: none", "N/A", "No rope damage"),
        *("No cracks, wear or rust in girder", "No loose bolts", "Walkway clear", "Brakes OK"),
        *("接地电阻小于4Ω，符合", "磨损未超过5%", "配有灭火器", "不存在啃轨现象", "焊缝未裂", "无需整改"),
        *("无液压系统，此项不适用", "No outstanding defects", "Rope wear does not exceed limit"),
    ],
)
def test_plain_good_news_is_no_defect(matcher, text):
    assert not matcher.match(text).is_defect


@pytest.mark.parametrize(
    "text",
    [
        *(
            "无零位保护",
            "无漏电保护",
            "无故障记录",
            "不合格",
            "制动器不正常",
            "未见检验报告",
            "灭火器：无",
            "制动器应完好",
        ),
        *("漏电保护器不跳闸", "电铃无响声", "急停后接触器不断开", "钢丝绳无断丝，但磨损严重", "钢丝绳起疙瘩、吊钩正常"),
        *("钢丝绳，其余正常", "制动器正常，就是有点飘", "紧固螺栓", "×", "??", "No hook latch", "Extinguisher: none"),
        *("No wear indicator", "Oil present on brake", "Clear the walkway", "Brake barely working", "Brake no good"),
        *("Striker not hitting limit switch", "Brake OK?", "Hoist works backwards", "Ticking sound from gearbox"),
        *("接地电阻12Ω，电缆完好", "接地电阻大于10Ω，其余合格", "除吊钩外均正常", "灭火器，无", "司机室装有电炉"),
        *("门打开时仍可正常运行", "No leak test", "No horn - damaged", "Certificate N/A", "No anti-corrosion paint"),
    ],
)
def test_anything_short_of_plain_good_news_is_a_defect(matcher, text):
    assert matcher.match(text).is_defect


def test_no_item_is_sound_when_it_is_missing_or_damaged(matcher):
    templates = ["无{0}", "未见{0}", "{0}损坏", "{0}不合格", "No {1}", "{1} not OK", "{1} damaged"]
    texts = [
        form.format(item.name_zh, item.name_en)
        for item in ITEMS.values()
        if not item.symptoms and not item.combines
        for form in templates
    ]
    assert [text for text in texts if not matcher.match(text).is_defect] == ["无司机室"]  # worked from the floor


@pytest.mark.parametrize(
    ("text", "rectified"),
    [
        ("缓冲器缺失（已整改）", True),
        ("钢丝绳已更换", True),
        ("Latch missing - replaced", True),
        ("Brake worn, has been replaced", True),
        ("缓冲器缺失，未整改", False),
        ("缓冲器缺失，未整改到位", False),
        ("缓冲器缺失，要求现场整改", False),
        ("制动器已调整，但仍溜钩", False),
        ("Rope to be replaced", False),
        ("Brake not yet repaired", False),
        ("Brake badly adjusted", False),
        ("Fuse replaced with wire", False),
        ("Fixed ladder corroded", False),
        ("Replaced worn rope", True),
        ("制动器磨损，已更换，未见异常", True),
        ("制动器磨损，未完全整改到位", False),
        ("制动器磨损，部分已整改", False),
        ("制动器磨损，已整改：否", False),
        ("制动器磨损，已整改，复检不合格", False),
        ("制动器磨损，整改完成后方可使用", False),
        ("Brake worn, rectified: no", False),
        ("Brake worn, none replaced", False),
    ],
)
def test_a_rectified_defect_is_still_a_defect(matcher, text, rectified):
    assert matcher.match(text)[2:4] == (True, rectified)


@pytest.mark.parametrize("text", ["V32", "详见附页", "螺栓松动", "视频监控无图像", "Kitchen lighting inadequate"])
def test_what_cannot_be_placed_stays_a_defect(matcher, text):
    assert matcher.match(text) == UNPLACED


@pytest.mark.parametrize("text", ["Table broken", "House damaged"])
def test_a_short_word_is_not_respelt_as_a_part(matcher, text):
    assert matcher.match(text) == UNPLACED


def test_dashes_separate_findings(matcher):
    assert matcher.split("no manual - cab glass broken - replaced") == ["no manual", "cab glass broken - replaced"]


def test_a_section_places_vague_words_but_not_another_attributes_part(matcher):
    assert matcher.match("螺栓松动", attribute="structure")[:2] == ("structure", "structural_bolts")
    assert matcher.match("损坏", attribute="cab")[:2] == ("cab", "")
    assert matcher.match("照明不亮", attribute="cab")[:2] == ("cab", "")
    assert matcher.match("急停开关", attribute="electrical", stated=True)[:2] == ("safety_devices", "emergency_stop")
    assert matcher.match("大车制动器", attribute="components", stated=True)[:2] == (
        "safety_devices",
        "long_travel_brake",
    )


@pytest.mark.parametrize(
    ("clause", "place"),
    [
        ("B7.6", ("electrical", "zero_position_protection")),
        ("b9.1.2", ("safety_devices", "brake")),
        ("B9.10", ("safety_devices", "")),
        ("B9.7", ("safety_devices", "")),
        ("B10", ("operation_test", "")),
        ("C3.8.2", ("components", "")),
        ("C3.11", ("", "")),
        ("C3.1", ("", "")),
        ("5.1", ("", "")),
        ("3", ("", "")),
    ],
)
def test_a_clause_alone_places_only_what_is_unambiguous(matcher, clause, place):
    assert matcher.match("", clause=clause)[:3] == (*place, True)


def test_a_stated_item_is_a_defect_whatever_its_wording(matcher):
    assert matcher.match("液压回路无漏油", stated=True)[:3] == ("hydraulic", "hydraulic_leak", True)


def test_a_remark_narrows_a_stated_item_within_its_attribute(matcher):
    assert matcher.match("制动器", note="大车侧失效，已整改", stated=True)[:4] == (
        "safety_devices",
        "long_travel_brake",
        True,
        True,
    )
    assert matcher.match("灭火器、绝缘地板", note="未铺绝缘垫", stated=True).item == "cab_floor"
    assert matcher.match("钢丝绳", note="与主梁摩擦", stated=True).item == "wire_rope"
    assert matcher.match("其他", note="电铃不响", stated=True).item == "signals"


def test_suggestions_survive_misspelling(matcher):
    assert "cab_extinguisher" in [item.key for item in matcher.suggest("extingusher empty")]
    assert "buffers" in [item.key for item in matcher.suggest("缓充器掉了")]
    assert matcher.suggest("V32") == matcher.suggest("a") == matcher.suggest("12") == []


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("brkae", "brake"),
        ("bufer", "buffer"),
        ("gearrbox", "gearbox"),
        ("anemomiter", "anemometer"),
        ("table", "table"),
        ("butter", "butter"),
        ("contractor", "contractor"),
        ("satisfactroy", "satisfactroy"),  # a guess never makes good news
    ],
)
def test_a_slip_is_corrected_unless_it_may_be_another_word(matcher, typed, read_as):
    assert [word.spelling for word in matcher.words(typed)] == [read_as]


def test_another_trades_findings_stay_whole_and_unplaced(matcher, shared):
    with (shared / "data/inspections/toronto_2011.csv").open(encoding="utf-8", newline="") as file:
        texts = {row["Infraction Details"].strip() for row in csv.DictReader(file)} - {""}
    assert [text for text in texts if (matcher.split(text), matcher.match(text)) != ([text], UNPLACED)] == []


_WORDS = [
    *(word for item in ITEMS.values() for word in item.words),
    *(word for listing in data_file("words").values() for word in spelt_out(listing)),
]
_PIECES = (
    st.sampled_from(_WORDS)
    | st.sampled_from([*" ，、;.()（）\n:", "1.", "2.", " and ", "大车", "无", "no "])
    | st.text(max_size=3)
)
_TEXTS = st.lists(_PIECES, max_size=14).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(_TEXTS, _TEXTS, st.sampled_from(["", *ATTRIBUTES]), st.booleans())
def test_any_text_gives_a_consistent_answer(matcher, text, note, hint, stated):
    matcher.suggest(text)
    for piece in [text, *matcher.split(text)]:
        match = matcher.match(piece, note=note, attribute=hint, stated=stated)
        assert not match.item or ITEMS[match.item].attribute == match.attribute
        assert match.is_defect or not (stated or match.rectified)
