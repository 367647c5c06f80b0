"""Parses dates however they are written. A range of dates counts as its first day."""

import calendar
import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.tabular.answers import DateOrder
from inspections.tabular.grid import Column
from inspections.tabular.limits import FIRST_YEAR, LAST_YEAR
from inspections.tabular.text import caseless, simplified

EXCEL_EPOCH = datetime.datetime(1899, 12, 30)
SERIALS = range(20_000, 73_000)  # 1954 to 2099: smaller numbers are likelier years or counts
NO_DATE = frozenset(
    {"", "/", "\\", "-", "--", "—", "——", "无", "不详", "未知", "n/a", "na", "none", "null", "nat", "unknown"}
)

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_ISO = re.compile(r"(19[3-9]|20\d)\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?", re.ASCII)
_TIME = re.compile(
    r"(?:(?<=\d)t|\s|(?<=日))\s*(上午|下午)?\s*(\d{1,2})[:时](\d\d)(?:[:分](\d\d(?:[.,]\d+)?)?秒?)?\s*([ap]m)?"
    r"\s*(?:z|utc|gmt|[-+]\d\d:?\d\d)?"
)
_WEEKDAY = re.compile(
    r"\(?(?:(?:星期|周)[一二三四五六日天]|[上下]午$|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?,?)\)?"
)
_RANGE_END = r"(?:\s*(?:[-~—–至到、,/]+|to\b)\s*[\d年月日号./ -]+)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}}|\d\d(?=年))\s*[-/.年 ]\s*(\d\d?)\s*[-/.月 ]\s*(\d\d?)\s*[日号]?\.?前?{_RANGE_END}")
_COMPACT = re.compile(rf"(\d{{4}})(\d\d)(\d\d)(?:\d{{6}}|\.0+)?{_RANGE_END}")
_YEAR_LAST = re.compile(rf"(\d\d?)(?:\s*[-–~]\s*\d\d?(?=[/.]))?[-/. ]\s*(\d\d?)[-/. ]\s*(\d{{4}}|\d\d?){_RANGE_END}")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?:\s*(?:[-–~]|to)\s*\d\d?(?:st|nd|rd|th)?(?=[ ,]))?"
_MONTH, _YEAR, _GAP = r"(?P<month>[a-z]{3,9})", r"(?P<year>\d{4}|\d\d)", r"[-/., ]*"
_NAMED = [
    re.compile(pattern + r"(?:\s*(?:[-–~]|to)\s.*\d)?")
    for pattern in (
        rf"{_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}[-/., ]+{_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
    )
]
_DAY_AND_MONTH = re.compile(
    r"[\d一二三四五六七八九十]+ ?月 ?[\d一二三四五六七八九十]+ ?[日号]?"
    r"|\d\d?(st|nd|rd|th)?[ -][a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?(st|nd|rd|th)?"
)
_MONTH_AND_YEAR = re.compile(r"(\d\d?|[a-z]{3,9})[-/., ]+(\d{4})")
_PARTIAL = re.compile(r"(\d{4})(?:\s*[-/.年]?\s*(\d\d?)\s*月?|年)?")
_CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")

Readings = dict[DateOrder | None, datetime.datetime]


class Dates(NamedTuple):
    """Each cell's date or NaT, with masks of the cells that are not dates and those like 04/11/2020."""

    values: np.ndarray
    unreadable: np.ndarray
    ambiguous: np.ndarray


def read_dates(column: Column, order: DateOrder | None = None, *, partial: bool = False) -> Dates:
    """Without `order`, it is inferred from the column's other dates. `partial` accepts 2018 and 2018年5月."""
    column = column.as_text().compact()
    iso = np.fromiter(map(bool, map(_ISO.fullmatch, column.texts)), bool, len(column.texts))
    values = np.full(len(iso), np.datetime64("NaT", "us"))
    values[iso] = pd.to_datetime(column.texts[iso], format="ISO8601", errors="coerce").as_unit("us")
    unreadable, ambiguous = iso & np.isnat(values), np.zeros(len(iso), bool)
    others = {code: readings(column.texts[code], partial) for code in np.flatnonzero(~iso)}
    orders = {order} if order else _orders_that_fit(others.values())
    for code, found in others.items():
        candidates = {value for key, value in found.items() if key in orders} or set(found.values())
        if len(candidates) == 1:
            values[code] = candidates.pop()
        elif candidates:
            ambiguous[code] = True
        else:
            unreadable[code] = caseless(column.texts[code]) not in NO_DATE
    return Dates(values[column.codes], unreadable[column.codes], ambiguous[column.codes])


