"""Columns and keys for the fields that only breakdowns, register rows and measurements have."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from inspections.keys import key_of
from inspections.language.measurements.quantities import position_key
from inspections.language.record_kinds import RecordKind
from inspections.reader.records import BREAKDOWN_NUMBERS, BREAKDOWN_TEXTS, CRANE_DETAILS, Records
from inspections.uploads.storing.hashing import by_distinct, labelled, mixed, number_keys, text_keys

DETAIL_TEXTS = (*CRANE_DETAILS, *BREAKDOWN_TEXTS)
BREAKDOWN_FIELDS = ("start_time", *BREAKDOWN_TEXTS, *BREAKDOWN_NUMBERS)
LAST_SECOND = 24 * 3600 - 1


def with_details(rows: pd.DataFrame) -> pd.DataFrame:
    """With a blank column for each detail that these rows of `Records.inspections` lack."""
    blanks: dict[str, Any] = dict.fromkeys(DETAIL_TEXTS, "") | dict.fromkeys(BREAKDOWN_NUMBERS, np.nan)
    blanks |= {"start_time": np.timedelta64("NaT", "s"), "is_out_of_use": False}
    return rows.assign(**{name: blank for name, blank in blanks.items() if name not in rows})


def are_from_a_log(rows: pd.DataFrame) -> np.ndarray:
    """As `Inspection.is_from_a_log`."""
    filled = (
        (rows[name] != "" if name in BREAKDOWN_TEXTS else rows[name].notna()).to_numpy()
        for name in BREAKDOWN_FIELDS
        if name in rows
    )
    return np.any([np.zeros(len(rows), dtype=bool), *filled], axis=0)


def detail_columns(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """The fields of `Inspection` that any of these rows fills, as the database's driver takes them."""
    columns = {name: rows[name].to_numpy(dtype=object) for name in DETAIL_TEXTS if _has_text(rows, name)}
    for name in BREAKDOWN_NUMBERS:
        if name in rows and (known := np.isfinite(numbers := rows[name].to_numpy(dtype=float))).any():
            columns[name] = np.where(known, numbers.astype(object), None)  # type: ignore[call-overload]
    if "start_time" in rows and rows["start_time"].notna().any():
        codes, seconds = pd.factorize(start_seconds(rows))
        columns["start_time"] = np.array([*map(clock_time, seconds.tolist()), None], dtype=object)[codes]
    if "is_out_of_use" in rows and rows["is_out_of_use"].any():
        columns["is_out_of_use"] = rows["is_out_of_use"].to_numpy(dtype=bool)
    return columns


def start_seconds(rows: pd.DataFrame) -> np.ndarray:
    """Whole seconds since midnight, or NaN."""
    return pd.to_timedelta(rows["start_time"]).dt.total_seconds().round().clip(0, LAST_SECOND).to_numpy()


def clock_time(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:02.0f}"


def detail_keys(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """By field, a key for each row, which is 0 for a blank. A field that the rows lack may be absent."""
    keys = {name: text_keys(rows[name], name) for name in DETAIL_TEXTS if _has_text(rows, name)}
    keys |= {name: number_keys(rows[name], name) for name in BREAKDOWN_NUMBERS if name in rows}
    if "start_time" in rows:
        keys["start_time"] = number_keys(start_seconds(rows), "start_time")
    if "is_out_of_use" in rows:
        keys["is_out_of_use"] = rows["is_out_of_use"].to_numpy(dtype=bool) * key_of("is_out_of_use")
    return keys


def measurement_keys(records: Records) -> tuple[np.ndarray, np.ndarray]:
    """For each record, a key of what it measures and a key of what it found; both 0 if it measures nothing."""
    measured, found = np.zeros((2, len(records.inspections)), dtype=np.int64)
    if (cells := records.measurements) is None or cells.empty:
        return measured, found
    quantity = text_keys(cells["quantity"], "quantity")
    what = np.where(quantity == 0, text_keys(cells["name"], "name"), quantity)
    what += labelled(by_distinct(cells["position"], position_key), "position")
    # The old rope and the new one are measured on the same day.
    what += cells["is_replacement"].to_numpy(dtype=bool) * key_of("new")
    values = sum(number_keys(cells[name], name) for name in ("value", "nominal", "limit"))
    for name in cells.columns.intersection(["direction", "bound"]):
        values += cells[name].to_numpy(dtype=np.int64) * key_of(name)
    owner = cells["inspection"].to_numpy(dtype=np.int64)
    np.add.at(measured, owner, mixed(what))
    np.add.at(found, owner, mixed(what + values + text_keys(cells["unit"], "unit")))
    return measured, found


def one_measurement_each(records: Records) -> Records:
    """Makes each measured value its own record, so that correcting a rope's value leaves the hook's alone."""
    rows, cells = records.inspections, records.measurements
    if cells is None or cells.empty:
        return records
    cells = cells.sort_values("inspection", kind="stable", ignore_index=True)
    owner = cells["inspection"].to_numpy(dtype=np.int64)
    stands_alone = (rows["record_kind"] == RecordKind.MEASUREMENT).to_numpy()[owner]
    copies = np.bincount(owner[stands_alone], minlength=len(rows)).clip(min=1)
    if (copies == 1).all():
        return records
    first = copies.cumsum() - copies
    position = first[owner] + stands_alone * cells.groupby("inspection").cumcount().to_numpy()
    rows = rows.take(np.repeat(np.arange(len(rows)), copies)).reset_index(drop=True)
    lines = rows["row"].to_numpy(copy=True)
    lines[position[stands_alone]] = cells["row"].to_numpy()[stands_alone]
    # A remark stays with the first value of its own row.
    remarks = records.findings[["inspection", "row"]].astype(np.int64)
    beside = cells[["inspection", "row"]].astype(np.int64).assign(at=position).drop_duplicates(["inspection", "row"])
    at = remarks.merge(beside, how="left")["at"].to_numpy()
    return replace(
        records,
        inspections=rows.assign(row=lines),
        findings=records.findings.assign(
            inspection=np.where(np.isnan(at), first[remarks["inspection"]], at).astype(np.int64)
        ),
        measurements=cells.assign(inspection=position),
    )


def _has_text(rows: pd.DataFrame, name: str) -> bool:
    return name in rows and bool((rows[name] != "").any())
