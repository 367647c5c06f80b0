"""Importing a stored draft, or a command's files. Both are read, prepared and stored by the same steps."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.core.files.base import File
from django.db import transaction

from inspections.catalogue.phrases import Wordings
from inspections.groups.headings import as_stored
from inspections.models import Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.tabular.questions import Obstacles
from inspections.uploads import memory
from inspections.uploads.drafts import discard, draft_of, keep
from inspections.uploads.preview.building import preview_draft, store_preview
from inspections.uploads.preview.summary import summary_of
from inspections.uploads.reading import ReadFile, read_upload
from inspections.uploads.storing.findings import read_ahead
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.plan import Plan
from inspections.uploads.storing.questions import NewQuestion
from inspections.uploads.storing.rows import import_records
from inspections.uploads.storing.written import Written
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import read_file
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.progress import SILENT, Postponed, Progress
from qizhongjixie.messages import Message, Refusal

STORING = Message("Storing the records")

# Words the first obstacle for one interface.
Explain = Callable[[Obstacles], Message]


class Prepared(NamedTuple):
    """The work done before taking the lock. It leaves out the file's cells, which take much memory."""

    preview: Preview
    keyed: Keyed
    plan: Plan
    wordings: Wordings


class ReadyFile(NamedTuple):
    upload: Upload
    file: File
    prepared: Prepared


def import_draft(
    upload: Upload, user: User | None, progress: Progress, explain: Explain = Obstacles.for_a_page
) -> Upload:
    """Returns the upload that holds the records, which is an earlier one if the file was a repeat."""
    if upload.status != Upload.Status.DRAFT:
        return upload
    _earlier_file_is_running(upload)
    prepared = _prepare(_read_as_previewed(upload, progress.part(0, 0.3)), explain, progress.part(0.3, 0.4))
    storing = progress.part(0.4, 1, STORING)
    _wait_for_earlier_files(upload, storing)
    try:
        return _store_draft(upload, prepared, user, storing)
    except NewQuestion as doubt:
        preview_draft(upload, progress.part(1, 1))
        raise Refusal(explain(doubt.obstacles)) from None


@transaction.atomic
def _store_draft(upload: Upload, prepared: Prepared, user: User | None, progress: Progress) -> Upload:
    holder = _store(upload, prepared, user, progress)
    if holder.pk != upload.pk:
        discard(upload)
        # If the job is killed after this commit and run again, it must not look for the draft.
        Job.objects.filter(pk=upload.job_id or 0).update(arguments={"upload_id": holder.pk})
    return holder


def import_files(
    files: Sequence[File], answers: SheetAnswers | None = None, user: User | None = None, progress: Progress = SILENT
) -> list[Upload]:
    """Import all the files or, if any is refused, none. No draft is left, and nothing is drawn."""
    return store_files(prepare_files(files, answers, user, progress.part(0, 0.5)), user, progress.part(0.5, 1))


def prepare_files(
    files: Sequence[File], answers: SheetAnswers | None, user: User | None, progress: Progress
) -> list[ReadyFile]:
    ready, unfitting = [], []
    for number, file in enumerate(files):
        upload = draft_of(file, user)
        upload.answers = (answers or SheetAnswers()).to_json()
        share = progress.part(number / len(files), (number + 1) / len(files))
        file.seek(0)
        read = read_upload(upload, file.read(), share.part(0, 0.7), one_of_several=len(files) > 1)
        unfitting.append(read.unfitting)
        ready.append(ReadyFile(upload, file, _prepare(read, Obstacles.for_a_command, share.part(0.7, 1))))
        del read
    for answer, text in unfitting[0].items():
        if all(answer in others for others in unfitting):
            raise Refusal(text)
    return ready


def store_files(
    ready: Sequence[ReadyFile], user: User | None, progress: Progress, written: Written | None = None
) -> list[Upload]:
    holders = []
    storing = progress.part(0, 1, STORING)
    with progress.publishing():
        for number, (upload, file, prepared) in enumerate(ready):
            upload.save()
            share = storing.part(number / len(ready), (number + 1) / len(ready))
            try:
                holder = _store(upload, prepared, user, share, written)
            except NewQuestion as doubt:
                raise Refusal(doubt.obstacles.for_a_command()) from None
            if holder.pk == upload.pk:
                keep(holder, file)
            else:
                upload.delete()
            holders.append(holder)
    return holders


def _read_as_previewed(upload: Upload, progress: Progress) -> ReadFile:
    """A draft that cannot be imported as it was shown gets a new preview, which says why."""
    read = read_upload(upload, read_file(upload.file.name), progress)
    if read.keyed and upload.reading_key in {None, read.reading_key}:
        return read
    store_preview(upload, read, progress.part(1, 1))
    if read.keyed:
        raise Refusal(
            Message("%(file)s is now read differently, so nothing was imported. Check the preview.", file=upload.name)
        )
    return read


def _prepare(read: ReadFile, explain: Explain, progress: Progress) -> Prepared:
    if read.keyed is None or read.plan is None:
        raise Refusal(explain(read.preview.obstacles))
    return Prepared(read.preview, read.keyed, read.plan, read_ahead(read.plan, progress))


def _store(
    upload: Upload, prepared: Prepared, user: User | None, progress: Progress, written: Written | None = None
) -> Upload:
    upload.lists_only_defects = prepared.preview.lists_only_defects
    was_shown = upload.reading_key is not None
    holder = import_records(
        upload, prepared.keyed, user, progress, wordings=prepared.wordings, plan=prepared.plan, written=written
    )
    if holder.pk == upload.pk:
        if not was_shown:
            # Any stored drawing is from an earlier reading, which had questions.
            Understanding.objects.filter(upload=upload).delete()
        prepared.preview.kept_columns = as_stored(prepared.preview.kept_columns)
        understood = {"preview": prepared.preview.to_json(), "is_ready": True, "effects": None}
        understood["summary"] = summary_of(prepared.plan)
        Understanding.objects.update_or_create(upload=upload, defaults=understood)
        memory.remember(upload, prepared.preview)
    return holder


def _wait_for_earlier_files(upload: Upload, progress: Progress) -> None:
    """Files of a batch are read in parallel but stored in order, so the last one wins where they overlap."""
    while _earlier_file_is_running(upload):
        progress()
        time.sleep(0.02)


def _earlier_file_is_running(upload: Upload) -> bool:
    """If an earlier file is still queued, this job gives way to it, as there may be only one worker."""
    if not (upload.batch and upload.job_id):
        return False
    earlier = Upload.objects.filter(batch=upload.batch, pk__lt=upload.pk, status=Upload.Status.DRAFT)
    statuses = set(earlier.filter(job__lt=upload.job_id).values_list("job__status", flat=True))
    if Status.QUEUED in statuses:
        raise Postponed
    return Status.RUNNING in statuses
