"""A file's records as the tables would hold them, made without writing anything. No Django."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from inspections.catalogue.typed import FindingReader, Typed
from inspections.frames.findings import PhraseRow
from inspections.frames.record_set import FIELDS, Rows
from inspections.language.record_kinds import RecordKind
from inspections.reader.records import DATE_FIELDS, Records
from inspections.uploads.storing.columns import checklist_columns, finding_rows, inspection_columns, measurement_rows
from inspections.uploads.storing.keyed import Keyed

# What is not stored yet is numbered from here, beyond any real id.
FIRST_ID = 2**52


def _ignore(share: float) -> None:
    pass


class Phrases:
    """Places findings in the catalogue, and numbers them."""

    def __init__(self, wordings: FindingReader) -> None:
        self.wordings = wordings
        self.rows: dict[Typed, PhraseRow] = {}

    def of(self, findings: Sequence[Typed], progress: Callable[[float], None] = _ignore) -> list[PhraseRow]:
        unseen = [finding for finding in dict.fromkeys(findings) if finding not in self.rows]
        stored = self.stored(unseen)
        for number, finding in enumerate(unseen):
            progress(number / len(unseen))
            self.rows[finding] = stored.get(finding) or self._new(finding)
        return [self.rows[finding] for finding in findings]

    def stored(self, findings: list[Typed]) -> Mapping[Typed, PhraseRow]:
        """Those of the findings that have a stored phrase: none, without a database."""
        return {}

    def _new(self, finding: Typed) -> PhraseRow:
        match, doubt = self.wordings.answered(finding)
        place = (*match, bool(finding.stated))
        return PhraseRow(FIRST_ID + len(self.rows), finding.text, finding.note, finding.clause, *place, doubt)


def rows_in_memory(
    keyed: Keyed,
    wanted: np.ndarray,
    equipment: np.ndarray,
    phrases: Phrases,
    progress: Callable[[float], None] = _ignore,
) -> Rows:
    """Of the inspections in the mask `wanted`. `equipment` has the id of each row's crane, or 0."""
    records = keyed.records
    checklists: dict[int, list[int]] = {}

    def phrase_ids(findings: list[Typed]) -> list[int]:
        return [row.pk for row in phrases.of(findings, lambda share: progress(0.4 + 0.6 * share))]

    def checklist_id(items: list[Typed]) -> int:
        number = FIRST_ID + len(checklists)
        checklists[number] = [row.pk for row in phrases.of(items)]
        return number

    ids = np.where(wanted, FIRST_ID + np.arange(len(wanted)), 0)
    findings = finding_rows(records, ids, phrases.wordings, phrase_ids, lambda share: progress(0.4 * share))
    findings["has_status"] = (findings["status"] != "") | findings["is_closed"]
    columns = inspection_columns(keyed, phrases.wordings.matcher.catalogue) | {
        name: records.inspections[name].to_numpy() for name in DATE_FIELDS
    }
    columns |= {"id": ids, "identity": keyed.keys.identity, "content": keyed.keys.content, "equipment": equipment}
    if listed := checklist_columns(records, checklist_id):
        columns |= listed | {"checklist": np.where(listed["checklist"].astype(bool), listed["checklist"], 0)}
    defaults = {"is_current": True, "upload": FIRST_ID, "checklist": 0, "item_results": "", "group_ids": ""}
    defaults |= {"record_kind": RecordKind.STATUTORY.value, "passes_inferred": False}
    frame = pd.DataFrame({name: columns.get(name, defaults.get(name)) for name in ("id", *FIELDS)})
    measurements = _measurements(records, ids, phrases)
    frame = frame[wanted].astype({"checklist": np.int64})
    return Rows(frame, findings, checklists, list(phrases.rows.values()), measurements)


def _measurements(records: Records, ids: np.ndarray, phrases: Phrases) -> pd.DataFrame | None:
    if records.measurements is None or not ids[records.measurements["inspection"].to_numpy(dtype=np.int64)].any():
        return None
    rows, findings = measurement_rows(records.measurements, ids)
    phrase_ids = np.array([row.pk for row in phrases.of(findings)], dtype=np.int64)
    return rows.assign(id=FIRST_ID + np.arange(len(rows)), phrase=phrase_ids[rows["phrase"]])
