"""Growing trees on plain threads, while the caller reports their progress."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from mining.engine.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds its own sorted copy of the numeric columns, so more of them would cost too much memory.
_THREADS = min(thread_count(), 4)
_SECONDS_BETWEEN_REPORTS = 0.2


def in_threads_reporting(
    work: Callable[[Item, Callable[[float], None]], Result],
    items: Sequence[Item],
    progress: Callable[[float], None],
    *,
    worthwhile: bool,
) -> list[Result]:
    """Each piece of work reports its own fraction, and `progress` hears their mean.

    `progress` may use this thread's database connection, so only this thread calls it. If it raises, the work stops at
    its next report.
    """
    fractions, stopped = [0.0] * len(items), threading.Event()

    def report(index: int, fraction: float) -> None:
        if stopped.is_set():
            raise CancelledError
        fractions[index] = fraction
        if not worthwhile:
            progress(sum(fractions) / len(items))

    def run(index: int) -> Result:
        result = work(items[index], partial(report, index))
        report(index, 1.0)
        return result

    if not worthwhile:
        return [run(index) for index in range(len(items))]
    progress(0.0)
    with ThreadPoolExecutor(_THREADS) as pool:
        futures = [pool.submit(run, index) for index in range(len(items))]
        try:
            unfinished = set(futures)
            while unfinished:
                finished, unfinished = wait(unfinished, _SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                progress(sum(fractions) / len(items))
        finally:
            stopped.set()
    return [future.result() for future in futures]
