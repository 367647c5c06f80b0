"""Each hoisting cycle of a raw log, reduced to one value of each quantity, as in the paper's Table 6."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from mining.brakes.diagnosis.raw_logs.valid_readings import PHASED
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.spans import medians
from mining.brakes.diagnosis.stop_measures import Estimate
from mining.brakes.diagnosis.stops import STOP_FEATURES

SAMPLE = 25  # measurements, spread evenly over a cycle, whose median stands for it


class Cycles(NamedTuple):
    firsts: np.ndarray  # the position at which the brake begins to open
    lasts: np.ndarray  # the position at which the stop is complete
    columns: dict[str, np.ndarray]  # by channel key
    safety: np.ndarray  # whether the brake was applied at speed
    timings: dict[str, Estimate]  # the columns that are only as exact as the logger is fast


def reduce_cycles(log: PhasedLog) -> Cycles:
    """Summaries have no cycles."""
    stops = log.stops
    if stops is None or not len(stops.lasts):
        return Cycles(np.zeros(0, int), np.zeros(0, int), {}, np.zeros(0, bool), {})
    columns = stop_columns(log)
    for key, values in log.readings.channels.items():
        feature = channel(key).feature
        if feature in PHASED:
            columns[key] = _typical(values, log.meaningful(key), stops.firsts, stops.lasts)
        elif feature.endswith("_temperature") and channel(key).quantity:
            # Each cycle's maximum. `[::2]` drops the results for the gaps between cycles.
            edges = np.column_stack([stops.firsts, stops.lasts + 1]).ravel()
            columns[key] = np.fmax.reduceat(values, edges[edges < len(values)])[::2]
        elif feature in STOP_FEATURES and key not in log.derived:
            columns[key] = _typical(values, log.meaningful(key), stops.rests, stops.lasts)
    ordered = sorted(columns, key=lambda key: channel(key).order)
    return Cycles(stops.firsts, stops.lasts, {key: columns[key] for key in ordered}, stops.safety, log.timings)


def stop_columns(log: PhasedLog) -> dict[str, np.ndarray]:
    """Every stop's speed and timings, but for those that the log states itself."""
    if log.stops is None:
        return {}
    found = {key: each.value for key, each in log.timings.items()}
    return found | ({"speed": log.stops.speeds()} if "speed" in log.readings.channels else {})


def _typical(values: np.ndarray, meaningful: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """The median of each cycle's valid readings."""
    at = np.flatnonzero(meaningful & ~np.isnan(values))
    if not len(at):
        return np.full(len(firsts), np.nan)
    starts, stops = at.searchsorted(firsts), at.searchsorted(lasts, "right")
    picks = starts[:, None] + (stops - starts)[:, None] * np.arange(1, 2 * SAMPLE, 2) // (2 * SAMPLE)
    return np.where(stops > starts, medians(values[at[np.minimum(picks, len(at) - 1)]]), np.nan)
