"""The site's own settings, in processes whose jobs a test can catch at a chosen moment. See traps.py."""

from celery.signals import worker_init, worker_ready

from qizhongjixie.settings import *  # noqa: F403
from tests.faults.traps import lay_traps, wait_for_the_records

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
lay_traps()


@worker_init.connect
def add_a_routine(**_):
    from qizhongjixie.jobs.queueing import routine

    routine(wait_for_the_records)


@worker_init.connect
def skip_warming_up(**_):
    """Workers are killed by the dozen here, and most never need the kernels."""
    for _key, reference in list(worker_ready.receivers):
        if reference().__module__.startswith("mining."):
            worker_ready.disconnect(reference())
