"""Applies a candidate's plans, and returns the records with the claim on each cell."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from inspections.language.headings.meanings import heading_meaning
from inspections.reader.book import Addresses, Cell
from inspections.reader.candidates import Candidate
from inspections.reader.claims import UNCLAIMED
from inspections.reader.context import Context
from inspections.reader.executor.assembly import assemble
from inspections.reader.executor.breakdown_findings import read_faults
from inspections.reader.executor.claims import CODES, Claims
from inspections.reader.executor.details import read_details
from inspections.reader.executor.joining import join_lists
from inspections.reader.executor.measurements import read_measurements
from inspections.reader.executor.outside_defects import find_inspection
from inspections.reader.executor.parts import Part
from inspections.reader.executor.results import read_results
from inspections.reader.executor.statuses import read_statuses
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.plan import Cause, Plan, Role
from inspections.reader.records import Records
from inspections.tabular.grid import first_positions


@dataclass
class Outcome:
    """The result of applying plans. `unjoined` are inspections that have findings but are not on the list."""

    candidate: Candidate
    parts: list[Part]
    records: Records
    claims: Claims
    unjoined: np.ndarray
    _by_form: dict[int, list[int]] = field(default_factory=dict)

    def inspections_at(self, line: int) -> list[int]:
        """The inspections whose row or form includes this line."""
        if not self._by_form:
            self._by_form = _forms_by_line(self)
        if found := self._by_form.get(line):
            return found
        return sorted({int(n) for part in self.parts for n in part.inspection_of[part.plan.region.lines == line]})


def apply(candidate: Candidate, context: Context) -> Outcome:
    parts = [_part(plan, context) for plan in candidate.plans]
    for cell, meaning in context.cells.items():
        if meaning == "finding":
            _add_finding(cell, parts, candidate, context)
    records, unjoined = join_lists(assemble(parts, context.book), parts, context.vocabulary)
    claims = Claims(context.book)
    for part in parts:
        _claim_columns(part, claims)
    _claim_labels(parts, claims)
    for aside in candidate.asides:
        claims.set_aside(aside.lines, aside.claim, aside.first_column)
    for part in parts:
        for unread in part.unread:
            for addresses in unread.column.addresses if unread.cause is not Cause.CLAUSE_HEADING else ():
                claims.set(addresses.take(unread.rows), UNCLAIMED)
    for cell, meaning in context.cells.items():
        is_taken = meaning == "finding" and any(cell in part.results.added for part in parts)
        if is_taken or (meaning == "ignore" and claims[cell] in (UNCLAIMED, "finding")):
            claims.codes[cell.column, cell.line] = CODES[meaning]
    return Outcome(candidate, parts, records, claims, unjoined)


def voided(candidate: Candidate, records: Records, context: Context) -> pd.DataFrame | None:
    """The inspections marked as cancelled, except those that the file also has uncancelled."""
    if not candidate.voided:
        return None
    rows = assemble([_part(plan, context) for plan in candidate.voided], context.book).inspections
    key = [*NAMING_FIELDS, "date"]
    key += [name for name in ("part", "description") if name in rows and name in records.inspections]
    again = pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(records.inspections[key]))
    return rows[~again & (rows[list(NAMING_FIELDS)] != "").any(axis=1)].reset_index(drop=True)


def _part(plan: Plan, context: Context) -> Part:
    results = read_faults(plan, context) if plan.table_kind else read_results(plan, context)
    statuses = read_statuses(plan, context.vocabulary)
    return Part(plan, results, statuses, read_details(plan, context), read_measurements(plan, context))


def _add_finding(cell: Cell, parts: list[Part], candidate: Candidate, context: Context) -> None:
    """Adds a cell that the user has called a finding, or its comment, to the inspection that it belongs to."""
    book = context.book
    comments = [text for at, text in book.comments(book.sheet_of(cell.line)) if at == cell]
    text = "\n".join(comments) or book.text(cell)
    text = "\n".join(concern.text for concern in context.vocabulary.concerns(text)) or text
    if cell in context.homes:
        if home := find_inspection(context.homes[cell], parts):
            home[0].results.add_written(home[1], text, cell)
        return
    forms = {
        form
        for aside in candidate.asides
        if aside.forms is not None
        for form in aside.forms[aside.lines == cell.line].tolist()
    }
    for part in parts:
        plan, region = part.plan, part.plan.region
        own = [each.rows_at(cell) for column in region.columns for each in column.addresses]
        rows = np.any(own, axis=0) if np.any(own) else region.lines == cell.line
        if not rows.any():
            rows = np.isin(region.form_of, list(forms)) | (sum(len(each.firsts) for each in parts) == 1)
        if rows.any() and (plan.groups[rows] == plan.groups[rows][0]).all():
            part.results.add_written(int(rows.argmax()), text, cell)
            return


def _claim_columns(part: Part, claims: Claims) -> None:
    for role in part.plan.roles:
        if role.field and not role.column.is_label:
            codes = part.results.claims.get(role, CODES[_claim_of(role)])
            for addresses in role.column.addresses:
                claims.read(addresses, codes)


def _claim_labels(parts: list[Part], claims: Claims) -> None:
    """Claims the cells of a form's labels. A cell that holds both label and value is claimed as "label"."""
    labels = [role for part in parts for role in part.plan.roles if role.column.is_label]
    taken: dict[Cell, str] = {}
    for role in labels:
        for cell in label_cells(role):
            is_inline = claims.book.text(cell) not in role.contents.texts
            claim = role.field or UNCLAIMED
            taken[cell] = "label" if role.field and is_inline and (cell in taken or claim != "finding") else claim
    for cell, claim in taken.items():
        claims.read(Addresses(np.array([cell.line]), cell.column), CODES[claim])
    # A label that is still in question stays unclaimed, even though its row is set aside.
    for part in parts:
        part.leave_unread(role for role in part.plan.roles if not role.field)


def label_cells(role: Role) -> Iterator[Cell]:
    for addresses in role.column.addresses:
        keys = addresses.lines.astype(np.int64) << 16 | addresses.columns
        for key in np.unique(keys[addresses.lines >= 0]).tolist():
            yield Cell(key >> 16, key & 0xFFFF)


def _claim_of(role: Role) -> str:
    return "serial" if role.field == "ignore" and heading_meaning(role.heading).name == "serial" else role.field


def _forms_by_line(outcome: Outcome) -> dict[int, list[int]]:
    inspection_of: dict[int, int] = {}
    for part in outcome.parts:
        if part.plan.region.is_form:
            firsts = first_positions(part.plan.groups)
            inspection_of.update(
                zip(part.plan.region.form_of[firsts].tolist(), part.inspection_of[firsts].tolist(), strict=True)
            )
    by_line: dict[int, list[int]] = {-1: []}
    for aside in outcome.candidate.asides:
        for line, form in (
            zip(aside.lines.tolist(), aside.forms.tolist(), strict=True) if aside.forms is not None else ()
        ):
            if form in inspection_of and inspection_of[form] not in by_line.setdefault(line, []):
                by_line[line].append(inspection_of[form])
    return by_line
