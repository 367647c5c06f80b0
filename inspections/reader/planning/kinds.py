"""Decides each row's kind of record: by its own cell, else the answer, the title, the columns, or memory."""

import re
from collections.abc import Callable

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.patterns import FAULT_HEADING, REPAIRER_HEADING
from inspections.language.record_kinds import Kinds, RecordKind, kinds_in_cell, kinds_in_title, only
from inspections.reader.answers import SheetAnswers
from inspections.reader.plan import Plan
from inspections.tabular.grid import Column
from inspections.tabular.text import alphanumeric, spaceless


def settle_kinds(plan: Plan, answers: SheetAnswers) -> None:
    """Sets `plan.kinds`. Words that may mean several kinds go into `kind_words`, for the audit to ask about."""
    said = [*answers.kinds.items(), *plan.memory.kinds.items()]

    def kind_of(text: str, kinds: Kinds, key: Callable[[str], str]) -> str:
        if len(kinds) < 2:
            return only(kinds) or ""
        plan.kind_words[text] = next((kind for word, kind in said if key(word) == key(text)), "")
        return plan.kind_words[text]

    cells, title = plan.identity.texts["kind"].compact(), plan.region.title
    plan.kind_words = {}
    own = [kind_of(text, kinds_in_cell(text), spaceless) for text in cells.texts]
    is_silent = [not kinds_in_cell(text) for text in cells.texts]
    of_table = answers.kind
    if not of_table and cells.counts[is_silent].any():
        of_title = kinds_in_title(title)
        of_table = (
            only(of_title) or _by_columns(plan) or (kind_of(title, of_title, title_key) if title else plan.memory.kind)
        )
    plan.kinds = Column.of(
        [of_table if silent else kind for kind, silent in zip(own, is_silent, strict=True)], cells.codes
    )


def title_key(title: str) -> str:
    """The title without digits, so that an answer also fits next month's title."""
    return re.sub(r"\d", "", spaceless(title))


def _by_columns(plan: Plan) -> str:
    """The kind that the headings imply, or "": downtime or repaired faults mean breakdowns, 点检日期 a self-check."""
    headings = [alphanumeric(each.heading) for each in plan.roles]
    meanings = {heading_meaning(each.heading).name for each in plan.roles}
    has_faults = any(FAULT_HEADING.fullmatch(alphanumeric(each.heading)) for each in plan.of("finding"))
    is_repaired = any(map(REPAIRER_HEADING.fullmatch, headings)) or ("action" in meanings and not plan.of("verdict"))
    if ("downtime" in meanings or (has_faults and is_repaired)) and not plan.states_results:
        return RecordKind.BREAKDOWN.value
    named = (only(kinds_in_title(each.heading)) for each in plan.of("date", "verdict"))
    return next((kind for kind in named if kind and kind != RecordKind.STATUTORY), "")


def is_breakdown(plan: Plan) -> np.ndarray:
    return plan.kinds.each(RecordKind.BREAKDOWN.value.__eq__)
