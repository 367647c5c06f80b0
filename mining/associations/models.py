from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.items import FoundItem
from mining.associations.options import Settings
from mining.engine.trust.outcomes import Change, Rule, Standing, Tally, Within
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from qizhongjixie.storage import delete_on_commit

KEY_MARK = "|"
STANDING_NAMES = {
    Standing.TRUSTED.value: _("Trusted"),
    Standing.MIXED.value: _("Only a product of mixing"),
    Standing.REPEATS.value: _("Rests on repeat inspections"),
    Standing.SLIGHT.value: _("Only a slight link"),
    Standing.ADDS_NOTHING.value: _("Adds nothing to a shorter rule"),
    Standing.CHANCE.value: _("Could be chance"),
}
WITHIN_NAMES = {
    Within.HOLDS.value: _("Holds"),
    Within.UNCLEAR.value: _("Too few to tell"),
    Within.VANISHES.value: _("Vanishes"),
}
CHANGE_NAMES = {
    Change.NEW: _("New"),
    Change.STRONGER: _("Stronger"),
    Change.WEAKER: _("Weaker"),
    Change.GONE: _("Gone"),
    Change.UNCLEAR: _("No clear change"),
    Change.UNTESTED: _("Not tested on one side"),
}


def joined_keys(keys: Iterable[str]) -> str:
    """Keys as "|cab|track|", in which a database can find any one of them."""
    return "".join(KEY_MARK + key for key in keys) + KEY_MARK


def split_keys(joined: str) -> list[str]:
    return [key for key in joined.split(KEY_MARK) if key]


def rule_name(items: Sequence[FoundItem]) -> str:
    """Of a rule's items, with the consequent last."""
    return f"{_together(items[:-1])} → {items[-1].name}"


def _together(items: Sequence[FoundItem]) -> str:
    return " + ".join(item.name for item in items)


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

    @property
    def has_chosen_records(self) -> bool:
        return bool(self.dataset.settings.uploads) or self.dataset.settings.filters_inspections

    @property
    def has_chosen_items(self) -> bool:
        return bool(self.limits["antecedents"] or self.limits["consequents"])

    @property
    def is_partial(self) -> bool:
        """Whether its rules speak for less than the whole fleet and all its defects."""
        return self.has_chosen_items or not self.dataset.is_of_all_records

    @cached_property
    def items(self) -> dict[str, FoundItem]:
        return {fields[0]: FoundItem(*fields) for fields in self.found_items}


@receiver(post_delete, sender=AssociationRun)
def _delete_evidence(instance: AssociationRun, **_: Any) -> None:
    # A signal, as runs also go when their dataset does.
    delete_on_commit([str(instance.evidence)] if instance.evidence else [])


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


def _is_marked(status: str) -> models.Q:
    return models.Q(key__in=Mark.objects.filter(status=status).values("rule_key"))


class RuleQuerySet(models.QuerySet["AssociationRule"]):
    def marked(self, status: str) -> "RuleQuerySet":
        return self.filter(_is_marked(status))

    def undismissed(self) -> "RuleQuerySet":
        return self.exclude(_is_marked(Mark.Status.DISMISSED))

    def obvious_last(self) -> "RuleQuerySet":
        return self.order_by(models.Case(models.When(_is_marked(Mark.Status.OBVIOUS), then=1), default=0), "number")


class AssociationRule(models.Model):
    """A rule with one consequent. The first counts and measures are over all inspections, as the thresholds are."""

    run = models.ForeignKey(AssociationRun, on_delete=models.CASCADE, related_name="rules", db_index=False)
    # From 1, the most telling first.
    number = models.PositiveIntegerField()
    # The same in every run that has this rule.
    key = models.BigIntegerField()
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
    # The antecedent of the shorter rule that this one adds little or nothing to.
    shorter = models.TextField()
    # Empty where the rule failed an earlier test, or the records name no type or owner.
    within_type = models.CharField(max_length=10, choices=WITHIN_NAMES, blank=True)
    within_owner = models.CharField(max_length=10, choices=WITHIN_NAMES, blank=True)

    objects = RuleQuerySet.as_manager()

    class Meta:
        db_table = "gz_data"
        ordering = ["run_id", "number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="rule_number_in_run")]

    def __str__(self) -> str:
        return rule_name([*self.antecedent_items, self.consequent_item])

    def get_absolute_url(self) -> str:
        return reverse("associations:rule", args=[self.run_id, self.number])

    @property
    def antecedent_items(self) -> list[FoundItem]:
        return [self.run.items[key] for key in split_keys(self.antecedents)]

    @property
    def antecedent_name(self) -> str:
        return _together(self.antecedent_items)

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
    def omitted(self) -> int:
        """The inspections in which one of its items did not apply or was not tested."""
        return self.run.dataset.inspections - self.tested

    @property
    def overall(self) -> Tally:
        return Tally(self.count, self.antecedent_count, self.consequent_count, self.run.dataset.inspections)


class ComparedRule(NamedTuple):
    """`tallies` and `trusted` have a value for the first side and for the second."""

    key: int
    name: str
    change: Change
    tallies: list[Tally]
    trusted: list[bool]

    @property
    def change_name(self) -> Any:
        return CHANGE_NAMES[self.change]

    @property
    def sides(self) -> list[tuple[Tally, bool]]:
        return list(zip(self.tallies, self.trusted, strict=True))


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
    # A period is its first and last day. Any other side is a name, and an empty first one is all the others.
    first = models.JSONField()
    second = models.JSONField()
    first_inspections = models.PositiveIntegerField()
    second_inspections = models.PositiveIntegerField()
    # For each rule: its key, its `FoundItem`s with the consequent last, and the rest of a `Difference`.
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

    def rows(self) -> list[ComparedRule]:
        return [
            ComparedRule(
                each["key"],
                rule_name([FoundItem(*item) for item in each["items"]]),
                Change(each["change"]),
                [Tally(*counts) for counts in each["tallies"]],
                each["trusted"],
            )
            for each in self.differences
        ]

    def _name(self, side: Any) -> str:
        if self.by == self.By.PERIOD:
            return gettext("%(first)s to %(last)s") % {"first": side[0], "last": side[1]}
        return side or gettext("All the others")
