from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask


@JobTask
def draw_letters(progress: Progress, user: User | None, *, batch_id: int) -> str:
    from mining.letters.files import store_files

    return store_files(batch_id, progress).get_absolute_url()


@JobTask
def read_reply(progress: Progress, user: User | None, *, reply_id: int) -> str:
    from mining.letters.replies.reading import store_rows

    return store_rows(reply_id, progress).get_absolute_url()
