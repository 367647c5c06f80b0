"""Each crane's spells of breakdowns and logged days, month by month."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mining.forecast.breakdowns.log import Log

# Half-lives in days. Even the long one fades, as an overhaul or a new duty changes a crane.
LONG, RECENT = 730, 90
# A repair that does not hold mostly fails within days.
LATEST = 7


class Stretch(NamedTuple):
    """What was logged over some time, by crane."""

    breakdowns: np.ndarray
    days: np.ndarray


class Faded(NamedTuple):
    """Spells and logged days by crane, with older ones weighted less."""

    spells: np.ndarray
    days: np.ndarray


class Tally(NamedTuple):
    """What had been logged before `day`: in `total`, in the `last` stretch since the tally before, and as `faded`.

    `long` and `recent` count only the time since a crane became known. The breakdown that made it known would make
    the fleet look worse than it is, as the cranes that have had none are missing. `latest` counts every breakdown
    as a spell.
    """

    day: int
    total: Stretch
    last: Stretch
    faded: Faded
    long: Faded
    recent: Faded
    latest: Faded


def tallies(log: Log, days: list[int]) -> Iterator[Tally]:
    """A `Tally` for each of these days, which are in ascending order."""
    order = np.argsort(log.breakdowns["day"].to_numpy(), kind="stable")
    crane, day, begins_spell = (log.breakdowns[name].to_numpy()[order] for name in ("crane", "day", "begins_spell"))
    logged, start, stop = (log.periods[name].to_numpy() for name in ("crane", "start", "stop"))
    everything = begins_spell, start
    since_known = begins_spell & (day >= log.known_from[crane]), log.known_from[logged].clip(start, stop)

    def added(before: Faded, half_life: int, counted: tuple[np.ndarray, np.ndarray]) -> Faded:
        is_spell, first = counted
        fading = 0.5 ** (1 / half_life)
        spells = fading ** (now - 1 - day[new]) * is_spell[new]
        exposure = (fading ** (now - stop.clip(then, now)) - fading ** (now - first.clip(then, now))) / (1 - fading)
        return Faded(
            fading ** (now - then) * before.spells + np.bincount(crane[new], spells, log.size),
            fading ** (now - then) * before.days + np.bincount(logged, exposure, log.size),
        )

    zeros = np.zeros(log.size)
    unlogged, unfaded = Stretch(zeros, zeros), Faded(zeros, zeros)
    tally = Tally(int(start.min(initial=days[0])), unlogged, unlogged, unfaded, unfaded, unfaded, unfaded)
    for now in days:
        then = tally.day
        new = slice(*np.searchsorted(day, [then, now]))
        lengths = stop.clip(then, now) - start.clip(then, now)
        last = Stretch(np.bincount(crane[new], minlength=log.size), np.bincount(logged, lengths, log.size))
        tally = Tally(
            now,
            Stretch(*np.add(tally.total, last)),
            last,
            added(tally.faded, LONG, everything),
            added(tally.long, LONG, since_known),
            added(tally.recent, RECENT, since_known),
            added(tally.latest, LATEST, (np.ones(len(day)), start)),
        )
        yield tally
