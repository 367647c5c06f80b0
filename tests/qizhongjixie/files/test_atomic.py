"""A command's file appears whole or not at all."""

import signal
import subprocess
import sys

import pytest

from qizhongjixie.files.atomic import SUFFIX, replacing
from tests.support import csv_bytes, ledger_row

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and modes")

# The command itself, held at the moment when its file is written and not yet on the disk.
HELD_COMMAND = """
import os, signal, sys, time
from qizhongjixie.console import main

def held(descriptor, fsync=os.fsync, marker=sys.argv.pop(1)):
    if marker in sys._getframe(1).f_code.co_filename:
        print("held", flush=True)
        time.sleep(300)
    fsync(descriptor)

os.fsync = held
# Tests that run in the background or under nohup would pass these on as ignored.
for name in {"SIGINT", "SIGHUP"} & {*dir(signal)}:
    signal.signal(getattr(signal, name), signal.SIG_DFL)
main()
"""


def held(site, module, *arguments):
    command = [sys.executable, "-c", HELD_COMMAND, module, *map(str, arguments)]
    process = subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, text=True)
    site.processes.append(process)
    assert "held\n" in process.stdout
    return process


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def ledger(tmp_path):
    (tmp_path / "ledger.csv").write_bytes(csv_bytes([ledger_row(number, "cab") for number in range(1, 4)]))
    return tmp_path / "ledger.csv"


@posix
def test_a_stopped_command_leaves_the_earlier_file_and_nothing_else(embedded_site, out, ledger):
    embedded_site.succeed("analyze", ledger, "--boolean-table", out / "table.csv")
    embedded_site.succeed("backup", out / "site.zip")
    (out / "report.docx").write_bytes(b"earlier")
    before = {path: path.read_bytes() for path in out.iterdir()}

    for stop, *arguments in [
        (signal.SIGTERM, "backup", out / "site.zip"),
        (signal.SIGHUP, "backup", out / "new.zip"),
        (signal.SIGINT, "report", out / "report.docx"),
        (signal.SIGTERM, "analyze", ledger, "--boolean-table", out / "table.csv"),
    ]:
        command = held(embedded_site, "atomic.py", *arguments)
        command.send_signal(stop)
        assert command.wait() == 128 + stop
        assert {path: path.read_bytes() for path in out.iterdir()} == before


@posix
def test_a_stopped_restore_leaves_no_file_and_can_be_run_again(embedded_site, out, ledger):
    embedded_site.succeed("analyze", ledger)
    embedded_site.succeed("backup", out / "site.zip")
    embedded_site.environment["QZJX_DATA_DIR"] = str(out / "new")

    restore = held(embedded_site, "storage.py", "restore", out / "site.zip")
    restore.terminate()
    restore.wait()

    assert not list(out.glob("new/files/*/*"))
    embedded_site.succeed("restore", out / "site.zip")


def test_the_draft_of_a_killed_command_goes_with_the_next_file_but_a_living_ones_stays(embedded_site, out):
    backup = held(embedded_site, "atomic.py", "backup", out / "monday.zip")
    [draft] = out.glob(f"*{SUFFIX}")
    with replacing(out / "tuesday.zip"):
        pass
    assert draft.exists()

    backup.kill()
    backup.wait()
    with replacing(out / "wednesday.zip"):
        pass
    assert {path.name for path in out.iterdir()} == {"tuesday.zip", "wednesday.zip"}


@posix
def test_a_replaced_file_keeps_its_mode_and_its_link(out):
    (out / "real").touch(mode=0o640)
    (out / "link").symlink_to("real")
    with replacing(out / "link") as file:
        file.write(b"new")
    assert (out / "real").read_bytes() == b"new"
    assert (out / "real").stat().st_mode & 0o777 == 0o640


def test_an_error_names_the_file_that_was_asked_for(out):
    with pytest.raises(FileNotFoundError) as raised, replacing(out / "missing" / "report.pdf"):
        pass
    assert raised.value.filename == str(out / "missing" / "report.pdf")
