import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from qizhongjixie.jobs import recovery
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.running import run
from qizhongjixie.messages import Message


def new_job(**fields):
    return Job.objects.create(task="work", title=Message("Jobs").to_json(), **{"queue": "long"} | fields)


def sent_by_a_worker_for(monkeypatch, *queues):
    sent = []
    monkeypatch.setattr(recovery, "ROUTINES", [])
    monkeypatch.setattr(recovery, "send", lambda job: sent.append(job) is None)
    recovery.Sweeper(list(queues)).sweep()
    recovery.Housekeeper(list(queues)).sweep()
    return sent


def test_an_unhurried_job_waits_for_its_time_and_for_other_jobs(db, monkeypatch):
    unhurried = new_job(not_before=timezone.now() + timedelta(hours=1))
    assert sent_by_a_worker_for(monkeypatch, "long", "short") == []
    Job.objects.update(not_before=timezone.now())
    other = new_job()
    assert sent_by_a_worker_for(monkeypatch, "long", "short") == [other]
    other.cancel()
    assert sent_by_a_worker_for(monkeypatch, "short") == []
    assert sent_by_a_worker_for(monkeypatch, "long", "short") == [unhurried]


@pytest.mark.django_db(transaction=True)
def test_an_unhurried_job_gives_way_and_loses_no_attempt(settings):
    settings.JOB_HEARTBEAT_SECONDS = 0.01
    unhurried = new_job(not_before=timezone.now())
    new_job(created_at=timezone.now() - timedelta(minutes=1))

    def endless(progress, user):
        for _ in range(6000):
            progress(0.5)
            threading.Event().wait(0.01)
        return "/"

    run(unhurried.pk, endless)
    unhurried.refresh_from_db()
    assert (unhurried.status, unhurried.attempts) == (Status.QUEUED, 0)
