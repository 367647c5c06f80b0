"""Rewrites a breakdown log's times and durations, such as 8.30, whose meaning depends on the cells around them."""

import re

import numpy as np

from inspections.reader.plan import Plan, Role
from inspections.reader.planning.column_contents import ColumnContents
from inspections.tabular.durations import is_unit_of_time, read_durations, unit_of_time
from inspections.tabular.grid import Column, combined_codes, first_positions

_DOTTED = re.compile(r"(\d\d?)(?:\.(\d\d?))?")
_PAST_THE_HOUR = {"点半": "点30分", "点一刻": "点15分", "点三刻": "点45分", "点整": "点", "点钟": "点"}
_SPOKEN = re.compile("|".join(_PAST_THE_HOUR))
_EARLIEST_USUAL_START = 6  # o'clock: smaller numbers are likelier to be hours


def spell_clocks(plan: Plan) -> None:
    """8点半 and 8.30 become 8:30."""
    for each in plan.of("date", "time", "start_time", "end_time"):
        if _SPOKEN.search("".join(each.column.cells.texts[:2000].tolist())):
            cells = each.column.cells
            _respell(plan, each, cells.mapped(lambda text: _SPOKEN.sub(lambda said: _PAST_THE_HOUR[said[0]], text)))
    moments = plan.of("start_time", "end_time")
    if not plan.of("start_time"):
        moments += _vague_moments(plan)
    dotted = [each for each in moments if each.contents.share(_DOTTED.fullmatch)]
    if _are_clocks([text for each in dotted for text in each.column.cells.used()]):
        for each in dotted:
            _respell(plan, each, each.column.cells.mapped(_with_colon))


def add_units(plan: Plan) -> None:
    """A column that says H or MIN in each row is the unit of the downtime before it."""
    for before, each in zip(plan.roles, plan.roles[1:], strict=False):
        if before.field == "downtime" and each.is_guess and each.contents.share(is_unit_of_time) > 0.9:
            numbers, units = before.column.cells, each.column.cells
            codes = combined_codes([numbers.codes, units.codes])
            texts = [
                f"{numbers[row]} {units[row]}".strip() if numbers[row][-1:].isdigit() else numbers[row]
                for row in first_positions(codes)
            ]
            _respell(plan, before, Column.of(texts, codes))
            each.field = "unit"


def hours_and_minutes(plan: Plan) -> list[Role]:
    """Two columns side by side that give one length: 1 and 30, but not 1.5 and 90."""
    for pair in zip(plan.roles, plan.roles[1:], strict=False):
        if [unit_of_time(each.heading) for each in pair] != ["h", "min"]:
            continue
        if all(each.field == "downtime" or (not each.field and is_unit_of_time(each.heading)) for each in pair):
            hours, minutes = (read_durations(each.column.cells).bare for each in pair)
            if not ((hours % 1 > 0) | ((minutes >= 60) & (hours > 0))).any():
                return list(pair)
    return []


def _vague_moments(plan: Plan) -> list[Role]:
    """The vague columns, such as 停机时间, in which 8.30 is a time of day because an end time follows."""
    vague = [each for each in plan.of("time") if not unit_of_time(each.heading + " " + each.column.heading.unit)]
    pair = [*vague, *plan.of("end_time")][:2]
    if not vague or len(pair) < 2 or any(each.contents.share(_DOTTED.fullmatch) <= 0.5 for each in pair):
        return []
    starts, ends = (read_durations(each.column.cells).bare for each in pair)
    is_by_day = np.nanmedian(starts) >= _EARLIEST_USUAL_START
    return vague[:2] if is_by_day and np.sum(ends > starts) > np.sum(ends <= starts) else []


def _are_clocks(texts: list[str]) -> bool:
    """Whether numbers such as 8.30 (8.3 in a workbook) are times. 8.75 means decimal hours; 8.50 and 8.25 may."""
    found = list(filter(None, map(_DOTTED.fullmatch, texts)))
    typed = {each[2] for each in found if each[2]}
    minutes = {int(each.ljust(2, "0")) for each in typed}
    if not minutes or max(minutes) >= 60 or not any(int(each[1]) for each in found):
        return False
    if any(len(each) == 1 for each in typed):
        return not minutes.isdisjoint({15, 30, 45})
    return minutes == {0} or not minutes <= {0, 25, 50}


def _with_colon(text: str) -> str:
    found = _DOTTED.fullmatch(text)
    return f"{found[1]}:{(found[2] or '').ljust(2, '0')}" if found else text


def _respell(plan: Plan, each: Role, cells: Column) -> None:
    plan.change(each, cells)
    each.contents = ColumnContents(cells, each.contents.vocabulary)
