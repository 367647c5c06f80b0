import os
import threading
import time
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie import checks
from qizhongjixie.jobs.models import Queue
from qizhongjixie.jobs.supervisor import PULSE_SECONDS, pulse_for_supervisor, supervised_workers
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.management.stop_signals import on_stop
from qizhongjixie.messages import Message, Refusal


class Command(SiteCommand):
    help = gettext_lazy("Run Celery workers, and restart any that dies.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--processes", type=int, default=1, help=_("workers for all jobs (default: 1)"))
        parser.add_argument("--short", type=int, default=1, help=_("further workers for short jobs only (default: 1)"))
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)
        parser.add_argument("--queues", help=SUPPRESS)

    def handle(self, *args: Any, processes: int, short: int, supervised: bool, queues: str, **options: Any) -> None:
        if supervised:
            _work(queues)
            return
        queue_lists = [",".join(Queue.values)] * processes + [Queue.SHORT.value] * short
        if not queue_lists:
            raise Refusal(Message("Ask for at least one worker."))
        self.check(tags=[checks.TAG])
        signals: list[int] = []
        with on_stop(signals.append), supervised_workers(queue_lists):
            self.tell(Message("Workers running: %(count)s. Press Ctrl+C to stop.", count=len(queue_lists)))
            while not signals:
                time.sleep(PULSE_SECONDS)


def _work(queues: str) -> None:
    from qizhongjixie.celery import app

    threading.Thread(target=pulse_for_supervisor, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery's advice is to use an option of its own command, which this is not.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    app.Worker(
        queues=queues.split(","),
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
