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

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.columns import one_spelling, read_frame
from inspections.groups.coding import decoded
from inspections.groups.joins import Joins, all_joins
from inspections.groups.models import Grouping
from inspections.items import FoundItem, item_of, position_of
from inspections.keys import folded
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.kinds import RecordKind
from inspections.language.marks import word_key
from inspections.language.qualifying import Doubt
from inspections.language.visits import speaks_of_the_visit
from inspections.language.vocabulary import listed_words
from inspections.measurements import judging
from inspections.measurements.models import Measurement
from inspections.models import Checklist, Equipment, Finding, Inspection, RecordsState, Repeat, Upload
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
    *("record_kind", "next_due", "passes_inferred", "group_ids"),
)
DEFECT_COLUMNS = ("inspection", "item", "phrase", "position", "rectified", "is_about_all", "has_status", "is_closed")


class PhraseRow(NamedTuple):
    pk: int
    text: str
    note: str
    clause: str
    attribute: str
    item: str
    is_defect: bool
    rectified: bool
    not_inspected: bool
    stated: bool
    doubt: str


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

    def are_of_kind(self, kind: str) -> np.ndarray:
        return (self.inspections["record_kind"] == kind).to_numpy()

    @property
    def leading_kind(self) -> str:
        """The kind that figures are of unless one is chosen: statutory inspections, or for want of any self-checks."""
        kinds = (RecordKind.STATUTORY.value, RecordKind.SELF_CHECK.value)
        return next((kind for kind in kinds if self.are_of_kind(kind).any()), kinds[0])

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
    rows = Inspection.objects.current()
    if upload_ids:
        uploads = Upload.objects.filter(pk__in=upload_ids, status=Upload.Status.IMPORTED)
        repeated = Repeat.objects.filter(upload__in=uploads).values("inspection")
        rows = Inspection.objects.filter(Q(upload__in=uploads) | Q(pk__in=repeated))
    if crane_id:
        rows = rows.of_crane(crane_id)

    frame = read_frame(rows, FIELDS, progress.part(0, 0.6))
    if len(upload_ids) > 1 or (upload_ids and not frame["is_current"].all()):
        frame = frame[frame["id"].isin(latest_versions(uploads))]
    return record_set(version, with_findings(frame, progress.part(0.6, 0.9)))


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
    checklists: dict[int, list[int]] = {}
    for part in in_parts(frame["checklist"].unique().tolist()):
        checklists.update(Checklist.objects.filter(pk__in=part).values_list("pk", "phrases"))
    measurements = read_frame(_near(Measurement, frame["id"]), judging.FIELDS)
    measurements = measurements[measurements["inspection"].isin(frame["id"])]
    in_use = {pk for each in (findings, measurements) for pk in each["phrase"].unique().tolist()}
    phrases = phrase_rows(in_use.union(*checklists.values()))
    return Rows(frame, findings, checklists, phrases, measurements if len(measurements) else None)


def phrase_rows(ids: Collection[int]) -> list[PhraseRow]:
    rows = Phrase.objects.values_list(*PhraseRow._fields)
    return [PhraseRow(*row) for part in in_parts(sorted(ids)) for row in rows.filter(pk__in=part)]


def record_set(version: int, rows: Rows) -> RecordSet:
    frame = rows.inspections.sort_values(["date", "identity"], ignore_index=True)
    joins, groups = all_joins(), decoded(frame["group_ids"], list(Grouping.objects.kept()))
    for name in groups.columns:
        groups[name] = _joined(groups[name], joins.get(folded(name)))
    for name in ("owner", "maker", "equipment_type"):
        frame[name] = one_spelling(_joined(frame[name], joins.get(name)))
    frame["verdict"] = one_spelling(frame["verdict"])
    frame["crane"] = cranes_of(frame)
    measurements = _judged(rows, frame)

    phrases, items = _phrases(rows.phrases)
    written = _findings(frame, rows.findings, phrases)
    found = written[written["is_defect"]].reset_index(drop=True)
    remarks = written[written["not_inspected"] | (~written["is_defect"] & (written["attribute"] >= 0))]
    states = letters(frame["results"], len(ATTRIBUTES))
    states[states == FAIL] = PASS
    notes = written[written["not_inspected"] & ~written["is_defect"] & (written["attribute"] >= 0)]
    is_of_an_item = np.array([item.is_graded for item in items], dtype=bool)[notes["item"]]
    on_forms = phrases.loc[[pk for listed in rows.checklists.values() for pk in listed], "item"]
    listed_items = np.union1d(on_forms, notes["item"][is_of_an_item])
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
    defects = _without_described_crosses(found, items)[list(DEFECT_COLUMNS)].assign(series=-1)
    could_report = _could_report(frame, defects, items)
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
    )


def defects_in(rows: Rows) -> pd.DataFrame:
    """The defects that `record_set` would have: the `identity` of each one's inspection, and its `item`'s key."""
    phrases, items = _phrases(rows.phrases)
    written = _findings(rows.inspections, rows.findings, phrases)
    defects = _without_described_crosses(written[written["is_defect"]], items)
    if rows.measurements is not None:
        over = judging.as_defects(_judged(rows, rows.inspections.assign(crane=cranes_of(rows.inspections))), phrases)
        defects = pd.concat([each[["inspection", "item"]] for each in (defects, over)])
    keys = np.array([item.key for item in items], dtype=object)
    identities = rows.inspections["identity"].to_numpy(dtype=np.int64)
    return pd.DataFrame({"identity": identities[defects["inspection"]], "item": keys[defects["item"]]})


