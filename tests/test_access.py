"""Every URL of the site, as each kind of person."""

import re
from contextlib import contextmanager

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.http import QueryDict
from django.test import Client
from django.urls import reverse

from inspections.models import Inspection, Upload
from qizhongjixie.accounts.models import Token
from qizhongjixie.jobs.models import Job
from tests.conftest import client_of
from tests.populated import ROLES, addresses, body_of, make_people, populate, url_patterns
from tests.support import csv_bytes, run_jobs

pytestmark = pytest.mark.django_db

NOBODY = frozenset()
ADMIN = frozenset({"admin"})
UPLOADER = ADMIN | {"inspector"}
UPLOADERS = UPLOADER | {"other_inspector"}
ANALYST = ADMIN | {"manager"}
MANAGERS = ANALYST | {"other_manager"}
SIGNED_IN = UPLOADERS | MANAGERS
ANYONE = SIGNED_IN | {"signed_out"}

# Inspectors upload, and correct their own uploads. Managers read everything, analyse and annotate. Administrators set
# thresholds, the catalogue and users. Each row is who may read, who may change, and the names of those URLs.
RULES = [
    (ADMIN, NOBODY, "groupings:list"),
    (ADMIN, ADMIN, "groupings:stop groupings:use"),
    (ANYONE, ANYONE, "set_language accounts:login accounts:logout"),
    (ANYONE, NOBODY, "api:missing"),
    (SIGNED_IN, SIGNED_IN, "accounts:password accounts:tokens"),
    # These store nothing: they answer a question, or draw more of a sheet.
    (SIGNED_IN, SIGNED_IN, "api:trees-predict"),
    (UPLOADER | MANAGERS, UPLOADER | MANAGERS, "uploads:rows"),
    # A file has every inspector's name, and the columns that were not kept.
    (UPLOADER | MANAGERS, NOBODY, "uploads:file api:uploads-file"),
    (MANAGERS, MANAGERS, "fleet:names"),
    (
        SIGNED_IN,
        NOBODY,
        """home jobs:list jobs:detail uploads:template uploads:older inspections:list inspections:download
        inspections:total inspections:detail
        catalogue:items catalogue:item catalogue:trial catalogue:download catalogue:review
        catalogue:answered catalogue:search catalogue:phrase preprocessing:list preprocessing:detail
        preprocessing:boolean preprocessing:categorical preprocessing:step associations:latest associations:list
        associations:detail associations:all associations:charts associations:download associations:rule_download
        associations:comparison associations:comparison_download trees:latest trees:list trees:detail trees:rules
        trees:accuracy trees:leaf trees:unusual trees:predict brakes:check brakes:download
        brakes:original forecast:next forecast:checklist forecast:backtest fleet:dashboard fleet:freshness
        analysis:freshness api:analysis api:documents-report
        fleet:group fleet:groups fleet:item fleet:self_checks fleet:inspections
        fleet:segments fleet:segment fleet:defects fleet:cranes fleet:crane documents:reports
        fleet:upgrade fleet:look_alikes reliability:overview reliability:cranes reliability:groups reliability:group
        reliability:risks reliability:backtest reliability:repeats reliability:precursor wear:list wear:limits
        api:reliability-overview api:reliability-groups api:reliability-cranes api:reliability-repeats
        api:reliability-precursors api:reliability-cases api:reliability-watches api:fleet-next
        api:wear-list api:wear-limits api:wear-series
        api:schema api:docs api:jobs-list api:jobs-detail api:inspections-list api:inspections-detail
        api:preprocessing-boolean api:preprocessing-categorical api:preprocessing-items api:associations-rules
        api:trees-rules api:fleet-dashboard api:fleet-cranes api:fleet-crane api:fleet-defects
        api:forecast-next api:forecast-backtest api:hoist-logs api:hoist-episodes
        api:brake-diagnoses api:hoist-stops brakes:stops brakes:acknowledgements""",
    ),
    (SIGNED_IN, UPLOADERS, "uploads:list uploads:batch brakes:hoists brakes:logs api:uploads-list api:hoist-list"),
    (UPLOADERS, UPLOADERS, "uploads:enter api:uploads-import-at-once api:hoist-readings"),
    (SIGNED_IN, UPLOADER, "uploads:detail api:uploads-detail api:brake-log"),
    (
        UPLOADER,
        UPLOADER,
        """uploads:correct uploads:start_over uploads:discard uploads:withdraw uploads:restore brakes:preview
        brakes:log_move brakes:log_delete brakes:log_read_again
        brakes:withdraw api:uploads-answers api:uploads-import api:uploads-withdraw api:uploads-restore
        uploads:read_again api:uploads-read-again inspections:withdraw inspections:restore
        api:inspections-withdraw api:inspections-restore accounts:revoke jobs:cancel api:jobs-cancel""",
    ),
    (
        SIGNED_IN,
        MANAGERS,
        """associations:rule associations:compare fleet:defect brakes:hoist brakes:episodes brakes:log brakes:models
        fleet:intervals brakes:pretreatment brakes:model
        api:preprocessing-list api:associations-list api:trees-list""",
    ),
    (
        MANAGERS,
        MANAGERS,
        """catalogue:settle catalogue:unsettle catalogue:settle_verdict
        preprocessing:new preprocessing:change preprocessing:rerun
        associations:new associations:rerun trees:new trees:rerun fleet:retire fleet:reinstate fleet:merge
        fleet:unmerge fleet:reopen fleet:interval fleet:look_alike fleet:merge_look_alikes
        brakes:use_laboratory
        brakes:remove_adjustment brakes:remove_span
        api:associations-mark api:fleet-closure api:episode-acknowledgement""",
    ),
    (MANAGERS, NOBODY, "accounts:audit api:audit-list associations:count"),
    (ANALYST, ANALYST, "associations:delete trees:delete brakes:model_delete"),
    (SIGNED_IN, ANALYST, "api:associations-detail api:trees-detail"),
    (SIGNED_IN, ADMIN, "catalogue:verdicts brakes:limits api:thresholds api:preprocessing-detail api:hoist-detail"),
    (SIGNED_IN, ADMIN, "wear:series"),
    (
        SIGNED_IN,
        NOBODY,
        """signals:list signals:detail signals:campaigns
        api:signals-list api:signals-search api:signals-detail api:signals-inspections api:campaigns-cranes""",
    ),
    (SIGNED_IN, MANAGERS, "signals:campaign api:campaigns-list api:campaigns-detail"),
    (MANAGERS, MANAGERS, "signals:start signals:end signals:resume signals:delete"),
    (MANAGERS, NOBODY, "signals:inspectors api:signals-inspectors"),
    (
        SIGNED_IN,
        NOBODY,
        """letters:list letters:archive letters:printable letters:letter letters:letter_file letters:reply_file
        letters:closings letters:closing api:letters-batch-letters api:letters-archive api:letters-printable
        api:letters-letter api:letters-letter-file api:letters-reply-file""",
    ),
    (
        SIGNED_IN,
        MANAGERS,
        """letters:batch letters:replies letters:reply api:letters-list api:letters-batch api:letters-replies
        api:letters-reply api:letters-closings api:letters-closing""",
    ),
    (
        MANAGERS,
        MANAGERS,
        "letters:new letters:delete letters:reply_discard letters:close letters:closing_undo api:letters-reply-close",
    ),
    (MANAGERS, NOBODY, "api:letters-preview"),
    (ADMIN, NOBODY, "accounts:users"),
    (
        ADMIN,
        ADMIN,
        """accounts:new_user accounts:user accounts:unlock
        catalogue:new catalogue:edit catalogue:retire catalogue:reinstate
        catalogue:reset catalogue:import catalogue:rematch preprocessing:delete brakes:delete
        wear:limit api:wear-limit api:wear-series-limit""",
    ),
]
TABLE = {name: (readers, changers) for readers, changers, names in RULES for name in names.split()}
HUGE_IDS = (2**63 - 1, 10**40)
JUNK = ("9" * 40, "-" + "9" * 40, "²", "\0<'%s")
JUNK_PAGES = ("after:" + "9" * 40, "before:-" + "9" * 40)


