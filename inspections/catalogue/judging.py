"""Whether words report a defect. They do, unless they plainly say that all is well."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from inspections.catalogue.contents import Rank
from inspections.catalogue.lexicon import Role, Word

MOST_UNKNOWN_IN_GOOD_NEWS = 3

DENIALS = frozenset({Role.NEGATION, Role.UNSEEN})
_ALWAYS_BAD = frozenset({Role.FAILURE, Role.REMEDY, Role.RECTIFICATION, Role.ELSEWHERE})


class Tone(Enum):
    DEFECT = auto()
    SOUND = auto()
    UNCLEAR = auto()  # has words that are not known
    BARE = auto()  # only names things


def clauses_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words:
        if word.role in (Role.COMMA, Role.CONTRAST) and clause:
            yield clause
            clause = []
        if word.role is not Role.COMMA:
            clause.append(word)
    if clause:
        yield clause


def unknown_weight(words: Sequence[Word]) -> float:
    """About how many words are unknown: a Chinese word has two characters."""
    return sum(0.5 if word.chinese else 1 for word in words if word.role is Role.UNKNOWN)


def tone_of(clause: Sequence[Word]) -> Tone:
    good_news_ends, at = 0, 0
    while at < len(clause):
        role = clause[at].role
        if role in _ALWAYS_BAD or (role is Role.DAMAGE and not _denied_afterwards(clause, at)):
            return Tone.DEFECT
        if role in DENIALS and not _is_last(clause, at):
            at = _end_of_denied_damage(clause, at)
            if not at:
                return Tone.DEFECT
            good_news_ends = at
            continue
        if role in DENIALS or role is Role.NOTHING:
            # 灭火器：无 and "Extinguisher: none" say that it is missing.
            if any(word.role in (Role.NAME, Role.UNKNOWN) for word in clause) and not _names_damage(clause[:at]):
                return Tone.DEFECT
            good_news_ends = at + 1
        elif role is Role.SOUNDNESS:
            good_news_ends = at + 1
        at += 1
    return _tone_without_defects(clause, good_news_ends)


def says_rectified(words: Sequence[Word]) -> bool:
    """已整改 and "replaced", but not "to be replaced", "not repaired" or 已更换，仍失效."""
    rectified, promised = False, False
    for word in words:
        if word.role is Role.RECTIFICATION:
            rectified = not promised
        elif word.role is Role.COMMA:
            promised = False
        elif word.role in (Role.REMEDY, Role.NEGATION, Role.FAILURE):
            promised = not word.chinese and _looks_ahead(word, words)
            rectified = rectified and word.role is Role.REMEDY and word.chinese
        elif word.role is Role.CONTRAST:
            rectified = False
        elif word.role not in (Role.FILLER, Role.CONJUNCTION):
            promised = False
    return rectified


def _looks_ahead(word: Word, words: Sequence[Word]) -> bool:
    """ "Cannot be repaired" and "badly repaired" govern what follows; "missing - replaced" is set apart from it."""
    following = next((other for other in words if other.start >= word.end), None)
    return following is not None and following.start - word.end <= 1


def _tone_without_defects(clause: Sequence[Word], good_news_ends: int) -> Tone:
    unknown = unknown_weight(clause)
    if not good_news_ends:
        return Tone.UNCLEAR if unknown or clause[0].role is Role.CONTRAST else Tone.BARE
    if unknown > MOST_UNKNOWN_IN_GOOD_NEWS or unknown_weight(clause[good_news_ends:]):
        return Tone.UNCLEAR
    return Tone.SOUND


def _is_last(clause: Sequence[Word], at: int) -> bool:
    return all(word.role is Role.FILLER and not word.chinese for word in clause[at + 1 : at + 4]) and (
        len(clause) - at <= 4
    )


def _names_damage(words: Sequence[Word]) -> bool:
    return any(word.role is Role.DAMAGE for word in words)


def _denied_afterwards(clause: Sequence[Word], at: int) -> bool:
    """ "Defects: none", 缺陷：无 and "wear within limits"."""
    rest = [word for word in clause[at + 1 : at + 5] if word.role is not Role.FILLER]
    if len(rest) != 1 or len(clause) - at > 5:
        return False
    if rest[0].role is Role.SOUNDNESS:
        return rest[0].end - rest[0].start > (4 if rest[0].chinese else 11)
    return rest[0].role is Role.NOTHING or (rest[0].role in DENIALS and rest[0] is clause[-1])


def _end_of_denied_damage(clause: Sequence[Word], denial: int) -> int:
    """Where the harm that a denial covers ends: 无裂纹、变形. 0 if it denies something else: 无零位保护, 不正常."""
    end, named = 0, False
    for at in range(denial + 1, len(clause)):
        word = clause[at]
        if word.role is Role.DAMAGE:
            if _is_part_of_a_name(clause, at):
                return 0
            end, named = at + 1, False
        elif word.role is Role.NAME and not end and _denies_past(clause[denial], word):
            named = True
        elif end and word.role is Role.NAME and not word.chinese and clause[at - 1].role is Role.DAMAGE:
            end = at + 1  # "no loose bolts or cracks"
        elif word.role is not Role.FILLER and not (end and word.role is Role.CONJUNCTION):
            break
    return 0 if named else end


def _denies_past(denial: Word, name: Word) -> bool:
    return denial.role is Role.UNSEEN or (name.thing is not None and name.thing.rank is Rank.DETAIL)


def _is_part_of_a_name(clause: Sequence[Word], at: int) -> bool:
    if at + 1 == len(clause):
        return False
    following = clause[at + 1]
    thing = following.thing if following.role is Role.NAME else None
    return following.role is Role.APPARATUS or (
        thing is not None and (thing.rank is Rank.PAPER or thing.key in ("alarm", "sign", "about_documents"))
    )
