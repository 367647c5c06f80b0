"""Which codes look like one crane. No Django.

Texts are compared through keys in a dictionary, never pair by pair.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from inspections.tabular.text import all_spaceless, spaceless

# The strongest identifier first. A record's code is the first of these that it fills.
FIELDS = ("equipment_code", "registration_code", "certificate_no", "internal_no", "crane_name")
# Unique only within one owner: every owner may have a "1#".
LOCAL_FIELDS = ("internal_no", "crane_name")
# A code that matches more cranes than this identifies none of them.
MOST_CANDIDATES = 5

_NUMBER_SIGN = re.compile(r"[号號]|(?<![a-z])no\.?(?=\d)")
# As in 炼钢3#行车 and "Bay 3 crane". Only beside a number: alone, such a word is the whole name.
_CRANE_WORD = re.compile(r"(?<=[\d#])(?:行车|天车|吊车|起重机|crane)|(?:行车|天车|吊车|起重机|crane)(?=[#\d])")
_LETTER_O = re.compile(r"o+(?=\d)|(?<=\d)o+")
_PUNCTUATION = re.compile(r"(?:[^\w\0]|_)+")
_IDLE_BREAK = re.compile(r"(?<!\d)-|-(?!\d)")
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


class Code(NamedTuple):
    """One code of a crane, from its register row or else a record. `texts` are in the order of `FIELDS`."""

    crane: int
    texts: Sequence[str]
    owner: str = ""
    location: str = ""
    is_registered: bool = False
    is_out_of_use: bool = False
    name: str = ""


class CodePair(NamedTuple):
    """Crane `one` has the code `written`, which looks like `matched`, the `field` of crane `other`."""

    one: Code
    other: Code
    written: str
    field: str
    matched: str
    is_exact: bool
    is_certain: bool


class _Text(NamedTuple):
    code: Code
    field: str
    text: str
    is_code: bool


def loose_keys(texts: list[str]) -> tuple[list[str], list[str]]:
    """Two keys for each `spaceless` text, both without punctuation, #, 号 and words for a crane, and with 0 for O.

    The first drops leading zeros, and keeps a break between digits so that 1-12 is not 11-2. The second does neither.
    """
    together = _NUMBER_SIGN.sub("#", "\0".join(text.replace("\0", "") for text in texts))
    together = _CRANE_WORD.sub("#", together)
    together = _LETTER_O.sub(lambda found: "0" * len(found[0]), together)
    together = _IDLE_BREAK.sub("", _PUNCTUATION.sub("-", together))
    return _LEADING_ZEROS.sub("", together).split("\0"), together.replace("-", "").split("\0")


def all_keys(texts: list[str]) -> tuple[list[str], list[str]]:
    """Two texts can look alike only if their first keys are equal, or their second."""
    return loose_keys(all_spaceless(texts)) if texts else ([], [])


def look_alikes(codes: Iterable[Code]) -> list[CodePair]:
    """Each pair of cranes once, with its best reason."""
    texts = [each for code in codes for each in _texts(code)]
    if not texts:
        return []
    exact = all_spaceless([each.text for each in texts])
    loose, run_together = loose_keys(exact)
    unbroken = [key if "-" not in broken else "" for key, broken in zip(run_together, loose, strict=True)]
    pairs: dict[frozenset[int], CodePair] = {}
    for keys, other_keys in ((exact, exact), (loose, loose), (unbroken, run_together), (run_together, unbroken)):
        for pair in _pairs(texts, keys, other_keys, is_exact=keys is exact):
            cranes = frozenset((pair.one.crane, pair.other.crane))
            if cranes not in pairs or pair.is_certain > pairs[cranes].is_certain:
                pairs[cranes] = pair
    # A match is certain only if it is the unregistered crane's only one: 3# may be the register's 3# or its 03#.
    rivals = Counter(_unregistered(pair) for pair in pairs.values())
    return [pair._replace(is_certain=pair.is_certain and rivals[_unregistered(pair)] == 1) for pair in pairs.values()]


def _texts(code: Code) -> Iterator[_Text]:
    filled = [(field, text) for field, text in zip(FIELDS, code.texts, strict=True) if text]
    return (_Text(code, field, text, not number) for number, (field, text) in enumerate(filled))


def _pairs(texts: list[_Text], keys: list[str], other_keys: list[str], *, is_exact: bool) -> Iterator[CodePair]:
    """The pairs in which one crane's code (by `keys`) equals a text of another crane (by `other_keys`)."""
    askers: dict[str, list[_Text]] = defaultdict(list)
    uses = Counter(other_keys)
    for text, key, other_key in zip(texts, keys, other_keys, strict=True):
        if text.is_code and key and uses[key] > (key == other_key):
            askers[key].append(text)
    holders: dict[str, list[_Text]] = defaultdict(list)
    for text, key in zip(texts, other_keys, strict=True):
        if key in askers:
            holders[key].append(text)
    for key, asking in askers.items():
        yield from _TextsWithOneKey(asking, holders[key], is_exact).pairs()


