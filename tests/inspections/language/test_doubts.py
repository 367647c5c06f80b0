import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.matcher import PHRASES, is_falsely_cleared, labelled_phrases, readings
from inspections.language.catalogue import data_file
from inspections.language.matcher.matching import Match, Reading
from inspections.language.matcher.qualifiers import NARROW_PRAISE, NARROW_REPAIRS, Doubt

GOOD_NEWS = ["制动器动作可靠", "主梁无裂纹、变形", "钢丝绳断丝，已更换", "Hook in good order", "Brake worn, replaced"]


def left_open(matcher, text):
    return [(match.item, doubt) for match, doubt in readings(matcher, text) if match.is_defect and not match.rectified]


@pytest.mark.parametrize(
    ("doubt", "texts"),
    {
        Doubt.UNKNOWN_WORDS: "制动器欠可靠|制动器谈不上可靠|据说制动器正常|制动器正常❌|Brake OK on Tuesdays",
        Doubt.HEDGED: "制动器基本正常|制动器一侧正常|制动器外观完好|制动轮上有油，制动正常|制动器无裂纹有变形"
        "|Brake seems OK|Check brake works|3 of 4 brakes OK|Brake good for 1 tonne|Brake OK at no load",
        Doubt.MEASUREMENT: "制动器间隙3mm|制动器间隙大于2mm",
        Doubt.EARLIER: "制动器上次正常|Brake replaced last year",
        Doubt.VISIT: "制动器失效，无法试验|Brake not accessible|Brake replaced but not tested",
        Doubt.UNKNOWN_REPAIR: "制动器发飘，已更换|Brake supposedly repaired",
        Doubt.PARTIAL_REPAIR: "制动器磨损，部分已整改|制动轮裂纹，已调整|制动器已调整；仍不行|制动器磨损，已更换1个"
        "|Brake adjusted. Still slips|Repaired brake cracked",
        Doubt.OTHER_PART: "制动器失效（灯泡已更换）|制动器弹簧断裂，刹车片已更换|东侧制动器失效（西制动器已修复）"
        "|Brake worn, pin replaced",
    }.items(),
)
def test_what_is_not_plainly_sound_or_put_right_stays_open_and_says_why(matcher, doubt, texts):
    found = {text: left_open(matcher, text) for text in texts.split("|")}
    assert found == {text: [("brake", doubt)] for text in found}


@pytest.mark.parametrize(
    "text",
    [
        *("上次检验问题未整改", "上次检验问题已整改", "其余未整改", "已全部整改", "无新增缺陷"),
        *("Previous defects not rectified", "Previous defects rectified", "No new defects"),
    ],
)
def test_words_about_earlier_defects_are_never_sound_or_put_right(matcher, text):
    assert left_open(matcher, text) == [("", Doubt.EARLIER)]


@pytest.mark.parametrize(
    "text", ["钢丝绳已更换，其余未整改", "钢丝绳已更换；其余未整改", "Rope replaced, rest not done"]
)
def test_one_repair_does_not_put_the_rest_right(matcher, text):
    [(_, doubt)] = left_open(matcher, text)
    assert doubt


@pytest.mark.parametrize("text", ["整改要求：1.制动器动作可靠 2.限位有效", "应保证制动器可靠，限位有效"])
def test_good_news_that_is_only_asked_for_is_none(matcher, text):
    assert {match.is_defect for match, _ in readings(matcher, text)} == {True}


@pytest.mark.parametrize(
    "text", ["制动器失效", "制动器", "制动器磨损，未整改", "钢丝绳无断丝，但磨损严重", "No hook latch"]
)
def test_a_plain_defect_is_in_no_doubt(matcher, text):
    assert [doubt for _, doubt in left_open(matcher, text)] == [Doubt.NONE]


def test_a_repair_of_another_part_does_not_move_the_finding(matcher):
    assert left_open(matcher, "照明不亮（急停已修复）") == [("lighting", Doubt.OTHER_PART)]


@pytest.mark.parametrize(
    ("note", "rectified", "doubt"),
    [("失效，已整改", True, ""), ("灯泡已更换", False, "other_part"), ("已临时修复", False, ""), ("未整改", False, "")],
)
def test_the_remark_beside_a_cross_is_held_to_the_same_rule(matcher, note, rectified, doubt):
    assert matcher.read("制动器", note=note, stated=True) == (Match("safety_devices", "brake", True, rectified), doubt)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(GOOD_NEWS), st.sampled_from(["魑", " zork "]), st.integers(0, 25))
def test_an_unknown_word_anywhere_leaves_something_open(matcher, text, word, at):
    assert not left_open(matcher, text)
    assert left_open(matcher, text[:at] + word + text[at:])


def test_the_measure_notices_each_way_of_clearing_a_defect():
    def found(item, is_defect, rectified):
        return Reading(Match("", item, is_defect, rectified), Doubt.NONE)

    assert is_falsely_cleared({"brake"}, [found("brake", False, False)])
    assert is_falsely_cleared({"brake"}, [found("brake", True, True), found("hook", True, False)])
    assert is_falsely_cleared({"brake:fixed"}, [found("brake", False, False)])
    assert not is_falsely_cleared({"brake", "hook:fixed"}, [found("brake", True, False), found("hook", True, True)])


@pytest.mark.parametrize(
    ("praise", "complaint"),
    [
        ("Horn loud", "Gearbox loud"),
        ("Gearbox quiet", "Horn quiet"),
        ("螺栓不松", "制动器不松"),
        ("灯很亮", "轮缘很亮"),
    ],
)
def test_praise_of_one_part_may_be_a_complaint_of_another(matcher, praise, complaint):
    assert not left_open(matcher, praise)
    assert [doubt for _, doubt in left_open(matcher, complaint)] == [Doubt.HEDGED]


def test_a_girder_may_be_welded_but_not_a_hook(matcher):
    assert not left_open(matcher, "主梁裂纹，已补焊")
    assert left_open(matcher, "吊钩裂纹，已补焊") == [("hook", Doubt.PARTIAL_REPAIR)]


def test_the_qualifiers_name_things_and_repairs_that_exist(matcher):
    keys = [praise.only_of | praise.never_of for praise in NARROW_PRAISE.values()]
    keys += [repair.never_for for repair in NARROW_REPAIRS.values()]
    assert set().union(*keys) <= {*matcher.catalogue.items, *data_file("parts")}
    assert [repair for repair in NARROW_REPAIRS if matcher.words(repair)[0].role != "rectification"] == []


def test_the_pieces_of_a_cell_are_split_no_further_when_they_are_read_again(matcher):
    texts = [text for _, text in labelled_phrases(PHRASES / "items.tsv")]
    assert [piece for text in texts for piece in matcher.split(text) if len(matcher.split(piece)) > 1] == []
