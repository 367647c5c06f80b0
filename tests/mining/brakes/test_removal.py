import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.urls import reverse

from inspections.brakelogs.models import Hoist, SensorLog
from mining.brakes import corrections, decisions
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.models import BrakeModel
from mining.brakes.removal import delete_hoist
from mining.brakes.simulation import as_csv, simulate_summaries
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train
from mining.trees.models import TreeRun
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.files.storage import named_files
from qizhongjixie.messages import Refusal
from tests.mining.brakes.logs import imported
from tests.support import run_jobs

LABELLED = as_csv(simulate_summaries(60, seed=0))


@pytest.fixture
def log(hoist):
    return imported(hoist, LABELLED)


@pytest.fixture
def model(hoist, log, manager):
    """In use, and the one that diagnosed the log."""
    trained = train(pretreat(hoist, PretreatOptions([log.pk]), manager), TrainOptions(["F7"]), manager)
    decisions.activate(hoist, trained, manager)
    diagnose_again(hoist)
    return trained


def test_a_hoist_is_deleted_only_with_no_log_in_use_and_its_name_typed(as_admin, admin, hoist, log):
    address = reverse("brakes:delete", args=[hoist.pk])
    assert "in use: 1. Withdraw them first" in as_admin.post(address, {"name": "Main shaft"}).text
    corrections.set_withdrawn(log, True, admin)
    assert "Nothing was deleted" in as_admin.post(address, {"name": "Main"}).text
    assert SensorLog.objects.count() == 1
    assert "Main shaft has been deleted" in as_admin.post(address, {"name": "main shaft"}, follow=True).text
    assert AuditEvent.objects.get(action="hoist.delete").before == {"name": "Main shaft", "logs": 1, "models": 0}


def test_a_deleted_hoist_takes_its_files_and_trees_and_nothing_of_another(
    admin, hoist, log, model, django_capture_on_commit_callbacks
):
    own = named_files(apps.get_models())
    other = imported(Hoist.objects.create(name="Auxiliary shaft"), LABELLED)
    others = named_files(apps.get_models()) - own
    corrections.set_withdrawn(log, True, admin)
    with django_capture_on_commit_callbacks(execute=True):
        delete_hoist(hoist, hoist.name, admin)
    assert set(filter(default_storage.exists, own | others)) == others == named_files(apps.get_models())
    assert (list(SensorLog.objects.all()), TreeRun.objects.count()) == ([other], 0)


def test_the_api_deletes_a_hoist_on_the_same_terms(as_admin, admin, hoist, log):
    def delete(query):
        return as_admin.delete(f"/api/v1/hoists/{hoist.pk}/{query}").status_code

    assert delete("?name=Main+shaft") == 400
    corrections.set_withdrawn(log, True, admin)
    assert [delete(query) for query in ("", "?name=Other", "?name=Main+shaft", "")] == [400, 400, 204, 404]


def test_an_import_that_outlasts_its_hoist_says_so(admin, hoist):
    delete_hoist(Hoist.objects.get(), hoist.name, admin)
    with pytest.raises(Refusal, match="has been deleted"):
        imported(hoist, LABELLED)


def test_the_model_in_use_is_not_deleted(as_manager, model):
    as_manager.post(reverse("brakes:model_delete", args=[model.pk]))
    assert "is in use" in run_jobs(may_fail=True).error["template"]
    assert BrakeModel.objects.get() == model


def test_a_deleted_model_leaves_even_a_withdrawn_log_a_diagnosis(as_manager, admin, hoist, log, model):
    corrections.set_withdrawn(log, True, admin)
    decisions.activate(hoist, None, admin)
    as_manager.post(reverse("brakes:model_delete", args=[model.pk]))
    assert as_manager.get(run_jobs().result_url).status_code == 200
    assert "laboratory model." in as_manager.get(reverse("brakes:log", args=[log.pk])).text
    assert SensorLog.objects.get().diagnosis.model is None
    assert (TreeRun.objects.count(), AuditEvent.objects.filter(action="brakemodel.delete").count()) == (0, 1)


def test_a_deleted_models_version_is_never_given_again(as_manager, manager, hoist, model):
    decisions.activate(hoist, None, manager)
    as_manager.post(reverse("brakes:model_delete", args=[model.pk]))
    run_jobs()
    assert train(model.pretreatment, TrainOptions(["F7"]), manager).version == 2