class _TextsWithOneKey:
    """The texts that share one key."""

    def __init__(self, askers: list[_Text], holders: list[_Text], is_exact: bool) -> None:
        self._askers, self._holders, self._is_exact = askers, holders, is_exact

    def pairs(self) -> Iterator[CodePair]:
        found = [(asker, self._candidates(asker)) for asker in self._askers]
        suitors = Counter(other.code.crane for _asker, others in found for other in others)
        for asker, others in found:
            one = asker.code
            rivals = sum(other.code.is_registered != one.is_registered for other in others)
            for other in others:
                is_certain = self._is_exact and rivals == suitors[other.code.crane] == 1 and _agree(one, other.code)
                yield CodePair(one, other.code, asker.text, other.field, other.text, self._is_exact, is_certain)

    def _candidates(self, asker: _Text) -> list[_Text]:
        """Those of the same owner and place if there are any, else those of the same owner or place, else all."""
        owner, location = spaceless(asker.code.owner), spaceless(asker.code.location)
        for place in ((owner, location), (owner, ""), ("", location), ("", "")):
            holders = self._by_place.get(place, {})
            if len(holders) > MOST_CANDIDATES + 1:
                return []
            if others := [each for each in holders.values() if _may_be_one(asker, each)]:
                return others
        return []

    @cached_property
    def _by_place(self) -> Mapping[tuple[str, str], dict[int, _Text]]:
        by_place: dict[tuple[str, str], dict[int, _Text]] = defaultdict(dict)
        for text in self._holders:
            for owner in {spaceless(text.code.owner), ""}:
                for location in {spaceless(text.code.location), ""}:
                    by_place[owner, location].setdefault(text.code.crane, text)
        return by_place


def _may_be_one(asker: _Text, holder: _Text) -> bool:
    one, other = asker.code, holder.code
    if one.crane == other.crane:
        return False
    if one.is_registered and other.is_registered:
        first, second = loose_keys([spaceless(one.name), spaceless(other.name)])[0]
        if (first and second and first != second) or not holder.is_code:
            return False
    # Local numbers of different owners match only between a register and a log, which may spell the owner differently.
    is_local = asker.field in LOCAL_FIELDS or holder.field in LOCAL_FIELDS
    return not is_local or one.is_registered != other.is_registered or not _differ(one.owner, other.owner)


def _agree(one: Code, other: Code) -> bool:
    """Whether a match can be certain. Not with a scrapped crane, whose replacement often takes its name."""
    is_elsewhere = _differ(one.owner, other.owner) or _differ(one.location, other.location)
    return one.is_registered != other.is_registered and not (is_elsewhere or one.is_out_of_use or other.is_out_of_use)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and spaceless(one) != spaceless(other)


def _unregistered(pair: CodePair) -> int | None:
    """The unregistered crane of the pair, or None unless exactly one is registered."""
    if pair.one.is_registered == pair.other.is_registered:
        return None
    return (pair.other if pair.one.is_registered else pair.one).crane
