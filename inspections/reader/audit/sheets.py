"""Checks for sheets, rows and cells that cannot be read as they are: hidden, struck through, uncomputed and so on."""

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.claims import CODES
from inspections.reader.fields import NAMING_FIELDS, SHEET_CHOICE_NAMES, Layout
from inspections.reader.layouts.column_per_crane import TRANSPOSED
from inspections.reader.plan import ANSWERED
from inspections.reader.planning.sheets import Use, lists_verdicts
from inspections.tabular.questions import MOST_PROBLEMS, Choice, Place
from qizhongjixie.messages import Message

_SHEET_QUESTIONS = {
    Use.HIDDEN: Message("This sheet is hidden. Should it be read?"),
    Use.MAY_BE_SUMMARY: Message("This sheet names no report or crane, so it may be a summary. Should it be read?"),
}
_LEFT_OUT = [CODES[claim] for claim in ("skipped", "struck", "cancelled")]
_GIVE_NO_RECORD = [*_LEFT_OUT, *(CODES[claim] for claim in ("total", "serial", "summary"))]


def check_flaws(auditor: Auditor) -> None:
    book = auditor.book
    for line, text, is_row in auditor.outcome.candidate.flaws:
        if is_row:
            auditor.object_to_row(book.place(line), line, text)
        else:
            auditor.obstacles.object(book.sheet_place(book.sheet_of(line)), text)


def check_sheets(auditor: Auditor) -> None:
    book, obstacles = auditor.book, auditor.obstacles
    for plan, use in auditor.outcome.candidate.unused:
        index = book.sheet_of(plan.region.first_line)
        if use is Use.TRANSPOSED:
            obstacles.object(book.sheet_place(index), TRANSPOSED)
        elif use in _SHEET_QUESTIONS:
            for each in np.unique(book.sheets_of(plan.region.lines)).tolist():
                place = book.sheet_place(each)
                obstacles.ask_pair("sheets", book.sheet_name(each), _SHEET_QUESTIONS[use], SHEET_CHOICE_NAMES, [place])


def check_has_records(auditor: Auditor) -> None:
    if auditor.outcome.parts or auditor.outcome.candidate.voided or auditor.obstacles:
        return
    if any(plan.has_results or plan.table_kind for plan, _ in auditor.outcome.candidate.unused):
        text = Message("There are headings, but no inspections under them.")
    else:
        text = Message(
            "No column of results or findings was found. If there is one, say what it holds or which row has the "
            "headings."
        )
    auditor.obstacles.object(Place(auditor.book.name), text)


def check_formulas(auditor: Auditor) -> None:
    """Objects to a formula with no saved result, unless its row or column is not used."""
    book, claims = auditor.book, auditor.outcome.claims
    unused = [
        addresses
        for part in auditor.outcome.parts
        for each in part.plan.of("ignore")
        if each.rank == ANSWERED or heading_meaning(each.heading).name
        for addresses in each.column.addresses
    ]
    text = Message(
        "This cell is a formula whose result was never saved. Open the file in Excel or WPS, and save it again."
    )
    for index in auditor.outcome.candidate.sheets:
        for lines, column in book.flagged(index, book.grids[index].uncomputed):
            lines = lines[~np.isin(claims.codes[column, lines], _GIVE_NO_RECORD)]
            for addresses in unused:
                lines = np.setdiff1d(
                    lines, addresses.lines[np.broadcast_to(addresses.columns == column, len(addresses.lines))]
                )
            cells = (Cell(line, int(column)) for line in lines.tolist())
            if cell := next((cell for cell in cells if cell not in auditor.context.cells), None):
                auditor.obstacles.object(book.place(*cell), text)


def check_struck_cells(auditor: Auditor) -> None:
    """Asks about a struck-through cell in a row that is otherwise read."""
    book, context = auditor.book, auditor.context
    text = Message("This cell is struck through, but the rest of its row is not. Does it count?")
    aside = [*_GIVE_NO_RECORD, *(CODES[claim] for claim in ("title", "remark", "ignore", "legend"))]
    for index in auditor.outcome.candidate.sheets:
        for lines, column in book.flagged(index, book.grids[index].struck):
            is_read = ~np.isin(auditor.outcome.claims.codes[column, lines], aside) & ~np.isin(lines, context.read_lines)
            for cell in (Cell(line, int(column)) for line in lines[is_read][:MOST_PROBLEMS].tolist()):
                if cell not in context.cells:
                    name, row = book.cell_name(cell), book.row_name(cell.line)
                    choices = [
                        Choice(Message("No: treat the cell as blank"), SheetAnswers(cells={name: "ignore"})),
                        Choice(Message("Yes: read it as it stands"), SheetAnswers(read_rows=[row])),
                        Choice(Message("Leave this row out"), SheetAnswers(skip_rows=[row])),
                    ]
                    auditor.obstacles.ask(f"struck:{name}", text, choices, [book.place(*cell)])


def check_joins(auditor: Auditor) -> None:
    """Checks rows that need others to say whose they are: a list of inspections, or the row above."""
    outcome, book, read_lines = auditor.outcome, auditor.book, auditor.context.read_lines
    has_results = any(part.plan.has_results for part in outcome.parts)
    for part in outcome.parts:
        plan, lines = part.plan, part.plan.region.lines
        index = book.sheet_of(int(lines[0]))
        is_asked = any(each.doubt for each in plan.roles) or auditor.context.sheets.get(index) == "read"
        # Beside a table of results, a list of verdicts may be only its summary.
        is_alone = lists_verdicts(plan) and not has_results
        if not (plan.table_kind or plan.has_results or part.is_joined or is_asked or is_alone):
            text = Message("This sheet seems to list inspections, but no column of results or findings was found.")
            labels = {"skip": SHEET_CHOICE_NAMES["skip"], "read": Message("Import them as not tested")}
            auditor.obstacles.ask_pair("sheets", book.sheet_name(index), text, labels, [book.sheet_place(index)])
        if len(unlisted := np.setdiff1d(lines[np.isin(part.inspection_of, outcome.unjoined)], read_lines)):
            text = Message("This row fits none of the listed inspections, or several. Is its report or crane mistyped?")
            auditor.ask_rows("unlisted", unlisted.tolist(), text)
        if plan.layout is not Layout.FORM and (naming := plan.of(*NAMING_FIELDS)):
            unnamed = np.flatnonzero(~plan.identity.named & (np.diff(lines, prepend=plan.region.header_line) > 1))
            columns = [cell.column for each in naming if not each.column.is_label and (cell := each.column.cell(0))]
            for row in unnamed[:MOST_PROBLEMS].tolist():
                above = [Cell(int(lines[row]) - 1, column) for column in columns]
                if any(book.text(cell) and outcome.claims.codes[cell.column, cell.line] in _LEFT_OUT for cell in above):
                    text = Message("This row seems to continue the row above it, which is left out.")
                    continued = lines[row:][: int(np.append(plan.identity.named[row:], True).argmax())]
                    if len(continued := np.setdiff1d(continued, read_lines)):
                        auditor.ask_rows("continued", continued.tolist(), text, ["skip_rows"])
