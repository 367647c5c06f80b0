"""What is read from one table (a `Part`), before all the tables of a file are put together."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from inspections.language.attributes import State
from inspections.reader.book import Cell
from inspections.reader.executor.details import Details
from inspections.reader.executor.items import Item
from inspections.reader.executor.measurements import Measured
from inspections.reader.executor.statuses import Statuses
from inspections.reader.plan import Cause, Plan, Role, Unread
from inspections.reader.planning.kinds import is_breakdown
from inspections.reader.records import WRITTEN
from inspections.tabular.grid import Column, first_positions

# A state's index here is its *level*. If several cells give one attribute, the highest wins. 0 is "not stated".
STATES = ("", State.NOT_APPLICABLE, State.NOT_TESTED, State.PASS, State.FAIL)
NOT_APPLICABLE, NOT_TESTED, PASS, FAIL, WRITTEN_LEVEL = range(1, 6)
FINDING_STATES = (*map(str, STATES), WRITTEN)
# A ledger was filtered if it has at least 30 inspections and none is clean, where 10 or more should be.
SHORTEST_LEDGER, MISSING_PASSES = 30, 10
NEARLY_ALL = 0.9  # an attribute that fails this often explains why no inspection is clean


@dataclass
class Found:
    """A batch of findings: for each, its row, its index into `FINDING_STATES`, and its four texts."""

    positions: np.ndarray
    states: np.ndarray
    text: Column
    clause: Column
    attribute: Column
    note: Column


@dataclass
class TableResults:
    """`levels` has a row per attribute and a column per inspection; `checklist_of` is -1 or a place in `checklists`.

    By column, `claims` has a claim's code for each row, and `kept` marks the rows whose text became a finding.
    `words` counts the cells of each word and reading. `added` are the cells that the user has called findings.
    """

    levels: np.ndarray
    checklist_of: np.ndarray
    checklists: list[tuple[Item, ...]] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    claims: dict[Role, np.ndarray] = field(default_factory=dict)
    kept: dict[Role, np.ndarray] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    words: Counter[tuple[str, str]] = field(default_factory=Counter)
    added: set[Cell] = field(default_factory=set)
    measurement: tuple[int, str] | None = None  # the first row, and text, whose only result is a measurement
    elsewhere: np.ndarray | None = None  # rows that only point to their findings, as 详见附页 does

    def add_written(self, row: int, text: str, cell: Cell) -> None:
        none = Column.of([""])
        self.found.append(
            Found(np.array([row]), np.array([WRITTEN_LEVEL], np.uint8), Column.of([text]), none, none, none)
        )
        self.added.add(cell)


@dataclass(eq=False)
class Part:
    """All that is read from one table. `inspection_of` maps each row to an inspection, after `assemble`."""

    plan: Plan
    results: TableResults
    statuses: Statuses
    details: Details
    measured: Measured
    inspection_of: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    is_joined: bool = False  # to a list of its inspections, or of their findings

    @cached_property
    def firsts(self) -> np.ndarray:
        """The first row of each of its inspections."""
        return first_positions(self.plan.groups)

    def texts(self, field: str) -> Column:
        return self.statuses.rechecks if field == "reinspection_result" else self.plan.identity.texts[field]

    @property
    def unread(self) -> list[Unread]:
        return self.plan.identity.unread + self.results.unread + self.details.unread + self.measured.unread

    @property
    def lists_only_defects(self) -> bool:
        has_finding = np.zeros(len(self.firsts), bool)
        for found in self.results.found:
            has_finding[self.plan.groups[found.positions]] = True
        is_a_list = not (self.plan.table_kind or self.plan.states_results)
        return is_a_list and bool(has_finding.all()) and not is_breakdown(self.plan).all()

    @property
    def lacks_its_passes(self) -> bool:
        """Whether a ledger of ticks was cut down to the inspections that failed something.

        Where many fail one attribute and few fail two, many would have failed none (Chao's estimate).
        """
        failed = self.results.levels >= FAIL
        none, one, two = np.bincount(failed.sum(axis=0), minlength=3)[:3].tolist()
        if self.plan.table_kind or none or len(self.firsts) < SHORTEST_LEDGER or failed.mean(axis=1).max() > NEARLY_ALL:
            return False
        return one * (one - 1) / (2 * (two + 1)) >= MISSING_PASSES

    def leave_unread(self, roles: Iterable[Role]) -> None:
        self.results.unread += [Unread(Cause.ROLE, each.column, each.column.cells.filled) for each in roles]
