"""Parts that words name only to say where something is: "kink near the drum", 卷筒处磨损."""

from collections.abc import Sequence

from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.qualifiers import QUALIFIERS

LONGEST_CLAUSE = 12
_IN_A_NAME = frozenset({Role.NAME, Role.FILLER, Role.NUMBER})
_BESIDE_A_PLACE = frozenset({Role.PREPOSITION, Role.LOCATIVE})
_OPENS_AN_EXCEPTION = QUALIFIERS.excepting | QUALIFIERS.of_a_rope
_PARTICIPLES = ("ed", "en", "worn", "torn", "bent")


def without_places(words: Sequence[Word], *, only_nearby: bool = False) -> list[Word]:
    """A part that a fault is *near* is never the one at fault. One that it is *at* may be: "leak at the gearbox"."""
    places: set[int] = set()
    for at, word in enumerate(words):
        is_marker = word.spelling in QUALIFIERS.nearby or (not only_nearby and _may_mark_a_place(words, at))
        if is_marker and word.role is not Role.FILLER:
            places.update(_name_beside(words, at, -1 if word.role is Role.LOCATIVE else 1))
            places.update([at] if word.thing else [])  # "close to" is then no clearance
    if not only_nearby:
        said = [at for at, word in enumerate(words) if word.role is not Role.DOUBT and word.spelling != "外"]
        if said and words[said[-1]].spelling in ("end", "端"):  # "except the drum end", 卷筒端除外
            places.update(_name_beside(words, said[-1], -1))
    return [word for at, word in enumerate(words) if at not in places]


def _may_mark_a_place(words: Sequence[Word], at: int) -> bool:
    """Any preposition does once the fault has no subject of its own: "OK but worn on the drum"."""
    if words[at].spelling in QUALIFIERS.at:
        return True
    if words[at].role not in _BESIDE_A_PLACE:
        return False
    before = words[max(at - LONGEST_CLAUSE, 0) : at]
    follows_a_participle = at > 0 and before[-1].role is Role.DAMAGE and before[-1].spelling.endswith(_PARTICIPLES)
    return follows_a_participle or any(word.spelling in _OPENS_AN_EXCEPTION for word in before)


def _name_beside(words: Sequence[Word], marker: int, step: int) -> list[int]:
    """Chinese has no spaces, so there the name ends with its first part: 靠近卷筒钢丝绳磨损 is about the rope."""
    found, at = [], marker + step
    while 0 <= at < len(words) and words[at].role in _IN_A_NAME:
        if words[at].role is Role.NAME:
            found.append(at)
            if words[at].chinese and (thing := words[at].thing) and thing.rank:
                break
        at += step
    return found
