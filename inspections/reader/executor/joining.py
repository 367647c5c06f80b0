"""Joins a list of inspections to the list of their findings or items, on another sheet or further down."""

from dataclasses import replace

import numpy as np
import pandas as pd

from inspections.language.vocabulary import Vocabulary, points_elsewhere
from inspections.reader.executor.combining import combined, without
from inspections.reader.executor.parts import Part
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.plan import Plan
from inspections.reader.records import WRITTEN, Records
from inspections.tabular.text import all_spaceless

ALL_PASSED = "P" * 10


def lists_inspections(plan: Plan) -> bool:
    """Whether its rows name inspections, and describe no finding."""
    findings = plan.cells("finding", "defects")
    is_silent = not findings or any(map(points_elsewhere, (text for cells in findings for text in cells.used(50))))
    return is_silent and bool(plan.of(*NAMING_FIELDS)) and not plan.of("result")


def lists_details(plan: Plan) -> bool:
    return bool(plan.of(*NAMING_FIELDS) and plan.of("finding", "result")) and not lists_inspections(plan)


def join_lists(records: Records, parts: list[Part], vocabulary: Vocabulary) -> tuple[Records, np.ndarray]:
    """Returns the joined records and the inspections that matched none. Updates each part's `inspection_of`."""
    of_inspections = [part for part in parts if not part.plan.table_kind]
    lists = [part for part in of_inspections if lists_inspections(part.plan)]
    details = [part for part in of_inspections if lists_details(part.plan)] if lists else []
    if not details:
        return records, np.zeros(0, int)
    rows = records.inspections
    listed = np.concatenate([part.inspection_of[part.firsts] for part in lists])
    target, unjoined, covers_all = np.arange(len(rows)), [np.zeros(0, int)], False
    for part in details:
        own = part.inspection_of[part.firsts]
        match = _matches(rows, own, listed)
        # If few rows match, the two tables are about different inspections.
        if (match >= 0).mean() > 0.5 or (not part.plan.of("date", "verdict") and (match >= 0).any()):
            target[own[match >= 0]] = match[match >= 0]
            unjoined.append(own[match < 0])
            covers_all |= part.lists_only_defects
            part.is_joined = True
    moved = np.flatnonzero(target != np.arange(len(rows)))
    if not len(moved):
        return records, np.zeros(0, int)
    members = np.concatenate([moved, np.unique(target[moved])])
    findings = records.findings
    is_pointer = findings["inspection"].isin(target[moved]) & (findings["state"] == WRITTEN)
    is_pointer &= findings["text"].where(is_pointer, "").map(points_elsewhere)
    records = combined(replace(records, findings=findings[~is_pointer]), members, target[members], vocabulary)
    for part in lists:
        part.is_joined = bool(np.isin(part.inspection_of, target[moved]).any())
        if covers_all and part.is_joined and not part.plan.has_results:
            # The list of findings does not mention these inspections, so they are inferred to have passed.
            unmentioned = np.setdiff1d(part.inspection_of, target[moved])
            records.inspections.loc[unmentioned, ["results", "passes_inferred"]] = ALL_PASSED, True
    renumbered = (target == np.arange(len(rows))).cumsum() - 1
    for part in parts:
        part.inspection_of = renumbered[target[part.inspection_of]]
    return without(records, moved), renumbered[np.concatenate(unjoined)]


def _matches(rows: pd.DataFrame, own: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """For each of `own`, the one of `listed` that it is about, or -1.

    They must agree in every report number and code that both have. A date only chooses among several.
    """
    keys = {field: np.array(all_spaceless(rows[field].tolist()), object) for field in (*NAMING_FIELDS, "owner")}
    # A short number such as 1# may have been read into either field, so compare the two as one.
    keys["equipment_code"] = np.where(keys["equipment_code"] == "", keys.pop("internal_no"), keys["equipment_code"])
    shared = [field for field, values in keys.items() if values[own].any() and values[listed].any()]
    match = np.full(len(own), -1)
    if not (naming := [field for field in shared if field != "owner"]):
        return match
    frame = pd.DataFrame({field: keys[field] for field in shared} | {"date": rows["date"], "at": rows.index})
    pairs = (
        frame.iloc[own].assign(at=np.arange(len(own))).merge(frame.iloc[listed], on=naming[0], suffixes=("", "_listed"))
    )
    pairs = pairs[pairs[naming[0]] != ""]
    for field in [field for field in shared if field != naming[0] and (field != "owner" or "report_no" not in shared)]:
        ours, theirs = pairs[field], pairs[f"{field}_listed"]
        pairs = pairs[(ours == theirs) | (ours == "") | (theirs == "")]
    is_sure = ~pairs["at"].duplicated(keep=False) & (naming[0] == "report_no" or pairs["date"].isna())
    pairs = pairs[is_sure | (pairs["date"] == pairs["date_listed"])].drop_duplicates("at", keep=False)
    match[pairs["at"]] = pairs["at_listed"]
    return match
