"""Declares functions as background jobs (Celery tasks), and enqueues them."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError as BrokerError

from qizhongjixie.accounts.models import User
from qizhongjixie.celery import app
from qizhongjixie.jobs.models import Job, Queue, Status
from qizhongjixie.jobs.running import run
from qizhongjixie.messages import Message

logger = logging.getLogger(__name__)

TASKS: dict[str, "JobTask"] = {}
ROUTINES: list[Callable[[], None]] = []


def routine(look: Callable[[], None]) -> Callable[[], None]:
    """Registers a quick check for work that is due. Workers for long jobs run it every few seconds."""
    ROUTINES.append(look)
    return look


class JobTask:
    """Decorates `work(progress, user, **arguments)`, which returns the address of its result.

    A job can be run again after its result was stored, so the work must find that result and reuse it.
    """

    def __init__(self, work: Callable[..., str]) -> None:
        self.name = f"{work.__module__}.{work.__name__}"
        self.work = work
        TASKS[self.name] = self
        app.task(name=self.name)(self.run)

    def run(self, job_id: int) -> None:
        # A message can outlive its database, and its number then means another job.
        if Job.objects.filter(pk=job_id, task=self.name).exists():
            run(job_id, self.work)

    def enqueue(
        self,
        user: User | None,
        title: Message,
        *,
        queue: Queue = Queue.LONG,
        not_before: datetime | None = None,
        **arguments: Any,
    ) -> Job:
        """A new job, or the same work if it is still waiting: a double click starts nothing twice."""
        waiting = Job.objects.filter(task=self.name, status=Status.QUEUED, user=user)
        twin = next((job for job in waiting if job.arguments == arguments), None)
        # The update locks the identical waiting job, so that it starts only after the caller's changes commit.
        if twin and waiting.filter(pk=twin.pk).update(status=Status.QUEUED):
            return twin
        job = Job.objects.create(
            task=self.name, arguments=arguments, title=title.to_json(), queue=queue, user=user, not_before=not_before
        )
        # An embedded worker's broker is in its own memory, and it fills that from the job table.
        if settings.REDIS_URL and not job.is_unhurried:
            transaction.on_commit(lambda: send(job), robust=True)
        return job

    def unfinished(self) -> Any:
        return Job.objects.unfinished().filter(task=self.name)


def send(job: Job) -> bool:
    try:
        app.send_task(job.task, args=[job.pk], queue=job.queue)
    except BrokerError as error:
        logger.warning("Job %s will be sent when the broker is back: %s", job.pk, error)
        return False
    return True
