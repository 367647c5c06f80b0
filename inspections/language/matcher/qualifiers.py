"""What keeps good news or a repair from being taken at its word, and the reasons that the review queue gives."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from inspections.language.catalogue import data_file
from inspections.language.matcher.tokens import spelling_of, spelt_out
from inspections.tabular.text import simplified


class Doubt(StrEnum):
    """Why a finding waits for a person. Meanwhile it is an open defect. The values are stored."""

    NONE = ""
    UNPLACED = auto()
    UNKNOWN_WORDS = auto()
    HEDGED = auto()
    MEASUREMENT = auto()
    EARLIER = auto()
    VISIT = auto()
    NEXT_STEP = auto()
    UNKNOWN_REPAIR = auto()
    PARTIAL_REPAIR = auto()
    OTHER_PART = auto()


ABOUT_NO_PART = frozenset({Doubt.EARLIER, Doubt.VISIT, Doubt.NEXT_STEP})
ABOUT_WORDS = frozenset({Doubt.UNKNOWN_WORDS, Doubt.UNKNOWN_REPAIR})
# Knowing a finding's item does not settle these.
ABOUT_A_REPAIR = frozenset({Doubt.UNKNOWN_REPAIR, Doubt.PARTIAL_REPAIR, Doubt.OTHER_PART})


class Qualifiers(NamedTuple):
    """Spellings of the words in data/qualifiers.toml, which explains the lists."""

    hedge: frozenset[str]
    condition: frozenset[str]
    order: frozenset[str]
    ambiguous: frozenset[str]
    found: frozenset[str]
    checking: frozenset[str]
    outward: frozenset[str]
    after_praise: frozenset[str]
    beside_repair: frozenset[str]
    scope: frozenset[str]
    side: frozenset[str]
    which_side: frozenset[str]
    nearby: frozenset[str]
    at: frozenset[str]
    excepting: frozenset[str]
    of_a_rope: frozenset[str]
    piece: frozenset[str]
    ordinary: frozenset[str]
    fault: frozenset[str]


class NarrowRepair(NamedTuple):
    harms: frozenset[str]
    never_for: frozenset[str]


class NarrowPraise(NamedTuple):
    only_of: frozenset[str]
    never_of: frozenset[str]

    def suits(self, things: set[str]) -> bool:
        return self.never_of.isdisjoint(things) and not (self.only_of and self.only_of.isdisjoint(things))


def _spellings(listing: str) -> frozenset[str]:
    return frozenset(map(spelling_of, spelt_out(listing)))


def _keys(listing: str) -> frozenset[str]:
    return frozenset(spelt_out(listing))


QUALIFIERS = Qualifiers(**{name: _spellings(listing) for name, listing in data_file("qualifiers")["words"].items()})
EXPLAINED = frozenset[str]().union(*QUALIFIERS)
NARROW_REPAIRS = {
    repair: NarrowRepair(harms, _keys(entry.get("never_for", "")))
    for entry in data_file("qualifiers")["narrow_repairs"]
    for harms in [_spellings(entry["harms"])]
    for repair in _spellings(entry["repairs"])
}
NARROW_PRAISE = {
    praise: NarrowPraise(_keys(entry.get("only_of", "")), _keys(entry.get("never_of", "")))
    for entry in data_file("qualifiers")["narrow_praise"]
    for praise in _spellings(entry["words"])
}

_EARLIER = re.compile(
    r"[上前]一?(次|回|期|轮|年|月|周)(?!度?(定期)?(检[验测查]|试验)报告)|去年|历次|遗留|同[上前]|[原老旧]有?(问题|缺陷|隐患|毛病)|新增?的?(问题|缺陷|隐患)|变化"
    r"|其[余他它].{0,4}(整改|处理|修|换)"
    r"|\b(previous(ly)?|earlier|prior|last)\b(?! (\w+ )?(report|cert))|\b(as before|unchanged|no change|ago)\b"
    r"|\bnew (defect|fault|issue|finding|problem)"
)


def speaks_of_earlier_defects(text: str) -> bool:
    """As 上次检验问题已整改 and "no new defects" do. Neither says which defects, or how any part is now."""
    return bool(_EARLIER.search(simplified(text)))
