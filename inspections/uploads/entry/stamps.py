"""Detects that a record was changed by someone else while its correction form was open."""

from inspections.models import Inspection, RecordsState, Upload
from inspections.uploads.entry.form import AskingForm
from qizhongjixie.accounts.stale import Shared, minute_of, row_lock
from qizhongjixie.messages import Message


def present_version(record: Inspection) -> Inspection:
    """The current version of `record`, or `record` itself if it has been withdrawn."""
    version: Inspection | None = record
    while version:
        if current := Inspection.objects.current().filter(identity=version.identity).first():
            return current
        # A correction of its number, crane or date has given it another identity.
        corrections = Upload.objects.filter(retracts=version.identity, status=Upload.Status.IMPORTED)
        version = Inspection.objects.filter(upload__in=corrections, pk__gt=version.pk).order_by("pk").last()
    return record


def shared_record(form: AskingForm, record: Inspection) -> Shared:
    def read() -> dict:
        return dict(type(form)(None, present_version(record)).initial)  # type: ignore[call-arg]

    def source() -> Message:
        upload = present_version(record).upload
        name = upload.user.both_names if upload.user else Message("Command line")
        return Message(
            "The present version is from “%(file)s”, uploaded by %(name)s, %(time)s.",
            file=upload.name,
            name=name,
            time=minute_of(upload.created_at),
        )

    return Shared(f"record:{record.pk}", read, row_lock(RecordsState), source=source)
