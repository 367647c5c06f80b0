"""The signals by which a person or a service manager asks a command to stop."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Ctrl+C, a service manager, a terminal that closes, and Ctrl+Break on Windows.
SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def _exit(number: int) -> None:
    sys.exit(128 + number)


@contextmanager
def on_stop(act: Callable[[int], object] = _exit) -> Iterator[None]:
    """By default, leave by an exception, so that whatever was begun is cleaned up.

    Keep it to where that is needed: Python acts on a signal only once a query or a kernel has returned.
    """
    is_main = threading.current_thread() is threading.main_thread()
    # A signal that is ignored, as under nohup, stays ignored.
    heeded = [number for number in SIGNALS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda number, _frame: act(number)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
