"""Which of a draft's measurements are over their limit, judged with their cranes' stored ones."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from inspections.frames.loading import cranes_of
from inspections.frames.record_set import Rows
from inspections.measurements.judging import judged
from inspections.measurements.limits import SiteLimits
from inspections.uploads.storing.in_memory import FIRST_ID
from inspections.uploads.storing.keyed import Keyed

MOST_NAMED = 20
NAMED = ["quantity", "name", "position", "unit", "value", "bound", "limit", "nominal", "limit_is_assumed"]


class AgainstLimits(TypedDict):
    """Counts of the new or changed values, by how they compare with their limits."""

    measurements_added: int
    measurements_over_limit: int
    measurements_without_limit: int
    measurements_in_doubt: int
    rows_in_doubt: list[int]
    over_limit: list[dict[str, Any]]


def against_limits(afterwards: Rows, keyed: Keyed) -> AgainstLimits:
    """`afterwards` has the unsaved rows of `keyed`, and the history of their cranes."""
    cells = afterwards.measurements
    if cells is None or not (cells["id"] >= FIRST_ID).any():
        return AgainstLimits(
            measurements_added=0,
            measurements_over_limit=0,
            measurements_without_limit=0,
            measurements_in_doubt=0,
            rows_in_doubt=[],
            over_limit=[],
        )
    records = afterwards.inspections.sort_values(["date", "identity"], ignore_index=True)
    values = judged(cells, records.assign(crane=cranes_of(records)), SiteLimits())
    values = values[values["id"] >= FIRST_ID].sort_values("id")
    over = values[values["is_over"]]
    in_doubt = (values["doubt"] != "") & ~values["is_over"]
    first = over[:MOST_NAMED]
    codes = keyed.keys.crane_code[records["id"].to_numpy()[first["inspection"]] - FIRST_ID]
    named = first[NAMED].assign(code=codes, row=first["row"].astype(np.int64)).astype(object)
    return AgainstLimits(
        measurements_added=len(values),
        measurements_over_limit=len(over),
        measurements_without_limit=int(
            (values["is_unproven"] | ~(values["is_over"] | values["is_within"] | in_doubt)).sum()
        ),
        measurements_in_doubt=int(in_doubt.sum()),
        rows_in_doubt=values.loc[in_doubt, "row"].astype(np.int64).unique()[:MOST_NAMED].tolist(),
        over_limit=named.where(pd.notna(named), None).to_dict("records"),  # type: ignore[typeddict-item]
    )
