"""Storing what was found: a row for each finding, and each checklist's results."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from inspections.catalogue.phrases import Typed, Wordings, phrase_ids, stored_ids
from inspections.keys import key_of
from inspections.language.attributes import State
from inspections.models import Checklist, Finding
from inspections.reader.records import LONGEST_FIELD, WRITTEN, Records
from inspections.uploads.storing.hashing import by_distinct
from inspections.uploads.storing.identity import FINDING_FIELDS, distinct_rows
from inspections.uploads.storing.plan import Plan
from qizhongjixie.bulk import insert_columns
from qizhongjixie.jobs.progress import Progress

ITEM_FIELDS = ["text", "clause", "attribute"]


def read_ahead(plan: Plan, progress: Progress) -> Wordings:
    """Split and match what an import is likely to store. Under the lock, that would hold up every other writer."""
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


def split_findings(cells: list[tuple], wordings: Wordings, progress: Progress) -> list[list[Typed]]:
    """The findings in each distinct cell, which has the values of `FINDING_FIELDS`."""
    findings = []
    for number, (text, note, clause, section, state) in enumerate(cells):
        if not number % 1000:
            progress(number / len(cells))
        findings.append(wordings.findings_in(text, note, clause, section, state != WRITTEN))
    return findings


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


def finding_rows(
    records: Records,
    inspection_ids: np.ndarray,
    wordings: Wordings,
    ids_of: Callable[[list[Typed]], list[int]],
    progress: Progress,
) -> pd.DataFrame:
    """Rows for `Finding`. `inspection_ids` is 0 for each inspection that is not wanted, and `ids_of` gives phrases."""
    cells = records.findings
    owner = inspection_ids[cells["inspection"].to_numpy(dtype=np.int64)]
    wanted = (owner > 0) & cells["state"].isin([WRITTEN, State.FAIL.value]).to_numpy()
    if not wanted.any():
        return pd.DataFrame(columns=["inspection", "phrase", "row"], dtype=np.int64).assign(status="", is_closed=False)
    codes, distinct = distinct_rows(cells.loc[wanted, FINDING_FIELDS])
    pieces = split_findings(distinct, wordings, progress)
    ids = ids_of([piece for cell in pieces for piece in cell])

    piece_counts = np.array([len(cell) for cell in pieces])
    counts = piece_counts[codes]
    first_piece = np.repeat((piece_counts.cumsum() - piece_counts)[codes], counts)
    place_in_cell = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    findings = pd.DataFrame(
        {
            "inspection": np.repeat(owner[wanted], counts),
            "phrase": np.array(ids, dtype=np.int64)[first_piece + place_in_cell],
            "row": np.repeat(cells["row"].to_numpy()[wanted], counts),
            "status": np.repeat(by_distinct(cells["status"], lambda text: text[:LONGEST_FIELD])[wanted], counts),
            "is_closed": np.repeat(cells["is_closed"].to_numpy(dtype=bool)[wanted], counts),
        }
    )
    # Of two rows with the same words, one that is still open stands.
    distinct_findings = findings.sort_values("is_closed", kind="stable").drop_duplicates(["inspection", "phrase"])
    return distinct_findings.sort_index().sort_values("inspection", kind="stable")


def checklist_columns(records: Records, id_of: Callable[[list[Typed]], int]) -> dict[str, np.ndarray]:
    """Each inspection's `checklist` and `item_results`; nothing if the file has no checklist."""
    if records.checked_items.empty:
        return {}
    checklist_of = records.inspections["checklist"].to_numpy()
    ids = np.full(len(checklist_of), None, dtype=object)
    results = np.full(len(checklist_of), "", dtype=object)

    marks = records.findings[records.findings["state"] != WRITTEN]
    marks = marks.assign(checklist=checklist_of[marks["inspection"].to_numpy(dtype=np.int64)])
    marks_by_checklist = dict(iter(marks.groupby("checklist")))
    for number, listed in records.checked_items.groupby("checklist"):
        items = distinct_rows(listed[ITEM_FIELDS])[1]
        members = np.flatnonzero(checklist_of == number)
        ids[members] = id_of([Typed(text, "", clause, section, stated=True) for text, clause, section in items])
        results[members] = _item_results(items, members, marks_by_checklist.get(number, marks.iloc[:0]))
    return {"checklist": ids, "item_results": results}


def store_checklist(items: list[Typed]) -> int:
    phrases = phrase_ids(items, Wordings())
    return Checklist.objects.get_or_create(key=key_of(*map(str, phrases)), defaults={"phrases": phrases})[0].pk


def _item_results(items: list[tuple], members: np.ndarray, marks: pd.DataFrame) -> np.ndarray:
    column_of = {item: column for column, item in enumerate(items)}
    codes, marked_items = distinct_rows(marks[ITEM_FIELDS])
    columns = np.array([column_of.get(item, -1) for item in marked_items], dtype=np.int64)[codes]
    rows = np.searchsorted(members, marks["inspection"].to_numpy())
    letters = np.full((len(members), len(items)), State.PASS.value, dtype="S1")
    # A failure comes last, so that it stands where a form lists one item twice.
    for state in (State.NOT_APPLICABLE, State.NOT_TESTED, State.FAIL):
        marked = (columns >= 0) & (marks["state"] == state.value).to_numpy()
        letters[rows[marked], columns[marked]] = state.value
    return np.array([row.decode() for row in letters.view(f"S{len(items)}").ravel().tolist()], dtype=object)
