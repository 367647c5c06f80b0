from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.review.answer_keys import Keys


class Phrase(models.Model):
    """A distinct finding as typed, and where it belongs. Findings point here, so one change places them all."""

    key = models.BigIntegerField(unique=True)
    text = models.TextField(blank=True)
    note = models.TextField(blank=True)
    clause = models.CharField(max_length=200, blank=True)
    # The attribute that the sheet's own column or section names.
    section = models.CharField(max_length=20, blank=True)
    # The sheet gives this item a result of its own, rather than describing it in words.
    stated = models.BooleanField()
    # As `Keys` has them.
    statement = models.BigIntegerField(default=0, db_index=True)
    wording = models.BigIntegerField(default=0, db_index=True)
    subject = models.BigIntegerField(default=0, db_index=True)

    attribute = models.CharField(max_length=20, blank=True)
    item = models.CharField(max_length=64, blank=True)
    is_defect = models.BooleanField()
    rectified = models.BooleanField()
    # It says that its item, or with no attribute the crane, was not inspected.
    not_inspected = models.BooleanField(default=False, db_default=False)
    # A `Doubt`: why it waits in the review queue. Blank if it does not.
    doubt = models.CharField(max_length=20, blank=True, default="", db_default="")

    def __str__(self) -> str:
        return self.text or self.clause or self.note

    def get_absolute_url(self) -> str:
        return reverse("catalogue:phrase", args=[self.pk])

    @property
    def keys(self) -> Keys:
        return Keys(self.statement, self.wording, self.subject)

    @property
    def reading(self) -> dict[str, str | bool]:
        """The fields that a review answer can change."""
        names = ("attribute", "item", "is_defect", "rectified", "not_inspected")
        return {name: getattr(self, name) for name in names} | {"is_waiting": bool(self.doubt)}

    @property
    def audit_key(self) -> str:
        return f"wording:{self.wording}"


class Outcome(models.TextChoices):
    OPEN = "open", _("Open defect")
    PUT_RIGHT = "put_right", _("Put right")
    NO_DEFECT = "no_defect", _("No defect")
    NOT_INSPECTED = "not_inspected", _("Not inspected")


class Settlement(models.Model):
    """A review answer: the item or outcome of matching phrases, past and future. It overrides the matcher."""

    # The phrases' `wording`; or, with an outcome, their `statement`.
    wording = models.BigIntegerField(unique=True)
    example = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="+")
    # A defect with neither an attribute nor an item is kept under its own name.
    attribute = models.CharField(max_length=20, blank=True)
    item = models.CharField(max_length=64, blank=True)
    is_defect = models.BooleanField()
    outcome = models.CharField(max_length=20, blank=True, choices=Outcome.choices)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.example)


class ItemEdit(models.Model):
    """The fields in which an item differs from the shipped one, so that the others follow new releases."""

    key = models.CharField(max_length=64, unique=True)
    changes = models.JSONField()

    def __str__(self) -> str:
        return self.key


class VerdictEdit(models.Model):
    """What a wording of a verdict means at this site. A blank `verdict` keeps it under its own name."""

    key = models.BigIntegerField(unique=True)
    text = models.CharField(max_length=200)
    verdict = models.CharField(max_length=10, blank=True)

    def __str__(self) -> str:
        return self.text


class PendingEdit(models.Model):
    """Marks that the catalogue has been edited, until the stored records have been matched again."""

    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"since {self.created_at}"


class Release(models.Model):
    """A release of the catalogue and matcher that was used to match some of the stored records."""

    fingerprint = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.fingerprint
