"""Removing the fleet's earlier datasets, runs and trees, so that the tables do not grow with each upload."""

from django.db import transaction

from mining.analysis.models import AnalysisState, changing_analysis
from mining.associations.models import AssociationRun
from mining.preprocessing.models import Dataset
from mining.preprocessing.removal import discard_dataset, jobs_at_work_on
from mining.trees.models import TreeRun
from qizhongjixie.jobs.models import Job

REMEMBERED_ADDRESSES = 300


def remove_superseded() -> None:
    for pk in Dataset.objects.filter(automatic=True).values_list("pk", flat=True):
        with transaction.atomic():
            # Storing a run or tree needs this lock too, so none appears between the look and the removal.
            dataset = Dataset.objects.select_for_update().filter(pk=pk).first()
            if dataset and not jobs_at_work_on(dataset) and (addresses := _clear(dataset, AnalysisState.now())):
                with changing_analysis() as state:
                    state.replaced = [*state.replaced, *addresses][-REMEMBERED_ADDRESSES:]


def _clear(dataset: Dataset, state: AnalysisState) -> list[str]:
    """Returns the addresses of what was removed."""
    newer = Dataset.objects.filter(automatic=True, records_version__gt=dataset.records_version)
    is_newest = dataset.records_version >= state.records_version and not newer.exists()
    # The newest, if it is not published yet, belongs to an update that is under way.
    if is_newest and dataset.pk != state.dataset_id:
        return []
    runs = dataset.association_runs.filter(user=None, comparisons=None).exclude(pk=state.rules_id or 0)
    trees = dataset.tree_runs.of_inspections().filter(user=None).exclude(pk=state.tree_id or 0)
    removed = []
    parts: list[AssociationRun | TreeRun] = [*runs, *trees]
    for part in parts:
        if not _was_asked_for(part):
            removed.append(part.get_absolute_url())
            part.delete()
    if dataset.pk != state.dataset_id and not dataset.has_runs:
        removed.append(dataset.get_absolute_url())
        discard_dataset(dataset)
    return removed


def _was_asked_for(part: AssociationRun | TreeRun) -> bool:
    """Whether a user asked for these same settings, and so was given this run or tree, which must then be kept."""
    return Job.objects.filter(result_url=part.get_absolute_url()).exclude(user=None).exists()
