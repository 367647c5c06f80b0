"""Working out an upload's preview in a job, and storing it for the page and the API."""

from typing import Any

from inspections.models import Drawing, Understanding, Upload
from inspections.uploads.earlier_answers import carried_answers
from inspections.uploads.preview import drawings
from inspections.uploads.preview.changes import changes_in, commonest_findings
from inspections.uploads.preview.drawings import TOP, Position
from inspections.uploads.preview.effects import effects_of
from inspections.uploads.preview.summary import summary_of
from inspections.uploads.reading import ReadFile, read_upload
from qizhongjixie.files.storage import read_file
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal


def preview_new_draft(upload: Upload, progress: Progress) -> None:
    if carried := carried_answers(upload).to_json():
        with progress.publishing():
            if _is_unchanged(upload):
                upload.answers = carried
                upload.save(update_fields=["answers"])
    preview_draft(upload, progress)


def preview_draft(upload: Upload, progress: Progress, at: Position = TOP) -> None:
    read = read_upload(upload, read_file(upload.file.name), progress.part(0, 0.7))
    store_preview(upload, read, progress.part(0.7, 1), at)


def store_preview(upload: Upload, read: ReadFile, progress: Progress, at: Position = TOP) -> None:
    tabs, drawn = drawings.draw_file(read.drawn, at)
    understood: dict[str, Any] = {"preview": read.preview.to_json(), "is_ready": read.preview.ready, "tabs": tabs}
    understood |= {"changes": [], "findings": [], "summary": {}, "effects": None}
    counts: dict[str, Any] = {"new": 0, "same": 0, "changed": 0, "duplicates": 0, "kinds": {}}
    if plan := read.plan:
        comparing = progress.part(0, 1, Message("Comparing with the stored records"))
        counts = plan.counts | {"kinds": plan.kinds_among(~plan.duplicate)}
        understood["summary"] = summary_of(plan)
        understood |= {"changes": changes_in(plan), "findings": commonest_findings(plan.keyed.records)}
        twin = upload.imported_twin()
        if twin is None or twin.reading_key != read.reading_key:
            understood["effects"] = effects_of(plan, comparing)
    with progress.publishing():
        if _is_unchanged(upload) and upload.status == Upload.Status.DRAFT:
            Upload.objects.filter(pk=upload.pk).update(reading_key=read.reading_key, **counts)
            understanding = Understanding.objects.update_or_create(upload=upload, defaults=understood)[0]
            _replace_drawings(understanding, drawn)


def draw_more(upload: Upload, at: Position, progress: Progress) -> None:
    """Draw rows that the preview does not hold. They must be read just as they were then."""
    read = read_upload(upload, read_file(upload.file.name), progress)
    if read.reading_key != upload.reading_key:
        if upload.status == Upload.Status.DRAFT:
            raise Refusal(Message("%(file)s would now be read differently. Have it read again.", file=upload.name))
        raise Refusal(
            Message("%(file)s would now be read differently than it was imported. Open the original.", file=upload.name)
        )
    tabs, drawn = drawings.draw_file(read.drawn, at)
    with progress.publishing():
        if _is_unchanged(upload) and (understanding := Understanding.objects.filter(upload=upload).first()):
            understanding.tabs = tabs
            understanding.save(update_fields=["tabs"])
            _replace_drawings(understanding, drawn)


def _is_unchanged(upload: Upload) -> bool:
    """Locks the upload and checks that its answers are the same. Newer answers have their own preview job."""
    stored = Upload.objects.select_for_update().get(pk=upload.pk)
    return (stored.status, stored.answers) == (upload.status, upload.answers)


def _replace_drawings(understanding: Understanding, drawn: list[Drawing]) -> None:
    understanding.drawings.all().delete()
    for drawing in drawn:
        drawing.understanding = understanding
        drawing.save()
