import os
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from inspections.models import Upload
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.recovery import Housekeeper
from qizhongjixie.models import FilePiece
from qizhongjixie.tidying import tidy

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["FolderStorage", "DatabaseStorage"])
def stored(request, settings, tmp_path):
    """Stores a file as if some days ago."""
    settings.MEDIA_ROOT = tmp_path
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": f"qizhongjixie.files.storage.{request.param}"}}

    def store(days):
        name, then = save_file("uploads", ContentFile(b"rows")), timezone.now() - timedelta(days)
        if not FilePiece.objects.filter(name=name).update(created_at=then):
            os.utime(tmp_path / name, (then.timestamp(),) * 2)
        return name

    return store


def test_only_old_files_that_no_row_names_are_deleted(stored):
    names = named, _orphan, _being_stored = stored(2), stored(2), stored(0)
    Upload.objects.create(name="kept", file=named)
    assert tidy().files == 1
    assert [default_storage.exists(name) for name in names] == [True, False, True]


def test_tidying_leaves_alone_what_a_backup_is_reading(stored):
    name = stored(2)
    Upload.objects.create(name="kept", file=name)
    with default_storage.pinned([name]) as readers:
        tidy()
        assert b"".join(readers[name]()) == b"rows"


def test_files_outlive_a_database_that_was_lost(stored):
    name = stored(2)
    tidy()
    assert default_storage.exists(name)


def test_a_worker_deletes_old_finished_jobs_and_expired_sessions():
    now = timezone.now()
    jobs = [
        Job.objects.create(title={}, status=status, created_at=now - timedelta(200), finished_at=ended)
        for status, ended in [(Status.DONE, now - timedelta(91)), (Status.FAILED, now), (Status.RUNNING, None)]
    ]
    Upload.objects.create(name="kept", job=jobs[0])
    for key, days in [("expired", -1), ("live", 1)]:
        Session.objects.create(session_key=key, expire_date=now + timedelta(days))
    housekeeper = Housekeeper(["long"])
    housekeeper.tidy_at = 0

    housekeeper.sweep()

    assert list(Job.objects.order_by("pk")) == jobs[1:]
    assert (Session.objects.get().pk, Upload.objects.get().job) == ("live", None)
