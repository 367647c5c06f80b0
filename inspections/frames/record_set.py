"""Records as columns: what each tested and found, whether they come from the database or from files. No Django."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.frames.bare_crosses import BareCrosses
from inspections.frames.findings import (
    PhraseRow,
    listed_items_of,
    reported_by_upload,
    without_described_crosses,
    written_findings,
)
from inspections.frames.names import Spellings
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.matcher.inspection_notes import says_not_inspected
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import listed_words
from inspections.measurements import judging
from inspections.tabular.text import bare_word

PASS, FAIL, NOT_APPLICABLE, NOT_TESTED = b"P", b"F", b"N", b"T"
ADVERSE_VERDICTS = ("P1", "P2", "fail")
FIELDS = (
    *(
        "identity",
        "content",
        "is_current",
        "upload",
        "equipment",
        "date",
        "owner",
        "maker",
        "equipment_type",
        "made_on",
    ),
    *("verdict", "deadline", "rectified", "is_reinspection", "results", "checklist", "item_results"),
    *("record_kind", "next_due", "passes_inferred", "group_ids", "crane_name", "location"),
)
DEFECT_COLUMNS = ("inspection", "item", "phrase", "position", "rectified", "is_about_all", "has_status", "is_closed")


class Rows(NamedTuple):
    """Records as the tables hold them.

    `inspections` has `id` and `FIELDS`, and `findings` has `inspection`, `phrase`, `has_status` and `is_closed`.
    `measurements`, if there are any, has `id` and `judging.FIELDS`. Those of other records are ignored.
    """

    inspections: pd.DataFrame
    findings: pd.DataFrame
    checklists: Mapping[int, list[int]]
    phrases: list[PhraseRow]
    measurements: pd.DataFrame | None = None


class Whole(NamedTuple):
    """Facts about all the records, which one part needs in order to be read just as it would be in the full set."""

    phrases: pd.DataFrame
    items: list[FoundItem]
    listed_items: np.ndarray
    reported: pd.DataFrame
    spellings: Spellings
    group_names: Mapping[str, pd.Index]
    kinds: Collection[str]


@dataclass(frozen=True)
class RecordSet:
    """Inspections in order of date (undated ones last), whatever order their files had.

    - `inspections` has `id`, `FIELDS` and `crane`: the equipment's id after merging, or 0. Text is categorical.
      `was_in_vain` marks a visit at which nothing could be inspected.
    - `defects` has a row per finding that is a defect: `inspection` (a position), `item` (a position in `items`),
      `phrase` (an id), `position` (a number for which of several like parts it names, or 0), `rectified` (by its
      words), `is_about_all` (as 其余未整改 is), `has_status` and `is_closed`. A cross that the same report describes in
      words has no row of its own. A record's values of one series that are over their limit have one row, whose
      `series` is otherwise -1.
    - `measurements` are as `judging.judged` gives them, or None if there are none.
    - `remarks` has the `inspection` and `phrase` of good news about a part, and of words that something was not
      inspected. `phrases` and their `item_numbers` go by id, as do the `checklists`.
    - `groups` has a categorical column for each kept grouping, which is NaN where a record does not state it.
    - `states` has a letter for each inspection and attribute: `PASS`, `FAIL`, `NOT_APPLICABLE` or `NOT_TESTED`.
    - `listed_items` are the positions of the items that any checklist lists, or any note says were not inspected.
      `unchecked` has a column for each, true where an inspection has such a note, or a checklist on which that item is
      absent, not applicable or not tested.
    - `could_report` has a column for unnamed defects and one for named items. A ledger that only ticks attributes
      cannot show which item failed, so it belongs in no item's rate; nor an itemised upload in an unnamed defect's.
    - `leading_kind` is the kind that figures are of unless one is chosen. `only` leaves it as it is.
    """

    version: int
    inspections: pd.DataFrame
    defects: pd.DataFrame
    items: list[FoundItem]
    states: np.ndarray
    listed_items: np.ndarray
    unchecked: np.ndarray
    could_report: np.ndarray
    remarks: pd.DataFrame
    phrases: Mapping[int, PhraseRow]
    item_numbers: Mapping[int, int]
    checklists: Mapping[int, list[int]]
    measurements: pd.DataFrame | None = None
    groups: pd.DataFrame = field(kw_only=True)
    leading_kind: str = field(kw_only=True)

    def are_of_kind(self, kind: str) -> np.ndarray:
        return (self.inspections["record_kind"] == kind).to_numpy()

    @cached_property
    def is_inspection(self) -> np.ndarray:
        """Statutory inspections and self-checks. No other kind of record can pass a crane or test a part."""
        return self.are_of_kind(RecordKind.STATUTORY) | self.are_of_kind(RecordKind.SELF_CHECK)

    @cached_property
    def attribute_tested(self) -> np.ndarray:
        return ((self.states == PASS) | (self.states == FAIL)) & self.is_inspection[:, None]

    @cached_property
    def has_defects(self) -> np.ndarray:
        return np.bincount(self.defects["inspection"], minlength=len(self.inspections)) > 0

    @cached_property
    def is_unexplained(self) -> np.ndarray:
        """The verdict says that something was wrong, but no finding says what."""
        return self.inspections["verdict"].isin(ADVERSE_VERDICTS).to_numpy() & ~self.has_defects & self.is_inspection

    @cached_property
    def tested_something(self) -> np.ndarray:
        has_results = self.attribute_tested.any(axis=1) | _ticked(self.inspections, self.unchecked) | self.has_defects
        return has_results & self.is_inspection & ~self.inspections["was_in_vain"].to_numpy()

    @cached_property
    def _crosses(self) -> BareCrosses:
        return BareCrosses(self.defects, self.items, self.inspections["checklist"].to_numpy() > 0)

    def could_find(self, number: int) -> np.ndarray:
        """The inspections that show this item to be sound unless they name it: `ticked`, and with no bare cross."""
        return self.ticked(number) & ~self._crosses.may_be(self.items[number], is_listed=number in self.listed_items)

    def ticked(self, number: int) -> np.ndarray:
        """The inspections in which this item was tested and could have been reported, going by the form alone."""
        item = self.items[number]
        could = self.tested_something & self.could_report[:, int(item.is_named)]
        for column in np.flatnonzero(self.listed_items == number):
            could &= ~self.unchecked[:, column]
        return could & self.attribute_tested[:, ATTRIBUTES.index(item.attribute)] if item.attribute else could

    def first_items(self) -> np.ndarray:
        """For each record, its first catalogue item, or else its first uncatalogued item, or else -1."""
        rows, items = self.defects["inspection"].to_numpy(), self.defects["item"].to_numpy()
        order = np.lexsort([~np.array([item.is_graded for item in self.items], dtype=bool)[items], rows])
        first = order[np.diff(rows[order], prepend=-1) != 0]
        firsts = np.full(len(self.inspections), -1)
        firsts[rows[first]] = items[first]
        return firsts

    def only(self, kept: np.ndarray) -> "RecordSet":
        """The inspections in this mask. Items keep their numbers."""
        if kept.all():
            return self

        def of_kept(findings: pd.DataFrame) -> pd.DataFrame:
            findings = findings[kept[findings["inspection"]]].reset_index(drop=True)
            return findings.assign(inspection=(kept.cumsum() - 1)[findings["inspection"]])

        return replace(
            self,
            inspections=self.inspections[kept].reset_index(drop=True),
            defects=of_kept(self.defects),
            remarks=of_kept(self.remarks),
            groups=self.groups[kept].reset_index(drop=True),
            measurements=None if self.measurements is None else of_kept(self.measurements),
            **{name: getattr(self, name)[kept] for name in ("states", "unchecked", "could_report")},
        )


def in_order_of_date(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.sort_values(["date", "identity"], ignore_index=True)


def assembled(
    version: int,
    rows: Rows,
    groups: pd.DataFrame,
    phrases: pd.DataFrame,
    items: list[FoundItem],
    whole: Whole | None = None,
) -> RecordSet:
    """The inspections are `in_order_of_date`, with their `crane` and in one spelling. Measurements are judged."""
    frame, measurements = rows.inspections, rows.measurements
    written = written_findings(frame, rows.findings, phrases)
    found = written[written["is_defect"]].reset_index(drop=True)
    remarks = written[written["not_inspected"] | (~written["is_defect"] & (written["attribute"] >= 0))]
    states = letters(frame["results"], len(ATTRIBUTES))
    states[states == FAIL] = PASS
    notes = written[written["not_inspected"] & ~written["is_defect"] & (written["attribute"] >= 0)]
    is_of_an_item = np.array([item.is_graded for item in items], dtype=bool)[notes["item"]]
    listed_items = whole.listed_items if whole else listed_items_of(phrases, items, rows.checklists, notes["phrase"])
    unchecked = _apply_checklists(frame, rows.checklists, phrases, listed_items, states)
    has_passes = (states == PASS).any(axis=1) | _ticked(frame, unchecked)
    frame["was_in_vain"], is_excused = _nothing_inspected(frame, written, has_passes)
    over = judging.as_defects(measurements, phrases)
    frame.loc[over["inspection"], "was_in_vain"] = False
    states[frame["was_in_vain"]] = NOT_TESTED
    of_items, of_attributes = notes[is_of_an_item], notes[~is_of_an_item]
    unchecked[of_items["inspection"], np.searchsorted(listed_items, of_items["item"])] = True
    states[of_attributes["inspection"], of_attributes["attribute"]] = NOT_TESTED
    for each in (found, over):
        placed = each[each["attribute"] >= 0]
        states[placed["inspection"], placed["attribute"]] = FAIL
    defects = without_described_crosses(found, items)[list(DEFECT_COLUMNS)].assign(series=-1)
    reported = (whole.reported if whole else reported_by_upload(frame, defects, items)).loc[frame["upload"]].to_numpy()
    could_report = reported | ~reported.any(axis=1, keepdims=True)
    # "Pass" on a visit that inspected nothing is no verdict, unless the file lists only verdicts and never results.
    could_have_results = is_excused | (frame["checklist"] > 0) | reported.any(axis=1)
    if (is_no_pass := frame["was_in_vain"] & could_have_results & (frame["verdict"] == "pass")).any():
        verdicts = frame["verdict"].cat.set_categories(frame["verdict"].cat.categories.union([""]))
        frame["verdict"] = verdicts.mask(is_no_pass, "")
    if len(over):
        defects = pd.concat([defects, over[defects.columns]]).sort_values(
            "inspection", kind="stable", ignore_index=True
        )
        could_report[over["inspection"], 1] = True
    return RecordSet(
        *(version, frame, defects, items, states, listed_items, unchecked, could_report),
        remarks=remarks[["inspection", "phrase"]],
        phrases={row.pk: row for row in rows.phrases},
        item_numbers=dict(zip(phrases.index.tolist(), phrases["item"].tolist(), strict=True)),
        checklists=rows.checklists,
        measurements=measurements,
        groups=groups,
        leading_kind=leading_kind_of(whole.kinds if whole else set(frame["record_kind"].unique())),
    )


def leading_kind_of(kinds: Collection[str]) -> str:
    """The kind that the figures are based on: statutory inspections, or self-checks if there are only those."""
    has_only_checks = RecordKind.SELF_CHECK in kinds and RecordKind.STATUTORY not in kinds
    return (RecordKind.SELF_CHECK if has_only_checks else RecordKind.STATUTORY).value


def _ticked(frame: pd.DataFrame, unchecked: np.ndarray) -> np.ndarray:
    return (frame["checklist"].to_numpy() > 0) & ~unchecked.all(axis=1)


def _nothing_inspected(
    frame: pd.DataFrame, written: pd.DataFrame, has_passes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two masks: visits at which nothing could be inspected, and visits with words such as 未能检验.

    Only a re-inspection may give a verdict alone, as it signs off what its inspection found.
    """

    def has(findings: pd.Series) -> np.ndarray:
        return np.bincount(written.loc[findings, "inspection"], minlength=len(frame)) > 0

    is_placed, is_note = written["attribute"] >= 0, written["not_inspected"]
    has_results = has(is_placed & (written["is_defect"] | ~is_note)) | (has_passes & ~frame["passes_inferred"])
    excuses = list(filter(_says_not_inspected, frame["verdict"].cat.categories))
    says_so = has(is_note & ~is_placed) | frame["verdict"].isin(excuses)
    signs_off = frame["is_reinspection"] & (frame["verdict"].isin(VERDICT_NAMES) | frame["rectified"])
    is_in_vain = ~has_results & (says_so | ~(has_passes | has(written["is_defect"]) | signs_off))
    return np.asarray(is_in_vain, dtype=bool), np.asarray(says_so, dtype=bool)


