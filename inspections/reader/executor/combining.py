"""Merges several entries of one inspection into one."""

import numpy as np
import pandas as pd

from inspections.language.vocabulary import Vocabulary
from inspections.reader.executor.assembly import results_of
from inspections.reader.executor.groups import per_inspection
from inspections.reader.executor.parts import FAIL, NOT_TESTED, STATES
from inspections.reader.records import BREAKDOWN_TEXTS, CRANE_DETAILS, DATE_FIELDS, TEXT_FIELDS, Records, kept_columns
from inspections.tabular.grid import Column


def combined(records: Records, members: np.ndarray, into: np.ndarray, vocabulary: Vocabulary) -> Records:
    """Merges each of `members` into its entry in `into`: findings, the worst verdict, and missing fields.

    Each entry of `into` must itself be a member, the last of its group. The others remain until `without` is called.
    """
    inspections, findings = records.inspections.copy(), records.findings.copy()
    rows, groups = inspections.loc[members], pd.Series(into, members)
    kept = np.unique(into)
    for field in (*TEXT_FIELDS, *inspections.columns.intersection([*CRANE_DETAILS, *BREAKDOWN_TEXTS])):
        inspections.loc[kept, field] = rows[field].where(rows[field] != "").groupby(groups).last().fillna("").to_numpy()
    for name in kept_columns(rows):
        owners = np.searchsorted(kept, into)[::-1]
        inspections.loc[kept, name] = per_inspection(
            name, Column.of(rows[name].tolist()[::-1]), owners, len(kept)
        ).cells()
    for field in DATE_FIELDS:
        inspections.loc[kept, field] = rows[field].groupby(groups).last().to_numpy()
    if "is_out_of_use" in rows:  # taken from the same entry as `use_status`
        stated = rows["is_out_of_use"].astype(float).where(rows["use_status"] != "")
        inspections.loc[kept, "is_out_of_use"] = (stated.groupby(groups).last() == 1).to_numpy()
    inspections.loc[kept, "checklist"] = rows["checklist"].groupby(groups).max().to_numpy()
    gravity = rows["verdict"].map(lambda text: _gravity(text, vocabulary))
    inspections.loc[kept, "verdict"] = rows["verdict"][gravity[::-1].groupby(groups).idxmax()].to_numpy()
    levels = pd.DataFrame([list(map(STATES.index, results)) for results in rows["results"]], rows.index)
    # A pass inferred from a list's silence never overrides a stated result.
    is_stated = ~rows["passes_inferred"] & (levels != NOT_TESTED).any(axis=1)
    has_stated = is_stated.groupby(groups).any()
    silent = ~is_stated & has_stated[groups].to_numpy()
    levels[silent] = levels[silent].where(levels[silent] == FAIL, 0)
    inspections.loc[kept, "results"] = results_of(levels.groupby(groups).max().to_numpy(np.uint8).T)
    inspections.loc[kept, "passes_inferred"] = (rows["passes_inferred"].groupby(groups).any() & ~has_stated).to_numpy()
    moved = findings["inspection"].isin(members)
    findings.loc[moved, "inspection"] = groups[findings.loc[moved, "inspection"]].to_numpy()
    again = moved & findings.duplicated(["inspection", "state", "text", "note", "clause", "attribute", "status"])
    findings = findings[~again].sort_values("inspection", kind="stable")
    return Records(inspections, findings, records.checked_items, measurements=_moved(records.measurements, groups))


def _moved(measurements: pd.DataFrame | None, into: pd.Series) -> pd.DataFrame | None:
    """Moves the measurements to the merged entries. A value that two entries both have is kept once."""
    if measurements is None:
        return None
    owners = measurements["inspection"]
    moved = measurements.assign(inspection=owners.map(into).fillna(owners).astype(np.int64))
    same = [name for name in moved if name not in ("row", "text")]
    turn = measurements.groupby(same, dropna=False).cumcount()  # two equal readings of one entry are still two
    again = moved[same].assign(turn=turn).duplicated()
    return moved[~again].sort_values("inspection", kind="stable").reset_index(drop=True)


def without(records: Records, positions: np.ndarray) -> Records:
    kept = ~records.inspections.index.isin(positions)

    def of_kept(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[kept[rows["inspection"]]].reset_index(drop=True)
        return rows.assign(inspection=(kept.cumsum() - 1)[rows["inspection"]])

    inspections = records.inspections[kept].reset_index(drop=True)
    measurements = None if records.measurements is None else of_kept(records.measurements)
    return Records(inspections, of_kept(records.findings), records.checked_items, measurements=measurements)


def _gravity(verdict: str, vocabulary: Vocabulary) -> float:
    """How bad a verdict is. An unknown word ranks just above a pass, and a blank ranks lowest."""
    gravity = vocabulary.gravity(verdict)
    return gravity if gravity >= 0 or not verdict else 0.5
