"""Looks for defects in cells that give no record: titles, headings, signatures, comments and so on."""

import re
from collections.abc import Sequence

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import attribute_named, heading_meaning
from inspections.language.matcher.possible_defects import Concern, Kind
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import COULD_NOT_INSPECT
from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.dropped_columns import seems_a_defect
from inspections.reader.audit.dropped_values import looks_measured
from inspections.reader.audit.possible_defects import MOST_WORDS_TRIED, names_earlier_defects
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.applying import label_cells
from inspections.reader.executor.claims import CODES, NAMES
from inspections.reader.executor.outside_defects import inspections_to_offer
from inspections.reader.fields import CELL_NAMES, MEASUREMENT_FIELDS, SHEET_CHOICE_NAMES
from inspections.reader.part_names import is_part
from inspections.reader.plan import RESULT_FIELDS
from inspections.reader.planning.table_kind import kind_of_title
from inspections.reader.source_column import cites_file
from inspections.tabular.dates import is_date
from inspections.tabular.questions import MOST_QUESTIONS, Choice
from inspections.tabular.text import shortened, spaceless
from qizhongjixie.messages import Message

MOST_SEARCHED = 20_000  # inspections, for one line of a summary

_IS_AUDITED = np.isin(NAMES, ("label", "heading", "title", "remark", "legend", "total", "summary", "not-done"))
_ABOUT_A_LOG = ("title", "total", "summary", "legend")  # in a breakdown log, these mention faults anyway
_PROSE = [CODES["title"], CODES["remark"]]
_BEFORE_COLON = re.compile(r"([^:：\d]{2,60})[:：]")
_FIGURE = re.compile(r"[\d.,]+ ?(%|[台项次份条个])?")


def check_dropped_cells(auditor: Auditor) -> None:
    check = _DroppedCellCheck(auditor)
    for index in auditor.outcome.candidate.sheets:
        check.cells(index)
        check.rows_of_results(index)
        check.comments(index)
    check.struck_rows()
    check.findings_as_asked()


