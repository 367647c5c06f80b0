"""Defects that were closed in one act, which can be undone as one."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from inspections.catalogue.models import Phrase
from inspections.models import Inspection
from mining.fleet.models import Closure
from mining.letters.models.replies import Reply, ReplyRow


class Closing(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # Null if the defects were ticked on a list.
    reply = models.ForeignKey(Reply, null=True, on_delete=models.PROTECT, related_name="closings")
    defect_count = models.PositiveIntegerField()
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return gettext("Closing %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("letters:closing", args=[self.pk])


class ClosedDefect(models.Model):
    closing = models.ForeignKey(Closing, on_delete=models.CASCADE, related_name="defects")
    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="+")
    phrase = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="+")
    # Null once it is withdrawn, by itself or with the rest.
    closure = models.OneToOneField(Closure, null=True, on_delete=models.SET_NULL, related_name="origin")
    evidence = models.ForeignKey(ReplyRow, null=True, on_delete=models.PROTECT, related_name="+")
    # Its row was held, and the closing's user accepted it with a tick.
    is_accepted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.phrase)
