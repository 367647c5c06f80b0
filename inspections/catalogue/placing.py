"""Which item a finding's words are about."""

from collections.abc import Sequence
from typing import NamedTuple

from inspections.catalogue.contents import Catalogue, Rank
from inspections.catalogue.judging import DENIALS, unknown_weight
from inspections.catalogue.lexicon import Lexicon, Role, Thing, Word

# How many unknown words a finding may have, and still be placed by a detail or an everyday thing alone.
MOST_UNKNOWN_BESIDE_DETAIL = 1
MOST_UNKNOWN_BESIDE_EVERYDAY = 4
MOST_UNKNOWN_PER_NAME = 9

_ASIDE_FROM = frozenset({Role.PREPOSITION, Role.CONSEQUENCE})
_STATEMENTS = DENIALS | {Role.DAMAGE, Role.FAILURE}


class Place(NamedTuple):
    attribute: str = ""
    item: str = ""


class Placer:
    def __init__(self, catalogue: Catalogue, lexicon: Lexicon) -> None:
        self._things = lexicon.things
        self._combinations: dict[str, dict[str, Thing]] = {}
        for item in catalogue.items.values():
            for subject, other in item.combines:
                self._combinations.setdefault(subject, {})[other] = lexicon.things[item.key]

    def place(self, words: Sequence[Word], hint: str = "") -> Place:
        """`hint` is the attribute that the sheet suggests. Only the name of a real part overrules it."""
        things = [word.thing for word in words if word.thing]
        if not things or (not hint and _belongs_elsewhere(words, things)):
            return Place(hint)
        subject = subject_of(words, hint)
        assert subject
        assert subject.thing
        found = self._combined(subject.thing, things, hint)
        if found is subject.thing and (found.rank is Rank.DETAIL or not found.attribute):
            found = self._without_subject(found, things, words, hint)
        if hint and found.attribute != hint and (found.rank < Rank.PART or found.everyday or subject.thing.everyday):
            return Place(hint)
        return Place(found.attribute, found.item)

    def _combined(self, subject: Thing, things: Sequence[Thing], hint: str) -> Thing:
        """The item that the subject means beside the other things: a brake beside 大车 is the long-travel brake."""
        is_generic_member = subject.rank is Rank.PLACE or subject.key == "about_structure"
        for name in (subject.key, subject.kind, subject.attribute if is_generic_member else ""):
            if partners := self._combinations.get(name):
                partnered = [(thing, partners[thing.key]) for thing in things if thing.key in partners]
                if len({item.key for thing, item in partnered if thing.kind}) > 1:
                    partnered = [(thing, item) for thing, item in partnered if not thing.kind]  # 大车、小车轨道
                if partnered:
                    return min(partnered, key=lambda pair: (-pair[1].rank, not pair[0].kind))[1]
        return self._combinations.get(hint, {}).get(subject.key, subject)

    def _without_subject(self, subject: Thing, things: Sequence[Thing], words: Sequence[Word], hint: str) -> Thing:
        """Where the subject is only a detail, any pair that means an item will do, or details that agree."""
        if subject.rank >= Rank.DEVICE:
            return subject
        ordered = sorted(dict.fromkeys(reversed(things)), key=lambda thing: -thing.rank)
        for thing in ordered:
            found = self._combined(thing, ordered, hint)
            if found.attribute and found.rank > Rank.DETAIL and (found is not thing or not found.everyday):
                if found.key != "abnormal_running" or not any(_leads_by_name(other) for other in ordered):
                    return found
        leads = [thing for thing in ordered if thing.attribute]
        leads = [thing for thing in leads if _leads_by_name(thing)] or leads
        allowed = (
            MOST_UNKNOWN_BESIDE_DETAIL if all(thing.everyday for thing in things) else MOST_UNKNOWN_BESIDE_EVERYDAY
        )
        if len({thing.attribute for thing in leads}) == 1 and (hint or unknown_weight(words) <= allowed):
            return max(leads, key=lambda thing: bool(thing.item))
        return _NOWHERE


_NOWHERE = Thing("", Rank.DETAIL)


def _leads_by_name(thing: Thing) -> bool:
    return bool(thing.attribute) and thing.key not in ("noise", "leak", "about_environment")


def subject_of(words: Sequence[Word], hint: str = "") -> Word | None:
    """The word for the thing at fault: the highest rank and, of equals, the end of the first compound name."""
    best, best_score = None, None
    aside, compound = False, 0
    for word in words:
        if word.thing:
            rank = word.thing.rank
            # "Cable rubbing on the brake" is about the cable, but "bolts on the brake" about the brake.
            in_focus = rank > Rank.DETAIL and not (aside and rank < Rank.PAPER and best and _is_specific(best))
            score = (in_focus and word.thing.attribute == hint != "", in_focus, rank, -compound)
            if best_score is None or score >= best_score:
                best, best_score = word, score
        if word.role in _ASIDE_FROM:
            aside = True
        elif word.role is Role.COMMA or (word.chinese and word.role in _STATEMENTS):
            aside = False
        if best and word.role in (Role.CONJUNCTION, Role.COMMA, Role.DAMAGE, Role.PREPOSITION):
            compound += 1
    return best


def _is_specific(word: Word) -> bool:
    return word.thing is not None and word.thing.rank >= Rank.PART


def _belongs_elsewhere(words: Sequence[Word], things: Sequence[Thing]) -> bool:
    particular = sum(not thing.everyday for thing in things)
    if particular < 2 and any(word.role is Role.ELSEWHERE for word in words):
        return True
    return unknown_weight(words) > (particular * MOST_UNKNOWN_PER_NAME or MOST_UNKNOWN_BESIDE_EVERYDAY)
