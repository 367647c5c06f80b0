"""Computes three 64-bit keys for each row: its crane, its identity (which record it is) and its content."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.keys import SEPARATOR, key_of
from inspections.language.record_kinds import RecordKind
from inspections.reader.records import DATE_FIELDS, TEXT_FIELDS, Records
from inspections.tabular.text import spaceless
from inspections.uploads.storing.details import BREAKDOWN_FIELDS, detail_keys, measurement_keys
from inspections.uploads.storing.hashing import Texts, by_distinct, labelled, mixed, row_keys

NO_CRANE = 0
# The most trusted first. Fields are never compared with each other: one crane's certificate number may be another's
# registration code.
CRANE_FIELDS = ("equipment_code", "registration_code", "certificate_no")
FINDING_FIELDS = ["text", "note", "clause", "attribute", "state"]
STATUS_FIELDS = ["status", "is_closed"]


class Keys(NamedTuple):
    """A value for each row of `Records.inspections`. Rows with equal identities are exact duplicates.

    The bare keys leave out what the first reader did not read: the kind of record, the next date and statuses.
    `undetailed_content` leaves out what the second did not: measurements, and the other `details`.
    """

    crane: np.ndarray
    crane_code: np.ndarray
    identity: np.ndarray
    content: np.ndarray
    bare_identity: np.ndarray
    bare_content: np.ndarray
    undetailed_content: np.ndarray

    @property
    def of_all(self) -> int:
        """One key for the content of all the rows, whatever their order."""
        return int(mixed(mixed(self.identity) + self.content).sum())


def distinct_rows(frame: pd.DataFrame) -> tuple[np.ndarray, list[tuple]]:
    """Each row's number among the distinct rows, and those rows."""
    codes = frame.groupby(list(frame.columns), sort=False, observed=True).ngroup().to_numpy()
    first = frame.iloc[np.unique(codes, return_index=True)[1]]
    return codes, list(zip(*(first[name].tolist() for name in frame.columns), strict=True))


def iso_dates(column: pd.Series, missing: str | None) -> np.ndarray:
    return _days(column, missing).cells


def _days(column: pd.Series, missing: str | None) -> Texts:
    codes, days = pd.factorize(column)
    return Texts(codes, np.array([*np.datetime_as_string(days.to_numpy(), unit="D").tolist(), missing], dtype=object))


def keys_of(records: Records, is_reinspection: np.ndarray) -> Keys:
    rows = records.inspections
    text = {name: Texts.spaceless(rows[name]) for name in TEXT_FIELDS}
    text |= {name: _days(rows[name], "") for name in DATE_FIELDS}
    crane_name, crane_code = _cranes(rows, text)
    crane = labelled(crane_name)

    facts = {name: column.keys(name) for name, column in text.items() if column.filled.any()}
    said = [by_distinct(rows["results"], lambda results: key_of("results", results), np.int64), _findings_key(records)]
    bare = sum(key for name, key in facts.items() if name != "next_due") + sum(said)
    undetailed = bare + facts.get("next_due", 0) + _statuses_key(records)
    details, (measured, found) = detail_keys(rows), measurement_keys(records)
    content, undetailed = mixed(undetailed + sum(details.values()) + found), mixed(undetailed)

    identity = _by_details(rows, crane, facts, details, measured, content)
    by_details = identity != 0
    has_report = text["report_no"].filled
    known_parts = has_report.astype(int) + (crane_name != "") + text["date"].filled
    named = ~by_details & (known_parts >= 2)
    kind = np.array(["", "re-inspection"], dtype=object)[is_reinspection.astype(int)]
    identity = np.where(by_details, identity, undetailed)
    parts = (text["report_no"].cells, crane_name, text["date"].cells, kind)
    identity[named] = row_keys(zip(*(part[named].tolist() for part in parts), strict=True))
    # Equal rows with no number, crane or date to tell them apart are as many inspections as there are rows.
    anonymous = ~by_details & ~named & ~has_report
    variant = np.where(anonymous, np.arange(len(rows)), content)
    kinds, names = pd.factorize(rows["record_kind"])
    bare_identity = identity.copy()
    for number, name in enumerate(names):
        own = kinds == number
        bare_identity[own] = _made_unique(identity[own], variant[own])
        identity[own] = of_kind(bare_identity[own], name)
        content[own], undetailed[own] = of_kind(content[own], name), of_kind(undetailed[own], name)
    bare_identity[by_details] = identity[by_details]

    return Keys(crane, crane_code, identity, content, bare_identity, mixed(bare), undetailed)


