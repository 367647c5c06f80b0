"""What decides which version of a record is in use: repeats, aliases, cancellations and withdrawals."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from inspections.models.records import Inspection, Sourced, id_list_field
from inspections.models.uploads import Upload


class Repeat(Sourced):
    """A row that duplicates a stored inspection. It keeps the inspection in use if the first upload is withdrawn."""

    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="repeats")
    # It repeats an earlier row of its own upload.
    is_duplicate = models.BooleanField()
    stated_ids = id_list_field()

    def __str__(self) -> str:
        return f"row {self.row}"


class Alias(models.Model):
    """While `upload` is in use, a row whose own identity is `key` is a version of the inspection `identity`.

    So an inspection keeps its identity, and the decisions about it, when a file corrects its crane or date.
    """

    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="+")
    key = models.BigIntegerField(db_index=True)
    identity = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.key} is {self.identity}"


class Cancellation(Sourced):
    """A row marked as cancelled. It takes its inspection out of use, until a later upload has that inspection."""

    identity = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"row {self.row}"


class Withdrawal(models.Model):
    """A person's withdrawal of one inspection. It holds for the versions that were uploaded before `sequence`."""

    inspection = models.OneToOneField(Inspection, on_delete=models.PROTECT, related_name="+")
    sequence = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.inspection)