def _says_not_inspected(text: str) -> bool:
    return says_not_inspected(text) or bare_word(text) in listed_words("not-done")


def letters(column: pd.Series, width: int) -> np.ndarray:
    """A categorical column of strings of state letters, as a matrix."""
    column = column.cat.remove_unused_categories()
    distinct = np.array(column.cat.categories.tolist(), dtype=f"S{width}")
    return distinct.view("S1").reshape(-1, width)[column.cat.codes.to_numpy()]


def _apply_checklists(
    frame: pd.DataFrame,
    checklists: Mapping[int, list[int]],
    phrases: pd.DataFrame,
    listed_items: np.ndarray,
    states: np.ndarray,
) -> np.ndarray:
    """Let each checklist's items say which attributes were tested. Returns `unchecked`."""
    unchecked = np.zeros((len(frame), len(listed_items)), dtype=bool)
    members_of = frame.groupby("checklist").indices
    for checklist in checklists.keys() & members_of.keys():
        members, listed = members_of[checklist], phrases.loc[checklists[checklist]]
        results = letters(frame["item_results"].iloc[members], len(listed))
        checked = (results == PASS) | (results == FAIL)
        unchecked[members] = True
        items, attributes = listed["item"].to_numpy(), listed["attribute"].to_numpy()
        for item in np.unique(items):
            column, its = np.searchsorted(listed_items, item), items == item
            unchecked[members, column] = ~checked[:, its].any(axis=1)
        for attribute in np.unique(attributes[attributes >= 0]):
            its = attributes == attribute
            untested = np.where((results[:, its] == NOT_APPLICABLE).all(axis=1), NOT_APPLICABLE, NOT_TESTED)
            states[members, attribute] = np.where(checked[:, its].any(axis=1), PASS, untested)
    return unchecked
