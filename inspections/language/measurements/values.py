"""Measured values as people write them: Φ19.6, 1,96 cm, 3/4", >500MΩ, 19.6/19.4. No Django."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inspections.language.measurements.quantities import DOWN, UNKNOWN, UP, Quantity
from inspections.language.measurements.units import factor, measuring_unit
from inspections.tabular.grid import Column
from inspections.tabular.numbers import NO_NUMBER, read_numbers
from inspections.tabular.text import half_width

LONGEST_CELL = 60
# What a meter's ∞ or OL is stored as, in Ω or MΩ. Its `bound` keeps it from being shown.
BEYOND_THE_SCALE = 1000
OFF_SCALE = re.compile(
    r"(?:\+?∞|无穷大|o\.?l\.?|open(?: circuit)?|over ?range|开路|断路|超量程) ?(?:M?Ω)?", re.IGNORECASE
)
_SIGNS = {
    **dict.fromkeys((">=", "≥", "⩾", "≧", "不小于", "不低于", "不少于", "min"), "≥"),
    **dict.fromkeys(("<=", "≤", "⩽", "≦", "不大于", "不超过", "不高于", "max"), "≤"),
    **dict.fromkeys(("at least", "not less than", "no less than"), "≥"),
    **dict.fromkeys(("at most", "not more than", "no more than"), "≤"),
    **dict.fromkeys((">", "大于", "超过"), ">"),
    **dict.fromkeys(("<", "小于"), "<"),
}
_BOUNDS = {words: UP if sign in "≥>" else DOWN for words, sign in _SIGNS.items()}
# As `Records.measurements` has them.
BOUND_CODES = {"": 0, ">": UP, "<": DOWN, "≥": 2 * UP, "≤": 2 * DOWN, "∞": 3 * UP}
_SIGN_BEFORE_NUMBER = re.compile(rf"\D*?({'|'.join(_SIGNS)})\.?\s*[φΦ]?[\d.]", re.IGNORECASE)
_START = re.compile(rf"(?:({'|'.join(_BOUNDS)})\.?|约|≈|~|实测值?:?)?\s*", re.IGNORECASE)
_NUMBER = re.compile(r"(?:[φϕфø⌀∅]|d ?=|dia\.?)?\s*(-?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(\D*)", re.IGNORECASE)
_FRACTION = re.compile(r"(?:(\d+)[ -]?)??(\d{1,2})[/⁄](2|4|8|16|32|64)\s*(\D*)")
_BETWEEN_NUMBERS = re.compile(r"\s*[/、;~]\s*(?=[\dφΦ])|,\s+|(?<=\d)\s*-\s*(?=\d)")
_VULGAR = re.compile("(?<=\\d)(?=[¼½¾⅛⅜⅝⅞])")
_NO_WIRES = ("无", "无断丝", "未见", "未见断丝", "未发现", "none", "nil")


class Values(NamedTuple):
    """A value for each text in `unit`, NaN where it has none.

    `unreadable` marks a text that is no such value, and `ambiguous` one that could be either of two (1,234).
    `directions` is what a limit's sign says: ≤4 is UP, as a greater value is worse.
    """

    values: np.ndarray
    unit: str
    unreadable: np.ndarray
    ambiguous: np.ndarray
    directions: np.ndarray


class _Cell(NamedTuple):
    numbers: list[tuple[str | float, str]]  # digits or a value, and the unit after it
    bound: int = UNKNOWN


def read_values(
    texts: Sequence[str], quantity: Quantity | None, unit: str = "", *, role: str = "value", decimal: str | None = None
) -> Values:
    """The distinct texts of one quantity. `unit` is that of a bare number, from its heading or row.

    A known quantity comes in its own unit; any other in the base unit of `unit`, or else of its first cell with one.
    Of several numbers in a cell, the worst counts.
    """
    cells = [_cell(text, quantity, unit) for text in texts]
    written = [number for cell in cells if cell for number in cell.numbers]
    wanted = quantity.unit if quantity else _base(unit or next((each for _, each in written if each), ""))
    digits = list(dict.fromkeys(number for number, _ in written if isinstance(number, str)))
    read = read_numbers(Column.of(digits), decimal)
    number_of = dict(zip(digits, read.values.tolist(), strict=True))
    unsure = {text for text, is_ambiguous in zip(digits, read.ambiguous, strict=True) if is_ambiguous}
    # With no unit of its own to go by, a bare number among cells that all say cm is in cm.
    stated = {each for _, each in written if each}
    bare = unit or (stated.pop() if len(stated) == 1 and not quantity else wanted)
    factors = {each: factor(each or bare, wanted) or (np.nan, 0) for each in {"", *(each for _, each in written)}}

    values, ambiguous, directions = np.full(len(cells), np.nan), np.zeros(len(cells), bool), np.zeros(len(cells), int)
    for at, cell in enumerate(cells):
        if cell and cell.numbers:
            found = [number_of.get(number, number) * factors[its][0] + factors[its][1] for number, its in cell.numbers]  # type: ignore[arg-type]
            ambiguous[at] = any(number in unsure for number, _ in cell.numbers)
            values[at] = _one_value(found, quantity)
            directions[at] = -cell.bound if role == "limit" else UNKNOWN
    is_blank = np.array([cell is not None and not cell.numbers for cell in cells], dtype=bool)
    return Values(values, wanted, np.isnan(values) & ~is_blank & ~ambiguous, ambiguous, directions)


def read_value(text: str, quantity: Quantity | None, unit: str = "", *, role: str = "value") -> float | None:
    [value] = read_values([text], quantity, unit, role=role).values.tolist()
    return None if np.isnan(value) else value


def bound_of(text: str) -> str:
    """The sign of a cell that gives only a bound: >, ≥, < or ≤. It is ∞ for a meter off its scale, else ""."""
    text = half_width(text).strip()
    if found := _SIGN_BEFORE_NUMBER.match(text):
        return _SIGNS[found[1].lower()]
    return "∞" if not any(map(str.isdigit, text)) and OFF_SCALE.search(text) else ""


def _base(unit: str) -> str:
    known = measuring_unit(unit)
    return known.base if known else unit


def _cell(text: str, quantity: Quantity | None, unit: str) -> _Cell | None:
    """None if it is no measurement. A blank has no numbers."""
    text = half_width(_VULGAR.sub(" ", text)).replace("−", "-").strip()
    if quantity and not quantity.unit and text.lower() in _NO_WIRES:
        return _Cell([(0.0, "")])
    if text.lower() in NO_NUMBER:
        return _Cell([])
    if quantity and quantity.unit.endswith("Ω") and OFF_SCALE.fullmatch(text):
        return _Cell([(float(BEYOND_THE_SCALE), quantity.unit)])
    if len(text) > LONGEST_CELL or not (start := _START.match(text)):
        return None
    text, bound = text[start.end() :], _BOUNDS.get((start[1] or "").lower(), UNKNOWN)
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below, its = fraction.groups()
        if factor(its or unit, "in") == (1, 0) and int(above) < int(below):
            return _Cell([(int(whole or 0) + int(above) / int(below), "in")], bound)
        if quantity and quantity.unit == "mm" and int(above) < int(below):
            return None  # inches that do not say so, or two readings
    parts = [_NUMBER.fullmatch(part) for part in _BETWEEN_NUMBERS.split(text)]
    numbers = [(part[1], part[2].strip()) for part in parts if part]
    if len(numbers) < len(parts) or any(len(its) > 8 for _, its in numbers):
        return None
    return _Cell([(digits, its or numbers[-1][1]) for digits, its in numbers], bound)


def _one_value(found: list[float], quantity: Quantity | None) -> float:
    if not np.isfinite(found).all():
        return np.nan
    if not quantity:
        return round(found[0], 9) if len(set(found)) == 1 else np.nan
    value = max(found) if quantity.direction == UP else min(found)
    # No part has a size of 0, and -6% may be a loss or a gain.
    if min(found) < 0 or (quantity.is_share and not value):
        return np.nan
    return round(value, 9)
