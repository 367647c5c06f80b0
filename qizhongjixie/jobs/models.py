from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Message

LIVE_SECONDS = 3600
UPLOAD_TASKS = "inspections.uploads."
# An idle worker takes a job sooner than this.
PICK_UP = timedelta(seconds=1)
DELETED = Message("What this job was to work on has been deleted.")
WITHHELD = Message(
    "The cause may quote the file, so it is shown only to its sender, safety managers and administrators."
)
WORKER_DIED = Message("The worker stopped without saying why. The server's log may show the cause.")


class Queue(models.TextChoices):
    SHORT = "short"
    LONG = "long"


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(status__in=[Status.QUEUED, Status.RUNNING])

    def hurried(self) -> "JobQuerySet":
        return self.filter(not_before=None)

    def kept_waiting(self) -> "JobQuerySet":
        """The waiting jobs to which a low-priority job should give up its worker."""
        return self.hurried().filter(status=Status.QUEUED, created_at__lt=timezone.now() - PICK_UP)

    def end(self, status: Status, **fields: Any) -> int:
        return self.update(status=status, finished_at=timezone.now(), **fields)

    def hand_back(self) -> None:
        """Requeues jobs that were stopped from outside. This does not count as an attempt."""
        running = self.filter(status=Status.RUNNING)
        for pk, attempts in running.values_list("pk", "attempts"):
            job = running.filter(pk=pk, attempts=attempts)
            job.filter(cancel_requested=False).update(
                status=Status.QUEUED, attempts=attempts - 1, progress=0, stage=None
            )
            job.end(Status.CANCELLED)

    def release(self, reason: Message) -> None:
        """Let interrupted jobs run again, unless they were cancelled or have had all their attempts."""
        gave_up = Message(
            "Gave up after %(attempts)s attempts. %(reason)s", attempts=settings.JOB_MAX_ATTEMPTS, reason=reason
        )
        running = self.filter(status=Status.RUNNING)
        # Row by row, so that a search for stale jobs never waits for the lock of a healthy one.
        for pk, attempts in running.values_list("pk", "attempts"):
            job = running.filter(pk=pk, attempts=attempts)
            if attempts < settings.JOB_MAX_ATTEMPTS:
                job.filter(cancel_requested=False).update(status=Status.QUEUED, progress=0, stage=None)
            job.filter(cancel_requested=True).end(Status.CANCELLED)
            job.end(Status.FAILED, error=gave_up.to_json())


class Job(models.Model):
    task = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    title = models.JSONField()
    queue = models.CharField(max_length=8, choices=Queue.choices)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.QUEUED, db_index=True)
    # Also the fencing token: only the worker whose claim set this number may finish the job.
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    cancel_requested = models.BooleanField(default=False)
    progress = models.FloatField(default=0)
    stage = models.JSONField(null=True)
    error = models.JSONField(null=True)
    result_url = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Only a low-priority job has this. It starts after all other jobs, and gives way to any that arrives.
    not_before = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.task} #{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status not in {Status.QUEUED, Status.RUNNING}

    @property
    def result_is_deleted(self) -> bool:
        return self.status == Status.DONE and not self.result_url

    @property
    def is_unhurried(self) -> bool:
        return self.not_before is not None

    # While a job stores its result, SQLite lets nobody write to the job row. Progress and the wish to cancel
    # therefore also pass through a cache on disk, which the processes of one host share.

    @property
    def live(self) -> dict[str, Any]:
        """The latest `progress` and `stage`."""
        stored = {"progress": self.progress, "stage": self.stage}
        return caches["jobs"].get(self._key("progress"), stored) if self.status == Status.RUNNING else stored

    def error_for(self, user: Any) -> Any:
        """The error as this user may see it. An upload's error quotes its cells, which not everyone may read."""
        is_private = self.task.startswith(UPLOAD_TASKS) and self.user_id != user.pk and not user.can(Ability.OVERSEE)
        return WITHHELD.to_json() if self.error and is_private else self.error

    def share_progress(self, state: dict[str, Any]) -> None:
        caches["jobs"].set(self._key("progress"), state, LIVE_SECONDS)

    def cancel_is_shared(self) -> bool:
        return caches["jobs"].has_key(self._key("cancel"))

    def cancel(self) -> None:
        caches["jobs"].set(self._key("cancel"), True, LIVE_SECONDS)
        this = Job.objects.filter(pk=self.pk)
        this.filter(status=Status.QUEUED).end(Status.CANCELLED, cancel_requested=True)
        this.filter(status=Status.RUNNING).update(cancel_requested=True)

    def abandon(self) -> None:
        """End it at once, as what it works on is being deleted. Its worker then stores nothing."""
        Job.objects.unfinished().filter(pk=self.pk).end(Status.FAILED, error=DELETED.to_json())

    def _key(self, what: str) -> str:
        return f"{self.pk}:{self.created_at.timestamp()}:{what}"
