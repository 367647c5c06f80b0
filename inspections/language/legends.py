"""What a sheet itself says that its marks mean: in a legend such as "△表示需整改", or in its headings."""

import re
from collections.abc import Iterable

from inspections.language.vocabulary import Vocabulary
from inspections.tabular.text import alphanumeric, bare_word, caseless, simplified

_MARK = r"""["“'‘(]?(?P<mark>n/?[ait]|yes|no|ok|ng|空白|空格|blank|[a-z\d是否有无]|[^\w\s"“”'‘’(),;:、。.=])["”'’)]?"""
_MARK_FIRST = re.compile(rf"(?<![a-z\d./-]){_MARK}\s*(?:表示|代表|为|=|:|[-—–]+|\bmeans\b|\bindicates\b)\s*")
_SIGN_FIRST = re.compile(r"(?<![a-z\d])([√✓×✗○●△▲/])(?=\w)")
_REDEFINED = re.compile(r"(?<![\w/.])([a-z\d](?= ?= ?[^\W\d])|[△▽](?=[\"”]? ?[=:]? ?[^\W\d]))")
_BOX = re.compile("[□☐]")
_MARK_LAST = re.compile(rf"(?P<meaning>\w+?)[的则请]*[打划画填][上写]?{_MARK}(?![a-z\d])")
_END = re.compile(r"[,;:、。.)]|\s{2}")
_DEFECT = re.compile(
    "(?:存在|发现|有|需要?|待|限期|一般|严重|重大)?(?:整改|问题|缺陷|隐患|故障|维?修理?)项?"
    r"|(?:(?:needs?|requires?|minor|major|serious) )?(?:repair|attention|defect|deficiency)"
    "(?: (?:needed|required|found))?"
)
_ASKS_IF_SOUND = re.compile(
    "(?<!不)(合格|符合|正常|完好)(与否|要求)?$|(?<!not)(?<!non)(?<!ho)(ok|pass(ed)?|compliant|working|intact|(?<!in)secure)$"
    "|(?<!not)(?<!un)(safe|fit)(to|for)(operate|use|service)$"
)
_ASKS_IF_FAULTY = re.compile(
    "(?<!合格)(?<!符合)(?<!正常)(缺陷|问题|隐患|故障|异常|不合格|不符合)$|(defect(s|ive)?|fault[sy]?|(?<!pass)(?<!or)fail(ed|ure)?)$"
    "|(?<!no)(?<!not)(?<!un)(damaged?|leak(s|ing)|crack(s|ed)|broken(wires)?|worn|loose|missing)$"
)
_TURNS_ROUND = re.compile("(?<!有)[无未]|^no|without|free|(check|inspect|examine)(e?d)?.*for")
_YES, _NO = ("是", "有", "y", "yes", "true"), ("否", "无", "n", "no", "false")


def legend_in(lines: Iterable[str], vocabulary: Vocabulary) -> dict[str, str]:
    """The reading of each mark that these titles and remarks explain. A blank is the mark "".

    A letter, digit or triangle that is explained in unknown words (F = Fair) has the reading "".
    """
    legend: dict[str, str] = {}
    for line in lines:
        line = simplified(caseless(line[:500]))
        _, *parts = _MARK_FIRST.split(line)
        if len(signs := _SIGN_FIRST.split(line)[1:]) > max(len(parts), 2) and not _BOX.search(line):
            parts = signs
        explained = [(mark, _END.split(rest)[0]) for mark, rest in zip(parts[::2], parts[1::2], strict=True)]
        legend |= {mark: "" for mark in _REDEFINED.findall(line) if mark not in legend}
        for mark, meaning in explained + [(match["mark"], match["meaning"]) for match in _MARK_LAST.finditer(line)]:
            if reading := _reading(meaning.strip("\"“”'‘’ "), vocabulary):
                legend["" if mark in ("空白", "空格", "blank") else bare_word(mark)] = reading
    return legend


def yes_and_no(headings: Iterable[str]) -> dict[str, str]:
    """What yes and no mean, if all headings agree: yes passes under 轨道是否合格, and fails under "Track defect"."""
    names = [alphanumeric(simplified(heading)) for heading in headings]
    for asks, yes, no in ((_ASKS_IF_SOUND, "pass", "fail"), (_ASKS_IF_FAULTY, "fail", "pass")):
        if names and all(asks.search(name) and not _TURNS_ROUND.search(name) for name in names):
            return dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no)
    return {}


def _reading(meaning: str, vocabulary: Vocabulary) -> str:
    if len(meaning) < 2:
        return ""
    if _DEFECT.fullmatch(meaning):
        return "fail"
    return vocabulary.result(meaning).reading if vocabulary.is_state(meaning) else ""
