"""Decides what each column of a log holds: by the user's answer, else its heading, else its cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from inspections.brakelogs.channels import OTHER, channel
from inspections.brakelogs.dead_sensors import live
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.headings import CHANNEL, IGNORE, LABEL, OTHER_LABEL, TIME, ColumnMeaning, read_heading
from inspections.tabular.clocks import are_times
from inspections.tabular.grid import Column
from inspections.tabular.numbers import Numbers, read_numbers
from inspections.tabular.tables import GridTable, Heading
from inspections.tabular.text import caseless, column_letter, shortened, spaceless
from inspections.tabular.units import Unit, unit_named
from qizhongjixie.messages import Message, Refusal

MOST_COLUMNS = 300
MOST_LABELS = 100
MOST_NUMBERED_LABELS = 12
_OF_TIME = re.compile("time|date|时间|时刻|日期")


@dataclass(eq=False)
class LogColumn:
    index: int
    name: str
    cells: Column
    decimal: str
    meaning: str = ""  # empty while it is a question
    unit: Unit | None = None
    stated_unit: Unit | None = None  # by its heading
    answered: str = ""  # the key of the user's answer about this column, if any
    unit_answered: bool = False
    unit_in_doubt: bool = False
    unit_text: str = ""  # what stands in the row of units
    resembles: tuple[str, ...] = ()
    rows: np.ndarray | None = None  # of a tag: the file's rows that report it
    description: str = ""

    @property
    def letter(self) -> str:
        """A, B ... for the file's own columns, and T1, T2 ... for tags."""
        return column_letter(self.index) if self.rows is None else f"T{self.index + 1}"

    @cached_property
    def numbers(self) -> Numbers:
        if self.cells.parsed is None:
            return read_numbers(self.cells, self.decimal or None)
        # Only a few cells of a long log are text. Plain numbers among them join the rest in place: copying every
        # column would take a tenth of the import.
        written = np.flatnonzero(self.cells.codes)
        found = read_numbers(self.cells.take(written), self.decimal or None)
        values = self.cells.parsed.copy() if found.units else self.cells.parsed
        unreadable, ambiguous = np.zeros((2, len(self.cells)), bool)
        values[written], unreadable[written], ambiguous[written] = found[:3]
        return Numbers(values, unreadable, ambiguous, found.units)

    @property
    def key(self) -> str:
        """The channel's key, or empty if the column is no channel."""
        if self.meaning == CHANNEL:
            return OTHER + self.name
        return self.meaning if channel(self.meaning).quantity else ""

    def sample(self, size: int = 3) -> list[str]:
        return [shortened(self.cells[position], 30) for position in np.flatnonzero(self.cells.filled)[:size]]


def named_columns(table: GridTable) -> dict[str, int]:
    """The index of each column that has a heading or a cell, by its name."""
    return {
        name: index
        for index, name in enumerate(_names(table.headings))
        if table.headings[index].text or table.body.columns[index].filled.any()
    }


def understand_columns(table: GridTable, answers: LogAnswers, known: Collection[str], guess: bool) -> list[LogColumn]:
    """`known` are the hoist's channels so far. Without `guess`, every unknown column of numbers is a channel."""
    fields = answers.fields()
    columns: list[LogColumn] = []
    for name, index in named_columns(table).items():
        heading, body = table.headings[index], table.body
        column = LogColumn(index, name, body.columns[index], answers.decimal, unit_text=heading.unit)
        formulas = np.isin(body.rows, body.uncomputed[index]) if index in body.uncomputed else None
        by_cells = partial(_by_computed_cells, formulas=formulas, guess=guess)
        give_meaning(column, _stated(heading), fields, known, by_cells, heading.text)
        if not heading.text and not column.answered and (column.meaning != IGNORE or columns):
            column.meaning = ""
        columns.append(column)
    keep_one_label(columns)
    return columns


def give_meaning(
    column: LogColumn,
    stated: ColumnMeaning,
    fields: dict[str, ColumnMeaning],
    known: Collection[str],
    by_cells: Callable[[LogColumn], str],
    heading: str = "",
) -> None:
    column.meaning, column.unit, column.stated_unit = stated.key, stated.unit, stated.unit
    column.answered = next((text for text in map(spaceless, (column.name, heading)) if text and text in fields), "")
    if column.answered:
        answer = fields[column.answered]
        column.meaning, column.unit, column.unit_answered = answer.key, answer.unit or stated.unit, bool(answer.unit)
    elif stated.key or stated.doubtful:
        return
    elif OTHER + column.name in known:
        column.meaning = CHANNEL
    elif stated.resembles and (by_cells(column) == CHANNEL or not np.isnan(column.numbers.values).all()):
        column.resembles = stated.resembles  # ask now, even if empty: it is never asked later
    else:
        column.meaning = by_cells(column)


