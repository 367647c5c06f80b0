"""Finds rows for inspections that were cancelled, only planned or missed. Otherwise they would count as clean."""

import re

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import COULD_NOT_INSPECT, Vocabulary, listed_words
from inspections.reader.plan import ITEM_FIELDS, RESULT_FIELDS, Plan
from inspections.tabular.grid import Column
from inspections.tabular.text import bare_word
from qizhongjixie.messages import Message

CANCELLED = Message("is marked as cancelled")
NOT_DONE = Message("shows no sign that an inspection was made")

_STATUS = re.compile(r"(报告|记录|任务|工单)状态|(report|record|job|order|\bwo)\W*status", re.IGNORECASE)
# Maintenance systems' abbreviations of "cancelled".
_CANCELLED_ORDER = ("can", "canc", "cancel", "cncl", "cxl")


def cancelled(plan: Plan, without_results: np.ndarray) -> np.ndarray:
    """Marks rows that say "cancelled": in any cell if they have no results, else in a verdict, status or remark."""
    region = plan.region
    rows = np.zeros(len(region), bool)
    for cells in (column.cells.take(without_results).compact() for column in region.columns if not column.is_label):
        rows[without_results] |= _says(cells, "cancelled")
    for cells in [] if plan.of("result") else _statuses(plan):
        rows |= _says(cells, "cancelled")
        if plan.table_kind is RecordKind.BREAKDOWN:
            rows |= cells.holds(_CANCELLED_ORDER)
    return rows


def not_done(plan: Plan, vocabulary: Vocabulary) -> np.ndarray:
    rows = np.zeros(len(plan.region), bool)
    if plan.region.is_form or plan.of("result", *ITEM_FIELDS):
        return rows
    findings = plan.cells("finding")
    for cells in _statuses(plan) + findings:
        rows |= _says(cells, "not-done")
    for cells in findings:
        rows |= cells.each(COULD_NOT_INSPECT.search)
    rows |= _never_filled_in(plan)
    for cells in plan.cells(*RESULT_FIELDS, "verdict") if rows.any() else []:
        rows[rows] = ~cells.take(rows).compact().each(lambda text: vocabulary.is_result(text) or text.isdigit())
    for cells in findings if rows.any() else []:
        own = cells.take(rows).compact()
        rows[rows] = ~own.each(lambda text: _reports_more(text, vocabulary))
    return rows


def _reports_more(finding: str, vocabulary: Vocabulary) -> bool:
    """Whether the text reports a defect, besides saying why there was no inspection."""
    rest = COULD_NOT_INSPECT.sub("", finding)
    return bool(vocabulary.concerns(rest)) and not vocabulary.is_state(rest)


def _says(cells: Column, listing: str) -> np.ndarray:
    words = listed_words(listing)
    return cells.each(lambda text: len(text) < 20 and bare_word(text) in words)


def _statuses(plan: Plan) -> list[Column]:
    return [
        each.column.cells
        for each in plan.roles
        if not each.column.is_label
        and (heading_meaning(each.heading).name in ("verdict", "outcome", "note") or _STATUS.search(each.heading))
    ]


def _never_filled_in(plan: Plan) -> np.ndarray:
    """Rows without results that also lack the date, or the verdict and report number, that nearly all others have."""

    def lacking(field: str) -> np.ndarray:
        column = plan.one(field)
        blank = ~column.cells.filled if column else np.ones(len(plan.region), bool)
        return blank & (blank.mean() < 0.2)

    rows = lacking("date") | (lacking("verdict") & lacking("report_no"))
    for cells in plan.cells(*RESULT_FIELDS, "finding") if rows.any() else []:
        rows &= ~cells.filled | cells.holds("/-")
    return rows
