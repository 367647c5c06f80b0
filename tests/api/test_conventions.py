"""What holds for every endpoint."""

import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rest_framework.throttling import UserRateThrottle

from inspections.records import api as records
from qizhongjixie.accounts.models import AuditEvent, Token, User
from qizhongjixie.jobs.models import Job
from tests.api.conftest import Program, error_of
from tests.populated import addresses, make_people, populate
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def with_token(secret):
    return Client().get("/api/v1/jobs/", headers={"Authorization": f"Bearer {secret}"})


def issued(*arguments):
    printed = io.StringIO()
    call_command("issue_token", *arguments, stdout=printed)
    return printed.getvalue().strip()


def test_a_token_from_the_command_works_until_it_is_revoked(inspector, as_inspector):
    secret = issued("Inspector", "--name", "nightly")
    assert with_token(secret).status_code == 200
    assert AuditEvent.objects.get(action="token.create").after == {"user": "inspector"}
    as_inspector.post(f"/accounts/tokens/{Token.objects.get(name='nightly').pk}/revoke/")
    assert "revoked" in error_of(with_token(secret), 401)["message"]


def test_a_user_who_may_not_sign_in_has_no_working_token_and_gets_no_new_one(inspector):
    secret = issued("inspector")
    User.objects.update(is_active=False)
    error_of(with_token(secret), 401)
    with pytest.raises(CommandError, match="no user inspector"):
        issued("inspector")


def test_every_refusal_has_the_one_shape(managing):
    def raw(body, kind="application/json"):
        return managing.post("datasets/", body, content_type=kind)

    refusals = [
        (401, "not_authenticated", Client().get("/api/v1/schema/")),
        (403, "permission_denied", managing.post("uploads/")),
        (404, "not_found", managing.get("uploads/1/")),
        (404, "not_found", managing.get("uploads")),
        (405, "method_not_allowed", managing.delete("inspections/")),
        (406, "not_acceptable", managing.get("jobs/", headers={"Accept": "text/csv"})),
        (415, "unsupported_media_type", raw("a", "text/plain")),
        (400, "invalid", raw("[]")),
        (400, "parse_error", raw("{")),
        (400, "parse_error", raw(b"\xff")),
        (400, "parse_error", raw('{"rare_below": NaN}')),
        (400, "parse_error", raw('{"rare_below": 1e999}')),
        (400, "parse_error", raw(f'{{"rare_below": {"9" * 5000}}}')),
        (400, "parse_error", raw('{"\\ud800": 1}')),
        (400, "too_large", raw("[" * 100_000)),
    ]
    assert [error_of(response, status)["code"] for status, _, response in refusals] == [row[1] for row in refusals]


def test_a_fault_of_the_server_has_that_shape_too_and_gives_nothing_away(managing, monkeypatch):
    monkeypatch.setattr(records, "current_catalogue", lambda: {}["secret"])
    assert "secret" not in error_of(managing.get("inspections/"), 500)["message"]


def test_each_user_is_throttled_apart_and_told_when_to_return(managing, inspecting, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/hour"})
    *allowed, refused = (managing.get("jobs/") for _ in range(3))
    assert [response.status_code for response in (*allowed, inspecting.get("jobs/"))] == [200] * 3
    assert (error_of(refused, 429)["code"], int(refused["Retry-After"]) > 3000) == ("throttled", True)


def test_a_job_is_cancelled_and_then_has_no_result(managing):
    job = managing.job(managing.post(f"{managing.post('datasets/', {})['Location']}cancel/"))
    assert (job["status"], job["result"]) == ("cancelled", None)
    assert managing.rows("jobs/", status="cancelled") == [job]


@pytest.mark.parametrize("query", ["page=2", "page=after:999999", "page_size=0", "page_size=1001", "order=owner"])
def test_paging_that_cannot_be_followed_is_refused_rather_than_started_over(managing, query):
    assert list(error_of(managing.get(f"inspections/?{query}"))["fields"]) == [query.partition("=")[0]]


def test_every_list_refuses_a_parameter_that_it_would_ignore_and_knows_those_of_the_reference():
    site = populate(make_people())
    program = Program(site.manager)
    reference = {re.sub(r"{\w+}", "N", path): each for path, each in program.read("schema/")["paths"].items()}
    lists = 0
    for address in addresses(site).values():
        operation = reference.get(re.sub(r"/\d+(?=/)", "/N", address), {}).get("get", {})
        documented = {each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"}
        if documented:
            lists += 1
            path = address.removeprefix("/api/v1/")
            [refusal] = error_of(program.get(f"{path}?ownr=North"))["fields"]["ownr"]
            assert {*refusal.removesuffix(".").partition(": ")[2].split(", ")} == documented, path
            twice = "page_size" if "page_size" in documented else min(documented)
            assert "only once" in error_of(program.get(path, {twice: [1, 2]}))["message"]
    assert lists >= 18


def test_the_last_page_leads_back_to_the_first(managing):
    import_rows([ledger_row(number) for number in range(5)])
    last = managing.read("inspections/", page="last", page_size=3)
    first = managing.read(last["previous"])
    assert [row["report_no"] for row in first["results"] + last["results"]] == ["R0", "R1", "R2", "R3", "R4"]
    assert (first["previous"], last["next"]) == (None, None)


def test_a_list_takes_as_many_queries_for_all_its_rows_as_for_one_and_never_counts_or_skips():
    site = populate(make_people())
    program, lists = Program(site.manager), 0
    Job.objects.bulk_create(Job(task="x", title=site.job.title, user=site.admin) for _ in range(3))
    for name, address in addresses(site).items():
        path = address.removeprefix("/api/v1/")
        if not name.startswith("api:") or name == "api:brake-diagnoses" or b'"results":[{' not in _got(program, path):
            continue
        lists += 1
        counts = set()
        for query in ("page_size=1", "page_size=1000", "page=last"):
            with CaptureQueriesContext(connection) as queries:
                program.read(f"{path}?{query}")
            counts.add(len(queries))
            assert not [each for each in queries if "OFFSET" in each["sql"] or "COUNT(" in each["sql"]], name
        # These ask once more for each sort of row that a page has, such as measured defects. Each has over 60 rows.
        has_sorts = name in ("api:fleet-defects", "api:fleet-next", "api:forecast-next", "api:letters-letter")
        more_for_sorts = 30 if has_sorts else 0
        assert max(counts) - min(counts) <= more_for_sorts, name
    assert lists >= 16


def _got(program, path):
    return getattr(program.get(path), "content", b"")


def test_the_schema_is_valid_and_draws_no_warning():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
