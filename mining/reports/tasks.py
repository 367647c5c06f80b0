from django.urls import reverse

from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask


@JobTask
def refresh(progress: Progress, user: User | None, *, version: int) -> str:
    """`version` only records which change asked for the job: the work reads the latest records."""
    from mining.reports.refresh import refresh_fleet

    refresh_fleet(progress)
    return reverse("reports:dashboard")
