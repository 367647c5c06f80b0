"""Loads the records a batch of cranes at a time, for a fleet that is too large to fit in memory."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_catalogue
from inspections.current_versions import latest_versions
from inspections.frames.columns import id_ranges, joined_frames, read_frame
from inspections.frames.findings import (
    PhraseRow,
    listed_items_of,
    phrase_table,
    reported_by_upload,
    without_described_crosses,
    written_findings,
)
from inspections.frames.loading import (
    all_renamings,
    cranes_of,
    groups_of,
    imported_among,
    record_set,
    versions_of,
    with_findings,
)
from inspections.frames.names import Spellings
from inspections.frames.record_set import FIELDS, RecordSet, Rows, Whole, leading_kind_of
from inspections.models import Inspection, RecordsState
from qizhongjixie.files.spill import Spill
from qizhongjixie.jobs.progress import SILENT, Progress

PART_RECORDS = 100_000
# How many parts' worth of records are read at once. Each batch adds a piece to every part, so use few batches.
BATCH_PARTS = 2


class RecordParts:
    """The result of `load_records`, split into `RecordSet`s of whole cranes. Use in a `with`, inside a `snapshot`.

    There is at least one part. They go by the cranes' ids, and the records that name no crane come last. Each is what
    `only` would make of the whole, so items, categories and `could_report` are alike in all.

    The table is read once, in its own order, and sorted on disk: a crane's records lie all over it.
    """

    def __init__(self, upload_ids: Sequence[int] = (), *, progress: Progress = SILENT) -> None:
        self.version = RecordsState.now().version
        self._spill, self._survey = Spill(), _Survey()
        self._numbers: set[int] = set()
        self._last_cranes, self._without_crane = _last_cranes(), 0
        try:
            for rows in _batches(upload_ids, progress):
                self._survey.add(rows)
                self._share_out(rows)
        except BaseException:
            self._spill.close()
            raise
        self._whole = self._survey.whole()
        self.kinds = self._whole.kinds
        self.leading_kind = leading_kind_of(self.kinds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._spill.close()

    def __len__(self) -> int:
        return max(len(self._numbers), 1)

    def __iter__(self) -> Iterator[RecordSet]:
        for turn, number in enumerate(sorted(self._numbers) or [0]):
            if turn:
                # Python's collector counts objects and not bytes, so it would let many parts' arrays pile up in cycles.
                gc.collect()
            yield self._part(number)

    def reporting(self, progress: Progress) -> Iterator[RecordSet]:
        for number, records in enumerate(self):
            progress(number / len(self))
            yield records

    def _part(self, number: int) -> RecordSet:
        pieces = list(self._spill.read(number)) or [with_findings(read_frame(Inspection.objects.filter(pk=0), FIELDS))]
        measured = [piece.measurements for piece in pieces if piece.measurements is not None]
        rows = Rows(
            joined_frames([piece.inspections for piece in pieces]),
            joined_frames([piece.findings for piece in pieces]),
            self._survey.checklists,
            list(self._survey.phrases.values()),
            joined_frames(measured) if measured else None,
        )
        return record_set(self.version, rows, self._whole)

    def _share_out(self, rows: Rows) -> None:
        frame, crane = rows.inspections, cranes_of(rows.inspections).to_numpy()
        part = np.searchsorted(self._last_cranes, crane)
        alone = np.flatnonzero(crane == 0)
        part[alone] = len(self._last_cranes) + 1 + (self._without_crane + np.arange(len(alone))) // PART_RECORDS
        self._without_crane += len(alone)

        def by_part(table: pd.DataFrame | None, key: str) -> dict[int, pd.DataFrame]:
            if table is None:
                return {}
            numbers = part[pd.Index(frame["id"]).get_indexer(pd.Index(table[key]))]
            return {number: _compact(piece) for number, piece in table.groupby(numbers)}

        findings, measured = by_part(rows.findings, "inspection"), by_part(rows.measurements, "inspection")
        for number, piece in by_part(frame, "id").items():
            self._numbers.add(number)
            self._spill.add(number, Rows(piece, findings.get(number, rows.findings[:0]), {}, [], measured.get(number)))


class _Survey:
    """Gathers a `Whole` from batches of the records."""

    def __init__(self) -> None:
        self.phrases: dict[int, PhraseRow] = {}
        self.checklists: dict[int, list[int]] = {}
        self._written: set[int] = set()
        self._kinds: set[str] = set()
        self._group_names: dict[str, set[str]] = defaultdict(set)
        self._reported: list[pd.DataFrame] = []
        self._spellings = Spellings(all_renamings())

    def add(self, rows: Rows) -> None:
        frame = rows.inspections
        self.phrases.update((row.pk, row) for row in rows.phrases)
        self.checklists.update(rows.checklists)
        self._written.update(rows.findings["phrase"].unique().tolist())
        self._kinds.update(frame["record_kind"].unique())
        self._spellings.count(frame)
        for name, column in groups_of(frame).items():
            self._group_names[str(name)].update(column.cat.categories.tolist())
        phrases, items = phrase_table(rows.phrases, current_catalogue())
        written = written_findings(frame, rows.findings, phrases)
        self._reported.append(
            reported_by_upload(frame, without_described_crosses(written[written["is_defect"]], items), items)
        )

    def whole(self) -> Whole:
        phrases, items = phrase_table([self.phrases[pk] for pk in sorted(self.phrases)], current_catalogue())
        return Whole(
            *(phrases, items, listed_items_of(phrases, items, self.checklists, self._written)),
            reported=pd.concat(self._reported).groupby(level=0).any(),
            spellings=self._spellings,
            group_names={name: pd.Index(sorted(names), dtype="str") for name, names in self._group_names.items()},
            kinds=self._kinds,
        )


def _batches(upload_ids: Sequence[int], progress: Progress) -> Iterator[Rows]:
    """Yields the records in batches: at least one, even if there are no records."""
    rows, ranges = versions_of(upload_ids), id_ranges(Inspection, BATCH_PARTS * PART_RECORDS)
    stale = len(upload_ids) > 1 or (upload_ids and rows.filter(is_current=False).exists())
    latest = np.sort(latest_versions(imported_among(upload_ids))) if stale else None
    for number, (first, last) in enumerate(ranges):
        progress(number / len(ranges))
        frame = read_frame(rows.filter(pk__range=(first, last)), FIELDS)
        if latest is not None:
            frame = frame[frame["id"].isin(latest[slice(*np.searchsorted(latest, [first, last + 1]))])]
        yield with_findings(frame)


def _last_cranes() -> np.ndarray:
    """The id of the last crane of each part but the last. Only the index is read, so old versions count too."""
    cranes, lasts = Inspection.objects.order_by("equipment_id").values_list("equipment", flat=True), [0]
    while last := list(cranes.filter(equipment__gt=lasts[-1])[PART_RECORDS - 1 : PART_RECORDS]):
        lasts += last
    return np.array(lasts[1:], dtype=np.int64)


def _compact(piece: pd.DataFrame) -> pd.DataFrame:
    """Drops the categories that this piece does not use."""
    many = [
        name
        for name, kind in piece.dtypes.items()
        if isinstance(kind, pd.CategoricalDtype) and len(kind.categories) > 50
    ]
    return piece.assign(**{str(name): piece[name].cat.remove_unused_categories() for name in many})
