"""The whole fleet's own analysis, for pages and documents."""

from dataclasses import dataclass
from functools import cached_property

from mining.analysis.basis import Basis
from mining.analysis.models import AnalysisState
from mining.analysis.tasks import job_for
from mining.associations.models import AssociationRun
from mining.preprocessing.models import Dataset
from mining.trees.models import TreeRun
from qizhongjixie.jobs.models import Job
from qizhongjixie.messages import Message


@dataclass(frozen=True)
class FleetAnalysis:
    """`job` is the update that it waits for, or that failed. Until that ends, the tree may be of an older dataset."""

    state: AnalysisState
    is_current: bool
    job: Job | None = None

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


def current_analysis(*, retry: bool = False) -> FleetAnalysis:
    """An update that failed or was cancelled is asked for again only by `retry`, or by the next change."""
    basis, state = Basis.now(), AnalysisState.now()
    if basis.is_met_by(state):
        return FleetAnalysis(state, is_current=True)
    if job := job_for(basis, retry=retry):
        return FleetAnalysis(state, is_current=False, job=job)
    return FleetAnalysis(AnalysisState.now(), is_current=True)