@pytest.fixture
def people():
    return make_people()


@pytest.fixture
def site(people):
    return populate(people)


def token_client(user):
    return Client(headers={"Authorization": f"Bearer {Token.issue(user, 'test')}"})


@contextmanager
def undone():
    """Gives the statements that changed the database, and takes them back."""
    writes = []

    def note(execute, sql, *rest):
        if re.match(r"\s*(INSERT|UPDATE|DELETE)", sql) and "django_session" not in sql:
            writes.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield writes
        transaction.set_rollback(True)


def ask(client, method, address, **options):
    cookies = client.cookies.copy()
    client.raise_request_exception = False
    with undone() as writes:
        response = client.generic(method, address, **options)
        body_of(response)
    client.cookies.update(cookies)
    return response, writes


def is_refusal(response):
    return response.status_code in {401, 403} or response.get("Location", "").startswith("/accounts/sign-in/?next=")


def changing_methods(pattern):
    view = pattern.callback
    if not hasattr(view, "cls"):
        return {"POST"}
    return {name.upper() for name in ("post", "put", "patch", "delete") if hasattr(view.cls, name)} or {"POST"}


def test_the_table_names_every_url_once():
    assert sorted(name for *_, names in RULES for name in names.split()) == sorted(url_patterns())


@pytest.mark.parametrize("person", [*ROLES, "signed_out"])
def test_each_person_may_do_what_the_table_says_and_no_more(site, person):
    user, patterns, wrong = getattr(site, person, None), url_patterns(), []
    browser, program = (client_of(user), token_client(user)) if user else (Client(), Client())
    for name, address in addresses(site).items():
        readers, changers = TABLE[name]
        client = program if hasattr(patterns[name].callback, "cls") else browser
        for method in ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"):
            response, writes = ask(client, method, address)
            status, is_change = response.status_code, method in changing_methods(patterns[name]) and changers
            may = person in (changers if is_change else readers)
            faults = {
                "fails": status >= 500,
                "is refused": may and (is_change or method == "GET") and is_refusal(response),
                "is not found": may and status == 404 and name != "api:missing",
                "is let in": not may and not is_refusal(response) and status != 405,
                "changes something": writes and not (may and is_change),
            }
            wrong += [f"{method} {name} {fault} ({status})" for fault, found in faults.items() if found]
    assert not wrong


