"""Every word that the matcher knows, and the reading of a text as those words."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

from inspections.catalogue.contents import Catalogue, Rank, data_file, shipped_catalogue
from inspections.catalogue.text import is_chinese, located_units, spelt_out, units


class Role(StrEnum):
    """What a word does in a finding. data/words.toml explains those that it lists."""

    FILLER = auto()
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
    SOUNDNESS = auto()
    FAILURE = auto()
    DAMAGE = auto()
    ELSEWHERE = auto()
    NAME = auto()
    COMMA = auto()
    NUMBER = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Thing:
    """An item, or a part from data/parts.toml. `item` and `attribute` are where it leads by itself, if anywhere."""

    key: str
    rank: Rank
    item: str = ""
    attribute: str = ""
    kind: str = ""
    everyday: bool = True


class Word(NamedTuple):
    """`thing` is what a name names, or the thing that a kind of damage points to."""

    role: Role
    thing: Thing | None
    start: int
    end: int
    chinese: bool


_MEANING = ""  # the key under which a node of the trie holds the word that ends there


class Lexicon:
    def __init__(self, catalogue: Catalogue) -> None:
        self._trie: dict[str, Any] = {}
        self.things: dict[str, Thing] = {}
        self._learn([","], Role.COMMA)
        for role, listing in sorted(data_file("words").items(), key=lambda entry: list(Role).index(Role(entry[0]))):
            self._learn(spelt_out(listing), Role(role))
        self._learn_parts(catalogue)
        self._learn_items(catalogue)

    def read(self, text: str) -> list[Word]:
        """From left to right, the longest known word each time."""
        found, spans = located_units(text)
        words = []
        first, count = 0, len(found)
        while first < count:
            meaning, last = None, first
            node, at = self._trie.get(found[first]), first
            while node is not None:
                if _MEANING in node:
                    meaning, last = node[_MEANING], at
                at += 1
                node = node.get(found[at]) if at < count else None
            role, thing = meaning or (Role.NUMBER if found[first][0].isdigit() else Role.UNKNOWN, None)
            words.append(Word(role, thing, spans[first][0], spans[last][1], is_chinese(found[last])))
            first = last + 1
        return words

    def _learn(self, words: Iterable[str], role: Role, thing: Thing | None = None) -> None:
        """A word learnt again takes its later meaning."""
        for word in words:
            node = self._trie
            for unit in units(word):
                node = node.setdefault(unit, {})
            node[_MEANING] = (role, thing)

    def _learn_parts(self, catalogue: Catalogue) -> None:
        for key, entry in data_file("parts").items():
            item = catalogue.items.get(entry.get("item", ""))
            self.things[key] = thing = Thing(
                key,
                Rank[entry.get("rank", "detail").upper()],
                item=item.key if item else "",
                attribute=item.attribute if item else entry.get("attribute", ""),
                kind=entry.get("kind", ""),
                everyday=key != "crane" and "kind" not in entry,
            )
            self._learn(spelt_out(entry.get("words", "")), Role.NAME, thing)
            self._learn(spelt_out(entry.get("symptoms", "")), Role.DAMAGE, thing)

    def _learn_items(self, catalogue: Catalogue) -> None:
        # A retired item still outranks its neighbours, or 缓冲器 on an end carriage would become a structural defect.
        for item in catalogue.retired.values():
            self.things[item.key] = Thing(item.key, item.rank)
        for item in catalogue.items.values():
            self.things[item.key] = Thing(item.key, item.rank, item.key, item.attribute, everyday=item.everyday)
        shipped = shipped_catalogue().items
        own_words = []
        for item in (*catalogue.retired.values(), *catalogue.items.values()):
            thing, words = self.things[item.key], (item.name_zh, item.name_en, *item.synonyms)
            self._learn(words, Role.NAME, thing)
            self._learn(item.symptoms, Role.DAMAGE, thing)
            if item.key in catalogue.items and item is not (original := shipped.get(item.key)):
                given = {original.name_zh, original.name_en, *original.synonyms} if original else set()
                own_words.append((set(words) - given, thing))
        for added, thing in own_words:  # last, so that a site's own words win
            self._learn(added, Role.NAME, thing)
