import hashlib
import os
import signal
import socket
import sys
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from itertools import count
from typing import Any

from django.conf import settings

from qizhongjixie.jobs.models import Job, Queue
from qizhongjixie.jobs.supervisor import supervised_workers
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal


class Command(SiteCommand):
    help = "Run Celery workers, and restart any that dies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--processes", type=int, default=1, help="workers for all jobs (default: 1)")
        parser.add_argument("--short", type=int, default=1, help="further workers for short jobs only (default: 1)")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)
        parser.add_argument("--queues", help=SUPPRESS)

    def handle(self, *args: Any, processes: int, short: int, supervised: bool, queues: str, **options: Any) -> None:
        if supervised:
            _work(queues)
            return
        queue_lists = [",".join(Queue.values)] * processes + [Queue.SHORT.value] * short
        if not queue_lists:
            raise Refusal(Message("Ask for at least one worker."))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with supervised_workers(queue_lists):
            self.tell(Message("Workers running: %(count)s. Press Ctrl+C to stop.", count=len(queue_lists)))
            while True:
                threading.Event().wait(1)


def _work(queues: str) -> None:
    from qizhongjixie.celery import app
    from qizhongjixie.jobs.recovery import WORKER_DIED
    from qizhongjixie.jobs.running import WORKER_NAME_VARIABLE

    threading.Thread(target=_leave_with_supervisor, daemon=True).start()
    name, _held_for_life = _take_slot()
    os.environ[WORKER_NAME_VARIABLE] = name
    # Nobody else can hold this slot, so whatever still runs under its name belongs to a dead process.
    Job.objects.filter(worker=name).release(WORKER_DIED)
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery's advice is to use an option of its own command, which this is not.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    app.Worker(
        hostname=name,
        pool="solo",
        concurrency=1,
        queues=queues.split(","),
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _take_slot() -> tuple[str, object]:
    from filelock import FileLock, Timeout

    folder = hashlib.sha256(bytes(settings.DATA_DIR)).hexdigest()[:8]
    for number in count(1):
        lock = FileLock(settings.DATA_DIR / "workers" / f"{number}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        break
    return f"{folder}-{number}@{socket.gethostname()}", lock


def _leave_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
