"""Whether an owner's words say that a defect was put right. They are read with the lexicon that reads reports."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from inspections.language.lexicon import Role, Word
from inspections.language.marks import ticked, word_key
from inspections.language.text import is_blank
from inspections.language.vocabulary import listed_words
from inspections.tabular.text import fold, plain
from mining.letters.models import Answer

if TYPE_CHECKING:
    from inspections.language.vocabulary import Vocabulary

# A report has no use for these, so the lexicon lacks them: work that is planned, bought, makeshift or under way.
_UNFINISHED = re.compile(
    r"[采订定外]购|[订定到缺发]货|下单|询价|招标|在途|等(待|配件|备件|厂家)|缺(少|)(配件|备件)|无法|尚|暂|临时|正在|着手|安排|联系|申请"
    r"|[报送返]修|上报|[^集其居对]中(?=$|[\s,;.。])|即将|将(于|在|会|尽快)|下(次|周|个|星期|季度)|明年|年[底后前]|月底|节后|后续|稍后|择期"
    r"|延期|推迟|方案|停用|停止使用|封存|短接|旁路|屏蔽|监[护控](使用|运行)|观察|降[载级]|限载"
    r"|剩|余下|还[有差要需没未在]|一半|再(换|修|处理|整改|更换)"
    r"|基本|初步|大致|拆[下掉]|挂牌|\d\s*%|另一"
    r"|\b(order(ed|ing)|(on|back|purchase|work) order|await\w*|wait\w*|quot(e|es|ed|ation)|request\w*|book(ed|ing)|arrang\w+"
    r"|contacted|called|plan(s|ning)?|temp|temporar\w+|interim|makeshift|for now|ongoing|under ?way|in (progress|hand)"
    r"|started|next|soon|tomorrow|later|shortly|asap|tb[acd]|defer\w*|postpon\w+|delay\w*|remain\w*|rest|half|most(ly)?"
    r"|almost|nearly|partial|bypass\w*|bridged|disabled|isolated|(tagged|locked) out|out of (service|use)|derated|yet"
    r"|monitor(ed|ing)|going to|to (do|follow|come)|sent|unable|cannot|can't|won't|couldn't|tried|attempt\w*|only"
    r"|outstanding|incomplete|unfinished|unresolved|\w+ of (two|three|four|five|six|\d+))\b"
)
# In a report these ask for work. Under "What was done" they name it, as Chinese marks no tense.
_WORK = re.compile(
    r"整改|[更调]?换|修|[加安补重]装|装[好上]|增[设加]|补|紧固|拧紧|固定|调[整试校]|校[准正验]|标定|矫正|焊|清[理除洗洁]|润滑|[加注]油|加[注固]"
    r"|[张粘]贴|悬挂|[涂喷刷]漆|[喷涂][涂刷]|除锈|打磨|配[备齐置]|设置|接[好通上地]|接线|恢复|处理|消除|完[成善]|建立|办理|提供|更新"
    r"|\b(replace(ment)?|repair|renew|rectify|adjust|tighten|new|done|complete(d)?|fixed|changed|secured|added|attached"
    r"|(re-?)?(fitted|installed|welded|painted|calibrated|aligned|connected|wired|set|sealed|marked|labell?ed|tensioned)"
    r"|lubricated|serviced|provided|supplied|updated|obtained|straightened|removed|bolted|earthed|grounded)\b"
)
# The lexicon takes these for a remedy that is asked for, but they are as much at home in an account of one.
_NO_DEMAND = frozenset({"立即", "要求", "确保", "保证", "ensure"})
_NO = frozenset({"no", "n", "否", "不", "没有", "x", "×", "✗", "false"})
_YES_AND_MORE = re.compile(r"([^,;:(]+)[,;:(](.+)", re.DOTALL)
_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.COMPARISON})
_DENIAL = frozenset({Role.NEGATION, Role.UNSEEN})
_AFTERWARDS = re.compile(r"后|\b(after|then|now|again)\b")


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
    """It must name some work or its good result: words that nobody understood may say anything."""
    names_work = _names_work(text, vocabulary.matcher.words(text)) or _is_yes(text, vocabulary)
    return (names_work or vocabulary.is_good_news(text)) and not says_otherwise(text, vocabulary)


def says_otherwise(text: str, vocabulary: "Vocabulary") -> bool:
    """Whether words beside a yes say that the work is not done, not all done, or did not help."""
    if word_key(text) in listed_words("open") or _UNFINISHED.search(fold(plain(text))):
        return True
    words = vocabulary.matcher.words(text)
    if any(word.role in (Role.DOUBT, Role.CONTRAST) or _is_demand(text, word) for word in words):
        return True
    is_left_harmed = False
    for phrase in _phrases(words):
        if _denies_more_than_harm(phrase):
            return True
        if not any(word.role in _DENIAL for word in phrase) and any(word.role in _HARM for word in phrase):
            is_left_harmed = not _mends_its_harm(text, phrase)
        elif _names_work(text[phrase[0].start : phrase[-1].end], phrase):
            is_left_harmed = False
    return is_left_harmed


def _is_yes(text: str, vocabulary: "Vocabulary") -> bool:
    words = vocabulary.matcher.words(text)
    is_only_a_repair = len(words) == 1 and words[0].role is Role.RECTIFICATION
    return is_only_a_repair or vocabulary.says_put_right(text, answers_heading=True)


def _names_work(text: str, words: Sequence[Word]) -> bool:
    return any(word.role is Role.RECTIFICATION for word in words) or bool(_WORK.search(fold(text)))


def _is_demand(text: str, word: Word) -> bool:
    typed = fold(text[word.start : word.end])
    return word.role is Role.REMEDY and typed not in _NO_DEMAND and not _WORK.fullmatch(typed) and typed != "修复"


def _phrases(words: Sequence[Word]) -> Iterator[list[Word]]:
    phrase: list[Word] = []
    for word in words:
        phrase += [] if word.role is Role.COMMA else [word]
        if phrase and (word.ends_phrase or word.role is Role.COMMA):
            yield phrase
            phrase = []


def _denies_more_than_harm(phrase: Sequence[Word]) -> bool:
    """无裂纹 and "no leaks" are good news. 未更换 and "no spares" are not."""
    roles = [word.role for word in phrase if word.role is not Role.FILLER]
    return any(role in _DENIAL and after not in _HARM for role, after in zip(roles, [*roles[1:], None], strict=False))


def _mends_its_harm(text: str, phrase: Sequence[Word]) -> bool:
    """As 更换磨损的钢丝绳 and "crack welded" do, but not 更换后异响 or "new switch failed"."""
    harm = [word for word in phrase if word.role in _HARM][-1]
    before, after = text[phrase[0].start : harm.start], text[harm.end : phrase[-1].end]
    if _names_work(after, [word for word in phrase if word.start >= harm.end]):
        return True
    earlier = [word for word in phrase if word.end <= harm.start]
    if not _names_work(before, earlier) or _AFTERWARDS.search(fold(before)):
        return False
    # The harm is what the work was done to, unless a part stands between them and the harm is said of that.
    describes_a_part = any(word.role is Role.NAME and word.start >= harm.end for word in phrase)
    return describes_a_part or (harm.role is Role.DAMAGE and (harm.chinese or earlier[-1].role is not Role.NAME))
