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
        return service.train(dataset, user=user, progress=progress, **options).get_absolute_url()
    from mining.preprocessing.latest import latest_dataset

    with latest_dataset(dataset, user, progress.part(0, 0.5)) as latest:
        return service.train(latest, user=user, progress=progress.part(0.5, 1), **options).get_absolute_url()
