import os
import signal

import pytest

from tests.faults.traps import COMMITTED, DEADLY, WRITTEN
from tests.faults.work import KINDS, Import


@pytest.mark.parametrize("kind", KINDS)
def test_a_worker_killed_before_its_commit_and_the_next_one_after_it_store_one_result(stage, kind):
    work = kind(stage)
    traps = stage.trap(work.task, WRITTEN), stage.trap(work.task, COMMITTED)
    job = work.start()

    worker = traps[0].caught()
    work.assert_nothing_is_visible()
    os.kill(worker, signal.SIGKILL)
    os.kill(traps[1].caught(), signal.SIGKILL)

    work.assert_stored_once(job)
    assert stage.job(job, "attempts") == 3


@pytest.mark.parametrize("kind", KINDS)
def test_work_goes_on_when_a_killed_server_is_started_again(stage, kind):
    work = kind(stage)
    trap = stage.trap(work.task, WRITTEN)
    job = work.start()

    stage.crash_host_of(trap.caught())
    stage.mend()

    work.assert_stored_once(job)
    assert stage.job(job, "attempts") == 2


def test_another_host_takes_over_from_one_that_never_comes_back(distributed):
    work = Import(distributed)
    trap = distributed.trap(work.task, WRITTEN)
    job = work.start()

    distributed.crash_host_of(trap.caught())

    assert distributed.outcome(job) == ("done", "")
    assert distributed.versions(work.rows) == (60, 60)


def test_workers_leave_with_their_killed_server_and_commit_nothing(embedded):
    work = Import(embedded)
    trap = embedded.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()

    embedded.server.kill()
    embedded.server.wait()
    # The write lock comes free only when the trapped worker has gone.
    embedded.query("BEGIN IMMEDIATE")

    work.assert_nothing_is_visible()
    embedded.mend()
    work.assert_stored_once(job)


def test_a_job_that_kills_every_worker_is_given_up_and_the_site_goes_on(stage):
    work = Import(stage)
    trap = stage.trap(work.task, DEADLY)

    status, reason = stage.outcome(work.start())

    assert status == "failed"
    assert reason.startswith("Gave up after 3 attempts. The worker stopped without saying why.")
    work.assert_nothing_is_visible()
    trap.open()
    work.assert_stored_once(work.start())