def test_a_token_opens_the_api_and_no_page(site):
    client, patterns = token_client(site.admin), url_patterns()
    pages = [
        address
        for name, address in addresses(site).items()
        if TABLE[name][0] != ANYONE and not hasattr(patterns[name].callback, "cls")
    ]
    assert len(pages) > 100
    assert [address for address in pages if not is_refusal(client.get(address))] == []


def test_no_change_is_made_for_another_site_in_a_persons_name(site):
    client = Client(enforce_csrf_checks=True)
    client.cookies = client_of(site.admin).cookies
    statuses = {name: ask(client, "POST", address)[0].status_code for name, address in addresses(site).items()}
    assert {name for name, status in statuses.items() if status != 403} == {"api:missing"}


def test_every_answer_carries_the_policy_and_is_never_cached(site):
    client = client_of(site.admin)
    for name, address in addresses(site).items():
        headers = ask(client, "GET", address)[0].headers
        assert "default-src 'self'" in headers["Content-Security-Policy"], name
        assert (headers["X-Content-Type-Options"], "no-store" in headers["Cache-Control"]) == ("nosniff", True), name


def failures(client, requests):
    found = []
    for method, address, query in requests:
        response, _writes = ask(client, method, address, query_params=query)
        if response.status_code >= 500:
            found.append(f"{method} {address} {str(query)[:60]}: {response.exc_info and response.exc_info[1]!r}")
    cache.clear()  # of the throttle's count
    return found


def test_no_page_of_an_empty_site_fails(people):
    requests = [(method, address, {}) for address in addresses().values() for method in ("GET", "POST")]
    assert not failures(client_of(people["admin"]), requests)


def test_no_id_is_too_large(site):
    real, found, client = addresses(site).values(), [], client_of(site.admin)
    for number in HUGE_IDS:
        # Each id of an address in turn, beside the real others.
        changed = [
            f"{address[: part.start()]}{number}{address[part.end() :]}"
            for address in real
            for part in re.finditer(r"(?<=/)\d+(?=/)", address)
        ]
        found += failures(client, [(method, address, {}) for address in changed for method in ("GET", "POST")])
    assert not found


def parameters_read(client, address, monkeypatch):
    """The names that a view looks up in its query string, found by watching it."""
    names = set()

    def watching(method):
        return lambda query, name, *rest, **options: names.add(name) or method(query, name, *rest, **options)

    with monkeypatch.context() as patch:
        for method in ("__getitem__", "__contains__", "getlist"):
            patch.setattr(QueryDict, method, watching(getattr(QueryDict, method)))
        ask(client, "GET", address, query_params={"x": "1"})
    return sorted(names)


def test_no_page_fails_on_junk_in_any_parameter_that_it_reads(site, monkeypatch):
    client, found, tried = client_of(site.admin), [], set()
    for address in addresses(site).values():
        names = parameters_read(client, address, monkeypatch)
        tried.update(names)
        queries = [{name: junk} for name in names for junk in JUNK]
        queries += [{"page": junk} for junk in JUNK_PAGES if "page" in names]
        found += failures(client, [("GET", address, query) for query in queries])
    assert {"page", "format", "order", "search", "like", "period", "date_from"} <= tried
    assert not found


def test_an_inspector_cannot_change_anothers_upload_by_any_route(site):
    def records():
        theirs = Upload.objects.filter(user=site.inspector).order_by("pk")
        return list(theirs.values()), list(Inspection.objects.filter(upload__in=theirs).order_by("pk").values())

    def upload(content, answers="{}"):
        sent = {"file": SimpleUploadedFile(site.upload.name[:-4] + kind_of(content), content), "answers": answers}
        client.post(reverse("api:uploads-import-at-once"), sent)
        return str(run_jobs(may_fail=True).error)

    def kind_of(content):
        return "xlsx" if content.startswith(b"PK") else "csv"

    before, client = records(), client_of(site.other_inspector)
    Job.objects.filter(pk=site.job.pk).delete()
    for address in addresses(site).values():
        if "sign-out" not in address:
            client.post(address, {"import": "", "discard": ""})
            client.delete(address)
    run_jobs()
    assert "someone else uploaded" in upload(csv_bytes([site.rows[0] | {"verdict": "P2"}]))
    another_way = '{"columns": {"qx": "ignore", "owner": "ignore"}}'
    assert "Someone else has imported this file" in upload(site.upload.file.read(), another_way)

    entry = {name: site.rows[0][name] for name in ("report_no", "equipment_code", "date", "kind")}
    typed = client.post(reverse("uploads:enter"), entry | {"verdict_text": "P2"})
    assert typed.context["form"].errors
    assert records() == before
    site.log.refresh_from_db()
    assert site.log in site.hoist.logs.current()
