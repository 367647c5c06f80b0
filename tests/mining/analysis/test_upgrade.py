"""What release 1.0.0 stored."""

from importlib import import_module

from django.apps import apps

from mining.associations.models import Comparison, SiteThresholds
from mining.associations.service import keep_thresholds
from qizhongjixie.jobs.models import Job
from tests.mining.associations.ledgers import mined, planted_rows
from tests.support import import_rows

MENDING = import_module("mining.associations.migrations.0003_mend_stored_results")
UNLINKING = import_module("mining.analysis.migrations.0002_unlink_deleted_results")


def test_a_stored_label_that_its_figures_do_not_show_is_taken_back(db):
    import_rows(planted_rows())
    rows = [{"change": "stronger", "tallies": [[both, 100, 595, 1100], [96, 101, 146, 1101]]} for both in (95, 60)]
    sides = {"first": "A", "second": "B", "first_inspections": 1100, "second_inspections": 1101}
    Comparison.objects.create(run=mined(), by="owner", differences=rows, **sides)
    MENDING.relabel(apps, None)
    labels = [(row["tallies"][0][0], row["change"]) for row in Comparison.objects.get().differences]
    assert labels == [(60, "stronger"), (95, "unclear")]


def test_thresholds_saved_before_the_upgrade_are_newer_than_an_older_run(admin):
    import_rows(planted_rows())
    run = mined()
    keep_thresholds(admin, 0.02, 0.3)
    SiteThresholds.objects.update(saved_at=None)
    MENDING.date_thresholds(apps, None)
    assert run.thresholds_for_latest == (0.02, 0.3)


def test_jobs_lose_only_their_links_to_what_was_deleted(db):
    import_rows(planted_rows())
    urls = [mined().get_absolute_url(), "/uploads/99999/", "/rules/99999/compare/1/"]
    for url in urls:
        Job.objects.create(title={}, result_url=url)
    UNLINKING.unlink(apps, None)
    assert list(Job.objects.order_by("pk").values_list("result_url", flat=True)) == [*urls[:2], ""]
