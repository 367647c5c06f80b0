"""The questions that a log's cells and columns raise, each with its places and its choices."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from inspections.brakelogs.channels import QUANTITIES, channel
from inspections.brakelogs.reader.answers import FIELD_NAMES, KEEP, OTHERS_NAMES, TAG_ROLES, LogAnswers, field_with_unit
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import CHANNEL, IGNORE, LABEL, SHOE, TAG, UNIT, VALUE
from inspections.tabular.questions import MOST_PLACES, Choice, Obstacles, Place
from inspections.tabular.text import shortened, spaceless
from inspections.tabular.units import UNITS, Unit
from qizhongjixie.messages import Message


@dataclass
class Doubts:
    """Collects a log's questions. `rows` are its row numbers; each method's `cells` masks the cells in doubt."""

    table: Place
    rows: np.ndarray
    obstacles: Obstacles[LogAnswers] = field(default_factory=lambda: Obstacles(LogAnswers))

    def ask_of_file(
        self, answer: str, column: LogColumn, cells: np.ndarray, why: Message, among: Iterable[str] = ()
    ) -> None:
        """Asks about the `LogAnswers` field named `answer`, which applies to the whole file."""
        if cells.any():
            self.obstacles.ask_one_of(answer, _quoting(column, cells, why), *self.places(column, cells), among)

    def ask_to_ignore(self, column: LogColumn, cells: np.ndarray, why: Message) -> None:
        """Reports cells that do not fit the column's meaning, and offers to ignore the column."""
        if cells.any():
            self.ask_meaning(column, _quoting(column, cells, why), cells, among=[IGNORE])

    def ask_meaning(
        self, column: LogColumn, text: Message, cells: np.ndarray | None = None, among: Iterable[str] = FIELD_NAMES
    ) -> None:
        labels = {meaning: FIELD_NAMES[meaning] for meaning in among if _can_hold(column, meaning)}
        self.obstacles.ask_pair("columns", column.name, text, labels, *self.places(column, cells))

    def ask_unit(self, column: LogColumn, cells: np.ndarray, why: Message, among: Iterable[Unit] = ()) -> None:
        if not cells.any() or column.unit_in_doubt:
            return
        column.unit_in_doubt = True
        choices = [
            Choice(
                Message("%(name)s", name=unit.symbol),
                LogAnswers(columns={column.name: field_with_unit(column.key, unit.symbol)}),
            )
            for unit in among or [unit for unit in UNITS if unit.base == channel(column.key).unit]
        ]
        key = f"unit:{spaceless(column.name)}"
        self.obstacles.ask(key, _quoting(column, cells, why), choices, *self.places(column, cells))

    def places(self, column: LogColumn, cells: np.ndarray | None = None) -> tuple[list[Place], int]:
        """The places of the first few `cells`, and their count. Without `cells`, the place of the whole column."""
        place = replace(self.table, column=column.name, letter=column.letter)
        if cells is None:
            return [place], 1
        rows = (self.rows if column.rows is None else column.rows)[cells]
        return [replace(place, row=row) for row in rows[:MOST_PLACES].tolist()], len(rows)

    def check_meanings(self, columns: list[LogColumn]) -> None:
        taken: dict[str, str] = {}
        for column in columns:
            quantity = channel(column.meaning).quantity
            if not column.meaning and column.resembles:
                self.ask_meaning(column, _what_it_holds(column), among=[*column.resembles, CHANNEL, IGNORE])
            elif not column.meaning or not _can_hold(column, column.meaning):
                self.ask_meaning(column, _what_it_holds(column))
            elif quantity and column.unit and column.unit.base != quantity.unit:
                text = Message(
                    "Column “%(column)s” is in %(unit)s, which is no unit of %(name)s.",
                    column=column.name,
                    unit=column.unit.symbol,
                    name=quantity.name,
                )
                fitting = [key for key in FIELD_NAMES if channel(key).unit in {"", column.unit.base}]
                self.ask_meaning(column, text, among=fitting)
            elif (quantity or column.meaning in {LABEL, SHOE, TAG, VALUE, UNIT}) and column.meaning in taken:
                text = Message(
                    "Columns “%(first)s” and “%(second)s” have the same meaning. Number them, or ignore one.",
                    first=taken[column.meaning],
                    second=column.name,
                )
                self.ask_meaning(column, text, among=[key for key in FIELD_NAMES if key not in taken])
            else:
                taken[column.meaning] = column.name

    def check_channels(self, columns: list[LogColumn], known: Collection[str], confirmed: bool) -> None:
        """Asks if no channel is a known one: such a log would be stored, but never diagnosed."""
        channels = [column for column in columns if column.key]
        if not channels and not self.obstacles:
            self.obstacles.object(self.table, Message("No column holds readings."))
        if confirmed or any(not column.meaning or channel(column.key).quantity for column in columns):
            return
        if new := [column.name for column in channels if not column.answered and column.key not in known]:
            text = Message(
                "None of these is a known brake channel: %(names)s. Say which are, or keep them all as other channels.",
                names=new if len(new) <= MOST_PLACES else [*new[:MOST_PLACES], "…"],
            )
            choices = [Choice(OTHERS_NAMES[KEEP], LogAnswers(others=KEEP))]
            choices += [Choice(FIELD_NAMES[key], LogAnswers(columns={new[0]: key})) for key in list(QUANTITIES)[:4]]
            self.obstacles.ask("others", text, choices, [self.table])


def _can_hold(column: LogColumn, meaning: str) -> bool:
    return column.rows is None or meaning in TAG_ROLES or bool(channel(meaning).quantity)


def cell_note(rows: np.ndarray, column: LogColumn, cells: np.ndarray, why: Message) -> Message:
    rows = rows if column.rows is None else column.rows
    first, more = int(cells.argmax()), int(np.count_nonzero(cells)) - 1
    values = {"row": int(rows[first]), "column": column.name, "text": shortened(column.cells[first], 40), "why": why}
    if more:
        return Message("Row %(row)s, column “%(column)s”: “%(text)s” %(why)s (and %(more)s more).", **values, more=more)
    return Message("Row %(row)s, column “%(column)s”: “%(text)s” %(why)s.", **values)


def _quoting(column: LogColumn, cells: np.ndarray, why: Message) -> Message:
    return Message("“%(text)s” %(why)s.", text=shortened(column.cells[int(cells.argmax())], 40), why=why)


def _what_it_holds(column: LogColumn) -> Message:
    if column.rows is not None:
        return Message("What does tag “%(tag)s” measure? Its name alone does not say.", tag=column.name)
    if column.name == column.letter:
        return Message(
            "Column %(column)s has values but no heading. Decimal commas in a comma-separated file do this.",
            column=column.letter,
        )
    return Message("What does column “%(column)s” hold? Its heading alone does not say.", column=column.name)
