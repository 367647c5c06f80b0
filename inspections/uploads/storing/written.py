"""Keeps the rows just imported in memory, so that an analysis straight afterwards need not read them back."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from inspections.frames.columns import as_frame, joined_frames
from inspections.frames.loading import record_set, with_references
from inspections.frames.record_set import FIELDS, RecordSet
from inspections.models import Finding, Inspection, RecordsState

# More than this are better read in parts than held at once.
MOST_RECORDS = 1_000_000


class Written:
    """Usable only for consecutive imports that did nothing but add records."""

    def __init__(self) -> None:
        self._count = 0
        self._versions: dict[int, int] = {}  # by upload
        self._inspections: list[pd.DataFrame] = []
        self._findings: list[pd.DataFrame] = []

    def add(self, upload_id: int, version: int, inspections: Mapping[str, Any], findings: Mapping[str, Any]) -> None:
        """The columns are those that `insert_columns` was given."""
        self._count += len(inspections["id"])
        if self._count > MOST_RECORDS:
            self._versions, self._inspections, self._findings = {}, [], []
            return
        self._versions[upload_id] = version
        self._inspections.append(as_frame(Inspection, inspections, ["id", *FIELDS]))
        found = as_frame(Finding, findings, ["inspection", "phrase", "status", "is_closed"])
        self._findings.append(found.assign(has_status=(found.pop("status") != "") | found["is_closed"]))

    def records(self, upload_ids: Collection[int]) -> RecordSet | None:
        """What `load_records` would return, or None if some rows were not kept or anything has changed since."""
        if set(upload_ids) != self._versions.keys():
            return None
        # Each change raises the version by one, so no other has come between these.
        version = min(self._versions.values()) + len(self._versions) - 1
        rows = with_references(joined_frames(self._inspections), joined_frames(self._findings))
        records = record_set(version, rows)
        return records if RecordsState.now().version == version else None
