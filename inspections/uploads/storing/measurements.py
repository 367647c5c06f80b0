"""Storing a file's measurements beside their records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from inspections.catalogue.phrases import Wordings, phrase_ids
from inspections.measurements.models import Measurement
from inspections.uploads.storing.columns import measurement_rows
from qizhongjixie.database.bulk import insert_columns

if TYPE_CHECKING:
    import pandas as pd


def store_measurements(measurements: "pd.DataFrame | None", new_ids: "Sequence[int] | np.ndarray") -> None:
    """Call it inside `changing_records`. `new_ids` has each record's stored id, or 0 if it is not stored again."""
    if measurements is None or measurements.empty:
        return
    rows, findings = measurement_rows(measurements, new_ids)
    if rows.empty:
        return
    rows["phrase"] = np.array(phrase_ids(findings, Wordings()))[rows["phrase"]]
    columns = {str(name): column.to_numpy() for name, column in rows.items()}
    for name in ("nominal", "limit"):
        columns[name] = np.where(np.isfinite(columns[name]), columns[name], None)  # type: ignore[call-overload]
    insert_columns(Measurement, columns)