def evident_order(texts: Iterable[str]) -> DateOrder | None:
    """The order in which all these dates are valid, or None unless there is exactly one."""
    orders = _orders_that_fit(map(readings, filterfalse(_ISO.fullmatch, texts)))
    return orders.pop() if len(orders) == 1 else None


def is_date(text: str) -> bool:
    """Whether the text is written as a date. Excel's serial numbers do not count: they could be anything."""
    return bool(readings(text)) and not text.replace(".", "", 1).isdigit()


def lacks_year(text: str) -> bool:
    """Whether it is a day and a month in words: 3月14日, "14 Mar"."""
    return (
        len(text) <= 16 and bool(_DAY_AND_MONTH.fullmatch(spelt := caseless(text))) and is_date(with_year(spelt, 2000))
    )


def with_year(text: str, year: int) -> str:
    return f"{year}年{text}" if "月" in text else f"{text} {year}"


def readings(text: str, partial: bool = False) -> Readings:
    """The dates that a text can mean: under the key None if unambiguous, else under each order that fits."""
    if len(text) > 60:
        return {}
    text = simplified(caseless(text))
    time = datetime.timedelta()
    if clock := _TIME.search(text):
        hour, minute, second = int(clock[2]), int(clock[3]), float((clock[4] or "0").replace(",", "."))
        if half := clock[1] or clock[5]:
            hour = hour % 12 + (12 if half in ("下午", "pm") else 0)
        if hour > 24 or minute > 59 or second > 60:
            return {}
        time = datetime.timedelta(hours=hour, minutes=minute, seconds=second)
        text = _TIME.sub("", text)
    return {order: day + time for order, day in _days(text, partial).items()}


def _orders_that_fit(all_readings: Iterable[Readings]) -> set[DateOrder | None]:
    """The orders in which every date is valid. If none is, all orders."""
    orders: set[DateOrder | None] = set(DateOrder)
    for found in all_readings:
        if found and None not in found:
            orders &= set(found)
    return orders or set(DateOrder)


@lru_cache(maxsize=65_536)
def _days(text: str, partial: bool) -> Readings:
    text = _in_digits(_WEEKDAY.sub("", text)).strip(" ,'")
    if re.fullmatch(r"\d{5}(\.\d+)?", text) and int(float(text)) in SERIALS:
        return {None: EXCEL_EPOCH + datetime.timedelta(seconds=round(float(text) * 86_400))}
    if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _valid({None: match.groups()})
    if match := _YEAR_LAST.fullmatch(text):
        first, second, third = match.groups()
        return _valid(
            {
                DateOrder.DAY_FIRST: (third, second, first),
                DateOrder.MONTH_FIRST: (third, first, second),
                DateOrder.YEAR_FIRST: (first, second, third),
            }
        )
    for pattern in _NAMED:
        if (match := pattern.fullmatch(text)) and match["month"] in _MONTHS:
            return _valid({None: (match["year"], str(_MONTHS[match["month"]]), match["day"])})
    if partial and (match := _PARTIAL.fullmatch(text)):
        return _valid({None: (match[1], match[2] or "1", "1")})
    if partial and (match := _MONTH_AND_YEAR.fullmatch(text)) and (match[1].isdigit() or match[1] in _MONTHS):
        return _valid({None: (match[2], str(_MONTHS.get(match[1], match[1])), "1")})
    return {}


def _in_digits(text: str) -> str:
    """二〇二〇年三月二十四日 as 2020年3月24日."""
    digits = text.translate(_CHINESE_DIGITS)
    return re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), digits)


def _valid(candidates: dict[DateOrder | None, tuple[str, ...]]) -> Readings:
    found = {}
    for order, (year_text, month_text, day_text) in candidates.items():
        year, month, day = int(year_text), int(month_text), int(day_text)
        if len(year_text) == 2:
            year += 2000 if year < 69 else 1900
        if FIRST_YEAR <= year <= LAST_YEAR and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]:
            found[order] = datetime.datetime(year, month, day)
    return found
