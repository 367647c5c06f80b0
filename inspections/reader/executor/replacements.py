"""Finds the values that the sheet says were measured on a newly fitted part."""

import numpy as np
import pandas as pd

from inspections.language.headings.measurements import NOT_REPLACED, REPLACED
from inspections.language.headings.other_kinds import YES
from inspections.language.matcher.positions import position_in
from inspections.language.measurements.quantities import known_quantities, usual_direction
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.plan import Plan
from inspections.tabular.grid import Column, combined_codes
from inspections.tabular.text import bare_word

# A part that is worn by more of its nominal value is not new.
MOST_WEAR_WHEN_NEW = 0.03
_PARTS = {
    "wire_rope": "绳|rope",
    "hook": "吊钩|新钩|换钩|hook",
    "brake": "制动|刹车|闸|衬|摩擦片|brake|lining|pad",
    "wheels": "车轮|wheel",
}


def tells_of_replacement(text: str) -> bool:
    """True of 已更换, but not of 建议更换 or "to be replaced"."""
    return bool(REPLACED.search(text.lower())) and not NOT_REPLACED.search(text.lower())


def replacements(plan: Plan, measured: pd.DataFrame) -> np.ndarray:
    """Whether each value is a new part's. A worn value marked "Replaced" is the old part's last value."""
    at = measured["at"].to_numpy()
    is_new = Column.of(measured["text"].tolist()).each(tells_of_replacement)
    for role in plan.of("note", "replacement"):
        cells = role.column.cells
        says = cells.each(lambda text: tells_of_replacement(text) or (role.field != "note" and bare_word(text) in YES))  # noqa: B023
        if (said := says[at]).any():
            is_new[said] |= _are_meant(measured[said], cells.take(at[said]).cells(), role.heading)
    return is_new & ~_are_worn(plan, measured) if is_new.any() else is_new


def _are_meant(measured: pd.DataFrame, notes: np.ndarray, heading: str) -> list[bool]:
    """Whether each note is about its value's part: it names that part, or the row measures only one."""
    known = known_quantities()
    parts = [known[key].item if key else name for key, name in zip(measured["quantity"], measured["name"], strict=True)]
    is_only = pd.Series(parts).groupby(measured["at"].to_numpy()).transform("nunique") == 1
    meant = []
    for note, part, position, alone in zip(notes, parts, measured["position"], is_only, strict=True):
        text = f"{heading} {note}".lower()
        named = {item for item, words in _PARTS.items() if any(word in text for word in words.split("|"))}
        is_elsewhere = position_in(note) and position_in(position) and position_in(note) != position_in(position)
        meant.append((part in named if named and (part in _PARTS or not alone) else alone) and not is_elsewhere)
    return meant


def _are_worn(plan: Plan, measured: pd.DataFrame) -> np.ndarray:
    """Whether each value shows wear: against the nominal value, or else against the previous value."""
    at, known = measured["at"].to_numpy(), known_quantities()
    ways = {name: usual_direction(name) for name in measured["name"].unique()}
    way = (
        measured["quantity"]
        .map({key: each.direction for key, each in known.items()})
        .fillna(measured["name"].map(ways))
    )
    keys = [plan.identity.texts[field].codes[at] for field in (*CRANE_FIELDS, "owner")]
    series = combined_codes([*keys, *(pd.factorize(measured[name])[0] for name in ("name", "position"))])
    order = np.argsort(plan.identity.dates["date"][at], kind="stable")
    before = measured["value"].iloc[order].groupby(series[order]).shift().sort_index()
    wear = way.astype(float) * (measured["value"] / measured["nominal"].replace(0, np.nan) - 1)
    return np.where(wear.notna(), wear > MOST_WEAR_WHEN_NEW, way.astype(float) * (measured["value"] - before) > 0)
