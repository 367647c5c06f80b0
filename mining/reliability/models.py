"""What is derived from the breakdowns. The fleet's refresh empties and fills these tables."""

from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.models import Inspection
from mining.reliability import wording
from qizhongjixie.database.bulk import unenforced_key
from qizhongjixie.translations import say


class Summary(models.Model):
    """The one row about the logs as a whole. A site with no breakdown has none."""

    first_date = models.DateField(null=True)
    last_date = models.DateField(null=True)
    # The day after the latest record of any kind. The forecast starts here.
    as_of = models.DateField(null=True)
    # [first day, last day] of each stretch in between for which no log seems to have been kept.
    gaps = models.JSONField()
    # What the logs lack, as `wording.cautions` words it.
    counts = models.JSONField()
    # How often the same part failed again soon, as `RecurrenceSerializer` lists it.
    recurrence = models.JSONField()
    backtest = models.JSONField()

    def __str__(self) -> str:
        return f"as of {self.as_of}"


class Trend(models.TextChoices):
    WORSE = "worse", _("Getting worse")
    BETTER = "better", _("Getting better")
    UNCLEAR = "unclear", _("No clear change")
    TOO_FEW = "too_few", _("Too few to tell")


class Figures(models.Model):
    """As `measures.figures_by` gives them. What the logs cannot tell is null."""

    id = models.BigIntegerField(primary_key=True)
    breakdowns = models.PositiveIntegerField()
    with_downtime = models.PositiveIntegerField()
    downtime_hours = models.FloatField(null=True)
    with_cost = models.PositiveIntegerField()
    cost = models.FloatField(null=True)
    repeats = models.PositiveIntegerField()

    days_at_risk = models.FloatField()
    days_between = models.FloatField(null=True)
    days_between_low = models.FloatField(null=True)
    days_between_high = models.FloatField(null=True)
    # In the first and the second half of each crane's time at risk.
    earlier_breakdowns = models.PositiveIntegerField()
    later_breakdowns = models.PositiveIntegerField()
    frequency_trend = models.CharField(max_length=8, choices=Trend.choices)

    repair_hours = models.FloatField(null=True)
    repair_hours_low = models.FloatField(null=True)
    repair_hours_high = models.FloatField(null=True)
    earlier_repair_hours = models.FloatField(null=True)
    later_repair_hours = models.FloatField(null=True)
    repair_trend = models.CharField(max_length=8, choices=Trend.choices)

    class Meta:
        abstract = True


class Dimension(models.TextChoices):
    FLEET = "fleet", _("All breakdowns")
    PART = "part", _("Part")
    PLANT = "plant", _("Plant")
    MECHANISM = "mechanism", _("Mechanism")


ORDERS = ("downtime_hours", "breakdowns", "repeats", "cost")


class Group(Figures):
    """The breakdowns of one part, plant or mechanism, or all. A part is named by a phrase, to read in any language."""

    dimension = models.CharField(max_length=10, choices=Dimension.choices)
    name = models.CharField(max_length=200)
    phrase = unenforced_key(Phrase, null=True, db_index=False)

    class Meta:
        indexes = [models.Index(fields=["dimension", field, "id"]) for field in ORDERS]

    def __str__(self) -> str:
        if self.dimension == Dimension.FLEET:
            return str(Dimension.FLEET.label)
        return self.item.name if self.item else self.name or gettext("Not stated")

    def get_absolute_url(self) -> str:
        return reverse("reliability:group", args=[self.pk])

    @cached_property
    def item(self) -> FoundItem | None:
        return item_of(self.phrase, current_catalogue()) if self.phrase else None


class GroupDetail(models.Model):
    """What only a group's own page shows. Kept apart, as MySQL cannot sort rows that carry large JSON."""

    group = models.OneToOneField(
        Group, primary_key=True, on_delete=models.DO_NOTHING, db_constraint=False, related_name="detail"
    )
    # [month, breakdowns, hours of downtime] for each month that has any.
    months = models.JSONField()
    # [crane, breakdowns, hours] of those that were down longest.
    cranes = models.JSONField()
    # The ids of the longest stops.
    longest = models.JSONField()

    def __str__(self) -> str:
        return str(self.group)


