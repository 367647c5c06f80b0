"""Making a dataset again from the records as they are now."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from mining.preprocessing.models import Dataset
from mining.preprocessing.removal import delete_dataset, jobs_at_work_on
from mining.preprocessing.service import preprocess
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress


@contextmanager
def latest_dataset(earlier: Dataset, user: User | None, progress: Progress) -> Iterator[Dataset]:
    """The dataset remade from today's records. If the block fails, a dataset made only for it is deleted."""
    began = timezone.now()
    dataset = preprocess(earlier.settings_for_latest, user, progress)
    try:
        yield dataset
    except (OperationalError, InterfaceError):
        raise  # the job runs again, and needs it
    except BaseException:
        if dataset.created_at >= began and not progress.is_taken_over():
            _delete_if_unused(dataset, user)
        raise


@transaction.atomic
def _delete_if_unused(dataset: Dataset, user: User | None) -> None:
    # Anyone who has asked for the same dataset meanwhile has changed `used_at`.
    only_ours = Dataset.objects.select_for_update().filter(pk=dataset.pk, used_at=dataset.used_at).exists()
    if only_ours and not (dataset.has_runs or jobs_at_work_on(dataset)):
        delete_dataset(dataset, user)
