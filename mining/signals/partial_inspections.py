"""Finds inspections that covered too little of a crane to say whether it has any defect."""

from functools import lru_cache

import numpy as np
import pandas as pd

from inspections.language.attributes import ATTRIBUTES
from mining.fleet.rates.table import InspectionTable

# Of the attributes that are usually tested on the crane's type.
LEAST_SHARE = 0.5
# Above the median, so that one large file of partial visits does not become what is usual.
USUAL_QUANTILE = 0.75


def partial_visits(table: InspectionTable, key: str | None) -> np.ndarray:
    """A mask. For an item there are none, as it was either tested or not."""
    return _too_narrow(table) if key is None else np.zeros(len(table), dtype=bool)


@lru_cache(maxsize=1)
def _too_narrow(table: InspectionTable) -> np.ndarray:
    tested = np.sum([table.outcome(name).tested for name in ATTRIBUTES], axis=0, dtype=np.int8)
    # A verdict with no results is taken to cover the whole crane.
    states_extent = table.outcome().tested & ((tested > 0) | table.rows["has_checklist"].to_numpy())
    by_type = pd.Series(tested).where(states_extent).groupby(table.groups["equipment_type"].cat.codes.to_numpy())
    return states_extent & (tested < LEAST_SHARE * by_type.transform("quantile", USUAL_QUANTILE).to_numpy())
