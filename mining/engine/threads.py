"""Share tasks among plain threads. Numba's own thread pool survives neither a fork nor two callers at once."""

import os
from collections.abc import Callable, Sequence
from threading import Thread
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_THREADS = 8
WAIT_SECONDS = 0.05


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_THREADS)


def map_in_threads(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    parallel: bool = True,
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

    threads = [Thread(target=work) for _ in range(min(thread_count(), len(tasks)) - 1)] if parallel else []
    for thread in threads:
        thread.start()
    work(threads)
    for thread in threads:
        thread.join()
    if errors:
        del errors[1:]
        raise errors.pop()  # kept in no variable, so that the frames and their arrays are freed as soon as it is
    return [results[position] for position in range(len(tasks))]
