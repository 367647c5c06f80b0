"""Whether words report a defect. They do, unless they plainly say that all is well."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile

from inspections.catalogue.lexicon import Role, Word

MOST_UNKNOWN_IN_GOOD_NEWS = 2

DENIALS = frozenset({Role.NEGATION, Role.UNSEEN})
GOOD_NEWS = frozenset({Role.SOUNDNESS, Role.APPROVAL, Role.TOLERANCE})
BAD_NEWS = frozenset({Role.FAILURE, Role.DEGREE, Role.REMEDY, Role.RECTIFICATION, Role.ELSEWHERE})

_NEUTRAL = frozenset({Role.FILLER, Role.LOCATIVE, Role.NUMBER})
_UNDOES_RECTIFICATION = DENIALS | {Role.REMEDY, Role.FAILURE, Role.DEGREE, Role.UNKNOWN}


class Tone(Enum):
    DEFECT = auto()
    SOUND = auto()
    UNCLEAR = auto()  # may say something, in words that are not known
    BARE = auto()  # only names things


def unknown_weight(words: Sequence[Word]) -> float:
    """About how many words are unknown: a Chinese word has two characters."""
    return sum(0.5 if word.chinese else 1 for word in words if word.role is Role.UNKNOWN)


def words_at_fault(words: Sequence[Word]) -> Sequence[Word] | None:
    """The words without their good news, or None if that is all there is."""
    clauses = [(clause, _tone(clause)) for clause in _clauses(words)]
    tones = {tone for _, tone in clauses}
    if Tone.SOUND not in tones:
        return words
    if tones <= {Tone.SOUND, Tone.BARE} and not _leaves_a_name_open(clauses):
        return None
    rest = [word for clause, tone in clauses if tone is not Tone.SOUND for word in clause]
    # 钢丝绳无断丝，但磨损严重 is still about the rope.
    opening = takewhile(lambda word: word.role not in (Role.DAMAGE, Role.FAILURE), rest)
    has_own_subject = unknown_weight(list(opening)) >= 1 or any(word.thing and word.thing.rank for word in rest)
    return rest if has_own_subject else words


def _leaves_a_name_open(clauses: Sequence[tuple[Sequence[Word], Tone]]) -> bool:
    """Good news covers a bare name only if it follows and continues it: not in 钢丝绳，其余正常."""
    is_open = False
    for clause, tone in clauses:
        if tone is Tone.BARE:
            is_open = is_open or any(word.thing and word.thing.rank for word in clause)
        elif is_open and clause[0].role is Role.CONTRAST:
            return True
        else:
            is_open = False
    return is_open


def says_rectified(words: Sequence[Word]) -> bool:
    """已整改 and "replaced", but not "to be replaced", "not repaired" or 已更换，但仍失效."""
    rectified, governing = False, None
    for word in words:
        if word.role is Role.RECTIFICATION:
            rectified = governing is None
        elif word.role is Role.CONTRAST:
            rectified = False
        elif word.role not in (Role.FILLER, Role.CONJUNCTION):
            undoes = word.role in ((Role.NEGATION, Role.REMEDY) if word.chinese else _UNDOES_RECTIFICATION)
            governing = word if undoes else None
        if word.ends_phrase:
            governing = None
    return rectified


def _clauses(words: Sequence[Word]) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words:
        if word.role in (Role.COMMA, Role.CONTRAST) and clause:
            yield clause
            clause = []
        if word.role is not Role.COMMA:
            clause.append(word)
    if clause:
        yield clause


def _tone(clause: Sequence[Word]) -> Tone:
    at = good_news_ends = 0
    while at < len(clause):
        role = clause[at].role
        if role is Role.DAMAGE or role is Role.NOTHING or role in DENIALS:
            at = good_news_ends = _end_of_denial(clause, at)
            if not at:
                return Tone.DEFECT
        elif role in BAD_NEWS:
            return Tone.DEFECT
        else:
            at += 1
            if role in GOOD_NEWS and (role is not Role.APPROVAL or _is_plain_approval(clause, at)):
                good_news_ends = at
    if good_news_ends:
        return Tone.UNCLEAR if _may_say_more(clause, good_news_ends) else Tone.SOUND
    is_bare = all(word.role in (Role.NAME, Role.CONJUNCTION, Role.PREPOSITION, *_NEUTRAL) for word in clause)
    return Tone.BARE if is_bare else Tone.UNCLEAR


def _is_plain_approval(clause: Sequence[Word], end: int) -> bool:
    """ "Walkway clear" approves; "clear walkway" and "oil present" do not."""
    following = _next_word(clause, end)
    closes = following is None or following.role is Role.CONJUNCTION or following.role in GOOD_NEWS
    return closes and not unknown_weight(clause[max(0, end - 4) : end])


def _may_say_more(clause: Sequence[Word], good_news_ends: int) -> bool:
    """Unknown words may qualify the good news, or be another part's bad news: 钢丝绳起疙瘩、吊钩正常."""
    if unknown_weight(clause) > MOST_UNKNOWN_IN_GOOD_NEWS or unknown_weight(clause[good_news_ends:]):
        return True
    named = [at for at, word in enumerate(clause) if word.role is Role.NAME and word.thing and word.thing.rank]
    joints = [at for at, word in enumerate(clause) if word.role is Role.CONJUNCTION]
    return bool(named and unknown_weight(clause[named[0] : max(named + joints)]))


