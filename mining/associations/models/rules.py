"""Rules, and managers' marks on them."""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.items import FoundItem
from mining.associations.models.runs import AssociationRun
from mining.engine.trust.outcomes import Rule, Standing, Tally, Within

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


def joined_keys(keys: Iterable[str]) -> str:
    """Keys as "|cab|track|", in which a database can find any one of them."""
    return "".join(KEY_MARK + key for key in keys) + KEY_MARK


def split_keys(joined: str) -> list[str]:
    return [key for key in joined.split(KEY_MARK) if key]


def rule_name(items: Sequence[FoundItem]) -> str:
    """A name such as "Rails + Cab → Hook". The consequent is the last item."""
    return f"{_together(items[:-1])} → {items[-1].name}"


def _together(items: Sequence[FoundItem]) -> str:
    return " + ".join(item.name for item in items)


class Mark(models.Model):
    """A manager's judgement of a rule. It is keyed by the rule's items, so it carries over to later runs."""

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
    # The same for "age", "year" and each kept grouping, by its name.
    within_groups = models.JSONField(default=dict)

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
