"""Where a timeline is cut into sections. It depends on the readings' times alone, never on how they arrived.

Each time has a level, by its hash: one in 256 has at least level 1, and so on up `SIZES`. A time ends a section if no
later one has a higher level. So sections are long, which is quick to judge, and get shorter towards the present, where
each batch of a feed has only the last one judged again.
"""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.overlaps import scrambled

SIZES = (256, 1024, 4096, 32_768)
BEGINNING, END = -(2**62), 2**62


class Context(NamedTuple):
    """The margin of neighbouring readings that is judged with a section: at least this many, and this long."""

    readings: int
    ticks: int


BEFORE, AFTER = Context(200, 180_000), Context(20, 40_000)


class Cut(NamedTuple):
    end: int  # the time of the section's last reading
    level: int
    seen_until: int  # the end of its context
    next_from: int  # the start of the next one's


def find_cuts(ticks: np.ndarray, after: int, is_the_rest: bool) -> list[Cut]:
    """The cuts after `after`, among sorted distinct times. Unless `is_the_rest`, only the highest levels are sure."""
    hashes = scrambled(ticks)
    places = np.flatnonzero((hashes % np.uint64(SIZES[0]) == 0) & (ticks > after))
    seen = np.maximum(places + AFTER.readings, ticks.searchsorted(ticks[places] + AFTER.ticks))
    places, seen = places[seen < len(ticks)], seen[seen < len(ticks)]
    levels = sum(hashes[places] % np.uint64(size) == 0 for size in SIZES) + np.zeros(len(places), int)
    cuts = levels == (np.maximum.accumulate(levels[::-1])[::-1] if is_the_rest else len(SIZES))
    return [
        Cut(int(ticks[place]), level, int(ticks[until]), _context_start(ticks, place))
        for place, level, until in zip(places[cuts].tolist(), levels[cuts].tolist(), seen[cuts], strict=True)
    ]


def _context_start(ticks: np.ndarray, place: int) -> int:
    if place < BEFORE.readings:
        return BEGINNING
    return int(min(ticks[place - BEFORE.readings], ticks[place] - BEFORE.ticks))
