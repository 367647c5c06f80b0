"""Columns whose meaning depends on the others: a tall file's tag and value, qualities, and the parts of a time."""

import re

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.reader.answers import BAD
from inspections.brakelogs.reader.columns import MOST_COLUMNS, LogColumn
from inspections.brakelogs.reader.headings import (
    CHANNEL,
    DESCRIPTION,
    IGNORE,
    LABEL,
    OTHER_LABEL,
    QUALITY,
    SHOE,
    TAG,
    TIME,
    TIMES,
    UNIT,
    VALUE,
    quality_subject,
    read_heading,
    tall_role,
    time_part,
)
from inspections.brakelogs.reader.quality import verdicts
from inspections.brakelogs.reader.questions import Doubts
from inspections.tabular.text import alphanumeric
from qizhongjixie.messages import Message

MOST_QUALITIES = 30
_STATUS = re.compile("(数据|测点|点)?状态[码位]?|(value|data|tag)?(status|state)(code)?|q")
_ONLY_A_NAME = re.compile("name|id|item|key|address|名称|项目|地址|编号|标签")
_WHERE = re.compile("设备|位置|部位|提升机|device|equipment|hoist|location|position|side|asset")


def arrange(columns: list[LogColumn], doubts: Doubts, guess: bool) -> None:
    """Settles these columns' meanings, except those that the user has given."""
    free = [column for column in columns if not column.answered and not channel(column.meaning).quantity]
    _find_time_parts(columns, free)
    free = [column for column in free if column.meaning not in TIMES]
    for column in free:
        if quality_subject(column.name) is not None and not (guess and _is_measured(column)):
            column.meaning = QUALITY
    free = [column for column in free if column.meaning != QUALITY]
    if _find_tag_and_value(columns, free):
        _arrange_tall(columns, [column for column in free if column.meaning not in {TAG, VALUE}], doubts)
    else:
        _doubt_wide(columns, free, doubts)


def _named(columns: list[LogColumn], *meanings: str) -> list[LogColumn]:
    return [column for column in columns if column.meaning in meanings]


def _words(column: LogColumn) -> list[str]:
    return column.cells.as_text().used(MOST_COLUMNS + 1)


def _is_measured(column: LogColumn) -> bool:
    """Whether the column holds measurements and not quality codes: 质量 means both "quality" and "mass"."""
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    return bool((values % 1).any()) or len(np.unique(values)) > MOST_QUALITIES


def _channels_named(column: LogColumn) -> int:
    """How many of the column's distinct texts look like a channel's name."""
    meanings = map(read_heading, column.cells.used(MOST_COLUMNS))
    return sum(bool(channel(each.key).quantity or each.doubtful or each.resembles) for each in meanings)


def _find_time_parts(columns: list[LogColumn], free: list[LogColumn]) -> None:
    parts = {part: column for column in free if (part := time_part(column.name))}
    wanted = ["year", "month", "day"] if {"year", "month", "day"} <= set(parts) else []
    if wanted or _named(columns, *TIMES):
        wanted += ["hour", "minute", "second", "millisecond"] if "hour" in parts else ["second", "millisecond"]
        wanted += ["half", "zone"]
    for part in set(wanted) & set(parts):
        parts[part].meaning = TIME


def _find_tag_and_value(columns: list[LogColumn], free: list[LogColumn]) -> bool:
    """Marks the tag and value columns of a tall file, and returns True. Changes nothing unless both are found."""
    values = _named(columns, VALUE) or [column for column in free if tall_role(column.name) == VALUE]
    is_wide = any(channel(column.meaning).quantity for column in columns)
    if is_wide and not values:
        return False
    rest = [column for column in free if column not in values]
    tags = _named(columns, TAG) or [column for column in rest if _holds_tags(column, bool(values) and not is_wide)]
    if not tags:
        return False
    numbers = [each for each in rest if each not in tags and not tall_role(each.name) and _has_numbers(each)]
    if not values and len(numbers := _named(numbers, CHANNEL) or numbers) != 1:
        return False
    for column in values or numbers:
        column.meaning = VALUE
    # Given both a code and a name, the tag is the one with more distinct values.
    tags.sort(key=lambda column: (-len(_words(column)), tall_role(column.name) != TAG, -_channels_named(column)))
    for column in tags:
        column.meaning = TAG if column is tags[0] or column.answered else DESCRIPTION
    return True


