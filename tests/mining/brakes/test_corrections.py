"""A log that went to the wrong hoist, or was read wrongly."""

import pytest
from django.apps import apps
from django.core.files.storage import default_storage

from inspections.brakelogs.models import Hoist, LabelSpan, SensorLog
from mining.brakes import decisions
from mining.brakes.acknowledging import Seen, acknowledge
from mining.brakes.simulation import as_csv, simulate_summaries
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train
from qizhongjixie.files.storage import named_files
from tests.mining.brakes.logs import imported
from tests.mining.brakes.pages import submit, url
from tests.mining.brakes.timelines import as_batch, as_file, episodes_of, state_of, summaries
from tests.support import run_jobs

TIGHT = summaries(1, {"clearance": 0.8})


@pytest.fixture
def other(db):
    return Hoist.objects.create(name="Auxiliary shaft")


@pytest.mark.parametrize("send", [as_file, as_batch])
def test_a_moved_log_takes_its_fault_and_its_note_along(as_admin, hoist, other, send):
    as_file(hoist, summaries(0))
    log = send(hoist, TIGHT)
    acknowledge(hoist, [Seen(hoist.episodes.get().pk)], "Seen", None)
    as_admin.post(url("log_move", log), {"hoist": other.pk})
    run_jobs()
    assert (state_of(hoist).status, episodes_of(hoist)) == ("normal", [])
    assert (state_of(other).status, episodes_of(other, "label", "acknowledgement__note")) == ("fault", [("F1", "Seen")])


def test_until_it_is_diagnosed_again_a_hoist_that_lost_a_log_is_not_normal(as_admin, hoist):
    as_file(hoist, TIGHT)
    as_admin.post(url("log_delete", as_file(hoist, summaries(2))))
    assert state_of(hoist).status == "unknown"
    run_jobs()
    assert state_of(hoist).status == "fault"


def test_a_deleted_log_leaves_no_file_and_the_rest_of_its_episode(as_admin, hoist, django_capture_on_commit_callbacks):
    first = as_file(hoist, TIGHT)
    as_file(hoist, summaries(2, {"clearance": 0.8}))
    before = named_files(apps.get_models())
    with django_capture_on_commit_callbacks(execute=True):
        as_admin.post(url("log_delete", first))
        run_jobs()
    assert episodes_of(hoist) == [("F1", "", 1, True)]
    assert set(filter(default_storage.exists, before)) <= named_files(apps.get_models())


@pytest.mark.parametrize("action", ["log_move", "log_delete", "log_read_again"])
def test_only_its_uploader_or_an_admin_puts_a_log_right(as_inspector, admin, hoist, other, action):
    assert as_inspector.post(url(action, as_file(hoist, TIGHT, admin)), {"hoist": other.pk}).status_code == 403


def test_the_api_moves_withdraws_and_deletes(as_inspector, inspector, hoist, other):
    address = f"/api/v1/brake-logs/{as_file(hoist, TIGHT, inspector).pk}/"
    for change, status in [({"hoist": other.pk}, "fault"), ({"withdrawn": True}, "unknown")]:
        assert as_inspector.patch(address, change, content_type="application/json").json().items() >= change.items()
        run_jobs()
        assert (state_of(hoist).status, state_of(other).status) == ("unknown", status)
    assert [as_inspector.delete(address).status_code for _ in range(2)] == [204, 404]


def test_a_log_read_again_replaces_the_first_reading_and_keeps_its_labels(as_inspector, inspector, hoist):
    log = as_file(hoist, summaries(0, runout=0.09), inspector)
    LabelSpan.objects.create(log=log, first=0, last=0, label="F6")
    as_inspector.post(url("log_read_again", log))
    submit(as_inspector, as_inspector.get(run_jobs().result_url), unit_E="cm", **{"import": ""})
    again = hoist.logs.current().get()
    assert (state_of(hoist).status, again.spans.count()) == ("fault", 1)
    assert SensorLog.objects.get(pk=log.pk).withdrawn


@pytest.mark.parametrize("action", ["withdraw", "log_move", "log_delete"])
def test_a_model_says_that_a_log_it_was_trained_on_has_gone(as_admin, admin, hoist, other, action):
    log = imported(hoist, as_csv(simulate_summaries(60, seed=0)))
    model = train(pretreat(hoist, PretreatOptions([log.pk]), admin), TrainOptions(["F7"]), admin)
    decisions.activate(hoist, model, admin)
    assert "withdrawn log" not in as_admin.get(url("hoist", hoist)).text
    as_admin.post(url(action, log), {"hoist": other.pk})
    pages = [url("hoist", hoist), url("model", model), url("models", hoist)]
    assert ["Trained on a withdrawn log" in as_admin.get(page).text for page in pages] == [True] * 3
    assert as_admin.get(model.pretreatment.get_absolute_url()).status_code == 200
