"""Thresholds and limits: what is a valid one, and how many rows reach it. Needs no numeric library.

`count` of `total` rows reach a threshold when `count / total >= threshold`. That one division is correctly rounded, so
it gives the very float that the decimal does: 7 / 25 is 0.28, whereas 0.28 * 25 is a little over 7.
"""

import math
from decimal import Decimal
from numbers import Integral, Real

from qizhongjixie.messages import Message, Refusal


class InvalidSetting(Refusal):
    """A threshold, a limit or a choice of items makes no sense."""


def checked_support(value: object) -> float:
    support = _as_float(value)
    if not 0 < support <= 1:
        raise InvalidSetting(
            Message(
                "The minimum support must be a share above 0 and at most 1, not %(value)s. For 10%%, write 0.1.",
                value=str(value),
            )
        )
    return support


def checked_confidence(value: object) -> float:
    confidence = _as_float(value)
    if not 0 <= confidence <= 1:
        raise InvalidSetting(
            Message(
                "The minimum confidence must be a share from 0 to 1, not %(value)s. For 60%%, write 0.6.",
                value=str(value),
            )
        )
    return confidence


def checked_level(value: object) -> float:
    """A significance level or the coverage of an interval."""
    level = _as_float(value)
    if not 0 < level < 1:
        raise InvalidSetting(Message("A level must be a share between 0 and 1, not %(value)s.", value=str(value)))
    return level


def checked_limit(name: str, value: object, ceiling: int) -> int:
    """A whole number from 1 to `ceiling`. None and larger numbers both mean the ceiling."""
    if value is None:
        return ceiling
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InvalidSetting(
            Message("%(name)s must be a whole number of at least 1, not %(value)s.", name=name, value=str(value))
        )
    return min(int(value), ceiling)


def minimum_count(threshold: float | Decimal, total: int) -> int:
    """The fewest of `total` rows that reach the threshold."""
    if not total:
        return 0
    share = _as_float(threshold)
    estimate = max(math.ceil(share * total), 0)
    return next(count for count in range(max(estimate - 1, 0), estimate + 2) if count / total >= share)


def _as_float(value: object) -> float:
    """The number as it was written, so a float32 0.28 is 0.28; NaN, which is in no range, for anything else."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return math.nan
    try:
        return float(str(value))
    except ValueError:  # a fraction
        return float(value)
