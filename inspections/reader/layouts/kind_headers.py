"""Finds the header of a breakdown log, register or sheet of measurements, whose headings differ from a ledger's."""

import re

from inspections.language.headings.meanings import Meaning
from inspections.language.headings.other_kinds import OF_A_FAULT, meaning_in
from inspections.language.measurements.quantities import quantity_named
from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import NAMES_CRANE, TABLE_KINDS
from inspections.reader.layouts.labels import MeaningOf
from inspections.reader.layouts.titles import all_titles
from inspections.reader.planning.table_kind import kind_of_title
from inspections.reader.planning.unpivoting import day_named
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Grid
from inspections.tabular.text import alphanumeric

SEARCHED_ROWS = 12
_MEASURED = re.compile(r"\D?\d+[.,]\d+\D{0,3}|\d\d+|[3-9]")


def header_of_kind(grid: Grid, end: int, said: str) -> int | None:
    """The row number of such a header above position `end`, or None. `said` is the kind that the user gave."""
    for position in range(min(end, len(grid) - 1, SEARCHED_ROWS)):
        cells = [cell for cell in grid.row(position) if cell]
        if len(cells) > 1 and not any(cell.endswith((":", "：")) for cell in cells):
            titled = said or kind_of_title(all_titles(grid, position))
            if _heads_dates(grid, position) or any(_heads(kind, cells, kind == titled) for kind in TABLE_KINDS):
                return int(grid.rows[position])
    return None


def with_headings_of_kinds(meaning_of: MeaningOf) -> MeaningOf:
    """Extends `meaning_of`: these tables' headings are recognised as "ignore", except those that can be labels."""

    def meaning(text: str) -> Meaning:
        usual = meaning_of(text)
        if usual.name in ("", "other_date", "ignore") and (name := _label_of_measurements(text)):
            return Meaning(name)
        is_known = not usual.name and (quantity_named(text) or any(meaning_in(kind, text).name for kind in TABLE_KINDS))
        return Meaning("ignore") if is_known else usual

    return meaning


def _label_of_measurements(text: str) -> str:
    """The meaning of a label such as 测量日期 or 公称直径, which may stand above the header for all rows; or ""."""
    name, rank = meaning_in(RecordKind.MEASUREMENT, text)
    return name if name in ("date", "nominal", "limit") and not rank else ""


def _heads(kind: RecordKind, cells: list[str], is_titled: bool) -> bool:
    names = [meaning_in(kind, cell).name for cell in cells]
    if kind is RecordKind.MEASUREMENT:
        names = ["measurement" if quantity_named(cell) else name for cell, name in zip(cells, names, strict=True)]
    if any(map(is_date, cells)) or any(re.search(r"\d{3}", cell) for cell in cells):
        return False
    has_faults = any(OF_A_FAULT.search(alphanumeric(cell)) for cell in cells) or not {
        "downtime",
        "end_time",
    }.isdisjoint(names)
    is_telling = (
        "measurement" in names if kind is RecordKind.MEASUREMENT else kind is RecordKind.BREAKDOWN and has_faults
    )
    is_keyed = not {*NAMES_CRANE, "date"}.isdisjoint(names)
    return (is_titled or is_telling) and is_keyed and sum(map(bool, names)) > 0.6 * len(cells)


def _heads_dates(grid: Grid, position: int) -> bool:
    """Whether the row is like 设备编号 | 2024-01-05 | 2024-02-05, with measured values below it."""
    row = grid.row(position)
    dated = [index for index, cell in enumerate(row) if cell and day_named(cell)]
    if len(dated) < 2:
        return False
    names = {meaning_in(RecordKind.MEASUREMENT, cell).name for cell in row[: dated[0]]}
    below = [
        text for index in dated for text in grid.columns[index].take(slice(position + 1, position + 40)).cells() if text
    ]
    is_keyed = not names.isdisjoint({*NAMES_CRANE, "id", "quantity", "position"})
    return is_keyed and sum(bool(_MEASURED.fullmatch(text)) for text in below) * 2 > len(below)
