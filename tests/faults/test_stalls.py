import pytest

from tests.faults.traps import COMPUTED, CONFIRMED, ROUTINES_WAITING, WRITTEN
from tests.faults.work import Import


def wake_and_see_it_change_nothing(stage, work, job, trap):
    ended = stage.job(job, "finished_at")
    stage.thaw()
    trap.open()
    # Both workers hold a new job at once only when the woken one has finished with the old.
    others = [Import(stage), Import(stage)]
    jobs = []
    for other in others:
        held = stage.trap(other.task, COMPUTED)
        jobs.append(other.start())
        held.caught()
    held.open()
    assert [stage.outcome(other) for other in jobs] == [("done", "")] * 2
    assert stage.versions(work.rows) == (60, 60)
    assert work.added() == [3 * 60, 3 * 60, 3, 3]
    assert (stage.job(job, "status"), stage.job(job, "finished_at")) == ("done", ended)


def test_a_worker_that_wakes_after_its_job_was_taken_over_changes_nothing(stage):
    work = Import(stage)
    trap = stage.trap(work.task, COMPUTED)
    job = work.start()

    stage.freeze_host_of(trap.caught())

    assert stage.outcome(job) == ("done", "")
    assert stage.job(job, "attempts") == 2
    wake_and_see_it_change_nothing(stage, work, job, trap)


@pytest.mark.parametrize("moment", [WRITTEN, CONFIRMED])
def test_a_host_that_freezes_in_its_transaction_loses_its_locks(distributed, moment):
    work = Import(distributed)
    trap = distributed.trap(work.task, moment)
    job = work.start()

    distributed.freeze_host_of(trap.caught())
    distributed.trap(*ROUTINES_WAITING)

    work.assert_stored_once(job)
    wake_and_see_it_change_nothing(distributed, work, job, trap)


def test_a_worker_that_freezes_with_the_write_lock_is_replaced(embedded):
    work = Import(embedded)
    trap = embedded.trap(work.task, WRITTEN)
    job = work.start()

    embedded.freeze(trap.caught())

    work.assert_stored_once(job)
