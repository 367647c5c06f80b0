from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import OperationalError
from django.utils import timezone

from inspections.uploads.tasks import preview_upload
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.jobs import recovery
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.progress import Postponed
from qizhongjixie.jobs.running import run
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


@pytest.fixture
def job(inspector):
    return Job.objects.create(task="work", title=Message("Jobs").to_json(), queue="long", user=inspector)


def storing(before_storing=lambda: None):
    def work(progress, user):
        before_storing()
        with progress.publishing():
            AuditEvent.objects.create(action="result", summary={})
        return "/result/"

    return work


def raising(error):
    def work(progress, user):
        raise error

    return work


def outcome(job):
    job.refresh_from_db()
    return job.status, AuditEvent.objects.filter(action="result").count()


def test_a_job_delivered_twice_runs_once(job):
    run(job.pk, storing(lambda: run(job.pk, storing())))
    run(job.pk, storing())
    assert outcome(job) == (Status.DONE, 1)
    assert job.result_url == "/result/"


def test_a_job_cancelled_while_it_waits_never_runs(job):
    job.cancel()
    run(job.pk, storing())
    assert outcome(job) == (Status.CANCELLED, 0)


def test_a_job_cancelled_while_it_runs_stores_nothing(job):
    run(job.pk, storing(job.cancel))
    assert outcome(job) == (Status.CANCELLED, 0)


def test_work_stops_at_its_next_report_once_cancelled(job):
    reached = []

    def work(progress, user):
        job.cancel()
        progress(0.5)
        reached.append("the end")

    run(job.pk, work)
    assert (outcome(job)[0], reached) == (Status.CANCELLED, [])


def test_an_earlier_failure_no_longer_guesses_at_its_cause(job):
    migration = import_module("qizhongjixie.jobs.migrations.0003_claim_no_cause")
    Job.objects.update(status=Status.RUNNING, attempts=3)
    Job.objects.release(Message(migration.GUESS))

    migration.reword(apps, None)

    assert say(Job.objects.get().error) == f"Gave up after 3 attempts. {recovery.WORKER_DIED}"


def test_a_worker_that_was_taken_over_stores_nothing(job):
    def be_taken_over():
        Job.objects.release(recovery.WORKER_DIED)
        run(job.pk, storing())

    run(job.pk, storing(be_taken_over))
    assert outcome(job) == (Status.DONE, 1)
    assert job.attempts == 2


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (Refusal(Message("Ask for at least one worker.")), "Ask for at least one worker."),
        (OSError(28, "No space left on device"), "No space left on device"),
        (MemoryError(), "out of memory"),
        (KeyError("a secret"), "An unexpected error (KeyError)"),
    ],
)
def test_a_failed_job_says_why(job, as_inspector, error, reason):
    run(job.pk, raising(error))
    page = as_inspector.get(job.get_absolute_url()).text
    assert outcome(job)[0] == Status.FAILED
    assert reason in page
    assert "a secret" not in page


@pytest.mark.django_db(transaction=True)
def test_a_job_that_loses_the_database_is_tried_again_and_then_given_up(job):
    statuses = []
    for _ in range(3):
        run(job.pk, raising(OperationalError("gone away")))
        statuses.append(outcome(job)[0])
    assert statuses == [Status.QUEUED, Status.QUEUED, Status.FAILED]
    assert "gone away" in say(job.error)


def test_a_postponed_job_waits_again_however_often(job):
    for _ in range(5):
        run(job.pk, raising(Postponed()))
    assert (outcome(job)[0], job.attempts) == (Status.QUEUED, 0)


def test_a_message_that_names_another_task_starts_nothing(job):
    preview_upload.run(job.pk)
    assert outcome(job)[0] == Status.QUEUED


def test_the_sweep_releases_only_silent_jobs_and_sends_each_once(job, monkeypatch, settings):
    sent = []
    monkeypatch.setattr(recovery, "send", lambda waiting: sent.append(waiting.pk) or True)
    Job.objects.update(status=Status.RUNNING, heartbeat_at=timezone.now())
    sweeper = recovery.Sweeper(["long"])
    sweeper.sweep()
    assert sent == []

    Job.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS + 5))
    sweeper.sweep()
    sweeper.sweep()
    assert sent == [job.pk]


def test_the_page_shows_the_stage_and_then_leads_to_the_result(job, as_inspector):
    seen = []

    def work(progress, user):
        progress.part(0.5, 1, Message("Making the tables"))
        seen.append(as_inspector.get(job.get_absolute_url(), headers={"HX-Request": "true"}).text)
        return "/result/"

    run(job.pk, work)
    assert "Making the tables · 50%" in seen[0]
    assert as_inspector.get(job.get_absolute_url()).url == "/result/"


def test_only_its_owner_or_an_admin_cancels_a_job(job, as_manager, as_inspector):
    assert as_manager.post(f"/jobs/{job.pk}/cancel/").status_code == 403
    assert outcome(job)[0] == Status.QUEUED
    as_inspector.post(f"/jobs/{job.pk}/cancel/")
    assert outcome(job)[0] == Status.CANCELLED
