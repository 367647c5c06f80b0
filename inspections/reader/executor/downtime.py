"""When each breakdown began, and for how long its crane stood still."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inspections.reader.context import Context
from inspections.reader.executor.value_answers import leave_unreadable, unit_answered
from inspections.reader.plan import Cause, Plan, Role, Unread
from inspections.reader.planning.downtime_columns import PERIOD, days_and_clocks
from inspections.tabular.clocks import DAY, HOUR, MINUTE
from inspections.tabular.dates import NO_DATE, lacks_year, read_dates, with_year
from inspections.tabular.durations import HOURS_IN, read_durations, ungrouped, unit_of_time
from inspections.tabular.grid import Column
from qizhongjixie.messages import Message

LONGEST_STOP = 5 * 366 * 24  # hours: anything longer is a date or a code
# Repairs seldom take under five minutes, so numbers with no unit and a median up to this are hours.
LARGEST_USUAL_HOURS = 4
# Hours. A longer overnight stop may be a typing slip, such as 2:00 for 14:00, and is asked about.
LONGEST_NIGHT = 16

_NEXT_DAY = frozenset({"次日", "第二天", "翌日", "next day", "+1", "(+1)", "(次日)", "(next day)"})
_NOT_YET = frozenset({"未恢复", "未修复", "未完成", "维修中", "处理中", "待修", "ongoing", "open", "pending", "tbd"})


class Moments(NamedTuple):
    """For each row: a datetime64 day, and milliseconds since its midnight. Either may be missing."""

    days: np.ndarray
    clocks: np.ndarray


class Downtimes(NamedTuple):
    days: np.ndarray
    start_times: np.ndarray
    hours: np.ndarray


def read_stops(plan: Plan, context: Context, unread: list[Unread]) -> Downtimes:
    """Reads each stop's day, start and length. A stated downtime overrides the time from start to end."""
    starts, ends = _sides(plan)
    start = _moments(plan, starts, plan.identity.dates["date"], context, unread)
    days = np.where(np.isnat(start.days), plan.identity.dates["date"], start.days)
    end = _moments(plan, ends, days, context, unread)
    spans = _spans(Moments(days, start.clocks), end)
    hours, is_unread = np.full(len(days), np.nan), np.zeros(len(days), bool)
    for each in plan.of("downtime"):  # hours and minutes may each have a column
        own = _stated(plan, each, spans, context, unread)
        is_unread |= each.column.cells.filled & np.isnan(own) & ~each.column.cells.holds(NO_DATE)
        hours = np.where(np.isnan(hours), own, hours + np.nan_to_num(own))
    answer, lacks_day = context.answers.odd_stops, np.isnat(end.days)
    for each in plan.of("downtime")[:1] if ends and answer != "keep" else ():
        is_overstated = _is_overstated(hours, spans, lacks_day) & ~is_unread
        if is_overstated.any() and not answer:
            unread.append(Unread(Cause.OVERSTATED_STOP, each.column, is_overstated))
        hours[is_overstated] = np.nan
        is_unread |= is_overstated & (answer != "times")
    hours[is_unread] = spans[is_unread] = np.nan
    is_long_night = np.isnan(hours) & lacks_day & (end.clocks < start.clocks) & (spans > LONGEST_NIGHT)
    if is_long_night.any() and answer != "keep":
        spans[is_long_night] = np.nan
        if not answer:
            unread.append(Unread(Cause.LONG_NIGHT, ends[0][0].column, is_long_night))
    is_wrong = np.isnan(hours) & ((spans < 0) | (spans > LONGEST_STOP))
    for each, _ in ends[:1]:
        leave_unreadable(plan, Unread(Cause.END_BEFORE_START, each.column, is_wrong), context, unread)
    hours = np.where(np.isnan(hours) & ~is_wrong, spans, hours)
    days = days + (start.clocks == DAY)  # 24:00
    return Downtimes(days, (start.clocks % DAY).astype("timedelta64[ms]").astype("timedelta64[s]"), hours)


def _sides(plan: Plan) -> tuple[list[tuple[Role, Column]], list[tuple[Role, Column]]]:
    """The columns that give the start, surest first, and those that give the end. 08:00-09:30 gives both."""
    starts, ends = [], [(each, each.column.cells) for each in plan.of("end_time")]
    for each in sorted(plan.of("start_time"), key=lambda each: each.rank):
        cells = each.column.cells
        if any(map(PERIOD.fullmatch, cells.texts[:200])):
            ends.append((each, cells.mapped(lambda text: period[2] if (period := PERIOD.fullmatch(text)) else "")))
            cells = cells.mapped(lambda text: PERIOD.sub(r"\1", text))
        starts.append((each, cells))
    return starts, ends


