"""Free text to findings, and findings to the catalogue's items. No Django; docs/methods/matching.md has the method."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from inspections.language.catalogue import Catalogue, Item
from inspections.language.headings.sections import failed_section
from inspections.language.matcher.clauses import ClauseIndex, clauses_in
from inspections.language.matcher.inspection_notes import (
    TESTED_BY_OWNER,
    are_only_names,
    gives_an_excuse,
    says_not_inspected,
    without_excuses,
    without_next_step,
    without_not_inspected,
)
from inspections.language.matcher.judging import Judgement, explained, is_item, judge, reassures
from inspections.language.matcher.lexicon import Lexicon, Role, Word
from inspections.language.matcher.locations import without_places
from inspections.language.matcher.placing import Place, Placer
from inspections.language.matcher.qualifiers import Doubt, speaks_of_earlier_defects
from inspections.language.matcher.repairs import NO_REPAIR, Repair, repair_in
from inspections.language.matcher.spelling import SimilarItems
from inspections.language.matcher.splitting import Splitter
from inspections.language.matcher.tokens import is_blank

SUGGESTIONS = 4


class Match(NamedTuple):
    """`attribute` and `item` are keys, or "" where unknown.

    `not_inspected` words are never evidence for their item, or with no attribute for anything, defect or not.
    """

    attribute: str
    item: str
    is_defect: bool
    rectified: bool
    not_inspected: bool = False


class Reading(NamedTuple):
    """A finding in doubt is a defect, and is rectified only if the doubt is about its place."""

    match: Match
    doubt: Doubt


class Matcher:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._lexicon = Lexicon(catalogue)
        self._placer = Placer(catalogue, self._lexicon)
        self._splitter = Splitter(self._lexicon, self._placer)
        self._clauses = ClauseIndex(catalogue)

    def words(self, text: str) -> list[Word]:
        return self._lexicon.read(text)

    def split(self, text: str) -> list[str]:
        """One cell as its findings. Parts that share a statement each get it: 钢丝绳、吊钩磨损 gives two."""
        return self._splitter.split(text)

    def split_with_clauses(self, text: str, clause: str) -> list[tuple[str, str]]:
        """Each finding of one cell, with its share of the clause cell beside it."""
        findings = self.split(text)
        if len(findings) < 2 or not clause:
            return [(finding, clause) for finding in findings]
        attributes = [self._attribute_of(finding) for finding in findings]
        return list(zip(findings, self._clauses.cited_for(clause, attributes), strict=True))

    def match(self, text: str, *, clause: str = "", attribute: str = "", note: str = "", stated: bool = False) -> Match:
        return self.read(text, clause=clause, attribute=attribute, note=note, stated=stated).match

    def read(
        self, text: str, *, clause: str = "", attribute: str = "", note: str = "", stated: bool = False
    ) -> Reading:
        """What one finding is about, and whether a person should look at it.

        `attribute` is a hint from the sheet's section or column. With `stated`, the sheet marks the item that `text`
        names as failed, and `note` is the remark beside it.
        """
        if (finding := without_next_step(text)) != text:
            match, doubt = self.read(finding, clause=clause, attribute=attribute, note=note, stated=stated)
            if not (match.is_defect or match.attribute):
                doubt = Doubt.NEXT_STEP
            elif match.rectified or not match.is_defect:  # a next step implies that something is open
                doubt = Doubt.EARLIER
            return Reading(match._replace(is_defect=True, rectified=False), doubt)
        words, remark = self._lexicon.read(text), self._lexicon.read(note)
        at_fault, doubt = Judgement(words) if stated else judge(words)
        if is_blank(text) and not stated:  # a clause cited without words is a finding; a dash is none
            at_fault = words if clause and not text else None
        repair = NO_REPAIR if at_fault is None else _repair(words, remark)
        # A repair of another part must not take the finding with it.
        subjects = [*([repair.defect] if repair.defect and not remark else []), words if at_fault is None else at_fault]
        place = self._place(text, subjects, remark, clause, attribute, stated)
        if at_fault is not None and not stated and _may_blame_the_wrong_part(words):
            doubt = doubt or Doubt.HEDGED

        if repair != NO_REPAIR:
            names_no_defect = not (stated or place.attribute or any(word.thing for word in words))  # 已全部整改
            doubt = repair.doubt or (Doubt.EARLIER if names_no_defect else Doubt.NONE)
        elif doubt and (failed_section(text) or not (place.attribute or reassures(words))):
            doubt = Doubt.NONE
        # A checklist's item is printed on the form, so only its remark can say that it was not inspected.
        said = note if stated and not repair.is_done else f"{text} {note}".rstrip()
        is_plainly_open = at_fault is not None and place.attribute and not (doubt or repair.is_done)
        if says_not_inspected(said):
            unexcused = self._place(
                text, [self._lexicon.read(without_excuses(text))], remark, clause, attribute, stated
            )
            if not stated and self._only_says_not_inspected(said, unexcused):
                return Reading(Match(*unexcused, is_defect=False, rectified=False, not_inspected=True), Doubt.NONE)
            return Reading(Match(*place, is_defect=True, rectified=False, not_inspected=True), Doubt.VISIT)
        if not is_plainly_open and speaks_of_earlier_defects(said):
            doubt = Doubt.EARLIER
        match = Match(place.attribute, place.item, at_fault is not None or bool(doubt), repair.is_done and not doubt)
        return Reading(match, doubt or (Doubt.UNPLACED if match.is_defect and not place.attribute else Doubt.NONE))

    def unknown_words(self, text: str) -> list[str]:
        """As they were typed, with neighbouring Chinese characters joined."""
        spans: list[tuple[int, int]] = []
        for word in explained(self._lexicon.read(text)):
            if word.role is Role.UNKNOWN:
                spans.append((spans.pop()[0] if spans and spans[-1][1] == word.start else word.start, word.end))
        return list(dict.fromkeys(text[start:end] for start, end in spans))

    def suggest(self, text: str) -> list[Item]:
        """The likeliest items, best first: those that the text names, resembles, or has a detail of."""
        words = self._lexicon.read(text)
        named = [self._placer.place(words).item, *(word.thing.item for word in words if word.thing)]
        details = {word.thing.key for word in words if word.thing}
        shares = Counter(
            item.key for item in self.catalogue.items.values() for _, detail in item.combines if detail in details
        )
        likely = [*named, *self._similar_items.ranked(text), *(key for key, _ in shares.most_common())]
        keys = dict.fromkeys(filter(None, likely))
        return [self.catalogue.items[key] for key in keys][:SUGGESTIONS]

    def _only_says_not_inspected(self, text: str, place: Place) -> bool:
        """False if there are other words, or if the check was the owner's duty, as of papers or extinguishers."""
        is_up_to_the_owner = place.attribute == "documents" or place.item in TESTED_BY_OWNER
        may_be_overdue = is_up_to_the_owner and not gives_an_excuse(text)
        rest = without_not_inspected(text, of_a_part=bool(place.attribute))
        return not may_be_overdue and not speaks_of_earlier_defects(rest) and are_only_names(self._lexicon.read(rest))

    def _place(
        self,
        text: str,
        subjects: Sequence[Sequence[Word]],
        remark: Sequence[Word],
        clause: str,
        attribute: str,
        stated: bool,
    ) -> Place:
        """`subjects` are tried in turn, until one names an item."""
        clauses = clauses_in(clause) if clause else [text]
        # A list beside written words may be cited for the other findings of their cell.
        by_clause = self._clauses.place_of_all(clauses) if stated or len(clauses) == 1 else Place()
        is_only_cited = not (attribute or stated)
        hint = attribute or by_clause.attribute
        for words in subjects:
            if (place := self._hinted(without_places(words, only_nearby=True), hint, is_only_cited)).item:
                break
        if not hint and (section := failed_section(text)) and place.attribute != section:
            place = Place(section)
        if remark:
            place = self._narrowed(place, self._lexicon.read(text), remark)
        return by_clause if not place.item and place.attribute == by_clause.attribute else place

    def _hinted(self, words: Sequence[Word], hint: str, is_only_cited: bool) -> Place:
        """No hint takes a major hazard away. Nor does a cited clause, which may be a slip, take a named item."""
        hinted = self._placer.place(words, hint)
        own = self._placer.place(words) if hint else hinted
        if own == hinted or not own.item:
            return hinted
        if self._is_major(own) and not self._is_major(hinted):
            return own
        return own if is_only_cited and _is_named(own, words) and not _is_named(hinted, words) else hinted

    def _is_major(self, place: Place) -> bool:
        return bool(place.item) and self.catalogue.items[place.item].major_hazard

    def _attribute_of(self, text: str) -> str:
        """The attribute of the item that the words name without any hint, or "" if they name none."""
        words = without_places(self._lexicon.read(text), only_nearby=True)
        place = self._placer.place(words)
        return place.attribute if _is_named(place, words) else ""

    def _narrowed(self, place: Place, words: Sequence[Word], remark: Sequence[Word]) -> Place:
        """A remark may say which of a heading's items failed, but never moves it to another attribute."""
        remarked = self._placer.place(remark, place.attribute)
        if not remarked.item or not any(word.thing and word.thing.item == remarked.item for word in remark):
            remarked = self._placer.place([*words, *remark], place.attribute) if place.item else remarked
        return remarked if remarked.item and place.attribute in ("", remarked.attribute) else place

    @cached_property
    def _similar_items(self) -> SimilarItems:
        return SimilarItems(self.catalogue)


def _is_named(place: Place, words: Sequence[Word]) -> bool:
    """Whether the words name the item. One detail, such as 漏油 or 焊缝, is too little: many parts have it."""
    things = {word.thing for word in words if word.thing}
    has_a_part = any(thing.rank and thing.attribute in ("", place.attribute) for thing in things)
    attributes = {word.thing.attribute for word in words if word.thing and word.role is Role.NAME}
    return bool(place.item) and (has_a_part or (len(things) > 1 and place.attribute in attributes))


def _repair(words: Sequence[Word], remark: Sequence[Word]) -> Repair:
    """A remark has the last word: it may report the repair, or take back one that the text reports."""
    if not remark:
        return repair_in(words)
    in_remark = repair_in(remark, heading=words)
    return in_remark if in_remark.is_done or in_remark.doubt else repair_in([*words, *remark])


def _may_blame_the_wrong_part(words: Sequence[Word]) -> bool:
    """ "Brake OK but a leak at the gearbox" counts against the brake, until a person has looked."""
    rest = without_places(words)
    if len(rest) == len(words) or not reassures(words):
        return False
    return any(word not in rest and is_item(word) for word in without_places(words, only_nearby=True))