def _next_word(clause: Sequence[Word], start: int) -> Word | None:
    return next((clause[at] for at in range(start, len(clause)) if clause[at].role not in _NEUTRAL), None)


def _end_of_denial(clause: Sequence[Word], at: int) -> int:
    """Where the good news ends that starts with this harm or denial, or 0 if it is none."""
    word, following = clause[at], _next_word(clause, at + 1)
    if word.role is Role.DAMAGE:  # "Defects: none", 缺陷：无, "wear within limits"
        if following and (following.role is Role.TOLERANCE or _is_lone_none(following, clause)):
            return clause.index(following, at) + 1
        return 0
    if _is_lone_none(word, clause):  # but 灭火器：无 says that it is missing
        return 0 if any(other.role in (Role.NAME, Role.UNKNOWN) for other in clause) else at + 1
    return _end_of_denied_damage(clause, at)


def _is_lone_none(word: Word, clause: Sequence[Word]) -> bool:
    if word.role is Role.NOTHING:
        return _next_word(clause, clause.index(word) + 1) is None
    return word.role in DENIALS and word is clause[-1]


def _end_of_denied_damage(clause: Sequence[Word], denial: int) -> int:
    """Where the harm that a denial covers ends: 无裂纹、变形. 0 if it denies something else: 无零位保护, 不正常."""
    end = 0
    for at in range(denial + 1, len(clause)):
        word = clause[at]
        if word.role is Role.DAMAGE:
            end = at + 1
        elif word.role is Role.NAME and not end and _reaches_past(clause[denial], word):
            continue
        elif word.role is Role.NAME and at == end and not word.chinese and not _tells_of_harm(word):
            end = at + 1  # "no loose bolts or cracks"
        elif word.role not in (Role.FILLER, Role.LOCATIVE, Role.DEGREE) and not (end and word.role is Role.CONJUNCTION):
            break
    name = takewhile(lambda word: word.role not in (Role.PREPOSITION, *GOOD_NEWS), clause[end : end + 4])
    return 0 if any(map(_tells_of_harm, name)) else end


def _reaches_past(denial: Word, name: Word) -> bool:
    return denial.role is not Role.NEGATION or (name.thing is not None and not name.thing.rank)


def _tells_of_harm(word: Word) -> bool:
    """Such a word makes a name of the harm before it: 无故障记录, "no wear indicator"."""
    return word.role is Role.APPARATUS or (word.role is Role.NAME and word.thing is not None and word.thing.tells)
