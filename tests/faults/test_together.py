"""People and jobs that get in each other's way."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial

from qizhongjixie.jobs.cache import ProgressCache
from qizhongjixie.jobs.models import Job
from tests.faults.people import Person, new_rows
from tests.faults.stages import NAMES
from tests.faults.traps import COMPUTED, WRITTEN, eventually
from tests.faults.work import Import, Preprocessing
from tests.support import csv_bytes

PAGES = ("/", "/inspections/", "/uploads/", "/datasets/", "/jobs/")


def test_overlapping_files_imported_at_once_store_each_inspection_once(stage):
    rows = new_rows(90)
    people = stage.person, Person(stage.web.url, NAMES[1])
    drafts = [stage.result(person.upload(part)) for person, part in zip(people, (rows[:60], rows[30:]), strict=True)]
    jobs = []
    # Both have read their files and seen that nothing is stored before either goes on.
    for person, draft in zip(people, drafts, strict=True):
        trap = stage.trap("import_upload", COMPUTED)
        jobs.append(person.start_import(draft))
        trap.caught()
    trap.open()

    assert [stage.result(job) for job in jobs] == drafts
    assert stage.versions(rows) == (90, 90)
    counted = stage.query(f"SELECT new, same FROM inspections_upload WHERE id IN {tuple(drafts)}")
    assert sorted(counted) == [(30, 30), (60, 0)]


def test_one_file_imported_by_two_people_at_once_is_one_upload(stage):
    rows = new_rows()
    people = stage.person, Person(stage.web.url, NAMES[1])
    drafts = [stage.result(person.upload(rows)) for person in people]
    jobs = []
    for person, draft in zip(people, drafts, strict=True):
        trap = stage.trap("import_upload", COMPUTED)
        jobs.append(person.start_import(draft))
        trap.caught()
    trap.open()

    assert len({stage.result(job) for job in jobs}) == 1
    assert stage.versions(rows) == (60, 60)


def test_of_files_chosen_together_the_last_has_its_say_though_the_first_lost_its_worker(stage):
    rows = new_rows()
    files = [("files", (f"{owner}.csv", csv_bytes([row | {"owner": owner} for row in rows]))) for owner in "AB"]
    batch = stage.person.send("/uploads/", files=files).headers["Location"]
    stage.settle()
    trap = stage.trap("import_upload", COMPUTED)
    stage.person.post(batch)
    worker = trap.caught()
    # The site's own jobs may take a number between the two.
    [(last,), (first,)] = stage.query("SELECT id FROM jobs_job WHERE user_id IS NOT NULL ORDER BY id DESC LIMIT 2")
    eventually(lambda: stage.job(last, "status") == "running")

    os.kill(worker, signal.SIGKILL)

    assert [stage.outcome(job) for job in (first, last)] == [("done", "")] * 2
    assert stage.query(f"SELECT owner FROM xcjy_data WHERE is_current AND report_no = '{rows[0]['report_no']}'") == [
        ("B",)
    ]


def test_a_run_whose_upload_is_withdrawn_meanwhile_is_whole_and_known_to_be_out_of_date(stage):
    work = Preprocessing(stage)
    trap = stage.trap(work.task, COMPUTED)
    job = work.start()
    trap.caught()

    stage.result(stage.person.post(f"/uploads/{work.upload}/withdraw/"))
    trap.open()

    work.assert_stored_once(job)
    assert stage.versions(work.rows) == (60, 0)
    made_from = stage.value(f"SELECT records_version FROM preprocessing_dataset WHERE id = {stage.result(job)}")
    assert made_from < stage.value("SELECT version FROM inspections_recordsstate")


def test_a_job_cancelled_inside_its_transaction_stores_nothing(stage, monkeypatch):
    work = Import(stage)
    trap = stage.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()

    with ThreadPoolExecutor() as pool:
        cancelling = pool.submit(stage.person.post, f"/jobs/{job}/cancel/")
        if hasattr(stage, "mysql"):
            cancelling.result()
        else:
            # On SQLite the request waits for the job's transaction, after leaving word in the data folder.
            notes = ProgressCache(stage.web.folder / "progress", {})
            monkeypatch.setattr("qizhongjixie.jobs.models.caches", {"jobs": notes})
            created = datetime.fromisoformat(stage.job(job, "created_at") + "Z")
            eventually(Job(pk=job, created_at=created).cancel_is_shared)
        trap.open()

    assert stage.outcome(job) == ("cancelled", "")
    work.assert_nothing_is_visible()


def test_a_job_run_again_after_its_draft_was_discarded_says_so(stage):
    work = Import(stage)
    trap = stage.trap(work.task, COMPUTED)
    job = work.start()
    worker = trap.caught()

    stage.person.post(f"/uploads/{work.draft}/discard/")
    os.kill(worker, signal.SIGKILL)

    assert stage.outcome(job) == ("failed", "What this job was to work on has been deleted.")
    work.assert_nothing_is_visible()


def test_ten_people_upload_and_browse_at_once(stage):
    common = new_rows(30)
    files = [[*common, *new_rows(300)] for _ in NAMES]

    def work(name, rows):
        person = Person(stage.web.url, name)

        def browse_until_done(job):
            eventually(lambda: all(map(person.get, PAGES)) and stage.job(job, "finished_at"))
            assert stage.job(job, "attempts") == 1
            return stage.result(job)

        browse_until_done(person.start_import(browse_until_done(person.upload(rows))))

    with ThreadPoolExecutor(len(NAMES)) as pool:
        list(pool.map(work, NAMES, files))

    assert stage.versions([row for rows in files for row in rows]) == (3030, 3030)


def test_pages_answer_while_an_import_holds_the_write_lock(embedded):
    work = Import(embedded)
    # The overview stores its figures when they are stale, and would wait for the lock to do so.
    embedded.person.get("/")
    embedded.await_analysis()
    trap = embedded.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()

    for page in (*PAGES, f"/jobs/{job}/", "/health/"):
        shown = embedded.person.get(page)
        assert not [row for row in work.rows if f">{row['report_no']}<" in shown]
    work.assert_nothing_is_visible()
    trap.open()

    work.assert_stored_once(job)


def test_a_backup_neither_waits_for_an_import_nor_holds_half_of_it(stage, embedded_site, tmp_path):
    work = Import(stage)
    trap = stage.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()

    stage.web.succeed("backup", tmp_path / "site.zip")
    trap.open()
    work.assert_stored_once(job)

    embedded_site.succeed("restore", tmp_path / "site.zip")
    query = embedded_site.query
    assert query("SELECT COUNT(*) FROM xcjy_data") == [(work.before["xcjy_data"],)]
    # The restored site takes the import up again.
    embedded_site.start("worker", "--short", 0)
    eventually(lambda: query(f"SELECT 1 FROM jobs_job WHERE id = {job} AND status = 'done'"))
    assert query("SELECT COUNT(*) FROM xcjy_data") == [(work.before["xcjy_data"] + 60,)]


def test_a_worker_started_by_celerys_own_command_does_the_work(distributed):
    for supervisor in distributed.hosts.values():
        supervisor.terminate()
        supervisor.wait()
    command = [sys.executable, "-m", "celery", "-A", "qizhongjixie", "worker"]
    with subprocess.Popen(command, env=distributed.web.environment) as worker:
        try:
            work = Preprocessing(distributed)
            work.assert_stored_once(work.start())
        finally:
            worker.kill()


def test_of_corrections_made_at_once_one_is_accepted(stage):
    rows = new_rows(10)
    upload = stage.result(stage.person.start_import(stage.result(stage.person.upload(rows))))
    people = [Person(stage.web.url, NAMES[0]) for _ in range(4)]

    def correct(page, person, form):
        return person.send(page, form).status_code

    stored = stage.query(f"SELECT id FROM xcjy_data WHERE upload_id = {upload} ORDER BY id")
    with ThreadPoolExecutor(len(people)) as pool:
        for (pk,) in stored:
            page = f"/uploads/correct/{pk}/"
            forms = [person.filled_in(page, date=f"2024-04-0{day}") for day, person in enumerate(people, 1)]
            assert sorted(pool.map(partial(correct, page), people, forms)) == [200, 200, 200, 302]

    assert stage.versions(rows) == (20, 10)
    assert stage.value("SELECT inspections FROM inspections_recordsstate") == stage.value(
        "SELECT COUNT(*) FROM xcjy_data WHERE is_current"
    )


def test_of_files_imported_at_once_that_disagree_on_a_reports_date_the_second_asks(stage):
    rows = new_rows(3)
    drafts = [
        stage.result(stage.person.upload([row | {"date": day} for row in rows])) for day in ("2024-03-15", "2024-03-16")
    ]
    jobs = []
    for draft in drafts:
        trap = stage.trap("import_upload", COMPUTED)
        jobs.append(stage.person.start_import(draft))
        trap.caught()
    trap.open()

    [(done, _), (failed, why)] = sorted(stage.outcome(job) for job in jobs)
    assert (done, failed, "is stored already" in why) == ("done", "failed", True)
    assert stage.versions(rows) == (3, 3)
    assert sum("Is it the same inspection?" in stage.person.get(f"/uploads/{draft}/") for draft in drafts) == 1
