"""The actions on an upload, called by both the pages and the API. Each starts a job to do the work."""

from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile, File
from django.db import transaction

from inspections.models import Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.tabular.limits import MEGABYTE, check_file_size
from inspections.uploads import memory
from inspections.uploads.drafts import draft_of, keep, lock_draft
from inspections.uploads.preview.drawings import Position
from inspections.uploads.tasks import (
    draw_upload,
    import_at_once,
    import_upload,
    preview_new_upload,
    preview_upload,
    set_upload_in_use,
)
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import read_file
from qizhongjixie.jobs.models import Job, Queue
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message, Refusal

LARGEST_SHORT_JOB = 2 * MEGABYTE


def receive(file: File, user: User, batch: UUID | None = None, answers: SheetAnswers | None = None) -> Upload:
    """Returns a new draft, or the upload in use with the same bytes if there is one and no answers are given."""
    check_file_size(file.name or "", file.size)
    upload = draft_of(file, user)
    if not answers and (twin := upload.imported_twin()):
        return twin
    upload.batch, upload.answers = batch, (answers or SheetAnswers()).to_json()
    return keep(upload, file)


@transaction.atomic
def start_rereading(upload: Upload, user: User, batch: UUID | None = None) -> Job:
    """Read a file in use again as a draft, with its answers. Importing that draft replaces the upload."""
    if upload.status != Upload.Status.IMPORTED or not upload.file:
        raise Refusal(Message("Only a file that is in use can be read again."))
    content = ContentFile(read_file(upload.file.name), name=upload.name)
    draft = draft_of(content, upload.user)
    draft.batch, draft.answers = batch, upload.answers
    return start_preview(keep(draft, content), user)


@transaction.atomic
def start_first_preview(upload: Upload, user: User) -> Job:
    """A corrected copy of a file starts with the answers that were given about its rows and cells."""
    return _start_on_draft(preview_new_upload, upload, user, Message("Read %(file)s", file=upload.name))


@transaction.atomic
def start_preview(upload: Upload, user: User, answers: SheetAnswers | None = None, at: Position | None = None) -> Job:
    """Read a draft, with these answers in place of its earlier ones. The job leads back to the rows `at`."""
    lock_draft(upload)
    if answers is not None:
        Upload.objects.filter(pk=upload.pk).update(answers=answers.to_json())
    Upload.objects.filter(pk=upload.pk).update(reading_key=None)
    Understanding.objects.filter(upload=upload).delete()
    title = Message("Read %(file)s", file=upload.name)
    return _start_on_draft(preview_upload, upload, user, title, **(at._asdict() if at else {}))


@transaction.atomic
def forget_answers(upload: Upload, user: User) -> Job:
    """Forget the remembered answers with which a draft was read, and read it again."""
    lock_draft(upload)
    if understood := Understanding.objects.filter(upload=upload).first():
        memory.used_in(upload, Preview.from_json(understood.preview)).delete()
    return start_preview(upload, user)


def start_drawing(upload: Upload, user: User, at: Position) -> Job:
    title = Message("Read %(file)s", file=upload.name)
    return draw_upload.enqueue(user, title, queue=_queue(upload), upload_id=upload.pk, **at._asdict())


@transaction.atomic
def start_import(upload: Upload, user: User) -> Job:
    running = lock_draft(upload).job
    if running and running.task == import_upload.name and not running.is_finished:
        return running
    return _start_on_draft(import_upload, upload, user, Message("Import %(file)s", file=upload.name))


@transaction.atomic
def start_import_at_once(upload: Upload, user: User) -> Job:
    """Imports without a preview. If the file is in use already, the job's result is that upload."""
    return _start_on_draft(import_at_once, upload, user, Message("Import %(file)s", file=upload.name))


def start_withdrawal(upload: Upload, user: User) -> Job:
    title = Message("Withdraw %(file)s", file=upload.name)
    return set_upload_in_use.enqueue(user, title, queue=Queue.SHORT, upload_id=upload.pk, in_use=False)


def start_restoral(upload: Upload, user: User) -> Job:
    title = Message("Restore %(file)s", file=upload.name)
    return set_upload_in_use.enqueue(user, title, queue=Queue.SHORT, upload_id=upload.pk, in_use=True)


def is_quick(upload: Upload) -> bool:
    return upload.size <= LARGEST_SHORT_JOB


def _queue(upload: Upload) -> Queue:
    return Queue.SHORT if is_quick(upload) else Queue.LONG


def _start_on_draft(task: JobTask, upload: Upload, user: User, title: Message, **arguments: Any) -> Job:
    job = task.enqueue(user, title, queue=_queue(upload), upload_id=upload.pk, **arguments)
    Upload.objects.filter(pk=upload.pk, status=Upload.Status.DRAFT).update(job=job)
    return job
