"""Keeping an uploaded file, before anything is read from it."""

import hashlib

from django.core.files.base import File

from inspections.models import Upload
from qizhongjixie.accounts.models import User
from qizhongjixie.storage import save_file, storable_name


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
