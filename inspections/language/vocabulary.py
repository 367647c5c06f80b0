"""What a cell's words say, by one catalogue: as a result, as a verdict, or as a possible defect."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from inspections.language.attributes import VERDICT_NAMES
from inspections.language.catalogue import data_file, shipped_catalogue
from inspections.language.marks import EITHER_WAY, TICKS, ticked, whole_number
from inspections.language.matcher.matching import Matcher
from inspections.language.matcher.possible_defects import ConcernFinder, Kind
from inspections.language.matcher.tokens import in_each_language, spelt_out
from inspections.tabular.text import bare_word, caseless

STATE_READINGS = ("pass", "fail", "not-applicable", "not-tested")
LONGEST_RESULT = 40
REMEMBERED_TEXTS = 50_000

_GRAVITY = {verdict: gravity for gravity, verdict in enumerate(VERDICT_NAMES)}
_YES_OR_NO = {"是": "yes", "y": "yes", "yes": "yes", "否": "no", "n": "no", "no": "no"}
_SAYS_FOUND = re.compile("^(发现|存在)(问题|缺陷)|^defects?found")
_CODE = re.compile(r"[A-Z]+-?\d[\dA-Z-]{3,}|\d{4}-\d\d-\d\d")
_HEDGE = re.compile("基本|大[致体]|[还尚][行可]|较|轻微|generally|quite|slight|minor|seem")
_POINTER = re.compile(
    r"[(（]?(详?见|参见|另附|see |refer to |as per )[^，,；;]*"
    r"(附[页件表录]|备注|通知|报告|清单|明细|记录|attach|report|remark|note|list|sheet)[^，,；;\s]*( \w+)?",
    re.IGNORECASE,
)
_WITH_REMARK = re.compile(
    r"(.{1,16}?)\s*(?:[(\[:,;]|\s-\s|\s(?![a-z])|(?<=[^a-z])\s|(?<=[×√✓✗]))\s*(.+?)[)\]]?", re.DOTALL
)
_MEASUREMENT = re.compile(
    r"[<>≤≥±=~]*[-+]?\d+([.,]\d+)?\s*([kmμ]?(ω|m|pa|v|a|s|g|n|ohms?)|t|%|°c?|db|lx|m/s|m/min|兆?欧|毫?米|吨|秒)?"
)
COULD_NOT_INSPECT = re.compile(
    r"^(未能?|无法)(进行|实施)?检[验查测]?(?=$|[，,（(：:])|[，,](未能?|无法)(进行|实施)?检[验查测]。?$"
    r"|^(not (inspected|examined)|unable to (inspect|examine))(?=$| ?[-–,:(])|, unable to (inspect|examine)\.?$",
    re.IGNORECASE,
)
_ABOUT_USE = re.compile(
    r"(准|停|禁|限)用|(准[予许]|允许|可以?|同意|继续|停止|暂停|禁止|限制|监[护控]|降[级载]|不得)(使用|运行|作业)|报废|封存"
    r"|\b(un)?(fit|safe|serviceable)\b|(from|to|for|out of) (service|use)|condemned|quarantined|tagged out"
    r"|\b(pass|fail)(ed)?\b|合格|\b(red|green|yellow) tag",
    re.IGNORECASE,
)


class Result(NamedTuple):
    """`reading` is one of `STATE_READINGS`, "finding", "number", "measurement", or "" for a word that is not known."""

    reading: str
    remark: str = ""


class Vocabulary:
    """Words are matched whole: 不合格 contains 合格."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.catalogue = matcher, matcher.catalogue
        self._finder = ConcernFinder(matcher)
        self._readings = {key: reading for reading in STATE_READINGS for key in listed_words(reading)}
        self._readings[""] = "not-tested"
        self._item_names = {
            bare_word(name) for item in self.catalogue.items.values() for name in (item.name_zh, item.name_en)
        }
        self.concerns = lru_cache(REMEMBERED_TEXTS)(self._finder.concerns)
        self.harms = lru_cache(REMEMBERED_TEXTS)(self._finder.harms)
        self.is_topic = self._finder.is_topic
        self._as_a_word = lru_cache(REMEMBERED_TEXTS)(self._read_word)
        self.gravity = lru_cache(REMEMBERED_TEXTS)(self._gravity)

    def result(self, text: str) -> Result:
        word = self._as_a_word(text)
        return Result("finding", text) if not word.reading and self.tells_of_defect(text) else word

    def is_result(self, text: str) -> bool:
        """Whether it is a word that only a result would be: 发现问题 and "Defects found" are headings too."""
        if len(text) > LONGEST_RESULT or self._as_a_word(text).reading not in ("pass", "fail"):
            return False
        return not _SAYS_FOUND.search(bare_word(text))

    def is_state(self, text: str) -> bool:
        """Whether it is a word for one of the four states."""
        return 0 < len(text) <= LONGEST_RESULT and self._as_a_word(text).reading in STATE_READINGS

    def says_untested(self, text: str) -> bool:
        return self.is_state(text) and not self.is_result(text)

    def may_be_verdict(self, text: str) -> bool:
        return self.is_result(text) or self.gravity(text) >= 0

    def sounds_like_verdict(self, text: str) -> bool:
        """Whether it is a verdict, or says in other words whether a crane may be used: 监护使用, "Unfit"."""
        return self.gravity(text) >= 0 or (len(text) <= LONGEST_RESULT and bool(_ABOUT_USE.search(text)))

    def is_choice(self, heading: str) -> bool:
        return bool(self._side(heading))

    def are_choices(self, headings: Iterable[str]) -> bool:
        """Whether these could head the boxes of one result: Pass and Fail or Yes and No, and perhaps N/A."""
        sides = set(map(self._side, headings))
        return "" not in sides and ({"pass", "fail"} <= sides or {"yes", "no"} <= sides)

    def says_nothing_found(self, text: str) -> bool:
        if len(text) > LONGEST_RESULT or (text[:1].isdigit() and len(text) > 4):  # most often a numbered list
            return False
        key = bare_word(text)
        return not key or key in listed_words("nothing") or self._word(text) in ("pass", "not-applicable")

    def says_put_right(self, status: str, answers_heading: bool = False) -> bool:
        """Whether a status or re-check says that the defect is put right.

        With `answers_heading`, such as 是否整改, a yes will do.
        """
        key = bare_word(ticked(status))
        if answers_heading and (_YES_OR_NO.get(key) == "yes" or key in TICKS):
            return True
        is_worded = any(map(str.isalpha, key)) and (self.gravity(status) == 0 or self.catalogue.says_rectified(status))
        return is_worded or key in listed_words("closed")

    def names_item(self, text: str) -> bool:
        return bare_word(text) in self._item_names

    def tells_of_defect(self, text: str) -> bool:
        return any(concern.kind >= Kind.HARM for concern in self.concerns(text))

    def is_good_news(self, text: str) -> bool:
        """Whether it is plainly good news: 无裂纹 or "runs smoothly", but not 基本合格."""
        return (
            bare_word(text) not in EITHER_WAY and not _HEDGE.search(caseless(text)) and self._finder.is_good_news(text)
        )

    def _gravity(self, verdict: str) -> int:
        """0 for a clean pass, more for a graver verdict, and -1 for a wording that the catalogue lacks."""
        return _GRAVITY.get(self.catalogue.verdict(ticked(verdict)), -1) if len(verdict) <= 200 else -1

    def _side(self, heading: str) -> str:
        return self.result(heading).reading if self.is_state(heading) else _YES_OR_NO.get(bare_word(heading), "")

    def _word(self, text: str) -> str:
        """The reading of a whole word. An administrator's verdicts go before the shipped results."""
        key = bare_word(text)
        if any(map(str.isalpha, key)) and key not in EITHER_WAY and (gravity := self.gravity(text)) >= 0:
            return "fail" if gravity else "pass"
        return self._readings.get(key, "")

    def _read_word(self, text: str) -> Result:
        text = ticked(text)
        if _CODE.fullmatch(text):
            return Result("")
        if whole_number(text) is not None:
            return Result("number")
        key = bare_word(text)
        if reading := self._word(text) or self._in_both_languages(text) or self._beside_its_sign(key):
            return Result(reading)
        if _MEASUREMENT.fullmatch(key):
            return Result("measurement", text)
        if (parts := _WITH_REMARK.fullmatch(caseless(text))) and (reading := self._before_remark(parts[1], parts[2])):
            return Result(reading, "" if self._word(parts[2]) else parts[2])
        return Result("")

    def _in_both_languages(self, text: str) -> str:
        """What both halves of 合格/Pass say, if they agree."""
        readings = set(map(self._word, in_each_language(text)))
        return readings.pop() if len(readings) == 1 else ""

    def _beside_its_sign(self, key: str) -> str:
        """What a word and the sign before or after it both say: 合格√, /无此项."""
        for sign, word in ((key[:1], key[1:]), (key[-1:], key[:-1])):
            if not sign.isalpha() and (reading := self._word(sign)) and reading == self._word(word):
                return reading
        return ""

    def _before_remark(self, first: str, rest: str) -> str:
        """Both 不合格(磨损) and 3.2Ω 合格 are results with a remark. A pass beside a doubt is not."""
        reading, other = self._word(first), self._word(rest)
        if _MEASUREMENT.fullmatch(bare_word(first)):
            return other
        if other:
            return reading if other == reading else ""
        if reading == "pass":
            return reading if _MEASUREMENT.fullmatch(bare_word(rest)) else ""
        return reading if len(first) > 1 or first in "×✗△" else ""


@lru_cache(maxsize=2)
def vocabulary_of(matcher: Matcher | None = None) -> Vocabulary:
    """The vocabulary of a site's catalogue, or of the shipped one if no matcher is given."""
    return Vocabulary(matcher or Matcher(shipped_catalogue()))


@cache
def listed_words(listing: str) -> frozenset[str]:
    """The keys of one list in data/results.toml."""
    return frozenset(map(bare_word, spelt_out(data_file("results")[listing])))


def points_elsewhere(text: str) -> bool:
    """Whether it only says where the findings are: 详见附页."""
    return len(text) <= LONGEST_RESULT and bool(_POINTER.fullmatch(text))
