"""Whether a record explicitly says that a defect's part is sound or was not inspected, by checklist or remark."""

from functools import cache
from typing import NamedTuple

import numpy as np

from inspections.catalogue.store import current_matcher
from inspections.frames.findings import PhraseRow
from inspections.frames.record_set import RecordSet
from inspections.language.attributes import State
from inspections.language.catalogue import Rank
from inspections.language.matcher.part_scope import Scope, covers, praises_the_whole, scope_of


class PartResult(NamedTuple):
    is_sound: bool
    is_skipped: bool


class Statements:
    def __init__(self, records: RecordSet) -> None:
        self._records, self._matcher = records, current_matcher()
        self._checklist = records.inspections["checklist"].to_numpy()
        self._letters = records.inspections["item_results"].to_numpy()
        remarks = records.remarks.sort_values("inspection", kind="stable")
        self._remark_rows, self._remarks = remarks["inspection"].to_numpy(), remarks["phrase"].tolist()
        # A fleet has few forms and wordings, and most of its records say the same.
        self._scope, self._columns, self._said = cache(self._scope_of), cache(self._columns_for), cache(self._said_of)
        self._is_praise = cache(lambda pk: praises_the_whole(self._matcher.words(_text(records.phrases[pk]))))

    def about(self, rows: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For pairs of an inspection and a defect's phrase, each field of `PartResult`."""
        starts, ends = (np.searchsorted(self._remark_rows, rows, side) for side in ("left", "right"))
        said = np.zeros((len(rows), len(PartResult._fields)), dtype=bool)
        for pair in np.flatnonzero((self._checklist[rows] > 0) | (ends > starts)).tolist():
            row, defect = rows[pair], int(phrases[pair])
            marks = tuple((pk, self._letters[row][at]) for at, pk in self._columns(self._checklist[row], defect))
            said[pair] = self._said(defect, marks, tuple(self._remarks[starts[pair] : ends[pair]]))
        return said[:, 0], said[:, 1]

    def _said_of(self, pk: int, marks: tuple[tuple[int, str], ...], remarks: tuple[int, ...]) -> PartResult:
        phrases = self._records.phrases
        defect = phrases[pk]
        own = {line: state for line, state in marks if self._is_same_item(phrases[line], defect)}
        # A fail mark shows that the part was looked at. Whether this defect stays open is decided by that mark's
        # defect.
        checked = [line for line, state in own.items() if state in (State.PASS, State.FAIL)]
        notes = [phrases[each] for each in remarks if phrases[each].not_inspected]
        good_news = [each for each in remarks if defect.item and phrases[each].item == defect.item]
        praise = [each for each in good_news if not phrases[each].not_inspected and self._is_praise(each)]
        is_sound = covers([self._scope(each) for each in (*checked, *praise)], self._scope(pk))

        is_skipped = (
            any(state == State.NOT_TESTED and (line in own or not is_sound) for line, state in marks)
            or (bool(own) and not checked)
            or any(self._withholds(note, defect, is_sound=is_sound) for note in notes)
        )
        return PartResult(is_sound and not is_skipped, is_skipped)

    def _withholds(self, note: PhraseRow, defect: PhraseRow, *, is_sound: bool) -> bool:
        """Whether a "not inspected" note applies. One on the same item beats a tick; a broader one does not."""
        if not (note.attribute and defect.attribute):
            return not is_sound
        return self._bears_on(note, defect) and (self._is_same_item(note, defect) or not is_sound)

    def _columns_for(self, checklist: int, defect: int) -> list[tuple[int, int]]:
        """The place and phrase of each line of a form that bears on the defect."""
        phrases = self._records.phrases
        lines = enumerate(self._records.checklists.get(checklist, ()))
        return [(at, pk) for at, pk in lines if self._bears_on(phrases[pk], phrases[defect], on_a_form=True)]

    def _bears_on(self, said: PhraseRow, defect: PhraseRow, *, on_a_form: bool = False) -> bool:
        """Whether the words may cover the defect's part: 制动器 covers the hoist brake, and 主梁 its welds."""
        if not self._is_same_item(said, defect):
            item, faulty = (self._matcher.catalogue.find(each.item) for each in (said, defect))
            is_in_attribute = bool(said.attribute) and said.attribute == defect.attribute
            if item and faulty:
                pairs = ((item, faulty), (faulty, item))
                is_kin = any(one.key == subject for one, other in pairs for subject, _ in other.combines)
                if not (is_kin or (is_in_attribute and item.rank <= Rank.PLACE and not on_a_form)):
                    return False
            elif on_a_form or not is_in_attribute:
                return False
        return not self._scope(said.pk).is_apart_from(self._scope(defect.pk))

    def _is_same_item(self, one: PhraseRow, other: PhraseRow) -> bool:
        return self._records.item_numbers[one.pk] == self._records.item_numbers[other.pk]

    def _scope_of(self, pk: int) -> Scope:
        item = self._records.items[self._records.item_numbers[pk]]
        return scope_of(_text(self._records.phrases[pk]), f"{item.name_zh} {item.name_en}")


def _text(phrase: PhraseRow) -> str:
    return f"{phrase.text} {phrase.note}"
