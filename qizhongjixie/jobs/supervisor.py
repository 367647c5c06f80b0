"""Keeping worker processes alive. In processes of their own, jobs neither slow the pages nor take them down."""

import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

# The second worker takes only short jobs, so that a preview never waits behind a province's import.
EMBEDDED_WORKERS = ("long,short", "short")
RESTART_SECONDS = 1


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


def _keep_alive(queues: str, stop: threading.Event) -> None:
    command = [sys.executable, "-m", "qizhongjixie", "worker", "--supervised", "--queues", queues]
    while not stop.is_set():
        # The worker leaves when this pipe closes, which happens even if we are killed outright.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            while worker.poll() is None and not stop.wait(0.2):
                pass
            worker.kill()
        stop.wait(RESTART_SECONDS)
