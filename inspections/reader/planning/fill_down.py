"""Fills down an owner, crane or date that is typed once and left blank in the rows below."""

import numpy as np

from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.plan import Plan
from inspections.tabular.grid import Column, last_marked
from inspections.tabular.questions import Place, located
from qizhongjixie.messages import Message

FEWEST_BLANKS = 3
SMALLEST_SHARE = 0.4  # with fewer blanks, they are more likely missing values


def carry_down(plan: Plan) -> None:
    """Fills down only where the rows could not otherwise be told apart."""
    cranes = plan.cells(*CRANE_FIELDS)
    beside: dict[str, list[Column]] = {}
    if not plan.of("report_no"):
        beside = {"date": cranes} | dict.fromkeys(CRANE_FIELDS, plan.cells("date") if len(cranes) == 1 else [])
    if len(cranes) == 1:
        beside["owner"] = plan.cells("internal_no")
    for each in plan.of(*beside):
        cells, others = each.column.cells, beside[each.field]
        if others and not each.column.is_label and _heads_runs(cells, others[0].filled):
            plan.change(each, cells.take(last_marked(cells.filled)))
            text = Message("The blank cells of this column are read as the cell above.")
            plan.notes.append((plan.region.header_line, located(Place("", column=each.column.key), text)))


def _heads_runs(cells: Column, rows: np.ndarray) -> bool:
    """Whether each value seems typed once for a run: many of `rows` are blank, and no value comes twice running."""
    blanks = np.count_nonzero(rows & ~cells.filled)
    if not cells.filled[0] or blanks < max(FEWEST_BLANKS, SMALLEST_SHARE * rows.sum()):
        return False
    typed = cells.codes[cells.filled]
    return bool((typed[1:] != typed[:-1]).all())
