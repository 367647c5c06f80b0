"""Asks about unread text beside an inspection that did not pass but has no finding: it may be the reason."""

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.vocabulary import points_elsewhere
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.parts import Part
from inspections.reader.plan import ANSWERED
from inspections.reader.planning.non_record_rows import NO_CONTENT
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Column
from inspections.tabular.text import shortened
from qizhongjixie.messages import Message

SHORTEST_LINE = 6
_MAY_GIVE_THE_REASON = ("", "note", "action", "description", "outcome", "flag", "item_name", "section", "category")


def check_adverse_verdicts(auditor: Auditor) -> None:
    verdicts = auditor.outcome.records.inspections["verdict"].to_numpy()
    unexplained = auditor.defects == 0
    gravity = Column.of(verdicts[unexplained].tolist()).each(lambda text: text and auditor.vocabulary.gravity(text))
    unexplained[unexplained] = gravity
    if not unexplained.any():
        return
    for part in auditor.outcome.parts:
        if not part.plan.table_kind:
            _check_columns(auditor, part, unexplained[part.inspection_of])
    for aside in auditor.outcome.candidate.asides:
        if aside.forms is not None and (aside.reason == NO_CONTENT or aside.claim == "title"):
            for line in aside.lines.tolist():
                _check_line(auditor, line, unexplained)


def _check_columns(auditor: Auditor, part: Part, rows: np.ndarray) -> None:
    passed = part.plan.identity.texts["verdict"].each(lambda text: auditor.vocabulary.gravity(text) == 0)
    for each in part.plan.of("ignore", "note") if rows.any() else ():
        cells = each.column.cells
        if each.rank != ANSWERED and heading_meaning(each.heading).name in _MAY_GIVE_THE_REASON:
            # A text that also appears beside a passed inspection cannot be the reason.
            unread = rows & (cells.take(passed).counts == 0)[cells.codes]
            unread[unread] = cells.take(unread).compact().each(lambda text: _says_something(auditor, text))
            if unread.any():
                text, places = _question(cells[int(unread.argmax())]), auditor.places(part, each.column, unread)
                auditor.ask_column(each.column, text, ("finding", "ignore"), places, int(unread.sum()))


def _check_line(auditor: Auditor, line: int, unexplained: np.ndarray) -> None:
    """Asks about an unread line inside a form that did not pass."""
    owners, row = auditor.outcome.inspections_at(line), auditor.book.row(line)
    if len(owners) == 1 and unexplained[owners[0]]:
        cell = Cell(line, max(range(len(row)), key=lambda column: len(row[column])))
        text, start = row[cell.column], auditor.outcome.records.inspections["row"].iat[owners[0]]
        is_unread = auditor.book.rows[line] > start and len(text) >= SHORTEST_LINE and _says_something(auditor, text)
        if is_unread and cell not in auditor.context.cells:
            auditor.ask_cell(cell, _question(text), ("finding", "ignore"))


def _says_something(auditor: Auditor, text: str) -> bool:
    vocabulary = auditor.vocabulary
    is_known = vocabulary.says_nothing_found(text) or vocabulary.is_state(text) or points_elsewhere(text)
    return sum(map(str.isalpha, text)) > 1 and not is_known and not is_date(text)


def _question(text: str) -> Message:
    return Message(
        'This inspection did not pass, but has no finding. Is "%(text)s" the reason?', text=shortened(text, 60)
    )
