from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from inspections.items import OWN_PREFIX, FoundItem, in_language
from inspections.language.attributes import ATTRIBUTES
from inspections.models import Inspection, RecordsState
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE, RARE_FAULT
from mining.preprocessing.options import Level, Options
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.bulk import unenforced_key
from qizhongjixie.files.exports import Dated, dated

if TYPE_CHECKING:
    from mining.preprocessing.tables import Tables

# Between the names of merged items.
MERGED_MARK = " / "
# How many of a dataset's rows are worked on, stored or removed at a time.
STRETCH_ROWS = 100_000
CACHED_ROWS = 500_000
# Well above the longest wait for a lock.
ABANDONED_AFTER = timedelta(minutes=30)


def fault_value_name(value: str | None, item_names: dict[str, str]) -> str:
    special = {
        None: gettext("Not tested"),
        NO_FAULT: gettext("No defect"),
        NOT_APPLICABLE: gettext("Not applicable"),
        RARE_FAULT: gettext("A rare fault"),
    }
    if value in special:
        return special[value]
    return gettext("Defect") if value in ATTRIBUTES else item_names[value or ""]


class DatasetQuerySet(models.QuerySet["Dataset"]):
    def visible_to(self, user: User) -> "DatasetQuerySet":
        return self.all() if user.can(Ability.OVERSEE) else self.filter(names_inspectors=False)

    def open_for(self, user: User, pk: int) -> "Dataset":
        dataset = get_object_or_404(self, pk=pk)
        dataset.check_visible_to(user)
        return dataset


