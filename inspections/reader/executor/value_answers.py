"""Applies the user's answers on units and unreadable cells, for downtime, costs and measurements alike."""

import numpy as np

from inspections.reader.context import Context
from inspections.reader.plan import Plan, Unread
from inspections.reader.region import RegionColumn
from inspections.tabular.answers import by_key
from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message


def unit_answered(plan: Plan, column: RegionColumn, context: Context, name: str = "") -> str:
    """The unit that the user gave for the quantity `name` or for this column, or ""."""
    units = by_key(plan.memory.units) | by_key(context.answers.units)
    names = (name, column.key, column.heading.text, f"[{column.heading.letter}]")
    return next(filter(None, (units.get(spaceless(each)) for each in names if each)), "")


def leave_unreadable(plan: Plan, cells: Unread, context: Context, unread: list[Unread]) -> None:
    """Queues unreadable cells for a question or, if the user said to import them as unknown, adds a note."""
    rows = cells.rows.copy()
    for cell in context.cells if rows.any() else ():
        for addresses in cells.column.addresses:
            rows &= ~addresses.rows_at(cell)
    if rows.any() and not context.answers.bad_values:
        unread.append(cells._replace(rows=rows))
    elif rows.any():
        first, count = int(rows.argmax()), int(np.count_nonzero(rows))
        text = Message(
            'Values that cannot be read, such as "%(text)s", count as unknown (%(count)s).',
            text=cells.column.cells[first][:60],
            count=count,
        )
        plan.note(int(plan.region.lines[first]), text)
