"""Puts the results of all a file's tables together as one `Records`. Equal texts share one string."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.reader.book import NO_LINE, Book
from inspections.reader.executor.groups import per_inspection, read_groups
from inspections.reader.executor.items import Item
from inspections.reader.executor.parts import FINDING_STATES, STATES, Part
from inspections.reader.records import (
    BREAKDOWN_NUMBERS,
    BREAKDOWN_TEXTS,
    CRANE_DETAILS,
    DATE_FIELDS,
    MEASUREMENT_COLUMNS,
    TEXT_FIELDS,
    Records,
)
from inspections.tabular.grid import Column, combined_codes, first_positions

_BLANK_DETAILS: dict[str, np.generic] = {"is_out_of_use": np.False_, "start_time": np.timedelta64("NaT", "s")}
_BLANK_DETAILS |= dict.fromkeys(BREAKDOWN_NUMBERS, np.float64("nan"))


def assemble(parts: Sequence[Part], book: Book) -> Records:
    """Builds the records, and sets each part's `inspection_of`."""
    offset = 0
    for part in parts:
        part.inspection_of, offset = part.plan.groups + offset, offset + len(part.firsts)
    checklists = {items: None for part in parts for items in part.results.checklists}
    numbers = {items: number for number, items in enumerate(checklists)}
    listed = [(number, *item) for items, number in numbers.items() for item in items]
    checked = pd.DataFrame(listed, columns=["checklist", *Item._fields], dtype=object).astype({"checklist": np.int64})
    measurements = _measurements(parts, book)
    return Records(_inspections(parts, numbers, book), _findings(parts, book), checked, measurements=measurements)


def results_of(levels: np.ndarray) -> np.ndarray:
    """For each inspection (a column of `levels`), its ten attribute states as a string of ten letters."""
    codes = combined_codes(list(levels))
    letters = np.array([ord(state or " ") for state in STATES], np.uint8)[levels[:, first_positions(codes)].T]
    distinct = np.ascontiguousarray(letters).view(f"S{len(levels)}").ravel()
    return distinct.astype(str).astype(object)[codes]


def _inspections(parts: Sequence[Part], numbers: dict[tuple[Item, ...], int], book: Book) -> pd.DataFrame:
    lines = _stacked([_top_lines(part, book)[part.firsts] for part in parts], np.int64)
    sheets = book.sheets_of(lines)
    columns = {
        "file": Column.of([grid.file for grid in book.grids], sheets).cells(),
        "sheet": Column.of([grid.sheet for grid in book.grids], sheets).cells(),
        "row": book.rows[lines].astype(np.int64),
    }
    for field in TEXT_FIELDS:
        texts = [(part, part.texts(field)) for part in parts]
        columns[field] = _stacked(
            [cells.take(_first_filled(part, cells.filled)).cells() for part, cells in texts], object
        )
    for field in DATE_FIELDS:
        dates = [(part, part.details.values.get(field, part.plan.identity.dates[field])) for part in parts]
        columns[field] = _stacked([days[_first_filled(part, ~np.isnat(days))] for part, days in dates], "datetime64[s]")
    columns["results"] = _stacked([results_of(part.results.levels) for part in parts], object)
    columns["checklist"] = _stacked(
        [np.array([*map(numbers.get, part.results.checklists), -1])[part.results.checklist_of] for part in parts],
        np.int64,
    )
    inferring = [np.full(len(part.firsts), part.plan.has_results and not part.plan.states_results) for part in parts]
    kinds = [(part, part.plan.kinds) for part in parts]
    stated = _stacked([cells.take(_first_filled(part, cells.filled)).cells() for part, cells in kinds], object)
    columns["record_kind"] = np.where(stated == "", RecordKind.STATUTORY.value, stated)
    columns["passes_inferred"] = _stacked(inferring, bool)
    if any(part.details.texts or part.details.values or part.plan.table_kind for part in parts):
        columns |= _details(parts)
    return _frame(columns | _groups(parts))


