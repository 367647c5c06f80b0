"""Asks about times, costs and measured values that cannot be read, or whose unit is not known."""

from inspections.reader.audit.questions import Auditor
from inspections.reader.executor.parts import Part
from inspections.reader.plan import Cause, Unread
from qizhongjixie.messages import Message

VALUE_CAUSES = (Cause.NO_TIME, Cause.END_BEFORE_START, Cause.NO_DURATION, Cause.NO_COST, Cause.NO_VALUE, Cause.NO_UNIT)
_UNIT_NAMES = {"h": Message("In hours"), "min": Message("In minutes"), "d": Message("In days")}


def ask_about_values(auditor: Auditor, part: Part, unread: Unread) -> None:
    example = unread.column.cells[int(unread.rows.argmax())][:60]
    places, count = auditor.places(part, unread.column, unread.rows), int(unread.rows.sum())
    if unread.cause is not Cause.NO_UNIT:
        auditor.obstacles.ask_one_of("bad_values", _complaint(unread.cause, example), places, count)
        return
    units, _, name = unread.detail.partition(":")
    labels = {unit: _UNIT_NAMES.get(unit) or Message("%(unit)s", unit=unit) for unit in units.split()}
    text = Message('In what unit is "%(text)s"?', text=example)
    auditor.obstacles.ask_pair("units", name or unread.column.key, text, labels, places, count)


def _complaint(cause: Cause, text: str) -> Message:
    return {
        Cause.NO_TIME: Message('"%(text)s" is not a date or a time of day.', text=text),
        Cause.END_BEFORE_START: Message('The stop ends at "%(text)s", before it starts or years later.', text=text),
        Cause.NO_DURATION: Message('"%(text)s" is not a length of time, such as 1.5 h or 90 min.', text=text),
        Cause.NO_COST: Message('"%(text)s" is not a cost in the currency of the others.', text=text),
        Cause.NO_VALUE: Message('"%(text)s" is not one number in a unit that fits this quantity.', text=text),
    }[cause]
