"""Asks what kind of record a table holds, where that is in doubt.

Records that state no kind count as statutory inspections. No crane has those daily or weekly, so a table with such
frequent visits is asked about.
"""

import numpy as np

from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind, kinds_in_cell, kinds_in_title
from inspections.reader.audit.questions import Auditor
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.plan import Plan
from inspections.reader.planning.kinds import title_key
from inspections.tabular.grid import combined_codes
from inspections.tabular.questions import MOST_QUESTIONS, Place
from inspections.tabular.text import shortened
from qizhongjixie.messages import Message

LONGEST_WEEK = 9  # days between two weekly checks
FEWEST_RETURNS = 2

_OF_A_LOG = frozenset({RecordKind.SELF_CHECK, RecordKind.BREAKDOWN})
_OF_ANY_TABLE = _OF_A_LOG | {RecordKind.STATUTORY}


def check_kind_words(auditor: Auditor) -> None:
    titles: dict[str, str] = {}
    for part in auditor.outcome.parts:
        plan, column = part.plan, part.plan.one("kind")
        cells = plan.identity.texts["kind"]
        for word in [word for word, kind in plan.kind_words.items() if not kind][:MOST_QUESTIONS]:
            rows = cells.each(word.__eq__)
            if column and rows.any():
                kinds, places = (
                    _OF_A_LOG if plan.table_kind else kinds_in_cell(word),
                    auditor.places(part, column, rows),
                )
            else:
                kinds, places = kinds_in_title(word), _sheet_of(auditor, plan)
                word = titles.setdefault(title_key(word), word)
            text = Message(
                'What kind of record is "%(word)s"? Only a statutory inspection moves the due date.',
                word=shortened(word, 60),
            )
            labels = {kind: label for kind, label in RECORD_KIND_NAMES.items() if kind in kinds & _OF_ANY_TABLE}
            auditor.obstacles.ask_pair("kinds", word, text, labels, places, max(int(rows.sum()), 1))


def check_open_kinds(auditor: Auditor) -> None:
    for plan in (part.plan for part in auditor.outcome.parts if part.plan.is_kind_open):
        _ask_kind(auditor, plan, Message("This may be a log of breakdowns. What kind of record is it?"))


def check_recurring(auditor: Auditor) -> None:
    for part in auditor.outcome.parts:
        if not all(part.plan.kind_words.values()):
            continue
        plan, identity, firsts = part.plan, part.plan.identity, part.firsts
        is_reinspection = identity.texts["kind"].each(auditor.vocabulary.catalogue.is_reinspection)
        has_crane = np.any([identity.texts[field].filled for field in CRANE_FIELDS], axis=0)
        rows = firsts[(~plan.kinds.filled & ~is_reinspection & has_crane & ~np.isnat(identity.dates["date"]))[firsts]]
        if len(rows) <= FEWEST_RETURNS:
            continue
        cranes = combined_codes([identity.texts[field].codes[rows] for field in (*CRANE_FIELDS, "owner")])
        visits = np.sort(cranes.astype(np.int64) << 32 | identity.dates["date"][rows].astype(np.int64) + 2**20)
        gaps = np.diff(visits)
        gaps = gaps[gaps > 0]  # a crane's rows of one day are one visit
        returns = int(np.count_nonzero(gaps <= LONGEST_WEEK))
        if returns >= max(FEWEST_RETURNS, 0.4 * (len(gaps) + 1)):
            _ask_kind(auditor, plan, Message("The same cranes come daily or weekly here. What kind of record is this?"))


def _ask_kind(auditor: Auditor, plan: Plan, text: Message) -> None:
    kinds = [kind.value for kind in RecordKind if kind in _OF_ANY_TABLE]
    auditor.obstacles.ask_one_of("kind", text, _sheet_of(auditor, plan), among=kinds)


def _sheet_of(auditor: Auditor, plan: Plan) -> list[Place]:
    return [auditor.book.sheet_place(auditor.book.sheet_of(plan.region.first_line))]
