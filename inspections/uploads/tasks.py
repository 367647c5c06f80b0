"""The jobs that `service` starts. Each imports its work when it runs, so that pages load no numeric library."""

from inspections.models import Understanding, Upload
from inspections.tabular.questions import Obstacles
from inspections.uploads.preview.drawings import Position
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Refusal


@JobTask
def preview_upload(progress: Progress, user: User | None, *, upload_id: int, sheet: str = "", row: int = 0) -> str:
    from inspections.uploads.preview.building import preview_draft

    upload, at = Upload.objects.get(pk=upload_id), Position(sheet, row)
    preview_draft(upload, progress, at)
    return upload.get_absolute_url() + at.query


@JobTask
def preview_new_upload(progress: Progress, user: User | None, *, upload_id: int) -> str:
    from inspections.uploads.preview.building import preview_new_draft

    upload = Upload.objects.get(pk=upload_id)
    preview_new_draft(upload, progress)
    return upload.get_absolute_url()


@JobTask
def draw_upload(progress: Progress, user: User | None, *, upload_id: int, sheet: str, row: int) -> str:
    from inspections.uploads.preview.building import draw_more

    upload, at = Upload.objects.get(pk=upload_id), Position(sheet, row)
    draw_more(upload, at, progress)
    return f"{upload.get_absolute_url()}{at.query}#sheet"


@JobTask
def import_upload(progress: Progress, user: User | None, *, upload_id: int) -> str:
    from inspections.uploads.importing import import_draft

    return import_draft(Upload.objects.get(pk=upload_id), user, progress).get_absolute_url()


@JobTask
def set_upload_in_use(progress: Progress, user: User | None, *, upload_id: int, in_use: bool) -> str:
    from inspections.uploads.storing.versions import restore, withdraw

    upload = Upload.objects.get(pk=upload_id)
    with progress.publishing():
        (restore if in_use else withdraw)(upload, user)
    return upload.get_absolute_url()


@JobTask
def import_at_once(progress: Progress, user: User | None, *, upload_id: int) -> str:
    """For scripts, with no preview first. A file that is refused stays a draft, and gets its preview then."""
    from inspections.uploads.importing import import_draft
    from inspections.uploads.preview.building import preview_draft

    upload = Upload.objects.get(pk=upload_id)
    try:
        return import_draft(upload, user, progress, Obstacles.for_a_program).get_absolute_url()
    except Refusal:
        if not Understanding.objects.filter(upload=upload).exists():
            preview_draft(upload, progress)
        raise
