"""`Auditor`: the records under audit, and the helpers with which the checks ask about cells."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from inspections.language.attributes import State
from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.possible_defects import Suspects
from inspections.reader.audit.recorded_defects import RecordedDefects
from inspections.reader.book import Cell
from inspections.reader.context import Context
from inspections.reader.executor.applying import Outcome
from inspections.reader.executor.parts import Part
from inspections.reader.fields import CELL_NAMES, FIELD_NAMES
from inspections.reader.records import WRITTEN
from inspections.reader.region import Region, RegionColumn
from inspections.tabular.questions import MOST_PLACES, Choice, Obstacles, Place
from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message

_ROW_CHOICES = {"skip_rows": Message("Leave this row out"), "read_rows": Message("Import this row")}


class Auditor:
    def __init__(self, outcome: Outcome, context: Context, obstacles: Obstacles[SheetAnswers]) -> None:
        self.outcome, self.context, self.book = outcome, context, context.book
        self.vocabulary = context.vocabulary
        self.obstacles = obstacles
        self.suspects, self.evidence = Suspects(self.vocabulary), RecordedDefects(outcome.records, self.vocabulary)

    @cached_property
    def defects(self) -> np.ndarray:
        """For each inspection, how many of its cells report a defect."""
        findings = self.outcome.records.findings
        owners = findings["inspection"].to_numpy()[findings["state"].isin([WRITTEN, State.FAIL.value])]
        return np.bincount(owners, minlength=len(self.outcome.records.inspections))

    def went_badly(self, inspections: Iterable[int]) -> bool:
        """Whether any of these inspections has a defect, or a verdict other than a pass."""
        verdicts = self.outcome.records.inspections["verdict"]
        return any(self.defects[each] or self.vocabulary.gravity(verdicts.iat[each]) > 0 for each in inspections)

    def place(self, region: Region, column: RegionColumn, row: int | np.integer) -> Place:
        cell = column.cell(row)
        line, index = cell or (int(region.lines[row]), None)
        return self.book.place(line, index, "" if column.key.startswith("(") else column.key)

    def places(self, part: Part, column: RegionColumn, rows: np.ndarray) -> list[Place]:
        first = np.flatnonzero(rows)[: 50 * MOST_PLACES if column.is_label else MOST_PLACES]
        return list(dict.fromkeys(self.place(part.plan.region, column, row) for row in first))[:MOST_PLACES]

    def heading_place(self, region: Region, column: RegionColumn) -> Place:
        if column.is_label or region.header_line < 0 or not (cell := column.cell(0)):
            return self.place(region, column, int(column.cells.filled.argmax()))
        return self.book.place(region.header_line, cell.column, column.key)

    def object_to_row(self, place: Place, line: int, text: Message) -> None:
        self.obstacles.object(place, text, SheetAnswers(skip_rows=[self.book.row_name(line)]))

    def ask_column(
        self, column: RegionColumn, text: Message, fields: Iterable[str], places: list[Place], count: int = 1
    ) -> None:
        self.obstacles.ask_pair(
            "columns", column.key, text, {name: FIELD_NAMES[name] for name in fields}, places, count
        )

    def ask_cell(self, cell: Cell, text: Message, meanings: Iterable[str]) -> None:
        labels = {meaning: CELL_NAMES[meaning] for meaning in meanings}
        self.obstacles.ask_pair("cells", self.book.cell_name(cell), text, labels, [self.book.place(*cell)])

    def ask_rows(self, key: str, lines: list[int], text: Message, answers: Iterable[str] = _ROW_CHOICES) -> None:
        """Asks one question about all these rows."""
        names = list(map(self.book.row_name, lines[:200]))
        choices = [Choice(_ROW_CHOICES[answer], SheetAnswers.from_json({answer: names})) for answer in answers]
        places = list(map(self.book.place, lines[:MOST_PLACES]))
        self.obstacles.ask(f"{key}:{spaceless(names[0])}", text, choices, places, len(lines))
