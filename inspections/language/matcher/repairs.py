"""Whether words say that a defect has been put right. That needs every word explained, and about the same part."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from inspections.language.matcher.judging import DENIALS, explained, is_item, phrases_of, words_at_fault
from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.qualifiers import NARROW_REPAIRS, QUALIFIERS, Doubt

_YEAR = re.compile(r"\b20\d\d\b")
_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.COMPARISON})
_FAULT = _HARM | DENIALS
_RULES_IT_OUT = DENIALS | {Role.NOTHING, Role.REMEDY}
_LEAVES_IT_OPEN = frozenset({Role.DOUBT, Role.CONTRAST, Role.ELSEWHERE})
_PLAIN = frozenset(
    {Role.RECTIFICATION, Role.NAME, Role.FILLER, Role.LOCATIVE, Role.PREPOSITION, Role.NUMBER, Role.CONJUNCTION}
)


class Repair(NamedTuple):
    """`defect` has the words that say what was wrong, if they stand apart from those of a repair that is in doubt."""

    is_done: bool
    doubt: Doubt = Doubt.NONE
    defect: Sequence[Word] = ()


NO_REPAIR = Repair(is_done=False)


def repair_in(words: Sequence[Word], heading: Sequence[Word] = ()) -> Repair:
    """`heading` names the item of a checklist, where `words` are the remark beside it."""
    if not any(word.role is Role.RECTIFICATION for word in words):
        return NO_REPAIR
    words, heading = explained(words), explained(heading)
    phrases = list(phrases_of(words))
    first = next((at for at, phrase in enumerate(phrases) if _claims_a_repair(phrase)), None)
    if first is None:
        return NO_REPAIR
    before = [word for phrase in phrases[:first] for word in phrase]
    harm, repair = _harm_and_repair(phrases[first], has_defect=any(word.role in _FAULT for word in before))
    later = phrases[first + 1 :]
    if any(word.role is Role.UNKNOWN for word in words):
        doubt = Doubt.UNKNOWN_REPAIR
    else:
        doubt = _doubt([heading, *phrases[:first], harm], repair, later)
    return Repair(not doubt, doubt, before if doubt else ())


def _claims_a_repair(phrase: Sequence[Word]) -> bool:
    """已整改 and "replaced" do, but not "to be replaced" or "not yet repaired"."""
    said = [word.role for word in phrase if word.role not in (Role.FILLER, Role.CONJUNCTION)]
    return any(role is Role.RECTIFICATION and before not in _RULES_IT_OUT for before, role in pairwise([None, *said]))


def _harm_and_repair(phrase: list[Word], *, has_defect: bool) -> tuple[list[Word], list[Word]]:
    """One phrase may hold both: 钢丝绳断丝已更换, "worn rope replaced", "replaced worn rope"."""
    at = next(at for at, word in enumerate(phrase) if word.role is Role.RECTIFICATION)
    faults = [at for at, word in enumerate(phrase) if word.role in _FAULT]
    if has_defect or not faults:
        return [], phrase
    if faults[-1] < at:
        cut = faults[-1] + 1 if phrase[at].chinese and any(word.thing for word in phrase[: faults[-1] + 1]) else at
        return phrase[:cut], phrase[cut:]
    names_nothing_first = not any(word.thing for word in phrase[: faults[0]])
    if at < faults[0] and names_nothing_first and phrase[-1].role is Role.NAME:
        return phrase[at + 1 :], phrase[: at + 1]
    return [], phrase


def _doubt(described: Sequence[Sequence[Word]], repair: list[Word], later: Sequence[list[Word]]) -> Doubt:
    """`described` are the phrases that say what was wrong, and `later` those after the repair."""
    defect = [word for phrase in described for word in phrase]
    work = [word for phrase in (repair, *later) for word in phrase]
    if not all(map(_is_finished, (repair, *later))) or any(map(_casts_doubt, described[1:])):
        return Doubt.PARTIAL_REPAIR
    mended = [word for phrase in (repair, *filter(_claims_a_repair, later)) for word in phrase]
    if not _is_same_part(described, mended):
        return Doubt.OTHER_PART
    return Doubt.NONE if _mends_all(defect, work) else Doubt.PARTIAL_REPAIR


def _casts_doubt(phrase: Sequence[Word]) -> bool:
    """The words before a repair may set it in doubt: 计划停机，已更换, "worn again, replaced"."""
    roles = {word.role for word in phrase}
    if not roles.isdisjoint(_LEAVES_IT_OPEN) or Role.RECTIFICATION in roles:
        return True
    if Role.REMEDY in roles and roles & DENIALS and not any(word.thing for word in phrase):  # 未更换，复检合格
        return True
    return roles.isdisjoint(_FAULT) and any(word.spelling in QUALIFIERS.hedge for word in phrase)


def _is_finished(phrase: Sequence[Word]) -> bool:
    """A repair, and all that follows it, may only say what was done, when, and that all is well."""
    if any(word.spelling in QUALIFIERS.hedge and word.spelling != "new" for word in phrase):
        return False
    rest = [word for word in phrase if word.role is not Role.RECTIFICATION]
    if all(word.role in _PLAIN for word in rest):
        # Bare words after the repair may be one more defect.
        return len(rest) < len(phrase) or not any(is_item(word) or _may_name_anything(word) for word in rest)
    is_denied = any(word.role in DENIALS for word in rest) and not any(word.role in _HARM for word in rest)
    return not is_denied and rest[-1].role is not Role.NOTHING and words_at_fault(rest) is None


def _is_same_part(described: Sequence[Sequence[Word]], repair: Sequence[Word]) -> bool:
    """The repair names nothing that the defect does not, and something of each harm if it names anything."""
    defect = [word for phrase in described for word in phrase]
    if not any(word.thing or word.role in _FAULT for word in defect):
        # The repair is all that is said. 钢丝绳已更换 names the part, but "brake part repaired" only some of it.
        return not any(
            word.spelling == "part" or (_may_name_anything(word) and not _names_a_part(word)) for word in repair
        )
    named = [word for word in repair if _names_a_part(word) or _may_name_anything(word)]
    if not all(any(_is_same_thing(word, other) for other in defect) for word in named):
        return False
    harmed = (phrase for phrase in described if any(word.role in _FAULT for word in phrase))
    return not named or all(_covers(named, list(filter(_names_a_part, phrase))) for phrase in harmed)


def _covers(mended: Sequence[Word], harmed: Sequence[Word]) -> bool:
    """The last name is the piece at fault: new 刹车片 do not mend 制动器弹簧断裂, though a new 制动器 does."""
    whole = [word for word in mended if word.thing and word.spelling in word.thing.names]
    pieces = [word for word in harmed if word.spelling not in QUALIFIERS.side]
    if not pieces or any(_is_same_thing(word, item) for word in whole for item in list(filter(is_item, pieces))[-1:]):
        return True
    return any(_is_same_thing(word, pieces[-1]) for word in mended)


def _names_a_part(word: Word) -> bool:
    if word.role is Role.NAME:
        return word.thing is None or word.thing.key != "crane"
    return word.role is Role.FILLER and (word.spelling in QUALIFIERS.piece or word.spelling in QUALIFIERS.side)


def _may_name_anything(word: Word) -> bool:
    return word.role is Role.FILLER and word.spelling not in QUALIFIERS.beside_repair


def _is_same_thing(word: Word, other: Word) -> bool:
    """刹车片 is a part of 制动器, but is not 制动弹簧, although all three lead to the brake."""
    if f" {other.spelling}".endswith(f" {word.spelling}"):  # "brake pads worn, pads replaced"
        return True
    if word.thing is None or other.thing is None:
        return False
    if word.thing is not other.thing:
        return bool(word.thing.item) and word.thing.item == other.thing.item and other.role is not Role.NAME
    return other.role is not Role.NAME or not word.thing.names.isdisjoint({word.spelling, other.spelling})


def _mends_all(defect: Sequence[Word], work: Sequence[Word]) -> bool:
    """Tightening mends no crack, and a repair of one of two parts is not that of both."""
    if _gives_a_count(work):
        return False
    repairs = [word.spelling for word in work if word.role is Role.RECTIFICATION]
    if not all(repair in NARROW_REPAIRS for repair in repairs):
        return True
    things = {word.thing.key for word in (*defect, *work) if word.thing}
    if any(things & NARROW_REPAIRS[repair].never_for for repair in repairs):
        return False
    mendable = {harm for repair in repairs for harm in NARROW_REPAIRS[repair].harms}
    harms = [word.spelling for word in defect if word.role in _HARM]
    is_absent = not harms and any(word.role in DENIALS for word in defect)
    return "missing" in mendable if is_absent else mendable.issuperset(harms)


def _gives_a_count(work: Sequence[Word]) -> bool:
    """Whether the repair is of only so many: 已更换1根. A date, or the number of 2号吊钩, is no count."""
    numbers = [
        (word.spelling, following.spelling if following else "")
        for word, following in zip(work, [*work[1:], None], strict=True)
        if word.role is Role.NUMBER
    ]
    is_dated = any(_YEAR.search(number) or following == "月" for number, following in numbers)
    return not is_dated and any(following != "号" for _, following in numbers)
