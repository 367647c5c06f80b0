"""Whether an owner's words say that a defect was put right. They are read with the lexicon that reads reports."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from inspections.language.judging import explained
from inspections.language.lexicon import Role, Word
from inspections.language.marks import ticked, word_key
from inspections.language.qualifying import QUALIFIERS
from inspections.language.text import is_blank
from inspections.language.vocabulary import listed_words
from inspections.tabular.text import fold, plain
from mining.letters.models import Answer

if TYPE_CHECKING:
    from inspections.language.vocabulary import Vocabulary

# A report has no use for these, so the lexicon lacks them: work that is planned, bought, makeshift or under way.
_UNFINISHED = re.compile(
    r"[采订定外]购|[订定到缺发]货|下单|询价|招标|在途|等(待|配件|备件|厂家)|缺少?(配件|备件)|[报送返]修|上报|申请"
    r"|正在|着手|安排|联系(?!人|电话|方式)|方案|制[定订]|[^集其居对]中(?=$|[\s,;.。])|[该要得快想](换|修)"
    r"|即将|将(于|在|会|尽快)|下(次|周|个|星期|季度)|明年|年[底后前]|月底|节后|后续|稍后|择期|延期|推迟"
    r"|[时就再才](一[并起])?(更?换|维?修|处理|整改)|无法|[无不]需|无须|不[用必]|尚|暂|临时"
    r"|停用|停止使用|封存|挂牌|拆[下掉]|短接|旁路|屏蔽|监[护控](使用|运行)|观察|降[载级]|限载"
    r"|剩|余下|还[有差要需没未在]|一半|基本|初步|大致|\d\s*%|另一"
    r"|\b(order(ed|ing)|(on|back|purchase|work) order|await\w*|wait\w*|quot(e|es|ed|ation)|request\w*|sent|called"
    r"|book(ed|ing)|arrang\w+|contacted|plan(s|ning)?|ongoing|under ?way|in (progress|hand)|started|getting|be"
    r"|next|soon|tomorrow|later|shortly|asap|tb[acd]|defer\w*|postpon\w+|delay\w*|going to|to (do|follow|come)|yet"
    r"|temp|temporar\w+|interim|makeshift|for now|bypass\w*|bridged|disabled|isolated|derated|monitor(ed|ing)"
    r"|(tagged|locked) out|out of (service|use)|unable|cannot|can't|won't|couldn't|tried|attempt\w*"
    r"|remain\w*|rest|half|most(ly)?|almost|nearly|partial|only|outstanding|incomplete|unfinished|unresolved"
    r"|\w+ of (two|three|four|five|six|\d+))\b"
)
# Work whose object may be the harm itself, as in 修复主梁裂纹.
_CURE = r"修复|修补|消除|清[理除]|处理|补焊|矫正"
# In a report these ask for work. Under "What was done" they name it, as Chinese marks no tense.
_CHINESE_WORK = (
    r"整改|[更调]换|换[上新好]?|维修|修[理好整]?|[加安补重]装|装[好上]|增[设加]|补[齐充办贴配]|紧固|拧紧|固定"
    r"|调[整试校]|校[准正验]|标定|焊[接牢]?|清[洗洁]|润滑|[加注]油|加[注固]|[张粘]贴|悬挂"
    r"|[涂喷刷]漆|[喷涂][涂刷]|除锈|打磨|配[备齐置]|[铺敷]设|[设放]置|接[好通上]|恢复|完[成善]|建立|更新"
)
_ENGLISH_WORK = (
    r"done|completed?|fixed|changed|swapped|secured|added|attached|serviced|updated|straightened|bolted|earthed|grounded"
    r"|(re-?)?(fitted|installed|welded|painted|calibrated|aligned|connected|wired|sealed|marked|labell?ed|tensioned)"
    r"|reset|lubricated|provided"
)
_WORK = re.compile(rf"(?P<cure>{_CURE})|{_CHINESE_WORK}|(?<=重新)(接线|排绳|接地)|\b(?P<english>{_ENGLISH_WORK})\b")
# These add nothing to an account of work, but the lexicon lacks them or would take them for a demand.
_ASIDES = re.compile(
    r"按照?(要求|规定|标准)|重新|进行|立即|对中?|(?<=已)[将把]|新的?|厂家|上门|完毕|到位|购买|[由经]?(维保|使用)单位"
    r"|\b((with )?(a )?new( one)?|replacement|by (the |our )?(maker|manufacturer|contractor|supplier))\b"
)
_WORKERS = re.compile(r"[由经]?(维修|修理|安装|维保)(人员|工|班|单位)")
_FINISHED = re.compile(rf"已.*({_CURE}|{_CHINESE_WORK})|了|完毕|到位|[a-z]ed\b")
_NO = frozenset({"no", "n", "否", "不", "没有", "x", "×", "✗", "false"})
_YES_AND_MORE = re.compile(r"([^,;:(]+)[,;:(](.+)", re.DOTALL)
_PHRASE_END = re.compile(r"[,;。!()\n]|\.(?!\d)")
_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.COMPARISON})
_DENIAL = frozenset({Role.NEGATION, Role.UNSEEN})
_AFTERWARDS = re.compile(r"后|\b(after|then|now|again)\b")
# The lexicon's own words for work, which stand in for those that it lacks.
_CURED, _MENDED = "已消除", "已整改"
_BEFORE_WORK = QUALIFIERS.beside_repair | QUALIFIERS.side | QUALIFIERS.piece
# After finished work, so many unknown characters or words may be the name of a part.
MOST_UNKNOWN = 4


def answer_in(status: str, vocabulary: "Vocabulary") -> Answer:
    """Of the cell under "Put right?"."""
    if is_blank(status := ticked(status)):
        return Answer.BLANK
    if _is_yes(status, vocabulary):
        return Answer.PUT_RIGHT
    if (parts := _YES_AND_MORE.fullmatch(plain(status))) and _is_yes(parts[1], vocabulary):
        return Answer.PUT_RIGHT if tells_of_finished_work(parts[2], vocabulary) else Answer.UNCLEAR
    is_no = word_key(status) in _NO or says_otherwise(status, vocabulary)
    return Answer.NOT_PUT_RIGHT if is_no else Answer.UNCLEAR


def tells_of_finished_work(text: str, vocabulary: "Vocabulary") -> bool:
    """It must name some work or its good result, in known words: 考虑更换 and "hope to have it fixed" name work too."""
    if says_otherwise(text, vocabulary):
        return False
    phrases = list(_phrases(text, vocabulary))
    names_work = any(phrase.first_work is not None for phrase in phrases)
    is_evidence = names_work or _is_yes(text, vocabulary) or vocabulary.is_good_news(text)
    return is_evidence and all(map(_is_understood, phrases))


def says_otherwise(text: str, vocabulary: "Vocabulary") -> bool:
    """Whether words beside a yes say that the work is not done, not all done, or did not help."""
    text = fold(plain(text))
    if word_key(text) in listed_words("open") or _UNFINISHED.search(text):
        return True
    is_left_harmed = False
    for phrase in _phrases(text, vocabulary):
        roles = [word.role for word in phrase.words if word.role is not Role.FILLER]
        # 无裂纹 and "no leaks" are good news. 未更换 and "no spares" are not.
        denies_more = any(role in _DENIAL and after not in _HARM for role, after in pairwise([*roles, None]))
        if denies_more or not {Role.DOUBT, Role.CONTRAST, Role.REMEDY}.isdisjoint(roles):
            return True
        if _DENIAL.isdisjoint(roles) and not _HARM.isdisjoint(roles):
            is_left_harmed = not _mends_its_harm(phrase)
        elif phrase.first_work is not None:
            is_left_harmed = False
    return is_left_harmed


class _Phrase(NamedTuple):
    """`words` are those of `text`, with the lexicon's own in the place of each word for work."""

    text: str
    words: list[Word]

    @property
    def first_work(self) -> int | None:
        return next((at for at, word in enumerate(self.words) if word.role is Role.RECTIFICATION), None)


