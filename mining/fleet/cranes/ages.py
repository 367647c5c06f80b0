"""The bands of a crane's age."""

from datetime import date, timedelta
from math import ceil

from django.utils import timezone

# Each band, and the years at which it starts.
AGE_BANDS = {"0–4": 0, "5–9": 5, "10–14": 10, "15–19": 15, "20+": 20}
YEAR_DAYS = 365.25


def band_of(years: int) -> str:
    return [band for band, start in AGE_BANDS.items() if years >= start][-1]


def made_between(band: str) -> tuple[date, date]:
    """The first and last day on which a crane that is in this band today can have been made."""
    today = timezone.localdate()
    latest, *older = (today - timedelta(ceil(age * YEAR_DAYS)) for age in AGE_BANDS.values() if age >= AGE_BANDS[band])
    return older[0] + timedelta(1) if older else date.min, latest
