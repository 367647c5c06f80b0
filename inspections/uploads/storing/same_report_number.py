"""Finds stored inspections with a row's report number but another owner, code or date. They may be the same one."""

import numpy as np
import pandas as pd

from inspections.current_versions import merged_codes
from inspections.lookup import by_key, rows_with
from inspections.models import Equipment, Inspection
from inspections.tabular.text import all_spaceless
from inspections.uploads.storing.report_numbers import (
    CODES,
    UNNUMBERED,
    likely_pairs,
)
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts, read_batches

STORED_FIELDS = ["identity", "equipment", "report_no", *CODES, "owner", "date", "is_reinspection", "record_kind"]


def namesakes(rows: pd.DataFrame, taken: np.ndarray) -> pd.DataFrame:
    """The `id` and `identity` of the stored inspection that a row may be, for those of `rows` that have one.

    `rows` has the columns of `Records.inspections`, `is_reinspection` and the `crane` key. `taken` are the identities
    that other rows of the file have.
    """
    none = pd.DataFrame(columns=["id", "identity"], dtype=np.int64)
    rows = rows[~rows["record_kind"].isin(UNNUMBERED)]
    if rows.empty or (stored := _with_numbers(rows["report_no"])).empty:
        return none
    if (stored := stored[~stored["identity"].isin(taken)]).empty:
        return none
    cranes = rows["crane"].to_numpy()
    rows = rows.assign(equipment=by_key(rows_with(Equipment.objects.all(), "key", cranes), cranes)[:, 0])
    return likely_pairs(rows, stored, merged_codes())


def _with_numbers(numbers: pd.Series) -> pd.DataFrame:
    """The current inspections with one of these numbers. Compared here, as the databases compare text differently."""
    current, ids = Inspection.objects.current().exclude(record_kind__in=UNNUMBERED), []
    wanted: set[str] | None = None
    for batch in read_batches(current.exclude(report_no=""), ["report_no"]):
        wanted = wanted or set(all_spaceless(numbers.tolist()))
        stored = all_spaceless([number for _pk, number in batch])
        ids += [pk for (pk, _), number in zip(batch, stored, strict=True) if number in wanted]
    parts = [current] if len(ids) > 10 * MOST_PARAMETERS else [current.filter(pk__in=part) for part in in_parts(ids)]
    rows = [row for part in parts for batch in read_batches(part, STORED_FIELDS) for row in batch]
    found = pd.DataFrame(rows, columns=["id", *STORED_FIELDS])
    return found[found["id"].isin(ids)]
