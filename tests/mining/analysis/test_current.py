from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from inspections.models import Upload
from mining.analysis import updating
from mining.analysis.current import current_analysis
from mining.analysis.tasks import keep_current
from mining.associations import search
from mining.associations.comparing import compare
from mining.associations.marking import mark_rule
from mining.associations.models import AssociationRun, Mark
from mining.associations.service import keep_thresholds
from mining.fleet.models import FleetState
from mining.preprocessing.models import BooleanRow, Dataset
from mining.signals.service import signals_are_current
from mining.trees.models import TreeRun
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.accounts.stale import STAMP, stamp_of
from qizhongjixie.jobs.models import Job, Status
from tests.api.conftest import Program
from tests.mining.associations.ledgers import mined, planted_rows, text_of
from tests.support import import_rows, ledger_row, run_jobs


@pytest.fixture
def analysed(db):
    import_rows(planted_rows())
    return as_a_worker()


def as_a_worker():
    keep_current()
    run_jobs(may_fail=True)
    return current_analysis()


def upload_one(number=1000):
    return import_rows([ledger_row(number, "track")], name=f"{number}.csv")


def stored():
    return [model.objects.count() for model in (Dataset, AssociationRun, TreeRun)]


def test_an_empty_site_asks_for_nothing(db):
    assert (as_a_worker().is_current, Job.objects.count()) == (True, 0)


def test_everything_follows_an_import_with_no_page_opened(analysed):
    assert (analysed.is_current, analysed.job, analysed.refusals) == (True, None, {})
    assert (analysed.dataset.inspections, analysed.rules.standings["trusted"], analysed.tree.cases) == (240, 2, 240)
    assert FleetState.now().coverage["records"] == 240
    assert signals_are_current()
    assert list(AuditEvent.objects.values_list("action", flat=True)) == ["upload.import"]


def test_twenty_uploads_make_one_job_which_each_puts_off(db, settings):
    starts = []
    for number in range(20):
        upload_one(number)
        keep_current()
        starts.append(Job.objects.get().not_before)
    assert starts == sorted(set(starts))

    # But not for ever.
    Job.objects.update(created_at=timezone.now() - timedelta(hours=1))
    upload_one()
    keep_current()
    assert Job.objects.get().not_before < timezone.now()


def test_the_tables_and_the_jobs_do_not_grow_with_each_upload_and_marks_last(analysed, manager):
    mark_rule(manager, analysed.rules.rules.first(), "confirmed", "Seen at the port")
    for number in range(3):
        upload_one(1000 + number)
        now = as_a_worker()
    assert (stored(), BooleanRow.objects.count(), Job.objects.count()) == ([1, 1, 1], 243, 2)
    assert now.rules.rules.marked("confirmed").count() == 1


def test_new_thresholds_give_new_rules_and_keep_the_tree(analysed, admin):
    keep_thresholds(admin, 0.02, 0.3)
    assert not current_analysis().is_current
    now = as_a_worker()
    assert (now.rules.settings.thresholds, now.tree, stored()) == ((0.02, 0.3), analysed.tree, [1, 1, 1])


def test_withdrawing_everything_leaves_no_analysis_standing(analysed, as_admin):
    as_admin.post(reverse("uploads:withdraw", args=[Upload.objects.get().pk]))
    run_jobs()
    now = as_a_worker()
    assert (now.is_current, now.rules, stored()) == (True, None, [0, 0, 0])


def test_a_change_during_the_job_leads_to_another(db, monkeypatch):
    import_rows(planted_rows())
    train = updating.train
    with monkeypatch.context() as patch:
        patch.setattr(updating, "train", lambda *given, **options: upload_one() and train(*given, **options))
        first = as_a_worker()
    assert (first.is_current, first.dataset.inspections, first.job.status) == (False, 240, Status.QUEUED)
    assert as_a_worker().dataset.inspections == 241


