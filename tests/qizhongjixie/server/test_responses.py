import os
import re
import shutil
import ssl
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlencode, urlsplit

import ifaddr
import pytest
import yaml
from django.core.management import CommandError, call_command

from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.management.commands import serve
from tests.faults.servers import free_port
from tests.faults.traps import eventually
from tests.support import ROOT, unavailable

NAME = "cranes.example.org"


@pytest.mark.django_db
def test_health_needs_no_sign_in_name_or_tls_and_says_only_ok(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get("/health/", headers={"Host": "unknown"})
    assert (response.status_code, response.text, dict(response.cookies)) == (200, "ok\n", {})


def test_a_visitor_by_an_unknown_name_is_told_what_to_ask_for_in_both_languages(client):
    response = client.get("/", headers={"Host": "<b>cranes"})
    assert (response.status_code, response["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert response.text.count("QZJX_ALLOWED_HOSTS") == 2
    assert "管理员" in response.text


def test_a_site_on_every_address_answers_to_those_of_its_machine(monkeypatch):
    addresses = ["127.0.0.1", "192.168.1.20", "169.254.0.9", ("fd00::20", 0, 0), ("fe80::1", 0, 2)]
    adapter = ifaddr.Adapter("eth0", "eth0", [ifaddr.IP(address, 24, "eth0") for address in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(serve.socket, "gethostname", lambda: "office")
    assert serve._names_for("0.0.0.0") == ["192.168.1.20", "office"]
    assert serve._names_for("::") == ["[fd00::20]", "office"]


def test_an_administrator_who_is_demoted_disabled_and_locked_gets_back_in(client, admin, capsys):
    def sign_in(password):
        return client.post("/accounts/sign-in/", {"username": "admin", "password": password}).status_code

    User.objects.update(role=Role.INSPECTOR, is_active=False)
    assert [sign_in("wrong") for _ in range(5)][-1] == 429

    call_command("reset_admin", "Admin")

    assert sign_in(capsys.readouterr().out.split()[-1]) == 302
    assert client.get("/accounts/users/").status_code == 200
    assert AuditEvent.objects.get(action="user.reset").before == {"role": "inspector", "is_active": False}
    with pytest.raises(CommandError, match="cannot be used"):
        call_command("reset_admin", "two words")


@pytest.mark.django_db
def test_a_mistyped_name_is_said_to_have_become_a_new_administrator(capsys):
    for is_new in (True, False):
        call_command("reset_admin", "admn")
        assert ("has been added" in capsys.readouterr().err) == is_new


def test_compose_has_no_default_password_and_publishes_only_the_site_on_loopback():
    text = (ROOT / "compose.yaml").read_text()
    services = yaml.safe_load(text)["services"]
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert published == {"web": ["${QZJX_PUBLISH:-127.0.0.1:8000}:8000"]}
    assert {*re.findall(r"\$\{\w+_PASSWORD(..)", text)} == {":?"}


def test_compose_passes_on_every_variable_that_the_site_reads_or_the_manual_gives():
    sources = ("docs/deployment.md", "qizhongjixie/settings.py", "qizhongjixie/environment.py")
    named = {name for source in sources for name in re.findall(r"QZJX_\w+", (ROOT / source).read_text("utf-8"))}
    services = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"]
    for service in (services["web"], services["worker"]):
        passed = {name for name, value in service["environment"].items() if value.startswith(f"${{{name}:")}
        assert {name for name in named - passed if "_TEST_" not in name} == {"QZJX_DATA_DIR", "QZJX_PUBLISH"}
        assert service["volumes"][0].endswith(":" + service["environment"]["QZJX_DATA_DIR"])


def test_compose_keeps_a_binary_log_for_a_limited_time():
    command = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"]["mysql"]["command"]
    options = {option.partition("=")[0] for option in command}
    assert "--binlog-expire-logs-seconds" in options
    assert not options & {"--skip-log-bin", "--disable-log-bin"}


class Visitor:
    """A browser at an address of its own, which trusts the test's certificate."""

    def __init__(self, port, folder, address):
        self.port, self.address, self.cookies = port, address, {}
        self.trust = ssl.create_default_context(cafile=folder / "cranes.crt")

    def ask(self, form=None):
        site = f"{NAME}:{self.port}"
        headers = {"Host": site, "Origin": f"https://{site}", "X-Forwarded-For": "127.0.0.99"}
        headers["Cookie"] = "; ".join(f"{name}={value.partition(';')[0]}" for name, value in self.cookies.items())
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(
            HTTPSConnection("127.0.0.1", self.port, source_address=(self.address, 0), context=self.trust)
        ) as link:
            link.request("POST" if form else "GET", "/accounts/sign-in/", form and urlencode(form), headers)
            response = link.getresponse()
        self.cookies |= dict(cookie.split("=", 1) for cookie in response.headers.get_all("Set-Cookie", []))
        return response

    def sign_in(self, password):
        self.ask()
        token = self.cookies["csrftoken"].partition(";")[0]
        return self.ask({"username": "admin", "password": password, "csrfmiddlewaretoken": token}).status

    def is_answered(self):
        with suppress(ConnectionRefusedError):
            return self.ask()
        return None


def start_nginx(folder, port, site_port):
    """With the configuration in the manual."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or unavailable("nginx is not installed")
    openssl = shutil.which("openssl") or unavailable("openssl is not installed")
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout cranes.key -out cranes.crt -subj /CN=test"
    subprocess.run([openssl, *certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
    server = re.findall(r"(?s)```nginx(.*?)```", (ROOT / "docs" / "deployment.md").read_text("utf-8"))[0]
    here = {"listen 443": f"listen 127.0.0.1:{port}", ":8000": f":{site_port}", "/etc/ssl": str(folder)}
    server = re.sub("|".join(here), lambda old: here[old[0]], server)
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {server} }}")
    return subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])


def test_behind_nginx_cookies_are_secure_and_the_throttle_sees_each_visitor(embedded_site, tmp_path):
    site, site_port, port = embedded_site, free_port(), free_port()
    site.environment |= {"QZJX_ALLOWED_HOSTS": NAME, "QZJX_TLS_PROXY": "127.0.0.1"}
    site.processes.append(start_nginx(tmp_path, port, site_port))
    site.serve("--port", site_port)
    assert urlsplit(site.url)[:2] == ("https", NAME)
    guesser, owner = Visitor(port, tmp_path, "127.0.0.2"), Visitor(port, tmp_path, "127.0.0.3")

    assert eventually(owner.is_answered).headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert [guesser.sign_in("wrong") for _ in range(5)][-1] == 429
    assert owner.sign_in(site.passwords["admin"]) == 302
    assert all("Secure" in owner.cookies[name] for name in ("csrftoken", "qzjx_session"))
    assert site.query("SELECT ip_address FROM axes_accessattempt") == [("127.0.0.2",)]

    # Anyone but the proxy who claims to have used TLS is sent to do so.
    with closing(HTTPConnection("127.0.0.1", site_port, source_address=("127.0.0.2", 0))) as link:
        link.request("GET", "/", headers={"Host": NAME, "X-Forwarded-Proto": "https"})
        assert link.getresponse().headers["Location"] == f"https://{NAME}/"
