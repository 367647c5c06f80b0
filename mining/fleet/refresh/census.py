"""The census: one line of flags for each record, from which fleet-wide totals are computed.

Replacing the lines of some cranes shows what their change does to those totals, without reading any other crane.
"""

from enum import IntFlag, auto
from typing import Any

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from mining.fleet.defects.results import NO_DAY, Results, day_numbers


class Mark(IntFlag):
    STATUTORY = auto()
    SELF_CHECK = auto()
    REINSPECTION = auto()
    MISDATED = auto()
    NO_VERDICT = auto()
    UNTESTED = auto()
    UNEXPLAINED = auto()
    # It has a finding that names no item (CROSSES), or one that names an item (NAMES). See `RecordSet.could_report`.
    CROSSES = auto()
    NAMES = auto()
    # It says that some part was not inspected.
    SKIPS = auto()


MARK_OF_KIND = {RecordKind.STATUTORY.value: Mark.STATUTORY, RecordKind.SELF_CHECK.value: Mark.SELF_CHECK}


def units(rows: pd.DataFrame) -> np.ndarray:
    """Each record's unit, which is refreshed as a whole: its crane's id, or minus its own id if it has no crane."""
    return np.where(rows["crane"] > 0, rows["crane"], -rows["id"])


def census_of(results: Results) -> pd.DataFrame:
    """The census lines of `results`, which must hold every record of their cranes."""
    records, rows, sightings = results.records, results.rows, results.sightings

    def each(inspections: pd.Series) -> np.ndarray:
        return np.bincount(inspections, minlength=len(rows))

    written = records.defects[records.defects["series"] < 0]
    is_whole = results.items["is_whole_attribute"].to_numpy()[written["item"]]
    is_skip = records.remarks["phrase"].isin([pk for pk, phrase in records.phrases.items() if phrase.not_inspected])
    is_unplaced = results.items["attribute"].to_numpy()[sightings["item"]] < 0
    marks = {
        Mark.STATUTORY: results.is_statutory,
        Mark.SELF_CHECK: results.is_self_check,
        Mark.REINSPECTION: results.is_reinspection,
        Mark.MISDATED: results.is_misdated,
        Mark.NO_VERDICT: (rows["verdict"] == "").to_numpy(),
        Mark.UNTESTED: ~results.tested_something & ~results.is_reinspection,
        Mark.UNEXPLAINED: results.is_unexplained & results.is_rated,
        Mark.CROSSES: each(written["inspection"][is_whole]) > 0,
        Mark.NAMES: each(written["inspection"][~is_whole]) > 0,
        Mark.SKIPS: each(records.remarks["inspection"][is_skip]) > 0,
    }
    census = {
        "unit": units(rows),
        "upload": rows["upload"].to_numpy(),
        "checklist": rows["checklist"].to_numpy(),
        "day": day_numbers(rows["date"]),
        "marks": sum(mask * mark.value for mark, mask in marks.items()),
        "defects": results.defect_counts,
        "unplaced": each(sightings["inspection"][is_unplaced]),
    }
    return pd.DataFrame(census, dtype=np.int32).astype(dict.fromkeys(("marks", "defects", "unplaced"), np.uint16))


def are(census: pd.DataFrame, mark: Mark) -> np.ndarray:
    return (census["marks"].to_numpy() & mark.value) > 0


def leading_kind(census: pd.DataFrame) -> str:
    """As `RecordSet.leading_kind`."""
    return next((kind for kind, mark in MARK_OF_KIND.items() if are(census, mark).any()), RecordKind.STATUTORY.value)


def coverage_of(census: pd.DataFrame, kept_groupings: list[str]) -> dict[str, Any]:
    """What the records cover and lack. Most of it is of the kind that the rates are made from."""
    kind = leading_kind(census)
    is_counted = are(census, MARK_OF_KIND[kind])

    def among_counted(mask: np.ndarray) -> int:
        return int(np.count_nonzero(mask & is_counted))

    counted, again = int(np.count_nonzero(is_counted)), among_counted(are(census, Mark.REINSPECTION))
    days = census["day"].to_numpy()[is_counted & (census["day"].to_numpy() != NO_DAY)]
    return {
        "records": len(census),
        "kind": kind,
        "inspections": counted - again,
        "reinspections": again,
        "kept_groupings": kept_groupings,
        "other_kinds": len(census) - counted,
        "misdated": int(np.count_nonzero(are(census, Mark.MISDATED))),
        "first_date": str(np.datetime64(int(days.min()), "D")) if len(days) else None,
        "last_date": str(np.datetime64(int(days.max()), "D")) if len(days) else None,
        "undated": counted - len(days),
        "no_crane": among_counted(census["unit"].to_numpy() < 0),
        "no_verdict": among_counted(are(census, Mark.NO_VERDICT)),
        "untested": among_counted(are(census, Mark.UNTESTED)),
        "unexplained": among_counted(are(census, Mark.UNEXPLAINED)),
        **{name: int(census[name].to_numpy()[is_counted].sum()) for name in ("defects", "unplaced")},
    }


def could_report(census: pd.DataFrame, uploads: np.ndarray) -> np.ndarray:
    """For each of these uploads, its row of `RecordSet.could_report`."""
    all_uploads = census["upload"].to_numpy()
    reported = np.zeros((max(all_uploads.max(initial=0), uploads.max(initial=0)) + 1, 2), dtype=bool)
    for column, mark in enumerate((Mark.CROSSES, Mark.NAMES)):
        reported[all_uploads[are(census, mark)], column] = True
    return (reported | ~reported.any(axis=1, keepdims=True))[uploads]


def with_other(mark: Mark, before: pd.DataFrame, after: pd.DataFrame) -> set[int]:
    """The units whose lines with this mark differ between `before` and `after`."""
    sums = [
        pd.util.hash_pandas_object(lines, index=False).groupby(lines["unit"]).sum().to_dict()
        for lines in (before[are(before, mark)], after[are(after, mark)])
    ]
    return {int(str(unit)) for unit, _ in sums[0].items() ^ sums[1].items()}
