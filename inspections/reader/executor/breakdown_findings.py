"""Reads the findings of a breakdown log, register or sheet of measurements. No attribute counts as passed."""

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.context import Context
from inspections.reader.executor.details import text_of
from inspections.reader.executor.parts import FAIL, NOT_TESTED, WRITTEN_LEVEL, Found, TableResults
from inspections.reader.plan import Plan
from inspections.reader.planning.kinds import is_breakdown
from inspections.tabular.grid import Column


def read_faults(plan: Plan, context: Context) -> TableResults:
    """A breakdown's finding is its failed part, else its description. Planned work has one if it names a defect."""
    count = int(plan.groups.max()) + 1
    results = TableResults(np.full((len(ATTRIBUTES), count), NOT_TESTED, np.uint8), np.full(count, -1))
    none, is_fault = Column.repeated("", len(plan.region)), is_breakdown(plan)
    parts = next((text_of(each, []) for each in plan.of("part")), none)
    described = [text_of(each, []) for each in sorted(plan.of("description"), key=lambda each: each.rank)]
    descriptions = Column.first_filled(described or [none])
    _add(results, parts, is_fault & parts.filled, FAIL)
    _add(results, descriptions, is_fault & ~parts.filled & descriptions.filled, WRITTEN_LEVEL)
    if not is_fault.all():
        tells = descriptions.take(~is_fault).compact().each(context.vocabulary.tells_of_defect)
        _add(results, descriptions, ~is_fault & tells[(~is_fault).cumsum() - 1], WRITTEN_LEVEL)
    for each in plan.of("finding", "defects"):
        cells = each.column.cells
        if each.field == "defects":
            cells = cells.mapped(lambda text: "\n".join(found.text for found in context.vocabulary.concerns(text)))
        results.kept[each] = cells.filled & ~cells.each(context.vocabulary.says_nothing_found)
        _add(results, cells, results.kept[each], WRITTEN_LEVEL)
    return results


def _add(results: TableResults, texts: Column, rows: np.ndarray, level: int) -> None:
    if len(at := np.flatnonzero(rows)):
        none = Column.repeated("", len(at))
        results.found.append(Found(at, np.full(len(at), level, np.uint8), texts.take(at).compact(), none, none, none))
