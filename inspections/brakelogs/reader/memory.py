"""Answers remembered from an earlier log. Each is reused only if the new file does not contradict it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from inspections.brakelogs.dead_sensors import live
from inspections.brakelogs.reader.answers import SWAP, LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.decimal_mark import has_other_mark
from inspections.brakelogs.reader.questions import Doubts
from inspections.tabular.answers import by_key
from inspections.tabular.clocks import split_times
from inspections.tabular.dates import readings
from inspections.tabular.grid import Column
from inspections.tabular.text import spaceless
from inspections.tabular.units import Unit
from qizhongjixie.messages import Message

LIKE_LEVEL = 3  # levels within this factor match; units differ by more (km/h and m/s by 3.6)
LEVEL_SAMPLE = 10_000


@dataclass(frozen=True)
class Memory:
    """The last file with the same headings: its answers, its sheets, and the `level` of its columns by name.

    Answers about bad cells and the encoding belong to that file alone, and are never reused.
    """

    answers: LogAnswers = field(default_factory=LogAnswers)
    sheets: list[str] = field(default_factory=list)
    levels: dict[str, float] = field(default_factory=dict)

    def for_columns(self, given: LogAnswers, cells: Iterable[Column]) -> LogAnswers:
        """The remembered answers to add to `given` before the columns are read."""
        earlier, answered = self.answers, by_key(given.columns)
        decimal = "" if given.decimal else earlier.decimal
        return LogAnswers(
            columns={name: held for name, held in earlier.columns.items() if spaceless(name) not in answered},
            decimal=decimal if decimal and not any(has_other_mark(column, decimal) for column in cells) else "",
            row_kind="" if given.row_kind else earlier.row_kind,
            others="" if given.others else earlier.others,
            qualities=earlier.qualities,
        )

    def with_tags(self, tags: "Memory") -> "Memory":
        return replace(self, answers=self.answers | tags.answers, levels=self.levels | tags.levels)

    def date_order(self, columns: list[LogColumn]) -> str:
        """The remembered order, unless a date such as 3/14/2025 cannot be read in it."""
        if not (order := self.answers.dates) or self.answers.future == SWAP:
            return ""
        days = {day for column in columns for day in split_times(column.cells).days.used()}
        return order if all(None in ways or order in ways for ways in filter(None, map(readings, days))) else ""

    def check_units(self, recalled: LogAnswers, columns: list[LogColumn], doubts: Doubts, by_level: bool) -> LogAnswers:
        """Drops from `recalled` the units that do not fit this file, and asks unless the file's own is clearly right.

        `by_level` also compares the values' typical sizes. It is off for a batch, which is too short to have one.
        """
        held = by_key(recalled.columns)
        for column in columns:
            if column.answered not in held or not column.key or not column.unit_answered:
                continue
            remembered, stated = column.unit, column.stated_unit
            if remembered is None or remembered == stated:
                continue
            if not stated and (not by_level or self._is_as_before(column, remembered)):
                continue
            held[column.answered] = column.meaning
            column.unit, column.unit_answered = stated, False
            cells = np.nan_to_num(column.numbers.values) != 0
            if not stated:
                why = Message("is unlike the last file's values, which were in %(unit)s", unit=remembered.symbol)
                doubts.ask_unit(column, cells, why)
            elif not self._is_as_before(column, stated):
                why = Message(
                    "is in %(stated)s by its heading, but the last file's values were in %(unit)s",
                    stated=stated.symbol,
                    unit=remembered.symbol,
                )
                doubts.ask_unit(column, cells, why)
        return replace(recalled, columns={name: held[spaceless(name)] for name in recalled.columns})

    def _is_as_before(self, column: LogColumn, unit: Unit) -> bool:
        now, before = level(column, unit), self.levels.get(column.name)
        return not now or bool(before and before / LIKE_LEVEL <= now <= before * LIKE_LEVEL)


NO_MEMORY = Memory()
Recall = Callable[[list[str]], Memory]  # from the names of a table's columns


def remembered_sheet(names: dict[str, list[str]], recall: Recall) -> str:
    """The remembered sheet, or "" if the workbook has new sheets or two alike: one may be next month's log."""
    for sheet, columns in names.items():
        memory = recall(columns)
        if memory.answers.sheet == sheet and memory.sheets == list(names) and list(names.values()).count(columns) == 1:
            return sheet
    return ""


def level(column: LogColumn, unit: Unit) -> float:
    """The column's typical size in the stored unit: the upper quartile of its nonzero magnitudes, or 0."""
    values = live(column.numbers.values)
    values = values[np.nan_to_num(values) != 0]
    if not len(values):
        return 0
    return float(np.quantile(np.abs(unit.convert(values[:: len(values) // LEVEL_SAMPLE + 1])), 0.75, method="lower"))
