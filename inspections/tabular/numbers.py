"""Numbers as people write them: full-width, with a decimal comma, thousands separators or a unit."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.tabular.grid import Column
from inspections.tabular.text import half_width

NO_NUMBER = frozenset({"", "/", "-", "--", "—", "无", "未测", "未检测", "n/a", "na", "nan", "null", "none"})

_QUANTITY = re.compile(r"([-+]?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*((?:[^\W\d]|[%°])[^\s\d,.]{0,7})?")
_SPELLINGS = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?([eE].*)?"),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?([eE].*)?"),
}


class Numbers(NamedTuple):
    """Each cell's value or NaN; masks of the cells that are not numbers, and of ambiguous ones such as 1,234;
    and the units written after any of them, which are not converted."""

    values: np.ndarray
    unreadable: np.ndarray
    ambiguous: np.ndarray
    units: frozenset[str]


def read_numbers(column: Column, decimal: str | None = None) -> Numbers:
    """`decimal` is "." or ",". Without it, the column's other numbers decide; failing that, 1.234 is a decimal."""
    column = column.compact() if column.parsed is None else column
    values = pd.to_numeric(column.texts, errors="coerce").astype(float)
    unreadable, ambiguous = np.zeros((2, len(values)), bool)
    spelled = ~np.isfinite(values) & (column.counts > 0)
    if decimal == "," or any("," in text for text in column.texts[spelled]):
        spelled = column.counts > 0
    found = {code: _readings(column.texts[code]) for code in np.flatnonzero(spelled)}
    marks = {decimal} if decimal else {next(iter(ways)) for ways, _ in found.values() if len(ways) == 1}
    for code, (ways, _) in found.items():
        candidates = {value for mark, value in ways.items() if mark in marks} or set(ways.values())
        if len(candidates) > 1 and not marks and "," not in column.texts[code]:
            candidates = {ways["."]}
        ambiguous[code] = len(candidates) > 1
        unreadable[code] = not candidates and column.texts[code].casefold() not in NO_NUMBER
        values[code] = candidates.pop() if len(candidates) == 1 else np.nan
    units = frozenset(unit for ways, unit in found.values() if ways and unit)
    if column.parsed is None:
        return Numbers(values[column.codes], unreadable[column.codes], ambiguous[column.codes], units)
    cells, written = column.parsed.copy(), np.flatnonzero(column.codes)
    cells[written] = values[column.codes[written]]
    bad, unsure = np.isinf(cells), np.zeros(len(cells), bool)
    cells[bad] = np.nan
    bad[written], unsure[written] = unreadable[column.codes[written]], ambiguous[column.codes[written]]
    return Numbers(cells, bad, unsure, units)


def _readings(text: str) -> tuple[dict[str, float], str]:
    """The value under each decimal mark that fits, and the unit."""
    match = _QUANTITY.fullmatch(half_width(text[:60]).replace("−", "-"))
    if not match:
        return {}, ""
    digits = match[1].strip()
    values = {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(digits)
    }
    return {mark: value for mark, value in values.items() if np.isfinite(value)}, match[2] or ""