def _by_details(
    rows: pd.DataFrame,
    crane: np.ndarray,
    facts: dict[str, np.ndarray],
    details: dict[str, np.ndarray],
    measured: np.ndarray,
    content: np.ndarray,
) -> np.ndarray:
    """The identity of each record that is not identified by its number, crane and date; 0 for the others."""
    kind, nothing = rows["record_kind"], np.zeros_like(crane)
    day = facts.get("date", nothing)
    occasion = facts.get("report_no", nothing) + crane + day
    stop = sum((details.get(name, nothing) for name in BREAKDOWN_FIELDS), nothing)
    has_crane = crane != NO_CRANE
    return np.select(
        [kind == RecordKind.REGISTER, (kind == RecordKind.MEASUREMENT) & (measured != 0), stop != 0],
        [
            np.where(has_crane, crane, content),
            np.where(has_crane & (day != 0), mixed(occasion + measured), content),
            mixed(occasion + stop),
        ],
        0,
    )


def of_kind(keys: np.ndarray, kind: str) -> np.ndarray:
    """The keys that these rows have as records of this kind."""
    return keys if kind == RecordKind.STATUTORY else mixed(keys + key_of("record_kind", kind))


def _cranes(rows: pd.DataFrame, text: dict[str, Texts]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's crane as a spaceless name, and as the code that people are shown."""
    name, code = np.full(len(rows), "", dtype=object), np.full(len(rows), "", dtype=object)
    unnamed = np.ones(len(rows), dtype=bool)
    for field in CRANE_FIELDS:
        chosen = unnamed & text[field].filled
        unnamed &= ~chosen
        name[chosen] = (field + SEPARATOR + text[field].texts)[text[field].codes[chosen]]
        code[chosen] = rows[field].to_numpy(dtype=object)[chosen]
    chosen = unnamed & text["internal_no"].filled
    owner, number = (text[field].cells[chosen] for field in ("owner", "internal_no"))
    name[chosen] = "internal_no" + SEPARATOR + owner + SEPARATOR + number
    owner, number = (rows[field].to_numpy(dtype=object)[chosen] for field in ("owner", "internal_no"))
    code[chosen] = np.where(owner == "", number, owner + " " + number)
    return name, code


def _findings_key(records: Records) -> np.ndarray:
    """A key for each inspection's distinct findings and checklist items. It is a sum, so order does not matter."""
    total = np.zeros(len(records.inspections), dtype=np.int64)
    codes, distinct = distinct_rows(records.findings[FINDING_FIELDS])
    keys = np.array([key_of(*map(spaceless, finding)) for finding in distinct], dtype=np.int64)
    pairs = pd.DataFrame(
        {"inspection": records.findings["inspection"].to_numpy(), "key": keys[codes]}
    ).drop_duplicates()
    np.add.at(total, pairs["inspection"].to_numpy(dtype=np.int64), pairs["key"].to_numpy())

    items = records.checked_items
    if len(items):
        item_keys = row_keys(zip(*(Texts.spaceless(items[name]).cells for name in ("text", "clause")), strict=True))
        list_keys = np.zeros(items["checklist"].max() + 2, dtype=np.int64)  # the last stands for "no checklist"
        np.add.at(list_keys, items["checklist"].to_numpy(), item_keys)
        total += list_keys[records.inspections["checklist"].to_numpy()]
    return total


def _statuses_key(records: Records) -> np.ndarray:
    """0 for an inspection none of whose findings has a status."""
    total, cells = np.zeros(len(records.inspections), dtype=np.int64), records.findings
    cells = cells[(cells["status"] != "") | cells["is_closed"]]
    codes, distinct = distinct_rows(cells[FINDING_FIELDS + STATUS_FIELDS])
    keys = np.array([key_of(*(spaceless(str(part)) for part in cell)) for cell in distinct], dtype=np.int64)
    pairs = pd.DataFrame({"inspection": cells["inspection"].to_numpy(), "key": keys[codes]}).drop_duplicates()
    np.add.at(total, pairs["inspection"].to_numpy(dtype=np.int64), pairs["key"].to_numpy())
    return total


def _made_unique(identity: np.ndarray, variant: np.ndarray) -> np.ndarray:
    """Gives different rows with the same identity an identity each. The first keeps the original."""
    shared = np.flatnonzero(pd.Series(identity).duplicated(keep=False))
    if not len(shared):
        return identity
    pairs = pd.DataFrame({"identity": identity[shared], "variant": variant[shared]})
    pairs["seen"] = pairs.groupby(["identity", "variant"], sort=False).ngroup()
    number = pairs.groupby("identity")["seen"].rank(method="dense").to_numpy(dtype=np.int64) - 1
    identity[shared] = np.where(number > 0, mixed(identity[shared] + number), identity[shared])
    return identity
