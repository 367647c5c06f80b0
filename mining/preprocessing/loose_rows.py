"""Removing the rows that belong to no dataset, without keeping other writers waiting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet

from mining.preprocessing import models
from mining.preprocessing.models import ROW_MODELS, LooseRows
from qizhongjixie.jobs.progress import SILENT, Progress

# A writer that waits for SQLite's lock tries again every 0.1 s.
PAUSE_SECONDS = 0.11


@contextmanager
def short_transaction() -> Iterator[None]:
    """A transaction followed by a pause, so that other writers get a turn during a long series of them."""
    with transaction.atomic():
        yield
    _let_others_write()


def _let_others_write() -> None:
    """SQLite has no queue, so without a pause a waiting writer would seldom get its turn."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)


def remove_abandoned_rows(progress: Progress = SILENT) -> None:
    for number in LooseRows.objects.abandoned().values_list("pk", flat=True):
        for done, model in enumerate(ROW_MODELS):
            for rows in _stretches(model.objects.filter(dataset=number)):
                progress(done / len(ROW_MODELS))
                with short_transaction():
                    # After this, a stalled writer that resumes can neither add to these rows nor publish them.
                    if not LooseRows.objects.abandoned().filter(pk=number).update(written_at=None):
                        return
                    rows.delete()
        LooseRows.objects.filter(pk=number).delete()


def _stretches(rows: QuerySet) -> Iterator[QuerySet]:
    """The rows in chunks, at least one. Each query starts after the last, as MySQL is slow to skip deleted rows."""
    rest = rows
    while end := rest.order_by("pk").values_list("pk", flat=True)[models.STRETCH_ROWS - 1 :].first():
        yield rest.filter(pk__lte=end)
        rest = rows.filter(pk__gt=end)
    yield rest
