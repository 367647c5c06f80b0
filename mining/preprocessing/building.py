"""From records to the two tables: the steps of the crane paper.

Each part of the records is screened into compact columns, which wait in a temporary file. They come back one at a
time, for the steps that need the whole dataset, so memory holds little more than the finished tables.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.frames.parts import RecordParts
from inspections.frames.record_set import NOT_TESTED, RecordSet
from inspections.items import FoundItem
from mining.preprocessing.faults import GAP, NOT_APPLICABLE, RARE_FAULT, SPECIAL_FAULTS, code_type, fault_codes
from mining.preprocessing.options import Duplicates, Missing, Options
from mining.preprocessing.screening import Screen
from mining.preprocessing.steps import Step
from mining.preprocessing.tables import Tables, counted, stretches
from qizhongjixie.files.spill import Spill
from qizhongjixie.jobs.progress import SILENT, Progress

INAPPLICABLE, POOLED = map(SPECIAL_FAULTS.index, (NOT_APPLICABLE, RARE_FAULT))


class Built(NamedTuple):
    tables: Tables
    # The ids of the inspections that each step touched.
    affected: dict[Step, np.ndarray]
    equipment: int
    # For each row, whether it was first stored by one of the `complete_uploads`.
    is_from_complete: np.ndarray


def build(
    parts: Sequence[RecordSet] | RecordParts, options: Options, complete_uploads: list[int], progress: Progress = SILENT
) -> Built:
    with Spill() as spill:
        screen = _screen_into(spill, parts, options, complete_uploads, progress.part(0, 0.8))
        return _Builder(spill, screen).build(progress.part(0.8, 1))


def _screen_into(
    spill: Spill, parts: Sequence[RecordSet] | RecordParts, options: Options, complete: list[int], progress: Progress
) -> Screen:
    for done, records in enumerate(parts):
        progress(done / len(parts))
        if not done:
            screen = Screen(records, options)
        is_from_complete = records.inspections["upload"].isin(complete).to_numpy()
        for name, column in (screen.columns(records) | {"is_from_complete": is_from_complete}).items():
            spill.add(name, column)
    return screen


class _Builder:
    def __init__(self, spill: Spill, screen: Screen) -> None:
        self.spill, self.screen, self.options = spill, screen, screen.options
        self.affected: dict[Step, np.ndarray] = {}
        # The records that no step has removed so far, as positions in the columns. By date, with undated ones last.
        self.rows = np.lexsort([self._whole("identity"), self._whole("date")]).astype(np.int32)
        self.ids = self._column("id")

    def build(self, progress: Progress) -> Built:
        self._remove(Step.OTHER_KINDS, self._column(Step.OTHER_KINDS))
        self._remove(Step.OUT_OF_SCOPE, self._column(Step.OUT_OF_SCOPE))
        if not self.options.reinspections:
            self._remove(Step.REINSPECTIONS, self._column(Step.REINSPECTIONS))
        if self.options.duplicates == Duplicates.SAME_DAY:
            self._remove(Step.SAME_DAY, self._column(Step.SAME_DAY))
        for step in (Step.IGNORED, Step.MERGED, Step.LEFT_OUT):
            self._note(step, self._column(step))
        if self.options.missing == Missing.DROP:
            self._remove(Step.DROPPED, _has_gap(self._column("states")))
        progress(0.2)

        cranes, equipment = self._cranes()
        starts, indices, found = self._items()
        progress(0.5)
        items, states = [self.screen.items[item] for item in found], self._column("states")
        faults = _fault_values(states, starts, indices, items)
        if self.options.rare_below:
            self._note(Step.POOLED, _pool_rare(faults, items, self.options.rare_below))
        if self.options.missing == Missing.FILL:
            self._note(Step.FILLED, _fill_gaps(faults))
        unclassified = self._column(Step.UNCLASSIFIED)
        self._note(Step.UNCLASSIFIED, unclassified)
        self._note(Step.SUPERSEDED, self._column(Step.SUPERSEDED))
        progress(0.8)

        text = {name: _in_use(self._column(name), names) for name, names in self.screen.names.items()}
        group_labels, group_codes = self._groups()
        listed_items, unchecked = self._unchecked(found)
        labels = {name: names for name, (_, names) in text.items()} | {
            "items": items,
            "faults": [*SPECIAL_FAULTS, *(item.key for item in items)],
            "left_out": self.options.attributes_left_out,
            "members_named": {
                merged.key: sorted({int(member.is_named) for member in members})
                for merged, members in self.screen.members.items()
            },
            "groups": group_labels,
        }
        tables = Tables(
            inspection_ids=self.ids,
            cranes=cranes,
            dates=self._column("date"),
            **{name: codes for name, (codes, _) in text.items()},
            classified=~unclassified,
            states=states,
            faults=faults,
            item_starts=starts,
            item_indices=indices,
            listed_items=listed_items,
            unchecked=unchecked,
            could_report=self._column("could_report"),
            labels=labels,
            group_codes=group_codes,
            ages=self._column("age"),
        )
        return Built(tables, self.affected, equipment, self._column("is_from_complete"))

    def _whole(self, name: str | tuple[str, str]) -> np.ndarray:
        return np.concatenate(list(self.spill.read(name)))

    def _column(self, name: str | tuple[str, str]) -> np.ndarray:
        return self._whole(name)[self.rows]

    def _note(self, step: Step, touched: np.ndarray) -> None:
        self.affected[step] = self.ids[touched]

    def _remove(self, step: Step, unwanted: np.ndarray) -> None:
        self._note(step, unwanted)
        if unwanted.any():
            self.rows, self.ids = self.rows[~unwanted], self.ids[~unwanted]

    def _cranes(self) -> tuple[np.ndarray, int]:
        """`Tables.cranes`, and how many cranes are named."""
        cranes = self._column("crane")
        np.negative(self.ids, out=cranes, where=cranes == 0)
        numbers, distinct = pd.factorize(cranes)
        return numbers.astype(np.int32), int(np.count_nonzero(distinct > 0))

    def _items(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`Tables.item_starts` and `item_indices`, and the numbers of the items that those count among."""
        counts, screened = self._whole("item_counts"), self._whole("items")
        ends, starts = counts.cumsum(dtype=np.int32), np.zeros(len(self.rows) + 1, dtype=np.int32)
        counts[self.rows].cumsum(out=starts[1:])
        items = np.empty(starts[-1], dtype=np.int32)
        for stretch, cells in _with_cells(starts):
            rows = self.rows[stretch]
            moved_by = np.repeat(ends[rows] - starts[1:][stretch], counts[rows])
            items[cells] = screened[moved_by + np.arange(cells.start, cells.stop)]
        is_found = counted(items, len(self.screen.items)) > 0
        return starts, (is_found.cumsum(dtype=np.int32) - 1)[items], np.flatnonzero(is_found)

    def _groups(self) -> tuple[dict[str, list[str]], np.ndarray]:
        """The labels and codes of the kept groupings that any row states. Code 0 is for a row that does not."""
        used = {name: _in_use(self._column(("group", name)), each) for name, each in self.screen.group_names.items()}
        stated = {name: (codes, names) for name, (codes, names) in used.items() if any(names)}
        codes = np.array([codes for codes, _ in stated.values()], dtype=np.int32)
        codes += 1
        return {name: ["", *names] for name, (_, names) in stated.items()}, codes

    def _unchecked(self, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Tables.listed_items` and `unchecked`: only of the items that were found."""
        listed, wanted = np.isin(found, self.screen.listed_items), np.isin(self.screen.listed_items, found)
        parts = (np.unpackbits(part, axis=1, count=len(wanted)) for part in self.spill.read("unchecked"))
        return np.flatnonzero(listed), np.concatenate([np.packbits(part[:, wanted], axis=1) for part in parts])[
            self.rows
        ]


def _with_cells(starts: np.ndarray) -> Iterator[tuple[slice, slice]]:
    """Chunks of a CSR matrix: a slice of rows, and the matching slice of its cells."""
    return ((rows, slice(starts[rows.start], starts[rows.stop])) for rows in stretches(len(starts) - 1))


def _in_use(codes: np.ndarray, names: pd.Index) -> tuple[np.ndarray, list[str]]:
    """Codes into only those names that occur. A code of -1 stays."""
    occurs = np.zeros(len(names) + 1, dtype=bool)
    occurs[codes] = True
    used = names[occurs[:-1]]
    # pandas chooses the narrowest type of code.
    renumbered = pd.Categorical.from_codes(np.append(occurs[:-1].cumsum() - 1, -1), used).codes
    return renumbered[codes], used.tolist()


def _has_gap(states: np.ndarray) -> np.ndarray:
    """Rows with an untested attribute. One that no row tested is ignored, or every row would be dropped."""
    has_gap = np.zeros(len(states), dtype=bool)
    for column in states.T:
        if not (untested := column == NOT_TESTED).all():
            has_gap |= untested
    return has_gap


def _fault_values(states: np.ndarray, starts: np.ndarray, indices: np.ndarray, items: list[FoundItem]) -> np.ndarray:
    """`fault_codes`, computed in chunks to save memory."""
    faults = np.empty(states.shape, dtype=code_type(items))
    for rows, cells in _with_cells(starts):
        counts = np.diff(starts[rows.start : rows.stop + 1])
        faults[rows] = fault_codes(states[rows], np.repeat(np.arange(len(counts)), counts), indices[cells], items)
    return faults


def _pool_rare(faults: np.ndarray, items: list[FoundItem], rare_below: int) -> np.ndarray:
    """Replace rare faults, other than major hazards, with POOLED. Returns a mask of the changed rows."""
    is_poolable = np.array([False] * len(SPECIAL_FAULTS) + [not item.major_hazard for item in items])
    counts = sum(counted(column[column != GAP], len(is_poolable)) for column in faults.T)
    # The last entry keeps a gap a gap.
    is_rare, changed = np.append(is_poolable & (counts < rare_below), False), np.zeros(len(faults), dtype=bool)
    for column in faults.T:
        column[rare := is_rare[column]] = POOLED
        changed |= rare
    return changed


def _fill_gaps(faults: np.ndarray) -> np.ndarray:
    """Fill each gap with its column's commonest value. Returns a mask of the changed rows."""
    changed = np.zeros(len(faults), dtype=bool)
    for column in faults.T:
        gaps = column == GAP
        if len(known := column[~gaps & (column != INAPPLICABLE)]):
            column[gaps] = counted(known, int(known.max()) + 1).argmax()
            changed |= gaps
    return changed
