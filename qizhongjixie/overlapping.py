"""Using a second core, for work during which a library lets go of the interpreter's lock."""

import sys
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TypeVar

T = TypeVar("T")

SWITCH_SECONDS = 0.0002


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


def one_ahead(items: Generator[T, None, None]) -> Generator[T, None, None]:
    """The same items, none of which is None. Another thread makes each while the caller works on the one before."""
    with closing(items), ThreadPoolExecutor(1) as background:
        coming = background.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = background.submit(next, items, None)
            yield item
