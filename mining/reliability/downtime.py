"""Downtime in which two stops of one crane overlap counts once."""

import numpy as np
import pandas as pd


def own_hours(stops: pd.DataFrame) -> np.ndarray:
    """Each stop's `hours`, less any overlap with the crane's earlier stops, so that they can be summed.

    `start` is in hours since 1970. A stop without one, or without a crane (-1), counts whole.
    """
    hours = stops["hours"].to_numpy(dtype=float, copy=True)
    crane, start = stops["crane"].to_numpy(), stops["start"].to_numpy()
    timed = np.flatnonzero((crane >= 0) & ~np.isnan(start + hours))
    # If two stops start together, the overlap goes to the longer.
    order = timed[np.lexsort([-hours[timed], start[timed], crane[timed]])]
    end = pd.Series(start[order] + hours[order])
    down_until = end.groupby(crane[order]).cummax().groupby(crane[order]).shift()
    overlap = (down_until - start[order]).clip(lower=0).fillna(0).to_numpy()
    hours[order] = np.maximum(hours[order] - overlap, 0)
    return hours
