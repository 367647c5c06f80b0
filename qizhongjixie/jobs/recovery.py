"""Background threads of every worker: they requeue the jobs of unresponsive workers, and send waiting jobs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any

from celery.signals import worker_init, worker_ready
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now
from django.utils import timezone

from qizhongjixie.database.preparing import prepare_database
from qizhongjixie.jobs.evicting import evict
from qizhongjixie.jobs.models import WORKER_DIED, Job, JobQuerySet, Queue, Status
from qizhongjixie.jobs.queueing import ROUTINES, send
from qizhongjixie.jobs.slots import release_jobs_of_dead_neighbours, take_slot
from qizhongjixie.tidying import tidy

logger = logging.getLogger(__name__)

ROUTINE_SECONDS = 1
FIRST_TIDY_SECONDS = 600
TIDY_SECONDS = 6 * 3600


class Sweeper:
    """Releases silent jobs and sends waiting ones. It does nothing else, so it never waits for a silent job's locks."""

    def __init__(self, queues: list[str]) -> None:
        self.queues, self.sender = queues, Sender()

    def sweep(self) -> None:
        release_jobs_of_dead_neighbours()
        expiry = Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
        silent = Job.objects.filter(status=Status.RUNNING, heartbeat_at__lt=expiry)
        # All are evicted first, as one may have locked another's row.
        for job in silent:
            evict(job)
        for job in silent:
            silent.filter(pk=job.pk).release(WORKER_DIED)
        self.sender.send(_waiting(self.queues).hurried())


class Housekeeper:
    """Runs the routines and tidies. Both write, and so may wait behind a job."""

    def __init__(self, queues: list[str]) -> None:
        self.queues, self.sender = queues, Sender()
        self.tidy_at = time.monotonic() + FIRST_TIDY_SECONDS

    def sweep(self) -> None:
        for look in ROUTINES:
            look()
        # Send these only right after the routines, which may postpone an unhurried job.
        self.sender.send(job for job in _waiting(self.queues) if job.is_unhurried and _is_due(job))
        if time.monotonic() > self.tidy_at:
            self.tidy_at = time.monotonic() + TIDY_SECONDS
            tidy()


class Sender:
    """Redis may restart empty, so a job that still waits is sent again after half a lease."""

    def __init__(self) -> None:
        self.sent_at: dict[tuple[int, datetime | None], float] = {}

    def send(self, jobs: Iterable[Job]) -> None:
        now, sent_at = time.monotonic(), {}
        for job in jobs:
            key = (job.pk, job.heartbeat_at)
            if key in self.sent_at and now - self.sent_at[key] < settings.JOB_LEASE_SECONDS / 2:
                sent_at[key] = self.sent_at[key]
            elif send(job):
                sent_at[key] = now
        self.sent_at = sent_at


def _waiting(queues: list[str]) -> JobQuerySet:
    return Job.objects.filter(status=Status.QUEUED, queue__in=queues).order_by("pk")


def _is_due(job: Job) -> bool:
    others = Job.objects.hurried().unfinished().filter(queue=Queue.LONG)
    return bool(job.not_before and job.not_before <= timezone.now()) and not others.exists()


@worker_init.connect
def set_up_worker(**_: Any) -> None:
    """Sets a worker up. It is not in our command, so that `celery -A qizhongjixie worker` runs it too."""
    prepare_database()
    take_slot()


@worker_ready.connect
def start_sweeping(sender: Any, **_: Any) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    pause = min(5, settings.JOB_LEASE_SECONDS / 4) if settings.REDIS_URL else 0.1
    threading.Thread(target=_repeat, args=(Sweeper(queues).sweep, pause), name="sweeper", daemon=True).start()
    if Queue.LONG in queues:
        keep_house = (Housekeeper(queues).sweep, max(pause, ROUTINE_SECONDS))
        threading.Thread(target=_repeat, args=keep_house, name="housekeeper", daemon=True).start()


def _repeat(sweep: Callable[[], None], pause: float) -> None:
    while True:
        try:
            sweep()
        except Exception as error:
            logger.warning("Could not look for waiting jobs: %s", error)
            connection.close()
            time.sleep(1)
        time.sleep(pause)