def _moments(
    plan: Plan, columns: list[tuple[Role, Column]], near: np.ndarray, context: Context, unread: list[Unread]
) -> Moments:
    """Reads days and times from these columns. `near` is each row's date, which supplies a missing year."""
    days, clocks = np.full(len(near), np.datetime64("NaT", "D")), np.full(len(near), np.nan)
    for role, cells in columns:
        texts, own_clocks = days_and_clocks(cells, plan.region.delimited)
        texts = texts.without(texts.codes_of(NO_DATE | _NOT_YET))
        compact = texts.each(_compact_clock, float)
        own_clocks, is_next = np.where(np.isnan(own_clocks), compact, own_clocks), texts.holds(_NEXT_DAY)
        texts = replace(texts, codes=np.where(is_next | ~np.isnan(compact), 0, texts.codes))
        own_days, is_wrong = _days(texts, near, plan)
        own_days[is_next] = near[is_next] + 1
        is_wrong |= np.isinf(own_clocks)
        leave_unreadable(plan, Unread(Cause.NO_TIME, role.column, is_wrong), context, unread)
        days = np.where(np.isnat(days) & ~is_wrong, own_days, days)
        clocks = np.where(np.isnan(clocks) & ~is_wrong, own_clocks, clocks)
    return Moments(days, clocks)


def _compact_clock(text: str) -> float:
    """Reads 0830 or 830 as milliseconds since midnight. NaN for other text, and infinity for an impossible time."""
    if not (text.isascii() and text.isdigit() and len(text) in (3, 4)):
        return np.nan
    hour, minute = divmod(int(text), 100)
    return hour * HOUR + minute * MINUTE if minute < 60 and int(text) <= 2400 else np.inf


def _days(texts: Column, near: np.ndarray, plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """The days, and a mask of the cells that are not dates."""
    values, unreadable, ambiguous = read_dates(texts, plan.date_order)
    days = values.astype("datetime64[D]")
    for row in np.flatnonzero(unreadable & texts.each(lacks_year) & ~np.isnat(near)).tolist():
        year = near[row].item().year
        choices = read_dates(Column.of([with_year(texts[row], each) for each in (year, year + 1)])).values
        days[row] = min(choices.astype("datetime64[D]"), key=lambda day: abs(day - near[row]))
    return days, (unreadable | ambiguous) & np.isnat(days)


def _spans(start: Moments, end: Moments) -> np.ndarray:
    """Hours from start to end. An end with no date that is earlier than the start is on the next day."""
    spans = end.clocks - start.clocks
    apart = (end.days - start.days) / np.timedelta64(1, "ms")
    same_clock = np.where(spans == 0, np.nan, spans)  # equal times may mean 0 or 24 hours
    return np.where(np.isnat(end.days), np.where(spans < 0, spans + DAY, same_clock), spans + apart) / HOUR


def _is_overstated(hours: np.ndarray, spans: np.ndarray, lacks_day: np.ndarray) -> np.ndarray:
    """Where the stated downtime is far longer than the time from start to end.

    An end with no date may be days later, so there 20 hours or more are accepted, unless the number equals the minutes
    from start to end.
    """
    is_over = (spans > 0) & (hours > 2 * spans + 1)
    are_minutes = np.abs(hours - spans * 60) < 1
    return is_over & (~lacks_day | are_minutes | (hours < 20))


def _stated(plan: Plan, role: Role, spans: np.ndarray, context: Context, unread: list[Unread]) -> np.ndarray:
    cells, heading = role.column.cells, role.column.heading
    said = (unit_answered(plan, role.column, context), heading.text, heading.unit, *heading.sections)
    unit = next(filter(None, map(unit_of_time, said)), "")
    hours, bare, unreadable = read_durations(cells.mapped(ungrouped) if unit == "min" else cells)
    if (is_bare := bare > 0).any():
        unit = unit or _evident_unit(plan, bare, spans)
        if not unit:
            unread.append(Unread(Cause.NO_UNIT, role.column, is_bare, "h min d"))
        hours = np.where(is_bare, bare * HOURS_IN.get(unit, np.nan), hours)
    hours[bare == 0] = 0
    unreadable = (unreadable & ~role.column.cells.holds(_NOT_YET)) | (hours > LONGEST_STOP)
    leave_unreadable(plan, Unread(Cause.NO_DURATION, role.column, unreadable), context, unread)
    return np.where(unreadable, np.nan, hours)


def _evident_unit(plan: Plan, numbers: np.ndarray, spans: np.ndarray) -> str:
    """Guesses the unit of bare numbers: by the time from start to end, else hours if they are small, else ""."""
    both = (numbers > 0) & (spans > 0)
    if both.any():
        ratios = spans[both] / numbers[both]
        fitting = (unit for unit, hours in HOURS_IN.items() if np.mean(np.abs(np.log2(ratios / hours)) <= 1) > 0.6)
        return next(fitting, "")
    if not 0.25 <= np.median(numbers[numbers > 0]) <= LARGEST_USUAL_HOURS:
        return ""
    note = (
        plan.region.header_line,
        Message("The downtime has no unit. Its numbers are small, so they are read as hours."),
    )
    plan.note(*note)
    return "h"
