"""Which item a finding's words are about."""

from collections.abc import Sequence
from typing import NamedTuple

from inspections.language.catalogue import Catalogue, Rank
from inspections.language.matcher.judging import DENIALS, unknown_weight
from inspections.language.matcher.lexicon import Lexicon, Role, Thing, Word

# How many unknown words a finding may hold, and still be placed by what it names.
MOST_UNKNOWN_BESIDE_DETAIL = 2
MOST_UNKNOWN_BESIDE_EVERYDAY = 4
MOST_UNKNOWN_PER_CRANE_WORD = 9

_STATEMENTS = DENIALS | {Role.DAMAGE, Role.FAILURE, Role.COMPARISON, Role.DOUBT}
_ENDS_A_NAME = frozenset({Role.CONJUNCTION, Role.COMMA, Role.DAMAGE, Role.PREPOSITION})
_NOWHERE = Thing("", Rank.DETAIL)


class Place(NamedTuple):
    attribute: str = ""
    item: str = ""


class Placer:
    def __init__(self, catalogue: Catalogue, lexicon: Lexicon) -> None:
        self._combinations: dict[str, dict[str, Thing]] = {}
        self._overriding: list[tuple[set[str], Thing]] = []
        for item in catalogue.items.values():
            for subject, other in item.combines:
                self._combinations.setdefault(subject, {})[other] = lexicon.things[item.key]
                if item.rank is Rank.OVERRIDING:
                    self._overriding.append(({subject, other}, lexicon.things[item.key]))

    def place(self, words: Sequence[Word], hint: str = "") -> Place:
        """`hint` is the attribute that the sheet suggests. Only the name of a crane's own part overrules it."""
        things = [word.thing for word in words if word.thing]
        if not things or (not hint and _belongs_elsewhere(words, things)):
            return Place(hint)
        subject = subject_of(words, hint)
        if subject.added_by_site:
            return Place(subject.attribute, subject.item)
        subject = self._overriding_item(things) or subject
        found = self._combined(subject, things, hint)
        if found is subject and found.rank < Rank.DEVICE and not (found.rank and found.attribute):
            found = self._by_details(things, hint, unknown_weight(words))
        if hint and found.attribute != hint and (found.rank < Rank.PART or found.everyday or subject.everyday):
            return Place(hint)
        return Place(found.attribute, found.item)

    def _overriding_item(self, things: Sequence[Thing]) -> Thing | None:
        keys = {thing.key for thing in things}
        return next((item for pair, item in self._overriding if pair <= keys), None)

    def _combined(self, subject: Thing, things: Sequence[Thing], hint: str) -> Thing:
        """The item that the subject means beside the other things: a brake beside 大车 is the long-travel brake."""
        for name in (subject.key, subject.kind, subject.attribute if subject.rank <= Rank.PLACE else ""):
            partners = self._combinations.get(name, {})
            pairs = [(thing, partners[thing.key]) for thing in things if thing.key in partners]
            if len({item.key for thing, item in pairs if thing.kind}) > 1:  # 大车、小车轨道 is neither one
                pairs = [(thing, item) for thing, item in pairs if not thing.kind]
            if pairs:
                return max(pairs, key=lambda pair: (pair[1].rank, bool(pair[0].kind)))[1]
        return self._combinations.get(hint, {}).get(subject.key, subject)

    def _by_details(self, things: Sequence[Thing], hint: str, unknown: float) -> Thing:
        """Where no item is named, any pair that means one will do, or else details that agree."""
        things = list(dict.fromkeys(reversed(things)))
        leads = [thing for thing in things if thing.attribute and not thing.last_resort]
        for thing in things:
            found = self._combined(thing, things, hint)
            if found is not thing and not (leads and found.rank <= Rank.PLACE):
                return found
        leads = leads or [thing for thing in things if thing.attribute]
        everyday = all(thing.everyday for thing in things)
        allowed = MOST_UNKNOWN_BESIDE_DETAIL if everyday else MOST_UNKNOWN_BESIDE_EVERYDAY
        if len({thing.attribute for thing in leads}) != 1:
            return _NOWHERE
        lead = max(leads, key=lambda thing: bool(thing.item))
        return lead if hint or unknown <= (0.5 if lead.last_resort and everyday else allowed) else _NOWHERE


def subject_of(words: Sequence[Word], hint: str = "") -> Thing:
    """The thing at fault: the highest rank; of equals, a major hazard or the end of the first compound name."""
    if any(word.thing and word.thing.added_by_site for word in words):
        words = [word for word in words if not _yields_to_a_sites_item(word)]
    best, best_score = _NOWHERE, (False, Rank.DETAIL, False, -len(words))
    aside, names_passed = False, 0
    for word in words:
        # "Cable rubbing on the brake" is about the cable, but "bolts on the brake" about the brake.
        if word.thing and not (aside and best.rank and word.thing.rank < Rank.OVERRIDING):
            hinted = bool(hint and word.thing.rank) and word.thing.attribute == hint
            if (score := (hinted, word.thing.rank, word.thing.major_hazard, -names_passed)) >= best_score:
                best, best_score = word.thing, score
        if word.role is Role.LOCATIVE and Rank.DETAIL < best.rank < Rank.OVERRIDING:
            best_score = (best_score[0], Rank.PLACE, False, -len(words))
        elif word.role in (Role.PREPOSITION, Role.CONSEQUENCE):
            aside = word is not words[0]
        elif word.role is Role.COMMA or (word.chinese and word.role in _STATEMENTS):
            aside = False
        names_passed += best is not _NOWHERE and word.role in _ENDS_A_NAME
    return best


def _yields_to_a_sites_item(word: Word) -> bool:
    """In 黑匣子记录功能失效, 记录 is no logbook. A crane's own devices still compete, as they do with each other."""
    thing = word.thing
    if thing is None or thing.added_by_site or thing.major_hazard:
        return False
    return thing.everyday or not thing.item or thing.rank is Rank.OVERRIDING


def _belongs_elsewhere(words: Sequence[Word], things: Sequence[Thing]) -> bool:
    crane_words = sum(not thing.everyday for thing in things)
    if crane_words < 2 and any(word.role is Role.ELSEWHERE for word in words):
        return True
    return unknown_weight(words) > (crane_words * MOST_UNKNOWN_PER_CRANE_WORD or MOST_UNKNOWN_BESIDE_EVERYDAY)
