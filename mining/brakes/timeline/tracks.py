"""Merge the logs of a period into tracks: one for each set of channels, in time order, with nothing twice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.models import SensorLog
from inspections.brakelogs.overlaps import signatures
from inspections.brakelogs.readings import Readings

LONGEST_BRIDGE = 5000  # ms between two readings of another logger's pressure or speed
LONGEST_SILENCE = 600_000  # ms between two exports of a historian, if the second is to inherit values
_ROW_BITS = 32


class Track(NamedTuple):
    """Merged readings. Each of its `rows` packs a log's id and a row of that log into one integer."""

    readings: Readings
    summaries: bool
    era: int
    opens: int | None = None  # of a piece of a file: the file's first time

    def during(self, first: int, last: int) -> "Track":
        ticks = self.readings.ticks
        return self.take(slice(ticks.searchsorted(first), ticks.searchsorted(last, "right")))

    def take(self, index: np.ndarray | slice) -> "Track":
        return self._replace(readings=self.readings.take(index))

    @property
    def layout(self) -> tuple[int, bool, bool, tuple[str, ...]]:
        """A key for tracks that can be merged. A historian's exports share one, whichever tags each has."""
        keys = () if self.readings.reported else tuple(sorted(self.readings.channels))
        return self.era, self.summaries, self.readings.shoes is not None, keys


def log_and_row(origin: int) -> tuple[int, int]:
    return divmod(origin, 1 << _ROW_BITS)


def pieces_of(log: SensorLog, readings: Readings) -> Iterator[Track]:
    """One for each stretch in which the log's clock ran forward."""
    plain = replace(readings, rows=readings.rows.astype(np.int64) + (log.pk << _ROW_BITS), labels={}, laps=None)
    whole = Track(plain, log.summaries, log.era, None if log.is_feed else int(readings.ticks[0]))
    if readings.laps is None:
        yield whole
    else:
        for lap in np.unique(readings.laps).tolist():
            yield whole.take(readings.laps == lap)._replace(era=log.era + lap)


def merged(pieces: list[Track], held: dict[str, float]) -> list[Track]:
    """`pieces` are in the order of their logs' periods. `held` has a historian's values from before them."""
    alike = defaultdict(list)
    for piece in pieces:
        if len(piece.readings):
            alike[piece.layout].append(piece)
    return [
        parts[0]._replace(readings=_changes(parts, held) if parts[0].readings.reported else _distinct(parts))
        for _, parts in sorted(alike.items())
    ]


def held_before(tracks: list[Track], held: dict[str, float], tick: int) -> dict[str, float]:
    """`held`, brought up to this time."""
    for readings in (track.readings for track in tracks if track.readings.reported):
        if position := readings.ticks.searchsorted(tick):
            held = held | {key: float(values[position - 1]) for key, values in readings.channels.items()}
    return {key: value for key, value in sorted(held.items()) if not np.isnan(value)}


def with_phases(tracks: list[Track]) -> list[Track]:
    """A log with only shoe channels borrows another's pressure and speed, or a parked hoist would look faulty."""
    lender = next((track.readings for track in tracks if not track.summaries and _phase_keys(track.readings)), None)
    if lender is None:
        return tracks
    return [part for track in tracks for part in _borrowing(track, lender) if len(part.readings)]


def _distinct(pieces: list[Track]) -> Readings:
    readings = _in_order([piece.readings for piece in pieces])
    keys = sorted(readings.channels, key=lambda key: (channel(key).order, key))
    readings = replace(readings, channels={key: readings.channels[key] for key in keys})
    tied = np.diff(readings.ticks) == 0
    if not tied.any():
        return readings
    suspects = np.flatnonzero(np.append(tied, False) | np.append(False, tied))
    kept = np.ones(len(readings), bool)
    kept[suspects] = False
    kept[suspects[np.unique(signatures(readings.take(suspects), keys), return_index=True)[1]]] = True
    return readings.take(kept)


def _in_order(parts: list[Readings]) -> Readings:
    """Join the parts in time order. Where two share a time, the part that also has the previous time goes first."""
    readings = Readings.joined(parts)
    if len(parts) == 1 or (np.diff(readings.ticks) > 0).all():
        return readings
    times, turns = np.unique(readings.ticks), []
    for part in parts:
        places, has = times.searchsorted(part.ticks) + 1, np.zeros(len(times) + 2, bool)
        has[places] = True
        turns.append(np.where(has[places - 1], 0, 1 + has[places + 1]))
    return readings.take(np.lexsort([np.concatenate(turns), readings.ticks]))


def _changes(pieces: list[Track], held: dict[str, float]) -> Readings:
    """A reading at each time that any piece has. Each channel keeps its value until it is stated again."""
    parts = [piece.readings for piece in pieces]
    ticks, firsts = np.unique(np.concatenate([part.ticks for part in parts]), return_index=True)
    after_silence = ticks[1:][np.diff(ticks) > LONGEST_SILENCE]
    fresh = [
        piece.readings for piece in pieces if piece.opens == piece.readings.ticks[0] and piece.opens in after_silence
    ]
    stated = {key for part in parts for key, reported in part.reported.items() if reported.any()}
    channels, reports = {}, {}
    for key in sorted(stated | held.keys(), key=lambda key: (channel(key).order, key)):
        values, reported = np.full(len(ticks) + 1, np.nan), np.zeros(len(ticks), bool)
        for part in fresh:  # an export of other tags says nothing of this one
            reported[ticks.searchsorted(part.ticks[0])] |= key not in part.channels
        for part in parts:
            if key in part.reported:
                positions = ticks.searchsorted(part.ticks[part.reported[key]])
                values[positions], reported[positions] = part.channels[key][part.reported[key]], True
        values[-1] = held.get(key, np.nan)
        channels[key] = values[np.maximum.accumulate(np.where(reported, np.arange(len(ticks)), -1))]
        reports[key] = reported
    rows = np.concatenate([part.rows for part in parts])[firsts]
    return Readings(rows, channels, ticks.view("M8[ms]"), reported=reports)


def _borrowing(track: Track, lender: Readings) -> list[Track]:
    readings = track.readings
    if track.summaries or _phase_keys(readings):
        return [track]
    after, before = lender.ticks.searchsorted(readings.ticks), lender.ticks.searchsorted(readings.ticks, "right") - 1
    inside = (before >= 0) & (after < len(lender))
    near = inside & (lender.ticks[np.where(inside, after, 0)] - lender.ticks[before] <= LONGEST_BRIDGE)
    covered = readings.take(near)
    for key in _phase_keys(lender):
        covered.channels[key] = np.interp(covered.ticks, lender.ticks, lender.channels[key])
        if covered.reported:
            covered.reported[key] = np.ones(len(covered), bool)
    return [track._replace(readings=covered), track.take(~near)]


def _phase_keys(readings: Readings) -> list[str]:
    return [key for key in PHASE_CHANNELS if key in readings.channels]