def _groups(parts: Sequence[Part]) -> dict[str, np.ndarray]:
    kept = [(part, read_groups(part.plan)) for part in parts]
    return {
        name: _stacked(
            [
                per_inspection(name, own[name], part.plan.groups, len(part.firsts)).cells()
                if name in own
                else np.full(len(part.firsts), "", object)
                for part, own in kept
            ],
            object,
        )
        for name in dict.fromkeys(name for _, own in kept for name in own)
    }


def _details(parts: Sequence[Part]) -> dict[str, np.ndarray]:
    columns = {}
    for name in (*CRANE_DETAILS, *BREAKDOWN_TEXTS):
        texts = [(part, part.details.texts.get(name) or Column.repeated("", len(part.plan.region))) for part in parts]
        columns[name] = _stacked(
            [cells.take(_first_filled(part, cells.filled)).cells() for part, cells in texts], object
        )
    for name, blank in _BLANK_DETAILS.items():
        values = [
            part.details.values[name][part.firsts] if name in part.details.values else np.full(len(part.firsts), blank)
            for part in parts
        ]
        columns[name] = _stacked(values, blank.dtype)
    return columns


def _top_lines(part: Part, book: Book) -> np.ndarray:
    """The line to cite for each row. For a form, that is its first label on the sheet that has its rows."""
    region = part.plan.region
    lines = region.lines
    for column in region.columns if region.is_form else []:
        for labels in column.addresses[:1] if column.is_label else ():
            is_beside = (labels.lines != NO_LINE) & (book.sheets_of(labels.lines) == book.sheets_of(lines))
            lines = np.where(is_beside, np.minimum(lines, labels.lines), lines)
    return lines


def _first_filled(part: Part, filled: np.ndarray) -> np.ndarray:
    """For each inspection, the first of its rows that is `filled`."""
    if filled[part.firsts].all() or not filled.any():
        return part.firsts
    chosen, backwards = part.firsts.copy(), np.flatnonzero(filled)[::-1]
    chosen[part.plan.groups[backwards]] = backwards
    return chosen


def _findings(parts: Sequence[Part], book: Book) -> pd.DataFrame:
    """All findings, ordered by inspection, then by row, then from left to right."""
    found = [(part, each) for part in parts for each in part.results.found]
    inspection = _stacked([part.inspection_of[each.positions] for part, each in found], np.int64)
    rows = _stacked([book.rows[part.plan.region.lines[each.positions]] for part, each in found], np.int64)
    order = np.argsort(inspection << 24 | rows, kind="stable")
    states = _stacked([each.states for _, each in found], np.uint8)
    columns = {
        "inspection": inspection[order],
        "row": rows[order],
        "state": np.array(FINDING_STATES, object)[states[order]],
    }
    for name in ("text", "note", "clause", "attribute"):
        columns[name] = Column.joined([Column.of([]), *(getattr(each, name) for _, each in found)]).take(order).cells()
    columns["status"] = _stacked([part.statuses.texts.take(each.positions).cells() for part, each in found], object)[
        order
    ]
    columns["is_closed"] = _stacked([part.statuses.closed[each.positions] for part, each in found], bool)[order]
    return _frame(columns)


def _measurements(parts: Sequence[Part], book: Book) -> pd.DataFrame | None:
    frames = [
        frame.assign(inspection=part.inspection_of[frame["at"]], row=book.rows[part.plan.region.lines[frame["at"]]])
        for part in parts
        for frame in part.measured.frames
    ]
    if not frames:
        return None
    whole = pd.concat(frames).astype({"inspection": np.int64, "row": np.int64})[
        [*MEASUREMENT_COLUMNS, "direction", "bound"]
    ]
    return whole.sort_values(["inspection", "row"], kind="stable").reset_index(drop=True)


def _stacked(arrays: list[np.ndarray], dtype: Any) -> np.ndarray:
    whole = arrays[0] if len(arrays) == 1 else np.concatenate([np.zeros(0, dtype), *arrays])
    return whole.astype(dtype, copy=False)


def _frame(columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    series = {name: pd.Series(values, dtype=values.dtype, copy=False) for name, values in columns.items()}
    return pd.DataFrame(series, copy=False)
