"""Frees the locks of an unresponsive worker. MySQL would keep a frozen host's transaction open for hours."""

from contextlib import suppress

from django.db import OperationalError, connection

from qizhongjixie.database.preparing import lock_name
from qizhongjixie.jobs.models import Job


def mark_connection(job: Job) -> None:
    """Let others find this attempt's connection. A named lock, unlike a stored id, goes when the connection does."""
    if connection.vendor == "mysql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT RELEASE_ALL_LOCKS(), GET_LOCK(%s, 0)", [_mark(job)])


def evict(job: Job) -> None:
    if connection.vendor == "mysql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT IS_USED_LOCK(%s)", [_mark(job)])
            if holder := cursor.fetchone()[0]:
                # It may have just gone, or belong to another account.
                with suppress(OperationalError):
                    cursor.execute("KILL %s", [holder])


def _mark(job: Job) -> str:
    return lock_name(f"job {job.pk} {job.attempts}")
