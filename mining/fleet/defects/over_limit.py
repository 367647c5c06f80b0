"""Follow-up of a measured value over its limit. Only the part's next measurement clears it, never a verdict."""

import numpy as np
import pandas as pd

from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.defects.same_defect import NOWHERE


def next_measured(results: Results, measured: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each measured defect: the next record that judges the part, and that record's defect if still over.

    Either may be NOWHERE. A visit is within the limit only if its worst value is.
    """
    values, named = results.records.measurements, ["series", "inspection"]
    assert values is not None
    defects = pd.MultiIndex.from_frame(results.records.defects[named].iloc[measured])
    values = values[results.day[values["inspection"]] != NO_DAY]
    is_last_over = values["is_over"] & ~values.duplicated([*named, "is_over"], keep="last")
    turns = values[is_last_over | (values["is_within"] & values["is_worst"])]
    found = defects.get_indexer(pd.MultiIndex.from_frame(turns[named]))
    found[~turns["is_over"].to_numpy()] = NOWHERE

    followed = np.flatnonzero((found[:-1] != NOWHERE) & (np.diff(turns["series"]) == 0))
    by, again = np.full((2, len(measured)), NOWHERE)
    by[found[followed]] = turns["inspection"].to_numpy()[followed + 1]
    again[found[followed]] = np.append(measured, NOWHERE)[found[followed + 1]]
    return by, again
