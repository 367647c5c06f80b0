"""Using more than one core, for work during which a library or a kernel lets go of the interpreter's lock.

These are plain threads: Numba's own pool survives neither a fork nor two callers at once.
"""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from threading import Event, Thread, get_ident
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[float], None]

MOST_THREADS = 8
WAIT_SECONDS = 0.05
SWITCH_SECONDS = 0.0002


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_THREADS)


def map_in_threads(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    parallel: bool = True,
    most_threads: int = MOST_THREADS,
    while_waiting: Callable[[], object] = lambda: None,
) -> list[Result]:
    """The results in the tasks' order. The caller works too; an error stops the work and is raised here."""
    pending = enumerate(tasks)
    results: dict[int, Result] = {}
    errors: list[BaseException] = []

    def work(others: Sequence[Thread] = ()) -> None:
        try:
            for position, task in pending:
                if errors:
                    break
                results[position] = function(task)
            for other in others:
                while other.is_alive():
                    while_waiting()
                    other.join(WAIT_SECONDS)
        except BaseException as error:
            errors.insert(0 if others else len(errors), error)  # the caller's own comes first

    helpers = min(thread_count(), most_threads, len(tasks)) - 1 if parallel else 0
    threads = [Thread(target=work) for _ in range(helpers)]
    for thread in threads:
        thread.start()
    work(threads)
    for thread in threads:
        thread.join()
    if errors:
        del errors[1:]
        raise errors.pop()  # no variable holds it, so its frames and their arrays are freed along with it
    return [results[position] for position in range(len(tasks))]


def map_with_progress(
    function: Callable[[Task, Progress], Result], tasks: Sequence[Task], progress: Progress, *, most_threads: int
) -> list[Result]:
    """`map_in_threads` for tasks that each report their own fraction. `progress` hears the mean.

    Only the caller's thread calls `progress`, which may use that thread's database connection. If it raises, each task
    stops at its next report.
    """
    fractions, caller, cancelled = [0.0] * len(tasks), get_ident(), Event()

    def report_mean() -> None:
        try:
            progress(sum(fractions) / len(tasks))
        except BaseException:
            cancelled.set()
            raise

    def report(position: int, fraction: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        fractions[position] = fraction
        if get_ident() == caller:
            report_mean()

    def run(position: int) -> Result:
        result = function(tasks[position], partial(report, position))
        report(position, 1.0)
        return result

    report_mean()
    results = map_in_threads(run, range(len(tasks)), most_threads=most_threads, while_waiting=report_mean)
    report_mean()
    return results


def each_in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """The results one by one, in the tasks' order, so that the caller can use and free each while the rest are made."""
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(function, tasks)


def one_ahead(items: Generator[Result, None, None]) -> Generator[Result, None, None]:
    """Yields the same items, preparing the next one in another thread. No item may be None."""
    with closing(items), ThreadPoolExecutor(1) as background:
        coming = background.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = background.submit(next, items, None)
            yield item


@contextmanager
def in_background(work: Callable[[], object]) -> Iterator[None]:
    """Run `work` beside the block. Its errors are ignored, so it may only prepare something, such as load a library."""
    usual = sys.getswitchinterval()
    # After each SQL statement the block must win the interpreter's lock back, which by default takes 5 ms.
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(1) as background:
            background.submit(work)
            yield
    finally:
        sys.setswitchinterval(usual)
