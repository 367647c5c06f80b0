"""Uploaded files, with their previews and the answers that are remembered from them."""

from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.records.families import by_family, one_family
from qizhongjixie.accounts.roles import Ability

FIRST_READER = 1
# The first to read a breakdown's time, downtime and part, registers and measurements.
FIRST_READER_OF_DETAILS = 3
# Raise it when files would be read otherwise than before: their uploads are then offered for reading again.
READER = 4


class Upload(models.Model):
    """A file, or one inspection typed into the form, which has no file."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Not imported yet")
        IMPORTED = "imported", _("Imported")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    name = models.CharField(max_length=255)
    file = models.FileField(blank=True)
    size = models.BigIntegerField(default=0)
    checksum = models.CharField(max_length=64, blank=True, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.DRAFT)
    answers = models.JSONField(default=dict)
    # Shared by the files that were chosen together.
    batch = models.UUIDField(null=True, db_index=True)
    job = models.ForeignKey("jobs.Job", null=True, on_delete=models.SET_NULL, related_name="+")

    # The records' version at import. Of two versions of an inspection, the later upload's is current.
    sequence = models.BigIntegerField(null=True)
    # A hash of all that was read from the file, to tell a repeat from a re-reading with other answers.
    reading_key = models.BigIntegerField(null=True)
    reader = models.PositiveSmallIntegerField(default=READER, db_default=FIRST_READER)
    # The identity that a correction takes back, because it changes the report number, crane or date.
    retracts = models.BigIntegerField(null=True)
    lists_only_defects = models.BooleanField(default=False)
    new = models.PositiveIntegerField(default=0)
    same = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    # How many of the new, same and changed records are of each kind.
    kinds = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads:detail", args=[self.pk])

    @property
    def inspection_count(self) -> int:
        return self.new + self.same + self.changed

    @property
    def families(self) -> dict[str, int]:
        return by_family(self.kinds)

    @property
    def family(self) -> str:
        return one_family(self.kinds)

    @property
    def has_older_reading(self) -> bool:
        return self.status == Upload.Status.IMPORTED and bool(self.checksum) and self.reader < READER

    def shows_cells_to(self, user: Any) -> bool:
        """Only the sender and overseers may see the cells, which can hold names and phone numbers."""
        return self.user_id == user.pk or user.can(Ability.OVERSEE)

    def imported_twin(self) -> "Upload | None":
        """Another upload of the very same bytes that is in use."""
        twins = Upload.objects.filter(checksum=self.checksum, status=Upload.Status.IMPORTED).exclude(pk=self.pk)
        return twins.first() if self.checksum else None


class Understanding(models.Model):
    """The latest preview of an upload. It has its own table, as MySQL cannot sort rows that carry large JSON."""

    upload = models.OneToOneField(Upload, primary_key=True, on_delete=models.CASCADE, related_name="understanding")
    preview = models.JSONField()
    is_ready = models.BooleanField()
    # The first inspections that differ from stored ones, and the commonest findings with their places.
    changes = models.JSONField(default=list)
    findings = models.JSONField(default=list)
    # As `uploads.preview.summary.Summary`.
    summary = models.JSONField(default=dict)
    # What importing a draft will do, as `uploads.preview.effects.Effects`.
    effects = models.JSONField(null=True)
    # The sheets that have a `Drawing`, as `uploads.preview.drawings.Tab`.
    tabs = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.upload)


class Drawing(models.Model):
    """Some rows of one of the `Understanding.tabs`, each cell with what it was taken for.

    It has every filled row from `first_row` to `last_row`, or to the end if that is null. One that starts at 0 has
    the headings and the rows in question, from all over the sheet.
    """

    understanding = models.ForeignKey(Understanding, on_delete=models.CASCADE, related_name="drawings")
    tab = models.PositiveSmallIntegerField()
    first_row = models.PositiveIntegerField()
    last_row = models.PositiveIntegerField(null=True)
    sheet = models.JSONField()

    def __str__(self) -> str:
        return f"from row {self.first_row}"


class RememberedAnswers(models.Model):
    """Corrections that apply to the same person's next file with the same headings."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    signature = models.CharField(max_length=64)
    answers = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "signature"], name="one_memory_for_sender_and_layout"),)

    def __str__(self) -> str:
        return self.signature
