"""Stored files go only once the rows that named them have."""

from collections.abc import Iterable

from django.core.files.storage import default_storage
from django.db import transaction

from inspections.brakelogs.models import LogUpload


def delete_on_commit(names: Iterable[str]) -> None:
    doomed = list(names)
    transaction.on_commit(lambda: list(map(default_storage.delete, doomed)), robust=True)


@transaction.atomic
def discard(upload: LogUpload) -> None:
    """Forget a file that was never imported."""
    if LogUpload.objects.filter(pk=upload.pk, log=None).delete()[0]:
        delete_on_commit([str(upload.file)])
