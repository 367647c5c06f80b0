"""Lengths of time as people write them: 1.5, 90 min, 1小时30分, 1:30, and as a workbook keeps them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.tabular.dates import NO_DATE
from inspections.tabular.grid import Column
from inspections.tabular.numbers import NO_NUMBER, read_numbers
from inspections.tabular.text import caseless, simplified

HOURS_IN = {"d": 24.0, "h": 1.0, "min": 1 / 60, "s": 1 / 3600}

_UNITS = {
    "d": "天|日|days?|d",
    "h": "个?小时|个?钟头|时|hours?|hrs?|h",
    "min": "分钟|分|minutes?|mins?|m",
    "s": "秒钟?|seconds?|secs?|s",
}
_UNIT = "|".join(f"(?P<{unit}>{words})" for unit, words in _UNITS.items())
_TERM = re.compile(rf"(?P<number>\d+(?:\.\d+|,\d\d?(?!\d))?|\.\d+) ?(?:{_UNIT})(?![a-z])\.?[ ,零又]*(?:and )?")
_IN_HEADING = re.compile(
    rf"(?:[(\[/,:_ ]|^(?=hours|hrs|min|days)|(?<=[^\x00-\x7f])(?![时日]|分[^钟]))(?:{_UNIT})数?(?![a-z间长刻期])"
)
_GLUED = re.compile(rf"(?:time|duration)(?:{_UNIT})$")
_CLOCK = re.compile(
    r"(?:(\d+) ?(?:days?|d|天),? ?|1900-01-(\d\d) |1899-12-3[01] )?(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?"
)
_WHOLE_DAYS = re.compile(r"1900-01-(\d\d)")
_ROUGHLY = re.compile(r"^(大?约|approx\.?|about|~) ?|左右$")
_HALF = re.compile(r"(\d+)?个?半(?=个?小时|个?钟头|天)|(\d+)(小时|天)半")
_NUMERAL = re.compile("(?:([一二两三四五六七八九])?(十))?([一二两三四五六七八九])?")
_DIGITS = dict(zip("一二两三四五六七八九", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_GROUPED = re.compile(r"^([1-9]\d{0,2}),(\d{3})(?=(\.\d+)? ?($|m|分))")
_NO_STOP = frozenset({"未停机", "不停机", "无停机", "no downtime"})


class Durations(NamedTuple):
    """For each cell: `hours` if it has a unit, or `bare` if it is only a number. The other is NaN."""

    hours: np.ndarray
    bare: np.ndarray
    unreadable: np.ndarray


def read_durations(column: Column) -> Durations:
    column = column.as_text().compact()
    hours = np.full(len(column.texts), np.nan)
    is_number = np.isfinite(pd.to_numeric(column.texts, errors="coerce").astype(float))
    hours[~is_number] = [_hours(text) for text in column.texts[~is_number]]
    rest = column.without(np.flatnonzero(~np.isnan(hours)).tolist())
    numbers = read_numbers(rest)
    has_unit = rest.each(lambda text: text[-1:].isalpha()) if numbers.units else False
    bare = np.where(has_unit, np.nan, numbers.values)
    unreadable = (rest.filled & np.isnan(bare) & ~rest.holds(NO_NUMBER | NO_DATE)) | (bare < 0)
    return Durations(hours[column.codes], np.where(unreadable, np.nan, bare), unreadable)


def unit_of_time(heading: str) -> str:
    """The unit (a key of `HOURS_IN`) in a heading such as 停机时长(分钟) or "Downtime hrs", or ""."""
    text = simplified(caseless(heading))
    text = f"({text})" if is_unit_of_time(text) else text
    found = {match.lastgroup for match in _IN_HEADING.finditer(text)} or {
        match.lastgroup for match in _GLUED.finditer(text)
    }
    return (found.pop() or "") if len(found) == 1 else ""


def is_unit_of_time(text: str) -> bool:
    """Whether the text is a unit of time and nothing else."""
    return bool(re.fullmatch(_UNIT, simplified(caseless(text))))


def ungrouped(minutes: str) -> str:
    """Turns 1,440 into 1440. In minutes the comma cannot be decimal: nobody times a stop so finely."""
    return _GROUPED.sub(r"\1\2", minutes)


def _hours(text: str) -> float:
    text = ungrouped(_ROUGHLY.sub("", simplified(caseless(text[:60]))))
    if text in _NO_STOP:
        return 0.0
    if clock := _CLOCK.fullmatch(text):
        days, day_of_1900, hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        return (days + day_of_1900) * 24 + hours + minutes / 60 + seconds / 3600
    if whole := _WHOLE_DAYS.fullmatch(text):
        return int(whole[1]) * 24.0
    text = _HALF.sub(lambda half: f"{half[1] or half[2] or 0}.5{half[3] or ''}", _NUMERAL.sub(_in_digits, text))
    text = re.sub(r"(?<=[时h]) ?([0-5]\d)$", r"\1min", text)  # 1h30
    terms = list(_TERM.finditer(text))
    units = [term.lastgroup or "" for term in terms]
    if not terms or "".join(term[0] for term in terms) != text or len(set(units)) < len(units):
        return np.nan
    return sum(
        float(term["number"].replace(",", ".")) * HOURS_IN[unit] for term, unit in zip(terms, units, strict=True)
    )


def _in_digits(numeral: re.Match[str]) -> str:
    tens, ten, ones = numeral.groups()
    return numeral[0] and str((_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones, 0))
