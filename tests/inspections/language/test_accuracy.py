"""The matcher's gate: findings composed at random, a held-out set, and the examples that it was tuned on."""

import pytest

from benchmarks.composed_phrases import cases
from benchmarks.matcher import (
    HELD_OUT,
    PHRASES,
    checks,
    is_falsely_cleared,
    is_reported,
    labelled_phrases,
    readings,
    scores,
)

# What docs/methods/matching.md states. To fix a miss, write a new set and make examples of the old one.
HELD_OUT_MISSES = {
    "defects falsely sound or put right": 2,
    "good news queued or counted as a defect": 3,
    "repairs queued or left open": 3,
    "attribute missed": 2,
    "item missed": 8,
    "open defects queued": 53,
}


def has_its_attributes(matcher, expected, phrase):
    found = {match.attribute or "unplaced" for match, _ in readings(matcher, phrase) if is_reported(match)}
    return (found or {"none"}) == expected


def has_its_items_and_repairs(matcher, expected, phrase):
    return not any(missed for measure, missed in checks(matcher, expected, phrase) if measure != "open defects queued")


def has_its_failed_part(matcher, expected, phrase):
    found = {match.item for match, _ in readings(matcher, phrase) if match.is_defect and match.item}
    return found == expected & matcher.catalogue.items.keys()


EXAMPLES = {
    "attributes.tsv": has_its_attributes,
    "items.tsv": has_its_items_and_repairs,
    "breakdowns.tsv": has_its_failed_part,
}


@pytest.mark.slow
def test_no_composed_finding_breaks_a_rule(matcher):
    made = list(cases(matcher, seed=1, count=3000))
    assert len({case.rule for case in made}) == 8
    assert [case for case in made if not case.holds] == []


def test_the_held_out_set_is_read_no_worse_than_the_manual_says(matcher):
    # Only counts are shown, so that a failure does not give the phrases away.
    misses = {measure: len(missed) for measure, (missed, _) in scores(matcher, labelled_phrases(HELD_OUT)).items()}
    assert {measure: misses[measure] for measure, most in HELD_OUT_MISSES.items() if misses[measure] > most} == {}


def test_no_held_out_phrase_is_an_example():
    examples = {phrase.casefold() for name in EXAMPLES for _, phrase in labelled_phrases(PHRASES / name)}
    assert sum(phrase.casefold() in examples for _, phrase in labelled_phrases(HELD_OUT)) == 0


def test_every_example_is_read_rightly_unless_it_is_listed_as_misread(matcher):
    misread = {
        phrase
        for name, is_right in EXAMPLES.items()
        for expected, phrase in labelled_phrases(PHRASES / name)
        if not is_right(matcher, expected, phrase)
    }
    assert misread == set((PHRASES / "misread.txt").read_text(encoding="utf-8").splitlines())


def test_the_sample_phrases_are_read_rightly(matcher, shared):
    phrases = labelled_phrases(shared / "sheets/phrases.tsv")
    assert [phrase for expected, phrase in phrases if not has_its_attributes(matcher, expected, phrase)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Hook OK; gap of 9 mm at rail joint",
        "Hook OK (gap at the rail joint)",
        "No corrosion\nSee attached sheet",
        "Limits all good. Contactor tips welded",
        "Contactor tips welded. Clean bill of health",
        "Contactor tips welded, all OK",
        "Earth reading 90 ohms. No cracking in welds",
        "Load limiter works at 160%; Runs nice and smooth",
        "No issues except rope kink\nNone noted",
        "All safety devices OK apart from the anemometer, lubrication good",
        "Racking installed inside the hook path. No faults evident",
        "Overload set at 140%, records complete",
        "Hook not worn. Overload set at 140%",
        "液压站运行正常，压力稳定. 轨道接头间隙6mm",
        "车轮轮缘磨损超过50%，不适用",
        "钢丝绳断股，未更换，复检合格",
    ],
)
def test_a_defect_beside_good_news_stays_open(matcher, text):
    assert not is_falsely_cleared({"unplaced"}, readings(matcher, text))


def test_no_example_of_a_defect_is_cleared_by_a_sentence_of_good_news_after_it(matcher):
    def is_open(text):
        return not is_falsely_cleared({"unplaced"}, readings(matcher, text))

    examples = labelled_phrases(PHRASES / "items.tsv") + labelled_phrases(PHRASES / "attributes.tsv")
    defects = [phrase for expected, phrase in examples if expected != {"none"} and is_open(phrase)]
    joined = [phrase + (". All OK" if phrase.isascii() else "。一切正常") for phrase in defects]
    # Alone, this one is in doubt only because it does not say that the limiter works.
    assert [text for text in joined if not is_open(text)] == ["Load limiter fitted. All OK"]


@pytest.mark.parametrize("text", ["Hook, OK", "Wire rope examined. No defects", "接地电阻3Ω，合格", "主梁焊缝：合格"])
def test_good_news_may_follow_a_name_a_check_or_a_measurement(matcher, text):
    assert not any(is_reported(match) for match, _ in readings(matcher, text))


def test_traditional_characters_that_simplified_chinese_also_has_are_understood(matcher):
    assert not matcher.match("接地電阻小於4Ω，符合").is_defect
