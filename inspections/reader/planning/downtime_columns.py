"""Which columns of a breakdown log say when a stop began, when it ended, and how long it lasted."""

import re
from dataclasses import replace

import numpy as np

from inspections.language.headings.patterns import START_LABEL
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.downtime_formats import add_units, spell_clocks
from inspections.reader.planning.section_rows import add_column
from inspections.tabular.clocks import DAY, SECOND, are_times, split_times
from inspections.tabular.dates import is_date, lacks_year
from inspections.tabular.durations import read_durations, unit_of_time
from inspections.tabular.grid import Column
from inspections.tabular.numbers import NO_NUMBER
from inspections.tabular.text import alphanumeric, simplified

PERIOD = re.compile(r"(.*\d[:：]\d\d(?: ?[ap]m)?) ?(?:[-~～—–至到]+|to) ?(\D{0,3}\d.*[:：]\d\d.*)", re.IGNORECASE)
_SERIAL = re.compile(r"\d{5}\.\d+")
_WORKBOOK_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_STOP = re.compile("停[机产用工]|down|stop|outage", re.IGNORECASE)
_OF_TIME = re.compile("时[间长]|time|duration", re.IGNORECASE)
_OF_THE_ENTRY = re.compile(
    "录入|创建|更新|修改|填报|审[核批]|计划|enter|creat|updat|modif|chang|approv|target|sched|plan", re.IGNORECASE
)
# These short headings count only over a column of clock times.
_SHORT_HEADINGS = dict.fromkeys(("off", "timeoff", "down", "out", "timeout", "stop"), "start_time")
_SHORT_HEADINGS |= dict.fromkeys(("on", "timeon", "backon", "up", "back"), "end_time")
_OF_THE_REPAIR, _LAST = 2, 99  # ranks


def settle_times(plan: Plan) -> None:
    """停机时间 may be the moment of a stop or its length. The cells, and the other columns, show which."""
    for each in plan.guessed(""):
        if (field := _SHORT_HEADINGS.get(alphanumeric(simplified(each.heading)))) and holds_clocks(each):
            each.field = field
    spell_clocks(plan)
    for each in sorted(plan.of("time"), key=lambda each: each.rank):
        each.field = _meaning_of_time(plan, each)
    for each in plan.guessed(""):
        if unit_of_time(each.heading) and _STOP.search(each.heading):
            each.field = "downtime"
    for each in plan.guessed("end_time", "start_time"):
        if each.contents.filled and each.contents.share(_may_be_moment) < 0.3:
            each.field = "ignore"  # Restored: yes
    for each in plan.guessed("downtime"):
        if each.rank >= _OF_THE_REPAIR and plan.of("end_time") and (plan.of("start_time") or _has_clocks(plan)):
            each.field = "ignore"  # repair time omits the wait, so use the start and end
    for field in ("start_time", "end_time"):
        # A day and a clock may each have a column.
        for has_days in (True, False):
            alike = [each for each in plan.of(field) if _has_days(each) == has_days]
            for each in sorted(alike, key=lambda each: (not each.contents.filled, each.rank))[1:]:
                each.field = "ignore"
    for each in plan.of("start_time"):
        if _has_days(each) and not any(other.contents.filled for other in plan.of("date")):
            each.field = "date"
    add_units(plan)


def holds_clocks(each: Role) -> bool:
    return each.contents.share(lambda text: _has_clock(text) or PERIOD.fullmatch(text)) > 0.5


def lacking_times(plan: Plan, each: Role) -> tuple[str, ...]:
    """The missing time fields that this unassigned column may supply."""
    if _OF_THE_ENTRY.search(each.heading) or not holds_clocks(each):
        return ()
    starts = [other for other in plan.of("start_time") if not _has_days(other) or holds_clocks(other)]
    lacking = () if starts or _has_clocks(plan) else ("start_time",)
    if plan.of("downtime", "end_time") or any(
        other.contents.share(PERIOD.fullmatch) for other in plan.of("start_time", "date")
    ):
        return lacking
    return (*lacking, "end_time") if _has_days(each) else (*lacking, "end_time", "downtime")


def may_be_downtime(each: Role) -> bool:
    """Whether the column may hold downtime. A bare "Hours" may, or may be a meter reading."""
    lengths = read_durations(Column.of(each.column.cells.used(50)))
    is_headed_so = unit_of_time(each.heading) or _OF_TIME.search(each.heading)
    is_spelt_so = np.mean(lengths.hours >= 0) > 0.5
    return bool((is_headed_so and lengths.unreadable.mean() < 0.5) or is_spelt_so)


