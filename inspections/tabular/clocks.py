"""Split written times into a day, a time of day and an offset from UTC.

Texts that differ only in their digits have one shape, such as `0000/0/00 00:00:00`. Each shape is parsed once, and its
digits are then read from all of its texts together.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from inspections.tabular.dates import readings
from inspections.tabular.grid import Column
from inspections.tabular.text import caseless

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000  # in milliseconds
LONGEST_TEXT = 70
TEXTS_AT_ONCE = 200_000
MOST_SHAPES = 5_000  # a column with more holds no times

_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_BEFORE = r"(?:(?P<before>上午|下午|凌晨|早上|中午|晚上|[ap]m)\s*)?"
_AFTER = r"(?:\s*(?P<after>上午|下午|[ap]\.?m\b\.?))?"
_ZONE = r"(?:\s*(?P<utc>z\b|utc|gmt))?(?:\s*(?P<sign>[-+])(?P<hours>00?)(?::?(?P<minutes>00))?(?![-/.:0]))?"
_FRACTION = r"(?:[.,](?P<fraction>0{1,9}))?"
_DATE = r"(?:0{8}|0{1,4}[-/._]\w{1,3}[-/._]0{1,4})"
_CLOCKS = [
    re.compile(pattern + _AFTER + _ZONE)
    for pattern in (
        rf"{_BEFORE}(?<!0)(?P<hour>00?)\s*[:时時点h]\s*(?P<minute>00?)(?:\s*(?:[:分]|m(?:in)?)\s*(?P<second>00?)"
        rf"{_FRACTION}[秒s]?(?:(?::|(?<=秒)|\s(?=000\b|0+毫秒))(?P<milli>0{{1,3}})(?:毫秒|ms)?)?|分)?(?!0)",
        rf"^{_DATE}[-\st_]+(?P<hour>00?)[-._](?P<minute>00)[-._](?P<second>00){_FRACTION}",
        rf"^{_DATE}[-\st_]*(?P<hour>00)(?P<minute>00)(?:(?P<second>00)(?P<milli>000)?{_FRACTION})?(?!0)",
        rf"^(?P<hour>00?)[-.](?P<minute>00)[-.](?P<second>00)(?=[.,]0|\s*[ap]m){_FRACTION}",
        rf"{_BEFORE}(?<!0)(?P<hour>00?)(?:[时時点]|(?=\s*[ap]m\b))",
    )
]
# What a spreadsheet puts before a time of day that has no date.
_NO_DAY = re.compile(r"1899[-/]12[-/]3[01]|1900[-/]0?1[-/]0?[01]|12/3[01]/1899|3[01][/.]12[/.]1899")


class SplitTimes(NamedTuple):
    """For each cell: its date text, and its time of day and UTC offset in milliseconds (NaN if not stated)."""

    days: Column
    clocks: np.ndarray  # infinite for an impossible time, such as 25:99
    offsets: np.ndarray


def split_times(column: Column) -> SplitTimes:
    column = column.as_text().compact()
    starts = range(0, len(column.texts), TEXTS_AT_ONCE)
    parts = [_split(column.texts[start : start + TEXTS_AT_ONCE].tolist()) for start in starts]
    days, clocks, offsets = zip(*parts, strict=True)
    return SplitTimes(
        Column.joined(days).take(column.codes),
        np.concatenate(clocks)[column.codes],
        np.concatenate(offsets)[column.codes],
    )


def are_times(texts: list[str]) -> bool:
    """Whether every text is a date, a time of day or both. A short number does not count."""
    if not texts or any(re.fullmatch(r"[\d.]{1,11}", text) and text.count(".") < 2 for text in texts):
        return False
    days, clocks, _ = split_times(Column.of(texts))
    return all(readings(day) if day else np.isfinite(clock) for day, clock in zip(days.cells(), clocks, strict=True))


def _split(texts: list[str]) -> SplitTimes:
    whole = caseless("\0".join(texts))
    codes, shapes = _shapes(whole, len(texts))
    characters = np.frombuffer((whole + "\0").encode("utf-32-le", errors="replace"), np.uint32)
    starts = np.r_[0, np.flatnonzero(characters == 0)[:-1] + 1]
    clocks, offsets = np.full((2, len(texts)), np.nan)
    days, day_codes = ["?"], np.zeros(len(texts), int)
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    for encoded, group in zip(shapes[:MOST_SHAPES], groups, strict=False):
        if len(shape := encoded.decode()) > LONGEST_TEXT:
            continue
        cells, beside = sliding_window_view(characters, len(shape) + 1)[starts[group]], np.arange(len(shape) + 1)
        if match := _clock_in(shape):
            clocks[group], offsets[group] = _clock(match, cells), _offset(match, cells)
            first = match.start("before" if match.groupdict().get("before") else "hour")
            cells[:, first], beside = ord(" "), np.r_[: first + 1, match.end() : len(shape) + 1]
        written = np.ascontiguousarray(cells[:, beside]).view(f"U{len(beside)}")[:, 0]
        changes = np.r_[True, written[1:] != written[:-1]]
        found, distinct = pd.factorize(written[changes].astype(object))
        day_codes[group] = found[changes.cumsum() - 1] + len(days)
        days += map(_day, distinct)
    return SplitTimes(Column.of(days, day_codes), clocks, offsets)


def _shapes(whole: str, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each text's index into the distinct shapes, and those shapes. There is a fast path for a single shape."""
    zeroed = whole.encode(errors="replace").translate(_ZEROS) + b"\0"
    if zeroed == (first := zeroed[: zeroed.index(0) + 1]) * count:
        return np.zeros(count, int), np.array([first[:-1]], object)
    return pd.factorize(np.array(zeroed[:-1].split(b"\0"), object))


