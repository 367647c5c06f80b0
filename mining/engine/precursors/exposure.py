"""Whether each `then` event fell inside the window after a `first`, and the chance of that."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel, loop
from mining.engine.precursors.coverage import Clock, Coverage, elapsed
from mining.engine.precursors.evidence import Trials
from mining.engine.precursors.log import Events

# Two sets of spans divide a crane's time into four zones.
NEITHER, ONLY_MAIN, ONLY_OTHER, BOTH = range(4)
NEVER = 1 << 40


class Spans(NamedTuple):
    """Around each event, the days later than its day + `after`, up to and including its day + `through`."""

    events: Events
    after: int
    through: int


NO_SPANS = Spans(Events(np.empty(0, np.int64), np.empty(0, np.int64)), 0, 0)


def exposure_trials(
    coverage: Coverage, clock: Clock, thens: Events, main: Spans, other: Spans, hit: list[int], miss: list[int]
) -> Trials:
    """A trial for each then in one of the zones `hit` or `miss`. Its chance is the share of `hit` in their time."""
    zone, chance = _locate(coverage, clock, thens, main, other, np.isin(range(4), hit), np.isin(range(4), miss))
    rows = np.flatnonzero(chance)
    return Trials(thens.crane[rows], thens.day[rows], np.isin(range(4), hit)[zone[rows]], chance[rows])


@kernel
def _locate(
    coverage: Coverage, clock: Clock, thens: Events, main: Spans, other: Spans, is_hit: np.ndarray, is_miss: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sweeps each crane's time from one edge of a span to the next. A then in any other zone gets a chance of 0."""
    zones, chance = np.zeros(len(thens.day), np.int64), np.zeros(len(thens.day))
    stop = in_main = in_other = 0
    while stop < len(zones):
        crane, begin = thens.crane[stop], stop
        day, time, hit_time, miss_time = -1, 0.0, 0.0, 0.0
        while day < coverage.days:
            in_main, main_holds, main_edge = _next_edge(main, in_main, crane, day)
            in_other, other_holds, other_edge = _next_edge(other, in_other, crane, day)
            zone, day = main_holds * ONLY_MAIN + other_holds * ONLY_OTHER, min(main_edge, other_edge)
            earlier, time = time, elapsed(coverage, clock, crane, day)
            hit_time += is_hit[zone] * (time - earlier)
            miss_time += is_miss[zone] * (time - earlier)
            while stop < len(zones) and thens.crane[stop] == crane and thens.day[stop] <= day:
                zones[stop] = zone
                stop += 1
        for then in range(begin, stop):
            if is_hit[zones[then]] or is_miss[zones[then]]:
                chance[then] = hit_time / (hit_time + miss_time)
    return zones, chance


@loop
def _next_edge(spans: Spans, span: int, crane: int, day: int) -> tuple[int, int, int]:
    """Returns the first span that ends after `day`, 1 if it covers the next day (else 0), and when that changes."""
    cranes, days = spans.events.crane, spans.events.day
    while span < len(days) and (cranes[span] < crane or (cranes[span] == crane and days[span] + spans.through <= day)):
        span += 1
    if span == len(days) or cranes[span] != crane:
        return span, 0, NEVER
    if days[span] + spans.after <= day:
        return span, 1, days[span] + spans.through
    return span, 0, days[span] + spans.after
