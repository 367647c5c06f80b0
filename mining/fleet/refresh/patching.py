"""Builds a patch: the changed cranes' inspection rows, exactly as a full refresh would make them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from mining.fleet.cranes.register_rows import read_fields
from mining.fleet.defects.results import Results
from mining.fleet.rates.source_files import FILE, LEAST_LIST_SHARE, LEAST_PASSES
from mining.fleet.rates.splicing import among_units
from mining.fleet.rates.table import InspectionTable
from mining.fleet.rates.tabulating import inspection_table
from mining.fleet.refresh import census
from mining.fleet.refresh.patches import Patch

# How many of a file's records to look up in the tables, to find the file's number.
SIBLINGS = 100


def patch_of(
    changed: Patch, results: Results, lines: pd.DataFrame, tables: Mapping[str, InspectionTable], earlier: Patch | None
) -> Patch:
    """The `earlier` patch, updated with the `changed` units' `results`. `lines` is the whole fleet's census."""
    records = results.records
    could_report = census.could_report(lines, results.rows["upload"].to_numpy())
    could_report[records.defects["inspection"][records.defects["series"] >= 0], 1] = True
    results = Results(replace(records, could_report=could_report, leading_kind=tables["table"].kind))
    new = {}
    for field, table in tables.items():
        counted = results.of_kind(table.kind if field == "table" else RecordKind.SELF_CHECK)
        new[field] = inspection_table(
            counted, _sources(counted, [table, *([earlier.tables[field]] if earlier else [])])
        )
    changed = replace(changed, tables=new)
    return earlier.then(changed) if earlier else changed


def may_reselect(tables: Mapping[str, InspectionTable], patch: Patch) -> bool:
    """Whether the patch may change a file's `is_selected`, which marks files of only defects or only passes."""
    return any(_may_reselect(table.rows, patch.units, patch.tables[field].rows) for field, table in tables.items())


def _may_reselect(rows: pd.DataFrame, units: np.ndarray, new: pd.DataFrame) -> bool:
    columns, is_rated = ["id", "file_number", "is_defective", "is_selected"], rows["is_rated"].to_numpy()
    old = rows.loc[is_rated & among_units(rows, units), columns]
    both = old.merge(new.loc[new["is_rated"], columns], how="outer", indicator="side")
    gone, come = both[both["side"] == "left_only"], both[both["side"] == "right_only"]
    files = np.union1d(gone["file_number"], come["file_number"])
    stored = rows.loc[is_rated & np.isin(rows["file_number"].to_numpy(), files), columns]

    def each(of: pd.DataFrame, column: str) -> np.ndarray:
        return np.bincount(np.searchsorted(files, of["file_number"]), of[column] > 0, len(files))

    size, lost = each(stored, "id") + each(come, "id"), each(gone, "id")
    found = each(stored, "is_defective") + each(come, "is_defective") - each(gone, "is_defective")
    # A corrected row still counts for its original file, and may have had either result.
    may_be_list = (size > 1) & (found + lost >= LEAST_LIST_SHARE * size)
    may_be_passes = (size >= LEAST_PASSES) & (found == 0)
    return bool((each(stored, "is_selected") + may_be_list + may_be_passes).any())


def _sources(results: Results, tables: Sequence[InspectionTable]) -> pd.DataFrame:
    """As `sources_of`: what the tables say of the records that they have, and a new number for each new file."""
    ids = results.rows["id"].to_numpy()
    known, files = _known(ids, tables), read_fields(ids, FILE).fillna("")
    file = files.groupby(FILE, sort=False).ngroup()
    numbers = known["file_number"].groupby(file).first()
    unknown = files[~file.duplicated()][numbers.isna().to_numpy()]
    siblings = pd.DataFrame(
        [(number, pk) for number, place in unknown.iterrows() for pk in _siblings(place, results)],
        columns=["row", "id"],
        dtype=np.int64,
    )
    by_sibling = _known(siblings["id"].to_numpy(), tables)["file_number"].groupby(file[siblings["row"]].to_numpy())
    numbers = numbers.fillna(by_sibling.first())
    last = max(table.rows["file_number"].to_numpy().max(initial=-1) for table in tables)
    numbers = numbers.fillna(last + numbers.isna().cumsum())
    return pd.DataFrame({"file_number": numbers.to_numpy(np.int32)[file], "is_selected": known["is_selected"].eq(True)})


def _known(ids: np.ndarray, tables: Sequence[InspectionTable]) -> pd.DataFrame:
    """A row for each id; NaN for one that no table has."""
    found = pd.concat(
        table.rows[["id", "file_number", "is_selected"]][np.isin(table.rows["id"].to_numpy(), ids)] for table in tables
    )
    return found.drop_duplicates("id", keep="last").set_index("id").reindex(ids).reset_index(drop=True)


def _siblings(place: pd.Series, results: Results) -> list[int]:
    rows = Inspection.objects.current().filter(**dict(zip(FILE, place, strict=True)), is_reinspection=False)
    return list(rows.filter(record_kind=results.rows["record_kind"].iloc[0]).values_list("pk", flat=True)[:SIBLINGS])
