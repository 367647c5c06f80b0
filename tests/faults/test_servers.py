"""Faults of Redis, MySQL and the disk."""

import resource
from contextlib import contextmanager

import pytest
from celery import Celery

from tests.faults.people import new_rows
from tests.faults.traps import ABANDONED, COMPUTED, SAVING, WRITTEN
from tests.faults.work import Import, Preprocessing
from tests.support import csv_bytes


def health(stage):
    response = stage.person.session.get(f"{stage.web.url}/health/")
    return response.status_code, response.text


def test_a_job_asked_for_while_redis_is_down_runs_when_it_is_back(distributed):
    work = Import(distributed)
    distributed.redis.kill()

    job = work.start()

    assert health(distributed) == (503, "unavailable\n")
    assert distributed.job(job, "status") == "queued"
    distributed.redis.start()
    work.assert_stored_once(job)
    assert health(distributed) == (200, "ok\n")


def test_running_and_waiting_jobs_outlive_a_redis_that_restarts_empty(distributed):
    works, traps, jobs = [Import(distributed) for _ in range(3)], [], []
    for work in works[:2]:
        traps.append(distributed.trap(work.task, COMPUTED))
        jobs.append(work.start())
        traps[-1].caught()
    jobs.append(works[2].start())

    distributed.redis.kill()
    distributed.redis.start()
    traps[0].open()

    assert [distributed.outcome(job) for job in jobs] == [("done", "")] * 3
    assert [distributed.versions(work.rows) for work in works] == [(60, 60)] * 3


@pytest.mark.parametrize(("kind", "moment"), [(Import, WRITTEN), (Preprocessing, COMPUTED)])
def test_a_job_outlives_a_crash_of_mysql(distributed, kind, moment):
    work = kind(distributed)
    trap = distributed.trap(work.task, moment)
    job = work.start()
    trap.caught()

    distributed.mysql.kill()
    assert health(distributed) == (503, "unavailable\n")
    trap.open()
    distributed.mysql.start()

    work.assert_stored_once(job)
    assert health(distributed) == (200, "ok\n")


def test_a_task_delivered_again_while_it_runs_and_afterwards_runs_once(distributed):
    work = Import(distributed)
    trap = distributed.trap(work.task, COMPUTED)
    job = work.start()
    trap.caught()

    def deliver():
        options = {"global_keyprefix": "qizhongjixie:"}
        with Celery(broker=distributed.redis.url, broker_transport_options=options, set_as_current=False) as sender:
            sender.send_task(distributed.job(job, "task"), args=[job], queue="short")
        # The queue keeps its order, so the message has been taken when a later job is done.
        distributed.draft(new_rows(3))

    deliver()
    work.assert_nothing_is_visible()
    trap.open()
    distributed.result(job)
    deliver()

    work.assert_stored_once(job)
    assert distributed.job(job, "attempts") == 1


def test_an_embedded_task_delivered_again_after_its_result_was_stored_adds_nothing(embedded):
    work = Import(embedded)
    job = work.start()
    embedded.result(job)
    embedded.query(f"UPDATE jobs_job SET status = 'queued', finished_at = NULL WHERE id = {job}")

    work.assert_stored_once(job)
    assert embedded.job(job, "attempts") == 2


def test_an_import_into_a_full_mysql_fails_with_the_reason_and_works_once_there_is_room(distributed):
    work = Import(distributed, 6000)
    distributed.await_analysis()
    with distributed.full_disk():
        status, reason = distributed.outcome(work.start())
        refused = distributed.person.send("/uploads/", files={"files": ("more.csv", csv_bytes(new_rows(30_000)))})

    assert (status, "is full" in reason) == ("failed", True)
    assert (refused.status_code, "disk is full" in refused.text) == (507, True)
    work.assert_nothing_is_visible()
    work.assert_stored_once(work.start())


@contextmanager
def no_file_larger_than(size, pid):
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


def test_an_import_that_cannot_commit_for_want_of_room_is_done_once_there_is_some(embedded):
    work = Import(embedded)
    trap = embedded.trap(work.task, WRITTEN)
    job = work.start()

    with no_file_larger_than(0, trap.caught()):
        trap.open()
        # The write lock comes free when the commit has failed. The worker cannot even note that.
        embedded.query("BEGIN IMMEDIATE")
        work.assert_nothing_is_visible()
        embedded.person.get("/inspections/")

    work.assert_stored_once(job)
    assert embedded.job(job, "attempts") == 2


def test_preprocessing_that_cannot_write_its_file_fails_with_the_reason_and_leaves_nothing(embedded):
    work = Preprocessing(embedded)
    embedded.await_analysis()
    files = embedded.files()
    trap = embedded.trap(work.task, SAVING)
    job = work.start()
    held = embedded.trap(work.task, ABANDONED)

    with no_file_larger_than(100, trap.caught()):
        trap.open()
        held.caught()
    held.open()

    assert embedded.outcome(job) == ("failed", "The server could not read or write a file: File too large")
    work.assert_nothing_is_visible()
    assert embedded.files() == files
    work.assert_stored_once(work.start())


def test_an_upload_that_does_not_fit_is_refused_and_leaves_nothing(embedded):
    embedded.await_analysis()
    before = embedded.files(), embedded.counts("inspections_upload")

    with no_file_larger_than(100, embedded.server.pid):
        refused = embedded.person.send("/uploads/", files={"files": ("more.csv", csv_bytes(new_rows()))})

    assert (refused.status_code, "disk is full" in refused.text) == (507, True)
    assert (embedded.files(), embedded.counts("inspections_upload")) == before
