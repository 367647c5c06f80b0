"""The Celery app. A message carries only the id of a job row, so a lost or doubled one is harmless."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qizhongjixie.settings")

REDIS_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 5,
    "max_retries": 0,
    # Sites that share a Redis server keep to their own queues.
    "global_keyprefix": f"{settings.DATABASES['default']['NAME']}:",
}

app = Celery("qizhongjixie")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else {"polling_interval": 0.03},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_publish_retry=False,
    task_ignore_result=True,
    task_queues={"long": {}, "short": {}},
    task_default_queue="long",
    # One job to a process, which uses threads itself. Forking a process that has threads can deadlock.
    worker_pool="solo",
    worker_concurrency=1,
    # A busy worker holds no message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    imports=["qizhongjixie.jobs.recovery", "inspections.uploads.tasks", "mining.warming"],
)
app.autodiscover_tasks()
