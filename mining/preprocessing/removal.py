from django.db import transaction

from mining.preprocessing.models import Dataset
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message
from qizhongjixie.storage import delete_on_commit


@transaction.atomic
def delete_dataset(dataset: Dataset, user: User) -> None:
    """Delete a dataset with its runs. The records stay, so it can be made again."""
    audit.record(
        user, "dataset.delete", Message("Deleted dataset %(number)s", number=dataset.pk), before=dataset.options
    )
    delete_on_commit([str(dataset.arrays)])
    dataset.delete()
