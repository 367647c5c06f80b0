"""Keeping an uploaded file until it is imported or discarded."""

import hashlib

from django.core.files.base import File
from django.db import transaction

from inspections.models import Upload
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit, save_file, storable_name
from qizhongjixie.messages import Message, Refusal


def draft_of(content: File, user: User | None) -> Upload:
    """An upload of `content`, not saved yet."""
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    name = storable_name(content.name or "")
    return Upload(name=name, size=content.size, checksum=checksum.hexdigest(), user=user)


def keep(upload: Upload, content: File) -> Upload:
    upload.file = save_file("uploads", content)
    upload.save()
    return upload


@transaction.atomic
def discard(upload: Upload) -> None:
    """Delete a draft and its file. What has been imported can only be withdrawn."""
    lock_draft(upload).delete()
    delete_on_commit([str(upload.file)])


def lock_draft(upload: Upload) -> Upload:
    stored = Upload.objects.select_for_update().filter(pk=upload.pk, status=Upload.Status.DRAFT).first()
    if stored is None:
        raise Refusal(Message("%(file)s has been imported or discarded already.", file=upload.name))
    return stored
