"""The kinds of record, and the words that name them in a column, a title or a sheet's name.

A text gives the kinds that it may mean: none if it does not speak of one, and several if a person must choose.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache

from inspections.language.catalogue import data_file
from inspections.language.matcher.tokens import spaced_words, spelt_out, words_only
from inspections.tabular.text import simplified
from qizhongjixie.messages import Message


class RecordKind(StrEnum):
    STATUTORY = "statutory"
    SELF_CHECK = "self-check"
    BREAKDOWN = "breakdown"
    MEASUREMENT = "measurement"
    REGISTER = "register"


RECORD_KIND_NAMES = {
    RecordKind.STATUTORY.value: Message("Statutory inspection"),
    RecordKind.SELF_CHECK.value: Message("Self-check"),
    RecordKind.BREAKDOWN.value: Message("Breakdown or repair"),
    RecordKind.MEASUREMENT.value: Message("Measurements"),
    RecordKind.REGISTER.value: Message("Crane register"),
}

Kinds = frozenset[RecordKind]
ANY_KIND: Kinds = frozenset(RecordKind)
STATUTORY: Kinds = frozenset({RecordKind.STATUTORY})

_EVERY_SO_OFTEN = re.compile(r"每 ?[\d一二两三四六]+ ?个?[月日周天]")
# 3月检验记录 is no 月检, 第一季度 is no interval, and "Acme Crane Services" is a firm.
_BESIDE_THE_POINT = re.compile(
    r"[\d一二三四五六七八九十]+ ?(月(?!度)|[日周]|季度)|\d{4} ?年度(?=检查)|\bservices\b|\d ?pm\b"
)
_LAST_BRACKET = re.compile(r"\(([^()]+)\)$")


@lru_cache(maxsize=4_096)
def kinds_in_title(text: str) -> Kinds:
    """Most of a title's words are about something else, so unknown ones change nothing."""
    return _meant(_parsed(text)[0])


@lru_cache(maxsize=4_096)
def kinds_in_cell(text: str) -> Kinds:
    """In the column of kinds, it takes every word to be known for a record to be statutory: 非定期检验 is not."""
    bracket = _LAST_BRACKET.search(simplified(text))
    if kind := _whole("alone", text) or (bracket and _whole("names", bracket[1])):
        return frozenset({kind})
    found, rest = _parsed(text)
    kinds = _meant(found)
    if kinds - STATUTORY or not words_only(text):
        return kinds
    for word in _fillers():
        rest = _without(word, rest)
    is_known = not any(map(str.isalpha, rest)) and (kinds or "again" in found)
    return kinds if is_known else ANY_KIND


def kind_named(text: str) -> RecordKind | None:
    """That of a cell in the column of kinds. None if it names no kind, or is not understood."""
    return only(kinds_in_cell(text))


def speaks_of_kind(text: str) -> bool:
    """Whether a cell under a vague heading, such as Type, is about the kind of record or a re-inspection."""
    return any(map(str.isalpha, text)) and (kinds_in_cell(text) != ANY_KIND or bool(kinds_in_title(text)))


def kinds_in_titles(titles: Iterable[str]) -> tuple[str, Kinds]:
    """The first title that speaks of a kind. One such as 检验报告 gives way to a later one that says more."""
    speaking = [title for title in titles if kinds_in_title(title)]
    title = next((title for title in speaking if not _is_only_usual(title)), next(iter(speaking), ""))
    return title, kinds_in_title(title)


def only(kinds: Kinds) -> RecordKind | None:
    return next(iter(kinds)) if len(kinds) == 1 else None


def _meant(found: set[str]) -> Kinds:
    named = frozenset(kind for kind in RecordKind if kind in found)
    if named - STATUTORY:
        return named
    if "doubtful" in found:
        return ANY_KIND
    if "period" not in found:
        return STATUTORY if named or "usual" in found else named
    if "ledger" in found:
        return named or ANY_KIND
    return frozenset({RecordKind.SELF_CHECK}) if "check" in found and not named else ANY_KIND


def _is_only_usual(title: str) -> bool:
    return kinds_in_title(title) == STATUTORY and RecordKind.STATUTORY not in _parsed(title)[0]


def _parsed(text: str) -> tuple[set[str], str]:
    """The lists that have a word of the text, and what is left of it."""
    rest, found = spaced_words(_BESIDE_THE_POINT.sub(" 0 ", _EVERY_SO_OFTEN.sub("每月", simplified(text)))), set()
    whole = rest
    for word, listing in _words_longest_first():
        # 检验台账 is a ledger too, and "annual inspection" a check.
        if word in (whole if listing in ("check", "ledger") else rest):
            found.add(listing)
            rest = rest if listing in ("check", "ledger") else _without(word, rest)
    return found, rest


def _without(word: str, text: str) -> str:
    return text.replace(word, " | ").replace(word, " | ")  # two in a row share a space


def _whole(table: str, text: str) -> RecordKind | None:
    return _whole_words(table).get(spaced_words(text))


@cache
def _whole_words(table: str) -> dict[str, RecordKind]:
    return {spaced_words(word): kind for kind in RecordKind for word in spelt_out(data_file("kinds")[table][kind])}


@cache
def _fillers() -> list[str]:
    return sorted(map(spaced_words, spelt_out(data_file("kinds")["other"]["filler"])), key=len, reverse=True)


@cache
def _words_longest_first() -> list[tuple[str, str]]:
    """Of two that overlap, as in 定期检验台账, the one that is only usual gives way."""
    listings = data_file("kinds")["anywhere"].items()
    words = [(spaced_words(word), name) for name, listing in listings for word in spelt_out(listing)]
    return sorted(words, key=lambda entry: (entry[1] == "usual", -len(entry[0])))
