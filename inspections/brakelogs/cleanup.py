"""Deletes an uploaded log that was never imported."""

from django.db import transaction

from inspections.brakelogs.models import LogUpload
from qizhongjixie.files.storage import delete_on_commit


@transaction.atomic
def discard(upload: LogUpload) -> None:
    if LogUpload.objects.filter(pk=upload.pk, log=None).delete()[0]:
        delete_on_commit([str(upload.file)])
