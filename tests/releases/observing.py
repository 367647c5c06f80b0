"""Using a site that a release left behind. It runs in that site's own process, and prints what the site answers."""

import json
import re
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.test.utils import setup_test_environment
from django.urls import resolve

from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.database.preparing import prepare_database
from qizhongjixie.jobs.models import Job
from tests.api.conftest import Program
from tests.conftest import client_of
from tests.populated import body_of
from tests.qizhongjixie.accounts.test_trail import without_labels
from tests.support import PASSWORD, run_jobs

SIX_TABLES = ("qizhongjixie_admin", "xcjy_data", "ycl_data", "ycljc_data", "gz_data", "gzjcs_data")
# Derived again from the records and today's date, by methods that a later release may improve.
DERIVED = re.compile(
    r"/api/v1/(fleet|equipment|defects|inspect-next|forecast|reliability|precursors|wear/(?!limits)|signals|inspectors"
    r"|analysis|campaigns/\d|letter-batches/preview|schema|hoists/\d+/$)"
)
UNSTEADY_KEYS = {"is_out_of_date", "figures", "created_at", "finished_at"}


def observe(site, requests):
    """`requests` are addresses to read, and pairs of an address in the API and a body to post to it."""
    (site.folder / "requests.json").write_text(json.dumps(requests))
    return json.loads(site.succeed("shell", "-v0", "-c", f"from {__name__} import _print; _print()"))


def _print():
    setup_test_environment()
    prepare_database()
    admin = User.objects.get(username="admin")
    browser, program = client_of(admin), Program(admin)
    seen = {
        "signs in": admin.check_password(PASSWORD),
        "rows": {table: _count(table) for table in SIX_TABLES},
        "audit keys without labels": len(without_labels(AuditEvent.objects.all())),
    }
    waiting = list(Job.objects.unfinished().values_list("pk", flat=True))
    for request in json.loads(Path(settings.DATA_DIR, "requests.json").read_text()):
        if isinstance(request, str):
            seen[f"GET {request}"] = _read(browser, request)
        else:
            seen[f"POST {request[0]}"] = _steady(_post(program, *request))
    run_jobs()
    seen["jobs that were waiting"] = list(Job.objects.filter(pk__in=waiting).values_list("status", flat=True))
    print(json.dumps(seen))


def _count(table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM {table}")
        return cursor.fetchone()[0]


def _read(browser, address):
    response = browser.get(address, follow=True)
    content = body_of(response)
    if resolve(address.partition("?")[0]).view_name == "api:uploads-file":
        return len(content)
    if address.startswith("/api/") and response["Content-Type"] == "application/json" and not DERIVED.match(address):
        return _steady(json.loads(content))
    return response.status_code


def _post(program, address, body):
    response = program.post(address, body)
    assert response.status_code < 300, response.content
    if response.status_code != 202:
        return response.json()
    # Only the counts, as a later release may judge and order new rules differently.
    return sorted(rule["count"] for rule in program.rows(program.result(response)["rules"]))


def _steady(answer):
    """Without sentences, which may be reworded."""
    if isinstance(answer, dict):
        return {key: _steady(part) for key, part in answer.items() if key not in UNSTEADY_KEYS}
    if isinstance(answer, list):
        return [_steady(part) for part in answer]
    return "…" if isinstance(answer, str) and " " in answer else answer
