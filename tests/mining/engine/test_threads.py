import threading

import pytest

from mining.engine import threads
from mining.engine.threads import map_in_threads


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
