"""A file's records as the columns of the tables that will hold them. No Django."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from inspections.catalogue.typed import FindingReader, Typed
from inspections.language.attributes import State
from inspections.language.catalogue import Catalogue
from inspections.language.measurements.quantities import known_quantities
from inspections.measurements.terms import OVER_IN_CHINESE, OVER_IN_ENGLISH, subject_key
from inspections.reader.records import DATE_FIELDS, LONGEST_FIELD, TEXT_FIELDS, WRITTEN, Records
from inspections.tabular.text import is_chinese
from inspections.uploads.storing.hashing import by_distinct
from inspections.uploads.storing.identity import FINDING_FIELDS, distinct_rows, iso_dates
from inspections.uploads.storing.keyed import Keyed

ITEM_FIELDS = ["text", "clause", "attribute"]
SUBJECT_FIELDS = ["quantity", "name", "unit", "position"]


def inspection_columns(keyed: Keyed, catalogue: Catalogue) -> dict[str, np.ndarray]:
    """The fields of `Inspection` that follow from the file and the catalogue alone."""
    rows = keyed.records.inspections
    codes, outcomes = distinct_rows(rows[["verdict", "reinspection_result"]])
    rectified = np.array([catalogue.is_put_right(*outcome) for outcome in outcomes], bool)[codes]
    columns = {name: rows[name].to_numpy(dtype=object) for name in (*TEXT_FIELDS, "results")}
    columns |= {name: iso_dates(rows[name], None) for name in DATE_FIELDS}
    return columns | {
        "verdict_text": columns["verdict"],
        "verdict": by_distinct(rows["verdict"], catalogue.verdict),
        "rectified": rectified,
        "is_reinspection": keyed.is_reinspection,
        "record_kind": rows["record_kind"].to_numpy(dtype=object),
        "passes_inferred": rows["passes_inferred"].to_numpy(dtype=bool),
    }


def split_findings(cells: list[tuple], wordings: FindingReader, progress: Callable[[float], None]) -> list[list[Typed]]:
    """The findings in each distinct cell, which has the values of `FINDING_FIELDS`."""
    findings = []
    for number, (text, note, clause, section, state) in enumerate(cells):
        if not number % 1000:
            progress(number / len(cells))
        findings.append(wordings.findings_in(text, note, clause, section, state != WRITTEN))
    return findings


def finding_rows(
    records: Records,
    inspection_ids: np.ndarray,
    wordings: FindingReader,
    ids_of: Callable[[list[Typed]], list[int]],
    progress: Callable[[float], None],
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


def measurement_rows(measurements: pd.DataFrame, ids: Sequence[int] | np.ndarray) -> tuple[pd.DataFrame, list[Typed]]:
    """The rows of the records that have an id, with `phrase` as a position in the list of findings."""
    rows = measurements.assign(inspection=np.asarray(ids, dtype=np.int64)[measurements["inspection"].to_numpy(int)])
    rows = rows[rows["inspection"] != 0].astype({"value": float, "nominal": float, "limit": float})
    rows = rows.assign(
        **{name: rows[name].astype("str").str[:LONGEST_FIELD] for name in (*SUBJECT_FIELDS, "text")},
        direction=rows.get("direction", 0),
        bound=rows.get("bound", 0),
    )
    subjects = list(rows[SUBJECT_FIELDS].drop_duplicates().itertuples(index=False, name=None))
    number = rows.groupby(SUBJECT_FIELDS, sort=False).ngroup().to_numpy()
    keys = np.array([subject_key(*subject) for subject in subjects], dtype=np.int64)
    kept = ["inspection", "row", *SUBJECT_FIELDS, "text", "value", "bound", "nominal", "limit"]
    kept += ["direction", "is_replacement"]
    return rows[kept].assign(subject=keys[number], phrase=number), [_over_limit(*subject) for subject in subjects]


def _over_limit(quantity: str, name: str, unit: str, position: str) -> Typed:
    """The finding for a value over its limit. It omits the numbers, so its closure survives an edit of the limit."""
    if known := known_quantities().get(quantity):
        name, unit = known.name_zh, ""
    over = OVER_IN_CHINESE if any(map(is_chinese, name)) else OVER_IN_ENGLISH
    # Keep the position apart: in the text or the note, 主钩 (main hook) would turn a rope's finding into a hook's.
    return Typed(name, f"{unit} {over}".strip(), position and f"({position})"[:LONGEST_FIELD], section="", stated=True)
