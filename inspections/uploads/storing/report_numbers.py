"""Pairs rows with earlier records that have the same report number, and applies the user's answers. No Django."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.reader.answers import SheetAnswers
from inspections.tabular.text import all_spaceless, spaceless
from inspections.uploads.storing.hashing import by_distinct

CODES = ["equipment_code", "registration_code", "certificate_no", "internal_no"]
# A number that more rows share, such as that of a printed form, names none of them.
MOST_SHARING = 10
# Shorter numbers, such as 017, start again each year and at each institute.
SHORTEST_DISTINCTIVE = 6
# These may quote an inspection's number, and many of them share it.
UNNUMBERED = [RecordKind.MEASUREMENT.value, RecordKind.REGISTER.value]
NEAR = pd.Timedelta(days=300)


def likely_pairs(rows: pd.DataFrame, stored: pd.DataFrame, merged: Mapping[int, int]) -> pd.DataFrame:
    """For each row with a likely match in `stored`, that match's `id` and `identity`. Indexed like `rows`.

    `merged` gives the crane of each `equipment` that has been merged with another.
    """
    coming, held = _compared(rows, merged).assign(row=rows.index), _compared(stored, merged).assign(id=stored["id"])
    keys = (["number", "is_reinspection", *more] for more in ([], ["code"], ["date"]))
    pairs = pd.concat(_few(coming, key)[[*key, "row"]].merge(_few(held, key))[["row", "id"]] for key in keys)
    pairs = pairs.drop_duplicates().reset_index(drop=True)
    new, old = (side.set_index(name).loc[pairs[name]].reset_index() for side, name in ((coming, "row"), (held, "id")))

    chosen = pairs.iloc[:0]
    for likely in _likeliest_first(new, old):
        free = pairs[likely & ~pairs["row"].isin(chosen["row"]) & ~pairs["id"].isin(chosen["id"])]
        chosen = pd.concat([chosen, free[~free["row"].duplicated(keep=False) & ~free["id"].duplicated(keep=False)]])
    return chosen.merge(stored[["id", "identity"]]).set_index("row").sort_index()


def answered(
    rows: pd.DataFrame, identity: np.ndarray, pairs: pd.DataFrame, answers: SheetAnswers
) -> tuple[np.ndarray, dict[int, int]]:
    """The identities after the user's answers on `likely_pairs`, and {position: stored id} for unanswered pairs."""
    given = {spaceless(number): choice for number, choice in answers.reports.items()}
    said = by_distinct(rows["report_no"][pairs.index], lambda number: given.get(spaceless(number), answers.all_reports))
    same = pairs[said == "same"]
    # An exact duplicate of a row goes with it.
    at = pd.Index(identity[same.index]).get_indexer(pd.Index(identity))
    unanswered = pairs.loc[said == "", "id"]
    return (
        np.where(at >= 0, np.append(same["identity"].to_numpy(), 0)[at], identity),
        dict(zip(unanswered.index.tolist(), unanswered.tolist(), strict=True)),
    )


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


def _compared(rows: pd.DataFrame, merged: Mapping[int, int]) -> pd.DataFrame:
    def spaceless_cells(name: str) -> np.ndarray:
        return np.array(all_spaceless(rows[name].tolist()), dtype=object)

    code = spaceless_cells(CODES[0])
    for name in CODES[1:]:
        code = np.where(code == "", spaceless_cells(name), code)
    equipment = rows["equipment"].astype(float).fillna(0).astype(np.int64)
    columns = {
        "number": spaceless_cells("report_no"),
        "code": code,
        "crane": equipment.map(merged).fillna(equipment).astype(np.int64),
        "owner": spaceless_cells("owner"),
        "date": pd.to_datetime(rows["date"]).astype("datetime64[s]"),
        "is_reinspection": rows["is_reinspection"].astype(bool),
        "record_kind": rows["record_kind"].astype(object),
    }
    return pd.DataFrame(columns, rows.index)


def _few(rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    return rows[rows.groupby(key, dropna=False)["number"].transform("size") <= MOST_SHARING]
