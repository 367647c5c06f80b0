"""Splits a tall file, which has a row for each tag and time, into a column for each tag."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.brakelogs.channels import MOST_SHOES, channel
from inspections.brakelogs.reader.columns import MOST_COLUMNS, LogColumn
from inspections.brakelogs.reader.headings import (
    CHANNEL,
    DESCRIPTION,
    IGNORE,
    LABEL,
    SHOE,
    TAG,
    UNIT,
    VALUE,
    ColumnMeaning,
    is_of_something_else,
    read_heading,
    resembling,
)
from inspections.brakelogs.reader.questions import Doubts
from inspections.tabular.grid import Column
from inspections.tabular.numbers import NO_NUMBER, Numbers
from inspections.tabular.text import alphanumeric, caseless, spaceless
from inspections.tabular.units import Unit, unit_named
from qizhongjixie.messages import Message, Refusal

LONGEST_TAG = 150
_WINCC_MARK = re.compile(r"\$RT_\w+\$")


class Tag(NamedTuple):
    column: LogColumn
    positions: np.ndarray  # among the file's rows
    stated: ColumnMeaning


def without_wincc_rows(columns: list[LogColumn], rows: np.ndarray) -> tuple[list[LogColumn], np.ndarray]:
    """Drops the rows in which WinCC logs its own starts and stops."""
    kept = ~next(column for column in columns if column.meaning == TAG).cells.each(_WINCC_MARK.fullmatch)
    if kept.all():
        return columns, rows
    return [replace(column, cells=column.cells.take(kept)) for column in columns], rows[kept]


def split_tags(columns: list[LogColumn], doubts: Doubts) -> list[Tag]:
    """The file's tags, in order of first appearance."""
    by_role = {column.meaning: column for column in reversed(columns)}
    names, value = by_role[TAG].cells.as_text().compact(), by_role[VALUE]
    if (nameless := ~names.filled & value.cells.filled).any():
        doubts.obstacles.object(doubts.places(by_role[TAG], nameless)[0][0], Message("This value has no tag."))
    _check_count(len(names.texts) - 1)
    if SHOE in by_role:
        names = _with_shoes(names, by_role[SHOE].cells.as_text())
    codes = pd.factorize(names.mapped(spaceless).codes)[0].astype(np.int16)
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    units = by_role[UNIT].cells if UNIT in by_role else Column.repeated("", len(names))
    taken = {spaceless(column.name) for column in columns}
    tags: list[Tag] = []
    for positions in (group for group in groups if names[group[0]]):
        text = names[positions[0]]
        name = text if len(text) <= LONGEST_TAG else "…" + text[1 - LONGEST_TAG :]
        name = f"{name} [{len(tags) + 1}]" if spaceless(name) in taken else name
        taken.add(spaceless(name))
        described = [_first(each.cells, positions) for each in columns if each.meaning == DESCRIPTION]
        written = [unit for unit in units.take(positions).used() if caseless(unit) not in NO_NUMBER]
        column = _own_column(value, positions, units if len(set(map(_unit_key, written))) > 1 else None)
        column.index, column.name, column.rows = len(tags), name, doubts.rows[positions]
        column.description = " ".join(filter(None, described))
        stated = _stated(text, described, written)
        tags.append(Tag(column, positions, stated._replace(unit=stated.unit or _fitting_unit(value, stated, written))))
    return tags


def by_values(column: LogColumn) -> str:
    """The role of a tag with an unknown name: a channel, or ignored if it holds only text."""
    numbers = column.numbers
    has_numbers = numbers.ambiguous.any() or not np.isnan(numbers.values).all()
    return CHANNEL if has_numbers or not numbers.unreadable.any() else IGNORE


def _check_count(tags: int) -> None:
    if tags > MOST_COLUMNS:
        raise Refusal(Message("A log can have at most %(limit)s tags.", limit=MOST_COLUMNS))


def _first(cells: Column, positions: np.ndarray) -> str:
    own = cells.take(positions)
    return own[int(own.filled.argmax())]


def _unit_key(text: str) -> object:
    return unit_named(text) or caseless(text)


def _with_shoes(names: Column, shoes: Column) -> Column:
    """Adds the shoe's number to each tag's name, unless the tag is known not to be about that shoe."""
    codes, pairs = pd.factorize(names.codes.astype(np.int64) * len(shoes.texts) + shoes.codes)
    _check_count(len(pairs) // MOST_SHOES)
    texts = []
    for pair in pairs.tolist():
        name, shoe = names.texts[pair // len(shoes.texts)], shoes.texts[pair % len(shoes.texts)]
        found = channel(read_heading(name).key)
        is_shared = found.quantity and (found.quantity.part != "shoe" or found.number)
        shoe = re.sub(r"^\D*(\d+)\D*$", r"#\1", shoe)
        texts.append(f"{shoe} {name}" if name and alphanumeric(shoe) and not is_shared else name)
    found_names = Column.of(texts, codes)
    _check_count(len(found_names.texts) - 1)
    return found_names


def _own_column(value: LogColumn, positions: np.ndarray, units: Column | None) -> LogColumn:
    """One tag's values as a column. `units`, given if they vary by row, are appended to the values."""
    column = LogColumn(0, "", value.cells.take(positions), value.decimal)
    if units is not None:
        pairs = zip(column.cells.cells(), units.take(positions).cells(), strict=True)
        column.cells = Column.of([text and f"{text} {unit}".strip() for text, unit in pairs])
    else:
        # Reuse the whole column's numbers: all its rows together show the decimal mark.
        values, unreadable, ambiguous, written = value.numbers
        column.numbers = Numbers(values[positions], unreadable[positions], ambiguous[positions], written)
    return column


def _fitting_unit(value: LogColumn, stated: ColumnMeaning, written: list[str]) -> Unit | None:
    """The unit in a heading such as "Value (μm)", if it suits this tag and no unit column overrides it."""
    unit = value.stated_unit
    return unit if unit and not written and channel(stated.key).unit == unit.base else None


def _stated(name: str, descriptions: list[str], units: list[str]) -> ColumnMeaning:
    """What its name, descriptions and unit say together. Where they disagree, it is in doubt."""
    meanings = [read_heading(text) for text in (name, *descriptions)]
    keys = {each.key for each in meanings if channel(each.key).quantity or each.key == LABEL}
    keys -= {channel(key).feature for key in keys if channel(key).number}
    found: set[Unit | None] = {each.unit for each in meanings if each.unit}
    if len(set(map(_unit_key, units))) == 1:
        found.add(unit_named(units[0]))
    unit = next(iter(found)) if len(found) == 1 else None
    if not keys:
        resembles = next((each.resembles for each in meanings if each.resembles), resembling("", unit))
        return ColumnMeaning("", unit, any(each.doubtful for each in meanings), resembles)
    elsewhere = any(not read_heading(text).key and is_of_something_else(text) for text in descriptions)
    if len(keys) > 1 or (found and not unit) or elsewhere:
        return ColumnMeaning("", unit, doubtful=True)
    return ColumnMeaning(keys.pop(), unit)
