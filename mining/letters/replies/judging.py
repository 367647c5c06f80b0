"""What one row of a reply says of its defect. Anything short of a plain, dated and signed yes closes nothing."""

import re
from datetime import date
from functools import cache
from typing import NamedTuple

from inspections.language.text import is_blank
from inspections.language.vocabulary import Vocabulary
from inspections.tabular.dates import evident_order, readings
from inspections.tabular.text import shortened, squeezed
from mining.letters import sheet
from mining.letters.choosing import NO_OWNER
from mining.letters.models import Answer, Line, ReplyRow
from mining.letters.replies import words
from mining.letters.replies.rows import Row, Sheet, bare
from qizhongjixie.messages import Message

LONGEST_WORDS = 1000
_ROUNDED = re.compile(r"(\d(?:\.\d+)?)e\+?(\d{1,2})")
_MARKS = tuple(map(bare, sheet.MAJOR.names))


class Reading(NamedTuple):
    answer: Answer
    reason: Message | None = None
    closed_on: date | None = None


class Judge:
    """Of the rows of one sheet, whose dates settle each other's order of day and month."""

    def __init__(self, found: Sheet, vocabulary: Vocabulary) -> None:
        self._order = evident_order(row[sheet.DATE] for row in found.rows)
        self._answer = cache(lambda text: words.answer_in(text, vocabulary))
        self._is_finished = cache(lambda text: words.tells_of_finished_work(text, vocabulary))
        self._says_otherwise = cache(
            lambda text: not vocabulary.says_nothing_found(text) and words.says_otherwise(text, vocabulary)
        )
        self._note = next(filter(self._says_otherwise, found.notes), "")

    def read(self, row: Row, line: Line | None) -> Reading:
        if not line:
            return _unclear(Message("No letter of this site has this reference. Copy it from the letter's own sheet."))
        if not _is_same_code(row[sheet.CRANE], line.crane_code):
            return _unclear(
                Message("The reference is of the crane %(code)s, but the row is not.", code=line.crane_code or "—")
            )
        if _unmarked(row[sheet.WORDING]) != _unmarked(line.wording):
            return _unclear(Message("The row's defect is not the one that the letter gives for this reference."))
        if max(map(len, [*map(row.__getitem__, sheet.TO_FILL_IN), *row.remarks])) > LONGEST_WORDS:
            return _unclear(Message("A cell has more than %(most)s characters.", most=LONGEST_WORDS))
        answer, status = self._answer(row[sheet.STATUS]), shortened(row[sheet.STATUS])
        if answer == Answer.BLANK:
            return Reading(answer, Message("The row does not say whether it was put right."))
        if answer == Answer.NOT_PUT_RIGHT:
            return Reading(answer, Message("The owner says “%(words)s”.", words=status))
        if answer == Answer.UNCLEAR:
            return _unclear(Message("“%(words)s” is not a plain yes or no.", words=status))
        return _unclear(doubt) if (doubt := self._doubt(row)) else self._dated(row[sheet.DATE])

    def _doubt(self, row: Row) -> Message | None:
        """Of a row that says yes."""
        work, person = row[sheet.WORK], row[sheet.PERSON]
        if row.is_void:
            return Message("The row is hidden or struck through.")
        if contrary := next(filter(self._says_otherwise, [work, *row.remarks]), ""):
            return Message("It says yes, but also “%(words)s”.", words=shortened(contrary))
        if not is_blank(work) and not self._is_finished(work):
            return Message(
                "It says yes, but “%(words)s” does not plainly tell of finished work.", words=shortened(work)
            )
        if self._note:
            return Message("It says yes, but a note on the sheet says “%(words)s”.", words=shortened(self._note))
        # A formula that was saved without its result is read as "=" and its text.
        if is_blank(person) or squeezed(person) in NO_OWNER or person.startswith("="):
            return Message("It does not say who confirms it.")
        if len(person) > (most := ReplyRow._meta.get_field("person").max_length or 0):
            return Message("A cell has more than %(most)s characters.", most=most)
        return None

    def _dated(self, text: str) -> Reading:
        if is_blank(text):
            return _unclear(Message("It does not say when it was put right."))
        found = readings(text)
        days = {moment.date() for moment in ([found[self._order]] if self._order in found else found.values())}
        if len(days) == 1:
            return Reading(Answer.PUT_RIGHT, closed_on=days.pop())
        if days:
            return _unclear(Message("“%(words)s” could be more than one day. Write year-month-day.", words=text))
        return _unclear(Message("“%(words)s” is not a whole date. Write year-month-day.", words=shortened(text)))


def _unclear(reason: Message) -> Reading:
    return Reading(Answer.UNCLEAR, reason)


def _unmarked(wording: str) -> str:
    return bare(wording).removeprefix(_MARKS[0]).removeprefix(_MARKS[1])


def _is_same_code(cell: str, code: str) -> bool:
    """Excel drops the leading zeros of a code in a CSV file, and rounds a long one. What is left must still fit."""
    cell, code = squeezed(cell).lstrip("'"), squeezed(code).lstrip("'")
    if cell == code or not (code.isascii() and code.isdigit()):
        return cell == code
    if rounded := _ROUNDED.fullmatch(cell):
        last_place = 10 ** max(int(rounded[2]) - len(rounded[1].partition(".")[2]), 0)
        return abs(int(rounded[1].replace(".", "")) * last_place - int(code)) < last_place
    digits = code.lstrip("0")
    return cell in (digits, digits[:15].ljust(len(digits), "0"))