class _DroppedCellCheck:
    def __init__(self, auditor: Auditor) -> None:
        self.auditor, self.book, self.suspects = auditor, auditor.book, auditor.suspects
        self.outcome, self.vocabulary = auditor.outcome, auditor.vocabulary
        self.inspections = len(self.outcome.records.inspections)
        plans = [part.plan for part in self.outcome.parts]
        # Ignored cells under a header, and ignored labels, are checked in dropped_columns.py.
        self.under_header = np.zeros(len(self.book), bool)
        for plan in plans:
            self.under_header[plan.region.lines] |= plan.region.header_line >= 0
        labels = (role for plan in plans for role in plan.of("ignore") if role.column.is_label)
        self.ignored_labels = {cell for role in labels for cell in label_cells(role)}
        self.read_sheets = {n for plan in plans for n in np.unique(self.book.sheets_of(plan.region.lines)).tolist()}
        headings = [role.column.heading for plan in plans for role in plan.of(*RESULT_FIELDS)]
        # If all sections but one name an attribute, someone may have typed a defect over that one.
        sections = {text for heading in headings for text in heading.sections}
        others = {text for text in sections if not attribute_named(text)}
        self.odd_sections = others if len(others) == 1 and len(sections) > 3 else set()
        self.has_attributes = any(len(plan.of(*ATTRIBUTES)) > len(plan.of("item")) for plan in plans)
        self.log_sheets = {
            self.book.sheet_of(plan.region.first_line) for plan in plans if plan.table_kind is RecordKind.BREAKDOWN
        }
        self.own_headings = {
            text
            for plan in plans
            for role in plan.roles
            if plan.table_kind or role.field in MEASUREMENT_FIELDS or (role.field == "ignore" and looks_measured(role))
            for text in (role.heading, *role.column.heading.sections)
        }
        titled = (plan.region.titles[0] for plan in plans if plan.table_kind is RecordKind.MEASUREMENT)
        self.own_titles = {
            *titled,
            *(each for plan in plans if plan.table_kind for each in plan.region.titles if kind_of_title([each])),
        }
        self.item_headings = {text for heading in headings for text in (heading.text, *heading.sections)}

    def cells(self, index: int) -> None:
        codes, span = self.outcome.claims.of_sheet(index), self.book.span(index)
        for column, cells in enumerate(self.book.grids[index].columns):
            claims = codes[column]
            is_aside = _IS_AUDITED[claims] | ((claims == CODES["ignore"]) & ~self.under_header[span])
            if not len(positions := np.flatnonzero(is_aside & cells.filled)):
                continue
            own = cells.take(positions).compact()
            worrying = [*self.suspects.texts_with_concerns(own), *self.suspects.failures(own)]
            for at in positions[np.isin(own.codes, worrying)][: 20 * MOST_QUESTIONS].tolist() if worrying else ():
                if not self._is_harmless(cell := Cell(span.start + at, column), NAMES[claims[at]]):
                    self._ask(cell, cells[at])

    def rows_of_results(self, index: int) -> None:
        """Asks about a row of ticks outside every table: an inspection would be lost, even if it has no defect."""
        grid, codes = self.book.grids[index], self.outcome.claims.of_sheet(index)
        positions = np.flatnonzero(np.isin(codes[0], _PROSE) & (grid.filled_counts > 2))[:MOST_WORDS_TRIED]
        rows = [at for at in positions.tolist() if self._holds_a_record(grid.row(at))]
        if lines := [int(self.book.starts[index]) + at for at in rows]:
            text = Message("This row seems to hold results, but is part of no table.")
            if index in self.read_sheets or not self.inspections:
                self.auditor.ask_rows("results", lines, text, ["skip_rows"])
            else:
                self._ask_sheet(Cell(lines[0], 0), text)

    def _holds_a_record(self, row: list[str]) -> bool:
        results = sum(map(self.vocabulary.is_result, row))
        return results > 2 or (
            results > 0
            and any(map(is_date, row))
            and not any(heading_meaning(cell).name for cell in row if not self.vocabulary.is_result(cell))
        )

    def comments(self, index: int) -> None:
        for cell, text in self.book.comments(index):
            is_left_out = self.outcome.claims[cell] in ("skipped", "cancelled")
            if not is_left_out and not self._are_explained(self.suspects.concerns(text, Kind.REMEDY), cell):
                self._ask(cell, text)

    def findings_as_asked(self) -> None:
        for cell in self.auditor.context.cells:
            if not self._is_answered(cell):
                self._ask_whose(cell, self.book.text(cell))

    def struck_rows(self) -> None:
        """Asks about struck-through rows that report a defect: it may have been repaired, or be a typing mistake."""

        def reports_defect(text: str) -> bool:
            is_cross = text in ("X", "x", "☒", "F") or self.suspects.is_failure(text)
            return is_cross or bool(self.suspects.concerns(text, Kind.HARM))

        struck = (aside.lines.tolist() for aside in self.outcome.candidate.asides if aside.claim == "struck")
        lines = sorted({line for each in struck for line in each if any(map(reports_defect, self.book.row(line)))})
        if lines:
            text = Message("This row is struck through, but reports a defect. Does it count?")
            self.auditor.ask_rows("struck", lines, text)

    def _is_harmless(self, cell: Cell, claim: str) -> bool:
        row = self.book.row(cell.line)
        text, before = row[cell.column], next(filter(None, reversed(row[: cell.column])), "")
        labels = (before, text.replace("：", ":").partition(":")[0])
        if self._is_answered(cell) or cites_file(text) or any(map(names_earlier_defects, labels)):
            return True
        if claim == "heading" and " ".join(text.split()) in self.own_headings:
            return True
        if claim == "title" and text in self.own_titles:  # 钢丝绳磨损记录 names what is measured
            return True
        if claim in _ABOUT_A_LOG and self.book.sheet_of(cell.line) in self.log_sheets:
            return True
        if claim == "ignore" and cell in self.ignored_labels:
            return True
        if self.suspects.is_failure(text):
            return self._is_no_result(cell, claim, row, before)
        if claim == "heading" and text in self.odd_sections and self.suspects.concerns(text, Kind.DEFECT):
            return False
        if claim == "heading" and " ".join(text.split()) in self.item_headings:
            is_statement = cell.column in self.suspects.statements_among(dict(enumerate(row)), len(row))
            return not (is_statement or (self.has_attributes and self.suspects.after_heading(text)))
        if claim == "heading" and (sum(map(bool, row)) > 1 or self.book.sheet_of(cell.line) in self.read_sheets):
            return not (self.suspects.concerns(text, Kind.DEFECT, False) or self.suspects.after_heading(text))
        if claim == "summary" and any(map(_FIGURE.fullmatch, row[cell.column :])):
            concerns = self.suspects.concerns(text, Kind.DEFECT, sentences_count=False)
            return self.auditor.evidence.explains(concerns, range(min(self.inspections, MOST_SEARCHED)), loosely=True)
        text = COULD_NOT_INSPECT.sub("", text) if claim == "not-done" else text
        least = Kind.DEFECT if claim in ("label", "legend") else Kind.REMEDY
        return self._are_explained(self.suspects.concerns(_BEFORE_COLON.sub(_without_label, text), least), cell)

    def _is_no_result(self, cell: Cell, claim: str, row: list[str], before: str) -> bool:
        """Whether a word such as 不合格 is only a heading, a count's label or a legend, or is recorded already."""
        is_state, rest = self.vocabulary.is_state, list(filter(None, row[cell.column :]))
        if claim in ("heading", "legend", "total") or (claim == "label" and not before):
            return True
        owners = self.outcome.inspections_at(cell.line)
        is_key = (claim == "summary" or not owners) and (is_state(before) or all(map(is_state, rest[:2])))
        return is_key or any(map(_FIGURE.fullmatch, rest)) or self._has_failed(before, owners)

    def _has_failed(self, name: str, owners: list[int]) -> bool:
        """Whether these inspections record a failure. If `name` is a part, the failure must be in its attribute."""
        attribute = attribute_named(name)
        if not attribute and is_part(name, self.vocabulary):
            attribute = self.vocabulary.matcher.match(name, stated=True).attribute
        if not attribute:
            return self.auditor.went_badly(owners)
        return any(each.attribute == attribute for owner in owners for each in self.auditor.evidence.defects_of(owner))

    def _is_answered(self, cell: Cell) -> bool:
        """Whether the user has settled this cell. The answer "finding" counts only once an inspection has taken it."""
        meaning = self.auditor.context.cells.get(cell)
        return any(cell in part.results.added for part in self.outcome.parts) if meaning == "finding" else bool(meaning)

    def _are_explained(self, concerns: Sequence[Concern], cell: Cell) -> bool:
        if not concerns:
            return True
        # If the row covers several cranes, a recorded defect may be another crane's, so it explains nothing.
        return len(owners := self._owners(cell)) == 1 and self.auditor.evidence.explains(concerns, owners)

    def _owners(self, cell: Cell) -> list[int]:
        return [0] if self.inspections == 1 else self.outcome.inspections_at(cell.line)

    def _ask(self, cell: Cell, text: str) -> None:
        if self._is_answered(cell):
            return
        if len(self._owners(cell)) == 1:
            is_verdict = self.suspects.is_failure(text) and self.vocabulary.gravity(text) > 0
            self.auditor.ask_cell(cell, seems_a_defect(text), ("verdict" if is_verdict else "finding", "ignore"))
        elif len(self.auditor.obstacles.questions) < MOST_QUESTIONS:
            self._ask_whose(cell, text)

    def _ask_whose(self, cell: Cell, text: str) -> None:
        name, index = self.book.cell_name(cell), self.book.sheet_of(cell.line)
        homes = inspections_to_offer(" ".join([*self.book.row(cell.line), text]), self.outcome.parts)
        choices = [
            Choice(Message("A finding of %(inspection)s", inspection=home), SheetAnswers(findings={name: home}))
            for home in homes
        ]
        choices.append(Choice(CELL_NAMES["ignore"], SheetAnswers(cells={name: "ignore"})))
        if index not in self.read_sheets and not self._owners(cell):
            skip = SheetAnswers(sheets={self.book.sheet_name(index): "skip"})
            choices.append(Choice(Message("Leave the whole sheet out"), skip))
        question = _belongs_nowhere(shortened(text, 60), bool(homes))
        self.auditor.obstacles.ask(f"cells:{spaceless(name)}", question, choices, [self.book.place(*cell)])

    def _ask_sheet(self, cell: Cell, text: Message) -> None:
        name, labels = self.book.sheet_name(self.book.sheet_of(cell.line)), {"skip": SHEET_CHOICE_NAMES["skip"]}
        self.auditor.obstacles.ask_pair("sheets", name, text, labels, [self.book.place(*cell)])


def _belongs_nowhere(text: str, has_homes: bool) -> Message:
    if has_homes:
        return Message('"%(text)s" seems to report a defect. Which inspection found it?', text=text)
    return Message(
        '"%(text)s" seems to report a defect, but belongs to no inspection. If it is one, move it into the '
        "inspection's own row and upload the file again.",
        text=text,
    )


def _without_label(match: re.Match[str]) -> str:
    """Removes a known label such as 设备代码：, which the matcher would take for a plate on the crane."""
    starts = (word.start() for word in re.finditer(r"\S+", match[1]))
    start = next((start for start in starts if heading_meaning(match[1][start:]).name), None)
    return match[0] if start is None else f"{match[1][:start]}\n"
