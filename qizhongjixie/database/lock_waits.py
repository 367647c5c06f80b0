"""Requests that wait for a lock in the database, as they do behind an import.

The server gives each of them an extra thread, so pages go on answering. Once the queue is full, a further change is
refused before it has stored anything.
"""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.db import OperationalError, connection

from qizhongjixie.environment import LOCK_WAIT_SECONDS
from qizhongjixie.messages import Message

# A write that has taken this long is waiting for a lock.
WAITING_SECONDS = 0.1
STUCK_SECONDS = 1
BRIEF_SECONDS = 1
RETRY_AFTER_SECONDS = 10
# Each holds a connection to the database, and MySQL allows 151 by default.
MOST_WAITING = 64
MYSQL_LOCK_TIMEOUT = 1205
TAKES_A_LOCK = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE|REPLACE|SELECT\b.* FOR UPDATE)", re.DOTALL)
FIRST_TABLE = re.compile(r"(?:INTO|UPDATE|FROM) `(\w+)`")
BUSY = Message("The site is busy storing other changes, so nothing of this was saved. Send it again in a moment.")


class Busy(Exception):
    """The database's lock could not be taken."""


@dataclass
class WriteQueue:
    room: int = MOST_WAITING
    # For each request that is in a write: the lock that it needs, and since when.
    writes: dict[object, tuple[str, float]] = field(default_factory=dict)
    # When a request that had waited last got its lock.
    moved_at: float = -math.inf

    @contextmanager
    def holding(self, request: object, lock: str) -> Iterator[None]:
        since = time.monotonic()
        self.writes[request] = lock, since
        try:
            yield
        finally:
            del self.writes[request]
        if time.monotonic() - since > WAITING_SECONDS:
            self.moved_at = time.monotonic()

    def extra_threads(self) -> int:
        waiting = len(self._waiting())
        return waiting if self._is_stuck() else min(waiting, self.room)

    def is_full_for(self, lock: str) -> bool:
        """A queue that is moving is not full: it is only a burst of changes, which can wait for a thread."""
        return self._is_stuck() and len(waiting := self._waiting()) >= self.room and lock in waiting

    def _is_stuck(self) -> bool:
        return time.monotonic() - self.moved_at > STUCK_SECONDS

    def _waiting(self) -> list[str]:
        cutoff = time.monotonic() - WAITING_SECONDS
        return [lock for lock, since in self.writes.copy().values() if since < cutoff]


QUEUE = WriteQueue()
_patience = ContextVar("patience", default=LOCK_WAIT_SECONDS)


class RequestWrites:
    """Wraps each statement of one request, through `connection.execute_wrapper`."""

    def __init__(self) -> None:
        self.has_stored = False

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if not TAKES_A_LOCK.match(sql):
            return execute(sql, *arguments)
        lock = _lock_of(sql)
        if not self.has_stored and QUEUE.is_full_for(lock):
            raise Busy
        try:
            with QUEUE.holding(self, lock):
                result = execute(sql, *arguments)
        except OperationalError as error:
            if not self.has_stored and _is_lock_timeout(error):
                raise Busy from error
            raise
        if not self.has_stored and not sql.startswith(("BEGIN", "SELECT")):
            connection.on_commit(self._note_stored)
        return result

    def _note_stored(self) -> None:
        self.has_stored = True


@contextmanager
def waiting_briefly() -> Iterator[None]:
    """For writes that can be left for later: raises `Busy` rather than wait over a second for a lock."""
    outer = _patience.set(BRIEF_SECONDS)
    try:
        _wait_for_locks(BRIEF_SECONDS)
        yield
    except OperationalError as error:
        if _is_lock_timeout(error):
            raise Busy from error
        raise
    finally:
        _patience.reset(outer)
        _wait_for_locks(_patience.get())


def _lock_of(sql: str) -> str:
    """SQLite has one lock, which a transaction takes as it begins. On MySQL the table stands for its rows."""
    if connection.vendor == "sqlite":
        return "held" if connection.in_atomic_block else "database"
    return table[1] if (table := FIRST_TABLE.search(sql)) else sql


def _wait_for_locks(seconds: int) -> None:
    connection.ensure_connection()
    # The driver's own cursor, as Django's runs nothing in a transaction that has failed.
    with connection.wrap_database_errors, closing(connection.connection.cursor()) as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(f"PRAGMA busy_timeout = {seconds * 1000}")
        else:
            cursor.execute(f"SET innodb_lock_wait_timeout = {seconds}")


def _is_lock_timeout(error: OperationalError) -> bool:
    return error.args[:1] in {(MYSQL_LOCK_TIMEOUT,), ("database is locked",)}
