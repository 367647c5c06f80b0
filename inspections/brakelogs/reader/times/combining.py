"""Put a log's time columns together: a date, a time of day, and parts such as the milliseconds."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import time_part
from inspections.brakelogs.reader.questions import Doubts
from inspections.brakelogs.reader.times.columns import Stated, read_time_column
from inspections.tabular.answers import DateOrder
from inspections.tabular.clocks import DAY, HOUR, MINUTE, SECOND, are_times, split_times
from inspections.tabular.dates import readings
from inspections.tabular.limits import FIRST_YEAR, LAST_YEAR
from inspections.tabular.text import caseless
from qizhongjixie.messages import Message

# Each part's length, and how many of it make the next.
CLOCK_PARTS = {"hour": (HOUR, 24), "minute": (MINUTE, 60), "second": (SECOND, 60), "millisecond": (1, 1000)}
_DATE_IN_TITLE = re.compile(r"(?<!\d)(\d{1,4} ?[-/.年] ?(?:\d\d?|[a-z]{3}) ?[-/.月] ?\d{1,4}|20\d{6})(?!\d)")
_OF_THE_EXPORT = re.compile("export|print|generat|creat|导出|打印|制表|生成")


class WallTimes(NamedTuple):
    """Milliseconds on the logger's clock. Unless `dated`, they only put the rows in order."""

    column: LogColumn
    ticks: np.ndarray
    offsets: np.ndarray | None
    dated: bool
    bare: np.ndarray | None = None  # the rows that have a date and no time of day


def read_times(
    columns: list[LogColumn], title: list[str], answers: LogAnswers, doubts: Doubts, notes: list[Message]
) -> WallTimes | None:
    parts = {part: column for column in columns if (part := time_part(column.name))}
    stated = [_date_of_parts(parts)] if {"year", "month", "day"} <= set(parts) else []
    # Columns with dates come first: 141000 is a time of day only beside one.
    for column in sorted((each for each in columns if not time_part(each.name)), key=_lacks_date):
        if column.sample(1):
            stated.append(read_time_column(column, answers, doubts, any(each.days is not None for each in stated)))
    if not stated:
        return None
    main = min(stated, key=lambda each: (each.days is None, each.clocks is None))
    clock = main if main.clocks is not None else next((each for each in stated if each.days is None), main)
    if clock.clocks is None:
        clock = next((each for each in stated if each.clocks is not None), clock)
    if main.days is None and main.clocks is None:
        return _counted(main, doubts, notes)
    if clock.counts is not None:
        doubts.ask_to_ignore(clock.column, clock.column.cells.filled, Message("is not a time of day"))
    clocks = _with_parts(clock.clocks, parts, stated, doubts)
    offsets = next((each.offsets for each in (clock, main) if _states_zone(each)), None)
    if "half" in parts:
        clocks = _in_half_of_day(clocks, parts["half"], doubts)
    if "zone" in parts and offsets is None:
        offsets = _offsets(parts["zone"], doubts)
    if main.days is None:
        return _on_title_date(main.column, clocks, offsets, title, answers, notes)
    ticks = main.days + clocks
    if not doubts.obstacles:
        doubts.ask_to_ignore(main.column, np.isnan(main.days), Message("is not a time"))
        doubts.ask_to_ignore(clock.column, np.isnan(ticks) & ~np.isnan(main.days), Message("is not a time"))
    _check_others([each for each in stated if each is not main and each is not clock], main, ticks, doubts, notes)
    bare = main.bare if clock is main and not parts else None
    if not (ticks % DAY).any() and (bare is None or bare.all()):
        notes.append(Message("No time of day is given, so each reading is put at 00:00."))
    return WallTimes(main.column, ticks, offsets, dated=True, bare=bare)


def _lacks_date(column: LogColumn) -> tuple[bool, bool]:
    return not re.search("date|日期", caseless(column.name)), not are_times(column.sample(1))


def _states_zone(stated: Stated) -> bool:
    return stated.offsets is not None and bool(np.isfinite(stated.offsets).any())


def _date_of_parts(parts: dict[str, LogColumn]) -> Stated:
    year, month, day = (parts[name].numbers.values for name in ("year", "month", "day"))
    year = np.where(year < 69, year + 2000, year)
    sound = (year >= FIRST_YEAR) & (year <= LAST_YEAR) & np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))
    digits = np.where(sound, year * 10_000 + month * 100 + day, 0).astype(int)
    days = pd.to_datetime(digits.astype(str), format="%Y%m%d", errors="coerce").to_numpy().astype("M8[ms]")
    return Stated(parts["day"], np.where(np.isnat(days), np.nan, days.view(np.int64)))


