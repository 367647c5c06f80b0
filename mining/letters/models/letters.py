"""Letters as they were sent. They keep a copy of their text, so that later records never change them."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.models import Inspection
from mining.fleet.rates.scope import Scope

SHOWN = ("open", "major", "overdue")


class Batch(models.Model):
    # Of the form that made it, so that a second click makes no second batch.
    token = models.UUIDField(unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # The batch's filters: `parameters` from `Scope.parameters`, and `show`, one of `SHOWN`.
    parameters = models.JSONField(default=dict)
    show = models.CharField(max_length=10)

    issuer = models.CharField(_("Issued by"), max_length=200)
    contact = models.CharField(_("Where to send the reply"), max_length=300, blank=True)
    prefix = models.CharField(_("Start of the letters' numbers"), max_length=20, blank=True)
    issued_on = models.DateField(_("Date of the letters"))
    reply_by = models.DateField(_("Reply by"), null=True, blank=True)
    language = models.CharField(max_length=10)
    format = models.CharField(max_length=4)

    letter_count = models.PositiveIntegerField()
    defect_count = models.PositiveIntegerField()
    # How many of those defects have no owner. They get a list of their own, which is not counted as a letter.
    without_owner = models.PositiveIntegerField()
    # Both are empty until the job has drawn them.
    archive = models.FileField(blank=True)
    printable = models.FileField(blank=True)
    job = models.ForeignKey("jobs.Job", null=True, on_delete=models.SET_NULL, related_name="+")

    def __str__(self) -> str:
        return gettext("Batch %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("letters:batch", args=[self.pk])

    @property
    def scope(self) -> Scope:
        return Scope.from_parameters(self.parameters)

    @property
    def listing_name(self) -> str:
        # Every command loads the models, and the listings would bring Celery.
        from mining.fleet.lists.queries import DEFECT_LISTINGS

        return str(DEFECT_LISTINGS[self.show].title)


class Letter(models.Model):
    """With no `owner`, it is the list of the defects whose owner the records do not name."""

    batch = models.ForeignKey(Batch, on_delete=models.CASCADE, related_name="letters")
    number = models.CharField(max_length=50)
    owner = models.CharField(max_length=200, blank=True)
    defect_count = models.PositiveIntegerField()
    hazard_count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.owner or gettext("No owner on record")

    def get_absolute_url(self) -> str:
        return reverse("letters:letter", args=[self.pk])


class Line(models.Model):
    """One defect of a letter. Lines are stored in the letter's order."""

    letter = models.ForeignKey(Letter, on_delete=models.CASCADE, related_name="lines")
    reference = models.CharField(max_length=30, unique=True)
    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="+")
    phrase = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="+")
    crane_code = models.CharField(max_length=410, blank=True)
    crane_name = models.CharField(max_length=410, blank=True)
    crane_has_failed = models.BooleanField()
    report_no = models.CharField(max_length=200, blank=True)
    found_on = models.DateField(null=True)
    wording = models.TextField()
    clause = models.CharField(max_length=200, blank=True)
    deadline = models.DateField(null=True)
    is_major = models.BooleanField()

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("fleet:defect", args=[self.inspection_id, self.phrase_id])
