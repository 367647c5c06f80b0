from django.db import transaction

from mining.preprocessing import models
from mining.preprocessing.models import ROW_MODELS, Dataset, LooseRows
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit
from qizhongjixie.jobs.models import Job
from qizhongjixie.messages import Message


@transaction.atomic
def delete_dataset(dataset: Dataset, user: User | None) -> None:
    """Delete a dataset with its runs, and stop the jobs that work on it. The records stay, so it can be made again."""
    # A job that is storing a run holds this lock, and its run then goes with the others.
    if not Dataset.objects.select_for_update().filter(pk=dataset.pk).exists():
        return
    for job in jobs_at_work_on(dataset):
        job.abandon()
    audit.record(
        user, "dataset.delete", Message("Deleted dataset %(number)s", number=dataset.pk), before=dataset.options
    )
    discard_dataset(dataset)


def discard_dataset(dataset: Dataset) -> None:
    """Call it in a transaction. A large dataset's rows are left for a worker to remove."""
    if dataset.inspections > models.STRETCH_ROWS:
        LooseRows.objects.create(pk=dataset.pk)
    else:
        for model in ROW_MODELS:
            model.objects.filter(dataset=dataset).delete()
    delete_on_commit([str(dataset.arrays)])
    dataset.delete()


def jobs_at_work_on(dataset: Dataset) -> list[Job]:
    """The unfinished jobs on this dataset or on its association runs."""
    runs = set(dataset.association_runs.values_list("pk", flat=True))
    return [
        job
        for job in Job.objects.unfinished()
        if dataset.pk in (job.arguments.get("dataset"), job.arguments.get("dataset_id"))
        or job.arguments.get("run") in runs
    ]
