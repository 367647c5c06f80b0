"""Judges one row of a reply. A dated and signed "yes" closes its defect, unless some text is unexplained."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache
from typing import NamedTuple

from django.utils import timezone

from inspections.language.matcher.tokens import is_blank
from inspections.language.vocabulary import Vocabulary
from inspections.tabular.dates import readings
from inspections.tabular.text import shortened, spaceless
from mining.letters import sheet
from mining.letters.models import Answer, Line, ReplyRow
from mining.letters.replies import words
from mining.letters.replies.other_text import Notes
from mining.letters.replies.people import is_name, names_nobody
from mining.letters.replies.rows import Row, bare
from mining.letters.replies.work_done import closes_by_itself
from qizhongjixie.messages import Message

LONGEST_WORDS = 1000
_ROUNDED = re.compile(r"(\d(?:\.\d+)?)e\+?(\d{1,2})")
# A range or a deadline, such as 12月20日前 ("by 20 December"), is not the day on which the work was done.
_NOT_ONE_DAY = re.compile(r"前|[~～至到]|\bto\b|^\D*(\d+[^\d:：时]+){3}\d+[^:：时]*$")
_NOT_GIVEN = frozenset({"", "notgiven", "未注明"})
_MARKS = tuple(map(bare, sheet.MAJOR.names))


class Reading(NamedTuple):
    answer: Answer
    reason: Message | None = None
    closed_on: date | None = None


class Surroundings(NamedTuple):
    """What a whole reply holds beside its rows. `notes` and `pictured` go by the id of the letter that they concern."""

    notes: Mapping[int, list[str]]
    pictured: Mapping[int, str]
    has_unread_files: bool


class Judge:
    """Judges the rows of one file."""

    def __init__(self, notes: Notes, around: Surroundings, vocabulary: Vocabulary) -> None:
        self._answer = cache(lambda text: words.answer_in(text, vocabulary))
        self._closes = cache(lambda text, wording: closes_by_itself(text, wording, vocabulary.matcher))
        self._notes, self._around = notes, around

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
        (answer, more), status = self._answer(row[sheet.STATUS]), shortened(row[sheet.STATUS])
        if answer == Answer.BLANK:
            return Reading(answer, Message("The row does not say whether it was put right."))
        if answer == Answer.NOT_PUT_RIGHT:
            return Reading(answer, Message("The owner says “%(words)s”.", words=status))
        if answer == Answer.UNCLEAR:
            return _unclear(Message("“%(words)s” is not a plain yes or no.", words=status))
        if lack := _lack(row):
            return _unclear(lack)
        dated = _dated(row[sheet.DATE], line)
        if dated.closed_on and (doubt := self._doubt(row, line, more)):
            return Reading(Answer.HELD, doubt, dated.closed_on)
        return dated

    def _doubt(self, row: Row, line: Line, after_yes: str) -> Message | None:
        """Any reason to hold a row for review, although it says yes and is signed and dated."""
        # All of it is quoted, since the manager decides by what the preview shows.
        remarks = (each for each in [*row.remarks, *_overwritten(row, line)] if not self._is_harmless(each, line))
        if also := _quoted([*remarks, *self._around.notes.get(line.letter_id, ())]):
            return Message("It says yes, but the reply also says “%(words)s”.", words=also)
        for account in (after_yes, row[sheet.WORK]):
            if not is_blank(account) and not self._closes(account, line.wording):
                return Message(
                    "The site cannot tell from “%(words)s” that this defect was put right.", words=shortened(account)
                )
        if not is_name(row[sheet.PERSON]):
            return Message("“%(words)s” may not be a person's name.", words=row[sheet.PERSON])
        if file := self._around.pictured.get(line.letter_id):
            return Message("It says yes, but the site cannot read the pictures in %(file)s. Look at them.", file=file)
        if line.is_major and self._around.has_unread_files:
            return Message("This is a major hazard, and some files of the reply were not read. Look at them.")
        return None

    def _is_harmless(self, remark: str, line: Line) -> bool:
        is_row_number = len(remark) < 5 and remark.isdigit()
        return is_row_number or remark == "无" or self._notes.is_harmless(remark) or self._closes(remark, line.wording)


def _quoted(texts: Iterable[str]) -> str:
    return shortened(" | ".join(dict.fromkeys(filter(None, texts))), LONGEST_WORDS)


def _lack(row: Row) -> Message | None:
    """Why a "yes" cannot be taken as the owner's, in which case a reviewer cannot accept it either."""
    if row.is_void:
        return Message("The row is hidden or struck through.")
    if names_nobody(row[sheet.PERSON]):
        return Message("It does not say who confirms it.")
    if len(row[sheet.PERSON]) > (most := ReplyRow._meta.get_field("person").max_length or 0):
        return Message("A cell has more than %(most)s characters.", most=most)
    return None


def _dated(text: str, line: Line) -> Reading:
    """Each row's date is read by itself: rows may be typed by different people, with day and month in any order."""
    if is_blank(text):
        return _unclear(Message("It does not say when it was put right."))
    if not (days := _days(text)) or _NOT_ONE_DAY.search(text):
        return _unclear(Message("“%(words)s” is not a whole date. Write year-month-day.", words=shortened(text)))
    if len(days) == 1:
        return Reading(Answer.PUT_RIGHT, closed_on=days[0])
    possible = [day for day in days if (line.found_on or day) <= day <= timezone.localdate()]
    values = {"words": text, "days": " / ".join(map(str, days))}
    if len(possible) == 1:
        reason = Message("“%(words)s” could be %(days)s. Only %(date)s is possible.", date=possible[0], **values)
        return Reading(Answer.HELD, reason, possible[0])
    return _unclear(Message("“%(words)s” could be more than one day: %(days)s. Write year-month-day.", **values))


def _days(text: str) -> list[date]:
    return sorted({moment.date() for moment in readings(text).values()})


def _overwritten(row: Row, line: Line) -> list[str]:
    """What the owner typed over the site's own cells."""
    is_kept = {
        sheet.NAME: bare(row[sheet.NAME]).lstrip("0") == bare(line.crane_name).lstrip("0"),
        sheet.REPORT: _is_same_code(row[sheet.REPORT], line.report_no),
        sheet.DEADLINE: bare(row[sheet.DEADLINE]) in _NOT_GIVEN or line.deadline in _days(row[sheet.DEADLINE]),
    }
    return [row[column] for column, kept in is_kept.items() if row[column] and not kept]


def _unclear(reason: Message) -> Reading:
    return Reading(Answer.UNCLEAR, reason)


def _unmarked(wording: str) -> str:
    return bare(wording).removeprefix(_MARKS[0]).removeprefix(_MARKS[1])


def _is_same_code(cell: str, code: str) -> bool:
    """Excel drops the leading zeros of a code in a CSV file, and rounds a long one. What is left must still fit."""
    cell, code = spaceless(cell).lstrip("'"), spaceless(code).lstrip("'")
    if cell == code or not (code.isascii() and code.isdigit()):
        return cell == code
    if rounded := _ROUNDED.fullmatch(cell):
        last_place = 10 ** max(int(rounded[2]) - len(rounded[1].partition(".")[2]), 0)
        return abs(int(rounded[1].replace(".", "")) * last_place - int(code)) < last_place
    digits = code.lstrip("0")
    return cell in (digits, digits[:15].ljust(len(digits), "0"))
