"""Whether an owner's description of the repair is enough to close its defect without review.

It is enough only if every word is accounted for: work that suits this defect, the defect's own part and harm, a check
and its good result, or filler. So unfinished work needs no list of its wordings, which could never be complete.
"""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from inspections.language.catalogue import Rank, data_file
from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.positions import positions_in
from inspections.language.matcher.tokens import located_units, spelling_of, spelt_out
from inspections.tabular.text import caseless, simplified

if TYPE_CHECKING:
    from inspections.language.matcher.matching import Matcher


class Kind(StrEnum):
    """language/data/work_done.toml explains those that it lists."""

    WORK = auto()
    CURE = auto()
    DONE = auto()
    CHECK = auto()
    GOOD = auto()
    DENIAL = auto()
    HARM = auto()
    AFTERWARDS = auto()
    ARTICLE = auto()
    FILLER = auto()
    PART = auto()
    # Work that suits this defect, but takes no harmed part as its object: "fitted the worn rope".
    TRADE = auto()
    FITTING = auto()
    OTHER_WORK = auto()
    STOP = auto()
    UNKNOWN = auto()


class Token(NamedTuple):
    kind: Kind
    text: str


LONGEST_WORD = 8  # in units
_STOP = re.compile(r"[,;:.。!()\n]")
_BETWEEN_WORDS = re.compile(r"[\s,;:.。!()\-]*")
_PAST_DAY = re.compile(r"(?<=已)于(\d{4}年)?\d\d?月\d\d?日")
_ASIDE = re.compile(r"\([^()]*\)")
_NEW = re.compile(r"(?<!重)新|\bnew\b")
_MENDS = frozenset({Kind.WORK, Kind.CURE, Kind.TRADE})


def closes_by_itself(account: str, wording: str, matcher: "Matcher") -> bool:
    """`wording` is the text of the defect."""
    text = _PAST_DAY.sub("", simplified(caseless(account)))
    tokens = list(_defect(wording, matcher).tokens(text))
    if _NEW.search(text):
        tokens = [each._replace(kind=Kind.TRADE) if each.kind is Kind.FITTING else each for each in tokens]
    kinds = {each.kind for each in tokens}
    if kinds <= {Kind.DONE, Kind.ARTICLE, Kind.FILLER, Kind.STOP}:
        return Kind.DONE in kinds
    return not _MENDS.isdisjoint(kinds) and all(_is_in_place(tokens, at) for at in range(len(tokens)))


def _is_in_place(tokens: list[Token], at: int) -> bool:
    before, after = [each.kind for each in tokens[:at]], [each.kind for each in tokens[at + 1 :]]
    match tokens[at].kind:
        case Kind.DENIAL:
            return after[:1] == [Kind.HARM]
        case Kind.AFTERWARDS:
            return not _MENDS.isdisjoint(before) and Kind.GOOD in after and _MENDS.isdisjoint(after)
        case Kind.HARM if tokens[at + 1 : at + 2] == [Token(Kind.CURE, "处理")]:
            return False  # 短接处理 names a method
        case Kind.HARM:
            return before[-1:] == [Kind.DENIAL] or _is_mended(before, after, tokens[at].text.isascii())
        case kind:
            return kind is not Kind.UNKNOWN


def _is_mended(before: list[Kind], after: list[Kind], is_english: bool) -> bool:
    """As in 断丝，已更换, "replaced the worn rope" and 修复主梁裂纹, but not in 已更换，断丝."""
    if not _MENDS.isdisjoint(after):
        return _MENDS.isdisjoint(before) or Kind.STOP not in after[: min(map(after.index, _MENDS & set(after)))]
    before, after = _without(Kind.ARTICLE, before), _without(Kind.ARTICLE, after)
    if before[-1:] in ([Kind.WORK], [Kind.CURE]):
        return is_english or after[:1] == [Kind.PART] or before[-1] is Kind.CURE
    return not is_english and _without(Kind.PART, before)[-1:] == [Kind.CURE]


def _without(unwanted: Kind, kinds: list[Kind]) -> list[Kind]:
    return [kind for kind in kinds if kind is not unwanted]


