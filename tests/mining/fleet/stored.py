"""Registers, breakdowns and measurements put straight into the table, so that no test here depends on the reader."""

from datetime import date, datetime

from django.utils import timezone

from inspections.keys import key_of
from inspections.models import Equipment, Inspection, Upload, changing_records
from inspections.search.models import records_written
from inspections.tabular.text import spaceless


def store(kind, rows, uploaded=None):
    """One upload. A row is a dict of `Inspection` fields with an `equipment_code`, or a crane's code alone."""
    at = timezone.make_aware(datetime.fromisoformat(f"{uploaded}T12:00")) if uploaded else timezone.now()
    with changing_records() as state:
        upload = Upload.objects.create(
            name=f"{kind}.csv", checksum=kind, status=Upload.Status.IMPORTED, sequence=state.version, created_at=at
        )
        for number, row in enumerate(rows, start=2):
            fields = {"equipment_code": row} if isinstance(row, str) else dict(row)
            code, key = fields["equipment_code"], key_of(kind, str(upload.pk), str(number))
            crane = Equipment.objects.get_or_create(
                key=key_of("equipment_code", spaceless(code)), defaults={"code": code}
            )
            fields |= {"identity": key, "content": key, "results": "T" * 10, "record_kind": kind}
            records_written([Inspection.objects.create(upload=upload, row=number, equipment=crane[0], **fields).pk])
        state.inspections += len(rows)
    return upload


def entry(code, name="", **fields):
    """A register's row."""
    return {"equipment_code": code, "crane_name": name} | fields


def scrapped(code, name="", **fields):
    return entry(code, name, use_status="报废", is_out_of_use=True, **fields)


def breakdown(code, day, **fields):
    return {"equipment_code": code, "date": date.fromisoformat(day)} | fields
