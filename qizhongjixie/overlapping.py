"""Using a second core while the first waits for the database."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

# The shortest that Windows can time.
SWITCH_SECONDS = 0.001


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Do in another thread some work that only saves time later. If it fails, whoever needs it will find out why."""
    usual = sys.getswitchinterval()
    # After each statement the block must win the interpreter's lock back, which by default takes 5 ms.
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(1) as background:
            background.submit(work)
            yield
    finally:
        sys.setswitchinterval(usual)
