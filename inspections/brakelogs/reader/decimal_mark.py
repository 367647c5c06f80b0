"""Checks a log's decimal mark against its numbers, even if it was given or remembered."""

import re

from inspections.brakelogs.reader.answers import DECIMAL_NAMES
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.questions import Doubts
from inspections.tabular.grid import Column
from inspections.tabular.text import caseless
from qizhongjixie.messages import Message

# Numbers whose decimal mark can only be the point: 0.860, 1.5, 1234.567, 1,234.5 and 1,234,567, but not 1.234.
_WITH_POINT = re.compile(r"[-+]?(0?\.\d+|\d+\.(\d\d?|\d{4,})|\d{4,}\.\d+|\d+(,\d{3})+(\.\d+|,\d{3}))([^\d.,:/-].*)?")
_SWAPPED_MARKS = str.maketrans(".,", ",.")


def check_decimal(given: str, channels: list[LogColumn], doubts: Doubts) -> None:
    """Asks for the mark if a number is ambiguous, or if the numbers contradict the mark that was given."""
    if not given and not any(column.numbers.ambiguous.any() for column in channels):
        return
    against = {mark: [each for each in channels if has_other_mark(each.cells, mark)] for mark in DECIMAL_NAMES}
    possible = [mark for mark in DECIMAL_NAMES if not against[mark]] or list(DECIMAL_NAMES)
    why = Message("could have a decimal comma or a thousands separator")
    for column in channels:
        doubts.ask_of_file("decimal", column, column.numbers.ambiguous, why, possible)
    if given and given not in possible:
        column, why = against[given][0], Message("has another decimal mark than the one that was given")
        doubts.ask_of_file(
            "decimal", column, column.cells.as_text().each(lambda text: possible[0] in text), why, possible
        )


def has_other_mark(column: Column, decimal: str) -> bool:
    texts = [caseless(text) for text in column.used()]
    if decimal == ".":
        return any(_WITH_POINT.fullmatch(text.translate(_SWAPPED_MARKS)) for text in texts)
    # Fractions already parsed from a workbook or CSV imply a point, unless other cells have a comma.
    parsed = column.parsed is not None and (column.parsed % 1 > 0).any() and not any("," in text for text in texts)
    return bool(parsed or column.stored_as_numbers) or any(map(_WITH_POINT.fullmatch, texts))
