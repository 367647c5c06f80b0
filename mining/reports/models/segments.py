"""The figures of each part of the fleet, which can always be derived again."""

from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.keys import key_of
from inspections.language.attributes import ATTRIBUTES


class Dimension(models.TextChoices):
    FLEET = "fleet", _("All records")
    TYPE = "equipment_type", _("Crane type")
    OWNER = "owner", _("Owner")
    MAKER = "maker", _("Maker")
    AGE = "age", _("Age when inspected")
    YEAR = "year", _("Year")
    MONTH = "month", _("Month")
    SELF_CHECKS = "self_checks", _("Self-checks")


def segment_id(dimension: str, name: str = "") -> int:
    """The same at every refresh, so that links last, and small enough for JavaScript to hold."""
    return key_of(dimension, name) % 2**53


class Segment(models.Model):
    """The inspections of one type, owner, maker, age or period. Re-inspections are counted apart."""

    id = models.BigIntegerField(primary_key=True)
    dimension = models.CharField(max_length=16, choices=Dimension.choices)
    name = models.CharField(max_length=200)
    inspections = models.PositiveIntegerField()
    reinspections = models.PositiveIntegerField()
    # Those that tested anything, those of them with a defect, and the share that this is.
    rated = models.PositiveIntegerField()
    defective = models.PositiveIntegerField()
    rate = models.FloatField(null=True)
    cranes = models.PositiveIntegerField()
    # `attributes`: [found, tested] for each. `faults`: [phrase, found, tested]. `verdicts`: [verdict, inspections].
    figures = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["dimension", field, "id"]) for field in ("name", "inspections", "rate")]

    def __str__(self) -> str:
        if self.dimension in (Dimension.FLEET, Dimension.SELF_CHECKS):
            return str(Dimension(self.dimension).label)
        if self.dimension == Dimension.AGE and self.name:
            return gettext("%(band)s years") % {"band": self.name}
        return self.name or gettext("Not stated")

    def get_absolute_url(self) -> str:
        return reverse("reports:segment", args=[self.pk])

    @classmethod
    def empty(cls, dimension: str, name: str) -> "Segment":
        figures = {"attributes": [[0, 0]] * len(ATTRIBUTES), "faults": [], "verdicts": []}
        counts = dict.fromkeys(("inspections", "reinspections", "rated", "defective", "cranes"), 0)
        return cls(id=segment_id(dimension, name), dimension=dimension, name=name, figures=figures, **counts)

    @cached_property
    def verdicts(self) -> dict[str, int]:
        return dict(self.figures["verdicts"])
