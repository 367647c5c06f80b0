"""The records as columns in memory, for everything that analyses them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import (
    Max,
    Min,
    Q,
    QuerySet,
)

from inspections.columns import read_frame
from inspections.findings import (
    PhraseRow,
    listed_items_of,
    phrase_rows,
    phrase_table,
    reported_by_upload,
    without_described_crosses,
    written_findings,
)
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.kinds import RecordKind
from inspections.language.visits import speaks_of_the_visit
from inspections.language.vocabulary import listed_words
from inspections.measurements import judging
from inspections.measurements.models import Measurement
from inspections.models import (
    Checklist,
    Equipment,
    Finding,
    Inspection,
    InspectionQuerySet,
    RecordsState,
    Repeat,
    Upload,
)
from inspections.spellings import Spellings, groups_of
from inspections.tabular.text import bare_word
from inspections.uploads.storing.versions import latest_versions
from qizhongjixie.bulk import MOST_PARAMETERS, in_parts
from qizhongjixie.jobs.progress import SILENT, Progress

PASS, FAIL, NOT_APPLICABLE, NOT_TESTED = b"P", b"F", b"N", b"T"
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
    """What a part of the records needs to know of all of them, in order to be read as it would be among them."""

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


def load_records(
    upload_ids: Sequence[int] = (), *, crane_id: int | None = None, progress: Progress = SILENT
) -> RecordSet:
    """The current inspections; or those of one crane; or those that would be current if only these uploads were."""
    while True:
        # Reading takes no lock, so that it holds up no import. If one commits meanwhile, read again.
        version = RecordsState.now().version
        records = _load(version, upload_ids, crane_id, progress)
        if RecordsState.now().version == version:
            return records


def _load(version: int, upload_ids: Sequence[int], crane_id: int | None, progress: Progress) -> RecordSet:
    rows = versions_of(upload_ids)
    frame = read_frame(rows.of_crane(crane_id) if crane_id else rows, FIELDS, progress.part(0, 0.6))
    if len(upload_ids) > 1 or (upload_ids and not frame["is_current"].all()):
        frame = frame[frame["id"].isin(latest_versions(imported_among(upload_ids)))]
    return record_set(version, with_findings(frame, progress.part(0.6, 0.9)))


def versions_of(upload_ids: Sequence[int]) -> InspectionQuerySet:
    """Every version that these uploads hold; for none, the current ones."""
    if not upload_ids:
        return Inspection.objects.current()
    uploads = imported_among(upload_ids)
    repeated = Repeat.objects.filter(upload__in=uploads).values("inspection")
    return Inspection.objects.filter(Q(upload__in=uploads) | Q(pk__in=repeated))


def imported_among(upload_ids: Sequence[int]) -> QuerySet[Upload]:
    return Upload.objects.filter(pk__in=upload_ids, status=Upload.Status.IMPORTED)


def leading_kind_of(kinds: Collection[str]) -> str:
    """Statutory inspections, or for want of any self-checks."""
    has_only_checks = RecordKind.SELF_CHECK in kinds and RecordKind.STATUTORY not in kinds
    return (RecordKind.SELF_CHECK if has_only_checks else RecordKind.STATUTORY).value


def with_findings(frame: pd.DataFrame, progress: Progress = SILENT) -> Rows:
    """These stored inspections, with all that they refer to."""
    near = _near(Finding, frame["id"])
    findings = read_frame(near, ["inspection", "phrase"], progress)
    findings = findings[findings["inspection"].isin(frame["id"])]
    # Few findings have a status, so it is quicker to ask for those than to read it for all.
    statuses = read_frame(near.exclude(status="", is_closed=False), ["is_closed"])
    findings = findings.assign(
        has_status=findings["id"].isin(statuses["id"]),
        is_closed=findings["id"].isin(statuses.loc[statuses["is_closed"], "id"]),
    )
    return with_references(frame, findings)


def with_references(frame: pd.DataFrame, findings: pd.DataFrame) -> Rows:
    """These stored inspections and findings, with their checklists, measurements and phrases."""
    checklists: dict[int, list[int]] = {}
    for part in in_parts(frame["checklist"].unique().tolist()):
        checklists.update(Checklist.objects.filter(pk__in=part).values_list("pk", "phrases"))
    measurements = read_frame(_near(Measurement, frame["id"]), judging.FIELDS)
    measurements = measurements[measurements["inspection"].isin(frame["id"])]
    in_use = {pk for each in (findings, measurements) for pk in each["phrase"].unique().tolist()}
    phrases = phrase_rows(in_use.union(*checklists.values()))
    return Rows(frame, findings, checklists, phrases, measurements if len(measurements) else None)


def record_set(version: int, rows: Rows, whole: Whole | None = None) -> RecordSet:
    """With `whole`, `rows` have its phrases and checklists."""
    frame = rows.inspections.sort_values(["date", "identity"], ignore_index=True)
    groups = groups_of(frame)
    if whole:
        for name in groups.columns:
            groups[name] = groups[name].cat.set_categories(whole.group_names[name])
    frame = (whole.spellings if whole else Spellings(frame)).applied(frame)
    frame["crane"] = cranes_of(frame)
    measurements = _judged(rows, frame)

    phrases, items = (whole.phrases, whole.items) if whole else phrase_table(rows.phrases)
    written = written_findings(frame, rows.findings, phrases)
    found = written[written["is_defect"]].reset_index(drop=True)
    remarks = written[written["not_inspected"] | (~written["is_defect"] & (written["attribute"] >= 0))]
    states = letters(frame["results"], len(ATTRIBUTES))
    states[states == FAIL] = PASS
    notes = written[written["not_inspected"] & ~written["is_defect"] & (written["attribute"] >= 0)]
    is_of_an_item = np.array([item.is_graded for item in items], dtype=bool)[notes["item"]]
    listed_items = whole.listed_items if whole else listed_items_of(phrases, items, rows.checklists, notes["phrase"])
    unchecked = _apply_checklists(frame, rows.checklists, phrases, listed_items, states)
    frame["was_in_vain"] = _were_in_vain(frame, written, (states == PASS).any(axis=1) | _ticked(frame, unchecked))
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


def defects_in(rows: Rows) -> pd.DataFrame:
    """The defects that `record_set` would have: the `identity` of each one's inspection, and its `item`'s key."""
    phrases, items = phrase_table(rows.phrases)
    written = written_findings(rows.inspections, rows.findings, phrases)
    defects = without_described_crosses(written[written["is_defect"]], items)
    if rows.measurements is not None:
        over = judging.as_defects(_judged(rows, rows.inspections.assign(crane=cranes_of(rows.inspections))), phrases)
        defects = pd.concat([each[["inspection", "item"]] for each in (defects, over)])
    keys = np.array([item.key for item in items], dtype=object)
    identities = rows.inspections["identity"].to_numpy(dtype=np.int64)
    return pd.DataFrame({"identity": identities[defects["inspection"]], "item": keys[defects["item"]]})


def cranes_of(frame: pd.DataFrame) -> pd.Series:
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    return frame["equipment"].map(merged).fillna(frame["equipment"]).astype(np.int64)


def _judged(rows: Rows, frame: pd.DataFrame) -> pd.DataFrame | None:
    if rows.measurements is None:
        return None
    measurements = rows.measurements[rows.measurements["inspection"].isin(frame["id"])]
    return judging.judged(measurements, frame) if len(measurements) else None


def _ticked(frame: pd.DataFrame, unchecked: np.ndarray) -> np.ndarray:
    return (frame["checklist"].to_numpy() > 0) & ~unchecked.all(axis=1)


def _were_in_vain(frame: pd.DataFrame, written: pd.DataFrame, has_passes: np.ndarray) -> np.ndarray:
    """Whatever its verdict, it has no result for any part; and either nothing else, or words such as 未能检验.

    Only a re-inspection may give a verdict alone, as it signs off what its inspection found.
    """

    def has(findings: pd.Series) -> np.ndarray:
        return np.bincount(written.loc[findings, "inspection"], minlength=len(frame)) > 0

    is_placed, is_note = written["attribute"] >= 0, written["not_inspected"]
    has_results = has(is_placed & (written["is_defect"] | ~is_note)) | (has_passes & ~frame["passes_inferred"])
    excuses = list(filter(_says_not_inspected, frame["verdict"].cat.categories))
    says_so = has(is_note & ~is_placed) | frame["verdict"].isin(excuses)
    signs_off = frame["is_reinspection"] & (frame["verdict"].isin(VERDICT_NAMES) | frame["rectified"])
    return np.asarray(~has_results & (says_so | ~(has_passes | has(written["is_defect"]) | signs_off)), dtype=bool)


def _says_not_inspected(text: str) -> bool:
    return speaks_of_the_visit(text) or bare_word(text) in listed_words("not-done")


def letters(column: pd.Series, width: int) -> np.ndarray:
    """A categorical column of strings of state letters, as a matrix."""
    column = column.cat.remove_unused_categories()
    distinct = np.array(column.cat.categories.tolist(), dtype=f"S{width}")
    return distinct.view("S1").reshape(-1, width)[column.cat.codes.to_numpy()]


def _near(model: type[Finding | Measurement], ids: pd.Series) -> QuerySet:
    """At least these inspections' rows. For many, reading a range and dropping the rest is faster than a join."""
    if len(ids) < MOST_PARAMETERS:
        return model.objects.filter(inspection__in=[0, *ids.tolist()])
    inside = model.objects.filter(inspection__gte=int(ids.min()), inspection__lte=int(ids.max()))
    bounds = inside.aggregate(first=Min("pk"), last=Max("pk"))
    return model.objects.filter(pk__range=(bounds["first"] or 0, bounds["last"] or 0))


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
