"""What a section keeps of its readings: each channel's trend, and its stops."""

from typing import NamedTuple, Self

import numpy as np

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from mining.brakes.diagnosis.raw_logs.cycles import reduce_cycles
from mining.brakes.diagnosis.raw_logs.valid_readings import SHUT
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.wear import trend_points

DAY = 86_400_000
SAME_STOP = 5000  # ms between two loggers' times of one stop


class Stops(NamedTuple):
    ticks: np.ndarray
    origins: np.ndarray
    safety: np.ndarray
    keys: np.ndarray
    values: np.ndarray  # [stop, key, (value, lowest, highest)]


class Figures(NamedTuple):
    points: dict[str, np.ndarray]  # by channel: [point, (day, median)]
    stops: Stops

    @classmethod
    def of(cls, logs: list[tuple[PhasedLog, slice]]) -> Self:
        """Of these readings of each track."""
        points: dict[str, list[np.ndarray]] = {}
        for log, own in logs:
            keys = [key for key in log.readings.channels if channel(key).feature not in {*PHASE_CHANNELS, SHUT}]
            found = trend_points(log.readings.ticks[own] / DAY, {key: log.measured(key)[own] for key in keys})
            for key, each in found.items():
                points.setdefault(key, []).append(each)
        stops = _joined([_stops(log, own) for log, own in logs if log.phases is not None])
        return cls({key: np.concatenate(parts) for key, parts in points.items()}, stops)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Pack into a few arrays, as opening an array costs more than reading its numbers."""
        return {
            "channels": np.array(list(self.points), str),
            "counts": np.array([len(each) for each in self.points.values()], int),
            "points": np.concatenate([np.zeros((0, 2)), *self.points.values()]),
            **self.stops._asdict(),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        parts = np.split(arrays["points"], arrays["counts"].cumsum())[:-1]
        stops = Stops(*(arrays[name] for name in Stops._fields))
        return cls(dict(zip(arrays["channels"].tolist(), parts, strict=True)), stops)


def _stops(log: PhasedLog, own: slice) -> Stops:
    cycles = reduce_cycles(log)
    mine = (cycles.lasts >= own.start) & (cycles.lasts < own.stop)
    estimates = [cycles.timings.get(key, (column,) * 3) for key, column in cycles.columns.items()]
    values = np.reshape(np.array(estimates), (len(estimates), 3, len(mine))).transpose(2, 0, 1)
    lasts, keys = cycles.lasts[mine], np.array(list(cycles.columns), str)
    return Stops(log.readings.ticks[lasts], log.readings.rows[lasts], cycles.safety[mine], keys, values[mine])


def _joined(tracks: list[Stops]) -> Stops:
    """A stop that two loggers saw is one, with the figures of both."""
    if len(tracks) == 1:
        return tracks[0]
    keys = sorted({key for each in tracks for key in each.keys.tolist()})
    ticks = np.concatenate([np.zeros(0, np.int64), *(each.ticks for each in tracks)])
    starts = np.sort(ticks)[np.diff(np.sort(ticks), prepend=-(2**62)) > SAME_STOP]
    origins, safety = np.zeros(len(starts), np.int64), np.zeros(len(starts), bool)
    values = np.full((len(starts), len(keys), 3), np.nan)
    for each in tracks:
        stop = starts.searchsorted(each.ticks, "right") - 1
        cells = np.ix_(stop, np.searchsorted(np.array(keys, str), each.keys))
        origins[stop], safety[stop] = each.origins, safety[stop] | each.safety
        values[cells] = np.where(np.isnan(values[cells]), each.values, values[cells])
    return Stops(starts, origins, safety, np.array(keys, str), values)
