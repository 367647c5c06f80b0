"""Rows that may be a stored inspection under another owner, code or date, as they have its report number."""

import numpy as np
import pandas as pd

from inspections.language.kinds import RecordKind
from inspections.models import Equipment, Inspection
from inspections.tabular.text import all_spaceless
from inspections.uploads.storing.lookup import by_key, rows_with
from inspections.uploads.storing.merged import merged_codes
from qizhongjixie.bulk import MOST_PARAMETERS, in_parts, read_batches

CODES = ["equipment_code", "registration_code", "certificate_no", "internal_no"]
STORED_FIELDS = ["identity", "equipment", "report_no", *CODES, "owner", "date", "is_reinspection", "record_kind"]
# A number that more rows share, such as that of a printed form, names none of them.
MOST_SHARING = 10
# Shorter numbers, such as 017, start again each year and at each institute.
SHORTEST_DISTINCTIVE = 6
# These may quote an inspection's number, and many of them share it.
UNNUMBERED = [RecordKind.MEASUREMENT.value, RecordKind.REGISTER.value]
NEAR = pd.Timedelta(days=300)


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
    coming, held = _compared(rows).assign(row=rows.index), _compared(stored).assign(id=stored["id"])
    keys = (["number", "is_reinspection", *more] for more in ([], ["code"], ["date"]))
    pairs = pd.concat(_few(coming, key)[[*key, "row"]].merge(_few(held, key))[["row", "id"]] for key in keys)
    pairs = pairs.drop_duplicates().reset_index(drop=True)
    new, old = (side.set_index(name).loc[pairs[name]].reset_index() for side, name in ((coming, "row"), (held, "id")))

    chosen = pairs.iloc[:0]
    for likely in _likeliest_first(new, old):
        free = pairs[likely & ~pairs["row"].isin(chosen["row"]) & ~pairs["id"].isin(chosen["id"])]
        chosen = pd.concat([chosen, free[~free["row"].duplicated(keep=False) & ~free["id"].duplicated(keep=False)]])
    return chosen.merge(stored[["id", "identity"]]).set_index("row").sort_index()


def _likeliest_first(new: pd.DataFrame, old: pd.DataFrame) -> list[pd.Series]:
    def same(name: str, blank: object) -> pd.Series:
        return (new[name] == old[name]) & (new[name] != blank)

    same_kind, same_day = new["record_kind"] == old["record_kind"], new["date"] == old["date"]
    same_crane = same("crane", 0) | same("code", "")
    no_crane, no_day = (new["code"] == "") | (old["code"] == ""), new["date"].isna() | old["date"].isna()
    is_near = no_day | ((new["date"] - old["date"]).abs() < NEAR)
    other_year = (new["date"].dt.month == old["date"].dt.month) & (new["date"].dt.day == old["date"].dt.day)
    distinctive = new["number"].map(len) >= SHORTEST_DISTINCTIVE
    return [
        same_crane & same_day,
        same_kind & same_crane & is_near,
        same_kind & same_day,
        same_kind & same_crane & (other_year | distinctive),
        same_kind & is_near & (no_crane | (same("owner", "") & distinctive)),
    ]


def _with_numbers(numbers: pd.Series) -> pd.DataFrame:
    """The current inspections that have one of them. Python compares, as the databases fold text differently."""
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


def _compared(rows: pd.DataFrame) -> pd.DataFrame:
    def spaceless_cells(name: str) -> np.ndarray:
        return np.array(all_spaceless(rows[name].tolist()), dtype=object)

    code = spaceless_cells(CODES[0])
    for name in CODES[1:]:
        code = np.where(code == "", spaceless_cells(name), code)
    equipment = rows["equipment"].astype(float).fillna(0).astype(np.int64)
    columns = {
        "number": spaceless_cells("report_no"),
        "code": code,
        "crane": equipment.map(merged_codes()).fillna(equipment).astype(np.int64),
        "owner": spaceless_cells("owner"),
        "date": pd.to_datetime(rows["date"]).astype("datetime64[s]"),
        "is_reinspection": rows["is_reinspection"].astype(bool),
        "record_kind": rows["record_kind"].astype(object),
    }
    return pd.DataFrame(columns, rows.index)


def _few(rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    return rows[rows.groupby(key, dropna=False)["number"].transform("size") <= MOST_SHARING]
