"""A hoist's stops, the latest first, as a sequence that loads only the sections that are asked for."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, checks_for
from inspections.brakelogs.models import Hoist, moment_of
from mining.brakes.criteria import Basis
from mining.brakes.diagnosis.stop_measures import Estimate
from mining.brakes.diagnosis.stops import STOP_FEATURES
from mining.brakes.models import Timeline
from mining.brakes.timeline.figures import Figures, Stops
from mining.brakes.timeline.tracks import log_and_row
from mining.brakes.timeline.updating import figures_of_the_rest
from qizhongjixie.files.arrays import load_arrays


class Stop(NamedTuple):
    at: datetime
    log: int
    is_safety_stop: bool
    values: dict[str, float]  # by channel, without those that could not be measured
    ranges: dict[str, tuple[float, float]]  # of a timing's true value, as far as the logger's rate shows it
    exceeded: list[str]  # the channels that are beyond a limit
    doubtful: list[str]  # those that seem to be, by too little for the logger to prove


class StopList:
    def __init__(self, hoist: Hoist, only_safety: bool = False) -> None:
        self.timeline, self.basis = Timeline.objects.filter(hoist=hoist).first(), Basis.of(hoist)
        self.only_safety = only_safety

    def __len__(self) -> int:
        return sum(count for count, _ in self._parts)

    def __iter__(self) -> Iterator[Stop]:
        return self._between(0, len(self))

    def __getitem__(self, wanted: slice) -> list[Stop]:
        return list(self._between(*wanted.indices(len(self))[:2]))

    @cached_property
    def _parts(self) -> list[tuple[int, Stops | str]]:
        """Each with its count: the last stops themselves, and then each section's file."""
        if self.timeline is None:
            return []
        rest = figures_of_the_rest(self.timeline, self.basis).stops
        counted = "safety_stops" if self.only_safety else "stops"
        return [
            (len(self._chosen(rest)), rest),
            *self.timeline.sections.order_by("-end").values_list(counted, "figures"),
        ]

    def _chosen(self, stops: Stops) -> np.ndarray:
        return np.flatnonzero(stops.safety | (not self.only_safety))[::-1]

    def _between(self, start: int, end: int) -> Iterator[Stop]:
        for count, part in self._parts:
            if max(start, 0) < min(end, count):
                stops = Figures.from_arrays(load_arrays(part)).stops if isinstance(part, str) else part
                yield from (_stop(stops, at, self.basis.limits) for at in self._chosen(stops)[max(start, 0) : end])
            start, end = start - count, end - count


def _stop(stops: Stops, at: int, limits: dict[str, Bounds]) -> Stop:
    pairs, is_safety = zip(stops.keys.tolist(), stops.values[at], strict=True), bool(stops.safety[at])
    found = {key: Estimate(*figures) for key, figures in pairs if not np.isnan(figures[0])}
    # An ordinary stop is gentle on purpose, so the limits of braking are not for it.
    limited = [key for key in found if is_safety or channel(key).feature not in STOP_FEATURES]
    over = [check for check in checks_for(limited, limits) if check.exceeded(found[check.channel].value)]
    doubtful = [check.channel for check in over if found[check.channel].unproven(check)]
    return Stop(
        moment_of(int(stops.ticks[at])),
        log_and_row(int(stops.origins[at]))[0],
        is_safety,
        {key: float(each.value) for key, each in found.items()},
        {key: (float(each.low), float(each.high)) for key, each in found.items() if each.low < each.high},
        [check.channel for check in over if check.channel not in doubtful],
        doubtful,
    )
