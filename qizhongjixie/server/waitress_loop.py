"""Waitress, made to hold many idle connections and to keep threads free for pages.

Its own loop asks every connection what it wants on each turn, and stops accepting at a limit. This one asks only those
that are awake, and at the limit closes the one that has been idle longest, which a browser opens again unnoticed.
"""

import selectors
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from django.db import connections
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from qizhongjixie.database.lock_waits import MOST_WAITING, QUEUE, WAITING_SECONDS

THREADS = 16
MOST_CONNECTIONS = 4000
# Windows has only select(), which Python there limits to 512 sockets.
MOST_SELECTED = 500
OTHER_FILES = 64
# A connection is idle for a moment before its first request arrives.
GRACE_SECONDS = 0.25
FINISH_SECONDS = 5


class Channel(HTTPChannel):
    server: "Server"

    @property
    def is_idle(self) -> bool:
        # Check in this order: a thread queues its response for writing before it releases the request.
        return not self.requests and self.request is None and not self.writable()

    def add_channel(self, map: Any = None) -> None:
        super().add_channel(map)
        self.server.wake(self)

    def del_channel(self, map: Any = None) -> None:
        self.server.forget(self)
        super().del_channel(map)


class Threads(ThreadedTaskDispatcher):
    def handler_thread(self, thread_no: int) -> None:
        super().handler_thread(thread_no)
        connections.close_all()


class Server(TcpWSGIServer):
    channel_class = Channel

    def __init__(self, application: Any, listener: socket.socket, **options: Any) -> None:
        self.selector = selectors.DefaultSelector()
        self.watched: dict[wasyncore.dispatcher, int] = {}
        self.awake: set[Channel] = set()
        # Since when each has been idle, the longest first.
        self.idle: dict[Channel, float] = {}
        self.is_stopping = False
        limit = _connection_limit(self.selector)
        QUEUE.room = min(MOST_WAITING, limit // 6)
        super().__init__(
            application,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            dispatcher=Threads(),
            connection_limit=limit,
            **options,
        )

    def run(self) -> None:
        while not self.is_stopping:
            self._turn()

    def stop(self) -> None:
        """Makes `run` return. Safe in a signal handler."""
        self.is_stopping = True
        self.pull_trigger()

    def finish(self) -> None:
        """Answer the requests that have begun, for a few seconds at most."""
        self.accepting = False
        deadline = time.monotonic() + FINISH_SECONDS
        while not all(channel.is_idle for channel in list(self.awake)) and time.monotonic() < deadline:
            self._turn()

    def wake(self, channel: Channel) -> None:
        self.idle.pop(channel, None)
        self.awake.add(channel)

    def forget(self, channel: Channel) -> None:
        self._watch(channel, 0)
        self.idle.pop(channel, None)
        self.awake.discard(channel)

    def maintenance(self, now: float) -> None:
        super().maintenance(now)
        for channel in [channel for channel in self.idle if channel.will_close]:
            channel.handle_close()

    def _turn(self) -> None:
        self.task_dispatcher.set_thread_count(THREADS + QUEUE.extra_threads())
        for channel in list(self.awake):
            is_idle = channel.is_idle
            self._watch(channel, _wanted_by(channel))
            if is_idle:
                self.awake.discard(channel)
                self.idle[channel] = time.monotonic()
        self._make_room()
        for own in (self, self.trigger):
            self._watch(own, _wanted_by(own))
        for key, events in self.selector.select(WAITING_SECONDS if self.awake or self.in_connection_overflow else 1):
            if key.data in self.idle:
                self.wake(key.data)
            if events & selectors.EVENT_READ:
                wasyncore.read(key.data)
            if events & selectors.EVENT_WRITE and key.data in self.watched:
                wasyncore.write(key.data)

    def _make_room(self) -> None:
        if len(self._map) >= self.adj.connection_limit and self.idle:
            channel, since = next(iter(self.idle.items()))
            if time.monotonic() - since > GRACE_SECONDS:
                channel.handle_close()

    def _watch(self, dispatcher: wasyncore.dispatcher, events: int) -> None:
        if events != self.watched.get(dispatcher, 0):
            if self.watched.pop(dispatcher, 0):
                self.selector.unregister(dispatcher._fileno)
            if events:
                self.selector.register(dispatcher._fileno, events, dispatcher)
                self.watched[dispatcher] = events


def _wanted_by(dispatcher: wasyncore.dispatcher) -> int:
    reading = selectors.EVENT_READ if dispatcher.readable() else 0
    return reading | (selectors.EVENT_WRITE if dispatcher.writable() else 0)


def _connection_limit(selector: selectors.BaseSelector) -> int:
    most = MOST_SELECTED if isinstance(selector, selectors.SelectSelector) else MOST_CONNECTIONS
    if sys.platform == "win32":
        return most
    # A connection may need a file too, for an upload or a download.
    return (allow_open_files(2 * most + OTHER_FILES) - OTHER_FILES) // 2


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit, often 1,024 or 256, as far as the system lets it. Returns how many it may have."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft == resource.RLIM_INFINITY or soft >= allowed:
        return allowed
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        return allowed
    return soft
