"""The open defects, which can always be derived again."""

from collections.abc import Mapping
from enum import IntEnum

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from inspections.catalogue.models import Phrase
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES
from inspections.measurements.models import Measurement
from inspections.models import Finding, Inspection
from mining.fleet.lists.group_keys import has_keys
from mining.fleet.models.cranes import CraneState, is_past
from qizhongjixie.database.bulk import unenforced_key

# urgency = rank * RANK_STEP, plus an amount that is larger for older defects.
MAJOR_RANK, RANK_STEP = 9, 10**8
# The lists that do not depend on the day.
DEFECTS_THAT_ARE = {
    "major": models.Q(urgency__gte=MAJOR_RANK * RANK_STEP),
    "repeated": models.Q(times__gte=2),
    "ungraded": models.Q(is_graded=False),
}


class Fate(IntEnum):
    OPEN = 0
    FOUND_AGAIN = 1
    RECTIFIED = 2  # its own report says so
    CLEARED = 3  # by a later inspection
    CLOSED = 4  # by a person


class DefectQuerySet(models.QuerySet["OpenDefect"]):
    def in_group(self, group: Mapping[str, str]) -> "DefectQuerySet":
        """Defects in this group, going by their crane's groups, or by their inspection's if they have no crane."""
        if not group:
            return self.all()
        from mining.fleet.lists import search

        return search.defects_of(self, search.in_group(group), lambda: has_keys(group))

    def of_item(self, key: str | None) -> "DefectQuerySet":
        """Defects of this item or attribute. None gives all defects."""
        if key is None:
            return self.all()
        return self.filter(attribute=key) if key in ATTRIBUTES else self.filter(item_key=key)

    def major(self) -> "DefectQuerySet":
        return self.filter(DEFECTS_THAT_ARE["major"])

    def repeated(self) -> "DefectQuerySet":
        return self.filter(DEFECTS_THAT_ARE["repeated"])

    def overdue(self) -> "DefectQuerySet":
        return self.filter(deadline__lt=timezone.localdate())

    def described(self) -> "DefectQuerySet":
        # Separate queries, as a join would let the database sort the whole table instead of reading an index.
        return self.prefetch_related("crane", "inspection", "phrase")

    def with_sources(self) -> "DefectQuerySet":
        same = {name: models.OuterRef(name) for name in ("inspection", "phrase")}
        rows = (models.Subquery(model.objects.filter(**same).values("row")[:1]) for model in (Finding, Measurement))
        return self.prefetch_related("inspection__upload").annotate(row=Coalesce(*rows))


class OpenDefect(models.Model):
    """A defect that nothing has closed, of a crane in service. `inspection` is the latest that found it.

    A major hazard is also listed where only a register has its crane out of use.
    """

    crane = unenforced_key(CraneState, null=True)
    inspection = unenforced_key(Inspection, db_index=False)
    phrase = unenforced_key(Phrase, db_index=False)
    since = models.DateField(null=True)
    deadline = models.DateField(null=True, db_index=True)
    times = models.PositiveIntegerField(db_index=True)
    urgency = models.IntegerField(db_index=True)
    # It names an item of the catalogue. Nobody has said whether any other defect is a major hazard.
    is_graded = models.BooleanField()
    # Those of its `FoundItem`.
    item_key = models.CharField(max_length=64, default="")
    attribute = models.CharField(max_length=20, blank=True, default="")
    # Only for a defect that has no crane.
    group_keys = models.TextField(blank=True, default="")

    objects = DefectQuerySet.as_manager()
    # Given by `labels.with_items`.
    item: FoundItem
    # Given by `with_sources`: the finding's own row of its file.
    row: int

    class Meta:
        indexes = [models.Index(fields=[field, "urgency", "id"]) for field in ("item_key", "attribute")]

    def __str__(self) -> str:
        return str(self.phrase)

    def get_absolute_url(self) -> str:
        return reverse("fleet:defect", args=[self.inspection_id, self.phrase_id])

    @property
    def is_overdue(self) -> bool:
        return is_past(self.deadline)

    @property
    def is_major(self) -> bool:
        return self.urgency >= MAJOR_RANK * RANK_STEP

    @property
    def wording(self) -> str:
        """The inspector's own words; none for a bare cross under an attribute."""
        return f"{self.phrase.text} {self.phrase.note}".strip()
