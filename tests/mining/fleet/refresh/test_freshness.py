from datetime import date

import pytest
from django.urls import reverse
from django.utils import timezone

from inspections.uploads.storing.versions import withdraw
from mining.documents.report.totals import totals_of
from mining.fleet import tasks
from mining.fleet.caveats import blind_spot
from mining.fleet.models import CraneState, OpenDefect
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.table import current_table
from mining.fleet.rates.trends import year_on_year
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.jobs.models import Job
from tests.mining.fleet.fleet import STOP, open_items, written
from tests.support import import_rows, run_jobs

pytestmark = pytest.mark.django_db
DASHBOARD = "/overview/"


def test_a_small_fleet_follows_uploads_and_withdrawals_with_no_job():
    first = import_rows([written("A", "2023-05-01", STOP)])
    second = import_rows([written("A", "2024-05-01")])
    assert open_items() == []
    withdraw(second, None)
    assert open_items() == [("A", "emergency_stop")]
    withdraw(first, None)
    assert not current_fleet().has_figures
    assert not CraneState.objects.exists()
    assert not Job.objects.exists()


def test_stale_pages_say_so_and_share_one_job(as_manager, as_inspector, grow):
    grow()
    import_rows([written("A", "2023-05-01", STOP)])
    assert "being worked out" in as_manager.get(DASHBOARD).text
    run_jobs()
    assert as_manager.get(reverse("fleet:freshness") + "?reload")["HX-Refresh"]

    for year in (2024, 2025):
        import_rows([written("B", f"{year}-05-01")])
        for client, path in ((as_manager, DASHBOARD), (as_inspector, reverse("forecast:next"))):
            assert "The records have changed" in client.get(path).text
    assert Job.objects.unfinished().filter(task=tasks.refresh.name).count() == 1
    run_jobs()
    assert "The records have changed" not in as_manager.get(DASHBOARD).text
    assert current_fleet().counts["in_service"] == 2


def test_a_cancelled_refresh_starts_again_only_when_asked(as_manager, grow):
    grow()
    import_rows([written("A", "2023-05-01")])
    current_fleet().job.cancel()
    assert "Try again" in as_manager.get(DASHBOARD).text
    assert not Job.objects.unfinished().exists()
    as_manager.post(reverse("fleet:freshness"))
    assert Job.objects.unfinished().filter(task=tasks.refresh.name).count() == 1


@pytest.mark.parametrize(
    ("today", "overdue", "due_soon", "late"),
    [((2023, 6, 1), 0, 0, 0), ((2023, 6, 2), 1, 0, 0), ((2024, 5, 31), 1, 1, 0), ((2024, 6, 1), 1, 0, 1)],
)
def test_overdue_and_due_go_by_the_day_of_viewing(monkeypatch, today, overdue, due_soon, late):
    import_rows([written("A", "2023-05-10", STOP, deadline="2023-06-01", equipment_type="塔式起重机")])
    current_fleet()
    monkeypatch.setattr(timezone, "localdate", lambda: date(*today))
    counts, cranes = current_fleet().counts, CraneState.objects
    assert (counts["overdue"], counts["due_soon"], counts["late"]) == (overdue, due_soon, late)
    assert [rows.count() for rows in (OpenDefect.objects.overdue(), cranes.due_soon(), cranes.late())] == [
        overdue,
        due_soon,
        late,
    ]


def test_a_list_that_the_records_cannot_fill_has_no_count_rather_than_0():
    import_rows([written("A", "2023-05-10", "frobnicator wobbles")])
    fleet = current_fleet()
    assert [fleet.known_count(key) for key in ("major", "overdue", "late", "repeated")] == [None, None, None, 0]


@pytest.mark.parametrize(
    ("second", "is_known"),
    [
        (written("B", "2023-05-10"), True),
        (written("B", "2023-05-10", "frobnicator wobbles"), False),
        (written("B", "2023-05-10") | {"verdict": "不合格"}, False),
    ],
)
def test_the_list_the_share_and_the_report_agree_on_whether_there_is_no_major_hazard(second, is_known):
    import_rows([written("A", "2023-05-10", "轨道压板松动"), second])
    fleet, table = current_fleet(), current_table()
    share = year_on_year(table, Scope()).changes[1].now.share
    reported = totals_of(table, table.in_scope(Scope())).hazards_text
    assert (fleet.known_count("major"), share, reported) == ((0, 0, "0") if is_known else (None, None, "—"))
    assert bool(blind_spot(fleet, "major")) != is_known