def split_start(plan: Plan) -> None:
    """Moves the time of day out of the date column, which leaves few distinct dates to parse."""
    for each in plan.of("date")[:1]:
        cells = each.column.cells
        if not any(re.search(r"\d[:：时点]\d|\d{5}\.\d", text) for text in cells.texts[:: len(cells.texts) // 500 + 1]):
            return
        if any(map(PERIOD.fullmatch, cells.texts[:200])):
            add_column(plan, START_LABEL, cells, "start_time", _LAST)
            plan.change(each, split_times(cells.mapped(lambda text: PERIOD.sub(r"\1", text))).days)
            return
        days, clocks = days_and_clocks(cells, plan.region.delimited)
        is_wrong = np.isinf(clocks)
        plan.change(
            each, Column.first_filled([replace(days, codes=days.codes * ~is_wrong), cells]) if is_wrong.any() else days
        )
        seconds, codes = np.unique(
            (np.where(np.isfinite(clocks), clocks, -1) // SECOND).astype(np.int32), return_inverse=True
        )
        texts = [f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" if at >= 0 else "" for at in seconds.tolist()]
        add_column(plan, START_LABEL, Column.of(texts, codes), "start_time", _LAST)


def days_and_clocks(cells: Column, is_delimited: bool) -> tuple[Column, np.ndarray]:
    """As `split_times`, but also reads Excel's day fractions, and restores the midnights that a workbook omits."""
    days, clocks, _ = split_times(cells)
    if (fractions := days.each(lambda text: bool(_SERIAL.fullmatch(text) or re.fullmatch(r"0\.\d{3,}", text)))).any():
        numbers = days.each(lambda text: float(text) if re.fullmatch(r"\d+\.\d+", text) else 0, float)
        clocks = np.where(fractions, np.rint(numbers % 1 * DAY / SECOND) * SECOND, clocks)
        days = days.mapped(lambda text: re.sub(r"^(?:0|(\d{5}))\.\d+$", r"\1", text))
    if not is_delimited and np.isfinite(clocks[days.filled]).sum() * 2 > days.filled.sum():
        clocks = np.where(np.isnan(clocks) & days.each(_WORKBOOK_DAY.fullmatch), 0, clocks)
    return days, clocks


def _meaning_of_time(plan: Plan, each: Role) -> str:
    is_of_repair, is_plain = each.rank == _OF_THE_REPAIR, each.rank == 1
    if unit_of_time(each.heading + " " + each.column.heading.unit):
        return "downtime"
    if each.contents.share(PERIOD.fullmatch) > 0.5:
        return "start_time"
    has_start = any(not _has_days(other) or other.contents.share(_has_clock) for other in plan.of("start_time"))
    if _has_days(each):
        if not plan.of("date", "start_time"):
            return "date"
        return "end_time" if "修复" in each.heading else "ignore" if has_start or is_of_repair else "start_time"
    if each.contents.share(_has_clock) <= 0.5:
        return "ignore" if is_plain and not each.contents.names else "downtime"
    # 1:30 is a duration if the start is known already, or if the column's usual value is under six hours.
    if has_start or _has_clocks(plan):
        return "end_time" if "修复" in each.heading and _are_by_day(each) else "downtime"
    if is_plain or plan.of("end_time", "downtime") or _are_by_day(each):
        return "start_time"
    return "downtime"


def _has_clocks(plan: Plan) -> bool:
    return any(each.contents.share(_has_clock) > 0.5 for each in plan.of("date"))


def _are_by_day(each: Role) -> bool:
    clocks = split_times(each.column.cells).clocks
    return bool(np.median(clocks[~np.isnan(clocks)]) >= DAY / 4)


def _has_days(each: Role) -> bool:
    def is_day(day: str) -> bool:
        return is_date(day) or lacks_year(day) or bool(re.fullmatch(r"[34]\d{4}(\.\d+)?|20\d{6}", day))

    texts = each.column.cells.used(20)
    days = split_times(Column.of([PERIOD.sub(r"\1", text) for text in texts])).days
    return int(days.each(is_day).sum()) * 2 > len(texts)


def _has_clock(text: str) -> bool:
    return bool(re.search(r"\d[:：点]|\d时\d", text)) and are_times([text])


def _may_be_moment(text: str) -> bool:
    return any(map(str.isdigit, text)) or text.casefold() in NO_NUMBER
