from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.groups.names import INSPECTOR, grouping_label
from inspections.items import FoundItem
from mining.associations.models.rules import rule_name
from mining.associations.models.runs import AssociationRun
from mining.engine.trust.outcomes import Change, Tally
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability

# A prefix for a kept grouping's name, so that it cannot clash with "period" or "year".
KEPT = "kept:"
CHANGE_NAMES = {
    Change.NEW: _("New"),
    Change.STRONGER: _("Stronger"),
    Change.WEAKER: _("Weaker"),
    Change.GONE: _("Gone"),
    Change.UNCLEAR: _("No clear change"),
    Change.UNTESTED: _("Not tested on one side"),
}


class ComparedRule(NamedTuple):
    """`tallies` and `trusted` have a value for the first side and for the second."""

    key: int
    items: list[FoundItem]
    change: Change
    tallies: list[Tally]
    trusted: list[bool]

    @property
    def name(self) -> str:
        return rule_name(self.items)

    @property
    def change_name(self) -> Any:
        return CHANGE_NAMES[self.change]

    @property
    def sides(self) -> list[tuple[Tally, bool]]:
        return list(zip(self.tallies, self.trusted, strict=True))


class ComparisonQuerySet(models.QuerySet["Comparison"]):
    def visible_to(self, user: User) -> "ComparisonQuerySet":
        return self.all() if user.can(Ability.OVERSEE) else self.exclude(by=KEPT + INSPECTOR)


class Comparison(models.Model):
    """The rules of two periods or groups of a run's dataset, mined with the run's settings."""

    class By(models.TextChoices):
        PERIOD = "period", _("Periods")
        OWNER = "owner", _("Owners")
        MAKER = "maker", _("Makers")
        TYPE = "equipment_type", _("Crane types")

    run = models.ForeignKey(AssociationRun, on_delete=models.CASCADE, related_name="comparisons")
    fingerprint = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # One of `By`, or a kept grouping after `KEPT`.
    by = models.CharField(max_length=130)
    # The two sides: a period is [first day, last day], and anything else a name. An empty `first` means all others.
    first = models.JSONField()
    second = models.JSONField()
    first_inspections = models.PositiveIntegerField()
    second_inspections = models.PositiveIntegerField()
    # For each rule: its key, its `FoundItem`s with the consequent last, and the rest of a `Difference`.
    differences = models.JSONField()

    objects = ComparisonQuerySet.as_manager()

    def __str__(self) -> str:
        return gettext("%(second)s compared with %(first)s") % {"first": self.first_name, "second": self.second_name}

    def get_absolute_url(self) -> str:
        return reverse("associations:comparison", args=[self.run_id, self.pk])

    @classmethod
    def label_of(cls, by: str) -> str:
        return grouping_label(by.removeprefix(KEPT)) if by.startswith(KEPT) else str(cls.By(by).label)

    @property
    def by_name(self) -> str:
        return self.label_of(self.by)

    @property
    def grouping(self) -> str:
        """Empty for periods."""
        return "" if self.by == self.By.PERIOD else self.by.removeprefix(KEPT)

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
                [FoundItem(*item) for item in each["items"]],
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
