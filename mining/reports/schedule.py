"""When each crane's next periodic inspection is due."""

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_catalogue
from mining.reports.results import NO_DAY, Results

NO_MONTH = 10**6
LAST_MONTH = np.datetime64("9999-12").astype(np.int64)


def due_dates(results: Results) -> np.ndarray:
    """For each crane, the last day of the month that it is due in; NaT without a dated inspection or a known type.

    An early inspection brings the due month forward. A late one, or a re-inspection, does not move it.
    """
    interval = _intervals(results)
    order = results.in_turn
    order = order[
        (results.day[order] != NO_DAY) & ~results.is_reinspection[order] & (interval[results.crane[order]] > 0)
    ]
    month = results.day[order].astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    due = np.full(len(interval), NO_MONTH)
    for _, members in sorted(pd.Series(month).groupby(results.turn[order]).indices.items()):
        cranes = results.crane[order[members]]
        start = np.minimum(due[cranes], month[members])
        due[cranes] = start + ((month[members] - start) // interval[cranes] + 1) * interval[cranes]
    ends = (due + 1).astype("datetime64[M]").astype("datetime64[D]") - 1
    return np.where(due <= LAST_MONTH, ends, np.datetime64("NaT"))


def _intervals(results: Results) -> np.ndarray:
    """For each crane, the months between its inspections, or 0."""
    types, catalogue = results.details["equipment_type"].cat, current_catalogue()
    months = [catalogue.inspection_interval_months(name) or 0 for name in types.categories]
    return np.array([*months, 0])[types.codes.to_numpy()[results.last]]
