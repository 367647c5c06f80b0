import threading
import time

import pytest

from qizhongjixie import threads
from qizhongjixie.threads import map_in_threads, map_with_progress


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)


def test_tasks_run_side_by_side_and_results_keep_their_order():
    both_running = threading.Barrier(2, timeout=30)

    def double(task):
        both_running.wait()
        return 2 * task

    assert map_in_threads(double, range(6)) == [0, 2, 4, 6, 8, 10]


def test_an_error_in_another_thread_reaches_the_caller():
    caller, both_running = threading.current_thread(), threading.Barrier(2, timeout=30)

    def fail_elsewhere(task):
        both_running.wait()
        if threading.current_thread() is not caller:
            raise KeyError(task)

    with pytest.raises(KeyError):
        map_in_threads(fail_elsewhere, range(2))


def test_the_caller_keeps_watch_while_the_last_task_runs():
    caller, both_running, watched = threading.current_thread(), threading.Barrier(2, timeout=30), threading.Event()

    def outlast_the_caller(_):
        both_running.wait()
        return threading.current_thread() is caller or watched.wait(30)

    assert map_in_threads(outlast_the_caller, range(2), while_waiting=watched.set) == [True, True]


def test_only_the_caller_hears_the_progress_of_all_tasks():
    both_running, heard = threading.Barrier(2, timeout=30), []

    def halfway(task, report):
        report(0.5)
        both_running.wait()
        report(0.5)
        both_running.wait()
        return task

    def progress(fraction):
        heard.append((threading.current_thread(), fraction))

    assert map_with_progress(halfway, "ab", progress, most_threads=2) == ["a", "b"]
    listeners, fractions = zip(*heard, strict=True)
    assert set(listeners) == {threading.current_thread()}
    assert list(fractions) == sorted(fractions)
    assert {0, 0.5, 1} <= set(fractions)


def test_progress_that_raises_stops_the_other_threads_at_their_next_report():
    both_running, finished = threading.Barrier(2, timeout=30), []

    def long_task(task, report):
        both_running.wait()
        for _ in range(3000):
            report(0.5)
            time.sleep(0.01)
        finished.append(task)

    def cancel(fraction):
        if fraction:
            raise KeyError

    with pytest.raises(KeyError):
        map_with_progress(long_task, "ab", cancel, most_threads=2)
    assert finished == []