def cranes_of(frame: pd.DataFrame) -> pd.Series:
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    return frame["equipment"].map(merged).fillna(frame["equipment"]).astype(np.int64)


def _joined(column: pd.Series, joins: Joins | None) -> pd.Series:
    """A categorical column under its present names. Its categories are sorted."""
    if not joins:
        return column
    present = [joins.present(name) for name in column.cat.categories.tolist()]
    names = pd.Index(sorted(set(present)), dtype="str")
    codes = np.append(names.get_indexer(pd.Index(present, dtype="str")), -1)[column.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, names), column.index)


def _judged(rows: Rows, frame: pd.DataFrame) -> pd.DataFrame | None:
    if rows.measurements is None:
        return None
    measurements = rows.measurements[rows.measurements["inspection"].isin(frame["id"])]
    return judging.judged(measurements, frame) if len(measurements) else None


def _findings(frame: pd.DataFrame, findings: pd.DataFrame, phrases: pd.DataFrame) -> pd.DataFrame:
    """Each with its phrase's columns, in the order of `frame`. `inspection` is a position there."""
    positions = pd.Index(frame["id"]).get_indexer(pd.Index(findings["inspection"]))
    written = phrases.loc[findings["phrase"]].reset_index().assign(inspection=positions)
    for name in ("has_status", "is_closed"):
        written[name] = findings[name].to_numpy(dtype=bool)
    return written.sort_values("inspection", kind="stable", ignore_index=True)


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
    return speaks_of_the_visit(text) or word_key(text) in listed_words("not-done")


def _without_described_crosses(found: pd.DataFrame, items: list[FoundItem]) -> pd.DataFrame:
    """A cross under an attribute or beside an item, and the words that say what is wrong there, are one defect.

    So are an order such as 整改后报验 and the defects that it is about.
    """
    rows, item, attribute, position = (
        found[name].to_numpy() for name in ("inspection", "item", "attribute", "position")
    )
    is_named = np.array([each.is_named for each in items], dtype=bool)[item]
    is_cross, is_described = found["is_cross"].to_numpy(), np.zeros(len(found), dtype=bool)

    def drop(crosses: np.ndarray, descriptions: np.ndarray, *labels: np.ndarray) -> None:
        if crosses.any() and descriptions.any():
            keys = pd.MultiIndex.from_arrays([rows, *labels])
            is_described[crosses] |= keys[crosses].isin(keys[descriptions])

    is_next_step = found["is_next_step"].to_numpy()
    is_described |= is_next_step & np.isin(rows, rows[~is_next_step & ~found["rectified"].to_numpy()])
    drop(~is_named, is_named, attribute)
    drop(is_named & is_cross & (position == 0), is_named & ~is_cross, item)
    drop(is_named & is_cross & (position > 0), is_named & ~is_cross, item, position)
    return found[~is_described].reset_index(drop=True)


def _could_report(frame: pd.DataFrame, defects: pd.DataFrame, items: list[FoundItem]) -> np.ndarray:
    upload, uploads = pd.factorize(frame["upload"])
    is_named = np.array([item.is_named for item in items], dtype=np.int64)
    reported = np.zeros((len(uploads), 2), dtype=bool)
    reported[upload[defects["inspection"]], is_named[defects["item"]]] = True
    return (reported | ~reported.any(axis=1, keepdims=True))[upload]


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


def _phrases(rows: list[PhraseRow]) -> tuple[pd.DataFrame, list[FoundItem]]:
    """Each phrase's item and attribute as positions (-1 for no attribute), and the items in a fixed order."""
    catalogue = current_catalogue()
    found = [item_of(row, catalogue) for row in rows]
    place = {attribute: number for number, attribute in enumerate(ATTRIBUTES)}
    # Of several spellings of an own name, the same one is shown whichever came first.
    spelling = {item.key: item for item in sorted(found, reverse=True)}
    items = sorted(
        spelling.values(), key=lambda item: (place.get(item.attribute, len(place)), item.plain_key, item.key)
    )
    position = {item.key: number for number, item in enumerate(items)}
    columns = {
        "phrase": np.array([row.pk for row in rows], dtype=np.int64),
        "item": np.array([position[item.key] for item in found], dtype=np.int64),
        "attribute": np.array([place.get(item.attribute, -1) for item in found], dtype=np.int64),
        "is_defect": np.array([row.is_defect for row in rows], dtype=bool),
        "rectified": np.array([row.rectified for row in rows], dtype=bool),
        "not_inspected": np.array([row.not_inspected for row in rows], dtype=bool),
        "is_about_all": np.array([row.doubt == Doubt.EARLIER for row in rows], dtype=bool),
        "is_next_step": np.array([row.doubt == Doubt.NEXT_STEP for row in rows], dtype=bool),
        "is_cross": np.array([row.stated and not row.note for row in rows], dtype=bool),
        "position": pd.factorize(np.array(["", *map(position_of, rows)], dtype=object))[0][1:],
    }
    return pd.DataFrame(columns).set_index("phrase"), items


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
    for checklist, phrase_ids in checklists.items():
        members, listed = members_of[checklist], phrases.loc[phrase_ids]
        results = letters(frame["item_results"].iloc[members], len(phrase_ids))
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
