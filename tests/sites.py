"""The real site, as processes: `serve`, workers, and where they are at hand MySQL and Redis."""

import os
import re
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from tests.support import ROOT, unavailable


class Site:
    def __init__(self, folder, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.folder = folder
        self.environment = inherited | {"QZJX_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""} | variables
        self.processes = []
        self.url = None
        self.passwords = {}

    def command(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments):
        """Run a command to its end."""
        return subprocess.run(self.command(*arguments), env=self.environment, capture_output=True, text=True)

    def succeed(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refusal(self, *arguments):
        """The message with which a command stops."""
        result = self.run(*arguments)
        assert result.returncode == 1, result.stderr
        assert "Traceback" not in result.stderr
        return result.stderr

    def start(self, *arguments, **options):
        self.processes.append(subprocess.Popen(self.command(*arguments), env=self.environment, **options))
        return self.processes[-1]

    def serve(self, *arguments):
        """Start the server on a free port, and note the address and passwords that it prints."""
        server = self.start("serve", "--port", 0, *arguments, stdout=subprocess.PIPE, text=True)
        for line in server.stdout:
            if address := re.match(r"Open (\S+)/$", line):
                self.url = address[1]
            elif account := re.match(r"Sign in as (\S+) with the password (\S+)", line):
                self.passwords[account[1]] = account[2]
            elif "Ctrl+C" in line:
                return server
        raise AssertionError("the server stopped before it was ready")

    def query(self, statement):
        """Run SQL in an embedded site's database."""
        with closing(
            sqlite3.connect(self.folder / "qizhongjixie.sqlite3", timeout=300, isolation_level=None)
        ) as database:
            return database.execute(statement).fetchall()

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.communicate()


@contextmanager
def scratch_mysql_database(charset="utf8mb4"):
    """The URL of an empty database on the server that QZJX_TEST_MYSQL_URL names."""
    url = urlsplit(os.environ.get("QZJX_TEST_MYSQL_URL", ""))
    if not url.hostname:
        unavailable("QZJX_TEST_MYSQL_URL names no MySQL server")
    try:
        import MySQLdb
    except ImportError:
        unavailable("mysqlclient is not installed")

    def execute(statement):
        account = {"user": url.username, "password": url.password or ""}
        with closing(MySQLdb.connect(host=url.hostname, port=url.port or 3306, **account)) as server:
            server.query(statement)

    name = f"test_{uuid.uuid4().hex[:12]}"
    execute(f"CREATE DATABASE {name} CHARACTER SET {charset}")
    try:
        yield url._replace(path=f"/{name}").geturl()
    finally:
        execute(f"DROP DATABASE {name}")


@pytest.fixture
def embedded_site(tmp_path):
    site = Site(tmp_path / "site")
    yield site
    site.stop()


@pytest.fixture
def mysql_site(tmp_path):
    """A site on an empty MySQL database and on Redis. Start its workers with `start("worker")`."""
    redis_url = os.environ.get("QZJX_TEST_REDIS_URL") or unavailable("QZJX_TEST_REDIS_URL names no Redis server")
    with scratch_mysql_database() as database_url:
        site = Site(tmp_path / "mysql-site", DATABASE_URL=database_url, REDIS_URL=redis_url)
        yield site
        site.stop()
