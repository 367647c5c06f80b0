from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.items import FoundItem
from mining.associations.options import Settings
from mining.engine.trust.outcomes import Rule, Standing, Tally
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level

KEY_MARK = "|"
STANDING_NAMES = {
    Standing.TRUSTED.value: _("Trusted"),
    Standing.MIXED.value: _("Only a product of mixing"),
    Standing.REPEATS.value: _("Rests on repeat inspections"),
    Standing.ADDS_NOTHING.value: _("Adds nothing to a shorter rule"),
    Standing.CHANCE.value: _("Could be chance"),
}


def joined_keys(keys: Iterable[str]) -> str:
    """Keys as "|cab|track|", in which a database can find any one of them."""
    return "".join(KEY_MARK + key for key in keys) + KEY_MARK


def split_keys(joined: str) -> list[str]:
    return [key for key in joined.split(KEY_MARK) if key]


class SiteThresholds(models.Model):
    """The one row with the thresholds that the site mines with."""

    min_support = models.FloatField(default=0.05)
    min_confidence = models.FloatField(default=0.6)

    def __str__(self) -> str:
        return f"{self.min_support}, {self.min_confidence}"


class AssociationRun(models.Model):
    """One mining of a dataset. Its rules never change."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="association_runs")
    # Of the dataset and the settings, so that identical work is reused.
    fingerprint = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(default=timezone.now, db_index=True)

    level = models.CharField(max_length=10, choices=Level.choices)
    # Not in JSON, where MySQL would alter their last digit.
    min_support = models.FloatField()
    min_confidence = models.FloatField()
    # The other fields of `Settings`.
    limits = models.JSONField()

    itemsets = models.PositiveIntegerField()
    rule_count = models.PositiveIntegerField()
    # Rules by standing.
    standings = models.JSONField()
    # The items of the rules and of the heat map, each as a `FoundItem`. A `Rule` numbers them in this order.
    found_items = models.JSONField()
    evidence = models.FileField()

    def __str__(self) -> str:
        return gettext("Run %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("associations:detail", args=[self.pk])

    @classmethod
    def latest(cls) -> "AssociationRun | None":
        """The run that was last asked for."""
        newest = cls.objects.order_by("-used_at", "-pk").values_list("pk", flat=True).first()
        return cls.objects.select_related("dataset").filter(pk=newest).first() if newest else None

    @property
    def settings(self) -> Settings:
        return Settings.checked(self.level, self.min_support, self.min_confidence, **self.limits)

    @cached_property
    def items(self) -> dict[str, FoundItem]:
        return {fields[0]: FoundItem(*fields) for fields in self.found_items}


@receiver(post_delete, sender=AssociationRun)
def _delete_evidence(instance: AssociationRun, **_: Any) -> None:
    # A signal, as runs also go when their dataset does.
    transaction.on_commit(lambda: instance.evidence.delete(save=False))


class Mark(models.Model):
    """A manager's word on a rule. It belongs to the rule's items, so it carries over to every later run."""

    class Status(models.TextChoices):
        CONFIRMED = "confirmed", _("Confirmed")
        OBVIOUS = "obvious", _("Obvious")
        DISMISSED = "dismissed", _("Dismissed")

    rule_key = models.BigIntegerField(unique=True)
    status = models.CharField(max_length=10, choices=Status.choices)
    note = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    marked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_status_display()


class RuleQuerySet(models.QuerySet["AssociationRule"]):
    def marked(self, status: str) -> "RuleQuerySet":
        return self.filter(key__in=Mark.objects.filter(status=status).values("rule_key"))

    def undismissed(self) -> "RuleQuerySet":
        return self.exclude(key__in=Mark.objects.filter(status=Mark.Status.DISMISSED).values("rule_key"))


class AssociationRule(models.Model):
    """A rule with one consequent. The first counts and measures are over all inspections, as the thresholds are."""

    run = models.ForeignKey(AssociationRun, on_delete=models.CASCADE, related_name="rules", db_index=False)
    # From 1, the most telling first.
    number = models.PositiveIntegerField()
    # The same in every run that has this rule.
    key = models.BigIntegerField(db_index=True)
    antecedents = models.TextField()
    consequent = models.CharField(max_length=80)
    length = models.PositiveSmallIntegerField()

    count = models.PositiveIntegerField()
    antecedent_count = models.PositiveIntegerField()
    consequent_count = models.PositiveIntegerField()
    support = models.FloatField()
    confidence = models.FloatField()
    lift = models.FloatField()

    # Over the inspections in which all of the rule's items applied and were tested.
    tested = models.PositiveIntegerField()
    tested_antecedent = models.PositiveIntegerField()
    tested_consequent = models.PositiveIntegerField()
    tested_confidence = models.FloatField()
    tested_lift = models.FloatField()

    standing = models.CharField(max_length=12, choices=STANDING_NAMES)
    p_value = models.FloatField()
    # The antecedent of the shorter rule that this one adds nothing to.
    shorter = models.TextField()
    # A `Within`, or empty where the rule was not tested so.
    within_type = models.CharField(max_length=10)
    within_owner = models.CharField(max_length=10)

    objects = RuleQuerySet.as_manager()

    class Meta:
        db_table = "gz_data"
        ordering = ["run_id", "number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="rule_number_in_run")]

    def __str__(self) -> str:
        return f"{' + '.join(item.name for item in self.antecedent_items)} → {self.consequent_item.name}"

    def get_absolute_url(self) -> str:
        return reverse("associations:rule", args=[self.run_id, self.number])

    @property
    def antecedent_items(self) -> list[FoundItem]:
        return [self.run.items[key] for key in split_keys(self.antecedents)]

    @property
    def consequent_item(self) -> FoundItem:
        return self.run.items[self.consequent]

    @property
    def numbered(self) -> Rule:
        keys = list(self.run.items)
        return Rule(tuple(map(keys.index, split_keys(self.antecedents))), keys.index(self.consequent))

    @property
    def tally(self) -> Tally:
        return Tally(self.count, self.tested_antecedent, self.tested_consequent, self.tested)

    @property
    def overall(self) -> Tally:
        return Tally(self.count, self.antecedent_count, self.consequent_count, self.run.dataset.inspections)


class Comparison(models.Model):
    """The rules of two periods, owners or makers of a run's dataset, mined with the run's settings."""

    class By(models.TextChoices):
        PERIOD = "period", _("Periods")
        OWNER = "owner", _("Owners")
        MAKER = "maker", _("Makers")
        TYPE = "equipment_type", _("Crane types")

    run = models.ForeignKey(AssociationRun, on_delete=models.CASCADE, related_name="comparisons")
    fingerprint = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=20, choices=By.choices)
    # A period is its first and last day. Any other side is a name, and an empty second one is all the others.
    first = models.JSONField()
    second = models.JSONField()
    first_inspections = models.PositiveIntegerField()
    second_inspections = models.PositiveIntegerField()
    # For each rule: its items as `FoundItem`s with the consequent last, and the rest of a `Difference`.
    differences = models.JSONField()

    def __str__(self) -> str:
        return gettext("%(second)s compared with %(first)s") % {"first": self.first_name, "second": self.second_name}

    def get_absolute_url(self) -> str:
        return reverse("associations:comparison", args=[self.run_id, self.pk])

    @property
    def first_name(self) -> str:
        return self._name(self.first)

    @property
    def second_name(self) -> str:
        return self._name(self.second)

    def _name(self, side: Any) -> str:
        if self.by == self.By.PERIOD:
            return gettext("%(first)s to %(last)s") % {"first": side[0], "last": side[1]}
        return side or gettext("All the others")
