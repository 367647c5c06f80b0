"""What the catalogue holds, and the copy of it that ships in data/. No Django."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.matcher.tokens import in_each_language, is_blank, spaced_words, spelt_out, words_only

DATA = Path(__file__).parent / "data"
EDITIONS = {"2008": "TSG Q7015-2008", "2016": "TSG Q7015-2016", "2023": "TSG 51-2023"}

_PERIOD = re.compile(r"\d+ ?(个?(工作)?[天日月]内?|days?\b)", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"^((依据|根据|按照)[^，,。；]+[，,]\s*)?(经(现场)?检[验查测][，,]?\s*)?([该本]台?(起重机械?|设备|提升机))?"
)

Clauses = Mapping[str, tuple[str, ...]]


class Rank(IntEnum):
    """Of several things that a finding names, the highest is its subject: 轨道端部止挡 is about the end stop."""

    DETAIL = 0
    PLACE = 1
    PART = 2
    DEVICE = 3
    OVERRIDING = 4  # papers and clearances, which are the subject wherever they stand


@dataclass(frozen=True)
class Item:
    """One thing that an inspector checks.

    `clauses` maps an edition to clause numbers: the item's own where known, else those of its section. The fields after
    it guide the matcher: `symptoms` are failures that only this item can have, `combines` pairs of other things that
    together mean it, and `everyday` marks a thing that any workplace has.
    """

    key: str
    attribute: str
    name_zh: str
    name_en: str
    severity: int = 2
    major_hazard: bool = False
    synonyms: tuple[str, ...] = ()
    clauses: Clauses = field(default_factory=dict, hash=False)
    symptoms: tuple[str, ...] = ()
    combines: tuple[tuple[str, ...], ...] = ()
    rank: Rank = Rank.DEVICE
    everyday: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return (self.name_zh, self.name_en, *self.synonyms)

    def name(self, language: str | None) -> str:
        return self.name_zh if (language or "").startswith("zh") else self.name_en


@dataclass(frozen=True)
class Catalogue:
    """`items` are those in use, and `retired` those that old findings may still name. `verdicts` maps wordings."""

    items: dict[str, Item]
    verdicts: dict[str, str]
    retired: dict[str, Item] = field(default_factory=dict)

    def find(self, key: str) -> Item | None:
        return self.items.get(key) or self.retired.get(key)

    def verdict(self, text: str) -> str:
        """`pass`, `P1`, `P2` or `fail`; "" for a blank or a dash; else the text, as a verdict of its own."""
        if is_blank(text):
            return ""
        known = self._verdict_by_wording.get(verdict_wording(text))
        if known is None:
            known = self._bilingual_verdict(text) or self._verdict_with_period(text) or self._verdict_in_sentence(text)
        return known or text.strip()

    def says_rectified(self, text: str) -> bool:
        """Whether a verdict or a re-inspection's result says that defects were found and then put right."""
        verdict, chinese = self.verdict(text), in_each_language(text)[0]
        # A site may have mapped the wording to a failure, or to a verdict of its own.
        is_passed = verdict in VERDICT_NAMES and verdict != "fail"
        return is_passed and words_only(_PREAMBLE.sub("", chinese)) in _rectified_wordings()

    def is_put_right(self, verdict: str, reinspection_result: str) -> bool:
        """Whether an inspection's own report says that its defects have since been fixed."""
        passed_again = self.says_rectified(reinspection_result) or self.verdict(reinspection_result) == "pass"
        return passed_again or self.says_rectified(verdict)

    def is_reinspection(self, kind: str) -> bool:
        return _holds(kind, "reinspection") and not _holds(kind, "not_reinspection")

    def inspection_interval_months(self, equipment_type: str) -> int | None:
        name = spaced_words(equipment_type)
        return next((months for word, months in _intervals_longest_first() if word in name), None)

    def _bilingual_verdict(self, text: str) -> str:
        """The Chinese decides unless the English differs. A pass needs both: 合格 (conditional) is none."""
        chinese, *english = (self._verdict_by_wording.get(verdict_wording(part), "") for part in in_each_language(text))
        return chinese if english == [chinese] or (english == [""] and chinese != "pass") else ""

    def _verdict_with_period(self, text: str) -> str:
        """限期整改（30天） is P1, but a pass for thirty days is no plain pass."""
        verdict = self._verdict_by_wording.get(verdict_wording(_PERIOD.sub("", text)), "")
        return "" if verdict == "pass" else verdict

    def _verdict_in_sentence(self, text: str) -> str:
        """As in 依据…，经检验，该起重机合格。"""
        return self._verdict_by_wording.get(verdict_wording(_PREAMBLE.sub("", text)), "")

    @cached_property
    def _verdict_by_wording(self) -> dict[tuple[str, ...], str]:
        return {verdict_wording(wording): verdict for wording, verdict in self.verdicts.items()}


def verdict_wording(text: str) -> tuple[str, ...]:
    """What two spellings of one verdict share. A sign such as ○ is its own wording, as is an unticked box."""
    words = words_only(text)
    return words if words and not {"□", "☐"} & set(text) else (text.strip(),)


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def shipped_catalogue() -> Catalogue:
    items = {
        key: _item(key, attribute, entry)
        for attribute in ATTRIBUTES
        for key, entry in data_file(f"items/{attribute}").items()
    }
    reports = data_file("reports")
    listings = [*reports["verdicts"].items(), *reports["rectified"].items()]
    return Catalogue(items, {wording: verdict for verdict, listing in listings for wording in spelt_out(listing)})


def section_clauses(attribute: str) -> Clauses:
    return _clauses(data_file("clauses")[attribute])


def _item(key: str, attribute: str, entry: dict[str, Any]) -> Item:
    return Item(
        key=key,
        attribute=attribute,
        name_zh=entry["zh"],
        name_en=entry["en"],
        severity=entry["severity"],
        major_hazard=entry.get("major_hazard", False),
        synonyms=spelt_out(entry.get("synonyms", "")),
        clauses={**section_clauses(attribute), **_clauses(entry.get("clauses", {}))},
        symptoms=spelt_out(entry.get("symptoms", "")),
        combines=tuple(tuple(pair.split(" + ")) for pair in spelt_out(entry.get("combines", ""))),
        rank=Rank[entry["rank"].upper()],
        everyday=entry.get("everyday", False),
    )


def _clauses(listings: dict[str, str]) -> Clauses:
    return {edition: spelt_out(listing) for edition, listing in listings.items()}


@cache
def _rectified_wordings() -> set[tuple[str, ...]]:
    return {words_only(word) for listing in data_file("reports")["rectified"].values() for word in spelt_out(listing)}


def _holds(text: str, listing: str) -> bool:
    spaced = spaced_words(text)
    return any(word in spaced for word in _listed_words(listing))


@cache
def _listed_words(listing: str) -> list[str]:
    return [spaced_words(word) for word in spelt_out(data_file("reports")[listing])]


@cache
def _intervals_longest_first() -> list[tuple[str, int]]:
    types = data_file("reports")["crane_types"]
    intervals = [(spaced_words(word), kind["months"]) for kind in types for word in spelt_out(kind["words"])]
    return sorted(intervals, key=lambda interval: -len(interval[0]))
