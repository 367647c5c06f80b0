"""What importing a draft will do to the stored records."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_catalogue
from inspections.frames.columns import read_frame
from inspections.frames.loading import cranes_of, defects_in, record_set, with_findings
from inspections.frames.record_set import FIELDS, Rows
from inspections.items import FoundItem, item_of
from inspections.language.record_kinds import RecordKind
from inspections.lookup import look_up
from inspections.models import Equipment, Inspection, Withdrawal
from inspections.records.describing import short_name
from inspections.uploads.preview.closing import open_defects
from inspections.uploads.preview.limits import AgainstLimits, against_limits
from inspections.uploads.preview.missing_records import left_behind
from inspections.uploads.preview.unsaved import unsaved_rows
from inspections.uploads.storing.in_memory import FIRST_ID
from inspections.uploads.storing.plan import Plan
from inspections.uploads.storing.report_numbers import UNNUMBERED
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts, read_batches
from qizhongjixie.jobs.progress import Progress

MOST_NAMED = 20
TEXT_COLUMNS = ("owner", "maker", "equipment_type", "verdict", "results", "item_results")

# The crane and item of each.
Defects = list[tuple[int, FoundItem]]


class Effects(AgainstLimits):
    """As of `records_version`. Defects are counted as the fleet counts them. The lists name only the first cases."""

    records_version: int
    inspections_added: int
    kinds_added: dict[str, int]
    inspections_changed: int
    inspections_withdrawn: int
    groups_added: int
    groups_changed: int
    defects_added: int
    defects_removed: int
    defects_closed: int
    defects_withdrawn: int
    hand_corrections_undone: int
    report_numbers_stored: int
    inspections_left_behind: int
    earlier_file: dict[str, Any] | None
    left_behind: list[dict[str, Any]]
    closed: list[dict[str, Any]]
    withdrawn_defects: list[dict[str, Any]]
    undone: list[dict[str, Any]]
    withdrawn: list[dict[str, Any]]
    stored_numbers: list[dict[str, Any]]


def effects_of(plan: Plan, progress: Progress) -> Effects:
    keyed, new, changed = plan.keyed, plan.new & ~plan.outranked, plan.changed & ~plan.outranked
    # What broke down is no defect, and a repair closes none.
    may_have_defects = (keyed.records.inspections["record_kind"] != RecordKind.BREAKDOWN).to_numpy()
    coming = unsaved_rows(keyed, (new | changed) & may_have_defects, progress.part(0, 0.6))
    replaced = np.concatenate([plan.stored_id[changed], plan.withdrawn["id"]])
    stored = _stored_rows(coming.inspections["equipment"], replaced)
    progress(0.8)
    is_replaced = stored.inspections["id"].isin(replaced)
    kept = _only(stored, ~is_replaced)
    if stored.measurements is None and coming.measurements is None:
        before, after = _only(stored, is_replaced), coming
    else:  # a value is judged within its whole series
        before, after = stored, _joined(kept, coming)
    added, removed = _defect_changes(before, after)
    closed, withdrawn = _no_longer_open(stored, kept, coming)
    typed = Inspection.objects.current().filter(upload__checksum="").values_list("pk", flat=True)
    undone = np.where(changed & np.isin(plan.stored_id, list(typed)), plan.stored_id, 0)
    by_hand = look_up(Withdrawal.objects.all(), "inspection__identity", keyed.keys.identity, "inspection")[:, 1]
    undone = np.where(new, by_hand, undone)
    rows = keyed.records.inspections["row"].to_numpy()
    is_numbered = ~keyed.records.inspections["record_kind"].isin(UNNUMBERED).to_numpy()
    same_number = _with_the_same_number(keyed.records.inspections["report_no"].where(new & is_numbered, ""))
    same_number[np.isin(same_number, replaced)] = 0
    earlier, left = left_behind(plan)
    return Effects(
        records_version=plan.version,
        inspections_added=int(new.sum()),
        kinds_added=plan.kinds_among(new),
        inspections_changed=int(changed.sum()),
        inspections_withdrawn=len(plan.withdrawn),
        groups_added=int((plan.same & plan.groups.gains).sum()),
        groups_changed=int((plan.same & plan.groups.differs).sum()),
        defects_added=added,
        defects_removed=removed,
        defects_closed=len(closed),
        defects_withdrawn=len(withdrawn),
        hand_corrections_undone=int(np.count_nonzero(undone)),
        report_numbers_stored=int(np.count_nonzero(same_number)),
        inspections_left_behind=len(left),
        earlier_file={"id": earlier.pk, "name": earlier.name, "family": earlier.family} if earlier else None,
        left_behind=_named_inspections(left, np.zeros_like(left)),
        closed=_named_defects(closed),
        withdrawn_defects=_named_defects(withdrawn),
        undone=_named_inspections(undone, rows),
        withdrawn=_named_inspections(plan.withdrawn["id"].to_numpy(), plan.withdrawn["row"].to_numpy()),
        stored_numbers=_named_inspections(same_number, rows),
        **against_limits(after, keyed),
    )


def _stored_rows(equipment: pd.Series, replaced: np.ndarray) -> Rows:
    """The whole history of these cranes, under any of their codes, and the versions that are to be replaced."""

    def read(field: str, values: Collection[int]) -> list[pd.DataFrame]:
        current = Inspection.objects.current().exclude(record_kind=RecordKind.BREAKDOWN)
        return [read_frame(current.filter(**{f"{field}__in": part}), FIELDS) for part in in_parts([0, *values])]

    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    leaving = look_up(Inspection.objects.exclude(equipment=None), "id", replaced, "equipment")[:, 1]
    cranes = {merged.get(pk, pk) for pk in np.union1d(equipment, leaving).tolist() if 0 < pk < FIRST_ID}
    histories = pd.concat(read("equipment", cranes | {alias for alias, crane in merged.items() if crane in cranes}))
    others = read("pk", np.setdiff1d(replaced, histories["id"]).tolist())
    return with_findings(pd.concat([histories, *others], ignore_index=True))


def _only(rows: Rows, wanted: pd.Series) -> Rows:
    inspections = rows.inspections[wanted]
    in_use = set(inspections["checklist"].unique().tolist())
    measured = rows.measurements
    if measured is not None:
        measured = measured[measured["inspection"].isin(inspections["id"])]
    return Rows(
        inspections,
        rows.findings[rows.findings["inspection"].isin(inspections["id"])],
        {pk: phrases for pk, phrases in rows.checklists.items() if pk in in_use},
        rows.phrases,
        measured,
    )


def _joined(first: Rows, second: Rows) -> Rows:
    measured = [rows.measurements for rows in (first, second) if rows.measurements is not None]
    return Rows(
        pd.concat([first.inspections, second.inspections], ignore_index=True),
        pd.concat([first.findings, second.findings], ignore_index=True),
        {**first.checklists, **second.checklists},
        list({*first.phrases, *second.phrases}),
        pd.concat(measured, ignore_index=True) if measured else None,
    )


def _items(rows: Rows) -> dict[int, FoundItem]:
    """By id, the item of each phrase that is a defect."""
    catalogue = current_catalogue()
    return {phrase.pk: item_of(phrase, catalogue) for phrase in rows.phrases if phrase.is_defect}


def _defect_changes(before: Rows, after: Rows) -> tuple[int, int]:
    """How many defects only `after` has, and how many only `before`."""
    were, will_be = (
        defects.assign(number=defects.groupby(["identity", "item"]).cumcount())
        for defects in map(defects_in, (before, after))
    )
    kept = len(were.merge(will_be))
    return len(will_be) - kept, len(were) - kept


def _no_longer_open(stored: Rows, kept: Rows, coming: Rows) -> tuple[Defects, Defects]:
    """The open defects that will be closed, and those that will only go from their crane's records."""
    open_now = _open(stored)
    if not open_now:
        return [], []
    # A defect that only moves to a newly named crane is not closed.
    rows = coming.inspections
    former = rows["identity"].map(stored.inspections.set_index("identity")["equipment"].to_dict()).fillna(0)
    rows = rows.assign(
        equipment=rows["equipment"].where(rows["equipment"].between(1, FIRST_ID - 1), former).astype(np.int64)
    )
    then = _joined(kept, _only(coming._replace(inspections=rows), rows["equipment"] > 0))
    leaving = Counter((crane, item.key) for crane, item, _identity in open_now)
    leaving -= Counter((crane, item.key) for crane, item, _identity in _open(then))
    replaced = set(stored.inspections["identity"].tolist()) - set(kept.inspections["identity"].tolist())
    unrecorded = Counter((crane, item.key, identity) for crane, item, identity in open_now if identity in replaced)
    if leaving and unrecorded:
        unrecorded -= _recorded(then, replaced)
    withdrawn = leaving & Counter((crane, key) for crane, key, _identity in unrecorded.elements())
    items = {item.key: item for _crane, item, _identity in open_now}
    closed, gone = (
        [(crane, items[key]) for crane, key in each.elements()] for each in (leaving - withdrawn, withdrawn)
    )
    return closed, gone


