"""Groups a sheet's labels into forms, and reads a form's table of items where it has no header."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile, zip_longest
from typing import NamedTuple

import numpy as np

from inspections.language.headings.meanings import attribute_named, heading_meaning
from inspections.language.headings.patterns import ITEM_HEADING, RESULT_HEADING
from inspections.language.vocabulary import Vocabulary
from inspections.reader.book import Sheet
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.layouts.labels import Label
from inspections.reader.layouts.outline import Outline
from inspections.reader.region import RegionColumn
from inspections.tabular.grid import Column, Grid
from inspections.tabular.limits import MOST_COLUMNS
from inspections.tabular.tables import Heading
from inspections.tabular.text import alphanumeric

_NAMING = frozenset({*NAMING_FIELDS, "crane", "date"})
_IDENTIFYING = _NAMING | {"owner", "id"}


@dataclass
class Form:
    """One form: the row where it starts, and its labels keyed by their `alphanumeric` text."""

    start: int
    labels: dict[str, Label] = field(default_factory=dict)

    def add(self, label: Label) -> None:
        name = alphanumeric(label.text)
        known = self.labels.get(name)
        if known and known.meaning.name == "finding" and label.value not in known.value:
            self.labels[name] = known._replace(
                value=f"{known.value}\n{label.value}".strip(), cells=known.cells + label.cells
            )
        elif not known or not known.value:
            self.labels[name] = label
        elif label.value and label.meaning.name in ("verdict", "outcome"):  # so that a difference is asked about
            self.labels.setdefault(f"{name}2", label._replace(text=f"{label.text} (2)"))

    def is_ended_by(self, label: Label, passed_rows: bool) -> bool:
        """Whether a repeated label starts a new page: after other rows, as the first label, or with a new name."""
        known = self.labels.get(alphanumeric(label.text))
        is_first = known is next(iter(self.labels.values()), None)
        if not known or (_is_signature(label) and not (is_first and label.value)):
            return False
        renames = label.meaning.name in _NAMING and known.value not in ("", label.value)
        return passed_rows or renames or is_first

    def differs_from(self, other: "Form") -> bool:
        shared = [(label, other.labels[name]) for name, label in self.labels.items() if name in other.labels]
        return any(one.value and two.value and one.value != two.value for one, two in shared if _identifies(one))


class Forms:
    """The forms on a sheet: always at least one, even with no labels. `starts` are row numbers."""

    def __init__(self, sheet: Sheet, outline: Outline) -> None:
        self.sheet = sheet
        self._forms = _forms_in(sheet.grid, outline)
        self.starts = [form.start for form in self._forms]

    @property
    def label_count(self) -> int:
        return len(self._forms[0].labels)

    @property
    def first_rows(self) -> np.ndarray:
        return np.array([min(label.row for label in form.labels.values()) for form in self._forms])

    def add_others(self, labels: Iterable[Label]) -> None:
        """Adds labels that did not help to separate the forms, except those whose cell is read already."""
        for label in labels:
            form = self._forms[int(self._form_of(np.array([label.row]))[0])]
            is_read = any(
                label.cells[0] in known.cells and label.value in known.value for known in form.labels.values()
            )
            if not is_read:
                form.labels.setdefault(alphanumeric(label.text), label)

    def keys_at(self, rows: np.ndarray) -> np.ndarray:
        """For each row, a key of its form that no other form in the book has."""
        column = self.sheet.moved[2] if self.sheet.moved else 0
        return (self.sheet.lines_of(self.starts).astype(np.int64) * MOST_COLUMNS + column)[self._form_of(rows)]

    def keys_of_labels(self, names: list[str], rows: np.ndarray) -> np.ndarray:
        """As `keys_at`, but a label that comes before the first form is taken to come before its form everywhere."""
        if len(self._forms) > 1:
            firsts = self.first_rows
            leading = {name for name, row in zip(names, rows.tolist(), strict=True) if row < firsts[0]}
            following = firsts[np.searchsorted(firsts, rows).clip(max=len(firsts) - 1)]
            rows = np.where([name in leading for name in names], following, rows)
        return self.keys_at(rows)

    def columns(self, rows: np.ndarray) -> list[RegionColumn]:
        """Each label as a column, with its value in every row of its form."""
        columns, form_of = [], self._form_of(rows)
        for name, first in {name: label for form in self._forms for name, label in form.labels.items()}.items():
            labels = [form.labels.get(name, first._replace(value="", cells=())) for form in self._forms]
            if any(label.value for label in labels) or first.meaning.name == "finding":
                places = zip_longest(*(label.cells for label in labels), fillvalue=(0, 0))
                addresses = tuple(self.sheet.addresses(*np.array(cells).T).take(form_of) for cells in places)
                cells = Column.of([label.value for label in labels], form_of)
                columns.append(RegionColumn(Heading("", first.text), cells, addresses))
        return columns

    def _form_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts[1:], rows, "right")


class _Text(NamedTuple):
    text: str
    column: int


def _forms_in(grid: Grid, outline: Outline) -> list[Form]:
    """Splits the labels into forms. A repeated label starts a page; a page about another inspection, a form."""
    pages = [Form(0)]
    passed_rows, previous = False, -1
    for position, labels in sorted(outline.labels.items()):
        passed_rows |= position > previous + 1 and bool(pages[-1].labels)
        previous = position
        if any(pages[-1].is_ended_by(label, passed_rows) for label in labels):
            pages.append(Form(int(grid.rows[position])))
            passed_rows = False
        for label in labels:
            pages[-1].add(label)
    forms = pages[:1]
    for page in pages[1:]:
        if page.differs_from(forms[-1]):
            forms.append(page)
        else:
            for label in page.labels.values():
                forms[-1].add(label)
    return forms


def names_two_inspections(row: list[Label]) -> bool:
    named = {
        (alphanumeric(label.text), label.value)
        for label in row
        if label.value and label.meaning.name in _NAMING and not _is_signature(label)
    }
    return len(named) > len(dict(named))


def columns_without_header(
    sheet: Sheet, positions: np.ndarray, vocabulary: Vocabulary
) -> tuple[list[RegionColumn], np.ndarray]:
    """Reads item-result pairs, any number to a row, as two columns. Also returns each pair's row number."""
    grid = sheet.grid.take(positions)
    by_row = _pairs_by_row(grid, vocabulary)
    rows = np.repeat(grid.rows, list(map(len, by_row)))
    columns = []
    for side, heading in enumerate((Heading("A", ITEM_HEADING), Heading("B", RESULT_HEADING))):
        cells = [pair[side] for pairs in by_row for pair in pairs]
        numbers = np.where([bool(cell.text) for cell in cells], rows, 0)
        addresses = sheet.addresses(numbers, np.array([cell.column for cell in cells], int))
        columns.append(RegionColumn(heading, Column.of([cell.text for cell in cells]), (addresses,)))
    return columns, rows


