"""A MySQL and a Redis of the tests' own, on loopback, that can be killed and started again."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import closing, suppress

import pytest

from tests.faults.traps import eventually
from tests.support import unavailable


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(lambda: self.process.poll() is not None or self.answers(), self.command[0])
        assert self.process.poll() is None, f"{self.command[0]} did not start; see {self.folder}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def revive(self):
        if self.process.poll() is not None:
            self.start()


class Redis(Server):
    """It saves nothing, so it always starts empty."""

    def __init__(self, folder):
        program = shutil.which("redis-server") or unavailable("redis-server is not installed")
        self.folder, port = folder, free_port()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        self.url = f"redis://127.0.0.1:{port}/0"

    def answers(self):
        import redis

        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
        return False


class MySQL(Server):
    """Or MariaDB. All tables share one file that cannot pass 64 MB, which is how a test fills its disk."""

    def __init__(self, folder):
        program = os.environ.get("QZJX_TEST_MYSQLD") or shutil.which("mysqld") or unavailable("mysqld is not installed")
        try:
            import MySQLdb
        except ImportError:
            unavailable("mysqlclient is not installed")
        self.driver, self.folder, self.port = MySQLdb, folder, free_port()
        options = [
            *("--no-defaults", f"--user={getpass.getuser()}", f"--datadir={folder / 'data'}"),
            *(f"--log-error={folder / 'log'}", "--bind-address=127.0.0.1", f"--port={self.port}", "--socket=socket"),
            *("--loose-mysqlx=OFF", "--performance-schema=OFF"),
            *("--innodb-file-per-table=OFF", "--innodb-data-file-path=ibdata1:12M:autoextend:max:64M"),
        ]
        self.is_mariadb = b"MariaDB" in subprocess.check_output([program, "--version"])
        if self.is_mariadb:
            setup = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
        else:
            setup = [program, *options, "--initialize-insecure"]
        self.command = [program, *options]
        subprocess.run(setup, check=True, capture_output=True)
        self.url = f"mysql://site:secret@127.0.0.1:{self.port}/qizhongjixie"

    def create_database(self):
        """With an account that has no more rights than the manual asks for."""
        self.query("CREATE DATABASE qizhongjixie CHARACTER SET utf8mb4", None)
        self.query("CREATE USER site IDENTIFIED BY 'secret'")
        self.query("GRANT ALL ON qizhongjixie.* TO site")

    def query(self, statement, database="qizhongjixie"):
        account = {"host": "127.0.0.1", "port": self.port, "user": "root"} | (
            {"database": database} if database else {}
        )
        with closing(self.driver.connect(**account, autocommit=True)) as server, server.cursor() as cursor:
            cursor.execute(statement)
            return list(cursor.fetchall())

    def answers(self):
        with suppress(self.driver.OperationalError):
            return self.query("SELECT 1", None)
        return False

    def fill(self):
        if self.is_mariadb:
            pytest.skip("MariaDB cannot drop a table from a full tablespace, so there would never be room again")
        self.query("CREATE TABLE ballast (id SERIAL, content LONGBLOB)")
        for size in (4_000_000, 100_000, 10_000):
            with suppress(self.driver.OperationalError):
                while True:
                    self.query(f"INSERT INTO ballast (content) VALUES (REPEAT('x', {size}))")

    def make_room(self):
        self.query("DROP TABLE IF EXISTS ballast")
