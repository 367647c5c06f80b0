from typing import Any

from mining.preprocessing.models import Dataset
from mining.trees import service
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message


def start_training(dataset: Dataset, user: User | None, *, level: str, algorithm: str, refresh: bool = False) -> Job:
    """With `refresh`, the present records are first preprocessed with the dataset's settings."""
    title = Message("Train a decision tree on dataset %(number)s", number=dataset.pk)
    if refresh:
        title = Message("Train a decision tree again on the present records")
    return train_tree.enqueue(user, title, dataset_id=dataset.pk, level=level, algorithm=algorithm, refresh=refresh)


@JobTask
def train_tree(progress: Progress, user: User | None, *, dataset_id: int, refresh: bool, **options: Any) -> str:
    dataset = Dataset.objects.get(pk=dataset_id)
    if not refresh:
        return _train(dataset, user, progress, options)
    from mining.preprocessing.latest import latest_dataset

    with latest_dataset(dataset, user, progress.part(0, 0.5)) as latest:
        return _train(latest, user, progress.part(0.5, 1), options)


def _train(dataset: Dataset, user: User | None, progress: Progress, options: dict[str, Any]) -> str:
    def offer(fold: int) -> Job:
        title = Message("Test a decision tree on part %(part)s of the cranes", part=fold + 1)
        return evaluate_fold.enqueue(user, title, dataset_id=dataset.pk, fold=fold, **options)

    return service.train(dataset, user=user, progress=progress, offer=offer, **options).get_absolute_url()


@JobTask
def evaluate_fold(progress: Progress, user: User | None, *, dataset_id: int, **options: Any) -> str:
    dataset = Dataset.objects.get(pk=dataset_id)
    service.help_to_train(dataset, progress=progress, **options)
    return dataset.get_absolute_url()