def _pairs_by_row(grid: Grid, vocabulary: Vocabulary) -> list[list[tuple[_Text, _Text]]]:
    """Each row's item-result pairs. Within such a list, an unknown word counts as a result, to be asked about."""
    rows = [_cells(grid.row(position)) for position in range(len(grid))]
    found = [_pairs(row, vocabulary) for row in rows]
    lists = ((np.diff(grid.rows, prepend=0) > 1) | (np.array(list(map(len, rows))) != 2)).cumsum()
    with_results = {number for number, row, pairs in zip(lists, rows, found, strict=True) if pairs and len(row) == 2}
    found = [
        [(row[0], row[1])] if not pairs and number in with_results and _may_be_item(row) else pairs
        for number, row, pairs in zip(lists, rows, found, strict=True)
    ]
    # A name alone, with results on the next line, is a section or an item that was not tested.
    for at in reversed(range(len(rows) - 1)):
        is_inside = (at and found[at - 1]) or attribute_named(rows[at][0].text if rows[at] else "")
        if len(rows[at]) == 1 and found[at + 1] and is_inside and grid.rows[at] + 1 == grid.rows[at + 1]:
            found[at] = [(rows[at][0], _Text("", 0))]
    return found


def _may_be_item(row: list[_Text]) -> bool:
    return len(row) == 2 and not heading_meaning(row[0].text).name


def _cells(row: list[str]) -> list[_Text]:
    """A row's filled cells, without its serial number. A lone cell is split at its colon."""
    cells = list(dropwhile(lambda cell: cell.text.isdigit(), (_Text(text, at) for at, text in enumerate(row) if text)))
    if len(cells) == 1:
        cells = [_Text(part.strip(), cells[0].column) for part in cells[0].text.replace("：", ":").split(":", 1)]
    return [cell for cell in cells if cell.text]


def _pairs(cells: list[_Text], vocabulary: Vocabulary) -> list[tuple[_Text, _Text]]:
    """Pairs each result with the name before it. A result that follows a result gets no name."""
    pairs: list[tuple[_Text, _Text]] = []
    name = nothing = _Text("", 0)
    for cell in cells:
        if (vocabulary.is_state(cell.text) and (name.text or pairs)) or (
            attribute_named(name.text) and cell == cells[-1]
        ):
            pairs.append((name, cell))
            name = nothing
        elif not cell.text.isdigit():
            name = cell
    return pairs


def _identifies(label: Label) -> bool:
    return label.meaning.name in _IDENTIFYING and not _is_signature(label)


def _is_signature(label: Label) -> bool:
    """Whether this is a bare 日期, which dates a signature and not the inspection."""
    return label.meaning.name == "date" and label.meaning.rank > 0
