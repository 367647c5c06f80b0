import pytest

from inspections.catalogue import releases
from inspections.catalogue.models import Phrase
from inspections.catalogue.tasks import catch_up, rematch_records
from tests.inspections.catalogue.support import import_findings, place_of
from tests.support import run_jobs

pytestmark = pytest.mark.django_db


def test_a_new_release_has_the_stored_findings_read_again_once(monkeypatch):
    import_findings("吊钩磨损")
    Phrase.objects.update(attribute="", item="")
    monkeypatch.setattr(releases, "fingerprint", lambda: "the next release")
    import_findings("电铃不响")
    catch_up()
    catch_up()
    assert rematch_records.unfinished().count() == 1
    run_jobs()
    assert place_of("吊钩磨损") == ("components", "hook", True)
    assert not releases.records_are_outdated()


def test_a_restart_of_the_same_release_starts_no_job():
    catch_up()
    import_findings("吊钩磨损")
    catch_up()
    assert not rematch_records.unfinished().exists()
