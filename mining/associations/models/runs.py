"""The site's thresholds, and runs."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from inspections.items import FoundItem
from mining.associations.options import Settings, Thresholds
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit


class SiteThresholds(models.Model):
    """The one row with the thresholds that the site mines with."""

    min_support = models.FloatField(default=0.05)
    min_confidence = models.FloatField(default=0.6)
    saved_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.min_support}, {self.min_confidence}"


class RunQuerySet(models.QuerySet["AssociationRun"]):
    def studies(self) -> "RunQuerySet":
        """The runs that people asked for, without the automatic ones of the whole fleet."""
        return self.exclude(dataset__automatic=True, user=None)

    def visible_to(self, user: User) -> "RunQuerySet":
        return self.filter(dataset__in=Dataset.objects.visible_to(user))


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

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return gettext("Run %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("associations:detail", args=[self.pk])

    @classmethod
    def latest(cls) -> "AssociationRun | None":
        """The run that was last asked for, or else the whole fleet's own."""
        studies, every = cls.objects.studies(), cls.objects.all()
        newest = (
            (studies if studies.exists() else every).order_by("-used_at", "-pk").values_list("pk", flat=True).first()
        )
        return cls.objects.select_related("dataset").filter(pk=newest).first() if newest else None

    @property
    def settings(self) -> Settings:
        return Settings.checked(self.level, self.min_support, self.min_confidence, **self.limits)

    @property
    def is_automatic(self) -> bool:
        return self.dataset.automatic and not self.user_id

    @property
    def thresholds_for_latest(self) -> Thresholds:
        """The thresholds for a rerun: this run's, unless the site's were saved after it was mined."""
        newer = SiteThresholds.objects.filter(saved_at__gt=self.created_at).values_list(*Thresholds._fields).first()
        return Thresholds(*newer) if newer else self.settings.thresholds

    @property
    def has_chosen_items(self) -> bool:
        return bool(self.limits["antecedents"] or self.limits["consequents"])

    @cached_property
    def items(self) -> dict[str, FoundItem]:
        return {fields[0]: FoundItem(*fields) for fields in self.found_items}


@receiver(post_delete, sender=AssociationRun)
def _delete_evidence(instance: AssociationRun, **_: Any) -> None:
    # A signal, as runs also go when their dataset does.
    delete_on_commit([str(instance.evidence)] if instance.evidence else [])
