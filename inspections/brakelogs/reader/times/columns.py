"""Reads one time column, which may hold dates, times of day, both, or only a count."""

import re
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import IGNORE, SERIAL_DATE, read_heading
from inspections.brakelogs.reader.questions import Doubts
from inspections.tabular.answers import DateOrder
from inspections.tabular.clocks import DAY, HOUR, MINUTE, SECOND, split_times
from inspections.tabular.dates import SERIALS, read_dates, readings
from inspections.tabular.grid import Column
from inspections.tabular.text import caseless
from qizhongjixie.messages import Message

SERIAL_OF_1970, SERIAL_OF_2000 = 25_569, 36_526
_UNIX = re.compile(r"[1-3]\d{9}(\d{3}){0,3}([.,]\d*)?")
_COMPACT = re.compile(r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6}|\d{9})?(\.\d+)?")
_NUMBER = re.compile(r"-?\d+([.,]\d*)?(e-\d+)?")
_UTC = re.compile(r"(?:utc|gmt)\s*(?:([-+])(\d\d?)(?::?(\d\d))?)?")


class Stated(NamedTuple):
    """Milliseconds for each cell, NaN where it cannot be read. None where the column does not state that part."""

    column: LogColumn
    days: np.ndarray | None = None  # since 1970
    clocks: np.ndarray | None = None
    offsets: np.ndarray | None = None  # from UTC; NaN for the site's zone
    counts: np.ndarray | None = None  # bare numbers, such as seconds since the start
    bare: np.ndarray | None = None  # the cells that have a date and no time of day


def read_time_column(column: LogColumn, answers: LogAnswers, doubts: Doubts, beside_date: bool) -> Stated:
    sample = column.sample(20)
    if _mostly(_UNIX, sample) and not _mostly(_COMPACT, sample):
        values = column.numbers.values
        ticks = np.rint(values / 1000.0 ** np.floor((np.log10(np.fmax(values, 1)) - 12) / 3))
        return _whole(column, np.where((values >= 1e9) & (ticks < 4e12), ticks, np.nan), np.zeros(len(ticks)))
    if _mostly(_NUMBER, sample) and not _mostly(_COMPACT, sample):
        return _numbers(column, doubts, beside_date)
    cells = column.cells
    if beside_date and _mostly(re.compile(r"\d\d?([-.])\d\d\1\d\d"), sample) and not _names_a_date(column):
        cells = cells.mapped(lambda text: re.sub("[-.]", ":", text))
    days, clocks, offsets = split_times(cells)
    offsets = np.where(np.isnan(offsets), _heading_offset(column), offsets)
    has_clock, clocks = ~np.isnan(clocks), np.where(np.isinf(clocks) | np.isinf(offsets), np.inf, clocks)
    if np.count_nonzero(has_clock & ~days.filled) > np.count_nonzero(days.filled):
        clocks = np.where(np.isfinite(clocks) & ~days.filled, clocks, np.nan)
        doubts.ask_to_ignore(column, np.isnan(clocks), Message("is not a time"))
        return Stated(column, None, clocks, offsets)
    dates = _dates(column, days, np.isinf(clocks), answers, doubts)
    clocks = np.where(np.isfinite(clocks), clocks, 0)
    return Stated(column, dates, clocks if clocks.any() else None, offsets, bare=~has_clock & (dates % DAY == 0))


def _mostly(pattern: re.Pattern[str], sample: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in sample) * 2 > len(sample)


def _names_a_date(column: LogColumn) -> bool:
    return bool(re.search("date|日期", caseless(column.name)))


def _heading_offset(column: LogColumn) -> float:
    if found := _UTC.search(caseless(f"{column.name} {column.unit_text}")):
        size = int(found[2] or 0) * HOUR + int(found[3] or 0) * MINUTE
        return -size if found[1] == "-" else size
    return 8 * HOUR if "北京时间" in column.name else np.nan