def _phrases(text: str, vocabulary: "Vocabulary") -> Iterator[_Phrase]:
    def known_work(match: re.Match) -> str:
        return "repaired" if match["english"] else _CURED if match["cure"] else _MENDED

    for phrase in _PHRASE_END.split(_WORKERS.sub("", fold(plain(text)))):
        yield _Phrase(phrase, vocabulary.matcher.words(_ASIDES.sub(" ", _WORK.sub(known_work, phrase)).strip()))


def _is_yes(text: str, vocabulary: "Vocabulary") -> bool:
    words = vocabulary.matcher.words(text)
    is_only_a_repair = len(words) == 1 and words[0].role is Role.RECTIFICATION
    return is_only_a_repair or vocabulary.says_put_right(text, answers_heading=True)


def _is_understood(phrase: _Phrase) -> bool:
    """An unknown word may only be what the work was done to. Before the work, it could put that in the future."""
    words, work = explained(phrase.words), phrase.first_work
    unknown = [word for word in words if word.role is Role.UNKNOWN]
    if any(word.spelling in QUALIFIERS.hedge for word in words):
        return False
    if any(word.role is Role.UNKNOWN and word.spelling not in _BEFORE_WORK for word in phrase.words[: work or 0]):
        return False
    if not unknown:
        return True
    if work is None or len(unknown) > MOST_UNKNOWN:
        return False
    return bool(_FINISHED.search(phrase.text)) or any(word.thing and word.start > unknown[-1].start for word in words)


def _mends_its_harm(phrase: _Phrase) -> bool:
    """As 更换磨损的钢丝绳 and "crack welded" do, but not 更换后异响 or "repaired switch fails"."""
    words, work = phrase.words, phrase.first_work
    harm = max(at for at, word in enumerate(words) if word.role in _HARM)
    if any(word.role is Role.RECTIFICATION for word in words[harm:]):
        return True
    if work is None or _AFTERWARDS.search(phrase.text):
        return False
    if any(word.role is Role.NAME for word in words[harm:]):
        return True
    is_its_object = words[work].spelling.replace(" ", "") == _CURED or harm == work + 1
    return is_its_object and words[harm].role is Role.DAMAGE
