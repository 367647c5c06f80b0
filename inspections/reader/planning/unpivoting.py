"""Unpivots a sheet of measurements that has a column for each date or crane, giving a row for each value."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from inspections.language.headings.other_kinds import meaning_in
from inspections.language.headings.patterns import CRANE_LABEL, CRANE_NUMBER, MEASURED_ON_LABEL, VALUE_HEADING
from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import NAMES_CRANE
from inspections.reader.region import Region, RegionColumn
from inspections.tabular.dates import is_date, lacks_year, readings, with_year
from inspections.tabular.grid import Column
from inspections.tabular.tables import Heading
from inspections.tabular.text import caseless

_MONTH = re.compile(r"\d\d? ?月份?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?")
_MONTH_OF_A_YEAR = re.compile(r"\d{4} ?[-/.年] ?\d\d? ?月?|\d\d?/\d{4}|[a-z]{3,9}[ -]\d{4}")


def day_named(text: str, period: tuple[int, ...] = ()) -> str:
    """The date in a heading, or "". A month gives its first day. With no year, the text is kept, to be asked about."""
    spelt = caseless(text).removesuffix("份")
    if is_date(spelt):
        return text
    if lacks_year(spelt):
        return with_year(spelt, period[0]) if period else text
    if _MONTH.fullmatch(spelt):
        if not period:
            return text
        spelt = with_year(spelt, period[0])
    found = readings(spelt, partial=True) if _MONTH_OF_A_YEAR.fullmatch(spelt) else {}
    return str(found[None].date()) if found else ""


def stacked(region: Region) -> Region:
    """The unpivoted region, or the same region if no headings are dates or cranes."""
    meanings = {meaning_in(RecordKind.MEASUREMENT, column.heading.text).name for column in region.columns}
    ways: list[tuple[bool, str, Callable[[str], str]]] = [
        ("date" not in meanings, MEASURED_ON_LABEL, lambda text: day_named(text, region.period)),
        (
            meanings.isdisjoint(NAMES_CRANE),
            CRANE_LABEL,
            lambda text: text if CRANE_NUMBER.fullmatch(caseless(text)) else "",
        ),
    ]
    for is_lacking, label, key_of in ways:
        if is_lacking and (blocks := _blocks(region, key_of)):
            return _stacked(region, blocks, label)
    return region


def _blocks(region: Region, key_of: Callable[[str], str]) -> dict[str, dict[str, RegionColumn]]:
    """The columns, keyed by their date or crane and then by the rest of their heading."""
    blocks: dict[str, dict[str, RegionColumn]] = {}
    for column in region.columns:
        texts = [] if column.is_label else [*column.heading.sections, column.heading.text]
        if key := next(filter(key_of, texts), ""):
            name = " ".join(text for text in texts if text != key) or VALUE_HEADING
            key = key_of(key)
            while name in blocks.get(key, {}):  # a second column of the same day is a block of its own
                key += " "
            blocks.setdefault(key, {})[name] = column
    return blocks


def _stacked(region: Region, blocks: dict[str, dict[str, RegionColumn]], label: str) -> Region:
    length, firsts = (
        len(region),
        {name: column for block in reversed(blocks.values()) for name, column in block.items()},
    )
    values = []
    for name, first in firsts.items():
        blank = RegionColumn(first.heading, Column.repeated("", length))
        column = RegionColumn.joined([block.get(name, blank) for block in blocks.values()])
        values.append(replace(column, heading=Heading(first.heading.letter, name, (), first.heading.unit), key=name))
    filled = np.any([column.cells.filled for column in values], axis=0).reshape(len(blocks), length).T
    filled[~filled.any(axis=1), 0] = True  # a row with no value stays, to be set aside
    rows, turns = np.nonzero(filled)
    taken = {id(column) for block in blocks.values() for column in block.values()}
    columns = [column.take(rows) for column in region.columns if id(column) not in taken]
    columns.append(RegionColumn(Heading("", label), Column.of([key.strip() for key in blocks], turns), key=label))
    columns += [column.take(turns * length + rows) for column in values]
    return replace(region, columns=columns, lines=region.lines[rows], form_of=region.form_of[rows])
