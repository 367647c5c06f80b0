"""A running site of each kind, with the means to harm it and to see what it has stored."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from qizhongjixie.messages import Message
from tests.faults.people import Person
from tests.faults.servers import free_port
from tests.faults.traps import FOLDER_VARIABLE, Trap, eventually
from tests.sites import Site
from tests.support import PASSWORD

# Long enough for the heartbeat of a healthy worker on a very busy machine.
LEASE_SECONDS = 12
NAMES = [f"user{number}" for number in range(10)]
CREATE_USERS = f"for name in {NAMES}: User.objects.create_user(name, {PASSWORD!r}, role='admin')"


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def children_of(parent):
    children = set()
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if parent_of(folder.name) == parent:
                children.add(int(folder.name))
    return children


class Stage:
    def __init__(self, folder, **variables):
        self.folder, self.port, self.traps, self.frozen = folder, free_port(), [], []
        (folder / "traps").mkdir()
        self.variables = variables | {
            "DJANGO_SETTINGS_MODULE": "tests.faults.settings",
            "QZJX_JOB_LEASE_SECONDS": str(LEASE_SECONDS),
            FOLDER_VARIABLE: str(folder / "traps"),
            "PYTHONPATH": str(Path(__file__).resolve().parents[2]),
        }
        self.web = Site(folder / "web", **self.variables)
        self.sites = [self.web]

    def open(self):
        self.web.succeed("tidy")
        self.web.succeed("shell", "-c", CREATE_USERS)
        self.server = self.web.serve("--port", self.port)
        self.person = Person(self.web.url, NAMES[0])

    def close(self):
        for site in self.sites:
            site.stop()

    def mend(self):
        """Undo whatever a test has done to the site, even one that failed half way."""
        self.thaw()
        while self.traps:
            self.traps.pop().open()
        self.restart()

    def restart(self):
        """Start whatever has stopped."""
        if self.server.poll() is not None:
            self.server = self.web.serve("--port", self.port)

    def trap(self, task, moment):
        self.traps.append(Trap(self.folder / "traps", task, moment))
        return self.traps[-1]

    def freeze(self, *pids):
        self.frozen += pids
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)

    def thaw(self):
        while self.frozen:
            with suppress(ProcessLookupError):
                os.kill(self.frozen.pop(), signal.SIGCONT)

    def value(self, statement):
        return self.query(statement)[0][0]

    def counts(self, *tables):
        """The number of rows in each, all at one moment."""
        counted = (f"(SELECT COUNT(*) FROM {table}) AS n{position}" for position, table in enumerate(tables))
        numbers = self.query(f"SELECT {', '.join(counted)}")[0]
        return dict(zip(tables, numbers, strict=True))

    def job(self, number, column):
        return self.value(f"SELECT {column} FROM jobs_job WHERE id = {number}")

    def outcome(self, job):
        """Its status and the reason for a failure, once it has ended."""
        eventually(lambda: self.job(job, "finished_at"), f"job {job}")
        error = self.job(job, "error")
        return self.job(job, "status"), str(Message.from_json(json.loads(error))) if error else ""

    def settle(self):
        eventually(lambda: not self.query("SELECT 1 FROM jobs_job WHERE finished_at IS NULL"), "every job")

    def await_analysis(self):
        """Wait until the whole fleet's analysis is of the present records, and so has nothing more to write."""

        def is_current():
            version = self.value("SELECT MAX(version) FROM inspections_recordsstate")
            return not version or self.query(f"SELECT 1 FROM analysis_analysisstate WHERE basis LIKE '{version} %'")

        eventually(is_current, "the fleet's analysis")
        self.settle()

    def result(self, job):
        """The number in the address of what the job made."""
        assert self.outcome(job) == ("done", "")
        return int(urlsplit(self.job(job, "result_url")).path.split("/")[2])

    def draft(self, rows):
        return self.result(self.person.upload(rows))

    def imported(self, rows):
        return self.result(self.person.start_import(self.draft(rows)))

    def dataset(self, rows):
        return self.result(self.person.submit("/datasets/new/", uploads=self.imported(rows)))

    def versions(self, rows):
        """How many versions of these inspections are stored, and how many of those are current."""
        reports = ", ".join(f"'{row['report_no']}'" for row in rows)
        return self.query(
            f"SELECT COUNT(*), COALESCE(SUM(is_current), 0) FROM xcjy_data WHERE report_no IN ({reports})"
        )[0]


class Embedded(Stage):
    """`serve`, with the two workers that it runs by itself."""

    def query(self, statement):
        return self.web.query(statement)

    def files(self):
        """All but the search index's, which a worker stores when it likes."""
        return {path for path in self.web.folder.glob("files/*/*") if path.parent.name != "search"}

    def crash_host_of(self, worker):
        """The other worker goes first, or it could take the job over in its last moment."""
        others = children_of(self.server.pid) - {worker}
        self.server.kill()
        self.server.wait()
        for pid in (*others, worker):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def freeze_host_of(self, worker):
        # Holding the write lock, so that the worker is not frozen in the middle of a heartbeat.
        with closing(sqlite3.connect(self.web.folder / "qizhongjixie.sqlite3", timeout=300)) as database:
            database.execute("BEGIN IMMEDIATE")
            self.freeze(self.server.pid, worker)
            threads = list(Path(f"/proc/{worker}/task").glob("*/stat"))
            eventually(lambda: all(") T " in thread.read_text() for thread in threads))


class Distributed(Stage):
    """MySQL, Redis, a web server and two workers. Each has a data folder of its own, as on separate hosts."""

    def __init__(self, folder, mysql, redis):
        super().__init__(folder, DATABASE_URL=mysql.url, REDIS_URL=redis.url)
        self.mysql, self.redis, self.query = mysql, redis, mysql.query
        self.hosts = {Site(folder / f"host{number}", **self.variables): None for number in (1, 2)}
        self.sites += self.hosts

    def open(self):
        super().open()
        self.mend()

    def restart(self):
        self.mysql.revive()
        self.redis.revive()
        super().restart()
        for site, supervisor in self.hosts.items():
            if supervisor is None or supervisor.poll() is not None:
                self.hosts[site] = site.start("worker", "--short", 0, stdout=subprocess.DEVNULL)

    def crash_host_of(self, worker):
        """The web server goes too."""
        supervisor = next(process for process in self.hosts.values() if process.pid == parent_of(worker))
        for process in (self.server, supervisor):
            process.kill()
            process.wait()
        with suppress(ProcessLookupError):
            os.kill(worker, signal.SIGKILL)

    def freeze_host_of(self, worker):
        self.freeze(parent_of(worker), worker)

    @contextmanager
    def full_disk(self):
        try:
            self.mysql.fill()
            yield
        finally:
            self.mysql.make_room()
