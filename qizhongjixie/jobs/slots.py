"""Each worker holds a numbered lock file for life, so its own host knows at once when it has died."""

import hashlib
import socket
from itertools import count

from django.conf import settings
from filelock import FileLock, Timeout

from qizhongjixie.jobs.models import WORKER_DIED, Job, Status

_held: dict[str, FileLock] = {}


def worker_name() -> str:
    return next(iter(_held), socket.gethostname())


def take_slot() -> None:
    for number in count(1):
        if lock := _vacant(number):
            _held[f"{_prefix()}{number}"] = lock
            return


def release_jobs_of_dead_neighbours() -> None:
    names = Job.objects.filter(status=Status.RUNNING, worker__startswith=_prefix()).values_list("worker", flat=True)
    for name in {*names} - {*_held}:
        if lock := _vacant(int(name.rpartition("-")[2])):
            lock.release()


def _vacant(number: int) -> FileLock | None:
    """Lock the slot if nobody holds it. Whatever still runs under its name then belongs to a dead process."""
    lock = FileLock(settings.DATA_DIR / "workers" / f"{number}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    try:
        Job.objects.filter(worker=f"{_prefix()}{number}").release(WORKER_DIED)
    except BaseException:
        lock.release()
        raise
    return lock


def _prefix() -> str:
    return f"{socket.gethostname()}-{hashlib.sha256(bytes(settings.DATA_DIR)).hexdigest()[:8]}-"
