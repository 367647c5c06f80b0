"""What start.py makes of the .venv that it finds, and what it says when pip fails."""

import io
import shutil
import socket
import tarfile

import pytest

from tests.support import ROOT


def test_a_new_version_is_installed_again_and_keeps_no_kernel_of_the_old(project):
    assert project.installs()
    assert list(project.folder.glob("qizhongjixie/__pycache__/*.pyc"))
    kernel = project.write("mining/engine/__pycache__/grow-1.py311.nbi", "")
    assert not project.installs()
    assert kernel.exists()
    project.write("qizhongjixie/__init__.py", '__version__ = "1.0.1"')
    assert project.installs()
    assert not kernel.exists()


def test_a_chinese_folder_works_where_the_code_page_is_not_that_of_file_names(project):
    # As on Windows: file names are Unicode, and the locale's encoding is another.
    project.environment |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "1"}
    assert project.installs()
    imported = project.run(project.python, "-c", "import qizhongjixie; print(qizhongjixie.__file__)")
    assert imported.stdout.strip() == str(project.folder / "qizhongjixie" / "__init__.py"), imported.stderr
    assert not project.installs()


def its_python_is_gone(project):
    project.python.unlink()


def its_python_has_become_another_version(project):
    packages = project.library_file("kernels.py").parents[1]
    packages.rename(packages.with_name("of-the-old-version"))


def its_python_cannot_start(project):
    (project.library_file("kernels.py").parents[1] / "broken.pth").write_text("import os; os._exit(1)")


def it_has_lost_its_settings(project):
    (project.folder / ".venv" / "pyvenv.cfg").unlink()


def a_library_has_lost_a_file(project):
    project.library_file("kernels.py").unlink()


def a_library_was_removed(project):
    for folder in list(project.folder.glob(".venv/**/site-packages/simulated*")):
        shutil.rmtree(folder)


def test_a_damaged_environment_is_mended(project):
    assert project.installs()
    for harm in (
        its_python_is_gone,
        its_python_has_become_another_version,
        its_python_cannot_start,
        it_has_lost_its_settings,
        a_library_has_lost_a_file,
        a_library_was_removed,
    ):
        harm(project)
        assert project.installs(), harm.__name__
    assert not project.installs()


def test_a_site_that_cannot_fetch_a_lost_file_still_starts(project):
    assert project.installs()
    project.library_file("seldom_used.py").unlink()
    project.wheel.unlink()
    result = project.start()
    assert result.returncode == 0
    assert "lacks files" in result.stderr


def test_a_library_without_a_wheel_is_not_compiled_and_the_internet_is_not_blamed(project):
    project.wheel.unlink()
    setup = b"raise SystemExit('compiling')"
    (project.folder / "index" / "simulated").mkdir(parents=True)
    with tarfile.open(project.folder / "index" / "simulated" / "simulated-1.tar.gz", "w:gz") as source:
        entry = tarfile.TarInfo("simulated-1/setup.py")
        entry.size = len(setup)
        source.addfile(entry, io.BytesIO(setup))
    project.write("index/simulated/index.html", '<!DOCTYPE html><a href="simulated-1.tar.gz">source</a>')
    del project.environment["PIP_NO_INDEX"]
    project.environment["PIP_INDEX_URL"] = (project.folder / "index").as_uri()
    result = project.start()
    assert result.returncode == 1
    assert "no ready-made copy" in result.stderr
    assert "预编译" in result.stderr
    assert "internet" not in result.stderr


def test_the_internet_is_blamed_when_the_index_does_not_answer(project):
    project.wheel.unlink()
    del project.environment["PIP_NO_INDEX"]
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        project.environment |= {"PIP_INDEX_URL": address, "PIP_RETRIES": "1", "no_proxy": "127.0.0.1"}
        result = project.start()
    assert result.returncode == 1
    assert "Check the internet connection" in result.stderr


def test_an_incomplete_folder_of_wheels_is_named_as_the_cause(project):
    project.wheel.unlink()
    assert "The folder of wheels lacks a library" in project.start().stderr


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "disk is full"),
        ("Exception: Can not find valid pkg-config name.\nSpecify MYSQLCLIENT_CFLAGS and", "MySQL's driver"),
        ("Retrying (Retry(total=4)) after NewConnectionError\nERROR: No matching distribution", "no ready-made"),
        ("error: incomplete-download\nDownload failed because not enough bytes were received", "internet"),
        ("ERROR: Failed building wheel for mysqlclient", "MySQL's driver"),
        ("ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied", "message is above"),
    ],
)
def test_other_failures_have_their_own_advice(monkeypatch, said, expected):
    monkeypatch.delenv("PIP_NO_INDEX", raising=False)
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from installing import advice

    assert expected in advice(said)[0]
