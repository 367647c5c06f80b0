"""What every worker does beside its work: release jobs whose worker fell silent, and send the waiting ones."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.queueing import send
from qizhongjixie.messages import Message

logger = logging.getLogger(__name__)

WORKER_DIED = Message("The worker stopped while running it, which can mean that the server ran out of memory.")


class Sweeper:
    def __init__(self, queues: list[str]) -> None:
        self.queues = queues
        self.sent_at: dict[tuple[int, int], float] = {}

    def sweep(self) -> None:
        lease = settings.JOB_LEASE_SECONDS
        Job.objects.filter(heartbeat_at__lt=Now() - timedelta(seconds=lease)).release(WORKER_DIED)

        now, sent_at = time.monotonic(), {}
        for job in Job.objects.filter(status=Status.QUEUED, queue__in=self.queues).order_by("pk"):
            key = (job.pk, job.attempts)
            # Redis may have restarted empty since the last message, so a job that still waits is sent again.
            if key in self.sent_at and now - self.sent_at[key] < lease / 2:
                sent_at[key] = self.sent_at[key]
            elif send(job):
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


@worker_ready.connect
def start_sweeping(sender: Any, **_: Any) -> None:
    sweeper = Sweeper(list(sender.app.amqp.queues.consume_from))
    threading.Thread(target=sweeper.sweep_for_ever, name="sweeper", daemon=True).start()
