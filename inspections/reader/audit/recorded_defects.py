"""Tells whether a defect that some unread text mentions is in the records already."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from inspections.language.attributes import State
from inspections.language.matcher.possible_defects import Concern, Kind
from inspections.language.vocabulary import Vocabulary
from inspections.reader.records import WRITTEN, Records
from inspections.tabular.text import spaceless

_CLAUSES = re.compile(r"[^\W\d][^;；。\n，,、.]+")


class Recorded(NamedTuple):
    """One recorded defect. `is_stated` is true for a failed item or attribute, and false for a description."""

    text: str
    note: str
    attribute: str
    item: str
    harms: frozenset[str]
    is_stated: bool


class RecordedDefects:
    def __init__(self, records: Records, vocabulary: Vocabulary) -> None:
        self._findings, self._vocabulary = records.findings, vocabulary
        self._owners = records.findings["inspection"].to_numpy()
        self._cells: list[np.ndarray] = []
        self._defects_in = cache(self._read)

    def explains(self, concerns: Iterable[Concern], inspections: Sequence[int], loosely: bool = False) -> bool:
        """Whether each concern is recorded in one of these inspections. With `loosely`, the wording may differ."""
        return all(
            any(_is_same(concern, defect, loosely) for each in inspections for defect in self._distinct(each))
            for concern in concerns
        )

    def defects_of(self, inspection: int) -> list[Recorded]:
        if not self._cells:
            self._cells = [self._findings[name].to_numpy() for name in ("state", "text", "note", "clause", "attribute")]
        start, end = np.searchsorted(self._owners, (inspection, inspection + 1)).tolist()
        return [defect for at in range(start, end) for defect in self._defects_in(*(each[at] for each in self._cells))]

    def _distinct(self, inspection: int) -> list[Recorded]:
        """The inspection's defects, without any bare cross whose attribute also has a described defect."""
        defects = self.defects_of(inspection)
        described = {each.attribute for each in defects if not each.is_stated}
        return [each for each in defects if each.text or each.note or each.attribute not in described]

    def most_defects(self, inspection: int) -> int:
        """The most defects that a person might count. The matcher counts two sentences about one part as one."""
        start, end = np.searchsorted(self._owners, (inspection, inspection + 1)).tolist()
        texts = self._findings["text"].iloc[start:end][self._findings["state"].iloc[start:end] == WRITTEN]
        return max(len(self.defects_of(inspection)), sum(len(_CLAUSES.findall(text)) for text in texts))

    def _read(self, state: str, text: str, note: str, clause: str, attribute: str) -> list[Recorded]:
        """The defects in one finding, matched to the catalogue as the import will match them."""
        if state not in (WRITTEN, State.FAIL):
            return []
        matcher, is_stated = self._vocabulary.matcher, state != WRITTEN
        found = []
        for piece in [text] if is_stated else matcher.split(text):
            match = matcher.match(
                piece, clause=clause, attribute=attribute, note=note if is_stated else "", stated=is_stated
            )
            if match.is_defect:
                harms = self._vocabulary.harms(f"{piece}, {note}")
                found.append(Recorded(spaceless(piece), spaceless(note), match.attribute, match.item, harms, is_stated))
        return found


def _is_same(concern: Concern, defect: Recorded, loosely: bool) -> bool:
    if not concern.attribute or concern.kind <= Kind.REMEDY:
        return True  # the concern names no part, or is only a remedy
    if not defect.is_stated and spaceless(concern.text) in defect.text:
        return True
    # A failed item that is not in the catalogue may be about any part. A description is about the part it names.
    same_attribute = defect.attribute == concern.attribute or (defect.is_stated and not defect.attribute)
    if concern.kind is Kind.UNSURE:
        is_other_item = concern.item and defect.item not in (concern.item, "")
        is_alike = (same_attribute and not is_other_item) or (loosely and not concern.item)
        return is_alike or spaceless(concern.text) in defect.note
    same_item = defect.attribute == concern.attribute and concern.item in (defect.item, "")
    if loosely or spaceless(concern.text) in defect.note:
        # The remark beside a failed item is kept with it, and may say more exactly what failed.
        return same_item or (same_attribute and (not defect.item or spaceless(concern.text) == defect.note))
    return same_item and concern.harms <= defect.harms
