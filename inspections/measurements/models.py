"""Measured values as their sheets give them, and the limits that people set."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.items import in_language
from inspections.language.measurements.quantities import DOWN, UP, Quantity, known_quantities
from inspections.measurements.terms import OVER_IN_CHINESE, OVER_IN_ENGLISH, quantity_key
from inspections.models import Equipment, Inspection


def is_of_a_measurement(phrase: Any) -> bool:
    """Whether a `Phrase`, or any row with its fields, stands for a measurement over its limit."""
    return phrase.note.endswith((OVER_IN_CHINESE, OVER_IN_ENGLISH))


class Direction(models.IntegerChoices):
    RISING = UP, _("A greater value is worse")
    FALLING = DOWN, _("A smaller value is worse")


class Subject(models.Model):
    """What is measured: a quantity at a position. One crane's values of one subject are a *series*."""

    # A key of `known_quantities`, or "" for one that the user names.
    quantity = models.CharField(max_length=40, blank=True)
    name = models.CharField(max_length=200, blank=True)
    unit = models.CharField(max_length=200, blank=True)
    position = models.CharField(max_length=200, blank=True)
    # Its `subject_key`.
    subject = models.BigIntegerField()

    class Meta:
        abstract = True

    @property
    def known(self) -> Quantity | None:
        return known_quantities().get(self.quantity)

    @property
    def quantity_key(self) -> int:
        return quantity_key(self.quantity, self.name, self.unit)

    @property
    def quantity_name(self) -> str:
        return in_language(self.known) if self.known else self.name

    @property
    def title(self) -> str:
        return f"{self.quantity_name} ({self.position})" if self.position else self.quantity_name


class Measurement(Subject):
    """`value`, and the sheet's own `nominal` and `limit`, are in `unit`. `text` is the cell as typed."""

    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="measurements")
    row = models.PositiveIntegerField()
    text = models.CharField(max_length=200, blank=True)
    value = models.FloatField()
    # A key of `BOUND_SIGNS`.
    bound = models.SmallIntegerField(default=0)
    nominal = models.FloatField(null=True)
    limit = models.FloatField(null=True)
    # What the sign of the sheet's limit says, or 0.
    direction = models.SmallIntegerField(default=0)
    is_replacement = models.BooleanField(default=False)
    # The finding to report when the value is over its limit. It places it in the catalogue, and can be closed.
    phrase = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"{self.title}: {self.text}"


class Limit(models.Model):
    """A value; or with `is_share`, a change from the nominal value in percent."""

    limit = models.FloatField(null=True)
    is_share = models.BooleanField(default=False)
    # For a quantity that the user names; otherwise 0.
    direction = models.SmallIntegerField(default=0)

    class Meta:
        abstract = True


class SiteLimit(Limit):
    """The site's own limit of a quantity, in place of the shipped one."""

    # Its `quantity_key`.
    key = models.BigIntegerField(unique=True)

    def __str__(self) -> str:
        return str(self.limit)


class SeriesLimit(Limit):
    """A person's limit or nominal value for one series."""

    crane = models.ForeignKey(Equipment, on_delete=models.CASCADE, related_name="+")
    subject = models.BigIntegerField()
    nominal = models.FloatField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["crane", "subject"], name="one_limit_a_series"),)

    def __str__(self) -> str:
        return f"{self.crane}: {self.limit}"