def check_answered(answers: LogAnswers, columns: list[LogColumn]) -> None:
    """Refuses an answer that names no column, so that a misspelt heading is not silently ignored."""
    used = {column.answered for column in columns}
    for heading in answers.columns:
        if spaceless(heading) not in used:
            names = list(dict.fromkeys(column.name for column in columns))
            raise Refusal(Message("No column is headed “%(text)s”. There are: %(all)s.", text=heading, all=names))


def _names(headings: list[Heading]) -> list[str]:
    """A different name for each column, and as short as that allows."""
    texts = Counter(heading.text for heading in headings)
    names = [
        shortened(" ".join([*heading.sections, heading.text]))
        if texts[heading.text] > 1 or heading.text.rstrip("#号").isdigit()
        else shortened(heading.text)
        for heading in headings
    ]
    counts = Counter(map(spaceless, names))
    return [
        f"{name} [{heading.letter}]" if name and counts[spaceless(name)] > 1 else name or heading.letter
        for name, heading in zip(names, headings, strict=True)
    ]


def _stated(heading: Heading) -> ColumnMeaning:
    unit = f" ({heading.unit.strip('()[]（）')})" if heading.unit.strip("-") else ""
    if (own_unit := read_heading(heading.text).unit) and own_unit == unit_named(unit.strip(" ()")):
        unit = ""
    whole, own = (read_heading(text + unit) for text in (" ".join([*heading.sections, heading.text]), heading.text))
    if not (whole.key or own.key) and read_heading(heading.text).key == TIME:
        return ColumnMeaning(TIME)  # the unit row gives the date's format
    if whole.key or not own.key:
        lost = channel(read_heading(heading.text).key).quantity and not whole.key  # the unit row has an unknown unit
        return whole._replace(doubtful=whole.doubtful or own.doubtful or bool(lost))
    return own._replace(unit=own.unit or whole.unit)


def _by_computed_cells(column: LogColumn, formulas: np.ndarray | None, guess: bool) -> str:
    """As `_by_cells`, but skips uncomputed formulas, which are text and would make readings look like labels."""
    if formulas is None or not formulas.any():
        return _by_cells(column, guess)
    rest = replace(column, cells=column.cells.take(~formulas))
    return _by_cells(rest, guess) if rest.sample(1) else CHANNEL


def _by_cells(column: LogColumn, guess: bool) -> str:
    sample = column.sample(20)
    if are_times(sample):
        return TIME
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    if column.numbers.unreadable.sum() > len(values) + column.numbers.ambiguous.sum():
        if _OF_TIME.search(caseless(column.name)) and re.search(r"\d\D+\d", sample[0]):
            return TIME  # in an unknown format, which is asked about later
        return OTHER_LABEL if len(column.cells.used(MOST_LABELS + 1)) <= MOST_LABELS else IGNORE
    if not guess or column.numbers.ambiguous.any():
        return CHANNEL
    if not len(values):
        return IGNORE
    if not len(values := values[~np.isnan(live(values))]):
        return CHANNEL
    steps, whole = np.diff(values), bool((values == np.rint(values)).all())
    if whole and 1 < len(np.unique(values)) <= min(MOST_NUMBERED_LABELS, len(values) // 4):
        return OTHER_LABEL
    # A rounded clock repeats values too, but has many more of them than a few rising levels have.
    never_falls = (steps >= 0).all() and np.count_nonzero(steps) >= (1 if whole else MOST_NUMBERED_LABELS)
    counts_up = (steps > 0).all() or (steps < 0).all() or never_falls
    return IGNORE if counts_up and len(values) >= (5 if whole else 12) else CHANNEL


def keep_one_label(columns: list[LogColumn]) -> None:
    labels = sorted((column for column in columns if column.meaning == LABEL), key=lambda column: not column.answered)
    for column in labels[1:]:
        if not column.answered:
            column.meaning = OTHER_LABEL