def _with_parts(
    clocks: np.ndarray | None, parts: dict[str, LogColumn], stated: list[Stated], doubts: Doubts
) -> np.ndarray:
    """Adds separate columns of hours, minutes and so on to the time of day, unless it has them already."""
    for each in stated:
        unit = each.column.stated_unit
        if unit and unit.symbol == "ms" and each.counts is not None and not (each.counts > 999).any():
            parts = {"millisecond": each.column} | parts
    clocks = np.zeros(len(doubts.rows)) if clocks is None else clocks
    total = clocks.copy()
    for part, (length, count) in CLOCK_PARTS.items():
        if part in parts and not np.nan_to_num(clocks % (length * count)).any():
            values = parts[part].numbers.values
            sound = (values >= 0) & (values < count)
            doubts.ask_to_ignore(parts[part], ~sound, Message("is not a time"))
            total += np.rint(np.where(sound, values, 0) * length)
    return total


def _in_half_of_day(clocks: np.ndarray, column: LogColumn, doubts: Doubts) -> np.ndarray:
    starts = split_times(column.cells.as_text().mapped(lambda text: f"12:00 {text or '?'}"))
    unknown = starts.days.filled | ((starts.clocks == 0) & (clocks >= 13 * HOUR))
    doubts.ask_to_ignore(column, unknown, Message("is not the half of the day that its time is in"))
    return clocks % (12 * HOUR) + starts.clocks


def _offsets(column: LogColumn, doubts: Doubts) -> np.ndarray:
    written = split_times(column.cells.as_text().mapped(lambda text: f"12:00:00 {text}"))
    unknown = column.cells.filled & (written.days.filled | ~np.isfinite(written.offsets))
    doubts.ask_to_ignore(column, unknown, Message("is not an offset from UTC, such as +08:00"))
    return np.where(unknown, np.nan, written.offsets)


def _counted(stated: Stated, doubts: Doubts, notes: list[Message]) -> WallTimes | None:
    """Reads a counter such as seconds since the start. A very large number is an unknown time format."""
    column, counts = stated.column, stated.column.numbers.values
    unknown = column.cells.filled & ~(np.abs(counts) < (1e12 if column.stated_unit else 1e8))
    doubts.ask_to_ignore(column, unknown, Message("is not a time"))
    notes.append(Message("Column “%(column)s” has no dates, so the log is undated.", column=column.name))
    if unknown.any() or np.isnan(counts).any():
        return None
    return WallTimes(column, np.rint(counts * 1000), None, dated=False)


def _on_title_date(
    column: LogColumn,
    clocks: np.ndarray,
    offsets: np.ndarray | None,
    title: list[str],
    answers: LogAnswers,
    notes: list[Message],
) -> WallTimes:
    """Dates the rows from the title's date, starting a new day each time the clock passes midnight."""
    steps = np.diff(clocks, prepend=clocks[:1])
    midnights = steps < -DAY / 2
    in_order = not ((steps < 0) & ~midnights).any()
    ticks = clocks + midnights.cumsum() * DAY if in_order else clocks
    days = _title_dates(title, DateOrder(answers.dates) if answers.dates else None)
    if len(days) != 1 or not (in_order or not (np.abs(steps) > DAY / 2).any()):
        notes.append(Message("Column “%(column)s” has no dates, so the log is undated.", column=column.name))
        return WallTimes(column, ticks, None, dated=False)
    day = days.pop()
    notes.append(Message("The rows have no date, and are taken to start on the title's: %(date)s.", date=str(day)))
    return WallTimes(column, ticks + day.astype("M8[ms]").astype(np.int64), offsets, dated=True)


def _title_dates(title: list[str], order: DateOrder | None) -> set[np.datetime64]:
    texts = [text for text in map(caseless, title) if not _OF_THE_EXPORT.search(text)]
    ways = [readings(date) for text in texts for date in _DATE_IN_TITLE.findall(text)]
    return {np.datetime64(day, "D") for each in ways for day in ([each[order]] if order in each else each.values())}


def _check_others(others: list[Stated], main: Stated, ticks: np.ndarray, doubts: Doubts, notes: list[Message]) -> None:
    """Asks about another time column that disagrees by more than rounding or a time zone."""
    for other in others:
        if other.clocks is None:
            continue
        apart = ticks % DAY - other.clocks if other.days is None else ticks - other.days - other.clocks
        beside_zone = np.abs((apart + 15 * MINUTE) % (30 * MINUTE) - 15 * MINUTE)
        differs = (beside_zone >= (SECOND if (other.clocks % MINUTE).any() else MINUTE)) | (np.abs(apart) > DAY)
        why = Message("is another time than column “%(column)s” gives", column=main.column.name)
        doubts.ask_to_ignore(other.column, differs, why)
    if any(other.clocks is not None for other in others):
        notes.append(Message("The times are those of column “%(column)s”.", column=main.column.name))
