import shutil
from pathlib import Path

from qizhongjixie.jobs import migrations as job_migrations
from tests.qizhongjixie.backup.conftest import everything_in
from tests.sites import Site, scratch_mysql_database

LATER_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("jobs", %r)]
    operations = [
        migrations.RenameField("job", "worker", "host"),
        migrations.AddField("job", "copied", models.TextField(null=True)),
        migrations.RunSQL("UPDATE jobs_job SET copied = task"),
    ]
"""


def assert_same(site, original):
    restored = everything_in(site)
    for name, rows in original.holds.items():
        assert rows, name
        assert restored[name] == rows, name


def test_sqlite_to_sqlite_row_for_row_even_where_the_tables_exist(original, embedded_site):
    embedded_site.succeed("tidy")
    embedded_site.succeed("restore", original.archive)
    assert_same(embedded_site, original)


def test_sqlite_to_mysql_and_on_to_either_row_for_row(original, tmp_path):
    with scratch_mysql_database() as first, scratch_mysql_database() as second:
        grown = Site(tmp_path / "grown", DATABASE_URL=first)
        grown.succeed("restore", original.archive)
        assert_same(grown, original)
        grown.succeed("backup", tmp_path / "grown.zip")
        for site in (Site(tmp_path / "moved", DATABASE_URL=second), Site(tmp_path / "shrunk")):
            site.succeed("restore", tmp_path / "grown.zip")
            assert_same(site, original)


def test_names_that_only_mysql_takes_for_one_are_named_and_nothing_is_restored(embedded_site, tmp_path):
    for name in ("jose", "josé"):
        embedded_site.succeed("reset_admin", name)
    embedded_site.succeed("backup", tmp_path / "site.zip")
    with scratch_mysql_database() as url:
        site = Site(tmp_path / "mysql", DATABASE_URL=url)
        assert "Duplicate entry 'josé'" in site.refusal("restore", tmp_path / "site.zip")
        assert not any(everything_in(site).values())


def later_version(folder, data):
    """A site whose code has one more migration."""
    shutil.copytree(Path(job_migrations.__file__).parent, folder / "later_migrations")
    last = max((folder / "later_migrations").glob("0*.py")).stem
    (folder / "later_migrations" / "9999_later.py").write_text(LATER_MIGRATION % last)
    (folder / "later_settings.py").write_text(
        "from qizhongjixie.settings import *\nMIGRATION_MODULES = {'jobs': 'later_migrations'}"
    )
    return Site(data, DJANGO_SETTINGS_MODULE="later_settings", PYTHONPATH=str(folder))


def test_an_older_backup_is_migrated_forward_and_there_is_no_way_back(original, tmp_path):
    later = later_version(tmp_path, tmp_path / "later")
    later.succeed("migrate")

    later.succeed("restore", original.archive)

    assert later.query("SELECT id, copied, host FROM jobs_job") == original.query(
        "SELECT id, task, worker FROM jobs_job"
    )
    later.succeed("backup", tmp_path / "later.zip")
    assert "made by a newer version" in Site(tmp_path / "today").refusal("restore", tmp_path / "later.zip")
    assert "newer version of qizhongjixie has used" in Site(later.folder).refusal("tidy")


def test_a_new_version_backs_up_an_old_database_without_migrating_it(original, embedded_site, tmp_path):
    later_version(tmp_path, original.folder).succeed("backup", tmp_path / "before.zip")
    assert not original.query("SELECT 1 FROM django_migrations WHERE name = '9999_later'")
    embedded_site.succeed("restore", tmp_path / "before.zip")
    assert_same(embedded_site, original)
