"""When wear will reach its limit, for many series at once. Wear rises, and times are in days."""

from typing import Literal, NamedTuple

import numpy as np

from mining.engine.trend import Lines, Noise, fit_lines

Outlook = Literal["reached", "projected", "steady", "too_few", "no_limit"]

SAFE_FOR = 365  # days in which the limit must be out of reach for a part to be called steady
HORIZON = 3650
# Wear has quickened if so many levels rise so many times faster.
FEWEST_LATELY, QUICKER = 5, 1.25
# In standard errors: a bend this far above the fitted one is not ruled out, and one this far above 0 is sure.
POSSIBLE_BEND, SURE_BEND = 2, 3
TINY = 1e-9
NOTHING_KNOWN = Noise()


class Projections(NamedTuple):
    """A value for each series. A day is NaN where there is none within the horizon."""

    rate: np.ndarray
    level: np.ndarray  # of the fitted line, today
    meets: np.ndarray  # when the line meets the limit
    reached: np.ndarray  # the same, if it clearly rises
    earliest: np.ndarray
    latest: np.ndarray
    quickened: np.ndarray  # the day from which the line is fitted, if earlier wear was slower
    is_steady: np.ndarray


def project(
    levels: np.ndarray,
    today: np.ndarray,
    limit: np.ndarray,
    ahead: np.ndarray | float,
    noise: Noise = NOTHING_KNOWN,
    wander: float = 0,
    new: float = np.inf,
) -> Projections:
    """`levels` are [series, level, (day, wear)], and `today` is the day of each series' latest point.

    Wear that has quickened must end `ahead` of the line through all levels. The interval allows for a rate to come
    that differs from the rate so far by the share `wander`. `new` is the level of a new part; by default each series
    begins with one.
    """
    lines, quickened = _present_lines(levels, today, ahead, noise)
    of_level, shared, of_rate = lines.margins[:, 0, 0], lines.margins[:, 0, 1], lines.margins[:, 1, 1]
    rate, left = np.where(lines.rate > 0, lines.rate, np.nan), limit - lines.level
    meets = np.where(left <= rate * HORIZON, np.maximum(left / rate, 0), np.nan)

    # Fieller's method: the days at which the 95% band meets the limit. It is bounded only if the line clearly rises.
    certainty = np.where((rate**2 > of_rate) & np.isfinite(meets), rate**2 - of_rate, np.nan)
    middle = rate * left + shared
    width = np.sqrt(np.maximum(middle**2 - certainty * (left**2 - of_level), 0))
    earliest, latest = (np.maximum((middle + side * width) / certainty, 0) for side in (-1, 1))
    latest = meets + np.hypot(latest - meets, meets * wander / (1 - wander))
    possibly, surely = _days_along_a_curve(levels, today, limit, noise, new)
    # A line is late for wear that quickens. The curve that may be true gets the line's margin, as a share of the time.
    earliest = np.fmin(meets / (1 + wander), possibly) * earliest / np.maximum(meets, TINY)
    meets = np.where(surely < meets, surely, meets)

    days = np.array([[0], [SAFE_FOR]])
    highest = lines.level + days * lines.rate + np.sqrt(of_level + 2 * days * shared + days**2 * of_rate)
    return Projections(
        rate=lines.rate,
        level=lines.level,
        meets=today + meets,
        reached=today + np.where(np.isnan(certainty), np.nan, meets),
        earliest=today + earliest,
        latest=today + np.where(latest <= HORIZON, latest, np.nan),
        quickened=quickened,
        is_steady=highest.max(axis=0) <= limit,
    )


def _days_along_a_curve(
    levels: np.ndarray, today: np.ndarray, limit: np.ndarray, noise: Noise, new: float
) -> tuple[np.ndarray, np.ndarray]:
    """Days to the limit by the most bent parabola that the levels allow, and by the fitted one if it surely bends.

    A few levels cannot rule out any bend. So, beyond the bend that they show, wear is taken to grow at most as the
    square of its age.
    """
    span = today - levels[:, 0, 0]
    times = (levels[..., 0] - today[:, None]) / span[:, None]  # from -1 to 0
    terms, columns = times[..., None] ** np.arange(2), np.stack([levels[..., 1], times**2], axis=-1)
    lines = np.linalg.pinv(terms) @ columns
    (level, rate), (level_of_square, rate_of_square) = lines.T
    off_line, square_off_line = np.moveaxis(columns - terms @ lines, -1, 0)
    leverage = (square_off_line**2).sum(axis=1) + TINY
    bend = (off_line * square_off_line).sum(axis=1) / leverage
    squares = ((off_line - bend[:, None] * square_off_line) ** 2).sum(axis=1) + noise.weight * noise.deviation**2
    freedom = levels.shape[1] - 3 + noise.weight
    error = np.sqrt(squares / freedom / leverage) if freedom > 0 and levels.shape[1] > 2 else np.inf
    worn, rise = np.maximum(level - rate - new, 0), np.maximum(rate, 0)
    as_age_squared = (np.sqrt(worn + rise) - np.sqrt(worn)) ** 2

    def days(bend: np.ndarray) -> np.ndarray:
        bend = np.where(bend > TINY, bend, np.nan)
        left, slope = np.maximum(limit - level + bend * level_of_square, 0), rate - bend * rate_of_square
        return span * (np.sqrt(slope**2 + 4 * bend * left) - slope) / (2 * bend)

    shown = np.where(bend > error, bend, 0)
    possible = np.minimum(bend + POSSIBLE_BEND * error, np.maximum(as_age_squared, shown))
    # Unless the scatter is known beforehand, errors that last for days can pass for a bend.
    is_sure = (bend > SURE_BEND * error) & (noise.weight > 0)
    return days(possible), days(bend * is_sure)


def _present_lines(
    levels: np.ndarray, today: np.ndarray, ahead: np.ndarray | float, noise: Noise
) -> tuple[Lines, np.ndarray]:
    """Lines through all levels or, if wear has quickened, through the latest stretch that is most surely steep."""
    lines = fit_lines(levels, today, noise)
    steepest, least_level, since = QUICKER * np.maximum(lines.rate, 0), lines.level + ahead, np.full(len(today), np.nan)
    while (levels := levels[:, levels.shape[1] // 3 :]).shape[1] >= FEWEST_LATELY:
        lately = fit_lines(levels, today, noise)
        at_least = lately.rate - np.sqrt(lately.margins[:, 1, 1])
        quicker = (at_least > steepest) & (lately.level > least_level)
        for kept, found in zip((*lines, steepest, since), (*lately, at_least, levels[:, 0, 0]), strict=True):
            kept[quicker] = found[quicker]
    return lines, since
