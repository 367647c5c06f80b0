"""Every word that the matcher knows, and the reading of a text as those words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from inspections.language.catalogue import Catalogue, Rank, data_file, shipped_catalogue
from inspections.language.matcher.qualifiers import EXPLAINED
from inspections.language.matcher.spelling import Speller
from inspections.language.matcher.tokens import located_units, spelling_of, spelt_out, units
from inspections.tabular.text import is_chinese


class Role(StrEnum):
    """What a word does in a finding. data/words.toml explains those that it lists."""

    FILLER = auto()
    LOCATIVE = auto()
    PREPOSITION = auto()
    BETWEEN = auto()
    CONJUNCTION = auto()
    CONTRAST = auto()
    CONSEQUENCE = auto()
    APPARATUS = auto()
    REMEDY = auto()
    RECTIFICATION = auto()
    NOTHING = auto()
    UNSEEN = auto()
    NEGATION = auto()
    APPROVAL = auto()
    SOUNDNESS = auto()
    PROVISION = auto()
    EXEMPTION = auto()
    TOLERANCE = auto()
    DEGREE = auto()
    COMPARISON = auto()
    DOUBT = auto()
    FAILURE = auto()
    DAMAGE = auto()
    ELSEWHERE = auto()
    NAME = auto()
    COMMA = auto()
    NUMBER = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Thing:
    """An item, or a part from data/parts.toml, which explains the fields. `names` spells an item's two own names."""

    key: str
    rank: Rank
    item: str = ""
    attribute: str = ""
    kind: str = ""
    everyday: bool = True
    tells: bool = False
    stands_alone: bool = False
    last_resort: bool = False
    major_hazard: bool = False
    is_serious: bool = False
    added_by_site: bool = False
    names: frozenset[str] = frozenset()


class Word(NamedTuple):
    """`thing` is what a name names, or the thing that a kind of damage points to."""

    role: Role
    thing: Thing | None
    start: int
    end: int
    chinese: bool
    ends_phrase: bool
    ends_sentence: bool
    spelling: str


_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.COMPARISON, Role.DOUBT, Role.NEGATION, Role.UNSEEN})
_STOPS = frozenset("()（）[]【】:：;；。.!！—–\n")
# But "No. 2" is one name, and "Defects:" goes on in the next line.
_SENTENCE_END = re.compile(r"[^\w:：]*?(?:[;；。！\n]|[.．!]\s+[^\d\s])")
_BREAK = re.compile(r"[;；。！!\n—–]|[.-]\s")
# Traditional characters that `simplified` leaves, as simplified Chinese has a rare use for them too.
_TRADITIONAL = str.maketrans("於後乾摺麽", "于后干折么")
REMEMBERED_TEXTS = 64
_MEANING = ""  # the key under which a node of the trie holds the word that ends there


