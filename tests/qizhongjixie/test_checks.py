import os
import re
import socket
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from qizhongjixie import checks, environment
from tests.sites import Site, scratch_mysql_database
from tests.support import ROOT

READERS = {
    "QZJX_TIME_ZONE": environment.time_zone,
    "QZJX_API_RATE": lambda: environment.rate("QZJX_API_RATE", "1200/minute"),
    "QZJX_JOB_LEASE_SECONDS": lambda: environment.seconds("QZJX_JOB_LEASE_SECONDS", 60),
    "QZJX_ALLOWED_HOSTS": environment.allowed_hosts,
    "QZJX_TLS_PROXY": environment.tls_proxy,
    "REDIS_URL": environment.redis_url,
    "DATABASE_URL": lambda: environment.mysql_database(os.environ["DATABASE_URL"]),
}
WRONG = {
    "QZJX_TIME_ZONE": ["Beijing", "../etc", "Asia"],
    "QZJX_API_RATE": ["fast", "0/minute", "5/week"],
    "QZJX_JOB_LEASE_SECONDS": ["soon", "0", "nan", "inf"],
    "QZJX_ALLOWED_HOSTS": ["https://cranes.example.org", "cranes:8000"],
    "QZJX_TLS_PROXY": ["yes", "nginx"],
    "REDIS_URL": [":hunter2@localhost"],
    "DATABASE_URL": [
        "postgres://u:hunter2@localhost/d",
        "mysql://u:hunter2@localhost",
        "mysql://u:hunter2#@localhost/d",
    ],
}


@pytest.fixture
def closed_port():
    """Ours, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in WRONG for value in WRONG[name]])
def test_a_wrong_variable_is_named_with_an_example_and_no_password(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(environment.WrongSetting, match=f"{name} must look like") as refused:
        READERS[name]()
    assert "hunter2" not in str(refused.value)


def test_a_wrong_variable_stops_a_command_with_one_message_in_its_language(tmp_path):
    site = Site(tmp_path, QZJX_TIME_ZONE="Beijing", QZJX_LANGUAGE="zh")
    assert site.refusal("serve") == "QZJX_TIME_ZONE 应形如 Asia/Shanghai，当前为“Beijing”。\n"


def test_a_missing_driver_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "MySQLdb", None)
    with pytest.raises(environment.WrongSetting, match="pip install mysqlclient"):
        environment.mysql_database("mysql://user@localhost/qizhongjixie")


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    assert "(QZJX_DATA_DIR) cannot be written to" in Site(tmp_path / "file" / "data").refusal("check")


@pytest.mark.django_db
def test_a_data_folder_that_takes_no_file_is_an_error(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "file"
    settings.DATA_DIR.touch()
    assert [problem.id for problem in checks.check_hosting()] == ["qizhongjixie.E001"]


@pytest.mark.django_db
def test_redis_without_mysql_is_an_error_and_an_absent_redis_a_warning(settings, closed_port):
    settings.DATABASE_URL, settings.REDIS_URL = "", f"redis://:hunter2@127.0.0.1:{closed_port}"
    with pytest.raises(SystemCheckError, match=r"(?s)DATABASE_URL is not.*WARNINGS.*jobs will wait") as refused:
        call_command("check", tags=[checks.TAG])
    assert "hunter2" not in str(refused.value)


def test_a_damaged_sqlite_file_is_explained(embedded_site):
    embedded_site.folder.mkdir()
    (embedded_site.folder / "qizhongjixie.sqlite3").write_text("a letter" * 100)
    assert "not a database. Check the data folder" in embedded_site.refusal("tidy")


def test_each_way_to_miss_the_mysql_database_has_its_advice(tmp_path, closed_port):
    with scratch_mysql_database() as url:
        advice = {
            f"{url}_absent": "Create the database first",
            re.sub("//.*@", "//nobody:hunter2@", url): "Check the user and password",
            f"mysql://user:hunter2@127.0.0.1:{closed_port}/qizhongjixie": "Check that MySQL is running",
        }
        for (wrong, expected), command in zip(advice.items(), ("serve", "worker", "check"), strict=True):
            said = Site(tmp_path, DATABASE_URL=wrong).refusal(command)
            assert expected in said
            assert "hunter2" not in said


def test_no_table_is_made_in_a_database_that_cannot_hold_chinese(tmp_path):
    with scratch_mysql_database("latin1") as url:
        site = Site(tmp_path, DATABASE_URL=url)
        assert "character set is latin1" in site.refusal("serve")
        listing = "from django.db import connection; print(connection.introspection.table_names())"
        assert site.succeed("shell", "-v0", "-c", listing) == "[]\n"


@pytest.mark.parametrize(
    ("version", "is_refused"),
    [("5.7.44", True), ("8.0.12", True), ("8.0.13", False), ("10.3.39-MariaDB", True), ("10.6.22-MariaDB", True)],
)
def test_a_server_that_is_too_old_is_told_the_versions_that_will_do(tmp_path, version, is_refused):
    code = (
        "from django.db.backends.mysql.base import DatabaseWrapper;"
        f"DatabaseWrapper.mysql_server_info = {version!r};"
        "import django; django.setup()\n"
        "from qizhongjixie.database.preparing import database_problem; print(database_problem())"
    )
    with scratch_mysql_database() as url:
        site = Site(tmp_path, DATABASE_URL=url, DJANGO_SETTINGS_MODULE="qizhongjixie.settings")
        said = subprocess.check_output([sys.executable, "-c", code], env=site.environment, text=True).strip()
    refusal = f"MySQL 8.0.13 or later, or MariaDB 10.11 or later, is needed, and this server is {version}."
    assert said == (refusal if is_refused else "None")


def test_the_deployment_check_is_clean_unless_the_site_has_a_name_and_no_tls(mysql_site):
    check = ("check", "--deploy", "--fail-level", "WARNING")
    mysql_site.succeed(*check)
    mysql_site.environment["QZJX_ALLOWED_HOSTS"] = "cranes.example.org"
    assert "SESSION_COOKIE_SECURE" in mysql_site.refusal(*check)
    mysql_site.environment["QZJX_TLS_PROXY"] = "127.0.0.1"
    assert "no issues (1 silenced)" in mysql_site.succeed(*check)


def test_the_manual_names_every_variable():
    source = "".join((ROOT / "qizhongjixie" / name).read_text("utf-8") for name in ("settings.py", "environment.py"))
    manual = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    assert {*re.findall(r'"(QZJX_\w+|\w+_URL)"', source)} == {*re.findall(r"(?m)^\| `(\w+)` \|", manual)}


def test_an_unknown_user_gets_the_same_advice_however_mysql_refuses_it(tmp_path):
    """Which of three ways it takes depends on the name, and on chance."""
    with scratch_mysql_database() as url:
        for number in range(8):
            site = Site(tmp_path, DATABASE_URL=re.sub("//.*@", f"//nobody{number}:hunter2@", url))
            assert "Check the user and password" in site.refusal("tidy")
