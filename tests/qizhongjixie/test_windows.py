"""Faults that Windows would show, each brought about by simulating its cause."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.cache import caches
from django.core.files.base import ContentFile

from qizhongjixie import environment
from qizhongjixie.files import windows_retries
from qizhongjixie.files.storage import FolderStorage
from qizhongjixie.translations import compile_if_stale
from tests.support import ROOT, csv_bytes, ledger_row


class Windows:
    """A rename overwrites nothing, and a file that is in use can be neither replaced nor deleted."""

    def __init__(self, monkeypatch):
        # How many more times a file will be found in use.
        self.busy = 0
        self.monkeypatch, self._rename = monkeypatch, os.rename
        monkeypatch.setattr(os, "rename", self.rename)
        monkeypatch.setattr(windows_retries, "PAUSE_SECONDS", 0)
        self.refuse(os, "replace")

    def rename(self, source, target):
        if Path(target).exists():
            raise FileExistsError(errno.EEXIST, "Cannot create a file when that file already exists")
        self._rename(source, target)

    def refuse(self, owner, name):
        action = getattr(owner, name)

        def unless_busy(*arguments, **options):
            if self.busy:
                self.busy -= 1
                error = PermissionError(errno.EACCES, "The file is being used by another process")
                error.winerror = 32
                raise error
            return action(*arguments, **options)

        self.monkeypatch.setattr(owner, name, unless_busy)


@pytest.fixture
def windows(monkeypatch):
    return Windows(monkeypatch)


@pytest.fixture
def progress(tmp_path):
    return type(caches["jobs"])(tmp_path, {})


@pytest.mark.skipif(os.name == "nt", reason="it keeps a file open while that is replaced")
def test_progress_is_replaced_whole_under_a_reader(windows, progress, tmp_path):
    progress.set("job", 0.1)
    [path] = tmp_path.iterdir()
    before = path.read_bytes()
    with path.open("rb") as reader:
        progress.set("job", 0.2)
        assert reader.read() == before
    assert progress.get("job") == 0.2


@pytest.mark.parametrize(("busy", "shown"), [(3, 0.2), (10_000, 0.1)])
def test_a_page_that_is_reading_progress_fails_no_job(windows, progress, tmp_path, busy, shown):
    progress.set("job", 0.1)
    windows.busy = busy
    progress.set("job", 0.2)
    assert progress.get("job") == shown
    assert len(list(tmp_path.iterdir())) == 1


def test_progress_that_is_being_replaced_fails_no_page(windows, progress):
    progress.set("job", 0.1)
    windows.refuse(sys.modules["builtins"], "open")
    windows.busy = 3
    assert progress.get("job") == 0.1
    windows.busy = 3
    assert progress.has_key("job")
    windows.busy = 10_000
    seen = progress.get("job", "stored"), progress.has_key("job")
    windows.busy = 0
    assert seen == ("stored", False)


def test_old_progress_that_is_being_read_is_left_for_later(windows, progress):
    progress.set("old", 1.0)
    windows.refuse(os, "remove")
    windows.busy = 1
    progress.clear()
    assert progress.get("old") == 1.0


def test_two_commands_may_start_together_after_an_upgrade(windows, tmp_path):
    windows.busy = 3
    compile_if_stale(tmp_path)
    assert [path.name for path in tmp_path.rglob("django.*")] == ["django.mo"]


def test_the_key_is_read_once_the_command_that_makes_it_lets_go(windows, tmp_path):
    key = environment.secret_key(tmp_path)
    windows.refuse(Path, "read_text")
    windows.busy = 3
    assert environment.secret_key(tmp_path) == key


def test_a_file_that_is_being_downloaded_fails_neither_a_deletion_nor_a_backup(windows, tmp_path):
    storage = FolderStorage(tmp_path)
    name = storage.save(f"uploads/{'0' * 32}", ContentFile(b"ledger"))
    windows.refuse(os, "remove")
    windows.refuse(os, "unlink")
    windows.busy = 10_000
    storage.delete(name)
    with storage.pinned([name]) as readers:
        assert b"".join(readers[name]()) == b"ledger"
    windows.busy = 0


@pytest.mark.parametrize(("code_page", "written_in"), [("cp1252", "utf-8"), ("cp936", "gbk")])
def test_redirected_output_keeps_its_chinese(embedded_site, tmp_path, code_page, written_in):
    def run(*arguments):
        return subprocess.run(embedded_site.command(*arguments), env=embedded_site.environment, capture_output=True)

    embedded_site.environment |= {"PYTHONIOENCODING": code_page, "QZJX_LANGUAGE": "zh"}
    printed = run("shell", "-v0", "-c", r"print('\u8d77\u91cd\u673a \U0001f3d7 \udcff')")
    assert printed.stdout.decode(written_in).startswith("起重机 "), printed.stderr
    assert "台账.csv" in run("analyze", tmp_path / "台账.csv").stderr.decode(written_in)


def test_commands_work_under_cp1252_and_open_no_text_in_the_systems_encoding(embedded_site, tmp_path):
    ledger = tmp_path / "台账.csv"
    ledger.write_bytes(csv_bytes([ledger_row(1, "cab", equipment_code="起-1"), ledger_row(2)]))
    embedded_site.environment |= {"PYTHONIOENCODING": "cp1252", "QZJX_LANGUAGE": "zh", "PYTHONWARNDEFAULTENCODING": "1"}
    embedded_site.environment["PYTHONWARNINGS"] = "always::EncodingWarning"
    commands = [("analyze", ledger), ("forecast", "--json"), ("signals",), ("report", tmp_path / "报告.docx")]
    results = [embedded_site.run(*command) for command in commands]
    assert [result.returncode for result in results] == [0] * 4, [result.stderr for result in results]
    assert results[1].stdout.isascii()
    assert "起-1" in json.dumps(json.loads(results[1].stdout), ensure_ascii=False)
    assert results[3].stdout.strip().endswith("报告.docx")
    warned = [line for result in results for line in result.stderr.splitlines() if "EncodingWarning" in line]
    assert not [line for line in warned if line.startswith(str(ROOT)) and "site-packages" not in line]


def test_the_list_of_untranslated_strings_can_be_redirected(tmp_path):
    (tmp_path / "page.py").write_text('gettext("≥ 起重机, simulated")', "utf-8")
    command = [sys.executable, ROOT / "scripts" / "translations.py", tmp_path]
    assert "≥ 起重机".encode() in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
