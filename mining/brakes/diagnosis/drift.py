"""How far each channel has moved from a healthy period, and each shoe from its neighbours. Times are days in UTC."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from mining.engine.series import robust_spread
from mining.engine.trend import daily_levels, in_order

FEWEST_HEALTHY = 4  # days, or separate logs
RECENT_LEVELS, RECENT_DAYS = 5, 14
FALSE_FLAGS = 0.02  # the chance for all of a hoist's channels together, were their days independent and normal
SUSPECT = 4  # standard deviations: a larger change is not called steady, even if not yet significant
FEWEST_NEIGHBOURS = 2  # with only two shoes, there is no telling which one moved
SAME_DAY = 0.6
SETTLING_DAYS = 3  # after an adjustment: these show where the shoe was set


class Smallest(NamedTuple):
    """The least change that matters, in the channel's unit or as a share of its healthy level."""

    alone: float = 0
    among_shoes: float = 0
    share: float = 0


# By feature. Temperature follows the season, so it may change much more overall than between shoes.
SMALLEST = {
    "clearance": Smallest(0.15, 0.12),
    "force": Smallest(share=0.08),
    "shoe_temperature": Smallest(30, 8),
    "contact_area": Smallest(5, 5),
    "idle_time": Smallest(0.03, 0.03),
    "runout": Smallest(0.06),
    "residual_pressure": Smallest(0.05),
    "oil_temperature": Smallest(20),
}
SMALLEST_OTHER = Smallest(share=0.05)


class Drift(NamedTuple):
    key: str
    verdict: Literal["drifting", "steady", "too_few"]
    healthy: float | None  # None where the healthy period has no point
    recent: float | None  # None where no point follows the healthy period and the last adjustment
    change: float | None
    beyond_neighbours: float | None  # None where too few shoes can be compared
    from_healthy: bool  # which of the two comparisons flagged it
    from_neighbours: bool
    since: float | None  # the day on which a drifting channel left its band
    latest: float | None  # the day of the channel's last point


class _Levels(NamedTuple):
    healthy: np.ndarray  # [day or burst, (day, level)]
    later: np.ndarray


class _Scatter(NamedTuple):
    spread: float  # of one more healthy day about the healthy level
    freedom: int


class _Shift(NamedTuple):
    recent: float | None = None
    change: float | None = None
    since: float | None = None  # None unless it is flagged
    steady: bool = False


def tells_of_condition(key: str) -> bool:
    return channel(key).feature in SMALLEST or channel(key).quantity is None


def assess_drift(
    points: Mapping[str, np.ndarray], healthy: tuple[float, float], adjusted: Mapping[str, float]
) -> list[Drift]:
    """For each channel that tells of condition, in the channels' usual order. `healthy` includes both its ends."""
    keys = sorted(filter(tells_of_condition, points), key=lambda key: (channel(key).order, key))
    restarts = {key: _restart(key, healthy[1], adjusted) for key in keys}
    levels, latest = {}, {}
    for key in keys:
        ordered = in_order(points[key])
        first = ordered[:, 0].searchsorted(healthy[0])
        stop, later = ordered[:, 0].searchsorted([healthy[1], restarts[key]], "right")
        levels[key] = _Levels(daily_levels(ordered[first:stop]), daily_levels(ordered[later:]))
        if restarts[key] > healthy[1]:
            levels[key] = _as_adjusted(levels[key])
        latest[key] = float(ordered[-1, 0]) if len(ordered) else None
    usual = {key: float(np.median(each.healthy[:, 1])) for key, each in levels.items() if len(each.healthy)}
    groups = defaultdict(list)
    for key in usual:
        if channel(key).place.startswith("shoe"):
            groups[channel(key).feature, restarts[key]].append(key)  # compare only shoes that were adjusted together
    chance = FALSE_FLAGS / max(len(keys) + sum(map(len, groups.values())), 1)
    among: dict[str, _Shift] = {}
    for shoes in groups.values():
        among |= _among_shoes({key: levels[key] for key in shoes}, usual, chance)
    found = []
    for key in keys:
        smallest = _smallest(key, usual.get(key, 0)).alone
        alone = _shift(levels[key], _scatter(levels[key], smallest), smallest, chance)
        apart = among.get(key, _Shift())
        if (
            channel(key).feature == "clearance"
            and (alone.change or 0) * (apart.change or 0) < (apart.change or 0) ** 2 / 2
        ):
            apart = _Shift(apart.recent, apart.change, steady=True)  # it is the others that have worn
        found.append(_drift(key, usual.get(key), alone, apart, latest[key]))
    return found


def _as_adjusted(levels: _Levels) -> _Levels:
    """Shift the healthy levels to where the shoe was set at its adjustment, keeping their scatter."""
    healthy, later = levels
    if not len(healthy) or not len(later):
        return levels
    settling = later[:, 0] < later[0, 0] + SETTLING_DAYS
    shift = np.median(later[settling, 1]) - np.median(healthy[:, 1])
    return _Levels(healthy + np.array([0, shift]), later[~settling])


