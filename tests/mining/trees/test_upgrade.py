"""What release 1.0.0 left behind."""

from importlib import import_module

from django.apps import apps

from mining.trees.models import TreeRun
from mining.trees.tasks import start_training
from qizhongjixie.jobs.models import Job, Status
from tests.support import run_jobs


def test_a_training_whose_folds_were_offered_to_other_workers_ends_without_them(dataset):
    training = start_training(dataset, None, level="attribute", algorithm="tuned")
    for status in (Status.QUEUED, Status.RUNNING):
        Job.objects.create(task="mining.trees.tasks.evaluate_fold", title={}, status=status)

    import_module("mining.trees.migrations.0003_drop_shared_folds").delete_fold_jobs(apps, None)
    run_jobs()

    training.refresh_from_db()
    assert (training.status, training.result_url) == (Status.DONE, TreeRun.objects.get().get_absolute_url())
    assert not Job.objects.unfinished().exists()
