"""What every worker does beside its work: release jobs whose worker fell silent, and send the waiting ones."""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from celery.signals import worker_init, worker_ready
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now
from django.utils import timezone

from qizhongjixie.database import prepare_database
from qizhongjixie.jobs.evicting import evict
from qizhongjixie.jobs.models import WORKER_DIED, Job, Queue, Status
from qizhongjixie.jobs.queueing import ROUTINES, send
from qizhongjixie.jobs.slots import release_jobs_of_dead_neighbours, take_slot
from qizhongjixie.tidying import tidy

logger = logging.getLogger(__name__)

ROUTINE_SECONDS = 1
FIRST_TIDY_SECONDS = 600
TIDY_SECONDS = 6 * 3600


class Sweeper:
    def __init__(self, queues: list[str]) -> None:
        self.queues = queues
        self.sent_at: dict[tuple[int, datetime | None], float] = {}
        self.tidy_at = time.monotonic() + FIRST_TIDY_SECONDS
        self.routines_at = 0.0

    def sweep(self) -> None:
        release_jobs_of_dead_neighbours()
        self._release_silent_jobs()
        self._send_waiting_jobs()
        if Queue.LONG in self.queues and time.monotonic() > self.routines_at:
            self.routines_at = time.monotonic() + ROUTINE_SECONDS
            for look in ROUTINES:
                look()
            self._send_waiting_jobs(unhurried=True)
        if Queue.LONG in self.queues and time.monotonic() > self.tidy_at:
            self.tidy_at = time.monotonic() + TIDY_SECONDS
            tidy()

    def _release_silent_jobs(self) -> None:
        expiry = Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
        silent = Job.objects.filter(status=Status.RUNNING, heartbeat_at__lt=expiry)
        for job in silent:
            evict(job)
            silent.filter(pk=job.pk).release(WORKER_DIED)

    def _send_waiting_jobs(self, *, unhurried: bool = False) -> None:
        """An unhurried job is sent only just after the routines, which may put it off."""
        lease = settings.JOB_LEASE_SECONDS
        now, sent_at = time.monotonic(), {}
        for job in Job.objects.filter(status=Status.QUEUED, queue__in=self.queues).order_by("pk"):
            key = (job.pk, job.heartbeat_at)
            # Redis may have restarted empty since the last message, so a job that still waits is sent again.
            if key in self.sent_at and now - self.sent_at[key] < lease / 2:
                sent_at[key] = self.sent_at[key]
            elif (not job.is_unhurried or (unhurried and _is_due(job))) and send(job):
                sent_at[key] = now
        self.sent_at = sent_at

    def sweep_for_ever(self) -> None:
        while True:
            try:
                self.sweep()
            except Exception as error:
                logger.warning("Could not look for waiting jobs: %s", error)
                connection.close()
                time.sleep(1)
            time.sleep(min(5, settings.JOB_LEASE_SECONDS / 4) if settings.REDIS_URL else 0.1)


def _is_due(job: Job) -> bool:
    others = Job.objects.hurried().unfinished().filter(queue=Queue.LONG)
    return bool(job.not_before and job.not_before <= timezone.now()) and not others.exists()


@worker_init.connect
def settle_in(**_: Any) -> None:
    """Here rather than in our command, so that `celery -A qizhongjixie worker` does the same."""
    prepare_database()
    take_slot()


@worker_ready.connect
def start_sweeping(sender: Any, **_: Any) -> None:
    sweeper = Sweeper(list(sender.app.amqp.queues.consume_from))
    threading.Thread(target=sweeper.sweep_for_ever, name="sweeper", daemon=True).start()