class Lexicon:
    def __init__(self, catalogue: Catalogue) -> None:
        self._trie: dict[str, Any] = {}
        self._known: set[str] = set()
        self._correctable: set[str] = set()
        self.things: dict[str, Thing] = {}
        self._learn([","], Role.COMMA)
        for role, listing in sorted(data_file("words").items(), key=lambda entry: list(Role).index(Role(entry[0]))):
            self._learn(spelt_out(listing), Role(role))
        self._learn_parts(catalogue)
        self._learn_items(catalogue)
        self._learn_qualifiers()
        # Splitting and matching read one text in turn, and so share a list that neither may change.
        self.read = lru_cache(REMEMBERED_TEXTS)(self._read)

    def _read(self, text: str) -> list[Word]:
        found, spans = located_units(text.translate(_TRADITIONAL))
        spelt = [unit if len(unit) == 1 or unit in self._known else self._speller.corrected(unit) for unit in found]
        return self._words(text, spelt, spans)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._correctable)

    def _words(self, text: str, found: list[str], spans: list[tuple[int, int]]) -> list[Word]:
        """From left to right, the longest known word each time."""
        words: list[Word] = []
        first, count = 0, len(found)
        while first < count:
            meaning, last = None, first
            node, at = self._trie.get(found[first]), first
            while node is not None:
                # In "Sling cut. All OK", the filler "cut all" must not hide the harm.
                if _MEANING in node and not (node[_MEANING][0] is Role.FILLER and _is_broken(text, spans, first, at)):
                    meaning, last = node[_MEANING], at
                at += 1
                node = node.get(found[at]) if at < count else None
            unit = found[first]
            role, thing, spelling = meaning or (Role.NUMBER if unit[0].isdigit() else Role.UNKNOWN, None, unit)
            if role is Role.LOCATIVE and not (words and words[-1].role is Role.NAME):
                role = Role.FILLER
            start, end = spans[first][0], spans[last][1]
            first = last + 1
            ends_phrase = first == count or spans[first][0] - end > 1 or text[end] in _STOPS
            ends_sentence = ends_phrase and first < count and bool(_SENTENCE_END.match(text, end, spans[first][0] + 1))
            words.append(Word(role, thing, start, end, is_chinese(found[last]), ends_phrase, ends_sentence, spelling))
        return _with_lists_of_harm(words)

    def _learn(self, words: Iterable[str], role: Role, thing: Thing | None = None) -> None:
        """A word learnt again takes its later meaning."""
        for word in words:
            node, spelt = self._trie, units(word.translate(_TRADITIONAL))
            self._known.update(spelt)
            if thing or role in _HARM:  # a guess at the spelling never yields praise
                self._correctable.update(filter(str.isalpha, spelt))
            for unit in spelt:
                node = node.setdefault(unit, {})
            node[_MEANING] = meaning = (role, thing, " ".join(spelt))
            if role is Role.NAME and len(spelt) == 2 and word.isascii():  # "ropeguide"
                self._trie.setdefault("".join(spelt), {}).setdefault(_MEANING, meaning)
                self._known.add("".join(spelt))

    def _learn_parts(self, catalogue: Catalogue) -> None:
        for key, entry in data_file("parts").items():
            item = catalogue.find(entry.get("item", ""))
            self.things[key] = thing = Thing(
                key,
                Rank[entry.get("rank", "detail").upper()],
                item=item.key if item and item.key in catalogue.items else "",
                attribute=item.attribute if item else entry.get("attribute", ""),
                kind=entry.get("kind", ""),
                everyday=entry.get("everyday", "kind" not in entry),
                tells=entry.get("tells", False),
                stands_alone=entry.get("stands_alone", "kind" in entry),
                last_resort=entry.get("last_resort", False),
            )
            self._learn(spelt_out(entry.get("words", "")), Role.NAME, thing)
            self._learn(spelt_out(entry.get("symptoms", "")), Role.DAMAGE, thing)
            self._learn(spelt_out(entry.get("failures", "")), Role.FAILURE, thing)

    def _learn_items(self, catalogue: Catalogue) -> None:
        shipped, items = shipped_catalogue().items, (catalogue.retired | catalogue.items).values()
        for item in items:
            # A retired item's words still lead to its attribute, so that retiring it hides no defect.
            key, tells = item.key if item.key in catalogue.items else "", item.rank is Rank.OVERRIDING
            self.things[item.key] = thing = Thing(
                item.key,
                item.rank,
                key,
                item.attribute,
                everyday=item.everyday,
                tells=tells,
                major_hazard=item.major_hazard,
                is_serious=item.severity == 3,
                added_by_site=item.key not in shipped,
                names=frozenset(map(spelling_of, (item.name_zh, item.name_en))),
            )
            self._learn(item.symptoms, Role.DAMAGE, thing)
            if item.key in shipped:
                self._learn(set(item.synonyms).intersection(shipped[item.key].synonyms), Role.NAME, thing)

        given = {item.key: set(shipped[item.key].words) if item.key in shipped else set() for item in items}
        names = [(name, item) for item in items for name in (item.name_zh, item.name_en) if name in given[item.key]]
        for name, item in sorted(names, key=lambda named: len(named[0])):
            # Learnt whole, 大车轨道 would hide the rail from the 压板 that follows it, and 啃轨 could not be denied.
            read_as = self._roles(name)
            if read_as != {Role.DAMAGE} and (not item.combines or Role.UNKNOWN in read_as):
                self._learn([name], Role.NAME, self.things[item.key])

        # A site's own words come last, and win. One such as 吊钩裂纹 must go on saying that something is wrong.
        own = [(item.key, word) for item in items for word in item.words if word not in given[item.key]]
        roles = [Role.FAILURE if self._roles(word) & _HARM else Role.NAME for _, word in own]
        for (key, word), role in zip(own, roles, strict=True):
            self._learn([word], role, self.things[key])

    def _learn_qualifiers(self) -> None:
        """Adds the words of data/qualifiers.toml that have no role yet, so that each is read as one word."""
        read = {spelling: self._words(spelling, *located_units(spelling)) for spelling in sorted(EXPLAINED)}
        for spelling, words in read.items():
            if words[0].spelling != spelling or words[0].role is Role.UNKNOWN:
                is_filler = all(word.role in (Role.FILLER, Role.PREPOSITION) for word in words)
                self._learn([spelling], Role.FILLER if is_filler else Role.UNKNOWN)

    def _roles(self, text: str) -> set[Role]:
        return {word.role for word in self._words(text, *located_units(text))}


def _is_broken(text: str, spans: list[tuple[int, int]], first: int, last: int) -> bool:
    return first < last and bool(_BREAK.search(text, spans[first][1], spans[last][0]))


def _with_lists_of_harm(words: list[Word]) -> list[Word]:
    """The commas of "no cracks, wear or rust" join a list, and end no clause."""
    for at in range(len(words) - 4, 0, -1):
        if words[at].role is Role.COMMA and not words[at - 1].chinese:
            roles = [word.role for word in words[at - 1 : at + 4]]
            if roles == [Role.DAMAGE, Role.COMMA, Role.DAMAGE, Role.CONJUNCTION, Role.DAMAGE]:
                words[at] = words[at]._replace(role=Role.CONJUNCTION)
    return words
