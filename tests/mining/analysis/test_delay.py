from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from inspections.models import Change, changing_records
from mining.analysis import delay, updating
from mining.analysis.current import current_analysis
from mining.analysis.tasks import keep_current, update_analysis
from mining.associations.service import keep_thresholds
from mining.fleet.models import FleetState
from mining.fleet.refresh import freshness
from tests.api.conftest import Program
from tests.mining.analysis.test_current import as_a_worker, upload_one
from tests.mining.associations.ledgers import planted_rows
from tests.mining.reliability.logs import stop
from tests.support import import_rows, ledger_row


@pytest.fixture
def changed(db, monkeypatch):
    """An analysed site that counts as large, and one new inspection."""
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    monkeypatch.setattr(delay, "WAIT_FOR_A_RECORD", timedelta(hours=1))
    import_rows(planted_rows())
    as_a_worker()
    upload_one()


def is_asked_for():
    """By a worker. The job is then taken away again."""
    keep_current()
    return bool(update_analysis.unfinished().delete()[0])


def test_one_inspection_sets_off_no_work_until_a_person_asks(changed, as_inspector):
    assert freshness.current_fleet().state.coverage["records"] == 241
    assert not is_asked_for()
    assert current_analysis().due_at == Change.objects.latest("pk").made_at + delay.LONGEST_WAIT
    for page in (reverse("fleet:dashboard"), reverse("signals:list"), reverse("trees:latest")):
        assert "before the latest changes" in as_inspector.get(page, follow=True).text
    assert not update_analysis.unfinished().exists()

    as_inspector.post(reverse("analysis:freshness"))
    now = as_a_worker()
    assert (now.is_current, now.dataset.inspections, freshness.current_fleet().models_are_behind) == (True, 241, False)


def test_the_wait_ends_with_time_more_changes_or_a_report(changed, admin, monkeypatch):
    assert Program(admin).get("documents/report/").status_code == 202
    assert is_asked_for()

    for name, setting in (("LONGEST_WAIT", timedelta(0)), ("MOST_PATCHED", 0)):
        freshness.current_fleet()
        assert not is_asked_for()
        with monkeypatch.context() as patch:
            patch.setattr(delay, name, setting)
            assert is_asked_for()

    keep_thresholds(admin, 0.02, 0.3)
    assert is_asked_for()
    as_a_worker()
    import_rows([ledger_row(number) for number in (2000, 2001, 2002)])
    assert is_asked_for()


def test_the_first_breakdown_is_not_put_off_though_it_is_few_of_all_records(changed):
    assert not is_asked_for()
    import_rows([stop("A", "2023-08-10")])
    assert is_asked_for()


def test_a_change_that_does_not_say_what_it_touched_is_not_put_off(changed):
    with changing_records():
        pass
    assert is_asked_for()


def test_an_entry_during_the_update_neither_repeats_its_refresh_nor_starts_another(changed, monkeypatch):
    refresh_fleet = updating.refresh_fleet
    monkeypatch.setattr(updating, "refresh_fleet", lambda progress: (refresh_fleet(progress), upload_one(1001)))
    updating.analyse_fleet()
    assert FleetState.now().modelled_version == 2
    assert current_analysis().due_at > timezone.now()
