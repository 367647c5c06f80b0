"""Previews what a reply would close, after comparing its rows with each other and with the records."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspections.keys import digest
from mining.fleet.defects.closing import Confirmation, objection, why_not_open
from mining.fleet.defects.states import Defect, State
from mining.letters.closings import Entry
from mining.letters.models import Answer, Reply, ReplyRow
from mining.letters.progress import defects_of
from qizhongjixie.messages import Message


class Outcome(models.TextChoices):
    """In the order in which a preview lists them."""

    NOT_UNDERSTOOD = "not_understood", _("Not understood")
    HELD = "held", _("For you to judge")
    WILL_CLOSE = "will_close", _("Will close")
    STAYS_OPEN = "stays_open", _("Stays open")
    ALREADY_CLOSED = "already_closed", _("Already closed")


# Of several rows about one defect, the one that comes first here speaks for them.
_GRAVEST_FIRST = [Answer.UNCLEAR, Answer.NOT_PUT_RIGHT, Answer.BLANK, Answer.HELD, Answer.PUT_RIGHT]
_YES = (Answer.HELD, Answer.PUT_RIGHT)


class Verdict(NamedTuple):
    row: ReplyRow
    defect: Defect | None
    outcome: Outcome
    reason: Message


@dataclass(frozen=True)
class Preview:
    """One verdict for each defect, however many rows name it, and one for each row that names none."""

    verdicts: list[Verdict]

    @cached_property
    def counts(self) -> dict[str, int]:
        counted = Counter(verdict.outcome for verdict in self.verdicts)
        return {outcome.value: counted[outcome] for outcome in Outcome}

    @cached_property
    def entries(self) -> list[Entry]:
        closing = (verdict for verdict in self.verdicts if verdict.outcome == Outcome.WILL_CLOSE)
        return [Entry(defect, _word(row), row) for row, defect, *_ in closing if defect]

    @cached_property
    def held(self) -> dict[str, Entry]:
        """The rows held for review, which a tick would close, by reference."""
        held = (verdict for verdict in self.verdicts if verdict.outcome == Outcome.HELD)
        return {
            row.line.reference: Entry(defect, _word(row), row, True) for row, defect, *_ in held if defect and row.line
        }

    @property
    def hazards(self) -> int:
        """How many of the defects that it will close are major hazards."""
        return sum(bool(each.evidence and each.evidence.line and each.evidence.line.is_major) for each in self.entries)

    @property
    def stamp(self) -> str:
        """A digest that changes if confirming would close other defects than the page showed."""
        return digest(repr(sorted(each.defect.key for each in self.entries))).hex()


def preview_of(reply: Reply) -> Preview:
    rows = list(ReplyRow.objects.filter(file__reply=reply).select_related("line__letter").order_by("pk"))
    defects = defects_of(row.line for row in rows if row.line)
    # By defect and not by line, since a reminder lists the same defect under a new reference.
    rows_of = defaultdict(list)
    for row in rows:
        if row.line_id:
            rows_of[defects[row.line_id].key].append(row)
    verdicts = [_verdict(own, defects[own[0].line_id or 0]) for own in rows_of.values()]
    verdicts += [Verdict(row, None, Outcome.NOT_UNDERSTOOD, _reason(row)) for row in rows if not row.line_id]
    return Preview(sorted(verdicts, key=_place))


def _verdict(rows: list[ReplyRow], defect: Defect) -> Verdict:
    # Ignore blank copies of the row, such as the one in the letter itself: they do not cancel an answer.
    filled = [row for row in rows if row.status or row.date or row.work] or rows
    row = min(filled, key=lambda row: _GRAVEST_FIRST.index(Answer(row.answer)))
    return Verdict(row, defect, *_outcome(row, filled, defect))


def _outcome(row: ReplyRow, filled: list[ReplyRow], defect: Defect) -> tuple[Outcome, Message]:
    if row.answer == Answer.UNCLEAR:
        return Outcome.NOT_UNDERSTOOD, _reason(row)
    if defect.state == State.CLOSED and row.answer == Answer.NOT_PUT_RIGHT:
        message = Message("It is closed, but the owner says “%(words)s”. Check the closure.", words=row.status)
        return Outcome.NOT_UNDERSTOOD, message
    if defect.state == State.CLOSED:
        return Outcome.ALREADY_CLOSED, _how_closed(defect)
    if reason := why_not_open(defect):
        return Outcome.STAYS_OPEN, reason
    if row.answer not in _YES and any(each.answer in _YES for each in filled):
        return Outcome.NOT_UNDERSTOOD, Message("Another row gives another answer for the same defect.")
    if row.answer not in _YES:
        return Outcome.STAYS_OPEN, _reason(row)
    for each in filled:
        if reason := objection(defect, _word(each)):
            message = Message("The date is read as %(date)s. %(reason)s", date=each.closed_on, reason=reason)
            return Outcome.NOT_UNDERSTOOD, message
    if row.answer == Answer.HELD:
        return Outcome.HELD, _reason(row)
    return Outcome.WILL_CLOSE, Message(
        "Put right on %(date)s, confirms %(person)s.", date=row.closed_on, person=row.person
    )


def _how_closed(defect: Defect) -> Message:
    if closure := defect.closure:
        return Message("Closed on %(date)s by %(person)s", date=closure.closed_on, person=closure.person)
    return Message("A report shows that it was put right.")


def _reason(row: ReplyRow) -> Message:
    return Message.from_json(row.reason or {})


def _word(row: ReplyRow) -> Confirmation:
    assert row.closed_on, "only a row that says yes is a confirmation"
    return Confirmation(row.closed_on, row.person, row.work)


def _place(verdict: Verdict) -> tuple[int, bool, int]:
    row = verdict.row
    return Outcome.values.index(verdict.outcome), not (row.line and row.line.is_major), row.pk
