"""Every correction that a user can make to how a log is read."""

from collections.abc import Mapping
from dataclasses import dataclass

from inspections.brakelogs.channels import QUANTITIES, channel
from inspections.brakelogs.reader.headings import (
    CHANNEL,
    DESCRIPTION,
    IGNORE,
    LABEL,
    OTHER_LABEL,
    QUALITY,
    SERIAL_DATE,
    SHOE,
    TAG,
    TIME,
    UNIT,
    VALUE,
    ColumnMeaning,
    read_heading,
)
from inspections.tabular.answers import DATE_ORDER_NAMES, Answers, by_key, named, one_of, pairs, switch
from inspections.tabular.units import unit_named
from qizhongjixie.messages import Message, Refusal

GAPS, SUMMARY, INSTANT, OMIT, READ = "gaps", "summary", "instant", "omit", "read"
SWAP, UNDATED, KEEP, GOOD, BAD = "swap", "undated", "keep", "good", "bad"
SET_BACK, UNSORTED = "set-back", "unsorted"

ROLES = {
    TIME: Message("Time"),
    SERIAL_DATE: Message("Time as a spreadsheet's number"),
    LABEL: Message("Fault label"),
    OTHER_LABEL: Message("Other label (kept out of training)"),
    SHOE: Message("Shoe number"),
    TAG: Message("Tag name"),
    VALUE: Message("Tag value"),
    UNIT: Message("Tag unit"),
    DESCRIPTION: Message("Tag description"),
    QUALITY: Message("Quality of the value"),
    CHANNEL: Message("Another channel"),
    IGNORE: Message("Ignore"),
}
TAG_ROLES = (LABEL, OTHER_LABEL, CHANNEL, IGNORE)  # what a tag can be, if it is no brake channel
FIELD_NAMES = {key: quantity.name for key, quantity in QUANTITIES.items()} | ROLES
DECIMAL_NAMES = {".": Message("Point (1,234.5)"), ",": Message("Comma (1.234,5)")}
UNREADABLE_NAMES = {GAPS: Message("Read cells that are no number as gaps")}
STRUCK_NAMES = {OMIT: Message("Leave them out"), READ: Message("Read them like any other")}
FUTURE_NAMES = {
    SWAP: Message("Swap day and month"),
    OMIT: Message("Leave those rows out"),
    UNDATED: Message("Read the log as undated"),
}
BACKWARD_NAMES = {
    SET_BACK: Message("The clock was set back: keep the file's order"),
    UNSORTED: Message("The rows are out of order: sort them by time"),
}
OTHERS_NAMES = {KEEP: Message("Keep them as other channels")}
QUALITY_NAMES = {GOOD: Message("Good: read the value"), BAD: Message("Bad: read a gap")}
ROW_KIND_NAMES = {SUMMARY: Message("Each row sums up a whole cycle"), INSTANT: Message("Each row is one instant")}


@dataclass(frozen=True)
class LogAnswers(Answers):
    """Columns and tags are named as in the preview. Each maps to a role, or a channel like `clearance_3 (μm)`."""

    dates: str = one_of("--date-order", Message("the order of dates such as 04/11/2020"), DATE_ORDER_NAMES)
    columns: Mapping[str, str] = pairs(
        "--column",
        "HEADING=FIELD",
        Message(
            'what a column or a tag holds: a channel, such as "clearance", "clearance_3 (um)", "residual_pressure", '
            '"contact_area" or "runout"; or time, label, other_label, shoe, channel or ignore; '
            "or, in a file of tags, tag, value, unit, description or quality"
        ),
    )
    sheet: str = named("--sheet", Message("the sheet that holds the log"))
    decimal: str = one_of("--decimal", Message("the decimal mark, where in doubt"), DECIMAL_NAMES)
    unreadable: str = switch(
        "--unreadable-as-gaps",
        Message("read text, or a formula with no result, in a number's cell as a gap"),
        UNREADABLE_NAMES,
    )
    struck: str = one_of("--struck", Message("cells that are struck through: leave them out, or not"), STRUCK_NAMES)
    row_kind: str = switch("--summaries", Message("each row sums up a cycle, whatever its channels"), ROW_KIND_NAMES)
    others: str = switch("--other-channels", Message("read a log in which no channel is a known one"), OTHERS_NAMES)
    future: str = one_of("--future", Message("what to do about times in the future"), FUTURE_NAMES)
    backward: str = one_of("--backward", Message("why a time is earlier than the one before it"), BACKWARD_NAMES)
    qualities: Mapping[str, str] = pairs(
        "--quality", "WORD=MEANING", Message("what a word or code of quality means"), QUALITY_NAMES
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for field in self.columns.values():
            read_field(field)

    def fields(self) -> dict[str, ColumnMeaning]:
        """The meaning given to each column or tag, keyed by its `spaceless` name."""
        return {name: read_field(field) for name, field in by_key(self.columns).items()}


def field_with_unit(key: str, symbol: str) -> str:
    return f"{key} ({symbol})" if symbol else key


def read_field(text: str) -> ColumnMeaning:
    """A column's meaning as the user gives it: a role, or any heading that names a channel, with its unit."""
    if text.strip().lower() in ROLES:
        return ColumnMeaning(text.strip().lower())
    key, _, symbol = text.removesuffix(")").partition(" (")
    is_key = channel(key).quantity and (not symbol or unit_named(symbol))
    meaning = ColumnMeaning(key, unit_named(symbol)) if is_key else read_heading(text)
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
