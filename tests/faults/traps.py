"""Catching a job in a real worker, so that a fault lands at the same place every time.

A trap is a file named for a task and a moment. The first worker to get there takes it, and waits until it is opened.
"""

import inspect
import os
import signal
import time
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db.models import F

COMPUTED = "computed"  # The result is in memory, and its transaction has not begun.
SAVING = "saving"  # Its rows are written, and its file is about to be.
WRITTEN = "written"  # Every row is written, and none is committed.
CONFIRMED = "confirmed"  # As WRITTEN, and the job's own row is locked for the commit.
COMMITTED = "committed"  # The result is stored, and the job is not marked as done.
ABANDONED = "abandoned"  # Storing has failed, and the job is not marked as failed.
DEADLY = "deadly"  # As WRITTEN, but it kills every worker that comes.
# While this trap is set, every worker's routines queue for the lock on the records.
ROUTINES_WAITING = ("routines", "waiting")

FOLDER_VARIABLE = "QZJX_TEST_TRAPS"
# Only so that a broken build ends. Nothing is expected to take nearly as long.
PATIENCE_SECONDS = 300


def eventually(look, what="that"):
    """The first true value of `look()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return seen


class Trap:
    def __init__(self, folder, task, moment):
        self.armed = Path(folder, f"{task}.{moment}")
        self.armed.touch()

    def caught(self):
        """The process id of a worker in the trap, once one has sprung it."""
        eventually(lambda: not self.armed.exists(), self.armed.name)
        return int(self._sprung()[0].suffix[1:])

    def open(self):
        for path in (self.armed, *self._sprung()):
            path.unlink(missing_ok=True)

    def _sprung(self):
        return list(self.armed.parent.glob(f"{self.armed.name}.*"))


def lay_traps():
    from django.core.files.storage import Storage
    from django.db import transaction

    from qizhongjixie.jobs.progress import Progress

    publishing, begin, save = Progress.publishing, transaction.Atomic.__enter__, Storage.save

    def trapped_save(*arguments):
        _reach(SAVING)
        return save(*arguments)

    def trapped_begin(atomic):
        only_reads = any(
            frame.f_code.co_name == "snapshot" for frame, _ in traceback.walk_stack(inspect.currentframe())
        )
        if not transaction.get_connection().in_atomic_block and not only_reads:
            _reach(COMPUTED)
        begin(atomic)

    @contextmanager
    def trapped(progress):
        try:
            with transaction.atomic():
                transaction.on_commit(lambda: _reach(COMMITTED))
                with publishing(progress):
                    yield
                    _reach(WRITTEN)
                    _reach(DEADLY)
                _reach(CONFIRMED)
        except Exception:
            _reach(ABANDONED)
            raise

    Progress.publishing, transaction.Atomic.__enter__, Storage.save = trapped, trapped_begin, trapped_save


def wait_for_the_records():
    from inspections.models import RecordsState

    if Path(os.environ[FOLDER_VARIABLE], ".".join(ROUTINES_WAITING)).exists():
        RecordsState.objects.update(version=F("version"))


def _reach(moment):
    from celery import current_task

    if not current_task:
        return
    armed = Path(os.environ[FOLDER_VARIABLE], f"{current_task.name.rpartition('.')[2]}.{moment}")
    if moment == DEADLY and armed.exists():
        os.kill(os.getpid(), signal.SIGKILL)
    with suppress(FileNotFoundError):
        sprung = armed.rename(f"{armed}.{os.getpid()}")
        while sprung.exists():
            time.sleep(0.05)
