"""TLS to Redis and MySQL, against servers of the tests' own."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from kombu import Connection
from kombu.exceptions import OperationalError

from qizhongjixie import environment
from qizhongjixie.checks import redis_problem
from tests.faults.servers import MySQL, Redis, free_port
from tests.sites import Site
from tests.support import unavailable

SEND_A_JOB = "from qizhongjixie.celery import app; app.send_task('nothing', queue='tls'); print('sent')"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """An intranet's authority, and its certificates for this address and for another host."""
    openssl = shutil.which("openssl") or unavailable("openssl is not installed")
    folder = tmp_path_factory.mktemp("证书 folder")

    def make(name, *options):
        command = [openssl, "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}", *options]
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run([*command, *files], cwd=folder, check=True, capture_output=True)

    make("authority", "-addext", "keyUsage=keyCertSign")
    signed = ["-CA", "authority.crt", "-CAkey", "authority.key", "-addext", "basicConstraints=CA:FALSE", "-addext"]
    make("right", *signed, "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1")
    make("wrong", *signed, "subjectAltName=DNS:elsewhere.invalid")
    return folder


@contextmanager
def running(server, *options):
    plain = server.command
    server.command = [*plain, *map(str, options)]
    server.start()
    try:
        yield
    finally:
        server.kill()
        server.command = plain


@contextmanager
def redis_with(certificate):
    port = free_port()
    files = ["--tls-cert-file", f"{certificate}.crt", "--tls-key-file", f"{certificate}.key"]
    with running(Redis(certificate.parent), "--tls-port", port, "--tls-auth-clients", "no", *files):
        yield f"rediss://127.0.0.1:{port}/0"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("certificate", "query", "refusal"),
    [
        ("right", "", "issuer"),
        ("right", "?ssl_ca_certs={}", None),
        ("wrong", "?ssl_ca_certs={}", "mismatch"),
        ("wrong", "?ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED", "mismatch"),
        ("wrong", "?ssl_cert_reqs=none", None),
    ],
)
def test_the_broker_and_the_health_check_both_verify_redis(
    certificates, monkeypatch, settings, certificate, query, refusal
):
    with redis_with(certificates / certificate) as url:
        monkeypatch.setenv("REDIS_URL", url + query.format(certificates / "authority.crt"))
        settings.REDIS_URL = environment.redis_url()
        with Connection(settings.REDIS_URL, transport_options={"max_retries": 0}) as broker:
            if refusal:
                with pytest.raises(OperationalError, match=refusal):
                    broker.default_channel.client.ping()
                assert refusal in str(redis_problem())
                assert "?ssl_ca_certs=" in str(redis_problem())
            else:
                assert broker.default_channel.client.ping()
                assert redis_problem() is None


def test_a_site_sends_jobs_only_to_a_redis_that_it_can_verify(certificates, tmp_path):
    with redis_with(certificates / "right") as url:
        refused = Site(tmp_path, REDIS_URL=url).run("shell", "-c", SEND_A_JOB)
        trusting = Site(tmp_path, REDIS_URL=f"{url}?ssl_ca_certs={certificates / 'authority.crt'}")
        assert "sent" in trusting.succeed("shell", "-c", SEND_A_JOB)
    assert "CERTIFICATE_VERIFY_FAILED" in refused.stderr


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("rediss://127.0.0.1/0?ssl_cert_reqs=requierd", "must be required or none"),
        ("redis://127.0.0.1/0?ssl_cert_reqs=required", "need rediss://"),
        ("rediss://127.0.0.1/0?ssl_ca_certs=pyproject.toml", "full path"),
    ],
)
def test_a_tls_option_that_would_not_hold_is_refused(monkeypatch, url, said):
    monkeypatch.setenv("REDIS_URL", url)
    with pytest.raises(environment.WrongSetting, match=said):
        environment.redis_url()


def test_naming_an_authority_for_mysql_demands_tls_and_the_right_name(certificates, tmp_path):
    mysql = MySQL(tmp_path)
    site = Site(tmp_path / "site", DATABASE_URL=f"{mysql.url}?ssl-ca={certificates / 'authority.crt'}")

    def showing(name):
        return running(mysql, f"--ssl-cert={certificates / name}.crt", f"--ssl-key={certificates / name}.key")

    with showing("right"):
        mysql.create_database()
        mysql.query("ALTER USER site REQUIRE SSL")
        site.succeed("shell", "-c", "from qizhongjixie.database.preparing import *; require_usable_database()")
    for server in (showing("wrong"), running(mysql, "--tls-version=")):
        with server:
            assert "needs a certificate for the host" in site.refusal("tidy")
