from inspections.models import Upload
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask


@JobTask
def preview_upload(progress: Progress, user: User | None, *, upload_id: int) -> str:
    from inspections.uploads.reading import preview_draft

    upload = Upload.objects.get(pk=upload_id)
    preview_draft(upload, progress)
    return upload.get_absolute_url()


@JobTask
def import_upload(progress: Progress, user: User | None, *, upload_id: int) -> str:
    from inspections.uploads.reading import import_draft

    return import_draft(Upload.objects.get(pk=upload_id), user, progress).get_absolute_url()


@JobTask
def set_upload_in_use(progress: Progress, user: User | None, *, upload_id: int, in_use: bool) -> str:
    from inspections.importing.versions import restore, withdraw

    upload = Upload.objects.get(pk=upload_id)
    with progress.publishing():
        (restore if in_use else withdraw)(upload, user)
    return upload.get_absolute_url()
