"""A plan says how one table is read. `planning` makes it, `executor` applies it, and `audit` checks the result."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.patterns import CRANE_NUMBER
from inspections.language.record_kinds import RecordKind
from inspections.reader.answers import SheetAnswers
from inspections.reader.fields import NAMING_FIELDS, Layout
from inspections.reader.planning.column_contents import ColumnContents
from inspections.reader.planning.legend import Legend
from inspections.reader.records import DATE_FIELDS, TEXT_FIELDS
from inspections.reader.region import Aside, Region, RegionColumn
from inspections.tabular.answers import DateOrder
from inspections.tabular.grid import Column
from inspections.tabular.text import caseless
from qizhongjixie.messages import Message

IDENTITY_FIELDS = (*TEXT_FIELDS, *DATE_FIELDS)
RESULT_FIELDS = ("item", *ATTRIBUTES)
ITEM_FIELDS = ("item_name", "section", "clause")
# A role's rank says how sure it is (lower is surer): answered now, answered earlier, or guessed (0 and up).
ANSWERED, REMEMBERED = -2, -1


class ColumnDoubt(NamedTuple):
    question: Message
    offered: tuple[str, ...]


class Cause(Enum):
    ROLE = auto()
    WORD = auto()
    AMBIGUOUS_DATE = auto()
    NO_DATE = auto()
    FUTURE_DATE = auto()
    BEFORE_MADE = auto()
    DAMAGED_CODE = auto()
    SEVERAL_CRANES = auto()
    TOO_LONG = auto()
    CLAUSE = auto()
    CLAUSE_HEADING = auto()
    NO_ITEM = auto()
    RESULT_AS_ITEM = auto()
    NO_DESCRIPTION = auto()
    NO_TIME = auto()
    END_BEFORE_START = auto()
    OVERSTATED_STOP = auto()
    LONG_NIGHT = auto()
    NO_DURATION = auto()
    NO_COST = auto()
    NO_VALUE = auto()
    NO_UNIT = auto()


class Unread(NamedTuple):
    """The cells of a column, in the rows that `rows` marks, that the plan cannot read. They get no claim."""

    cause: Cause
    column: RegionColumn
    rows: np.ndarray
    detail: str = ""


@dataclass(eq=False)
class Role:
    """What one column holds. `field` is "" while it is in `doubt`; during planning it may be any heading meaning."""

    column: RegionColumn
    contents: ColumnContents
    field: str
    rank: int = 0
    attribute: str = ""  # named by the section heading above the column
    doubt: ColumnDoubt | None = None

    @property
    def heading(self) -> str:
        return self.column.heading.text

    @property
    def is_guess(self) -> bool:
        return self.rank >= 0


@dataclass
class Identity:
    """Each row's cleaned report, crane and dates (datetime64[D]). `undated` marks unreadable inspection dates."""

    texts: dict[str, Column]
    dates: dict[str, np.ndarray]
    undated: np.ndarray
    to_skip: np.ndarray  # rows with a bad date that the user said to leave out
    unread: list[Unread] = field(default_factory=list)

    @property
    def named(self) -> np.ndarray:
        """The rows that have a report number or a crane."""
        return np.any([self.texts[field].filled for field in NAMING_FIELDS], axis=0)


@dataclass(eq=False)
class Plan:
    """How to read one region. `groups` numbers each row's inspection from 0. `notes` are (line, message) pairs."""

    region: Region
    roles: list[Role]
    lists_items: bool = False  # some column names an item in each row, whether or not it is used
    memory: SheetAnswers = field(default_factory=SheetAnswers)  # what the sender said of an earlier table like it
    asides: list[Aside] = field(default_factory=list)
    notes: list[tuple[int, Message]] = field(default_factory=list)
    identity: Identity = field(default_factory=lambda: Identity({}, {}, np.zeros(0, bool), np.zeros(0, bool)))
    legend: Legend | None = None
    layout: Layout = Layout.INSPECTIONS
    groups: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    kinds: Column = field(default_factory=lambda: Column.of([]))  # each row's kind of record, or "" if none is stated
    kind_words: dict[str, str] = field(default_factory=dict)  # unknown cells and titles, with the user's kind or ""
    voided: "Plan | None" = None  # for the rows that are marked as cancelled
    table_kind: RecordKind | None = None  # None for a table of inspections
    is_kind_open: bool = False  # read as a breakdown log until the user says what it is
    date_order: DateOrder | None = None
    # These claim no cells, so the audit still searches their text for defects.
    side_labels: list[Role] = field(default_factory=list)

    def of(self, *fields: str) -> list[Role]:
        return [each for each in self.roles if each.field in fields]

    def guessed(self, *fields: str) -> list[Role]:
        return [each for each in self.of(*fields) if each.is_guess]

    def cells(self, *fields: str) -> list[Column]:
        return [each.column.cells for each in self.of(*fields)]

    def one(self, field: str) -> RegionColumn | None:
        return next((each.column for each in self.of(field)), None)

    @property
    def states_results(self) -> bool:
        """Whether cells say what passed, and not only what did not."""
        return bool(self.of(*RESULT_FIELDS, "result"))

    @property
    def has_results(self) -> bool:
        return not self.table_kind and (self.states_results or bool(self.of("finding", "defects")))

    @property
    def local_numbers(self) -> list[Role]:
        """The columns of numbers such as 1#, which stand for the equipment code while no owner is known."""
        guessed = self.guessed("equipment_code")
        return [
            each for each in guessed if heading_meaning(each.heading).name == "crane" and each.contents.local_numbers
        ]

    @property
    def is_transposed(self) -> bool:
        """Items run down the side, no row names an inspection, and several columns hold results."""
        names_rows = any(not each.column.is_label for each in self.of(*NAMING_FIELDS, "date"))
        cranes = [each for each in self.of("") if CRANE_NUMBER.fullmatch(caseless(each.heading))]
        return self.lists_items and not names_rows and len(self.guessed("item") + cranes) > 1

    def set_aside(self, rows: np.ndarray, claim: str, reason: Message | None) -> None:
        if rows.any():
            self.asides.append(self.region.aside(rows, claim, reason))

    def note(self, line: int, text: Message) -> None:
        """Adds a note, unless it is there already: a plan may be applied several times."""
        if (line, text) not in self.notes:
            self.notes.append((line, text))

    def keep(self, rows: np.ndarray) -> None:
        self.region = self.region.keep(rows)
        for each, column in zip(self.roles, self.region.columns, strict=True):
            each.column = column

    def only(self, rows: np.ndarray) -> "Plan":
        plan = Plan(self.region, [replace(each) for each in self.roles], self.lists_items, table_kind=self.table_kind)
        plan.memory = self.memory
        plan.keep(rows)
        return plan

    def change(self, each: Role, cells: Column) -> None:
        each.column = replace(each.column, cells=cells)
        self.region = replace(self.region, columns=[other.column for other in self.roles])

    def add(self, role: Role) -> None:
        self.roles.append(role)
        self.region = replace(self.region, columns=[*self.region.columns, role.column])