def _has_numbers(column: LogColumn) -> bool:
    return column.meaning != LABEL and not np.isnan(column.numbers.values).all()


def _holds_tags(column: LogColumn, beside_values: bool) -> bool:
    if tall_role(column.name) == TAG or (column.meaning != LABEL and _channels_named(column)):
        return True
    return beside_values and bool(_ONLY_A_NAME.fullmatch(alphanumeric(column.name))) and not _counts_rows(column)


def _counts_rows(column: LogColumn) -> bool:
    return _has_numbers(column) and len(np.unique(column.numbers.values)) == len(column.cells)


def _arrange_tall(columns: list[LogColumn], free: list[LogColumn], doubts: Doubts) -> None:
    for column in free:
        if (role := tall_role(column.name)) in {UNIT, DESCRIPTION}:
            column.meaning = role
        elif _STATUS.fullmatch(alphanumeric(column.name)) or _reads_as_quality(column):
            column.meaning = QUALITY
        elif column.meaning not in {LABEL, SHOE, DESCRIPTION}:
            column.meaning = IGNORE
            if _WHERE.search(alphanumeric(column.name)) and _varies_within_a_tag(column, _named(columns, TAG)[0]):
                text = Message(
                    "Column “%(column)s” differs between rows of one tag, so they may be of different sensors.",
                    column=column.name,
                )
                doubts.ask_meaning(column, text, among=[SHOE, IGNORE])
    if any("opc" in alphanumeric(column.name) for column in _named(columns, QUALITY)):
        for column in _named(columns, QUALITY):  # Wonderware's own quality codes duplicate the OPC ones
            if not column.answered and "opc" not in alphanumeric(column.name):
                column.meaning = IGNORE
    for column in columns:
        if column.key:
            text = Message("In a file of tags, column “%(column)s” cannot be a channel.", column=column.name)
            doubts.ask_meaning(column, text, among=[VALUE, IGNORE])


def _reads_as_quality(column: LogColumn) -> bool:
    words = column.cells.used(MOST_QUALITIES)
    return (
        column.meaning != LABEL
        and any(alphanumeric(word) in {"good", "bad", "好", "坏", "192"} for word in words)
        and (all(verdicts("", words).values()) or not _has_numbers(column))
    )


def _varies_within_a_tag(column: LogColumn, tags: LogColumn) -> bool:
    cells, codes = column.cells.as_text(), tags.cells.as_text().codes.astype(np.int64)
    return len(np.unique(codes * len(cells.texts) + cells.codes)) > len(np.unique(codes))


def _doubt_wide(columns: list[LogColumn], free: list[LogColumn], doubts: Doubts) -> None:
    """Asks about whatever could be a tall file that was not recognised, or a quality under another name."""
    channels = [column for column in columns if column.key]
    lone = len(channels) == 1 and not channel(channels[0].key).quantity and not _named(columns, LABEL)
    lone = lone and bool(_named(columns, *TIMES))
    unknown = not any(channel(column.key).quantity for column in channels)
    for column in free:
        is_tag = tall_role(column.name) == TAG or (unknown and column.meaning != LABEL and _channels_named(column))
        if (is_tag or (lone and column.meaning == OTHER_LABEL and not _has_numbers(column))) and len(
            _words(column)
        ) > 1:
            text = Message("Does column “%(column)s” name the sensor that each row is about?", column=column.name)
            doubts.ask_meaning(column, text, among=[TAG, SHOE, OTHER_LABEL, IGNORE])
        elif _STATUS.fullmatch(alphanumeric(column.name)) and BAD in verdicts("", _words(column)).values():
            text = Message("Does column “%(column)s” say which values can be trusted?", column=column.name)
            doubts.ask_meaning(column, text, among=[QUALITY, LABEL, OTHER_LABEL, IGNORE])
    if _named(columns, TAG):
        text = Message("Which column holds the values of the tags?")
        for column in (channels or free or columns)[:1]:
            doubts.ask_meaning(column, text, among=[VALUE, IGNORE])
    for column in _named(columns, VALUE) if not _named(columns, TAG) else []:
        doubts.ask_meaning(column, Message("No column names the tags of these values."), among=[CHANNEL, IGNORE])
