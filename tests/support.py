"""Helpers that tests of every area use. Benchmarks import it without Django set up, so models are imported late."""

import csv
import io
import os
from pathlib import Path

import pytest
from django.core.files.base import ContentFile

ROOT = Path(__file__).resolve().parent.parent
TORONTO_COLUMNS = {
    "Establishment ID": "equipment_code",
    "Establishment Type": "equipment_type",
    "Infraction Details": "finding",
}
PASSWORD = "a test password"


def unavailable(reason):
    """Skip for want of a program or of reference data, except in CI, which must have both."""
    if os.environ.get("QZJX_TEST_REQUIRE_SERVICES"):
        pytest.fail(reason)
    pytest.skip(reason)


def run_jobs(*, may_fail=False):
    """Run every waiting job here and now, as a worker would. Returns the last, but an unhurried one only if alone."""
    from qizhongjixie.celery import app
    from qizhongjixie.jobs.models import Job, Status
    from qizhongjixie.jobs.queueing import TASKS

    app.loader.import_default_modules()
    last = None
    queued = Job.objects.filter(status=Status.QUEUED).order_by("pk")
    while waiting := queued.hurried().first() or queued.first():
        TASKS[waiting.task].run(waiting.pk)
        job = Job.objects.get(pk=waiting.pk)
        assert may_fail or job.status == Status.DONE, job.error
        last = last if last and job.is_unhurried else job
    return last


def csv_bytes(rows):
    """A CSV file of dicts."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def import_rows(rows, user=None, name="inspections.csv", **answers):
    """Import dicts, or a file's bytes, as an upload."""
    from inspections.reader.answers import SheetAnswers
    from inspections.uploads.importing import import_files

    content = rows if isinstance(rows, bytes) else csv_bytes(rows)
    return import_files([ContentFile(content, name=name)], SheetAnswers(**answers), user=user)[0]


def ledger_row(number, *defective, **fields):
    """An inspection as a row of a ledger, with a 1 for each attribute named."""
    from inspections.language.attributes import ATTRIBUTES

    identity = {"report_no": f"R{number}", "equipment_code": f"C{number}", "date": "2024-03-15"}
    results = {attribute: int(attribute in defective) for attribute in ATTRIBUTES}
    return identity | results | {"verdict": "P1" if defective else "pass"} | fields
