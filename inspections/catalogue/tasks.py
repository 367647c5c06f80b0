from django.urls import reverse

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
