"""Every later version must pass these with each release's zip file as it is. freeze.py wrote them."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from qizhongjixie import __version__
from scripts import translations
from tests.releases.interfaces import interfaces, migrations
from tests.releases.observing import observe
from tests.sites import Site, scratch_mysql_database
from tests.support import ROOT

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
# A migration deletes these tasks' jobs.
RETIRED_TASKS = ("task mining.trees.tasks.evaluate_fold",)
# An app that has moved keeps its label, and so its migrations. Another migration renames the tasks of stored jobs.
MOVED = {
    "mining/reports/": "mining/fleet/",
    "task mining.reports.tasks.": "task mining.fleet.tasks.",
    "task inspections.tasks.": "task inspections.uploads.tasks.",
}


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def promises(request, tmp_path):
    """A release's promises. Its data folder and backup are then in `tmp_path`."""
    with ZipFile(request.param) as release:
        release.extractall(tmp_path)
    text = (tmp_path / "promises.json").read_text()
    for former, present in MOVED.items():
        text = text.replace(f'"{former}', f'"{present}')
    return json.loads(text)


def differences(then, now, place=""):
    """Where an answer has changed. New keys are no change."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [each for key in then for each in differences(then[key], now.get(key, "gone"), f"{place} {key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            each for n, pair in enumerate(zip(then, now, strict=True)) for each in differences(*pair, f"{place} {n}")
        ]
    same = now == (pytest.approx(then, rel=1e-9, abs=0) if isinstance(then, float) else then)
    return [] if same else [f"{place.strip()}: was {then}, is {now}"]


def assert_answers_as_it_did(site, promises):
    site.environment["QZJX_TIME_ZONE"] = "UTC"
    assert differences(promises["answers"], observe(site, promises["requests"])) == []


def test_a_changed_or_missing_value_is_a_difference_and_a_new_key_is_none():
    then = {"rules": [{"lift": 3.0, "count": 30}], "size": 2, "labels": ["ok"]}
    now = {"rules": [{"lift": 3.01, "count": 30, "new": 1}], "labels": []}
    assert [each.partition(":")[0] for each in differences(then, now)] == ["rules 0 lift", "size", "labels"]


def test_the_present_version_is_frozen_and_heads_the_changelog():
    assert __version__ in {path.stem for path in RELEASES}
    assert re.search(r"^## (\d\S+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.M)[1] == __version__


def test_no_released_migration_has_been_edited_or_removed(promises):
    assert promises["migrations"].items() - migrations().items() == set(), "add a new migration instead"


@pytest.mark.django_db
def test_every_released_interface_is_still_there(promises):
    promised = {line for line in promises["interfaces"] if not line.startswith(RETIRED_TASKS)}
    assert sorted(promised - {*interfaces()}) == []


def test_the_sentences_that_a_release_stored_still_have_their_chinese(promises, tmp_path):
    site = Site(tmp_path / "data")
    tables = site.query("SELECT name FROM sqlite_master WHERE type = 'table'")
    cells = [str(cell) for (table,) in tables for row in site.query(f"SELECT * FROM {table}") for cell in row]
    stored = {json.loads(text) for cell in cells for text in re.findall(r'"template": ("(?:[^"\\]|\\.)*")', cell)}
    assert "Imported %(file)s" in stored
    assert stored - {entry.msgid for entry in translations.entries()} == set()


def test_a_releases_data_folder_opens_and_answers_as_it_did(promises, tmp_path):
    assert_answers_as_it_did(Site(tmp_path / "data"), promises)


def test_a_releases_backup_restores_to_sqlite_and_answers_as_it_did(promises, tmp_path, embedded_site):
    embedded_site.succeed("restore", tmp_path / "backup.zip")
    assert_answers_as_it_did(embedded_site, promises)


def test_a_releases_backup_restores_to_mysql_and_answers_as_it_did(promises, tmp_path):
    with scratch_mysql_database() as url:
        site = Site(tmp_path / "mysql", DATABASE_URL=url)
        site.succeed("restore", tmp_path / "backup.zip")
        assert_answers_as_it_did(site, promises)
