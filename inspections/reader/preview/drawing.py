"""Chooses the rows of each sheet that the preview draws, and marks what each cell was read as."""

from collections import defaultdict

import numpy as np

from inspections.language.headings.groupings import usual_grouping
from inspections.language.headings.meanings import heading_meaning
from inspections.reader.answers import SheetAnswers
from inspections.reader.book import NO_LINE, Book, Cell
from inspections.reader.claims import CONTESTED, UNCLAIMED
from inspections.reader.executor.applying import Outcome, label_cells
from inspections.reader.executor.claims import CODES, NAMES
from inspections.reader.fields import KEPT_FIELDS
from inspections.reader.layouts.labels import LABEL_MEANINGS
from inspections.reader.plan import Role
from inspections.reader.planning.kept_columns import shown_field
from inspections.reader.preview.drawn_sheet import DrawnColumn, DrawnRow, DrawnSheet
from inspections.reader.preview.summary import MOST_TABLES
from inspections.tabular.questions import Obstacles
from inspections.tabular.text import column_letter, shortened

FEWEST_ROWS = 12
LONGEST_TEXT = 300


def draw(
    outcome: Outcome, obstacles: Obstacles[SheetAnswers], most_cells: int, start: tuple[str, int] | None
) -> list[DrawnSheet]:
    drawing = _Drawing(outcome, obstacles)
    book = drawing.book
    if start:
        return [
            drawing.sheet(index, most_cells, start[1])
            for index in book.sheets_named(start[0])[:1]
            if len(book.grids[index])
        ]
    filled = [index for index, grid in enumerate(book.grids) if len(grid)]
    chosen = sorted(filled, key=lambda index: not drawing.questioned(index).any())[:MOST_TABLES]
    sheets: dict[int, DrawnSheet] = {}
    for done, index in enumerate(chosen):
        if most_cells > 0:
            # Small sheets leave their share to the others.
            rest = sum(
                min(len(book.grids[at]) * len(book.grids[at].columns), most_cells // len(chosen))
                for at in chosen[done + 1 :]
            )
            sheets[index] = sheet = drawing.sheet(index, most_cells - rest)
            most_cells -= len(sheet["rows"]) * len(sheet["columns"])
    return [sheets[index] for index in sorted(sheets)]


class _Drawing:
    def __init__(self, outcome: Outcome, obstacles: Obstacles[SheetAnswers]) -> None:
        self.outcome, self.claims = outcome, outcome.claims
        self.book: Book = outcome.claims.book
        self.plans = [*outcome.candidate.plans, *(plan for plan, _ in outcome.candidate.unused)]
        self.asked: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place in obstacles.places():
            self.asked[place.file, place.sheet].append(place.row)
        self.labels: dict[Cell, list[list[str]]] = defaultdict(list)
        # Laid out like `Claims.codes`: marks the cells kept for grouping, which the audit treats as ignored.
        self.kept = np.zeros_like(self.claims.codes)
        for plan in self.plans:
            for role in (*plan.roles, *plan.side_labels):
                self._note(role, shown_field(plan, role))

    def _note(self, role: Role, field: str) -> None:
        for cell in label_cells(role) if role.column.is_label else ():
            if [role.column.key, field] not in self.labels[cell]:
                self.labels[cell].append([role.column.key, field])
        for addresses in role.column.addresses if field in KEPT_FIELDS else ():
            there = addresses.take(addresses.lines != NO_LINE)
            self.kept[there.columns, there.lines] = CODES[field]

    def unclaimed(self, index: int) -> np.ndarray:
        """The number of unclaimed or contested cells in each row."""
        grid, counts = self.book.grids[index], np.zeros(len(self.book.grids[index]), np.int32)
        for cells, claims in zip(grid.columns, self.claims.of_sheet(index), strict=True):
            counts += ((claims == CODES[UNCLAIMED]) | (claims == CODES[CONTESTED])) & cells.filled
        return counts

    def is_asked(self, index: int) -> np.ndarray:
        grid = self.book.grids[index]
        return np.isin(grid.rows, self.asked.get((grid.file, grid.sheet), []))

    def questioned(self, index: int) -> np.ndarray:
        return self.is_asked(index) | (self.unclaimed(index) > 0)

    def sheet(self, index: int, most_cells: int, first_row: int | None = None) -> DrawnSheet:
        grid, unclaimed = self.book.grids[index], self.unclaimed(index)
        room, questioned = max(most_cells // len(grid.columns), FEWEST_ROWS), self.is_asked(index) | (unclaimed > 0)
        if first_row is None:
            positions = self._most_telling(index, unclaimed > 0, room)
        else:
            first = min(int(np.searchsorted(grid.rows, first_row)), len(grid) - 1)
            positions = np.union1d(self._headers(index)[:4], np.arange(first, min(first + room, len(grid))))
        shown = set(grid.rows[positions].tolist())
        struck = {column: shown.intersection(rows.tolist()) for column, rows in grid.struck.items()}
        hidden = shown.intersection(grid.hidden_rows.tolist())
        rows = [self._row(index, at, struck, hidden, bool(questioned[at])) for at in positions.tolist()]
        return DrawnSheet(
            file=grid.file,
            sheet=grid.sheet,
            place=self.book.sheet_name(index),
            height=len(grid),
            unclaimed=int(unclaimed.sum()),
            columns=self._columns(index),
            rows=rows,
            merges=[list(merge) for merge in grid.merges if merge.top in shown],
        )

    def _headers(self, index: int) -> np.ndarray:
        return np.flatnonzero((self.claims.of_sheet(index) == CODES["heading"]).any(axis=0))

    def _most_telling(self, index: int, unclaimed: np.ndarray, room: int) -> np.ndarray:
        span = self.book.span(index)
        if len(unclaimed) <= room:
            return np.arange(len(unclaimed))
        aside = np.zeros(len(unclaimed), bool)
        for lines in (each.lines for each in self.outcome.candidate.asides if each.reason):
            aside[lines[(lines >= span.start) & (lines < span.stop)] - span.start] = True
        wanted = [
            np.flatnonzero(self.is_asked(index))[: room // 2],
            self._headers(index)[:4],
            np.flatnonzero(unclaimed)[: room // 4],
            np.flatnonzero(aside)[: room // 4],
            np.arange(room),
        ]
        return np.sort(list(dict.fromkeys(np.concatenate(wanted).tolist()))[:room])

    def _columns(self, index: int) -> list[DrawnColumn]:
        """Each column's key and field. If a sheet has several tables, they come from the first."""
        grid, span = self.book.grids[index], self.book.span(index)
        roles: dict[int, tuple[str, str]] = {}
        for plan in self.plans:
            rows = np.flatnonzero((plan.region.lines >= span.start) & (plan.region.lines < span.stop))[:2_000]
            for role in plan.roles if len(rows) else ():
                for addresses in () if role.column.is_label else role.column.addresses:
                    own = addresses.take(rows)
                    for column in np.unique(np.broadcast_to(own.columns, len(rows))[own.lines >= 0]).tolist():
                        roles.setdefault(column, (role.column.key, shown_field(plan, role)))
        return [
            DrawnColumn(letter=column_letter(at), key=key, field=field, hidden=at in grid.hidden_columns)
            for at, (key, field) in ((at, roles.get(at, ("", ""))) for at in range(len(grid.columns)))
        ]

    def _row(
        self, index: int, position: int, struck: dict[int, set[int]], hidden: set[int], questioned: bool
    ) -> DrawnRow:
        grid, line = self.book.grids[index], int(self.book.starts[index]) + position
        number, texts = int(grid.rows[position]), grid.row(position)
        cells = [Cell(line, column) for column in range(len(texts))]
        codes = self.claims.codes[: len(texts), line].tolist()
        return DrawnRow(
            number=number,
            texts=[shortened(text, LONGEST_TEXT) for text in texts],
            claims=[self._claim(cell, text, NAMES[code]) for cell, text, code in zip(cells, texts, codes, strict=True)],
            labels={column_letter(cell.column): self.labels[cell] for cell in cells if cell in self.labels},
            struck=[column_letter(column) for column, rows in struck.items() if number in rows],
            hidden=number in hidden,
            questioned=questioned,
        )

    def _claim(self, cell: Cell, text: str, claim: str) -> str:
        """The claim to show. Kept cells show their field, and labels that are not read show as ignored."""
        is_read = any(field != "ignore" for _key, field in self.labels.get(cell, ()))
        if (kept := self.kept[cell.column, cell.line]) and claim in ("ignore", "remark", "title"):
            claim = NAMES[kept]
        elif claim == "label" and not (is_read or usual_grouping(text) or heading_meaning(text).name in LABEL_MEANINGS):
            claim = "ignore"
        return claim if text else ""
