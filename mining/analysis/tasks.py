"""The one job that updates the fleet's analysis, and when it is asked for."""

from datetime import datetime, timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from mining.analysis.basis import Basis
from mining.analysis.delay import put_off_until
from mining.analysis.models import AnalysisState, changing_analysis
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job, JobQuerySet, Status
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask, routine
from qizhongjixie.messages import Message

# If the records keep changing, analyse them anyway after this many delays.
MOST_DELAYS = 60


@JobTask
def update_analysis(progress: Progress, user: User | None, *, basis: str) -> str:
    """`basis` only records which change asked for the job: the work reads the latest."""
    from mining.analysis.updating import analyse_fleet

    analyse_fleet(progress)
    return reverse("fleet:dashboard")


@routine
def keep_current() -> None:
    """Queue an update if one is due. Workers poll this, so no change is missed, whatever made it."""
    basis, state = Basis.now(), AnalysisState.now()
    if basis.is_met_by(state) or put_off_until(basis, state):
        return
    job = job_for(basis)
    if job and job.status == Status.QUEUED and job.arguments["basis"] != basis.key:
        waiting = _jobs().filter(pk=job.pk, status=Status.QUEUED)
        waiting.update(arguments={"basis": basis.key}, not_before=_start(basis, job.created_at))


def job_for(basis: Basis, *, retry: bool = False) -> Job | None:
    """The pending or failed update for this basis, queued if need be. None if the analysis is now current."""
    if job := _standing_job(basis, retry):
        return job
    # Under the lock, so that workers and pages which ask at the same moment share one job.
    with changing_analysis() as state:
        basis = Basis.now()
        if basis.is_met_by(state):
            return None
        return _standing_job(basis, retry) or _new_job(basis)


def _jobs() -> JobQuerySet:
    return Job.objects.filter(task=update_analysis.name)


def _standing_job(basis: Basis, retry: bool) -> Job | None:
    job = _jobs().order_by("pk").last()
    if job is None or not job.is_finished:
        return job
    gave_up = job.status != Status.DONE and job.arguments["basis"] == basis.key
    return job if gave_up and not retry else None


def _new_job(basis: Basis) -> Job:
    # The Jobs page keeps only this update and the one before, which someone may still be watching.
    earlier = list(_jobs().order_by("pk").values_list("pk", flat=True))
    _jobs().filter(pk__in=earlier[:-1]).delete()
    title = Message("Update the whole fleet's analysis")
    return update_analysis.enqueue(None, title, not_before=_start(basis, timezone.now()), basis=basis.key)


def _start(basis: Basis, asked_at: datetime) -> datetime:
    """When the job may start. Each change delays it, so that a burst of uploads is analysed once."""
    delay = timedelta(seconds=settings.ANALYSIS_DELAY_SECONDS)
    return min(basis.records.changed_at + delay, asked_at + MOST_DELAYS * delay)
