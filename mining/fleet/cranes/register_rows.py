"""Reads crane details that analyses do not normally load, such as the register's names and locations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from qizhongjixie.database.bulk import in_parts

NAMES = {"crane_name": "name", "location": "location"}
OWN_FIELDS = (*NAMES, "internal_no", "is_out_of_use")


def read_fields(ids: np.ndarray, fields: Sequence[str]) -> pd.DataFrame:
    """These records' fields, in their order. Text is None where blank, as is all of a record that is not stored yet."""
    stored = Inspection.objects.values_list("pk", *fields)
    rows = [row for part in in_parts(np.sort(ids).tolist()) for row in stored.filter(pk__in=part)]
    cells = np.array([*rows, (None,) * (len(fields) + 1)], dtype=object)
    chosen = cells[pd.Index(cells[:-1, 0], dtype=np.int64).get_indexer(pd.Index(ids)), 1:]
    chosen[chosen == ""] = None
    return pd.DataFrame(chosen, columns=list(fields), dtype=object)


def register_table(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each crane, by its id, from the register's `rows`. Each of those has the day that it was `said_on`.

    Merged codes can have several rows. The latest then speaks, and a blank takes what an earlier one said. Of one
    day's rows, one that has the crane in use goes first.
    """
    own = read_fields(rows["id"].to_numpy(), OWN_FIELDS).set_axis(rows.index)
    table = rows.assign(
        name=own["crane_name"].where(own["crane_name"].notna(), own["internal_no"]),
        location=own["location"],
        is_in_use=~own["is_out_of_use"].eq(other=True),
        is_own_code=rows["equipment"] == rows["crane"],
    )
    return table.sort_values(["said_on", "is_in_use", "is_own_code", "id"]).groupby("crane").last()


def latest_names(rows: pd.DataFrame) -> pd.DataFrame:
    """By crane id, the last `name` and `location` that its records other than a register's give. NaN for none."""
    said = rows.loc[(rows["crane"] > 0) & (rows["record_kind"] != RecordKind.REGISTER), ["crane", "date", "id", *NAMES]]
    said = said[(said[list(NAMES)] != "").any(axis=1)].sort_values(["date", "id"], na_position="first")
    names = said[list(NAMES)].astype(object).rename(columns=NAMES)
    return names.where(names != "").groupby(said["crane"]).last()
