"""The pairs of codes that are offered for merging, which can always be derived again."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspections.models import Equipment
from qizhongjixie.database.bulk import unenforced_key


class Likeness(models.TextChoices):
    """Which field of one crane matches the code of another, the strongest evidence first."""

    CODE = "equipment_code", _("equipment code")
    REGISTRATION = "registration_code", _("registration code")
    CERTIFICATE = "certificate_no", _("certificate number")
    NAME = "crane_name", _("everyday name")
    INTERNAL = "internal_no", _("internal number")


class Offer(models.TextChoices):
    CERTAIN = "certain", _("Exact matches")
    DOUBTFUL = "doubtful", _("To check one by one")
    DECLINED = "declined", _("Not the same")


class LookAlike(models.Model):
    """Two codes that look like one crane. Its id is the same at every refresh, so that an open page stays good."""

    id = models.BigIntegerField(primary_key=True)
    alias = unenforced_key(Equipment)
    into = unenforced_key(Equipment)
    # That of `alias`, to sort by.
    code = models.CharField(max_length=410)
    # One crane's code is `written`. It resembles `matched`, which is the other crane's field named by `likeness`.
    written = models.CharField(max_length=200)
    likeness = models.CharField(max_length=20, choices=Likeness.choices)
    matched = models.CharField(max_length=200)
    is_exact = models.BooleanField()
    offer = models.CharField(max_length=10, choices=Offer.choices)

    class Meta:
        indexes = [models.Index(fields=["offer", "code", "id"])]

    def __str__(self) -> str:
        return f"{self.written} ~ {self.matched}"
