"""Running one job: the claim, the heartbeat and the outcome."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import Error as DatabaseError
from django.db import IntegrityError, InterfaceError, OperationalError, connection
from django.db.models import F
from django.db.models.functions import Now

from qizhongjixie.jobs.evicting import mark_connection
from qizhongjixie.jobs.models import DELETED, Job, Status
from qizhongjixie.jobs.progress import Postponed, Progress
from qizhongjixie.jobs.slots import worker_name
from qizhongjixie.messages import Message, Refusal

logger = logging.getLogger(__name__)

SHARE_SECONDS = 0.2
RETRY_SECONDS = 1


class Stopped(BaseException):
    """The job was cancelled or taken over. Not an Exception, so that no handler in the work swallows it."""


class GaveWay(BaseException):
    """A low-priority job gave up its worker to another job."""


def run(job_id: int, work: Callable[..., str]) -> None:
    job = _claim(job_id)
    if job:
        Attempt(job).carry_out(work)


def _claim(job_id: int) -> Job | None:
    waiting = Job.objects.filter(pk=job_id, status=Status.QUEUED)
    job = waiting.first()
    if job is None:
        return None
    # Heartbeats use the database's clock, which is the only one that all hosts share.
    won = waiting.filter(attempts=job.attempts).update(
        status=Status.RUNNING, attempts=F("attempts") + 1, worker=worker_name(), heartbeat_at=Now()
    )
    job.attempts += 1
    return job if won else None


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.ours = Job.objects.filter(pk=job.pk, status=Status.RUNNING, attempts=job.attempts)
        self.state: dict[str, Any] = {"progress": 0.0, "stage": None}
        self.shared_at = 0.0
        self.unwanted = threading.Event()
        self.in_the_way = threading.Event()
        self.over = threading.Event()

    def carry_out(self, work: Callable[..., str]) -> None:
        threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True).start()
        try:
            self._record(self._outcome_of(work))
        finally:
            self.over.set()

    def _outcome_of(self, work: Callable[..., str]) -> Callable[[], object]:
        """Do the work, and return the update that tells how it went."""
        progress = Progress(self._on_fraction, self._on_stage, self._confirm_ours, self._is_taken_over)
        try:
            mark_connection(self.job)
            result_url = work(progress, self.job.user, **self.job.arguments)
        except Stopped:
            return partial(self.ours.end, Status.CANCELLED)
        except (Postponed, GaveWay):
            return self.ours.hand_back
        except (OperationalError, InterfaceError) as error:
            logger.warning("Job %s lost the database: %s", self.job.pk, error)
            connection.close()
            return partial(self.ours.release, Message("The database could not be used: %(cause)s", cause=error))
        except Exception as error:
            return partial(self._fail, error)
        return partial(self.ours.end, Status.DONE, progress=1, stage=None, result_url=result_url)

    def _fail(self, error: Exception) -> None:
        # An abandoned job has its reason already, and its error is only the consequence.
        if self.ours.exists():
            self.ours.end(Status.FAILED, error=self._explain(error).to_json())

    def _is_taken_over(self) -> bool:
        return not self.ours.exists() and Job.objects.filter(pk=self.job.pk, cancel_requested=False).exists()

    def _record(self, outcome: Callable[[], object]) -> None:
        """Stores the outcome, retrying while the database is down or full: no other job could run anyway."""
        while True:
            try:
                outcome()
                return
            except (OperationalError, InterfaceError):
                connection.close()
                time.sleep(RETRY_SECONDS)

    def _explain(self, error: Exception) -> Message:
        if isinstance(error, Refusal):
            return error.message
        lost_its_parent = isinstance(error, IntegrityError) and "foreign key" in str(error).lower()
        if lost_its_parent or isinstance(error, ObjectDoesNotExist):
            return DELETED
        if isinstance(error, MemoryError):
            return Message("The server ran out of memory. Try fewer records.")
        logger.error("Job %s failed", self.job.pk, exc_info=error)
        if isinstance(error, OSError):
            return Message("The server could not read or write a file: %(cause)s", cause=error.strerror or error)
        return Message("An unexpected error (%(kind)s). The server's log has the details.", kind=type(error).__name__)

    def _on_stage(self, stage: Message) -> None:
        self.state["stage"] = stage.to_json()
        self.shared_at = 0.0

    def _on_fraction(self, fraction: float) -> None:
        self.state["progress"] = min(max(float(fraction), self.state["progress"]), 1.0)
        if time.monotonic() - self.shared_at > SHARE_SECONDS:
            self.shared_at = time.monotonic()
            self.job.share_progress(self.state)
            if self.job.cancel_is_shared():
                self.unwanted.set()
        if self.unwanted.is_set():
            raise Stopped
        if self.in_the_way.is_set():
            raise GaveWay

    def _confirm_ours(self) -> None:
        # The update locks the row until the result commits, so nobody can take the job over in between.
        if self.job.cancel_is_shared() or not self._beat():
            raise Stopped

    def _beat(self) -> bool:
        return bool(self.ours.filter(cancel_requested=False).update(heartbeat_at=Now(), **self.state))

    def _keep_beating(self) -> None:
        while not self.over.wait(settings.JOB_HEARTBEAT_SECONDS):
            try:
                if self.job.is_unhurried and Job.objects.kept_waiting().exists():
                    self.in_the_way.set()
                if not self._beat():
                    self.unwanted.set()
            except DatabaseError:
                connection.close()
        connection.close()
