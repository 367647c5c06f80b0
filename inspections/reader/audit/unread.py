"""Asks about filled cells that were not read, or were read in two ways."""

import numpy as np

from inspections.reader.audit.questions import Auditor
from inspections.reader.audit.sheets import TRANSPOSED
from inspections.reader.audit.values import VALUE_CAUSES, ask_about_values
from inspections.reader.book import Cell
from inspections.reader.claims import CONTESTED, UNCLAIMED
from inspections.reader.executor.claims import CODES
from inspections.reader.executor.clauses import CLAUSE_AS_DATE
from inspections.reader.executor.parts import Part
from inspections.reader.fields import FIELD_NAMES, WORD_NAMES
from inspections.reader.plan import Cause, Unread
from inspections.tabular.dates import readings
from inspections.tabular.questions import MOST_PROBLEMS, MOST_QUESTIONS
from inspections.tabular.text import shortened
from qizhongjixie.messages import Message

_PROBLEMS = {
    Cause.SEVERAL_CRANES: Message("This cell names several cranes. Give each its own row."),
    Cause.NO_ITEM: Message("This row has a result, but names no item."),
    Cause.RESULT_AS_ITEM: Message(
        "This row has its result in the column of items. Give its table the headings of the one above."
    ),
}


def check_unread(auditor: Auditor) -> None:
    for part in auditor.outcome.parts:
        for each in part.plan.roles:
            if each.doubt:
                places = [auditor.heading_place(part.plan.region, each.column)]
                auditor.ask_column(each.column, each.doubt.question, (*each.doubt.offered, "ignore"), places)
        for unread in part.unread:
            if unread.cause in (Cause.CLAUSE, Cause.CLAUSE_HEADING):
                _ask_clause(auditor, part, unread)
            elif unread.cause is Cause.WORD:
                _ask_words(auditor, part, unread)
            elif unread.cause in (*_PROBLEMS, Cause.TOO_LONG):
                _object(auditor, part, unread)
            elif unread.cause in VALUE_CAUSES:
                ask_about_values(auditor, part, unread)
            elif unread.cause is not Cause.ROLE:
                _ask_once(auditor, part, unread)


def check_claims(auditor: Auditor) -> None:
    """The catch-all: asks about any filled cell that nothing has claimed, or that is claimed twice."""
    book = auditor.book
    for index in auditor.outcome.candidate.sheets:
        grid, codes = book.grids[index], auditor.outcome.claims.of_sheet(index)
        for column, (cells, claims) in enumerate(zip(grid.columns, codes, strict=True)):
            is_open = ((claims == CODES[UNCLAIMED]) | (claims == CODES[CONTESTED])) & cells.filled
            for position in np.flatnonzero(is_open)[:MOST_QUESTIONS].tolist():
                cell, text = Cell(int(book.starts[index]) + position, column), shortened(cells[position], 60)
                if claims[position] == CODES[CONTESTED]:
                    problem = Message('"%(text)s" would be read in two ways.', text=text)
                    auditor.object_to_row(book.place(*cell), cell.line, problem)
                else:
                    question = Message('"%(text)s" is part of no table or label. What is it?', text=text)
                    auditor.ask_cell(cell, question, ("finding", "ignore"))


def _object(auditor: Auditor, part: Part, unread: Unread) -> None:
    region, rows = part.plan.region, np.flatnonzero(unread.rows)
    if unread.cause is Cause.NO_ITEM and region.header_line < 0:
        auditor.obstacles.object(auditor.book.place(int(region.lines[rows[0]])), TRANSPOSED)
        return
    text = _PROBLEMS.get(unread.cause) or Message("This cell is longer than %(limit)s characters.", limit=unread.detail)
    for row in rows[:MOST_PROBLEMS]:
        cell = unread.column.cell(row)
        auditor.object_to_row(auditor.place(region, unread.column, row), cell.line if cell else region.lines[row], text)
    auditor.obstacles.problem_count += len(rows[MOST_PROBLEMS:])


