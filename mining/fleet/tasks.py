from django.urls import reverse

from mining.fleet.lists.indexing import store_blocks
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask, routine

# The worker looks for waiting jobs in between.
INDEXING_SECONDS = 2


@JobTask
def refresh(progress: Progress, user: User | None, *, version: int) -> str:
    """`version` only records which change asked for the job: the work reads the latest records."""
    from mining.fleet.refresh.full import refresh_fleet

    refresh_fleet(progress)
    return reverse("fleet:dashboard")


@routine
def keep_indexed() -> None:
    store_blocks(INDEXING_SECONDS)
