"""Keeping worker processes alive. In processes of their own, jobs neither slow the pages nor take them down.

A worker writes a pulse to its standard output. It leaves when nobody reads that, which happens even if its supervisor
is killed outright. It is replaced when the pulse stops, because on SQLite a frozen writer would hold up everyone.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from qizhongjixie import environment

# The second worker takes only short jobs, so that a preview never waits behind a province's import.
EMBEDDED_WORKERS = ("long,short", "short")
RESTART_SECONDS = 1
PULSE_SECONDS = 0.2
STANDARD_OUTPUT = 1


@contextmanager
def supervised_workers(queue_lists: Sequence[str]) -> Iterator[None]:
    stop = threading.Event()
    keepers = [threading.Thread(target=_keep_alive, args=(queues, stop), daemon=True) for queues in queue_lists]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def pulse_for_supervisor() -> None:
    while True:
        try:
            os.write(STANDARD_OUTPUT, b".")
        except OSError:
            os._exit(0)
        time.sleep(PULSE_SECONDS)


def _keep_alive(queues: str, stop: threading.Event) -> None:
    command = [sys.executable, "-m", "qizhongjixie", "worker", "--supervised", "--queues", queues]
    # Python and Celery both import from the working folder, so that must be this code's and not the user's.
    folder, variables = settings.PACKAGE_DIR.parent, os.environ | {"QZJX_DATA_DIR": str(environment.named_folder())}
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
                    break
        self.worker.kill()
        listener.join()

    def _listen(self) -> None:
        while self.worker.stdout and self.worker.stdout.read(1):
            self.missed = 0
