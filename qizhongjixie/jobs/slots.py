"""Each worker holds a numbered lock file for life, so its own host knows at once when it has died.

A worker's name is its host and data folder, its *crew* (the workers of one supervisor), and its slot's number.
"""

import hashlib
import os
import socket
from itertools import count
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from qizhongjixie.jobs.models import WORKER_DIED, Job, Status

CREW_VARIABLE = "QIZHONGJIXIE_CREW"

_held: dict[str, FileLock] = {}


def worker_name() -> str:
    return next(iter(_held), socket.gethostname())


def take_slot() -> None:
    for number in count(1):
        if lock := _vacant(number):
            _held[f"{_prefix()}{os.environ.get(CREW_VARIABLE, '')}-{number}"] = lock
            return


def release_jobs_of_dead_neighbours() -> None:
    names = Job.objects.filter(status=Status.RUNNING, worker__startswith=_prefix()).values_list("worker", flat=True)
    for name in {*names} - {*_held}:
        if lock := _vacant(int(name.rpartition("-")[2])):
            lock.release()


def note_stopping(crew: str) -> None:
    """In a file, as on SQLite a job that is storing keeps everyone else from writing to the database."""
    _stop_note(crew).touch()


def hand_back_jobs_of(crew: str) -> None:
    Job.objects.filter(worker__startswith=f"{_prefix()}{crew}-").hand_back()
    _stop_note(crew).unlink(missing_ok=True)


def _vacant(number: int) -> FileLock | None:
    """Lock the slot if nobody holds it. Whatever still runs under its name then belongs to a dead process."""
    lock = FileLock(settings.DATA_DIR / "workers" / f"{number}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    try:
        left = Job.objects.filter(status=Status.RUNNING, worker__startswith=_prefix(), worker__endswith=f"-{number}")
        for name in set(left.values_list("worker", flat=True)):
            if _stop_note(name.split("-")[-2]).exists():
                left.filter(worker=name).hand_back()
            else:
                left.filter(worker=name).release(WORKER_DIED)
    except BaseException:
        lock.release()
        raise
    return lock


def _stop_note(crew: str) -> Path:
    return settings.DATA_DIR / f"stopped-{crew}"


def _prefix() -> str:
    return f"{socket.gethostname()}-{hashlib.sha256(bytes(settings.DATA_DIR)).hexdigest()[:8]}-"
