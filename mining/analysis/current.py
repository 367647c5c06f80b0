"""The automatic analysis of the whole fleet, for pages and documents."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from mining.analysis.basis import Basis
from mining.analysis.delay import put_off_until
from mining.analysis.models import AnalysisState
from mining.analysis.tasks import job_for, update_analysis
from mining.associations.models import AssociationRun
from mining.preprocessing.models import Dataset
from mining.trees.models import TreeRun
from qizhongjixie.database.lock_waits import Busy, waiting_briefly
from qizhongjixie.jobs.models import Job
from qizhongjixie.messages import Message


@dataclass(frozen=True)
class FleetAnalysis:
    """`job` is the pending or failed update. Until it ends, the tree may come from an older dataset.

    After small changes of a large site there is no job yet, but there will be one by `due_at`.
    """

    state: AnalysisState
    is_current: bool
    job: Job | None = None
    due_at: datetime | None = None

    @cached_property
    def dataset(self) -> Dataset | None:
        return Dataset.objects.filter(pk=self.state.dataset_id or 0).first()

    @cached_property
    def rules(self) -> AssociationRun | None:
        return AssociationRun.objects.filter(pk=self.state.rules_id or 0).first()

    @cached_property
    def tree(self) -> TreeRun | None:
        return TreeRun.objects.of_inspections().filter(pk=self.state.tree_id or 0).first()

    @property
    def refusals(self) -> dict[str, Message]:
        """Why there are no "signals", "dataset", "rules" or "tree"."""
        return {part: Message.from_json(reason) for part, reason in self.state.refusals.items()}


def current_analysis(*, retry: bool = False, hurry: bool = False) -> FleetAnalysis:
    """An update that failed or was cancelled is asked for again only by `retry`, or by the next change.

    Both `retry` and `hurry` ask now for one that would be put off.
    """
    basis, state = Basis.now(), AnalysisState.now()
    if basis.is_met_by(state):
        return FleetAnalysis(state, is_current=True)
    if not (retry or hurry or update_analysis.unfinished().exists()) and (due_at := put_off_until(basis, state)):
        return FleetAnalysis(state, is_current=False, due_at=due_at)
    try:
        with waiting_briefly():
            job = job_for(basis, retry=retry)
    except Busy:
        if retry:
            raise
        # A worker asks for it once the lock is free.
        return FleetAnalysis(state, is_current=False, due_at=timezone.now())
    return FleetAnalysis(state, is_current=False, job=job) if job else FleetAnalysis(AnalysisState.now(), True)
