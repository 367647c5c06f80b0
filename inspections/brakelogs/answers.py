"""What the user has said about a log, and what the reader still has to ask."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inspections.brakelogs.channels import QUANTITIES, channel
from inspections.brakelogs.headings import CHANNEL, IGNORE, LABEL, OTHER_LABEL, SHOE, TIME, Meaning, read_heading
from qizhongjixie.messages import Message, Refusal

ROLES = {
    CHANNEL: Message("Another channel"),
    TIME: Message("Time"),
    LABEL: Message("Fault label"),
    OTHER_LABEL: Message("Other label (kept out of training)"),
    SHOE: Message("Shoe number"),
    IGNORE: Message("Ignore"),
}


@dataclass(frozen=True)
class Answers:
    columns: dict[str, str] = field(default_factory=dict)  # heading -> a FIELD, such as `clearance_3 (μm)`
    sheet: str = ""
    date_order: str = ""
    decimal: str = ""
    unreadable_as_gaps: bool = False
    summaries: bool = False  # each row sums up a cycle, though the log has a speed or a pressure


class Problem(NamedTuple):
    message: Message
    answer: str = ""  # the field of Answers that settles it
    heading: str = ""


def read_field(text: str) -> Meaning:
    """A column's meaning as the user gives it: a role, or any heading that names a channel, with its unit."""
    if text.strip().lower() in ROLES:
        return Meaning(text.strip().lower())
    meaning = read_heading(text)
    quantity = channel(meaning.key).quantity
    if not meaning.key or (quantity and meaning.unit and meaning.unit.base != quantity.unit):
        raise Refusal(
            Message(
                "“%(field)s” is nothing that a column can hold. Use one of: %(fields)s.",
                field=text,
                fields=[*QUANTITIES, *ROLES],
            )
        )
    return meaning
