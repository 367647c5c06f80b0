"""What was understood of a file, to show before anything is stored. Bounded in size, and storable as JSON."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Self, get_args, get_origin, get_type_hints

from inspections.sheets.answers import Answers
from inspections.sheets.fields import FIELD_NAMES, LAYOUT_NAMES, WORD_NAMES, Layout
from inspections.sheets.vocabulary import CRANE_LABEL, DATE_LABEL, ITEM_HEADING, OWNER_LABEL, RESULT_HEADING
from qizhongjixie.messages import Message

MOST_TABLES = 30
MOST_WORDS = 60
MOST_QUESTIONS = 60
MOST_PROBLEMS = 100
MOST_SKIPPED = 200
MOST_NOTES = 40
MOST_PLACES = 5
SAMPLES = 4

_SUPPLIED_HEADINGS = {
    ITEM_HEADING: Message("(Item)"),
    RESULT_HEADING: Message("(Item result)"),
    CRANE_LABEL: Message("(Crane No)"),
    OWNER_LABEL: Message("(Owner)"),
    DATE_LABEL: Message("(Inspection date)"),
}


@dataclass(frozen=True)
class Place:
    """`row` is 0 and `column` (a heading) is "" where they do not apply."""

    file: str
    sheet: str = ""
    row: int = 0
    column: str = ""

    @property
    def message(self) -> Message:
        parts: list[Any] = [self.file]
        if self.sheet:
            parts.append(Message('sheet "%(sheet)s"', sheet=self.sheet))
        if self.row:
            parts.append(Message("row %(row)s", row=self.row))
        if self.column:
            parts.append(Message('column "%(column)s"', column=_SUPPLIED_HEADINGS.get(self.column, self.column)))
        return Message("%(parts)s", parts=parts)


@dataclass
class ColumnPreview:
    """`key` names it in `Answers.columns`. `letter` is "" for a label of a form, and `field` "" while in question."""

    key: str
    letter: str
    heading: str
    section: str
    field: str
    samples: list[str]

    @property
    def supplied_heading(self) -> Message | None:
        """A heading that the sheet does not have is shown in the reader's language."""
        return _SUPPLIED_HEADINGS.get(self.heading)

    @property
    def meaning(self) -> Message | None:
        return FIELD_NAMES.get(self.field)


@dataclass
class WordPreview:
    """`word` is also its key in `Answers.words`. `reading` is a key of `WORD_NAMES`, or "" while in question."""

    word: str
    reading: str
    count: int

    @property
    def meaning(self) -> Message | None:
        return WORD_NAMES.get(self.reading)


@dataclass
class TablePreview:
    """One sheet's table, or all the forms that have the same headings (`sheets` of them).

    `place` names it in `Answers.sheets` and before a row; `signature` is the key under which answers are remembered.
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

    @property
    def layout_name(self) -> Message:
        return LAYOUT_NAMES[Layout(self.layout)]


@dataclass
class Choice:
    label: Message
    answers: Answers


@dataclass
class Question:
    """`key` stays the same from one reading to the next. `count` cells or rows raise it, the first at `places`."""

    key: str
    text: Message
    choices: list[Choice]
    places: list[Place]
    count: int = 1


@dataclass
class Problem:
    """Blocks the import until the file is mended, or `remedy` (if not empty) is accepted."""

    place: Place
    text: Message
    remedy: Answers = field(default_factory=Answers)


@dataclass
class SkippedRow:
    """A row that is not imported, or a whole sheet or file if `place.row` is 0."""

    place: Place
    reason: Message
    text: str = ""


@dataclass
class Preview:
    """Each list holds only its first entries; the counts are whole."""

    tables: list[TablePreview] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    table_count: int = 0
    problem_count: int = 0
    skipped_count: int = 0
    inspections: int = 0
    lists_only_defects: bool = False

    @property
    def ready(self) -> bool:
        return not self.questions and not self.problems

    def to_json(self) -> dict[str, Any]:
        return {each.name: _stored(getattr(self, each.name)) for each in fields(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return _loaded(cls, stored)


def _stored(value: Any) -> Any:
    if isinstance(value, Message | Answers):
        return value.to_json()
    if is_dataclass(value):
        return {each.name: _stored(getattr(value, each.name)) for each in fields(value)}
    return list(map(_stored, value)) if isinstance(value, list) else value


def _loaded(kind: Any, stored: Any) -> Any:
    if kind in (Message, Answers):
        return kind.from_json(stored)
    if get_origin(kind) is list:
        return [_loaded(get_args(kind)[0], part) for part in stored]
    if isinstance(stored, dict):
        return kind(**{name: _loaded(hint, stored[name]) for name, hint in get_type_hints(kind).items()})
    return stored
