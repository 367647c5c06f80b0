"""Rows that a table has taken in, though they do not fit its columns."""

from itertools import pairwise

import numpy as np

from inspections.language.headings.meanings import attribute_named
from inspections.reader.audit.questions import Auditor
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.plan import RESULT_FIELDS, Plan
from inspections.reader.planning.non_record_rows import filled_counts
from inspections.reader.planning.sheets import Use
from inspections.tabular.grid import Column, first_positions
from qizhongjixie.messages import Message

MOST_SAMPLES = 200

_ZEROED = str.maketrans("123456789", "0" * 9)
_SHIFTED = Message("The cells of this row seem to stand one column too far to the right.")
_INTERRUPTS = Message("This row looks like headings, but the results of the table above go on below it.")
_BARE = Message("This row has no date, verdict or result, unlike the others. Is it an inspection?")


def check_odd_rows(auditor: Auditor) -> None:
    for plan in (part.plan for part in auditor.outcome.parts if not part.plan.region.is_form):
        for key, text, rows in (("shifted", _SHIFTED, _shifted(plan)), ("bare", _BARE, _bare(plan))):
            if len(lines := np.setdiff1d(plan.region.lines[rows], auditor.context.read_lines)):
                auditor.ask_rows(key, lines.tolist(), text)
        _check_table_below(auditor, plan)


def _check_table_below(auditor: Auditor, plan: Plan) -> None:
    """A stray "Item | Description" amid a table would head a table of no use, and hide the rest of the results."""
    letters = {each.column.heading.letter for each in plan.of(*RESULT_FIELDS, "result")}
    for other, use in auditor.outcome.candidate.unused:
        header, lines = other.region.header_line, other.region.lines
        under = (column.cells for column in other.region.columns if column.heading.letter in letters - {""})
        is_next = use is Use.SET_ASIDE and len(lines) and header == plan.region.lines[-1] + 1
        if is_next and any(cells.each(auditor.vocabulary.is_state).mean() > 0.5 for cells in under):
            auditor.object_to_row(auditor.book.place(header), header, _INTERRUPTS)


def _shifted(plan: Plan) -> np.ndarray:
    """A report number, crane, date or section is blank, and the next cell looks like one, unlike its column."""
    rows = np.zeros(len(plan.region), bool)
    for left, right in pairwise(each for each in plan.roles if not each.column.is_label):
        own, beside = left.column.cells, right.column.cells
        if left.field in (*NAMING_FIELDS, "date") and (suspects := ~own.filled & beside.filled).any():
            foreign = {shape for shape in _shapes(own) - _shapes(beside.take(own.filled)) if "0" in shape}
            rows[suspects] |= beside.take(suspects).compact().mapped(_shape).each(foreign.__contains__)
        elif (left.field, right.field) == ("section", "finding"):
            suspects = ~own.filled & beside.filled
            rows[suspects] |= beside.take(suspects).compact().each(attribute_named)
    return rows


def _shape(text: str) -> str:
    """R-2019-0292 gives R-0000-0000."""
    return text.translate(_ZEROED)


def _shapes(cells: Column) -> set[str]:
    return set(map(_shape, cells.used(MOST_SAMPLES)))


def _bare(plan: Plan) -> np.ndarray:
    """A note typed across the columns of codes would start an inspection, which in a list of findings passes."""
    rows, date = np.zeros(len(plan.region), bool), plan.one("date")
    if date and not plan.table_kind:
        firsts = first_positions(plan.groups)
        telling = plan.of(*RESULT_FIELDS, "date", "finding", "defects", "result", "verdict")
        if not date.is_label and date.cells.filled[firsts].mean() > 0.5:
            rows[firsts] = filled_counts(telling, len(rows))[firsts] == 0
    return rows
