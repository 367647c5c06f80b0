"""Mining again, saving thresholds, and deleting what jobs work on."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from mining.associations import building, search
from mining.associations.models import AssociationRun
from mining.associations.service import keep_thresholds, mine, site_thresholds
from mining.preprocessing.models import BooleanRow, Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from qizhongjixie.jobs.models import Job
from qizhongjixie.translations import say
from tests.mining.associations.ledgers import mined, planted_rows, text_of
from tests.pages import save
from tests.support import csv_bytes, import_rows, ledger_row, run_jobs

TYPED = {"level": "attribute", "min_support": "1", "min_confidence": "10"}


@pytest.fixture
def analyzed(db, tmp_path):
    """The run that the command stored, after which one more inspection came."""
    (tmp_path / "ledger.csv").write_bytes(csv_bytes(planted_rows()))
    call_command("analyze", tmp_path / "ledger.csv")
    import_rows([ledger_row(1000, "track")])
    return AssociationRun.latest()


def mine_again(client, run, **sent):
    client.post(reverse("associations:rerun", args=[run.pk]), sent)
    return run_jobs(may_fail=True)


def while_mining(monkeypatch, interfere):
    build = building.build
    monkeypatch.setattr(building, "build", lambda *given: (build(*given), interfere())[0])


def test_after_analyze_the_latest_records_take_in_new_uploads(analyzed, as_manager):
    mine_again(as_manager, analyzed)
    assert AssociationRun.latest().dataset.inspections == 241


def test_after_analyze_preprocessing_again_takes_in_new_uploads(analyzed, as_manager):
    as_manager.post(reverse("preprocessing:rerun", args=[analyzed.dataset_id]))
    assert "Inspections: 241" in text_of(as_manager, run_jobs().result_url)


def test_a_study_of_ticked_uploads_promises_no_latest_records(manager, as_manager):
    dataset = preprocess(Options(uploads=[import_rows(planted_rows()).pk]), manager)
    run = mine(dataset, level="attribute", min_support=0.05, min_confidence=0.6)
    import_rows([ledger_row(1000)])
    page = text_of(as_manager, run.get_absolute_url())
    assert ("Mine the latest records" in page, "later uploads stay out" in page) == (False, True)


def test_mining_again_takes_newly_saved_thresholds_unless_told_not_to(analyzed, admin, as_manager):
    keep_thresholds(admin, 0.02, 0.3)
    mine_again(as_manager, analyzed)
    assert AssociationRun.latest().settings.thresholds == (0.02, 0.3)
    assert "newer thresholds: support 2%, confidence 30%" in text_of(as_manager, analyzed.get_absolute_url())
    mine_again(as_manager, analyzed, own_thresholds="")
    assert AssociationRun.latest().settings.thresholds == (0.05, 0.6)


def test_thresholds_that_were_chosen_after_the_sites_stay(run, admin, as_manager):
    keep_thresholds(admin, 0.02, 0.3)
    study = mined(min_support=0.01)
    import_rows([ledger_row(1000)])
    mine_again(as_manager, study)
    assert AssociationRun.latest().settings == study.settings


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_mining_again_that_does_not_finish_leaves_no_dataset(run, as_manager, monkeypatch, ending):
    import_rows([ledger_row(1000)])
    if ending == "cancelled":
        while_mining(monkeypatch, lambda: Job.objects.get().cancel())
    else:
        monkeypatch.setattr(search, "MOST_RULES", 1)
    assert mine_again(as_manager, run).status == ending
    assert (list(Dataset.objects.all()), BooleanRow.objects.count()) == ([run.dataset], 240)


def test_cancelling_spares_a_dataset_that_someone_else_has_asked_for(run, as_manager, monkeypatch):
    import_rows([ledger_row(1000)])
    while_mining(monkeypatch, lambda: (preprocess(Options()), Job.objects.get().cancel()))
    assert (mine_again(as_manager, run).status, Dataset.objects.count()) == ("cancelled", 2)


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_thresholds_whose_run_was_not_stored_are_not_kept(run, as_admin, monkeypatch, ending):
    monkeypatch.setattr(search, "MOST_RULES", 1)
    save(as_admin, reverse("associations:new", args=[run.dataset_id]), TYPED | {"keep": "on"})
    if ending == "cancelled":
        Job.objects.get().cancel()
    run_jobs(may_fail=True)
    assert (Job.objects.get().status, site_thresholds()) == (ending, (0.05, 0.6))


@pytest.mark.django_db(transaction=True)
def test_deleting_a_dataset_in_use_ends_its_job_with_the_reason(run, as_admin, monkeypatch):
    while_mining(monkeypatch, lambda: as_admin.post(reverse("preprocessing:delete", args=[run.dataset_id])))
    as_admin.post(reverse("associations:new", args=[run.dataset_id]), TYPED)
    assert say(run_jobs(may_fail=True).error) == "What this job was to work on has been deleted."
    assert not AssociationRun.objects.exists()


def test_no_job_leads_to_a_deleted_dataset_run_comparison_or_tree(run, as_admin):
    as_admin.post(reverse("preprocessing:rerun", args=[run.dataset_id]))
    as_admin.post(reverse("associations:new", args=[run.dataset_id]), TYPED)
    as_admin.post(f"{reverse('associations:compare', args=[run.pk])}?by=owner", {"second": "Works 0"})
    as_admin.post(reverse("trees:new", args=[run.dataset_id]), {"level": "attribute", "algorithm": "c45"})
    run_jobs()
    as_admin.post(reverse("preprocessing:delete", args=[run.dataset_id]))
    assert [as_admin.get(job.get_absolute_url(), follow=True).status_code for job in Job.objects.all()] == [200] * 4
    assert text_of(as_admin, reverse("jobs:list")).count("Its result has since been deleted") == 4


@pytest.mark.parametrize("name", ["preprocessing:list", "associations:list"])
def test_lists_say_what_each_one_covers(run, as_inspector, name):
    mined(Options(owners=["Works 1"], reinspections=True))
    page = text_of(as_inspector, reverse(name))
    assert "Owners: Works 1 · Re-inspections: Counted" in page
    assert "All inspections" in page


def test_thresholds_that_were_set_while_a_job_waited_are_not_replaced_by_it(run, admin, as_admin):
    save(as_admin, reverse("associations:new", args=[run.dataset_id]), TYPED | {"min_support": "8", "keep": "on"})
    keep_thresholds(admin, 0.02, 0.3)
    assert "were not kept" in str(run_jobs(may_fail=True).error)
    assert site_thresholds() == (0.02, 0.3)
