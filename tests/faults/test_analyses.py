"""Cancelling and deleting while MySQL's workers are at it, and the fleet's analysis among people's jobs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.people import new_rows
from tests.faults.traps import COMMITTED, COMPUTED, WRITTEN, eventually
from tests.faults.work import Mining, Preprocessing, Training

DELETED = ("failed", "What this job was to work on has been deleted.")
WAITING = "SELECT 1 FROM information_schema.processlist WHERE info LIKE '%FOR UPDATE' AND time > 0"
ANALYSIS = "jobs_job WHERE task LIKE '%update_analysis'"


def inspections_analysed(stage):
    stage.await_analysis()
    return stage.value("SELECT inspections FROM preprocessing_dataset WHERE automatic")


@pytest.mark.parametrize("kind", [Mining, Training])
@pytest.mark.parametrize("moment", [COMPUTED, WRITTEN])
def test_a_dataset_deleted_during_a_job_leaves_no_run_and_no_dead_link(distributed, kind, moment):
    stage, work = distributed, kind(distributed)
    trap = stage.trap(work.task, moment)
    job = work.start()
    trap.caught()

    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(stage.person.post, f"/datasets/{work.dataset}/delete/")
        # A job that is storing its result holds the dataset, and the deletion waits for it.
        eventually(lambda: deleting.done() or stage.query(WAITING))
        trap.open()
        deleting.result()

    assert stage.outcome(job) in ([DELETED] if moment == COMPUTED else [DELETED, ("done", "")])
    assert work.added()[:2] == [0, 0]
    for number in (stage.value("SELECT MAX(id) FROM jobs_job WHERE task LIKE '%make_dataset'"), job):
        stage.person.get(f"/jobs/{number}/")


def test_mining_the_latest_records_cancelled_half_way_leaves_no_dataset(distributed):
    stage, work = distributed, Mining(distributed)
    run = stage.result(work.start())
    stage.imported(new_rows(3))
    # As if `analyze` had made it, so that the latest records differ from its own.
    stage.query(f"UPDATE preprocessing_dataset SET user_id = NULL WHERE id = {work.dataset}")
    before = stage.counts(*Preprocessing.tables)
    trap = stage.trap("mine_again", COMMITTED)
    job = stage.person.post(f"/rules/{run}/rerun/")
    trap.caught()
    assert stage.counts(*Preprocessing.tables) != before

    stage.person.post(f"/jobs/{job}/cancel/")
    trap.open()

    assert stage.outcome(job) == ("cancelled", "")
    assert stage.counts(*Preprocessing.tables) == before


def test_the_analysis_follows_imports_by_itself_and_a_cancelled_one_waits_for_the_next(stage):
    stage.imported(new_rows())
    before = inspections_analysed(stage)
    trap = stage.trap("update_analysis", COMPUTED)
    stage.imported(new_rows(3))
    trap.caught()
    job = stage.value(f"SELECT MAX(id) FROM {ANALYSIS}")

    stage.person.post(f"/jobs/{job}/cancel/")
    trap.open()

    assert stage.outcome(job) == ("cancelled", "")
    assert "Its update was cancelled" in stage.person.get("/rules/")
    assert stage.value(f"SELECT MAX(id) FROM {ANALYSIS}") == job
    stage.imported(new_rows(3))
    assert inspections_analysed(stage) == before + 6
    assert stage.value("SELECT COUNT(*) FROM preprocessing_dataset WHERE automatic") == 1
