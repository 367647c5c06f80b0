"""Finds an inspection that is entered twice with different contents. The importer counts exact repeats."""

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import Vocabulary
from inspections.reader.context import Context
from inspections.reader.executor.applying import Outcome
from inspections.reader.executor.combining import combined, without
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.planning.grouping import completed
from inspections.reader.preview.summary import Preview, SkippedRow
from inspections.reader.records import CRANE_DETAILS, DATE_FIELDS, TEXT_FIELDS, Records
from inspections.tabular.grid import Column, combined_codes
from inspections.tabular.questions import MOST_PLACES, Place
from inspections.tabular.text import all_spaceless
from qizhongjixie.messages import Message


def settle_conflicts(outcome: Outcome, context: Context, preview: Preview) -> Records:
    """Asks about conflicting entries or, if the user has answered, keeps the last, keeps both or combines them."""
    records, choice = outcome.records, context.answers.conflicts
    groups = pd.Series() if choice == "both" else _conflicts(records, _may_conflict(outcome), context.vocabulary)
    if groups.empty:
        return records
    last = groups.index.to_series().groupby(groups).transform("max")
    earlier = last.index[last.index != last]
    if not choice:
        first = groups.index[groups == groups.iloc[0]]
        other = _places(records, first[-1:])[0].message
        if records.inspections.at[first[0], "record_kind"] == RecordKind.REGISTER:
            text = Message("The register has the same crane at %(other)s too, but the entries differ.", other=other)
        else:
            text = Message(
                "The same inspection (report number, crane, date and kind) is at %(other)s too, but the entries "
                "differ.",
                other=other,
            )
        preview.obstacles.ask_one_of("conflicts", text, _places(records, earlier[:MOST_PLACES]), groups.nunique())
        return records
    if choice == "last":
        for place in _places(records, earlier):
            preview.skip(SkippedRow(place, Message("a later entry replaces it")))
    else:
        records = combined(records, last.index.to_numpy(), last.to_numpy(), context.vocabulary)
    return without(records, earlier.to_numpy())


def _may_conflict(outcome: Outcome) -> np.ndarray:
    """False for breakdowns, repairs and measurements: a crane may have several in one day."""
    may = (outcome.records.inspections["record_kind"] != RecordKind.BREAKDOWN.value).to_numpy().copy()
    for part in outcome.parts:
        if part.plan.table_kind in (RecordKind.BREAKDOWN, RecordKind.MEASUREMENT):
            may[part.inspection_of] = False
    return may


def _conflicts(records: Records, may_conflict: np.ndarray, vocabulary: Vocabulary) -> pd.Series:
    """A group number for each inspection in conflict, indexed by its position."""
    rows = records.inspections
    repeated = may_conflict.copy()
    repeated[may_conflict] = _spaceless_cells(rows["report_no"][may_conflict]).duplicated(keep=False)
    if not repeated.any():
        return pd.Series()
    # Compare as the importer does: it would store both entries if they differed in any field.
    details = [name for name in CRANE_DETAILS if name in rows]
    rows = rows[[*TEXT_FIELDS, *DATE_FIELDS, *details, "results", "checklist"]][repeated]
    is_register = (records.inspections.loc[repeated, "record_kind"] == RecordKind.REGISTER.value).to_numpy()
    rows = rows.assign(**{field: _spaceless_cells(rows[field]) for field in ("report_no", *CRANE_FIELDS, "owner")})
    crane, level = rows[CRANE_FIELDS[-1]].to_numpy().copy(), np.zeros(len(rows), int)
    for index, field in enumerate(reversed(CRANE_FIELDS[:-1]), 1):
        has = rows[field].to_numpy() != ""
        crane[has], level[has] = rows[field].to_numpy()[has], index
    known = (rows["report_no"].to_numpy() != "") | ((crane != "") & (rows["date"].notna().to_numpy() | is_register))
    owner = np.where(level == 0, rows["owner"].to_numpy(), "")
    report = _codes(rows["report_no"].to_numpy())
    # Kinds differ only if one is a re-inspection: 定检 and 定期检验 are the same.
    kind = Column.of(rows["kind"].tolist()).each(vocabulary.catalogue.is_reinspection)
    cranes = (combined_codes([_codes(crane), level, _codes(owner)]) + 1) * ((crane != "") | (owner != ""))
    days = pd.factorize(rows["date"])[0] + 1
    # A follow-up sheet may omit a report's crane or date, so fill them in from the report's other rows.
    record_kind = _codes(records.inspections.loc[repeated, "record_kind"].to_numpy())
    parts = [report, completed(cranes, report), completed(days, report), kind, record_kind]
    groups = pd.Series(combined_codes(parts), rows.index)[known]
    groups = groups[groups.duplicated(keep=False)]
    if groups.empty:
        return groups
    return groups[_contents(records, rows.loc[groups.index]).groupby(groups).transform("nunique") > 1]


def _codes(texts: np.ndarray) -> np.ndarray:
    """A number for each distinct text, and 0 for a blank."""
    return np.where(texts == "", 0, pd.factorize(texts)[0] + 1)


def _spaceless_cells(column: pd.Series) -> pd.Series:
    return pd.Series(all_spaceless(column.tolist()), column.index, dtype=object)


def _contents(records: Records, rows: pd.DataFrame) -> pd.Series:
    """A hash of all that each of these inspections says."""

    def hashed(cells: pd.DataFrame, names: list[str]) -> pd.Series:
        own = cells[cells["inspection"].isin(rows.index)]
        hashes = pd.util.hash_pandas_object(own[names], index=False)
        return hashes.groupby(own["inspection"]).sum().reindex(rows.index, fill_value=0)

    found = hashed(records.findings, ["state", "text", "note", "clause", "attribute", "status"])
    if records.measurements is not None:
        rows = rows.assign(
            measured=hashed(records.measurements, ["name", "position", "value", "bound", "nominal", "limit"])
        )
    content = rows.assign(found=found, **{field: _spaceless_cells(rows[field]) for field in TEXT_FIELDS})
    return pd.util.hash_pandas_object(content, index=False)


def _places(records: Records, positions: pd.Index) -> list[Place]:
    return [Place(*where) for where in records.inspections.loc[positions, ["file", "sheet", "row"]].itertuples(False)]
