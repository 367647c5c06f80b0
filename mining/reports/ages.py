"""The bands of a crane's age."""

from datetime import timedelta
from math import ceil

from django.db.models import Q
from django.utils import timezone

# Each band, and the years at which it starts.
AGE_BANDS = {"0–4": 0, "5–9": 5, "10–14": 10, "15–19": 15, "20+": 20}
YEAR_DAYS = 365.25


def made_when(band: str) -> Q:
    """The cranes that are in this band today; for "", those of unknown age."""
    today = timezone.localdate()
    if not band:
        return Q(made_on=None) | Q(made_on__gt=today)
    if band not in AGE_BANDS:
        return Q(pk__in=[])
    latest, *older = (today - timedelta(ceil(age * YEAR_DAYS)) for age in AGE_BANDS.values() if age >= AGE_BANDS[band])
    return Q(made_on__lte=latest) & (Q(made_on__gt=older[0]) if older else Q())
