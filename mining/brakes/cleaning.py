"""Clean a log for statistics and training. Diagnosis never sees the result, so nothing here can hide a fault."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, checks_for
from mining.brakes.shoes import PhasedLog
from mining.engine import series


class Steps(NamedTuple):
    remove_spikes: bool = True
    remove_stuck: bool = True
    fill_gaps: bool = True


class Cleaned(NamedTuple):
    values: np.ndarray  # with a gap wherever the channel means nothing
    gaps: np.ndarray  # each of these four is the readings concerned
    filled: np.ndarray
    spikes: np.ndarray
    stuck: np.ndarray


def clean(
    log: PhasedLog, key: str, steps: Steps, limits: dict[str, Bounds], labels: np.ndarray | None = None
) -> Cleaned:
    """A value over a limit always stays, and so does a lone one that has a label of its own."""
    rows = np.flatnonzero(log.meaningful(key) & log.rows_about(channel(key).place))
    values = log.readings.channels[key][rows]
    gaps, stuck = np.isnan(values), series.stuck(values)
    # In a table of unrelated readings, a rare fault looks just like a spike, and neighbours say nothing of a gap.
    serial = log.phases is not None or series.is_serial(values)
    spikes = series.spikes(values) & serial
    if labels is not None:
        spikes[1:-1] &= (labels[rows[1:-1]] == labels[rows[:-2]]) | (labels[rows[1:-1]] == labels[rows[2:]])
    removed = (spikes & steps.remove_spikes) | (stuck & steps.remove_stuck)
    for check in checks_for([key], limits):
        removed &= ~check.exceeded(values)
    values[removed] = np.nan
    if steps.fill_gaps and serial:
        values = series.fill_short_gaps(values)
    whole = np.full(len(log), np.nan)
    whole[rows] = values
    return Cleaned(whole, rows[gaps], rows[gaps & ~np.isnan(values)], rows[spikes], rows[stuck])
