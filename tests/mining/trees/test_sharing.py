import json

import pytest

from mining.engine.trees import Study
from mining.trees import sharing, tasks
from mining.trees.models import FoldResult, TreeRun
from mining.trees.service import train
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.recovery import WORKER_DIED
from tests.mining.trees.fleets import planted_rows
from tests.support import csv_bytes

FOLDS = [0, 1, 2, 3, 4]


def figures(report):
    return report | {"models": {name: model | {"build_seconds": 0} for name, model in report["models"].items()}}


class Cluster:
    """Runs a training job, and lets a test play the other workers once the folds are on offer."""

    def __init__(self, dataset, monkeypatch):
        self.dataset, self.monkeypatch = dataset, monkeypatch
        alone = train(dataset, level="attribute")
        self.expected = figures(TreeRun.objects.get().comparison)
        alone.delete()
        self.evaluated = []
        evaluate = Study.evaluate_fold
        monkeypatch.setattr(Study, "evaluate_fold", lambda *args: self.evaluated.append(args[1]) or evaluate(*args))

    def offered(self):
        return list(Job.objects.filter(task=tasks.evaluate_fold.name).order_by("pk"))

    def train(self, meanwhile=lambda: None):
        fit = Study.fit
        self.monkeypatch.setattr(Study, "fit", lambda *args: (meanwhile(), fit(*args))[1])
        self.job = tasks.start_training(self.dataset, None, level="attribute", algorithm="tuned")
        tasks.train_tree.run(self.job.pk)
        self.job.refresh_from_db()
        assert not self.offered()
        assert not FoldResult.objects.exists()

    def assert_trained_once(self):
        assert self.job.status == Status.DONE, self.job.error
        assert figures(TreeRun.objects.get().comparison) == self.expected
        assert sorted(self.evaluated) == FOLDS


@pytest.fixture
def cluster(dataset, settings, monkeypatch):
    # Nothing is sent to it, as a test's transaction never commits.
    settings.REDIS_URL = "redis://127.0.0.1/0"
    monkeypatch.setattr(sharing, "WORTH_SHARING", 0)
    return Cluster(dataset, monkeypatch)


def test_one_worker_takes_back_all_its_folds(cluster):
    seen = []
    cluster.train(lambda: seen.extend(job.arguments["fold"] for job in cluster.offered()))
    assert seen == FOLDS
    cluster.assert_trained_once()


@pytest.mark.parametrize("helped", [2, 5])
def test_folds_that_helpers_evaluate_are_not_evaluated_again(cluster, helped):
    cluster.train(lambda: [tasks.evaluate_fold.run(job.pk) for job in cluster.offered()[:helped]])
    assert cluster.evaluated[:helped] == FOLDS[:helped]
    cluster.assert_trained_once()


def test_the_fold_of_a_dead_helper_is_taken_back_when_its_lease_ends(cluster, monkeypatch):
    def claimed():
        return Job.objects.filter(pk=cluster.offered()[0].pk)

    def wait(_seconds):
        assert sorted(cluster.evaluated) == FOLDS[1:]
        claimed().release(WORKER_DIED)

    monkeypatch.setattr(sharing, "sleep", wait)
    cluster.train(lambda: claimed().update(status=Status.RUNNING, attempts=1))
    assert cluster.evaluated[-1] == 0
    cluster.assert_trained_once()


@pytest.mark.parametrize("status", [Status.FAILED, Status.CANCELLED, Status.DONE])
def test_a_helper_that_ends_without_a_result_is_replaced(cluster, status):
    cluster.train(lambda: Job.objects.filter(pk=cluster.offered()[1].pk).end(status))
    cluster.assert_trained_once()


def test_cancelling_the_training_stops_its_helpers(cluster, monkeypatch):
    helpers = []

    def claim():
        helpers.extend(cluster.offered())
        tasks.evaluate_fold.run(helpers[0].pk)
        Job.objects.filter(pk=helpers[1].pk).update(status=Status.RUNNING)

    monkeypatch.setattr(sharing, "sleep", lambda _seconds: cluster.job.cancel())
    cluster.train(claim)
    assert cluster.job.status == Status.CANCELLED
    assert helpers[1].cancel_is_shared()
    assert not TreeRun.objects.exists()


@pytest.mark.parametrize(("broker", "cells"), [("", 0), ("redis://127.0.0.1/0", sharing.WORTH_SHARING)])
def test_an_embedded_site_and_small_data_offer_nothing(cluster, settings, monkeypatch, broker, cells):
    settings.REDIS_URL = broker
    monkeypatch.setattr(sharing, "WORTH_SHARING", cells)
    monkeypatch.setattr(tasks.evaluate_fold, "enqueue", None)
    cluster.train()
    cluster.assert_trained_once()


LEADER = """
import json, time
from mining.preprocessing.models import Dataset
from mining.trees import service, sharing, tasks
from qizhongjixie.messages import Message

def offer(fold):
    job = tasks.evaluate_fold.enqueue(None, Message("Fold"), dataset_id=dataset.pk, fold=fold, **options)
    deadline = time.monotonic() + 240
    while not job.is_finished and time.monotonic() < deadline:
        time.sleep(0.05)
        job.refresh_from_db()
    statuses.append(job.status)
    return job

sharing.WORTH_SHARING = 0
dataset, options, statuses = Dataset.objects.get(), {"level": "attribute", "algorithm": "c45"}, []
shared = service.train(dataset, offer=offer, **options)
print(json.dumps([statuses, shared.comparison, service.train(dataset, level="attribute").comparison]))
"""


def test_a_real_worker_evaluates_folds_over_redis_and_mysql(mysql_site, tmp_path):
    (tmp_path / "ledger.csv").write_bytes(csv_bytes(planted_rows()))
    assert mysql_site.run("analyze", tmp_path / "ledger.csv").returncode == 0
    mysql_site.start("worker", "--short", 0)
    leader = mysql_site.run("shell", "--no-imports", "--command", LEADER)
    assert leader.returncode == 0, leader.stderr
    statuses, shared, alone = json.loads(leader.stdout)
    assert statuses == ["done"] * 5
    for name, model in alone["models"].items():
        assert shared["models"][name]["confusion"] == model["confusion"]