class Dataset(models.Model):
    """The result of preprocessing. Its tables never change."""

    options = models.JSONField()
    # Of the options and all that was read, so that identical work is reused.
    fingerprint = models.CharField(max_length=64, unique=True)
    # The latest version of the records that is known to give this same dataset, and when it was last asked for.
    records_version = models.BigIntegerField()
    used_at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # Made for the whole fleet's own analysis, which removes it once it is superseded and no study rests on it.
    automatic = models.BooleanField(default=False, db_default=False)
    # It is of chosen inspectors only, so every figure in it is a figure by inspector.
    names_inspectors = models.BooleanField(default=False, db_default=False)
    arrays = models.FileField()

    inspections = models.PositiveIntegerField()
    classified = models.PositiveIntegerField()
    equipment = models.PositiveIntegerField()
    first_date = models.DateField(null=True)
    last_date = models.DateField(null=True)
    # Inspections by verdict, as [verdict, count] pairs: MySQL would reorder the keys of an object.
    verdicts = models.JSONField()
    # Inspections by attribute: with a defect, and in which it applied and was tested.
    defective = models.JSONField()
    tested = models.JSONField()
    # Inspections by the step that changed or removed them.
    steps = models.JSONField()
    findings = models.PositiveIntegerField()
    unplaced_findings = models.PositiveIntegerField()
    # Some inspections come from a list that omits cranes without findings, so every rate is too high.
    lists_only_defects = models.BooleanField()

    objects = DatasetQuerySet.as_manager()

    def __str__(self) -> str:
        return gettext("Dataset %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("preprocessing:detail", args=[self.pk])

    @property
    def settings(self) -> Options:
        return Options.from_json(self.options)

    @property
    def has_chosen_uploads(self) -> bool:
        """Whether a person chose its uploads. `analyze` always names its files, but has no user."""
        return bool(self.user_id and self.settings.uploads)

    @property
    def settings_for_latest(self) -> Options:
        return self.settings if self.has_chosen_uploads else replace(self.settings, uploads=[])

    @property
    def coverage(self) -> str:
        from mining.preprocessing.presenting import coverage_of

        return coverage_of(self)

    @property
    def has_runs(self) -> bool:
        return self.association_runs.exists() or self.tree_runs.exists()

    @property
    def is_out_of_date(self) -> bool:
        return self.records_version != RecordsState.now().version

    @property
    def old(self) -> Dated | None:
        """The "out of date" notice for a download of this dataset, its rules or its trees; None if it is current."""
        sentence = gettext("This is of the records as they were at %(time)s. They have changed since.")
        return dated(sentence, self.created_at) if self.is_out_of_date else None

    @property
    def natural_level(self) -> Level:
        """The default level: by item if most findings have no attribute, and otherwise by attribute."""
        return Level.ITEM if self.unplaced_findings * 2 > self.findings else Level.ATTRIBUTE

    def check_visible_to(self, user: User) -> None:
        if self.names_inspectors and not user.can(Ability.OVERSEE):
            raise PermissionDenied

    def item_url(self, item: FoundItem) -> str:
        """The item's page. Items that were merged into one have none."""
        from mining.fleet.links import item_url

        is_merged = self.settings.merged_items and item.key.startswith(OWN_PREFIX) and MERGED_MARK in item.name_en
        return "" if is_merged else item_url(item.key)

    def tables(self) -> "Tables":
        from mining.preprocessing.tables import cached_tables, load_tables

        return (cached_tables if self.inspections <= CACHED_ROWS else load_tables)(self.arrays.name)


class DatasetItem(models.Model):
    """An item that was found in a dataset, with the names that it had then."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="items")
    key = models.CharField(max_length=80)
    attribute = models.CharField(max_length=20, blank=True)
    name_en = models.TextField()
    name_zh = models.TextField()
    severity = models.PositiveSmallIntegerField()
    major_hazard = models.BooleanField()
    inspections = models.PositiveIntegerField()

    def __str__(self) -> str:
        return in_language(self)

    def found(self) -> FoundItem:
        return FoundItem(*(getattr(self, name) for name in FoundItem._fields))


class DatasetRow(models.Model):
    # No constraint: a large dataset's rows are stored before it and deleted after it. See `LooseRows`.
    dataset = unenforced_key(Dataset)
    # Inspections are never deleted, and a constraint's index would double the cost of storing a dataset.
    inspection = models.ForeignKey(
        Inspection, on_delete=models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        abstract = True


class BooleanRow(DatasetRow):
    """True where an attribute has a defect. `states` tells passed, not applicable and not tested apart."""

    documents = models.BooleanField()
    environment = models.BooleanField()
    cab = models.BooleanField()
    structure = models.BooleanField()
    track = models.BooleanField()
    components = models.BooleanField()
    electrical = models.BooleanField()
    hydraulic = models.BooleanField()
    safety_devices = models.BooleanField()
    operation_test = models.BooleanField()
    states = models.CharField(max_length=10)

    class Meta:
        db_table = "ycl_data"

    def __str__(self) -> str:
        return self.states


def _fault_value() -> "models.CharField[str | None, str | None]":
    return models.CharField(max_length=80, null=True)


class CategoricalRow(DatasetRow):
    """Each attribute's most severe fault, and the verdict."""

    documents = _fault_value()
    environment = _fault_value()
    cab = _fault_value()
    structure = _fault_value()
    track = _fault_value()
    components = _fault_value()
    electrical = _fault_value()
    hydraulic = _fault_value()
    safety_devices = _fault_value()
    operation_test = _fault_value()
    verdict = models.CharField(max_length=200, blank=True)

    class Meta:
        db_table = "ycljc_data"

    def __str__(self) -> str:
        return self.verdict


ROW_MODELS: tuple[type[BooleanRow | CategoricalRow], ...] = (BooleanRow, CategoricalRow)


class LooseRowsQuerySet(models.QuerySet["LooseRows"]):
    def abandoned(self) -> "LooseRowsQuerySet":
        return self.exclude(written_at__gt=timezone.now() - ABANDONED_AFTER)


class LooseRows(models.Model):
    """Marks rows in the two tables whose dataset does not exist: it is still being stored, or was deleted."""

    dataset_number = models.BigIntegerField(primary_key=True)
    # When rows were last added. Null once they are only to be removed.
    written_at = models.DateTimeField(null=True)

    objects = LooseRowsQuerySet.as_manager()

    def __str__(self) -> str:
        return f"of dataset {self.pk}"
