from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from mining.preprocessing.loose_rows import remove_abandoned_rows
from mining.preprocessing.models import LooseRows
from mining.preprocessing.options import Options
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask, routine
from qizhongjixie.messages import Message

TRY_AGAIN_AFTER = timedelta(hours=1)


@JobTask
def make_dataset(progress: Progress, user: User | None, *, options: dict[str, Any]) -> str:
    from mining.preprocessing.service import preprocess

    return preprocess(Options.from_json(options), user, progress).get_absolute_url()


def start_preprocessing(options: Options, user: User) -> Job:
    return make_dataset.enqueue(user, Message("Preprocess the inspections"), options=options.to_json())


@JobTask
def remove_rows(progress: Progress, user: User | None) -> str:
    remove_abandoned_rows(progress)
    return reverse("preprocessing:list")


@routine
def keep_tables_tidy() -> None:
    if not LooseRows.objects.abandoned().exists():
        return
    jobs, now = Job.objects.filter(task=remove_rows.name), timezone.now()
    gave_up = Q(status__in=[Status.FAILED, Status.CANCELLED], finished_at__gt=now - TRY_AGAIN_AFTER)
    if not jobs.filter(gave_up | Q(finished_at=None)).exists():
        # The Jobs page should list only the latest of these.
        jobs.exclude(finished_at=None).delete()
        remove_rows.enqueue(None, Message("Remove the rows of deleted or unfinished datasets"), not_before=now)