def _ask_once(auditor: Auditor, part: Part, unread: Unread) -> None:
    """Asks one question, whose answer applies to all such cells of the file."""
    example = unread.column.cells[int(unread.rows.argmax())][:60]
    places, count, obstacles = (
        auditor.places(part, unread.column, unread.rows),
        int(unread.rows.sum()),
        auditor.obstacles,
    )
    if unread.cause is Cause.AMBIGUOUS_DATE:
        text = Message(
            'The date "%(date)s" can be read in more than one way. In which order is it written?', date=example
        )
        obstacles.ask_one_of("dates", text, places, count, [str(order) for order in readings(example)])
    elif unread.cause is Cause.NO_DATE:
        obstacles.ask_one_of("bad_dates", Message('"%(text)s" is not a date.', text=example), places, count)
    elif unread.cause is Cause.FUTURE_DATE:
        text = Message('The inspection date "%(date)s" is in the future.', date=example)
        obstacles.ask_one_of("odd_dates", text, places, count, ["blank", "skip"])
    elif unread.cause is Cause.BEFORE_MADE:
        text = Message('The inspection date "%(date)s" is before the crane was made.', date=example)
        obstacles.ask_one_of("odd_dates", text, places, count)
    elif unread.cause is Cause.OVERSTATED_STOP:
        text = Message('The downtime "%(text)s" is much longer than the time from start to end.', text=example)
        obstacles.ask_one_of("odd_stops", text, places, count)
    elif unread.cause is Cause.LONG_NIGHT:
        text = Message('The stop ends at "%(text)s", before it starts. Did it last until the next day?', text=example)
        obstacles.ask_one_of("odd_stops", text, places, count, ["keep", "blank"])
    elif unread.cause is Cause.DAMAGED_CODE:
        text = Message(
            'Excel has turned "%(field)s" into a number such as %(code)s and lost its last digits, so different '
            "cranes may look the same. It is best to export the file again with this column formatted as text.",
            field=FIELD_NAMES[unread.detail],
            code=example,
        )
        obstacles.ask_one_of("damaged_codes", text, places, count)
    else:
        text = Message("This row names an item but describes no finding. What does the blank mean?")
        obstacles.ask_pair("words", "", text, {name: WORD_NAMES[name] for name in ("fail", "pass")}, places, count)


def _ask_words(auditor: Auditor, part: Part, unread: Unread) -> None:
    cells = unread.column.cells
    counts = cells.take(unread.rows).counts
    for code in np.flatnonzero(counts)[: 2 * MOST_QUESTIONS].tolist():
        word, rows = shortened(cells.texts[code], 200), unread.rows & (cells.codes == code)
        places = auditor.places(part, unread.column, rows)
        text = (
            Message('What does "%(word)s" mean here?', word=word)
            if word
            else Message("What does a blank cell mean here?")
        )
        labels = {reading: label for reading, label in WORD_NAMES.items() if word or reading != "finding"}
        auditor.obstacles.ask_pair("words", word, text, labels, places, int(counts[code]))


def _ask_clause(auditor: Auditor, part: Part, unread: Unread) -> None:
    clause, labels = unread.detail, {}
    if CLAUSE_AS_DATE.fullmatch(clause):
        text = Message('Excel has turned a clause number into the date "%(text)s".', text=clause)
    else:
        text = Message("Excel turns clause %(text)s0 into %(text)s. Which is meant?", text=clause)
        labels = {meant: Message("Clause %(clause)s", clause=meant) for meant in (clause + "0", clause)}
    places = auditor.places(part, unread.column, unread.rows) or [
        auditor.heading_place(part.plan.region, unread.column)
    ]
    labels[""] = Message("Go by the text alone")
    auditor.obstacles.ask_pair("clauses", clause, text, labels, places, max(int(unread.rows.sum()), 1))
