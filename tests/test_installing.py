"""The product as a user gets it: from a wheel or a git URL, and run away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request

import pytest

from qizhongjixie import __version__
from tests.faults.traps import eventually
from tests.sites import Site
from tests.support import ROOT, csv_bytes, ledger_row, unavailable

NUMERIC = {"numpy", "pandas", "scipy", "numba", "sklearn", "mlxtend", "reportlab"}
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


class InstalledSite(Site):
    def command(self, *arguments):
        return [str(self.folder.parent / "installed" / "bin" / "qizhongjixie"), *map(str, arguments)]


def install(source, folder):
    subprocess.run([*PIP, "install", "--no-deps", "--no-build-isolation", "--target", folder, source], check=True)


def from_wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def from_git(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        unavailable("this is no git checkout, or git is not installed")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_copy_analyses_and_serves(tmp_path, source):
    install(source(tmp_path), tmp_path / "installed")
    (tmp_path / "ledger.csv").write_bytes(csv_bytes([ledger_row(1, "cab"), ledger_row(2)]))
    site = InstalledSite(tmp_path / "site", PYTHONPATH=str(tmp_path / "installed"))
    try:
        result = site.run("analyze", tmp_path / "ledger.csv", "--json")
        assert result.returncode == 0, result.stderr
        assert json.loads(result.stdout)["defective"]["cab"] == 1
        site.serve()
        chinese = urllib.request.Request(site.url, headers={"Accept-Language": "zh-CN"})
        assert "起重机械检验数据挖掘" in urllib.request.urlopen(chinese).read().decode()
        assert b"--ink" in urllib.request.urlopen(f"{site.url}/static/css/site.css").read()
        assert (
            str(tmp_path / "installed")
            in site.run("shell", "-v0", "-c", "from django.conf import settings; print(settings.ASSETS_DIR)").stdout
        )
    finally:
        site.stop()


def imported_by(site, *arguments):
    site.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr[-2000:]
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["--help"], ["analyze", "--help"], ["diagnose", "--help"], ["check"]])
def test_help_and_loading_every_page_import_no_numeric_library(embedded_site, arguments):
    modules = imported_by(embedded_site, *arguments)
    assert "qizhongjixie.console" in modules
    assert not modules & NUMERIC


def test_a_command_that_queues_no_job_does_not_load_celery(embedded_site):
    assert "celery" not in imported_by(embedded_site, "analyze", "--help")


@pytest.mark.parametrize("arguments", [["--version"], ["backup", "--version"]])
def test_the_version_is_ours_and_not_djangos(embedded_site, arguments):
    assert embedded_site.succeed(*arguments) == f"{__version__}\n"


def test_workers_import_nothing_from_the_folder_where_the_site_was_started(embedded_site, tmp_path, monkeypatch):
    (tmp_path / "csv.py").write_text("raise SystemExit('a script of the user')")
    monkeypatch.chdir(tmp_path)
    embedded_site.environment["QZJX_DATA_DIR"] = embedded_site.folder.name
    embedded_site.serve()
    eventually(lambda: (embedded_site.folder / "workers" / "2.lock").exists())


def test_a_refusal_is_one_message_without_a_traceback(embedded_site, tmp_path):
    (tmp_path / "ledger.csv").write_bytes(csv_bytes([ledger_row(1, cab="meh"), ledger_row(2)]))
    result = embedded_site.run("analyze", tmp_path / "ledger.csv", "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert 'row 2, column "cab"' in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_each_data_folder_is_private_and_has_a_key_of_its_own(tmp_path):
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder in folders:
        Site(folder).run("check")
    assert len({(folder / "secret_key").read_text() for folder in folders}) == 2
    assert folders[0].stat().st_mode & 0o077 == 0
