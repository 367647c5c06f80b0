"""Signals, which can always be derived again, and campaigns, which are people's decisions."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from inspections.items import FoundItem
from inspections.keys import key_of
from inspections.tabular.text import spaceless
from mining.engine.signals.results import Cause, Coverage, TrendPoint
from mining.fleet.rates.scope import parse_group
from mining.signals import charts, wording
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability


class Direction(models.TextChoices):
    RISING = "rising", _("Rising")
    HIGH = "high", _("Higher than expected")
    FALLING = "falling", _("Falling")
    LOW = "low", _("Lower than expected")


ADVERSE = (Direction.RISING, Direction.HIGH)


def signal_id(item_key: str, group: Mapping[str, str], kind: str) -> int:
    """A signal's id: stable across refreshes so that links keep working, and small enough for JavaScript."""
    names = sorted((spaceless(name), spaceless(value)) for name, value in group.items())
    return key_of(item_key, kind, *(text for pair in names for text in pair)) % 2**53


def oversees(user: User | None) -> bool:
    """Whether the user may oversee. None stands for the command line, which may."""
    return user is None or user.can(Ability.OVERSEE)


class LastSearch(models.Model):
    """A single row: which version of the records the stored signals come from, and how much was searched."""

    version = models.BigIntegerField(default=0)
    method = models.PositiveSmallIntegerField(default=0)
    refreshed_at = models.DateTimeField(null=True)
    record_kind = models.CharField(max_length=12, blank=True)
    groupings = models.JSONField(default=list)
    counts = models.JSONField(default=dict)
    is_cut_short = models.BooleanField(default=False)
    # As `funnels.store_funnel` writes it. Text, as MySQL's JSON would change floats.
    funnel = models.TextField(blank=True, default="")

    def __str__(self) -> str:
        return f"version {self.version}"

    @classmethod
    def now(cls) -> "LastSearch":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def coverage(self) -> Coverage:
        return Coverage(**self.counts)


class SubjectQuerySet(models.QuerySet):
    def seen_by(self, user: User | None) -> Self:
        return self if oversees(user) else self.filter(names_an_inspector=False)


class Subject(models.Model):
    """An item in a group, and how its rate stood out. A campaign keeps its signal's as they were when it began."""

    # A `FoundItem`, or null for any defect.
    item_fields = models.JSONField(null=True)
    # As `groups.names.group_code` gives it. MySQL would reorder the keys of JSON.
    group_code = models.TextField(blank=True)
    names_an_inspector = models.BooleanField()
    direction = models.CharField(max_length=8, choices=Direction.choices)
    # A month, or blank for a lasting difference.
    since = models.CharField(max_length=7, blank=True)
    # Of the `inspections` that tested the item, `observed` found it.
    observed = models.PositiveIntegerField()
    expected = models.FloatField()
    inspections = models.PositiveIntegerField()
    # True if `inspections` counts only those that found something, as the files list no others.
    among_findings = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def item(self) -> FoundItem | None:
        return FoundItem(*self.item_fields) if self.item_fields else None

    @property
    def item_key(self) -> str | None:
        return self.item.key if self.item else None

    @property
    def group(self) -> dict[str, str]:
        return parse_group(self.group_code)

    @property
    def group_pairs(self) -> list[tuple[str, str]]:
        """For templates, where `group.items` would be the value of a column that is headed "items"."""
        return list(self.group.items())

    @property
    def cause(self) -> Cause:
        return Cause(self.item_key, self.group, self.since or None)

    @property
    def first_day(self) -> date | None:
        return date.fromisoformat(f"{self.since}-01") if self.since else None

    @property
    def is_adverse(self) -> bool:
        return self.direction in ADVERSE

    @property
    def is_major_hazard(self) -> bool:
        return bool(self.item and self.item.major_hazard)

    @property
    def ratio(self) -> float | None:
        return self.observed / self.expected if self.expected else None

    @property
    def title(self) -> str:
        return wording.title(self)

    @property
    def sentence(self) -> str:
        return wording.sentence(self)

    @property
    def caution(self) -> str:
        """What must be said beside the sentence of a low rate, an inspector's, or a share of findings; or nothing."""
        return " ".join(filter(None, (wording.caution(self), wording.lack_of_denominator(self))))


class Signal(Subject):
    id = models.BigIntegerField(primary_key=True)
    # From 0, the gravest.
    rank = models.PositiveIntegerField()
    cranes = models.PositiveIntegerField()
    cranes_found = models.PositiveIntegerField()
    # Its inspections that lack the type or the age, which `expected` then cannot allow for.
    unadjusted = models.PositiveIntegerField()
    # The 95% interval of `ratio`.
    low = models.FloatField()
    high = models.FloatField()
    p_value = models.FloatField()
    points = models.JSONField()
    # The codes of other groups that would explain it as well. They may name an inspector.
    alike_codes = models.JSONField()

    objects = SubjectQuerySet.as_manager()
    # Given by `listing.signals_for`.
    is_out_of_date = False
    alike: list[dict[str, str]]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("signals:detail", args=[self.pk])

    @property
    def caution(self) -> str:
        return " ".join(filter(None, (super().caution, wording.lack_of_adjustment(self))))

    @cached_property
    def trend(self) -> list[TrendPoint]:
        return [TrendPoint(*point) for point in self.points]

    @property
    def chart(self) -> dict[str, Any] | None:
        return charts.trend_chart(self.trend, self.since, is_adverse=self.is_adverse)

    @property
    def chart_id(self) -> str:
        return f"trend-{self.pk}"


class Campaign(Subject):
    """A decision to have a signal's cranes inspected. Its list is worked out from the records whenever it is shown."""

    # No foreign key, as the campaign outlasts its signal.
    signal_id = models.BigIntegerField(db_index=True)
    # An inspection from this day on takes a crane off the list. In an inspector's campaign it is instead the first day
    # of that inspector's work to go over, and null for all of it.
    counts_from = models.DateField(null=True)
    started_on = models.DateField()
    ended_on = models.DateField(null=True)
    # The id of the last record that was stored when it began. Later ones are its progress.
    last_record = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    objects = SubjectQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("signals:campaign", args=[self.pk])