class CraneReliability(Figures):
    """A crane that a breakdown log covers. Its id is that of its `Equipment`."""

    last_breakdown = models.DateField(null=True)
    # The chance of a breakdown in the 30 days from `Summary.as_of`. Null for a retired crane, or too short a log.
    risk = models.FloatField(null=True)
    # As `forecast.breakdowns` gives them.
    reasons = models.JSONField()
    # [phrase, times it failed on this crane] for the likeliest parts.
    parts = models.JSONField()

    # Given by `naming.described`.
    crane: Any
    why: list
    likeliest: list

    class Meta:
        indexes = [models.Index(fields=[field, "id"]) for field in (*ORDERS, "risk")]

    def __str__(self) -> str:
        return f"crane {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("fleet:crane", args=[self.pk])


class Precursor(models.Model):
    """A trusted rule across time. Its id is the same at every refresh, so that links last."""

    id = models.BigIntegerField(primary_key=True)
    rank = models.PositiveIntegerField()
    first = unenforced_key(Phrase, db_index=False)
    first_is_breakdown = models.BooleanField()
    then = unenforced_key(Phrase, db_index=False)
    then_is_breakdown = models.BooleanField()
    within_days = models.PositiveIntegerField()
    occasions = models.PositiveIntegerField()
    cranes = models.PositiveIntegerField()
    observed = models.PositiveIntegerField()
    expected = models.FloatField()
    # Its figures and cases come from one crane in this many. Open windows are found for all cranes.
    one_crane_in = models.PositiveSmallIntegerField(default=1, db_default=1)

    def __str__(self) -> str:
        return say(wording.precursor_sentence(self))

    def get_absolute_url(self) -> str:
        return reverse("reliability:precursor", args=[self.pk])

    @cached_property
    def first_item(self) -> FoundItem:
        return item_of(self.first, current_catalogue())

    @cached_property
    def then_item(self) -> FoundItem:
        return item_of(self.then, current_catalogue())


class Case(models.Model):
    """One occurrence of a precursor and what followed it; or, with no precursor, a repair that did not hold."""

    precursor = unenforced_key(Precursor, null=True, db_index=False)
    crane_id = models.BigIntegerField()
    first = unenforced_key(Inspection, db_index=False)
    then = unenforced_key(Inspection, null=True, db_index=False)
    is_followed = models.BooleanField()
    # The records end before its window does.
    is_cut_short = models.BooleanField(db_default=False)

    # Given by `naming.with_texts`.
    crane: Any
    first_text: str
    then_text: str

    class Meta:
        # Ids rise with the date.
        indexes = [models.Index(fields=["precursor", "is_followed", "id"])]

    def __str__(self) -> str:
        return str(self.first)

    @property
    def days_between(self) -> int | None:
        return (self.then.date - self.first.date).days if self.then and self.then.date and self.first.date else None


class WatchQuerySet(models.QuerySet["Watch"]):
    def open(self) -> "WatchQuerySet":
        return self.filter(until__gte=timezone.localdate())

    def described(self) -> "WatchQuerySet":
        return self.prefetch_related("precursor__first", "precursor__then")


class Watch(models.Model):
    """A crane in service that was still inside a precursor's window on the day of the latest record."""

    precursor = unenforced_key(Precursor)
    crane_id = models.BigIntegerField(db_index=True)
    first = unenforced_key(Inspection, db_index=False)
    since = models.DateField()
    until = models.DateField(db_index=True)

    objects = WatchQuerySet.as_manager()
    # Given by `fleet.labels.with_cranes`.
    crane: Any

    def __str__(self) -> str:
        return self.sentence

    def get_absolute_url(self) -> str:
        return reverse("reliability:precursor", args=[self.precursor_id])

    @property
    def sentence(self) -> str:
        return say(wording.watch_sentence(self.precursor, self.since, self.until))

    @property
    def is_open(self) -> bool:
        return self.until >= timezone.localdate()
