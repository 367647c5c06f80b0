"""Django system checks of the configured data folder and servers, run by `check`, `serve` and `worker`."""

import shutil
import tempfile
from typing import Any

from django.conf import settings
from django.core import checks

from qizhongjixie.database.preparing import database_problem
from qizhongjixie.environment import unusable_folder
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

TAG = "hosting"
LOW_DISK_BYTES = 500 << 20


def redis_problem() -> Message | None:
    if not settings.REDIS_URL:
        return None
    from ssl import SSLCertVerificationError

    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2) as server:
            server.ping()
    except (RedisError, ValueError) as error:
        if isinstance(error.__context__, SSLCertVerificationError):
            return Message(
                "The certificate of the Redis server in REDIS_URL was refused, so jobs will wait: %(cause)s. It must "
                "be made out to the host in REDIS_URL. If your own authority signed it, end REDIS_URL with "
                "?ssl_ca_certs= and the path of that authority's certificate.",
                cause=error.__context__.verify_message.rstrip("."),
            )
        return Message("The Redis server in REDIS_URL cannot be used, so jobs will wait: %(cause)s", cause=error)
    return None


def _folder_problem() -> Message | None:
    try:
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
    except OSError as error:
        return unusable_folder(settings.DATA_DIR, error)
    return None


def _space_problem() -> Message | None:
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free >= LOW_DISK_BYTES:
        return None
    return Message("The disk of the data folder has only %(mb)s MB free.", mb=free >> 20)


def _mode_problem() -> Message | None:
    if settings.DATABASE_URL or not settings.REDIS_URL:
        return None
    return Message(
        "REDIS_URL is set but DATABASE_URL is not. Set both to use MySQL and separate workers, or neither to let the "
        "site run its own."
    )


@checks.register(TAG)
def check_hosting(**_: Any) -> list[checks.CheckMessage]:
    # Redis is only a warning: pages work without it, and jobs are sent when it is back.
    problems = [
        (checks.Error, "E001", _folder_problem()),
        (checks.Error, "E002", _mode_problem()),
        (checks.Error, "E003", database_problem()),
        (checks.Warning, "W001", redis_problem()),
        (checks.Warning, "W002", _space_problem()),
    ]
    return [kind(say(problem), id=f"qizhongjixie.{code}") for kind, code, problem in problems if problem]
