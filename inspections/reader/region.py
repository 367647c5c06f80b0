"""What a layout proposes: regions (tables whose cells keep their addresses in the sheet), and rows to set aside."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from inspections.reader.book import NO_LINE, Addresses, Cell
from inspections.tabular.grid import Column, positions_of
from inspections.tabular.tables import Heading
from inspections.tabular.text import shortened, spaceless
from qizhongjixie.messages import Message


@dataclass(frozen=True)
class RegionColumn:
    """A column of a table, or a label (which has no letter) with its value in each row of its form.

    `addresses` has an entry for each sheet column that it is made from: three for ticks under Pass, Fail and N/A.
    `key` is its name in answers and messages.
    """

    heading: Heading
    cells: Column
    addresses: tuple[Addresses, ...] = ()
    key: str = ""

    @property
    def is_label(self) -> bool:
        return not self.heading.letter

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(self, cells=self.cells.take(rows), addresses=tuple(each.take(rows) for each in self.addresses))

    def cell(self, row: int | np.integer) -> Cell | None:
        cells = (each.cell(row) for each in self.addresses)
        return next((cell for cell in cells if cell.line != NO_LINE), None)

    @classmethod
    def joined(cls, parts: Sequence["RegionColumn"]) -> Self:
        """Stacks the columns, under the first one's heading."""
        nowhere = [Addresses(np.full(len(part.cells), NO_LINE), 0) for part in parts]
        addresses = tuple(
            Addresses.joined(
                [
                    part.addresses[at] if at < len(part.addresses) else none
                    for part, none in zip(parts, nowhere, strict=True)
                ]
            )
            for at in range(max(len(part.addresses) for part in parts))
        )
        return cls(parts[0].heading, Column.joined([part.cells for part in parts]), addresses)


class Aside(NamedTuple):
    """Lines that give no record, from `first_column` on. `claim` says what they are; the preview shows `reason`.

    On a sheet of forms, `forms` has the form that each line is part of.
    """

    lines: np.ndarray
    claim: str
    reason: Message | None = None
    forms: np.ndarray | None = None
    first_column: int = 0


class SideLabel(NamedTuple):
    """A label such as 检验员：张三 that may be kept for grouping. `line` and `column` locate its value."""

    form: int
    text: str
    value: str
    line: int
    column: int


class Flaw(NamedTuple):
    """A fault in the sheet that no plan can read past. If `is_row`, skipping that line cures it."""

    line: int
    text: Message
    is_row: bool = True


@dataclass(frozen=True)
class Region:
    """One table, or the tables of many forms. For each row, `lines` has its line and `form_of` its form's key.

    `legend` is what the sheet says that its marks mean, and `period` the year, and month, that its title gives.
    `title` is the title, or the name of the sheet or file, that speaks of a kind of record; `titles` are all three.
    """

    columns: list[RegionColumn]
    lines: np.ndarray
    form_of: np.ndarray
    header_line: int
    is_form: bool = False
    has_merges: bool = False
    delimited: bool = False
    hidden: bool = False
    legend: dict[str, str] = field(default_factory=dict)
    period: tuple[int, ...] = ()
    title: str = ""
    titles: tuple[str, ...] = ()
    side_labels: tuple[SideLabel, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def signature(self) -> str:
        headings = sorted({spaceless(column.heading.text) for column in self.columns} - {""})
        return hashlib.sha256("\n".join(headings).encode()).hexdigest()[:32]

    @property
    def first_line(self) -> int:
        return int(self.lines[0]) if len(self) else self.header_line

    def row_text(self, row: int) -> str:
        return "  ".join(filter(None, (column.cells[row] for column in self.columns if not column.is_label)))

    def keep(self, mask: np.ndarray) -> Self:
        at = positions_of(mask)
        columns = [column.take(at) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[at], form_of=self.form_of[at])

    def aside(self, mask: np.ndarray, claim: str, reason: Message | None) -> Aside:
        return Aside(self.lines[mask], claim, reason, self.form_of[mask] if self.is_form else None)

    def with_keys(self) -> Self:
        """Gives each column its key: the heading, with the column's letter added if two headings are the same."""
        uses = Counter(spaceless(column.heading.text) for column in self.columns)
        columns = []
        for column in self.columns:
            text = shortened(column.heading.text, 200)
            alone = text and (column.is_label or uses[spaceless(column.heading.text)] == 1)
            key = text if alone else f"{text} [{column.heading.letter}]".lstrip()
            columns.append(replace(column, key=key, cells=column.cells.compact()))
        return replace(self, columns=columns)

    @classmethod
    def joined(cls, regions: Sequence["Region"]) -> "Region":
        """Forms one after another. Their columns are matched by heading, and are empty where a form lacks one."""
        if len(regions) == 1:
            return regions[0]
        by_name = [_by_name(region) for region in regions]
        columns = [
            RegionColumn.joined(
                [
                    named.get(name) or RegionColumn(column.heading, Column.repeated("", len(region)))
                    for region, named in zip(regions, by_name, strict=True)
                ]
            )
            for name, column in {name: column for named in by_name for name, column in named.items()}.items()
        ]
        return replace(
            regions[0],
            columns=columns,
            lines=np.concatenate([region.lines for region in regions]),
            form_of=np.concatenate([region.form_of for region in regions]),
            has_merges=any(region.has_merges for region in regions),
            side_labels=tuple(label for region in regions for label in region.side_labels),
        )


@dataclass
class Proposal:
    """One way to lay out the book's `sheets`."""

    sheets: list[int]
    regions: list[Region] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)

    def extend(self, other: "Proposal") -> None:
        self.regions += other.regions
        self.asides += other.asides
        self.flaws += other.flaws


def with_text(cells: Column, rows: np.ndarray, text: str) -> Column:
    changed = Column.of([*cells.texts, text], np.where(rows, len(cells.texts), cells.codes.astype(np.int32)))
    return replace(changed, stored_as_numbers=cells.stored_as_numbers)


def _by_name(region: Region) -> dict[tuple[bool, str, int], RegionColumn]:
    seen: Counter[tuple[bool, str]] = Counter()
    named = {}
    for column in region.columns:
        name = column.is_label, spaceless(column.heading.text)
        named[*name, seen[name]] = column
        seen[name] += 1
    return named
