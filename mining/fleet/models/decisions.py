"""People's decisions about cranes and defects."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.models import Equipment


class Closure(models.Model):
    """A person's confirmation that a defect was put right. It applies to every version of the inspection."""

    identity = models.BigIntegerField()
    # Not the item, which changes when the catalogue learns the wording.
    phrase = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="+")
    closed_on = models.DateField(_("put right on"))
    person = models.CharField(_("confirmed by"), max_length=150)
    note = models.CharField(_("note"), max_length=1000, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    # The inspection had no other finding of this item, so the closure can follow a correction of the wording.
    was_alone = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["identity", "phrase"], name="one_closure_a_defect")]

    def __str__(self) -> str:
        return f"{self.phrase}: {self.closed_on}"


class Merge(models.Model):
    """The direct target of a merge. If A went into B and B into C, undoing B's merge gives A back to B."""

    alias = models.OneToOneField(Equipment, on_delete=models.CASCADE, related_name="+")
    into = models.ForeignKey(Equipment, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.alias} -> {self.into}"


class Distinction(models.Model):
    """Two codes that a person has told apart. `first` has the lower id."""

    first = models.ForeignKey(Equipment, on_delete=models.CASCADE, related_name="+")
    second = models.ForeignKey(Equipment, on_delete=models.CASCADE, related_name="+")
    # False if they only undid a merge: the pair is still offered, but is left out of bulk merges.
    is_stated = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_distinction_a_pair")]

    def __str__(self) -> str:
        return f"{self.first} is not {self.second}"

    @staticmethod
    def between(one: int, other: int) -> dict[str, Any]:
        return {"first_id": min(one, other), "second_id": max(one, other)}


class TypeInterval(models.Model):
    """The site's own months between the statutory inspections of one crane type."""

    key = models.BigIntegerField(unique=True)
    equipment_type = models.CharField(max_length=200)
    months = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return self.equipment_type


class CraneInterval(models.Model):
    """One crane's own months between statutory inspections."""

    crane = models.OneToOneField(Equipment, on_delete=models.CASCADE, related_name="+")
    months = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return str(self.crane)
