"""What a finding counts as: a catalogue item, a whole attribute, or an item under its own name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from inspections.keys import digest
from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES, ATTRIBUTES_IN_CHINESE
from inspections.language.matcher.positions import position_in
from inspections.tabular.text import spaceless
from qizhongjixie import language

if TYPE_CHECKING:
    from inspections.language.catalogue import Catalogue

OWN_PREFIX = "own:"
# Nobody has judged a finding that the catalogue lacks, so it outranks the minor items and no others.
UNKNOWN_SEVERITY = 2
# Two breakdowns of "Other" are not of the same part.
NO_PART = frozenset({"other", "others", "misc", "miscellaneous", "unknown", "其他", "其它", "不明", "不详", "未知"})


class FoundItem(NamedTuple):
    """`key` is a catalogue item's key, an attribute's key, or `OWN_PREFIX` and a digest of the `spaceless` text."""

    key: str
    attribute: str
    name_en: str
    name_zh: str
    severity: int = UNKNOWN_SEVERITY
    major_hazard: bool = False

    @property
    def name(self) -> str:
        return in_language(self)

    @property
    def is_named(self) -> bool:
        """False for the defect of a whole attribute."""
        return self.key != self.attribute

    @property
    def is_graded(self) -> bool:
        """Whether it is an item of the catalogue."""
        return self.is_named and not self.key.startswith(OWN_PREFIX)

    @property
    def names_a_part(self) -> bool:
        return spaceless(self.name_en) not in NO_PART

    @property
    def plain_key(self) -> str:
        """The item's name in the API: its key, or its own name if it is not in the catalogue."""
        return self.name_en if self.key.startswith(OWN_PREFIX) else self.key


def in_language(named: Any) -> str:
    return named.name_zh if language.current() == "zh-hans" else named.name_en


def attribute_item(attribute: str) -> FoundItem:
    chinese = ATTRIBUTES_IN_CHINESE[ATTRIBUTES.index(attribute)]
    return FoundItem(attribute, attribute, str(ATTRIBUTE_NAMES[attribute]), chinese, severity=0)


def item_of(phrase: Any, catalogue: "Catalogue") -> FoundItem:
    """The item of a `Phrase`, or of any row with its fields."""
    if item := catalogue.find(phrase.item):
        return FoundItem(item.key, item.attribute, item.name_en, item.name_zh, item.severity, item.major_hazard)
    name = phrase.text or phrase.clause or ("" if phrase.attribute else phrase.note)
    if not name and phrase.attribute:
        return attribute_item(phrase.attribute)
    key = OWN_PREFIX + digest(phrase.attribute + spaceless(name)).hex()
    return FoundItem(key, phrase.attribute, name, name)


def distinct_items(items: Iterable[FoundItem]) -> list[FoundItem]:
    """The items in a fixed order. The spelling shown for an uncatalogued item does not depend on input order."""
    place = {attribute: number for number, attribute in enumerate(ATTRIBUTE_NAMES)}
    spelling = {item.key: item for item in sorted(items, reverse=True)}
    return sorted(spelling.values(), key=lambda item: (place.get(item.attribute, len(place)), item.plain_key, item.key))


def position_of(phrase: Any) -> str:
    """The position that a phrase names among identical parts, such as the main hook, or ""."""
    return position_in(f"{phrase.text} {phrase.note}")
