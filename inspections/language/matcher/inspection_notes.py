"""Words about the inspection and not about a part: what was not inspected, and what the owner must do next."""

import re
from collections.abc import Sequence

from inspections.language.catalogue import data_file
from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.qualifiers import QUALIFIERS
from inspections.language.matcher.tokens import spelt_out
from inspections.tabular.text import simplified

LONGEST_STEP = 120
AROUND_A_STEP = ",，;；。. (（"
TESTED_BY_OWNER = frozenset(spelt_out(data_file("scopes")["tested_by_owner"]))

_NOT_INSPECTED = re.compile(
    r"不具备.{0,4}条件|(无法|未能|不能|没法|不便)(进行|实施|开展|现场)?(检[验查测]|试[验车]|测[量试]|查看|进入|靠近|接近|确认|核实)"
    r"|([未没]有?(进行|实施|作|做)?(检[验查测]?|试[验车]?|测[量试]?|查|看)过?|待检[验查测]?|(?<=[检试]验)未(做|进行))(?=$|[,，;；。)）])"
    r"|[中终]止检[验查]|检[验查](中止|终止|取消)"
    r"|(\b((could |would )?not|cannot|unable to|never)|\b\w+n't)( be| been| fully| yet)? "
    r"(inspect|examin|test|check|verif|assess|access|witness|measur)(ed|ied|e|y|ible)?\b"
    r"|\bun(tested|inspected|examined|checked)\b|\bno access\b(?! (ladder|platform|step|way))"
    r"|\b(inspection|examination|visit|test) (abandoned|aborted|cancell?ed|postponed|not (done|carried out|performed))"
)
# 未做载荷试验 is the owner's failing, unless a reason is given: 因停电未做载荷试验.
_TEST_NOT_DONE = re.compile(r"(未能?|没有?)(做|作|进行)(?=[^,;。]{0,8}(试验|测试))")
_BECAUSE = re.compile("因|由于")
_OUT_OF_REACH = re.compile("access|进入|靠近|接近")
_NO_ACCESS = re.compile(r"\bno access\b|无法进入")
_EXCUSE, _CRANES_EXCUSE = (
    re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in sorted(words, key=len, reverse=True)))
    for words in (spelt_out(data_file("scopes")[name]) for name in ("excuses", "excuses_of_the_crane"))
)
_SAYS_NOTHING = frozenset(
    {Role.NAME, Role.FILLER, Role.NUMBER, Role.COMMA, Role.CONJUNCTION, Role.PREPOSITION, Role.CONSEQUENCE}
)
_STEP_WORD = "|".join(
    rf"\b{word}\b" if word.isascii() else word
    for word in sorted(spelt_out(data_file("scopes")["next_step"]), key=len, reverse=True)
)
_ONLY_STEP_WORDS = re.compile(rf"(?>{_STEP_WORD}|[\d\s,;.。、()-])*+")
_CLAUSE_START = re.compile(r"^|(?<=[,;。(])|(?<=\. )|(?<=[^\x00-\x7f] )")
_REPORTING = (
    "报验|报检|复检|复查|验收|提交|提供|报送|上报|反馈|submit|send|provide|notify|report|re-?inspect|re-?examin"
)
_REPAIR_THEN_REPORT = re.compile(
    rf"(整改|更换|修复|处理|维修).*[后并再].*({_REPORTING})|[请须需应求].*整改.*({_REPORTING}|报告)"
    rf"|({_REPORTING}).*\b(when|once|after|on)\b.*(done|complet|repair|rectif|replac|correct)"
    rf"|\b(repair|rectify|replace|correct)\b.*\b(and|then) ({_REPORTING})"
)


def says_not_inspected(text: str) -> bool:
    """Whether it says that something was not inspected: 现场不具备检验条件, "brake not tested"."""
    simple = simplified(text)
    is_explained = _TEST_NOT_DONE.search(simple) and (_BECAUSE.search(simple) or _EXCUSE.search(simple))
    return bool(is_explained or _NOT_INSPECTED.search(simple))


def without_excuses(text: str) -> str:
    """Without the reason for not inspecting, so that "not tested, no power" is no defect of the power supply."""
    return _EXCUSE.sub(" ", simplified(text))


def gives_an_excuse(text: str) -> bool:
    return bool(_EXCUSE.search(simplified(text)))


def without_not_inspected(text: str, *, of_a_part: bool) -> str:
    """Without the words which say that, or why, something was not inspected. A part out of reach may be a defect."""
    unexcused = _NO_ACCESS.sub(" ", simplified(text))
    if of_a_part and (_OUT_OF_REACH.search(unexcused) or not says_not_inspected(unexcused)):
        return text
    rest = without_excuses(_NOT_INSPECTED.sub(" ", simplified(text)))
    if _BECAUSE.search(text) and gives_an_excuse(text):
        rest = _TEST_NOT_DONE.sub(" ", rest)
    return rest if of_a_part else _CRANES_EXCUSE.sub(" ", rest)


def are_only_names(words: Sequence[Word]) -> bool:
    return all(word.role in _SAYS_NOTHING and word.spelling not in QUALIFIERS.fault for word in words)


def without_next_step(text: str) -> str:
    """Without a closing order such as 整改完成后报验, which would be misread as a repair."""
    simple = simplified(text)
    if _REPAIR_THEN_REPORT.search(simple[-LONGEST_STEP:]):
        for clause in _CLAUSE_START.finditer(simple, max(len(text) - LONGEST_STEP, 0)):
            if _ONLY_STEP_WORDS.fullmatch(step := simple[clause.start() :]) and _REPAIR_THEN_REPORT.search(step):
                return text[: clause.start()].rstrip(AROUND_A_STEP)
    return text
