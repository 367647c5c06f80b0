"""Keeping worker processes alive. In processes of their own, jobs neither slow the pages nor take them down.

A worker writes a pulse to its standard output. It leaves when nobody reads that, which happens even if its supervisor
is killed outright. It is replaced when the pulse stops, because on SQLite a frozen writer would hold up everyone.
"""

import logging
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from qizhongjixie import environment
from qizhongjixie.database.lock_waits import Busy, waiting_briefly
from qizhongjixie.jobs.slots import CREW_VARIABLE, hand_back_jobs_of, note_stopping

logger = logging.getLogger(__name__)

# The second worker takes only short jobs, so that a preview never waits behind a province's import.
EMBEDDED_WORKERS = ("long,short", "short")
RESTART_SECONDS = 1
PULSE_SECONDS = 0.2
STANDARD_OUTPUT = 1


@contextmanager
def supervised_workers(queue_lists: Sequence[str]) -> Iterator[None]:
    """Leaving kills the workers. Their jobs run again, and that costs no attempt."""
    crew, stop = secrets.token_hex(4), threading.Event()
    keepers = [threading.Thread(target=_keep_alive, args=(queues, crew, stop), daemon=True) for queues in queue_lists]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        with suppress(OSError):
            note_stopping(crew)
        stop.set()
        for keeper in keepers:
            keeper.join()
        # The connection has been idle since the start. If the database is away or busy, the note is read later.
        connection.close()
        with suppress(Busy, DatabaseError), waiting_briefly():
            hand_back_jobs_of(crew)


def pulse_for_supervisor() -> None:
    while True:
        try:
            os.write(STANDARD_OUTPUT, b".")
        except OSError:
            os._exit(0)
        time.sleep(PULSE_SECONDS)


def _keep_alive(queues: str, crew: str, stop: threading.Event) -> None:
    command = [sys.executable, "-m", "qizhongjixie", "worker", "--supervised", "--queues", queues]
    # Python and Celery both import from the working folder, so that must be this code's and not the user's.
    folder = settings.PACKAGE_DIR.parent
    variables = os.environ | {"QZJX_DATA_DIR": str(environment.named_folder()), CREW_VARIABLE: crew}
    while not stop.is_set():
        with subprocess.Popen(
            command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True
        ) as worker:
            _Watch(worker).until_dead_or_frozen(stop)
        stop.wait(RESTART_SECONDS)


class _Watch:
    def __init__(self, worker: subprocess.Popen) -> None:
        self.worker = worker
        # Counted rather than timed, so that a computer which wakes from sleep blames no worker. None while starting.
        self.missed: int | None = None

    def until_dead_or_frozen(self, stop: threading.Event) -> None:
        listener = threading.Thread(target=self._listen, daemon=True)
        listener.start()
        while self.worker.poll() is None and not stop.wait(PULSE_SECONDS):
            if self.missed is not None:
                self.missed += 1
                if self.missed * PULSE_SECONDS > settings.JOB_LEASE_SECONDS:
                    logger.warning("Worker %s has been silent for too long, and is replaced", self.worker.pid)
                    break
        if self.worker.returncode:
            logger.warning("Worker %s ended with status %s", self.worker.pid, self.worker.returncode)
        self.worker.kill()
        listener.join()

    def _listen(self) -> None:
        while self.worker.stdout and self.worker.stdout.read(1):
            self.missed = 0
