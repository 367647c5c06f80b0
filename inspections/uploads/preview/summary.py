"""Shows a file's total downtime and first rows as they were read, so the user can spot a wrong unit or column."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.reader.records import BREAKDOWN_NUMBERS
from inspections.uploads.storing.details import DETAIL_TEXTS, detail_columns
from inspections.uploads.storing.identity import iso_dates
from inspections.uploads.storing.plan import Plan

FIRST_ROWS = 5
MEASURED = ["quantity", "name", "position", "text", "value", "unit", "nominal", "limit"]


class Summary(TypedDict, total=False):
    """Exact duplicates count once. `downtime_hours` is None if no breakdown has any."""

    downtime_hours: float | None
    without_downtime: int
    rows_without_downtime: list[int]
    breakdowns: list[dict[str, Any]]
    cranes: list[dict[str, Any]]
    measurements: list[dict[str, Any]]


def summary_of(plan: Plan) -> Summary:
    rows, summary = plan.keyed.records.inspections, Summary()
    breakdowns, cranes = (
        np.flatnonzero((rows["record_kind"] == kind).to_numpy() & ~plan.duplicate)
        for kind in (RecordKind.BREAKDOWN, RecordKind.REGISTER)
    )
    if len(breakdowns):
        hours = np.asarray(rows.get("downtime_hours", np.full(len(rows), np.nan)), dtype=float)[breakdowns]
        known = np.isfinite(hours)
        summary["downtime_hours"] = round(float(hours[known].sum()), 2) if known.any() else None
        summary["without_downtime"] = int((~known).sum())
        summary["rows_without_downtime"] = rows["row"].to_numpy()[breakdowns[~known][:FIRST_ROWS]].tolist()
        summary["breakdowns"] = _as_read(plan, breakdowns[:FIRST_ROWS])
    if len(cranes):
        summary["cranes"] = _as_read(plan, cranes[:FIRST_ROWS])
    if (cells := plan.keyed.records.measurements) is not None and len(cells):
        # One of each column, as each may have its own unit.
        first = pd.concat([cells.drop_duplicates(["name", "unit"]), cells[:FIRST_ROWS]])
        first = first[~first.index.duplicated()][: 4 * FIRST_ROWS]
        values = first[["row", *MEASURED, *first.columns.intersection(["bound"])]].astype(object)
        owners = _as_read(plan, first["inspection"].to_numpy(dtype=np.int64))
        summary["measurements"] = [
            {"crane": owner["crane"], "date": owner["date"]} | {str(name): cell for name, cell in value.items()}
            for owner, value in zip(owners, values.where(values.notna(), None).to_dict("records"), strict=True)
        ]
    return summary


def _as_read(plan: Plan, positions: np.ndarray) -> list[dict[str, Any]]:
    rows = plan.keyed.records.inspections.iloc[positions]
    columns = {"row": rows["row"].to_numpy(), "crane": plan.keyed.keys.crane_code[positions]}
    columns |= {name: iso_dates(rows[name], None) for name in ("date", "next_due")} | detail_columns(rows)
    blank = dict.fromkeys(DETAIL_TEXTS, "") | dict.fromkeys((*BREAKDOWN_NUMBERS, "start_time"))
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [blank | dict(zip(columns, line, strict=True)) for line in lines]
