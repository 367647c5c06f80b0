import os
import signal
import sqlite3
from contextlib import closing

from tests.faults.stages import parent_of
from tests.faults.traps import COMPUTED, CONFIRMED, WRITTEN
from tests.faults.work import Import


def stop_in_order(stage, worker, stop, *, worker_too=False):
    supervisor = next(each for site in stage.sites for each in site.processes if each.pid == parent_of(worker))
    if worker_too:
        os.kill(worker, stop)
    supervisor.send_signal(stop)
    assert supervisor.wait() == 0


def test_orderly_restarts_cost_a_job_no_attempt(stage):
    work = Import(stage)
    traps = [stage.trap(work.task, moment) for moment in (COMPUTED, WRITTEN, CONFIRMED)]
    job = work.start()

    # Systemd signals the workers too, and so does Ctrl+C on Windows.
    stops = [(signal.SIGINT, True), (signal.SIGTERM, False), (signal.SIGTERM, True)]
    for trap, (stop, worker_too) in zip(traps, stops, strict=True):
        stop_in_order(stage, trap.caught(), stop, worker_too=worker_too)
        stage.restart()

    work.assert_stored_once(job)
    assert stage.job(job, "attempts") == 1


def test_a_stop_while_another_program_has_the_write_lock_costs_no_attempt_either(embedded):
    work = Import(embedded)
    trap = embedded.trap(work.task, COMPUTED)
    job = work.start()
    worker = trap.caught()

    with closing(sqlite3.connect(embedded.web.folder / "qizhongjixie.sqlite3", timeout=300)) as database:
        database.execute("BEGIN IMMEDIATE")
        stop_in_order(embedded, worker, signal.SIGTERM)
    assert embedded.job(job, "status") == "running"
    embedded.restart()

    work.assert_stored_once(job)
    assert embedded.job(job, "attempts") == 1
