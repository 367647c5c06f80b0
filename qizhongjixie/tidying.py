"""Deleting what nothing needs any more. Workers do it by themselves a few times a day."""

from datetime import timedelta
from typing import NamedTuple

from django.apps import apps
from django.contrib.sessions.models import Session
from django.utils import timezone

from qizhongjixie.accounts.models import Submission
from qizhongjixie.files.storage import named_files, site_storage
from qizhongjixie.jobs.models import Job

KEEP_JOBS = timedelta(days=90)
# As long as a session lasts, since a form can be sent again within one.
KEEP_SUBMISSIONS = timedelta(days=14)
# A file is written before the row that names it commits.
KEEP_UNNAMED_FILES = timedelta(days=1)


class Tidied(NamedTuple):
    files: int
    jobs: int
    sessions: int


def tidy() -> Tidied:
    now = timezone.now()
    Submission.objects.filter(at__lt=now - KEEP_SUBMISSIONS).delete()
    return Tidied(
        files=_delete_unnamed_files(),
        jobs=Job.objects.filter(finished_at__lt=now - KEEP_JOBS).delete()[1].get(Job._meta.label, 0),
        sessions=Session.objects.filter(expire_date__lt=now).delete()[0],
    )


def _delete_unnamed_files() -> int:
    """Deletes files that no row names. A job that was killed or rolled back can leave them."""
    storage, named = site_storage(), named_files(apps.get_models())
    # A database that names no file at all may have been lost, and then the originals are all that is left.
    unnamed = storage.written_before(timezone.now() - KEEP_UNNAMED_FILES) - named if named else set()
    for name in unnamed:
        storage.delete(name)
    return len(unnamed)
