"""How much of an item some words speak for. A result for one position or piece is no result for another."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from inspections.language.catalogue import data_file
from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.positions import AXES, axis_of, positions_in
from inspections.language.matcher.qualifiers import QUALIFIERS
from inspections.language.matcher.tokens import spelling_of, spelt_out
from inspections.tabular.text import half_width, simplified

_WHOLE_PRAISE = frozenset(map(spelling_of, spelt_out(data_file("scopes")["whole_praise"])))
_PIECE, _HARM = (
    re.compile(
        "|".join(
            f"(?P<{key}>" + "|".join(rf"\b{word}s?\b" if word.isascii() else word for word in spelt_out(listing)) + ")"
            for key, listing in data_file("scopes")[table].items()
        )
    )
    for table in ("pieces", "harms")
)
# No list could hold every place, so grammar finds them: 驱动侧, 靠窗, "far end", "by the window", "Rope B".
_PLACE = re.compile(
    r"(.动|[^\W两双各每一东西南北左右前后上下])侧|靠近?(\w)"
    r"|(?i:\b(?!both|each|either|the\b|and\b|rope|rail)([a-z]{3,})[ -](?:side|end)\b(?! (?:stop|carriage|truck))"
    r"|\b(?:by|near|beside|next to) the (\w+))"
    r"|(?<=[a-z] )([A-F]|[1-9](?! (?:broken|wire|mm|of)))(?![\w.,%])"
    r"|(?<![A-Za-z\d])([A-F])(?=[\u3400-\u9fff]|$)|(?<=[\u3400-\u9fff])([1-9])$"
)
_HARMFUL = frozenset({Role.DAMAGE, Role.FAILURE, Role.NEGATION, Role.NOTHING, Role.UNSEEN})
_NAMING = frozenset({Role.NAME, Role.NUMBER, Role.COMMA, Role.CONJUNCTION})


class Scope(NamedTuple):
    """What words name beyond their item. With neither, they are about all of it. `pieces` include unlisted places."""

    positions: frozenset[str]
    pieces: frozenset[str]

    def on(self, axis: str) -> set[str]:
        return {position for position in self.positions if axis_of(position) == axis}

    def is_apart_from(self, other: "Scope") -> bool:
        """As the main rope is from the auxiliary, but not from "the rope"."""
        axes = set(map(axis_of, self.positions)) & set(map(axis_of, other.positions))
        return any(self.on(axis).isdisjoint(other.on(axis)) for axis in axes)


def scope_of(text: str, item_names: str) -> Scope:
    """What the item's own names say narrows nothing: all of the long-travel brake is at 大车."""
    positions = positions_in(text) - positions_in(item_names)
    if re.search("height lim|lowering lim", simplified(item_names)):  # 上限位 is another name for the one at the top
        positions -= AXES["level"].keys()
    return Scope(positions, _pieces(text) - _pieces(item_names))


def covers(passed: Collection[Scope], defect: Scope) -> bool:
    """Whether passes of the defect's item include the very part that was at fault.

    Where the defect does not say which rope it was, it takes a pass of the main and of the auxiliary.
    """
    near = [each for each in passed if each.pieces <= defect.pieces and not each.is_apart_from(defect)]
    together = Scope(frozenset().union(*(each.positions for each in near)), frozenset())

    def is_covered(axis: str) -> bool:
        if at_fault := defect.on(axis):
            return at_fault <= together.on(axis)
        return len(together.on(axis)) > 1 or together.on(axis) == {"hoist"}  # "the rope" is the hoist's

    return any(all(is_covered(axis_of(position)) for position in each.positions) for each in near)


def faults_in(text: str, words: Sequence[Word]) -> frozenset[str]:
    """What a finding says is wrong with its item: for 刹车片磨损, lining and worn. Nothing for 制动器不合格."""
    harms = {_harm(text, word) for word in words if word.role in _HARMFUL}
    # Where no harm is known, the unknown words may be it.
    harms = harms or {word.spelling for word in words if word.role is Role.UNKNOWN}
    return _pieces(text) | (harms - {"any"})


def _harm(text: str, word: Word) -> str:
    known = _HARM.search(simplified(text[word.start : word.end]))
    return (known and known.lastgroup) or word.spelling


def praises_the_whole(words: Sequence[Word]) -> bool:
    """Of good news: whether it says no less than that the part is sound."""
    rest = [word for word in words if word.role not in _NAMING and word.spelling not in QUALIFIERS.side]
    names_a_detail = any(
        word.role is Role.NAME and word.thing and not (word.thing.rank or word.thing.kind or word.thing.item)
        for word in words
    )
    return not names_a_detail and all(_is_whole_praise(word) for word in rest)


def _is_whole_praise(word: Word) -> bool:
    return word.spelling in _WHOLE_PRAISE or word.spelling in QUALIFIERS.which_side


def _pieces(text: str) -> frozenset[str]:
    places = (simplified(match[match.lastindex or 0]) for match in _PLACE.finditer(half_width(text).strip()))
    listed = (match.lastgroup or "" for match in _PIECE.finditer(simplified(text)))
    return frozenset([*listed, *(place for place in places if not positions_in(place))])
