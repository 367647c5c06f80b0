"""What was understood of a file, to show before anything is stored. Bounded in size, and storable as JSON."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from inspections.language.headings.patterns import (
    CRANE_LABEL,
    DATE_LABEL,
    ITEM_HEADING,
    LOCATION_LABEL,
    MEASURED_ON_LABEL,
    OWNER_LABEL,
    RESULT_HEADING,
    START_LABEL,
    VALUE_HEADING,
)
from inspections.language.record_kinds import RECORD_KIND_NAMES
from inspections.reader.answers import SheetAnswers
from inspections.reader.fields import FIELD_NAMES, LAYOUT_NAMES, WORD_NAMES, Layout
from inspections.tabular.questions import Obstacles, Place, Problem, Question
from qizhongjixie.messages import Message
from qizhongjixie.storable import from_json, to_json

MOST_TABLES = 30
MOST_WORDS = 60
MOST_SKIPPED = 200
MOST_NOTES = 40
SAMPLES = 4

_SUPPLIED_HEADINGS = {
    ITEM_HEADING: Message("(Item)"),
    RESULT_HEADING: Message("(Item result)"),
    CRANE_LABEL: Message("(Crane No)"),
    OWNER_LABEL: Message("(Owner)"),
    DATE_LABEL: Message("(Inspection date)"),
    MEASURED_ON_LABEL: Message("(Measurement date)"),
    VALUE_HEADING: Message("(Measured value)"),
    START_LABEL: Message("(Start time)"),
    LOCATION_LABEL: Message("(Location)"),
}


@dataclass
class ColumnPreview:
    """`key` names it in `SheetAnswers.columns`. `letter` is "" for a form's label, and `field` "" while in question."""

    key: str
    letter: str
    heading: str
    section: str
    field: str
    samples: list[str]

    @property
    def supplied_heading(self) -> Message | None:
        """The translated name of a heading that the reader supplied because the sheet has none, or None."""
        return _SUPPLIED_HEADINGS.get(self.heading)

    @property
    def meaning(self) -> Message | None:
        return FIELD_NAMES.get(self.field)


@dataclass
class WordPreview:
    """`word` is also its key in `SheetAnswers.words`. `reading` is a key of `WORD_NAMES`, or "" while in question."""

    word: str
    reading: str
    count: int

    @property
    def meaning(self) -> Message | None:
        return WORD_NAMES.get(self.reading)


@dataclass
class TablePreview:
    """One sheet's table, or all the forms that have the same headings (`sheets` of them).

    `place` names it in `SheetAnswers.sheets` and before a row; answers are remembered under `signature`.
    """

    file: str
    sheet: str
    place: str
    signature: str
    header_row: int
    rows: int
    sheets: int = 1
    layout: str = Layout.INSPECTIONS.value
    inspections: int = 0
    remembered: bool = False
    columns: list[ColumnPreview] = field(default_factory=list)
    words: list[WordPreview] = field(default_factory=list)
    table_kind: str = ""  # a key of `RECORD_KIND_NAMES`, or "" for a table of inspections

    @property
    def layout_name(self) -> Message:
        return RECORD_KIND_NAMES.get(self.table_kind) or LAYOUT_NAMES[self.layout]


@dataclass
class SkippedRow:
    """A row that is not imported, or a whole sheet or file if `place.row` is 0."""

    place: Place
    reason: Message
    text: str = ""


@dataclass
class Preview:
    """The preview of one file. Each list is cut to its first entries, but the counts cover everything.

    `encodings` are those in which text files were read, and `hidden_rows` counts the imported rows that are hidden.
    `kept_columns` are the headings of those that are kept to group by.
    """

    obstacles: Obstacles[SheetAnswers] = field(default_factory=lambda: Obstacles(SheetAnswers))
    tables: list[TablePreview] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    encodings: list[str] = field(default_factory=list)
    record_kinds: list[str] = field(default_factory=list)
    kept_columns: list[str] = field(default_factory=list)
    table_count: int = 0
    skipped_count: int = 0
    hidden_rows: int = 0
    inspections: int = 0
    lists_only_defects: bool = False

    @property
    def questions(self) -> list[Question[SheetAnswers]]:
        return self.obstacles.questions

    @property
    def problems(self) -> list[Problem[SheetAnswers]]:
        return self.obstacles.problems

    @property
    def problem_count(self) -> int:
        return self.obstacles.problem_count

    @property
    def ready(self) -> bool:
        return not self.obstacles

    def skip(self, row: SkippedRow) -> None:
        self.skipped_count += 1
        if len(self.skipped) < (MOST_SKIPPED if row.place.row else 2 * MOST_SKIPPED):
            self.skipped.append(row)

    def to_json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "obstacles"}
        return to_json(own) | self.obstacles.to_json()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(from_json(cls, stored), obstacles=Obstacles.from_json(SheetAnswers, stored))
