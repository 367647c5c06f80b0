"""Clean a log for statistics and training. Diagnosis never sees the result, so nothing here can hide a fault."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, checks_for
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.engine import series

WITNESSES = 3  # if this many channels jump at one reading, it is a real event and not a spike


class Steps(NamedTuple):
    remove_spikes: bool = True
    remove_stuck: bool = True
    fill_gaps: bool = True


class Cleaned(NamedTuple):
    values: np.ndarray  # NaN wherever the reading is not valid
    gaps: np.ndarray  # these four are the positions of the readings concerned
    filled: np.ndarray
    spikes: np.ndarray
    stuck: np.ndarray


def clean(
    log: PhasedLog, steps: Steps, limits: dict[str, Bounds], labels: list[np.ndarray]
) -> Iterator[tuple[str, Cleaned]]:
    """Each channel in turn. A value over a limit always stays, and so does a lone one with a label of its own."""
    suspects = {key: _spikes(log, key) for key in log.readings.channels}
    real = np.bincount(np.concatenate(list(suspects.values())), minlength=len(log)) >= WITNESSES
    for codes in labels:
        real[1:-1] |= (codes[1:-1] != codes[:-2]) & (codes[1:-1] != codes[2:])
    for key, spikes in suspects.items():
        yield key, _clean_channel(log, key, spikes[~real[spikes]], steps, limits)


def _measurements(log: PhasedLog, key: str) -> tuple[np.ndarray, np.ndarray]:
    rows = np.flatnonzero(log.meaningful(key) & log.rows_about(channel(key).place))
    return rows, log.readings.channels[key][rows]


def _is_serial(log: PhasedLog, values: np.ndarray) -> bool:
    """Whether the readings form a time series. If not, spikes cannot be told from rare faults, nor gaps filled."""
    return log.phases is not None or series.is_serial(values)


def _spikes(log: PhasedLog, key: str) -> np.ndarray:
    rows, values = _measurements(log, key)
    return rows[series.spikes(values) & _is_serial(log, values)]


def _clean_channel(log: PhasedLog, key: str, spikes: np.ndarray, steps: Steps, limits: dict[str, Bounds]) -> Cleaned:
    rows, values = _measurements(log, key)
    reported = log.readings.reported.get(key)
    gaps, stuck = np.isnan(values), series.stuck(values, None if reported is None else reported[rows])
    removed = stuck & steps.remove_stuck
    removed[rows.searchsorted(spikes)] |= steps.remove_spikes
    for check in checks_for([key], limits):
        removed &= ~check.exceeded(values)
    values[removed] = np.nan
    if steps.fill_gaps and _is_serial(log, values):
        values = series.fill_short_gaps(values)
    whole = np.full(len(log), np.nan)
    whole[rows] = values
    return Cleaned(whole, rows[gaps], rows[gaps & ~np.isnan(values)], spikes, rows[stuck])