def _recorded(rows: Rows, identities: Collection[int]) -> Counter[tuple[int, str, int]]:
    """These inspections' defects, open or not, by crane, item's key and inspection's identity."""
    cranes = pd.DataFrame({"identity": rows.inspections["identity"], "crane": cranes_of(rows.inspections)})
    defects = defects_in(rows).merge(cranes[cranes["identity"].isin(identities)])
    return Counter(zip(*(defects[name].tolist() for name in ("crane", "item", "identity")), strict=True))


def _open(rows: Rows) -> list[tuple[int, FoundItem, int]]:
    """Each open defect's crane and item, and the identity of the inspection that last found it."""
    if rows.findings.empty and rows.measurements is None:
        return []
    inspections = rows.inspections.astype(dict.fromkeys(TEXT_COLUMNS, "category"))
    defects, items = open_defects(record_set(0, rows._replace(inspections=inspections))), _items(rows)
    identities = dict(zip(inspections["id"].tolist(), inspections["identity"].tolist(), strict=True))
    found = defects[["crane", "phrase", "inspection"]].to_numpy().tolist()
    return [(crane, items[phrase], identities[inspection]) for crane, phrase, inspection in found if crane]


def _with_the_same_number(numbers: pd.Series) -> np.ndarray:
    """For each report number, the id of a stored inspection with it, or 0. Compared here, as MySQL ignores case."""
    wanted = set(numbers.unique().tolist()) - {""}
    current = Inspection.objects.current().exclude(record_kind__in=UNNUMBERED)
    candidates = current.filter(report_no__in=wanted) if len(wanted) <= MOST_PARAMETERS else current
    batches = read_batches(candidates, ["report_no"]) if wanted else ()
    stored = {number: pk for batch in batches for pk, number in batch if number in wanted}
    return numbers.map(stored).fillna(0).to_numpy(dtype=np.int64, copy=True)


def _named_defects(defects: Defects) -> list[dict[str, Any]]:
    gravest = sorted(defects, key=lambda each: (not each[1].major_hazard, -each[1].severity))[:MOST_NAMED]
    cranes = Equipment.objects.in_bulk([crane for crane, _item in gravest])
    return [{"crane": crane, "code": cranes[crane].code, "item": item._asdict()} for crane, item in gravest]


def _named_inspections(ids: np.ndarray, rows: np.ndarray) -> list[dict[str, Any]]:
    """`ids` has a stored inspection, or 0, for each of the file's `rows`. Row 0 is none."""
    positions = np.flatnonzero(ids)[:MOST_NAMED]
    stored = Inspection.objects.select_related("equipment").in_bulk(ids[positions].tolist())
    return [{"id": int(ids[at]), "name": short_name(stored[ids[at]]), "row": int(rows[at])} for at in positions]
