"""A stretch of a log, thinned for charts: each channel's lowest and highest value in each bucket of readings."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from inspections.brakelogs.limits import Bounds, checks_for
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.wording import Outcomes
from mining.engine.series import bucket_starts, envelope, runs

BUCKETS = 400


def thin(
    log: PhasedLog, outcomes: Outcomes, limits: dict[str, Bounds], keys: Iterable[str], window: slice = slice(None)
) -> dict[str, Any]:
    """Chart series, ready for JSON. A channel is drawn where its readings are valid or over a limit."""
    positions = range(len(log))[window]
    starts = bucket_starts(len(positions), BUCKETS) + positions.start
    series = {}
    for key in keys:
        values, shown = log.readings.channels[key][window], log.meaningful(key)[window]
        for check in checks_for([key], limits):
            shown = shown | (check.exceeded(values) & log.checked(check)[window])
        extremes = envelope(values if shown.all() else np.where(shown, values, np.nan), BUCKETS)
        series[key] = [None if low != low else [low, high] for low, high in extremes.tolist()]
    return {
        "starts": [*starts.tolist(), positions.stop],
        "labels": [log.readings.name_of(start) for start in starts],
        "series": series,
        "bands": _bands(outcomes, starts, positions.stop),
    }


def _bands(outcomes: Outcomes, starts: np.ndarray, stop: int) -> list[dict[str, Any]]:
    """The runs of buckets whose worst reading is a fault, or an alarm."""
    overall, edges = outcomes.verdicts.overall, np.append(starts, stop)
    worst = np.maximum.reduceat(overall[:stop], starts)
    bands = []
    # A fault's band goes on through the parts of a cycle in which it cannot be measured.
    for state, within in ((State.FAULT, (State.FAULT, State.CARRIED)), (State.ALARM, (State.ALARM,))):
        for first, end in zip(*runs(np.isin(worst, within)), strict=True):
            if state not in worst[first:end]:
                continue
            during = slice(edges[first], edges[end])
            fired = outcomes.verdicts.rules[:, during][outcomes.verdicts.states[:, during] == State.FAULT]
            labels = sorted({outcomes.rulebook.all_rules[index].label for index in np.flatnonzero(np.bincount(fired))})
            bands.append({"first": int(first), "last": int(end) - 1, "status": state.status, "labels": labels})
    return bands
