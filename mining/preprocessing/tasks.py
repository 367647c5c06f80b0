from typing import Any

from mining.preprocessing.options import Options
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message


@JobTask
def make_dataset(progress: Progress, user: User | None, *, options: dict[str, Any]) -> str:
    from mining.preprocessing.service import preprocess

    return preprocess(Options.from_json(options), user, progress).get_absolute_url()


def start_preprocessing(options: Options, user: User) -> Job:
    return make_dataset.enqueue(user, Message("Preprocess the inspections"), options=options.to_json())
