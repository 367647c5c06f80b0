import pytest
from django.urls import reverse

from mining.trees.models import TreeRun
from mining.trees.service import train
from qizhongjixie.accounts.models import AuditEvent
from tests.mining.trees.fleets import dataset_of, ledger
from tests.support import import_rows, ledger_row, run_jobs


def test_the_empty_page_leads_to_the_next_step(as_manager, as_inspector):
    latest = reverse("trees:latest")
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
    assert as_manager.get(reverse("trees:latest")).url == run.get_absolute_url()
    assert run.get_absolute_url() in as_manager.get(reverse("trees:list")).text


def test_the_menu_opens_the_tree_that_was_last_asked_for(as_manager, dataset, run):
    train(dataset, algorithm="c45")
    train(dataset, **run.options)
    assert as_manager.get(reverse("trees:latest")).url == run.get_absolute_url()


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
