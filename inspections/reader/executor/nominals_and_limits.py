"""Reads the nominal value and the limit of a measured value, and strips a result word from beside the value."""

import re
from typing import NamedTuple

import numpy as np

from inspections.language.headings.measurements import REPLACED
from inspections.language.measurements.quantities import UP
from inspections.language.measurements.stated_limits import range_in
from inspections.language.measurements.units import factor
from inspections.language.measurements.values import OFF_SCALE, read_values
from inspections.language.vocabulary import Vocabulary
from inspections.reader.measured_quantities import Subject
from inspections.tabular.grid import Column

LONGEST_WORD = 16
# With no nominal value, ±5 means -5 to 5, but only for values up to this many times 5.
LARGEST_DEVIATION = 10
_SIGNS = " ()（）[],，;；:：/"
_SHARE = re.compile(r"[-+≤<±]? ?(\d+(?:\.\d+)?) ?(%?)")


class NominalsAndLimits(NamedTuple):
    """Arrays with an entry for each value. `direction` is the worse way by the limit's sign (≤4 is UP), or 0.

    `low` and `high` are the ends of a range, for a quantity that may be wrong either way.
    """

    nominal: np.ndarray
    limit: np.ndarray
    direction: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def blank(cls, length: int) -> "NominalsAndLimits":
        nominal, limit, low, high = np.full((4, length), np.nan)
        return cls(nominal, limit, np.zeros(length, int), low, high)


def without_result(text: str, vocabulary: Vocabulary) -> str:
    """Strips a result word: 合格(3.2Ω) gives 3.2Ω, and a lone tick "". A lone cross stays, so that it is not lost."""

    def is_beside(words: str) -> bool:
        words = words.strip(_SIGNS)
        # In 3 s or 5 P, a letter is a unit.
        is_word = len(words) > 1 or not words.isascii()
        return is_word and (vocabulary.is_state(words) or bool(REPLACED.fullmatch(words.lower())))

    digits = [at for at, each in enumerate(text) if each.isdigit()]
    if OFF_SCALE.fullmatch(text):
        return text
    if not digits:
        return "" if is_beside(text) and vocabulary.result(text).reading != "fail" and text != "无" else text
    if digits[0] == 0 and digits[-1] == len(text) - 1:
        return text
    start = next((at for at in range(min(digits[0], LONGEST_WORD), 0, -1) if is_beside(text[:at])), 0)
    end = next((at for at in range(digits[-1] + 1, len(text)) if is_beside(text[at:])), len(text))
    return text[start:end].strip(_SIGNS) if (start, end) != (0, len(text)) else text


def read_ranges(
    figures: NominalsAndLimits, cells: Column, values: np.ndarray, subject: Subject, unit: str
) -> np.ndarray:
    """Reads ranges such as 0.8~1.2 and ±5 into `figures`, where usable. Returns a mask of the cells with one."""
    is_range = np.zeros(len(cells), bool)
    for code, found in enumerate(map(range_in, cells.texts)):
        if not found:
            continue
        rows = cells.codes == code
        is_range |= rows
        scale = (factor(found.unit or subject.unit, unit) or (np.nan, 0))[0] if unit or subject.quantity else 1
        middle = np.zeros(len(cells))
        if found.is_about_nominal:
            is_deviation = (np.abs(values) <= LARGEST_DEVIATION * found.high * scale) & (not subject.quantity)
            middle = np.where(np.isnan(figures.nominal) & is_deviation, 0, figures.nominal)
        for ends, end in ((figures.low, found.low), (figures.high, found.high)):
            ends[rows] = (middle[rows] + end * scale).round(9)
    if subject.quantity:  # a known quantity wears one way, so only that end is a limit
        ends = figures.high if subject.quantity.direction == UP else figures.low
        figures.limit[is_range] = ends[is_range]
        figures.low[:] = figures.high[:] = np.nan
    return is_range


def read_figures(
    figures: NominalsAndLimits, role: str, cells: Column, subject: Subject, unit: str, way: int, side: int = 0
) -> np.ndarray:
    """Fills the gaps of `figures`, in `unit`, and marks the unreadable cells. `way` is the direction of wear.

    `role` is "nominal", "limit", or "standard" for a column that may have either, or a sentence. `side` is the way
    that its heading says is worse.
    """
    texts, quantity = cells.texts.tolist(), subject.quantity
    read = read_values(texts, quantity, subject.unit, role="nominal" if role == "nominal" else "limit")
    values = read.values[cells.codes] if read.unit == unit else np.full(len(cells), np.nan)
    directions = read.directions[cells.codes]
    is_nominal = np.full(len(cells), role == "nominal")
    if role == "standard":
        is_nominal = (directions == 0) & (quantity is None or quantity.is_share)
    if role != "nominal" and unit != "%":  # a limit of 5% is a change from the nominal value
        shares = cells.each(lambda text: _share(text, subject.unit), float)
        is_share = ~np.isnan(shares)
        values = np.where(is_share, (figures.nominal * (1 + (way or np.nan) * shares / 100)).round(9), values)
        directions, is_nominal = directions * ~is_share, is_nominal & ~is_share
    if side:
        directions = np.where(directions == 0, side, directions)
        (figures.high if side == UP else figures.low)[:] = values
    fills = np.isnan(figures.limit) & ~is_nominal & ~np.isnan(values)
    figures.limit[fills], figures.direction[fills] = values[fills], directions[fills]
    figures.nominal[:] = np.where(np.isnan(figures.nominal) & is_nominal, values, figures.nominal)
    is_blank = (np.isnan(read.values) & ~read.unreadable & ~read.ambiguous)[cells.codes]
    return np.isnan(values) & ~is_blank & ((role != "standard") | cells.each(re.compile(r"\d").search))


def _share(text: str, unit: str) -> float:
    found = _SHARE.fullmatch(text)
    return float(found[1]) if found and (found[2] or unit == "%") else np.nan
