"""A file's inspections as the tables would hold them, made in memory so that no lock is taken."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inspections.catalogue.phrases import Typed, Wordings, stored_ids
from inspections.findings import PhraseRow, phrase_rows
from inspections.frames import FIELDS, Rows
from inspections.language.kinds import RecordKind
from inspections.measurements.storing import as_stored
from inspections.models import Equipment
from inspections.reader.records import DATE_FIELDS, Records
from inspections.uploads.storing.findings import checklist_columns, finding_rows
from inspections.uploads.storing.identity import NO_CRANE
from inspections.uploads.storing.lookup import look_up
from inspections.uploads.storing.plan import Keyed
from inspections.uploads.storing.rows import inspection_columns
from qizhongjixie.jobs.progress import SILENT, Progress

# What is not stored yet is numbered from here, beyond any real id.
FIRST_ID = 2**52


class Phrases:
    """Places findings as an import would: stored phrases and the review queue's answers go before the matcher."""

    def __init__(self) -> None:
        self.wordings = Wordings()
        self.rows: dict[Typed, PhraseRow] = {}

    def of(self, findings: Sequence[Typed], progress: Progress = SILENT) -> list[PhraseRow]:
        unseen = [finding for finding in dict.fromkeys(findings) if finding not in self.rows]
        ids = stored_ids(unseen)
        stored = {row.pk: row for row in phrase_rows(ids.values())}
        for number, finding in enumerate(unseen):
            progress(number / len(unseen))
            self.rows[finding] = stored[ids[finding]] if finding in ids else self._new(finding)
        return [self.rows[finding] for finding in findings]

    def _new(self, finding: Typed) -> PhraseRow:
        match, doubt = self.wordings.answered(finding)
        place = (*match, bool(finding.stated))
        return PhraseRow(FIRST_ID + len(self.rows), finding.text, finding.note, finding.clause, *place, doubt)


def unsaved_rows(keyed: Keyed, wanted: np.ndarray, progress: Progress) -> Rows:
    """Of the inspections in the mask `wanted`. A crane that is not stored yet is numbered from `FIRST_ID`."""
    records, phrases = keyed.records, Phrases()
    checklists: dict[int, list[int]] = {}

    def phrase_ids(findings: list[Typed]) -> list[int]:
        return [row.pk for row in phrases.of(findings, progress.part(0.4, 1))]

    def checklist_id(items: list[Typed]) -> int:
        number = FIRST_ID + len(checklists)
        checklists[number] = [row.pk for row in phrases.of(items)]
        return number

    ids = np.where(wanted, FIRST_ID + np.arange(len(wanted)), 0)
    findings = finding_rows(records, ids, phrases.wordings, phrase_ids, progress.part(0, 0.4))
    findings["has_status"] = (findings["status"] != "") | findings["is_closed"]
    columns = inspection_columns(keyed) | {name: records.inspections[name].to_numpy() for name in DATE_FIELDS}
    columns |= {"id": ids, "identity": keyed.keys.identity, "content": keyed.keys.content}
    stored = look_up(Equipment.objects.all(), "key", keyed.keys.crane)[:, 0]
    is_new = (stored == 0) & (keyed.keys.crane != NO_CRANE)
    columns["equipment"] = np.where(is_new, FIRST_ID + pd.factorize(keyed.keys.crane)[0], stored)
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
    rows, findings = as_stored(records.measurements, ids)
    phrase_ids = np.array([row.pk for row in phrases.of(findings)], dtype=np.int64)
    return rows.assign(id=FIRST_ID + np.arange(len(rows)), phrase=phrase_ids[rows["phrase"]])