def _whole(column: LogColumn, ticks: np.ndarray, offsets: np.ndarray) -> Stated:
    clocks = ticks % DAY
    return Stated(column, ticks - clocks, clocks if np.nan_to_num(clocks).any() else None, offsets)


def _dates(column: LogColumn, days: Column, bad: np.ndarray, answers: LogAnswers, doubts: Doubts) -> np.ndarray:
    order = DateOrder(answers.dates) if answers.dates else None
    values, _, ambiguous = read_dates(days, order)
    doubts.ask_of_file("dates", column, ambiguous, Message("could have the day or the month first"))
    doubts.ask_to_ignore(column, bad | (np.isnat(values) & ~ambiguous), Message("is not a time"))
    ways = [found for found in map(readings, days.used()) if found and None not in found] if order else []
    fitting = [each.value for each in DateOrder if all(each in found for found in ways)]
    if order and fitting and order not in fitting:
        against = days.each(lambda day: bool(found := readings(day)) and not {None, order} & set(found))
        doubts.ask_of_file("dates", column, against, Message("cannot be read in the order that was given"), fitting)
    return np.where(np.isnat(values) | bad, np.nan, values.astype("M8[ms]").view(np.int64))


def _numbers(column: LogColumn, doubts: Doubts, beside_date: bool) -> Stated:
    values, offsets = column.numbers.values, np.full(len(column.cells), _heading_offset(column))
    present = values[~np.isnan(values)]
    is_duration = read_heading(column.name).unit or column.stated_unit or "elapsed" in caseless(column.name)
    if not len(present) or (is_duration and column.meaning != SERIAL_DATE):
        return Stated(column, counts=values)
    serials = (values >= SERIALS.start) & (values < SERIALS.stop)
    is_named = column.meaning == SERIAL_DATE or (_names_a_date(column) and serials.any())
    if is_named or (not beside_date and present.min() >= SERIAL_OF_2000 and present.max() < SERIALS.stop):
        # More than three decimals must be a spreadsheet date: no logger counts seconds so finely.
        if not is_named and (present.round(3) == present).all():
            text = Message("Column “%(column)s” could hold a spreadsheet's dates, or seconds.", column=column.name)
            doubts.ask_meaning(column, text, among=[SERIAL_DATE, IGNORE])
        return _whole(column, _from_days(np.where(serials, values, np.nan)) - SERIAL_OF_1970 * DAY, offsets)
    if beside_date and present.min() >= 0 and present.max() < 1:
        return Stated(column, None, _from_days(values), offsets)
    clocks = _from_digits(values, column.sample(200))
    if clocks is not None and (beside_date or present.min() >= 10_000):
        return Stated(column, None, clocks, offsets)
    return Stated(column, counts=values)


def _from_days(days: np.ndarray) -> np.ndarray:
    """Days as milliseconds, rounded to whole seconds if the digits are too few to show anything finer."""
    digits = next((count for count in range(10) if np.array_equal(days.round(count), days, equal_nan=True)), 10)
    ticks = days * DAY
    seconds = np.rint(ticks / SECOND) * SECOND
    return np.rint(ticks) if (np.abs(ticks - seconds) > DAY / 2 / 10**digits + 0.5).any() else seconds


def _from_digits(values: np.ndarray, sample: list[str]) -> np.ndarray | None:
    """Reads 141000 or 0830 as times of day. None if unclear: without leading zeros, 1410 may be 00:14:10."""
    widths, largest = {len(text) for text in sample}, np.nanmax(values)
    if widths == {4} and any(text[0] == "0" for text in sample) and largest < 2400:
        values = values * 100
    elif largest < 10_000 and widths != {6}:
        return None
    hours, minutes, seconds = values // 10_000, values // 100 % 100, values % 100
    if ((values < 0) | (values > 240_000) | (minutes > 59) | (seconds >= 60)).any():
        return None
    return np.rint(hours * HOUR + minutes * MINUTE + seconds * SECOND)