def _drift(key: str, usual: float | None, alone: _Shift, among: _Shift, latest: float | None) -> Drift:
    since = min((shift.since for shift in (alone, among) if shift.since is not None), default=None)
    steady = alone.steady and (among.steady or among.change is None)
    return Drift(
        key,
        verdict="drifting" if since is not None else "steady" if steady else "too_few",
        healthy=usual,
        recent=alone.recent,
        change=alone.change,
        beyond_neighbours=among.change,
        from_healthy=alone.since is not None,
        from_neighbours=among.since is not None,
        since=since,
        latest=latest,
    )


def _smallest(key: str, level: float) -> Smallest:
    alone, among_shoes, share = SMALLEST.get(channel(key).feature, SMALLEST_OTHER)
    return Smallest(alone + share * abs(level), among_shoes + share * abs(level))


def _restart(key: str, healthy_until: float, adjusted: Mapping[str, float]) -> float:
    places = ("", channel(key).place) if channel(key).feature == "clearance" else ()
    return max([healthy_until, *(adjusted[place] for place in places if place in adjusted)])


def _recent(levels: np.ndarray) -> float | None:
    """The median of the last few levels, within `RECENT_DAYS`: it ignores one odd day, yet suits sparse logs."""
    last = levels[-RECENT_LEVELS:]
    return float(np.median(last[last[:, 0] >= last[-1, 0] - RECENT_DAYS, 1])) if len(last) else None


def _among_shoes(levels: dict[str, _Levels], usual: dict[str, float], chance: float) -> dict[str, _Shift]:
    if len(levels) <= FEWEST_NEIGHBOURS:
        return {}
    moves = {key: np.vstack(each) - [0, usual[key]] for key, each in levels.items()}
    apart, scatters = {}, {}
    for key, each in levels.items():
        beyond = _beyond(moves[key], [moves[other] for other in moves if other != key])
        healthy = beyond[:, 0] <= each.healthy[-1, 0]
        apart[key] = _Levels(beyond[healthy], beyond[~healthy])
        scatters[key] = _scatter(apart[key], _smallest(key, usual[key]).among_shoes)
    # Similar sensors scatter alike, so pool the shoes' variances.
    freedom = sum(each.freedom for each in scatters.values())
    pooled = (sum(each.freedom * each.spread**2 for each in scatters.values()) / max(freedom, 1)) ** 0.5
    return {
        key: _shift(
            apart[key],
            _Scatter(max(own.spread, pooled), max(own.freedom, freedom // 2)),  # freedom is halved: they share a median
            _smallest(key, usual[key]).among_shoes,
            chance,
        )
        for key, own in scatters.items()
    }


def _beyond(own: np.ndarray, neighbours: list[np.ndarray]) -> np.ndarray:
    """A shoe's moves less the median of its neighbours' on the same day, for the days on which enough were measured."""
    table = np.empty((len(own), len(neighbours)))
    for column, other in enumerate(neighbours):
        nearest = other[((other[1:, 0] + other[:-1, 0]) / 2).searchsorted(own[:, 0])]
        table[:, column] = np.where(np.abs(nearest[:, 0] - own[:, 0]) <= SAME_DAY, nearest[:, 1], np.nan)
    table.sort()  # gaps sort last
    counts = np.count_nonzero(~np.isnan(table), axis=1)
    rows = np.flatnonzero(counts >= FEWEST_NEIGHBOURS)
    # Use the nearer of the two middle neighbours, so that one bad shoe in three does not flag the other two.
    middle = np.clip(own[rows, 1], table[rows, (counts[rows] - 1) // 2], table[rows, counts[rows] // 2])
    return np.column_stack([own[rows, 0], own[rows, 1] - middle])


def _scatter(levels: _Levels, smallest: float) -> _Scatter:
    healthy = levels.healthy[:, 1]
    if len(healthy) < FEWEST_HEALTHY:
        return _Scatter(0, 0)
    # Drop a few outlying days, which would widen the band too much. If there are many, they are normal.
    wild = np.abs(healthy - np.median(healthy)) > max(6 * robust_spread(healthy), smallest)
    if wild.sum() <= max(len(healthy) // 10, len(healthy) > FEWEST_HEALTHY):
        healthy = healthy[~wild]
    return _Scatter(float(healthy.std(ddof=1)) * (1 + 1 / len(healthy)) ** 0.5, len(healthy) - 1)


def _shift(levels: _Levels, scatter: _Scatter, smallest: float, chance: float) -> _Shift:
    """Whether the recent level lies outside the prediction interval for one more healthy day."""
    from scipy.special import stdtrit

    recent = _recent(levels.later)
    if recent is None or not len(levels.healthy):
        return _Shift(recent)
    usual = float(np.median(levels.healthy[:, 1]))
    change = recent - usual
    if len(levels.healthy) < FEWEST_HEALTHY:
        return _Shift(recent, change)
    band = max(-float(stdtrit(scatter.freedom, chance / 2)) * scatter.spread, smallest)
    if abs(change) <= band:
        return _Shift(recent, change, steady=abs(change) <= max(SUSPECT * scatter.spread, smallest))
    outside = np.flatnonzero(np.sign(change) * (levels.later[:, 1] - usual) >= band)
    begins = outside[np.diff(outside, prepend=-3) > 2]  # one day back inside does not end a drift
    return _Shift(recent, change, float(levels.later[begins[-1], 0]))
