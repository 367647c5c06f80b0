import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from mining.associations.models import AssociationRun
from mining.associations.options import Settings
from mining.associations.service import site_thresholds
from mining.associations.tasks import start_mining
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.jobs.models import Job
from tests.mining.associations.ledgers import mined, text_of
from tests.pages import save
from tests.support import import_rows, ledger_row, run_jobs

TYPED = {"level": "attribute", "min_support": "5", "min_confidence": "60"}


def form_url(run):
    return reverse("associations:new", args=[run.dataset_id])


def counted(client, run, **typed):
    return text_of(client, reverse("associations:count", args=[run.dataset_id]), **TYPED | typed)


def test_the_count_says_what_the_support_means(run, as_admin):
    assert "5% = 12 of 240 inspections" in counted(as_admin, run)


@pytest.mark.parametrize("level", ["attribute", "item"])
@pytest.mark.parametrize(("support", "confidence"), [(1, 10), (5, 60), (10, 80), (60, 0)])
def test_the_live_count_is_what_mining_gives(run, as_admin, level, support, confidence):
    expected = mined(level=level, min_support=support / 100, min_confidence=confidence / 100).rule_count
    page = counted(as_admin, run, level=level, min_support=support, min_confidence=confidence)
    assert f"<strong>{expected}</strong> rule" in page


def test_the_live_count_warns_of_an_explosion(as_admin):
    import_rows([{"report_no": "R1", "finding": f"V{number}"} for number in range(28)])
    assert "Raise the minimum support" in counted(as_admin, mined(), level="item")


def test_thresholds_stay_exact_from_the_form_to_the_engine(as_admin):
    # In floats, 1.1 / 100 is a little over 11 of 1,000.
    import_rows([ledger_row(n, *["track", "cab"] * (n < 11)) for n in range(1000)])
    url = form_url(mined())
    save(as_admin, url, TYPED | {"min_support": "1.1", "min_confidence": "7.3", "keep": "on"})
    run_jobs()
    run = AssociationRun.latest()
    assert run.rule_count == 2
    assert run.settings.thresholds == site_thresholds() == (0.011, 0.073)
    assert 'value="7.3"' in text_of(as_admin, url)


def test_an_admin_keeps_thresholds_only_by_asking_and_it_is_audited(run, admin, as_admin):
    as_admin.post(form_url(run), TYPED | {"min_support": "8"})
    run_jobs()
    assert site_thresholds() == (0.05, 0.6)
    save(as_admin, form_url(run), TYPED | {"min_support": "8", "keep": "on"})
    run_jobs()
    event = AuditEvent.objects.get(action="thresholds.change")
    assert (event.user, event.before["min_support"], event.after["min_support"]) == (admin, 0.05, 0.08)


@pytest.mark.parametrize(
    "typed",
    [{"min_support": value} for value in ("0", "101", "", "NaN", "five")] + [{"max_len": "1"}, {"antecedents": "x"}],
)
def test_settings_that_make_no_sense_get_a_message_and_no_job(run, as_admin, typed):
    assert b"field-error" in as_admin.post(form_url(run), TYPED | typed).content
    assert "field-error" in counted(as_admin, run, **typed)
    assert not Job.objects.exists()


def test_a_manager_mines_with_the_sites_thresholds_whatever_is_sent(run, as_manager):
    as_manager.post(form_url(run), {"level": "item", "thresholds": "site", "min_support": "1", "keep": "on"})
    assert run_jobs().result_url == AssociationRun.latest().get_absolute_url()
    assert AssociationRun.latest().settings == Settings("item", 0.05, 0.6)
    assert site_thresholds() == (0.05, 0.6)


def test_a_manager_may_also_use_the_thresholds_of_an_earlier_run(run, manager, as_manager):
    earlier = mined(min_support=0.02)
    as_manager.post(f"{form_url(run)}?like={earlier.pk}", {"level": "attribute", "thresholds": "run", "max_len": 2})
    run_jobs()
    assert AssociationRun.latest().settings == Settings("attribute", 0.02, 0.6, 2)
    with pytest.raises(PermissionDenied):
        start_mining(manager, run.dataset, earlier.settings)


def test_an_inspector_cannot_mine(run, as_inspector):
    assert as_inspector.post(form_url(run), {"level": "item", "thresholds": "site"}).status_code == 403