class _Defect:
    """The words that an account of one defect may use."""

    def __init__(self, wording: str, matcher: "Matcher") -> None:
        self._matcher, self._positions = matcher, positions_in(wording) | {"hoist"}
        words = matcher.words(wording)
        self._things = {word.thing.key for word in words if word.thing and (word.thing.item or word.thing.kind)}
        self._things |= {word.thing.item for word in words if word.thing and word.thing.rank is not Rank.DETAIL}
        self._kinds = dict(_own_words(words)) | _listed(_ASIDE.sub("", simplified(wording)))

    def tokens(self, text: str) -> Iterator[Token]:
        found, spans = located_units(text)
        at = end = 0
        while at < len(found):
            start = spans[at][0]
            yield from _between(text[end:start])
            kind, size = self._longest(found[at : at + LONGEST_WORD], text, spans[at : at + LONGEST_WORD])
            at += size
            end = spans[at - 1][1]
            yield Token(kind, text[start:end])
        yield from _between(text[end:])

    def _longest(self, found: list[str], text: str, spans: list[tuple[int, int]]) -> tuple[Kind, int]:
        if found[0] == ",":
            return Kind.STOP, 1
        sizes = (size for size in range(len(found), 0, -1) if " ".join(found[:size]) in self._kinds)
        size = next(sizes, 0)
        # A longer name wins, so that "limit switch" is not taken for the switch of an emergency stop.
        ahead = text[spans[0][0] : spans[-1][1]]
        word = self._matcher.words(ahead)[0]
        if word.role is Role.NAME and (length := sum(end - spans[0][0] <= word.end for _, end in spans)) > size:
            return Kind.PART if self._is_own(word, ahead[word.start : word.end]) else Kind.UNKNOWN, length
        return (self._kinds[" ".join(found[:size])], size) if size else (Kind.UNKNOWN, 1)

    def _is_own(self, name: Word, typed: str) -> bool:
        """The lexicon has one hook and one limit switch, where a crane has several."""
        return name.thing is not None and name.thing.key in self._things and positions_in(typed) <= self._positions


_defect = lru_cache(maxsize=2000)(_Defect)


def _between(gap: str) -> Iterator[Token]:
    if not _BETWEEN_WORDS.fullmatch(gap):
        yield Token(Kind.UNKNOWN, gap)
    elif _STOP.search(gap):
        yield Token(Kind.STOP, gap)


def _own_words(words: list[Word]) -> Iterator[tuple[str, Kind]]:
    """Leaves out the defect's words of failure: the 无法 in 吊钩无法转动 would also excuse 无法修复."""
    runs = [(role, [word.spelling for word in run]) for role, run in groupby(words, key=lambda word: word.role)]
    for (role, spellings), (following, _) in pairwise([*runs, (Role.COMMA, [])]):
        if role in (Role.NAME, Role.DAMAGE):
            yield from ((spelling, Kind.PART if role is Role.NAME else Kind.HARM) for spelling in spellings)
        elif role is Role.UNKNOWN and following is Role.DAMAGE and len(name := " ".join(spellings)) > 1:
            yield name, Kind.PART  # one that the lexicon lacks


def _listed(wording: str) -> dict[str, Kind]:
    spelt, data = f" {spelling_of(wording)} ", data_file("work_done")
    kinds = {word: Kind.OTHER_WORK for trade in data["trades"] for word in _spellings(trade.get("work", ""))}
    suited = [trade for trade in data["trades"] if any(f" {word} " in spelt for word in _spellings(trade["suits"]))]
    for listing, kind in (("with_new", Kind.FITTING), ("parts", Kind.PART), ("work", Kind.TRADE)):
        kinds |= {word: kind for trade in suited for word in _spellings(trade.get(listing, ""))}
    return kinds | {word: Kind(kind) for kind, listing in data["words"].items() for word in _spellings(listing)}


@cache
def _spellings(listing: str) -> tuple[str, ...]:
    return tuple(map(spelling_of, spelt_out(listing)))
