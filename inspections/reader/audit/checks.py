"""Runs the checks in order. Records are imported only if no check has a question."""

from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.dropped_cells import check_dropped_cells
from inspections.reader.audit.dropped_columns import check_dropped_columns
from inspections.reader.audit.dropped_values import check_dropped_values
from inspections.reader.audit.encoding import check_encoding
from inspections.reader.audit.kinds import check_kind_words, check_open_kinds, check_recurring
from inspections.reader.audit.odd_rows import check_odd_rows
from inspections.reader.audit.pictures import check_colours, check_pictures, check_stamps
from inspections.reader.audit.questions import Auditor
from inspections.reader.audit.sheets import (
    check_flaws,
    check_formulas,
    check_has_records,
    check_joins,
    check_sheets,
    check_struck_cells,
)
from inspections.reader.audit.totals import check_totals
from inspections.reader.audit.unexplained_verdicts import check_adverse_verdicts
from inspections.reader.audit.unread import check_claims, check_unread
from inspections.reader.context import Context
from inspections.reader.executor.applying import Outcome
from inspections.tabular.questions import Obstacles

# The audit stops at the first stage that finds anything: later ones would report the same fault again.
_STAGES = (
    (check_encoding,),
    (check_open_kinds,),
    (check_flaws, check_formulas, check_sheets, check_unread, check_struck_cells, check_joins, check_has_records),
    (check_claims, check_pictures, check_stamps, check_colours),
    (check_odd_rows,),
    (check_dropped_values,),
    (check_dropped_columns, check_dropped_cells, check_totals),
    (check_adverse_verdicts, check_recurring),
)


def audit(outcome: Outcome, context: Context, obstacles: Obstacles[SheetAnswers]) -> Obstacles[SheetAnswers]:
    """Adds to `obstacles`, and returns them."""
    auditor = Auditor(outcome, context, obstacles)
    for stage in _STAGES:
        asked = len(obstacles)
        for check in stage:
            check(auditor)
        if len(obstacles) > asked:
            break
    if stage not in _STAGES[:2]:  # always asked, once the encoding and the table's kind are known
        check_kind_words(auditor)
    return obstacles
