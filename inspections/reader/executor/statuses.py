"""Reads whether each row's defects have been put right."""

import datetime
from functools import partial
from typing import NamedTuple

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.vocabulary import Vocabulary
from inspections.reader.plan import Plan, Role
from inspections.tabular.dates import read_dates
from inspections.tabular.grid import Column, combined_codes, first_positions


class Statuses(NamedTuple):
    """Each row's status, and whether it is closed. `rechecks` are results that apply to the whole inspection."""

    texts: Column
    closed: np.ndarray
    rechecks: Column


def read_statuses(plan: Plan, vocabulary: Vocabulary) -> Statuses:
    """A defect is closed if its status and its re-check, where it has them, both say so."""
    rechecks, roles = plan.identity.texts["reinspection_result"], plan.of("status")
    if not roles and not _differs_within_inspections(plan, rechecks):
        return Statuses(Column.repeated("", len(rechecks)), np.zeros(len(rechecks), bool), rechecks)
    said = [(each.column.cells, _is_yes_or_no_heading(each)) for each in roles] + [(rechecks, False)]
    filled = [cells.filled & ~cells.holds("/-—") for cells, _ in said]
    put_right = [cells.each(partial(vocabulary.says_put_right, answers_heading=asks)) for cells, asks in said]
    for at, each in enumerate(roles):
        put_right[at] |= _closed_on_a_day(plan, each, vocabulary)
    closed = np.any(filled, axis=0) & np.all(
        [right | ~some for right, some in zip(put_right, filled, strict=True)], axis=0
    )
    codes = combined_codes([cells.codes for cells, _ in said])
    texts = ["; ".join(filter(None, (cells[row] for cells, _ in said)))[:200] for row in first_positions(codes)]
    # One row's passed re-check says nothing of the defects in the other rows.
    has_open = np.bincount(plan.groups, ~closed)[plan.groups] > 0
    whole = Column(np.where(has_open & put_right[-1], 0, rechecks.codes), rechecks.texts)
    return Statuses(Column.of(texts, codes), closed, whole)


def _closed_on_a_day(plan: Plan, role: Role, vocabulary: Vocabulary) -> np.ndarray:
    """Rows with a past date under "Date closed". No row counts if clean rows have one too: it closes the job."""
    cells, told = role.column.cells, plan.cells("result") or plan.cells("finding")
    if heading_meaning(role.heading) != ("status", 1) or not told:
        return np.zeros(len(cells), bool)
    is_sound = np.all([~each.filled | each.each(vocabulary.says_nothing_found) for each in told], axis=0)
    days = read_dates(cells, plan.date_order).values.astype("datetime64[D]")
    has_come = days <= np.datetime64(datetime.date.today())
    return has_come & ~(days < plan.identity.dates["date"]) & ~(has_come & is_sound).any()


def _is_yes_or_no_heading(role: Role) -> bool:
    """Whether the heading is a yes-or-no question, such as 是否整改 or "Closed?"."""
    heading = role.heading.lower().strip("?？ ")
    return heading.startswith("是否") or heading.endswith(("ed", "out"))


def _differs_within_inspections(plan: Plan, rechecks: Column) -> bool:
    """Whether rows of one inspection have different re-check results. A continuation row's blank is ignored."""
    if plan.region.is_form or not rechecks.filled.any():
        return False
    own = plan.identity.named | rechecks.filled
    return bool(combined_codes([plan.groups[own], rechecks.codes[own]]).max() >= len(np.unique(plan.groups[own])))
