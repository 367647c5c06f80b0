"""Findings made at random from a seed, whose meaning is known from how each was made.

    python -m benchmarks.composed_phrases [--seed 1] [--count 10000]

Each rule allows no exception, and a new seed gives new findings, so there is no score to tune the matcher to.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from opencc import OpenCC

from benchmarks.matcher import FIXED, PHRASES, Labelled, is_falsely_cleared, is_reported, labelled_phrases, readings
from inspections.language.catalogue import shipped_catalogue
from inspections.language.matcher.lexicon import Role
from inspections.language.matcher.matching import Match, Matcher


class Wording(NamedTuple):
    """Each field is a list parted by "|". In a frame, {0} is a part, {1} its harm, {2} praise and {3} another part."""

    harms: str
    praise: str
    open: str
    sound: str
    repaired: str
    praise_taken_back: str
    repair_taken_back: str


CHINESE = Wording(
    harms="损坏|开裂|变形|严重磨损|松动|破损|老化",
    praise="正常|完好|合格|符合要求",
    open="{0}{1}|{0}不{2}|{0}并非{2}|{0}是否{2}|{0}应{2}|{0}勉强{2}|{0}有时{2}|{0}原先{2}|{0}未必{2}|{0}{2}？"
    "|{0}{1}，未更换|{0}{1}，待更换|{0}{1}，拟更换|{0}{1}，尚未整改完成|{0}{1}，正在整改|{0}{1}，整改不到位"
    "|{0}{1}，已通知更换|{0}{1}，已更换{3}|{0}{1}，其余{2}|{0}{1}，不影响使用|{0}已更换，仍{1}"
    "|{0}{2}，但{1}|{0}{1}但{2}|{0}，其余{2}|{0}{1}，部分已更换"
    "|{0}{1}，{3}{2}|{3}{2}，{0}{1}|{3}{2} {0}{1}|{3}无{1}，{0}{1}|除{0}外均{2}|{3}已更换，{0}{1}"
    "|{0}{1}；{3}{1}，已更换",
    sound="{0}{2}|{0}：{2}|{0}经检查{2}|{0}未见{1}|{0}无{1}|{0}、{3}均{2}",
    repaired="{0}{1}，已更换|{0}{1}（已整改）|{0}{1}，现已修复",
    praise_taken_back="，但有裂纹|，但已损坏|（待确认）|，偶尔失灵|，需更换",
    repair_taken_back="，仍不合格|，复查未通过|，效果不佳|，又坏了",
)
ENGLISH = Wording(
    harms="damaged|cracked|bent|worn|loose|broken",
    praise="OK|satisfactory|in good condition|serviceable",
    open="{0} {1}|{1} {0}|{0} not {2}|{0} no longer {2}|{0} hardly {2}|{0} should be {2}|{0} was once {2}|{0} {2}?"
    "|{0} partly {2}|{0} {1}, not replaced|{0} {1}, to be replaced|{0} {1}, being replaced|{0} {1}, never repaired"
    "|{0} {1}, must be replaced|{0} {1}, partly repaired|{0} {1}, {3} replaced|{0} {1}, otherwise {2}"
    "|{0} replaced, still {1}|{0} {2} but {1}|{0} {1} but {2}|{0} {1}, {3} {2}|{3} {2}, {0} {1}|{3} {2}. {0} {1}"
    "|{3} not {1}, {0} {1}|all {2} except {0}|{3} replaced, {0} {1}|{0} {1}; {3} {1}, replaced",
    sound="{0} {2}|{0}: {2}|{0} checked, {2}|{0} not {1}|{0} and {3} {2}",
    repaired="{0} {1}, replaced|{0} {1} (rectified)|{0} {1}, now repaired",
    praise_taken_back=" but cracked|, though damaged| (to be confirmed)|, fails at times|, needs replacing",
    repair_taken_back=", still faulty|, failed retest|, no better| but broke again",
)
# An item, and a name for it in each language.
PARTS = (
    ("cab_extinguisher", "灭火器", "fire extinguisher"),
    ("main_girder", "主梁", "main girder"),
    ("end_carriage", "端梁", "end carriage"),
    ("walkways", "栏杆", "handrail"),
    ("rail_fastenings", "轨道压板", "rail clips"),
    ("hook", "吊钩", "hook"),
    ("wire_rope", "钢丝绳", "wire rope"),
    ("sheaves", "滑轮", "sheave"),
    ("gearbox", "减速器", "gearbox"),
    ("pendant", "手电门", "pendant"),
    ("conductors", "滑触线", "conductor bar"),
    ("hydraulic_cylinders", "液压缸", "hydraulic cylinder"),
    ("hoist_brake", "起升制动器", "hoist brake"),
    ("trolley_limit", "小车限位", "trolley limit switch"),
    ("load_limiter", "起重量限制器", "load limiter"),
    ("emergency_stop", "急停开关", "emergency stop"),
    ("buffers", "缓冲器", "buffer"),
)
# A word that makes news good, and its opposite.
OPPOSITES = (
    ("(?<![不无未])(正常|合格|可靠|齐全|牢固|灵敏|清晰|符合)", r"不\1"),
    ("(无|未见|未发现)(?=裂纹|变形|磨损|异常|锈蚀|松动|断丝)", "有"),
    ("已(?=更换|整改|修复|调整|紧固)", "未"),
    (r"(?<!not )\b(OK|satisfactory|secure|serviceable|intact|legible|replaced|repaired|rectified)\b", r"not \1"),
)
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
RETYPINGS: tuple[Callable[[str], str], ...] = (
    str.upper,
    OpenCC("s2t").convert,
    lambda text: text.translate(_FULL_WIDTH),
    lambda text: text.replace("，", ",").replace("；", ";").replace("（", "(").replace("）", ")"),
    lambda text: f" {text}." if text.isascii() else f" {text}。",
    lambda text: text if re.search(r"1|a\)", text) else f"(1) {text}",
)


class Case(NamedTuple):
    rule: str
    text: str
    holds: bool


def cases(matcher: Matcher, seed: int, count: int) -> Iterator[Case]:
    chance, examples = random.Random(seed), labelled_phrases(PHRASES / "items.tsv")
    examples += labelled_phrases(PHRASES / "attributes.tsv")
    for _ in range(count):
        yield from _with_common_parts(matcher, chance)
        yield from _with_any_name(matcher, chance)
        yield from _changed(matcher, chance, *chance.sample(examples, 2))


def _with_common_parts(matcher: Matcher, chance: random.Random) -> Iterator[Case]:
    language, wording = chance.choice(((1, CHINESE), (2, ENGLISH)))
    part, other = chance.sample(PARTS, 2)
    words = part[language], _one_of(chance, wording.harms), _one_of(chance, wording.praise), other[language]

    text = _one_of(chance, wording.open).format(*words)
    yield Case("a defect stays open at its item", text, part[0] in _open_items(matcher, text))
    text = _one_of(chance, wording.sound).format(*words)
    yield Case("plain good news is no defect", text, not any(map(is_reported, _matches(matcher, text))))
    text = _one_of(chance, wording.repaired).format(*words)
    found = [(match.item, match.rectified) for match in _matches(matcher, text)]
    yield Case("a plain repair puts its defect right", text, found == [(part[0], True)])


def _with_any_name(matcher: Matcher, chance: random.Random) -> Iterator[Case]:
    """Any synonym in the catalogue. Many make odd findings, of which only this rule can be asked."""
    wording = chance.choice((CHINESE, ENGLISH))
    items = chance.sample(list(matcher.catalogue.items.values()), 2)
    names = [[name for name in item.synonyms if name.isascii() == (wording is ENGLISH)] for item in items]
    if all(names) and items[0].attribute != items[1].attribute:
        part, other = map(chance.choice, names)
        harm, praise = _one_of(chance, wording.harms), _one_of(chance, wording.praise)
        text = _one_of(chance, wording.open).format(part, harm, praise, other)
        yield Case("no defect is cleared", text, not is_falsely_cleared({items[0].key}, readings(matcher, text)))


def _changed(matcher: Matcher, chance: random.Random, example: Labelled, neighbour: Labelled) -> Iterator[Case]:
    """A labelled phrase, changed so that it keeps its meaning or turns to bad news."""
    expected, phrase = example
    text = chance.choice(RETYPINGS)(phrase)
    yield Case("the way of typing changes nothing", text, _matches(matcher, text) == _matches(matcher, phrase))

    if expected == {"none"} or all(label.endswith(FIXED) for label in expected):
        wording = ENGLISH if phrase.isascii() else CHINESE
        text = phrase + _one_of(chance, wording.praise_taken_back if "none" in expected else wording.repair_taken_back)
        yield Case("good news that is taken back is a defect", text, bool(_open_items(matcher, text)))
        for word, opposite in OPPOSITES:
            if (text := re.sub(word, opposite, phrase, count=1)) != phrase:
                yield Case("the opposite of good news is a defect", text, bool(_open_items(matcher, text)))
    elif neighbour[0] == {"none"} and any(_open_items(matcher, phrase)):
        text = chance.choice(("{0}\n{1}", "{1}\n{0}", "{0}; {1}", "{1}; {0}", "{0}. {1}", "{1}. {0}")).format(
            phrase, neighbour[1]
        )
        if all(word.role is not Role.EXEMPTION for word in matcher.words(neighbour[1])):  # N/A excuses an absence
            yield Case("good news in the same cell clears no defect", text, bool(_open_items(matcher, text)))


def _one_of(chance: random.Random, listing: str) -> str:
    return chance.choice(listing.split("|"))


def _matches(matcher: Matcher, text: str) -> list[Match]:
    return [reading.match for reading in readings(matcher, text)]


def _open_items(matcher: Matcher, text: str) -> set[str]:
    """With an empty string for an open defect that has no item."""
    return {match.item for match in _matches(matcher, text) if is_reported(match) and not match.rectified}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10_000, help="rounds, each of about five findings")
    options = parser.parse_args()
    made = list(cases(Matcher(shipped_catalogue()), options.seed, options.count))
    for rule, total in Counter(case.rule for case in made).items():
        broken = [case.text for case in made if case.rule == rule and not case.holds]
        print(f"{rule}: broken by {len(broken)} of {total:,}", *map(repr, dict.fromkeys(broken)), sep="\n    ")


if __name__ == "__main__":
    main()