@lru_cache(maxsize=MOST_SHAPES)
def _clock_in(shape: str) -> re.Match[str] | None:
    match = next(filter(None, (pattern.search(shape) for pattern in _CLOCKS)), None)
    if match and match["sign"] == "-" and not (match.groupdict().get("second") or match["utc"] or "0t0" in shape):
        return None  # 08:00-09:00 is a period
    return match


def _day(text: str) -> str:
    day = " ".join(re.sub(r"(?<=\d)t\s", " ", text).replace("_", "-").split()).strip(" ,:-")
    return "" if _NO_DAY.fullmatch(day) else day


def _number(match: re.Match[str], name: str, cells: np.ndarray) -> np.ndarray:
    start, end = match.span(name) if match.groupdict().get(name) else (0, 0)
    return (cells[:, start:end].astype(np.int64) - ord("0")) @ 10 ** np.arange(end - start)[::-1]


def _clock(match: re.Match[str], cells: np.ndarray) -> np.ndarray:
    hour, minute, second, milli, fraction = (
        _number(match, name, cells) for name in ("hour", "minute", "second", "milli", "fraction")
    )
    words = match.groupdict()
    half = (words.get("before") or words["after"] or "").replace(".", "")
    if half in {"pm", "下午"}:
        hour = np.where(hour < 12, hour + 12, hour)
    elif half == "晚上":
        hour = np.where((hour > 4) & (hour <= 12), hour + 12, np.where(hour > 12, hour, 99))
    elif half == "中午":
        hour = np.where(hour < 3, hour + 12, hour)
    elif half:
        hour = np.where(hour <= 12, hour % 12, 99)
    milli = milli + np.rint(fraction * 1000 / 10 ** len(words.get("fraction") or ""))
    clock = hour * HOUR + minute * MINUTE + second * SECOND + milli
    return np.where((clock <= DAY) & (minute < 60) & (second <= 60), clock, np.inf)


def _offset(match: re.Match[str], cells: np.ndarray) -> np.ndarray | float:
    if not match["sign"]:
        return 0 if match["utc"] else np.nan
    size = _number(match, "hours", cells) * HOUR + _number(match, "minutes", cells) * MINUTE
    return np.where(size <= 14 * HOUR, -size if match["sign"] == "-" else size, np.inf)
