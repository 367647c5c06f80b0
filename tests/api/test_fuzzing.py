"""Requests made up from the schema, valid and not. QZJX_TEST_FUZZ_EXAMPLES asks for a longer run."""

import json
import os
import re

import pytest
import schemathesis
from django.core.cache import cache
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from mining.associations.marking import version_of
from mining.associations.models import Mark
from qizhongjixie.accounts.models import Token
from qizhongjixie.jobs.models import Job
from tests.api.conftest import Program, error_of
from tests.populated import addresses, make_people, populate
from tests.support import run_jobs
from tests.test_access import undone

pytestmark = pytest.mark.django_db

EXAMPLES = int(os.environ.get("QZJX_TEST_FUZZ_EXAMPLES", 6))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
AWKWARD = [
    *("9" * 400, "-" + "9" * 30, "1e308", "1e-320", "-0.0", "true", "null", "[]", "{}", "[[]]", "[null]"),
    *('"NaN"', '"inf"', '"\\u0000"', '"\\ud800"', '""', '"0001-01-01"', '"9999-12-31"', '"\U0001f3d7"', '"%(a)s"'),
    *(
        '{"\\u0000": "\\u0000"}',
        '{"": ""}',
        f'"{"a" * 70_000}"',
        "[" * 200 + "]" * 200,
        '{"a":' * 200 + "1" + "}" * 200,
    ),
]


@pytest.fixture
def site():
    # As Django's own test client does: the end of a request must not close the test's connection.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    site = populate(make_people())
    site.job.cancel()
    yield site
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def work_off():
    """A job that was accepted may be refused, but never break."""
    run_jobs(may_fail=True)
    assert not [job.arguments for job in Job.objects.filter(status="failed") if "unexpected" in str(job.error)]


def test_no_request_fails_and_every_answer_is_as_the_schema_says(site):
    headers = {"Authorization": f"Bearer {Token.issue(site.admin, 'fuzzing')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers=headers)
    real = {re.sub(r"/\d+", "/{}", address): address for address in addresses(site).values()}
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 50
    for operation in operations:
        ids = re.findall(r"/(\d+)", real[re.sub(r"{\w+}", "{}", operation.path)])
        real_ids = dict(zip(re.findall(r"{(\w+)}", operation.path), ids, strict=True))
        if operation.method == "get":
            operation.Case(path_parameters=real_ids).call_and_validate(headers=headers, checks=CHECKS)
        _fuzz(operation, real_ids, headers)


def _fuzz(operation, real_ids, headers):
    cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def attempt(case):
        # A made-up id would nearly always end at "not found".
        case.path_parameters = real_ids
        cache.clear()  # of the throttle's count
        with undone():
            case.call_and_validate(headers=headers, checks=CHECKS)
            work_off()

    attempt()


def _bodies(site):
    at, reading = addresses(site), {"clearance": 1.5, "time": "2025-01-01 08:00"}
    texts = {"columns": {"owner": "ignore"}, "words": {"x": "pass"}, "clauses": {"5.1": "5.10"}, "skip_rows": ["2"]}
    mining = {"min_support": 0.1, "min_confidence": 0.5, "max_len": 3, "antecedents": [], "level": "item"}
    options = {"date_from": "2020-01-01", "date_to": "2030-01-01", "uploads": [site.upload.pk], "rare_below": 2}
    bodies = {
        "POST uploads-answers": texts | {"header_rows": ["1"], "dates": "day-first"},
        "POST preprocessing-list": options | {"owners": ["owner 0"], "ignored_items": [site.item]},
        "POST associations-list": {"dataset": site.dataset.pk} | mining,
        "PUT associations-mark": {"status": "obvious", "note": "x", "version": version_of(Mark.objects.get())},
        "PUT thresholds": {"min_support": 0.1, "min_confidence": 0.5},
        "POST trees-list": {"dataset": site.dataset.pk, "level": "item"},
        "POST trees-predict": {"findings": {next(iter(dict(site.tree.inputs["columns"]))): "yes"}},
        "POST fleet-closure": {"closed_on": "2024-01-01", "person": "Li", "note": "x"},
        "POST hoist-list": {"name": "Second shaft"},
        "POST hoist-readings": {"batch_id": "1", "readings": [reading], "columns": {"clearance": "clearance"}},
        "POST episode-acknowledgement": {"note": "x"},
    }
    return [(key.split()[0], at[f"api:{key.split()[1]}"], body) for key, body in bodies.items()]


def _spoilt(value):
    """The value with a hole in place of each of its parts in turn."""
    yield "HOLE"
    if isinstance(value, dict):
        for name, part in value.items():
            yield from (value | {name: spoilt} for spoilt in _spoilt(part))
    elif isinstance(value, list):
        yield from ([spoilt] for spoilt in _spoilt(value[0] if value else None))


def test_no_awkward_value_anywhere_in_a_good_request_fails(site):
    program = Program(site.admin)
    program.delete(addresses(site)["api:fleet-closure"].removeprefix("/api/v1/"))
    for method, address, body in _bodies(site):
        holed = [json.dumps(each) for each in _spoilt(body)]
        for text in [json.dumps(body), *(each.replace('"HOLE"', value) for each in holed for value in AWKWARD)]:
            cache.clear()
            with undone():
                response = program.generic(method, address.removeprefix("/api/v1/"), text, "application/json")
                assert response.status_code < (300 if text == json.dumps(body) else 500), (address, text[:300])
                if response.status_code >= 400:
                    error_of(response, response.status_code)
                elif response.status_code == 202:
                    work_off()
