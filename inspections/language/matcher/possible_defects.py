"""Whether any text of a sheet, such as a remark, a title or a name, may report a defect.

In a cell of findings, everything is a defect unless it is plainly good news. Elsewhere most text is about something
else, so there it takes a crane's part or a word of harm to raise a concern.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from inspections.language.catalogue import Rank, data_file
from inspections.language.matcher.judging import DENIALS, GOOD_NEWS, unknown_weight, words_at_fault
from inspections.language.matcher.lexicon import Role, Thing, Word
from inspections.language.matcher.matching import Matcher
from inspections.language.matcher.tokens import spelt_out, units
from inspections.tabular.text import simplified

MOST_UNKNOWN_BESIDE_FAILURE = 2

_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.COMPARISON, Role.DEGREE, Role.NOTHING, *DENIALS})
_UNEXPLAINED = frozenset({Role.UNKNOWN, Role.DOUBT, Role.DAMAGE, Role.FAILURE, Role.CONTRAST})
_NOT_IN_A_NAME = frozenset({Role.CONTRAST, Role.DOUBT, Role.LOCATIVE, *DENIALS})
_IN_A_TOPIC = frozenset(
    {Role.NAME, Role.DAMAGE, Role.FILLER, Role.CONJUNCTION, Role.APPARATUS, Role.PREPOSITION, Role.UNKNOWN}
)
_STATE_OF_HARM = re.compile("(ed|en|orn|ent|missing|loose|faulty|defective|stuck)$|缺失|失效|失灵|损坏|过期|超标|脱落")
_REMEDIES = frozenset({Role.REMEDY, Role.RECTIFICATION})
_NUMBER_SIGN = re.compile(
    r"(?<=[a-z.])[\s_]+no\b\.?(?=\s*($|[\d:：/(（\u3400-\u9fff]))|\bno\.(?= ?(\d|of))", re.IGNORECASE
)
ABOUT_THE_PAPER = re.compile(
    "本(报告|通知|记录|证书|意见|表|台账|页|单)|涂改|一式[两二三四]|异议"
    r"|\bthis (report|certificate|notice|form|record|register|document|sheet|checklist|page)"
)
# The end of the name of a firm, a place, a crane or a paper: 某液压机械厂, "Wire rope inspection record".
_NAME_END = re.compile(
    r"(公司|厂|矿|车间|[院所站局队科处]|中心|集团|部|工段|班组|仓库|码头|工地|项目|[路街道]\d+号|起重机械?|升降机|平台|葫芦|设备|操[作纵]"
    r"|[表单书册]|台账|记录|报告|汇总|明细|一览|规[则程范]"
    r"|\b(ltd|limited|inc|llc|plc|gmbh|co|corp|company|services?|works|group|dept|department|shop|bay|yard|street|road"
    r"|cranes?|hoist|lift|reports?|records?|register|log|checklist|sheet|form|summary|ledger|schedule"
    r"|examinations?|inspections?|equipment|operated|controlled))[\W\d]*(\(.{0,30}\))?[\W\d年度月]*$"
)


class Kind(IntEnum):
    FAINT = 1  # a part's bare name or measurement, or unknown words about a paper: 接地电阻12Ω
    REMEDY = 2  # a part is to be mended, or has been: 更换钢丝绳
    UNSURE = 3  # a part, and words that are not known: 起升制动器欠可靠
    HARM = 4  # harm, but no part: 磨损严重
    DEFECT = 5  # a part and its harm: 压板松动


class Concern(NamedTuple):
    """`attribute` and `item` are keys, or "". `harms` are its words of harm, `simplified`."""

    kind: Kind
    text: str
    attribute: str
    item: str
    harms: frozenset[str]


class ConcernFinder:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._general = {units(word) for word in spelt_out(data_file("concerns")["general"])}

    def concerns(self, text: str) -> tuple[Concern, ...]:
        text = _NUMBER_SIGN.sub(" #", text)
        words = self._matcher.words(text)
        if not any(word.thing or word.role in (Role.DAMAGE, Role.FAILURE) for word in words):
            return ()
        about_the_paper = bool(ABOUT_THE_PAPER.search(simplified(text)))
        found = (self._concern(piece, about_the_paper) for piece in self._matcher.split(text))
        return tuple(filter(None, found))

    def harms(self, text: str) -> frozenset[str]:
        return frozenset(
            simplified(text[word.start : word.end]) for word in self._harms(text, self._matcher.words(text))
        )

    def is_good_news(self, text: str) -> bool:
        """Whether it says that all is well, with every word known."""
        words = self._matcher.words(text)
        roles = {word.role for word in words}
        is_plain = roles.isdisjoint({Role.UNKNOWN, Role.EXEMPTION, Role.NUMBER})
        return is_plain and not roles.isdisjoint({Role.SOUNDNESS, Role.DAMAGE}) and words_at_fault(words) is None

    def is_topic(self, text: str) -> bool:
        """Whether it only names a part and a harm, as an item of a checklist may: 液压回路漏油, "Rope wear"."""
        words = self._matcher.words(text)
        harms = [text[word.start : word.end].lower() for word in words if word.role is Role.DAMAGE]
        is_bare = {word.role for word in words} <= _IN_A_TOPIC and unknown_weight(words) <= 1
        return is_bare and not text.endswith("了") and not any(map(_STATE_OF_HARM.search, harms))

    def _concern(self, text: str, about_the_paper: bool) -> Concern | None:
        if not (kind := self._kind(text, about_the_paper)):
            return None
        match = self._matcher.match(text, stated=kind < Kind.HARM)
        return Concern(kind, text, match.attribute, match.item, self.harms(text))

    def _kind(self, text: str, about_the_paper: bool) -> Kind | None:
        words = self._matcher.words(text)
        things = [word.thing for word in words if word.thing and not (about_the_paper and _is_paper(word.thing))]
        has_part, roles = any(map(_is_part, things)), {word.role for word in words}
        at_fault = words_at_fault(words)
        if at_fault is None:
            return Kind.UNSURE if has_part and _hedges_good_news(words) else None
        harms = self._harms(text, at_fault)
        is_name = (bool(_NAME_END.search(simplified(text))) or _ends_with_a_crane(words)) and roles.isdisjoint(
            _NOT_IN_A_NAME
        )
        is_name &= not (has_part and Role.PREPOSITION in roles and not any(map(_is_paper, things)))
        is_name &= not any(word.thing and _is_part(word.thing) and after in harms for word, after in pairwise(words))
        if is_name and not any(_is_whole_word(word) or word is words[0] for word in harms):
            return None
        if harms and (has_part or _is_short_statement(words, things)):
            return Kind.DEFECT
        named = [word for word in harms if word.role in (Role.DAMAGE, Role.FAILURE) and _is_whole_word(word)]
        is_terse = unknown_weight(words) <= MOST_UNKNOWN_BESIDE_FAILURE
        if not (about_the_paper or is_name) and any(word.role is Role.DAMAGE or is_terse for word in named):
            return Kind.HARM
        if has_part and roles & _REMEDIES:
            return Kind.REMEDY
        if has_part and roles & {Role.PREPOSITION, *_UNEXPLAINED}:
            return Kind.UNSURE
        has_item = any(thing.rank > Rank.DETAIL for thing in things)
        return Kind.FAINT if has_part or (has_item and roles & {Role.NUMBER, *_UNEXPLAINED}) else None

    def _harms(self, text: str, words: Sequence[Word]) -> list[Word]:
        """Without the words that any sheet about defects has: 问题, "findings"."""
        harms = (
            word for word in words if word.role in _HARM or (word.role is Role.DOUBT and text[word.start] in "未不没")
        )
        of_parts = [after for word, after in pairwise(words) if word.thing and _is_part(word.thing)]
        return [
            word
            for word in harms
            if units(said := text[word.start : word.end]) not in self._general
            or (word in of_parts and _STATE_OF_HARM.search(said.lower()))  # "brake failed"
        ]


def _is_short_statement(words: Sequence[Word], things: Sequence[Thing]) -> bool:
    """Papers, motions and details are named in any sheet's small print, so they count only beside few other words."""
    named = [
        thing for thing in things if thing.key != "crane" and (thing.attribute or thing.rank or not thing.everyday)
    ]
    is_item = any(thing.rank > Rank.DETAIL or not _is_paper(thing) for thing in named)
    return bool(named) and unknown_weight(words) <= (6 if is_item else 2)


def _ends_with_a_crane(words: Sequence[Word]) -> bool:
    return bool(words) and words[-1].thing is not None and words[-1].thing.key == "crane"


def _is_paper(thing: Thing) -> bool:
    return thing.attribute == "documents"


def _is_part(thing: Thing) -> bool:
    return not _is_paper(thing) and (thing.rank > Rank.DETAIL or bool(thing.item))


def _is_whole_word(word: Word) -> bool:
    """One Chinese character such as 松 or 少 is as often part of a name."""
    return word.end - word.start > 1 or word.role in DENIALS or word.thing is not None


def _hedges_good_news(words: Sequence[Word]) -> bool:
    """An unknown word just before the good news may deny it: 欠可靠."""
    return any(before.role is Role.UNKNOWN and word.role in GOOD_NEWS for before, word in pairwise(words))
