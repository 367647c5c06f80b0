"""Storing what was found: a row for each finding, and each checklist's results."""

import numpy as np

from inspections.catalogue.phrases import Wordings, phrase_ids, stored_ids
from inspections.catalogue.typed import Typed
from inspections.keys import key_of
from inspections.models import Checklist, Finding
from inspections.reader.records import WRITTEN, Records
from inspections.uploads.storing.columns import finding_rows, split_findings
from inspections.uploads.storing.identity import FINDING_FIELDS, distinct_rows
from inspections.uploads.storing.plan import Plan
from qizhongjixie.database.bulk import insert_columns
from qizhongjixie.jobs.progress import Progress


def read_ahead(plan: Plan, progress: Progress) -> Wordings:
    """Splits and matches the findings before the lock is taken, so that other writers do not wait for it."""
    wordings, cells = Wordings(), plan.keyed.records.findings
    cells = cells[cells["state"] == WRITTEN]
    if len(cells):
        cells = cells[(plan.new | plan.changed)[cells["inspection"]]]
        split = split_findings(distinct_rows(cells[FINDING_FIELDS])[1], wordings, progress.part(0, 0.6))
        findings, matching = {finding for cell in split for finding in cell}, progress.part(0.6, 1)
        for number, finding in enumerate(findings.difference(stored_ids(findings))):
            matching(number / len(findings))
            wordings.match(finding)
    return wordings


def store_findings(
    records: Records, inspection_ids: np.ndarray, wordings: Wordings, progress: Progress
) -> dict[str, np.ndarray]:
    """Returns the columns that were inserted."""
    findings = finding_rows(
        records,
        inspection_ids,
        wordings,
        lambda typed: phrase_ids(typed, wordings, progress.part(0.1, 0.3)),
        progress.part(0, 0.1),
    )
    if not (findings["is_closed"].any() or (findings["status"] != "").any()):
        findings = findings[["inspection", "phrase", "row"]]  # the database fills blanks faster by itself
    columns = {name: findings[name].to_numpy() for name in findings.columns}
    insert_columns(Finding, columns, progress.part(0.3, 1))
    return columns


def store_checklist(items: list[Typed]) -> int:
    phrases = phrase_ids(items, Wordings())
    return Checklist.objects.get_or_create(key=key_of(*map(str, phrases)), defaults={"phrases": phrases})[0].pk
