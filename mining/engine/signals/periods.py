"""Months are counted from January 1970. Periods are runs of them, shorter towards the present."""

import numpy as np
import pandas as pd

NO_MONTH = -(10**6)
# Records that span no more than this many months are searched month by month.
MONTHLY_SPAN = 18
# Otherwise, the lengths of the periods in months, latest first. Anything older is one period.
LENGTHS = (3,) * 8 + (6,) * 4 + (12,) * 8
MOST_TREND_POINTS = 36


def day_stamps(dates: pd.Series) -> np.ndarray:
    """As the dates read where they were written, whatever their time zone."""
    return pd.to_datetime(dates).dt.tz_localize(None).to_numpy().astype("datetime64[D]")


def month_numbers(days: np.ndarray) -> np.ndarray:
    return np.where(np.isnat(days), NO_MONTH, days.astype("datetime64[M]").astype(np.int64)).astype(np.int32)


def month_number(name: str) -> int:
    return int(np.datetime64(name, "M").astype(np.int64))


def month_name(number: int) -> str:
    return str(np.datetime64(int(number), "M"))


def period_starts(months: np.ndarray) -> np.ndarray:
    """The first month of each period that has an inspection."""
    dated = np.sort(pd.unique(months[months != NO_MONTH]))
    if not len(dated) or dated[-1] - dated[0] < MONTHLY_SPAN:
        return dated
    # Going by the months that have records, a stray date far ahead does not use up the short periods.
    starts = [dated[-1] + 1]
    for length in LENGTHS:
        earlier = dated[dated < starts[-1]]
        if len(earlier):
            starts.append(earlier[-1] // length * length)
    return np.unique(dated[np.searchsorted(dated, [dated[0], *starts[1:]])])


def trend_length(months: np.ndarray) -> int:
    """The months in a point of a chart: calendar months, quarters, half years or years."""
    span = int(np.ptp(months)) + 1
    return next((length for length in (1, 3, 6) if span <= length * MOST_TREND_POINTS), 12)
