"""Returned sheets, and what each row of them says."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from mining.letters.models.letters import Line


class Answer(models.TextChoices):
    PUT_RIGHT = "put_right"
    # A signed and dated yes, with something beside it that the site cannot account for.
    HELD = "held"
    NOT_PUT_RIGHT = "not_put_right"
    BLANK = "blank"
    UNCLEAR = "unclear"


class Reply(models.Model):
    """The files that were chosen together."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    checksum = models.CharField(max_length=64, db_index=True)
    is_read = models.BooleanField(default=False)
    # A stored `Message` for each file, or file in a zip, that gave no rows.
    problems = models.JSONField(default=list)
    job = models.ForeignKey("jobs.Job", null=True, on_delete=models.SET_NULL, related_name="+")

    def __str__(self) -> str:
        return gettext("Reply %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("letters:reply", args=[self.pk])


class ReplyFile(models.Model):
    reply = models.ForeignKey(Reply, on_delete=models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    file = models.FileField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("letters:reply_file", args=[self.pk])


class ReplyRow(models.Model):
    """What the row itself says. Whether that closes its defect depends on the records, and is never stored."""

    file = models.ForeignKey(ReplyFile, on_delete=models.CASCADE, related_name="rows")
    # The file's name; in a zip, with the path inside it.
    source = models.CharField(max_length=255)
    number = models.PositiveIntegerField()
    line = models.ForeignKey(Line, null=True, on_delete=models.PROTECT, related_name="+")

    # As typed.
    reference = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=200, blank=True)
    date = models.CharField(max_length=200, blank=True)
    work = models.CharField(max_length=1000, blank=True)
    person = models.CharField(max_length=150, blank=True)

    answer = models.CharField(max_length=15, choices=Answer.choices)
    closed_on = models.DateField(null=True)
    # A stored `Message`, unless the answer is that it was put right.
    reason = models.JSONField(null=True)

    def __str__(self) -> str:
        return gettext("%(file)s, row %(number)s") % {"file": self.source, "number": self.number}
