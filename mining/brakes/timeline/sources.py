"""Loads a hoist's dated readings from a given time onward, in chunks."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.loading import load_since
from inspections.brakelogs.models import Hoist, SensorLog, moment_of, ticks_of
from inspections.brakelogs.readings import Readings
from mining.brakes.timeline.cuts import BEGINNING, END
from mining.brakes.timeline.tracks import Track, pieces_of


class Stretch(NamedTuple):
    pieces: list[Track]
    ticks: np.ndarray  # their distinct times
    is_the_rest: bool


class Sources:
    """A file is read whole, so it is kept while its readings are being worked through."""

    def __init__(self, hoist: Hoist, at_hand: dict[int, Readings] | None = None) -> None:
        self.hoist, self.files = hoist, at_hand or {}

    def stretch(self, first: int, size: int) -> Stretch:
        logs = self.hoist.logs.current().filter(dated=True).order_by("started", "moment", "pk").defer("notes")
        if first != BEGINNING:
            logs = logs.filter(moment__gte=moment_of(first))
        pieces: list[Track] = []
        kept, last = {}, END
        for log in logs:
            start = ticks_of(log.started or log.moment)
            if sum(len(piece.readings) for piece in pieces) > size and start > first:
                last = min(last, start - 1)
            if start > last:
                break
            kept[log.pk] = self._readings(log, first)
            for piece in pieces_of(log, kept[log.pk]):
                pieces.append(piece.during(first, END))
                if len(ticks := pieces[-1].readings.ticks) > size:
                    last = min(last, int(ticks[size]))
        self.files |= {log.pk: kept[log.pk] for log in logs if log.pk in kept and not log.is_feed}
        self.files = {log.pk: self.files[log.pk] for log in logs if log.pk in self.files}
        pieces = [piece.during(first, last) for piece in pieces]
        ticks = np.sort(
            np.concatenate([np.zeros(0, np.int64), *(each.readings.ticks for each in pieces)]), kind="stable"
        )
        return Stretch(pieces, ticks[np.diff(ticks, prepend=BEGINNING) > 0], last == END)

    def _readings(self, log: SensorLog, first: int) -> Readings:
        return self.files[log.pk] if log.pk in self.files else load_since(log, first)
