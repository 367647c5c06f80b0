"""These run in the tests' own process, on its database."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from inspections.models import Inspection, Upload
from inspections.uploads.drafts import discard
from qizhongjixie.backup import writing
from qizhongjixie.backup.restoring import restore
from qizhongjixie.backup.writing import back_up
from qizhongjixie.files.storage import read_file, save_file
from qizhongjixie.messages import Refusal
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload():
    return import_rows([ledger_row(1, "cab"), ledger_row(2)])


@pytest.fixture
def archive(upload, tmp_path):
    """A backup of a site that has since been emptied."""
    back_up(tmp_path / "site.zip")
    upload.file.storage.delete(upload.file.name)
    call_command("flush", interactive=False, verbosity=0)
    return tmp_path / "site.zip"


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(change):
    def harm(path):
        members = members_of(path)
        manifest = json.loads(members["manifest.json"])
        change(members, manifest)
        with ZipFile(path, "w") as archive:
            for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
                archive.writestr(name, content)

    return harm


def flip_a_bit_of_the_file(path):
    rewritten(lambda *_: None)(path)
    path.write_bytes(path.read_bytes().replace(b"R1,C1", b"R1,C0"))


def name_a_file_outside(members, manifest):
    manifest["files"].append("../outside")
    members["files/../outside"] = b""


def drop_the_uploads(members, manifest):
    members["tables/inspections_upload.jsonl"] = b""
    manifest["tables"]["inspections_upload"]["rows"] = 0


HARMS = {
    "no zip": (lambda path: path.write_text("a letter"), "is damaged"),
    "another zip": (lambda path: ZipFile(path, "w").close(), "is no backup"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:-500]), "is damaged"),
    "one wrong bit": (flip_a_bit_of_the_file, "is damaged"),
    "a table gone": (rewritten(lambda members, _: members.pop("tables/xcjy_data.jsonl")), "is damaged"),
    "rows gone": (rewritten(lambda members, _: members.update({"tables/xcjy_data.jsonl": b""})), "is damaged"),
    "a file gone": (rewritten(lambda _, manifest: manifest["files"].clear()), "is damaged"),
    "a strange column": (rewritten(lambda _, m: m["tables"]["xcjy_data"]["columns"].append("x")), "is damaged"),
    "a path": (rewritten(name_a_file_outside), "is damaged"),
    "a broken reference": (rewritten(drop_the_uploads), "Nothing was restored"),
    "a later format": (rewritten(lambda _, manifest: manifest.update(version=2)), "newer version"),
    "a later app": (rewritten(lambda _, manifest: manifest["migrations"].append(["new", "0001"])), "newer version"),
}


@pytest.mark.parametrize("name", HARMS)
def test_a_harmed_archive_is_refused_and_leaves_the_site_ready_for_a_good_one(archive, upload, name):
    good, (harm, reason) = archive.read_bytes(), HARMS[name]
    harm(archive)
    with pytest.raises(Refusal, match=reason):
        restore(archive)
    assert not default_storage.exists(upload.file.name)

    archive.write_bytes(good)
    restore(archive)
    assert Inspection.objects.count() == 2
    assert b"R1,C1" in read_file(upload.file.name)


def test_a_site_with_anything_in_it_is_not_restored_into(archive, admin):
    with pytest.raises(Refusal, match="not empty"):
        restore(archive)
    assert not Inspection.objects.exists()


def test_another_programs_database_is_not_restored_into(archive):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE payroll (id INTEGER)")
        try:
            with pytest.raises(Refusal, match="not empty"):
                restore(archive)
        finally:
            cursor.execute("DROP TABLE payroll")


def test_a_backup_is_private_and_replaces_only_an_earlier_one(upload, tmp_path):
    for _ in range(2):
        back_up(tmp_path / "site.zip")
    assert os.name == "nt" or (tmp_path / "site.zip").stat().st_mode & 0o077 == 0
    (tmp_path / "ledger.csv").write_text("mine")
    with pytest.raises(Refusal, match="no earlier backup"):
        back_up(tmp_path / "ledger.csv")
    assert (tmp_path / "ledger.csv").read_text() == "mine"


def test_the_backup_of_an_empty_site_does_not_replace_a_real_one(archive):
    with pytest.raises(Refusal, match="site is empty"):
        back_up(archive)


def test_backing_up_the_wrong_folder_says_that_it_is_empty(embedded_site, tmp_path):
    assert "This site is empty" in embedded_site.run("backup", tmp_path / "site.zip").stderr


def test_a_backup_that_fails_leaves_the_earlier_one_and_nothing_else(upload, tmp_path, monkeypatch):
    back_up(tmp_path / "site.zip")
    earlier = (tmp_path / "site.zip").read_bytes()

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing.Manifest, "write", fail)
    with pytest.raises(OSError, match="No space"):
        back_up(tmp_path / "site.zip")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_a_lost_file_is_named_and_the_rest_is_saved(upload, tmp_path):
    default_storage.delete(upload.file.name)
    saved = back_up(tmp_path / "site.zip")
    assert (saved.lost_files, saved.tables["xcjy_data"]["rows"]) == ([upload.file.name], 2)


@pytest.mark.parametrize("moment", ["named_files", "_write_table"])
def test_changes_during_a_backup_are_wholly_in_it_or_wholly_out(upload, tmp_path, monkeypatch, moment):
    draft = Upload.objects.create(name="draft", file=save_file("uploads", ContentFile(b"draft")))
    step = getattr(writing, moment)

    def change():
        discard(draft)
        import_rows([ledger_row(3)])
        connection.close()

    def step_and_change(*arguments):
        monkeypatch.undo()
        result = step(*arguments)
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(change).result()
        return result

    monkeypatch.setattr(writing, moment, step_and_change)
    saved = back_up(tmp_path / "site.zip")

    held = members_of(tmp_path / "site.zip")
    has_draft = held.get(f"files/{draft.file.name}") == b"draft"
    assert (saved.tables["xcjy_data"]["rows"], has_draft) in {(2, True), (3, False)}
    assert (len(saved.files), saved.lost_files) == (2, [])