@pytest.mark.parametrize(("ending", "said"), [("failed", "ran out of memory"), ("cancelled", "was cancelled")])
def test_an_update_that_did_not_finish_is_shown_and_waits_to_be_asked_again(
    analysed, as_inspector, monkeypatch, ending, said
):
    def interrupted(*_, progress, **__):
        if ending == "failed":
            raise MemoryError
        Job.objects.unfinished().get().cancel()
        with progress.publishing():
            pass

    with monkeypatch.context() as patch:
        patch.setattr(updating, "mine", interrupted)
        for number in range(3):
            upload_one(1000 + number)
            job = as_a_worker().job
        assert (as_a_worker().job, job.status, Dataset.objects.count()) == (job, ending, 2)
    assert said in text_of(as_inspector, analysed.rules.get_absolute_url())

    as_inspector.post(reverse("analysis:freshness"))
    assert (as_a_worker().dataset.inspections, stored()) == (243, [1, 1, 1])


def test_too_many_rules_leave_the_tree_standing_and_say_why(analysed, admin, as_inspector, monkeypatch):
    monkeypatch.setattr(search, "MOST_RULES", 2)
    keep_thresholds(admin, 0.01, 0.1)
    now = as_a_worker()
    assert (now.is_current, now.rules, now.tree) == (True, None, analysed.tree)
    assert "Raise the minimum support" in text_of(as_inspector, reverse("associations:latest"))


def test_without_verdicts_the_rules_stand_alone(db):
    import_rows([row | {"verdict": ""} for row in planted_rows()])
    now = as_a_worker()
    assert (now.is_current, now.tree, now.rules.rule_count > 0) == (True, None, True)
    assert "no tree can be trained" in str(now.refusals["tree"])


@pytest.mark.parametrize("study", ["other settings", "the same settings", "a comparison", "a waiting job"])
def test_what_a_study_rests_on_stays(analysed, manager, as_manager, study):
    if study == "a comparison":
        compare(analysed.rules, "owner", "", "Works 0", manager)
    else:
        limits = {"max_len": 2} if study == "other settings" else {}
        asked = {"level": "attribute", "thresholds": "site", **limits}
        as_manager.post(reverse("associations:new", args=[analysed.dataset.pk]), asked)
        if study != "a waiting job":
            run_jobs()
    upload_one()
    updating.analyse_fleet()
    run_jobs()
    assert analysed.dataset.association_runs.count() == 1
    assert "earlier analysis of the whole fleet" in text_of(as_manager, analysed.dataset.get_absolute_url())


def test_a_study_of_the_same_records_is_neither_taken_over_nor_shown_as_the_fleets(analysed, as_inspector):
    study = mined()
    upload_one()
    now = as_a_worker()
    assert as_inspector.get(reverse("associations:latest")).url == now.rules.get_absolute_url()
    assert "updates itself" in text_of(as_inspector, now.rules.get_absolute_url())
    assert "updates itself" not in text_of(as_inspector, study.get_absolute_url())
    assert AssociationRun.latest() == study


def test_a_part_that_was_deleted_is_made_again(analysed, as_admin):
    as_admin.post(reverse("preprocessing:delete", args=[analysed.dataset.pk]))
    assert (as_a_worker().is_current, stored()) == (True, [1, 1, 1])


def test_a_page_of_a_replaced_analysis_leads_to_the_new_one_and_its_note_is_saved(analysed, as_manager):
    rule = analysed.rules.rules.first()
    upload_one()
    now = as_a_worker()
    assert as_manager.get(rule.get_absolute_url(), follow=True).redirect_chain[-1][0] == now.rules.get_absolute_url()
    assert as_manager.get(reverse("associations:detail", args=[999])).status_code == 404

    typed = {"rule": rule.key, STAMP: stamp_of({}), "status": "confirmed", "note": "Typed slowly"}
    assert as_manager.post(rule.get_absolute_url(), typed).url == now.rules.rules.get(key=rule.key).get_absolute_url()
    assert Mark.objects.get(rule_key=rule.key).note == "Typed slowly"


def test_the_api_gives_it_apart_from_the_studies(analysed, inspector):
    program = Program(inspector)
    answer = program.read("analysis/")
    assert (answer["is_current"], answer["job"], answer["refusals"]) == (True, None, {})
    assert [program.read(answer[part])["id"] for part in ("dataset", "rules", "tree")] == [
        part.pk for part in (analysed.dataset, analysed.rules, analysed.tree)
    ]
    assert program.rows("datasets/") == program.rows("association-runs/") == []
    assert len(program.rows("association-runs/", dataset=analysed.dataset.pk)) == 1
    upload_one()
    assert program.read(program.read("analysis/")["job"]["url"])["status"] == "queued"
    assert program.rows("jobs/") == []
