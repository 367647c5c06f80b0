from typing import Any

from celery.signals import worker_ready
from django.urls import reverse

from inspections.catalogue.releases import records_are_outdated
from inspections.catalogue.rematching import rematch
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job, Queue
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message


@JobTask
def rematch_records(progress: Progress, user: User | None) -> str:
    rematch(user, progress)
    return reverse("catalogue:items")


def start_rematch(user: User | None) -> Job:
    return rematch_records.enqueue(user, Message("Apply the catalogue to the stored records"), queue=Queue.SHORT)


@worker_ready.connect
def catch_up(**_: Any) -> None:
    """After an upgrade, the first worker to start has the stored records read again."""
    if records_are_outdated() and not rematch_records.unfinished().exists():
        start_rematch(None)
