"""Clearance wear since the last adjustment, projected to its limit. Times are days since 1970 in UTC."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mining.engine.series import robust_spread
from mining.engine.trend import daily_levels, day_edges, in_order, medians
from mining.engine.wear import Outlook, project

MOST_POINTS = 200  # for one channel in one section
SHORTEST_STEP = 10 / (24 * 60)
FEWEST_DAYS = 3  # or separate logs
SMALLEST_JUMP, CERTAIN_JUMP = 0.15, 0.3  # mm; between them the noise decides
FEWEST_STEPS = 6  # that show the noise
LONG_GAP = 3  # times the usual one
AHEAD = 0.05  # mm above the overall trend line that the last level must be, for wear to count as faster


class Projection(NamedTuple):
    rate: float  # mm a day
    level: float  # of the fitted line, at the latest point
    reached: float
    earliest: float
    latest: float | None  # None beyond the horizon


class Wear(NamedTuple):
    points: np.ndarray  # [point, (day, clearance)] since the last adjustment or jump
    jumped: bool  # the points start at a jump for which no adjustment is recorded
    outlook: Outlook
    projection: Projection | None = None
    quickened: float | None = None  # the day from which the line is fitted, if earlier wear was slower


def trend_points(days: np.ndarray, channels: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """By channel, [point, (day, median)] for each stretch of time in which it has a value. The days ascend."""
    found = {key: np.empty((0, 2)) for key in channels}
    if not len(days):
        return found
    step = max((days[-1] - days[0]) / MOST_POINTS, SHORTEST_STEP)
    cuts = np.unique(np.append(days.searchsorted(days[0] + step * np.arange(MOST_POINTS)), len(days)))
    for key, values in channels.items():
        known = np.flatnonzero(np.isfinite(values))
        if len(known):
            edges = np.unique(known.searchsorted(cuts))
            middles = known[(edges[:-1] + edges[1:]) // 2]
            found[key] = np.column_stack([days[middles], medians(values[known], edges)])
    return found


def assess_wear(points: np.ndarray, adjusted: float | None, limit: float | None) -> Wear:
    points = in_order(points)
    if adjusted is not None:
        points = points[points[:, 0].searchsorted(adjusted, "right") :]
    if not len(points):
        return Wear(points, False, "too_few")
    start, levels = _since_last_jump(points)
    # A jump at the first point is the recorded adjustment itself, seen through a stretch that straddles it.
    points, jumped = points[start:], start > (adjusted is not None)
    if limit is None:
        return Wear(points, jumped, "no_limit")
    today, clearance = points[-1].tolist()
    if clearance > limit:
        return Wear(points, jumped, "reached")
    if len(levels) < FEWEST_DAYS:
        return Wear(points, jumped, "too_few")
    lines = project(levels[None], np.array([today]), np.array([limit]), AHEAD)
    rate, level, reached, earliest, latest, quickened = (
        None if np.isnan(each[0]) else float(each[0])
        for each in (lines.rate, lines.level, lines.reached, lines.earliest, lines.latest, lines.quickened)
    )
    if rate is None or level is None or reached is None or earliest is None:
        return Wear(points, jumped, "steady" if lines.is_steady[0] else "too_few")
    return Wear(points, jumped, "projected", Projection(rate, level, reached, earliest, latest), quickened)


def _since_last_jump(points: np.ndarray) -> tuple[int, np.ndarray]:
    """The first point after the last lasting step, and the daily levels from there on, without stray ones."""
    edges, levels = day_edges(points[:, 0]), daily_levels(points)
    # Take the upper median: a plain one would split an adjustment in the exact middle of a log into two half steps.
    heights = medians(points[:, 1], edges, upper=True)
    unexplained, tolerance = _beyond_wear(levels[:, 0], heights)
    last_day = points[edges[-2] :, 1]
    # An adjustment late in the last day has not yet moved that day's median.
    if heights[-1] - last_day[-3:].max() > max(tolerance, 5 * robust_spread(np.diff(last_day))):
        start = int(edges[-2]) + _step_within(last_day, heights[-1], last_day[-3:].max())
        return start, daily_levels(points[start:])
    lasting = unexplained.copy()
    lasting[1:-1] = np.sort([unexplained[:-2], unexplained[1:-1], unexplained[2:]], axis=0)[1]
    sound = np.abs(unexplained - lasting) <= tolerance
    jumps = np.flatnonzero(np.abs(np.diff(lasting)) > tolerance)
    if not len(jumps):
        return 0, levels[sound]
    day = jumps[-1]  # the jump is in this day, in the next, or between them
    first, between, stop = edges[day : day + 3].tolist()
    worn = np.repeat((heights - unexplained)[day : day + 2], [between - first, stop - between])
    start = first + _step_within(points[first:stop, 1] - worn, lasting[day], lasting[day + 1])
    sound[: day + 1 + (start > between)] = False  # a day with the jump in it has no one level
    return start, levels[sound]


def _beyond_wear(days: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, float]:
    """The levels less the wear that the time between them explains, and the largest step that noise explains."""
    gaps, steps = np.diff(days), np.diff(levels)
    if not len(steps):
        return np.zeros(1), SMALLEST_JUMP
    usual = gaps <= LONG_GAP * np.median(gaps)
    rates = (steps / gaps)[usual & (steps > -SMALLEST_JUMP)]
    rate = max(float(np.median(rates)), 0) if len(rates) else 0
    # The rate over short gaps says little about a long one, over which any rise may be wear.
    excess = np.where(usual, steps - rate * gaps, np.minimum(steps, 0))
    noise = robust_spread(excess[usual]) if usual.sum() >= FEWEST_STEPS else 0
    return np.append(0, excess.cumsum()), min(max(4 * noise, SMALLEST_JUMP), CERTAIN_JUMP)


def _step_within(values: np.ndarray, before: float, after: float) -> int:
    """Where to cut values so that most are nearer to the level of their own side."""
    votes = np.where(np.abs(values - before) < np.abs(values - after), 1, -1)
    return int(np.append(0, votes[:-1].cumsum()).argmax())
