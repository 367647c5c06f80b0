import pytest
from django.urls import reverse

from mining.analysis.updating import analyse_fleet
from mining.engine.trees import Study
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.removal import delete_dataset
from mining.preprocessing.service import preprocess
from mining.trees.models import TreeRun
from mining.trees.service import train
from mining.trees.tasks import start_training
from qizhongjixie.accounts.models import AuditEvent
from tests.api.conftest import Program
from tests.mining.trees.fleets import dataset_of, ledger, planted_rows
from tests.support import import_rows, ledger_row, run_jobs


def test_the_empty_page_leads_to_the_next_step(as_manager, as_inspector):
    latest = reverse("trees:list")
    assert reverse("uploads:list") in as_inspector.get(latest).text.partition("<main")[2]
    import_rows(ledger((3, "pass")))
    assert reverse("preprocessing:new") in as_manager.get(latest).text
    assert reverse("trees:new", args=[dataset_of(ledger((4, "pass"))).pk]) in as_manager.get(latest).text


def test_a_manager_trains_a_tree_in_a_job(as_manager, dataset, manager):
    response = as_manager.post(reverse("trees:new", args=[dataset.pk]), {"level": "item", "algorithm": "kc45"})
    assert not TreeRun.objects.exists()
    job, run = run_jobs(), TreeRun.objects.get()
    assert (response.url, job.result_url) == (job.get_absolute_url(), run.get_absolute_url())
    assert (run.level, run.algorithm, run.user) == ("item", "kc45", manager)
    assert run.get_absolute_url() in as_manager.get(reverse("trees:list")).text


def test_the_menu_opens_the_fleets_own_tree_and_not_the_latest_study(as_admin, dataset):
    assert "has not been analysed yet" in as_admin.get(reverse("trees:latest")).text
    own = analyse_fleet().tree
    train(preprocess(Options(verdicts="p1_p2")))
    page = as_admin.get(reverse("trees:latest"), follow=True)
    assert page.context["run"] == own
    assert reverse("trees:delete", args=[own.pk]) not in page.text


def test_the_menu_says_why_the_fleet_has_no_tree(as_inspector):
    import_rows(ledger((3, "", "cab")))
    analyse_fleet()
    assert "has a verdict, so no tree can be trained" in as_inspector.get(reverse("trees:latest")).text


def test_the_list_says_what_each_tree_covers(as_inspector):
    rows = [row | {"owner": "North Quay" if number % 2 else "Mill"} for number, row in enumerate(planted_rows())]
    train(dataset_of(rows, owners=["North Quay"]))
    assert "North Quay" in as_inspector.get(reverse("trees:list")).text


def test_a_tree_of_one_inspectors_records_is_for_managers_only(as_inspector, as_manager, inspector, run):
    Dataset.objects.update(names_inspectors=True)
    program, page = Program(inspector), run.get_absolute_url()
    assert (as_manager.get(page).status_code, as_inspector.get(page).status_code) == (200, 403)
    assert page not in as_inspector.get(reverse("trees:list")).text
    assert program.get("tree-runs/").json()["results"] == []
    assert {program.get(f"tree-runs/{run.pk}/{part}").status_code for part in ("", "rules/")} == {403}


@pytest.mark.parametrize("again", [False, True])
def test_a_job_whose_dataset_is_deleted_under_it_says_so(as_manager, manager, run, monkeypatch, again):
    run_study = Study.run

    def deleting(*arguments, **options):
        delete_dataset(Dataset.objects.latest("pk"), manager)
        return run_study(*arguments, **options)

    import_rows([ledger_row(500, "track")])
    monkeypatch.setattr(Study, "run", deleting)
    job = start_training(run.dataset, manager, level="item", algorithm="c45", refresh=again)
    run_jobs(may_fail=True)
    assert "What this job was to work on has been deleted." in as_manager.get(job.get_absolute_url()).text
    assert not TreeRun.objects.exclude(pk=run.pk).exists()


def test_training_again_outlives_the_tree_that_it_replaces(as_manager, run):
    job_page = as_manager.post(reverse("trees:rerun", args=[run.pk])).url
    assert "The tree was deleted" in as_manager.post(reverse("trees:delete", args=[run.pk]), follow=True).text
    run_jobs()
    assert as_manager.get(job_page, follow=True).context["run"].options == run.options


def test_a_dataset_without_verdicts_says_so_and_starts_nothing(as_manager):
    url = reverse("trees:new", args=[dataset_of(ledger((3, "", "cab"))).pk])
    assert "no verdicts to learn from" in as_manager.post(url, {"level": "item", "algorithm": "c45"}).text
    assert run_jobs() is None


def test_an_out_of_date_tree_says_so_and_is_trained_again_in_one_click(as_manager, dataset):
    run = train(dataset, level="item", algorithm="c45")
    assert "may be out of date" not in as_manager.get(run.get_absolute_url()).text
    import_rows([ledger_row(500, "track")])
    assert "may be out of date" in as_manager.get(run.get_absolute_url()).text

    as_manager.post(reverse("trees:rerun", args=[run.pk]))
    page = as_manager.get(run_jobs().result_url)
    assert (page.context["run"].cases, page.context["run"].options) == (131, run.options)
    assert "may be out of date" not in page.text


def test_only_its_author_or_an_admin_deletes_a_tree(as_manager, as_admin, as_inspector, admin, dataset, run):
    others = train(dataset, algorithm="c45", user=admin)
    assert as_manager.post(reverse("trees:delete", args=[others.pk])).status_code == 403
    assert as_inspector.post(reverse("trees:delete", args=[run.pk])).status_code == 403
    assert as_manager.get(reverse("trees:delete", args=[run.pk])).status_code == 405
    as_manager.post(reverse("trees:delete", args=[run.pk]))
    assert TreeRun.objects.get() == others
    as_admin.post(reverse("trees:delete", args=[others.pk]))
    assert AuditEvent.objects.filter(action="tree.delete").count() == 2


@pytest.mark.parametrize("name", ["detail", "rules", "delete", "rerun"])
def test_a_brake_tree_is_out_of_these_pages_reach(as_admin, name):
    url = reverse(f"trees:{name}", args=[TreeRun.objects.create(options={}, tree={}).pk])
    assert (as_admin.post if name in {"delete", "rerun"} else as_admin.get)(url).status_code == 404
