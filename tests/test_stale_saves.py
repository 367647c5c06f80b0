"""Every URL that changes something either refuses a stale save, or is listed here with the reason why it need not."""

from contextlib import contextmanager
from typing import NamedTuple

import pytest
from django.core.cache import cache
from django.db import transaction

from inspections.models import Equipment
from inspections.reader.answers import SheetAnswers
from inspections.uploads.service import start_preview
from mining.brakes import decisions as choosing
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.training.options import TrainOptions
from mining.brakes.training.versions import train
from mining.fleet import decisions
from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.accounts.stale import STAMP
from qizhongjixie.jobs.models import Job
from tests.conftest import client_of
from tests.inspections.uploads.pages import clicked
from tests.mining.brakes.logs import imported
from tests.pages import forms_of, stamped_form
from tests.populated import addresses, make_people, populate, url_patterns
from tests.support import PASSWORD, run_jobs
from tests.test_access import NOBODY, TABLE

pytestmark = pytest.mark.django_db


class Edit(NamedTuple):
    """Two people open `page`, by default the URL itself. The one sends `first`, and then the other `second`."""

    first: dict
    second: dict
    page: str = ""
    first_to: str = ""  # if the first change is made through another URL, from that URL's own page
    names_who: bool = True


HEALTHY = {"healthy": "", "start": "2025-03-01T00:00:00"}
GUARDED = {
    "accounts:user": Edit({"role": "manager"}, {"full_name": "Wu"}),
    "catalogue:edit": Edit({"severity": "1"}, {"severity": "3"}),
    "catalogue:reset": Edit({"severity": "1"}, {}, "catalogue:item", "catalogue:edit"),
    "catalogue:verdicts": Edit({"verdict": "fail"}, {"verdict": "P2"}),
    "catalogue:settle": Edit({"answer": "hook"}, {"answer": "drum"}, "catalogue:phrase"),
    "catalogue:unsettle": Edit({"answer": "hook"}, {}, "catalogue:phrase", "catalogue:settle"),
    "catalogue:settle_verdict": Edit({"verdict": "P1"}, {"verdict": "pass"}, "catalogue:review"),
    "fleet:interval": Edit({"months": "6"}, {"months": "9"}, "fleet:crane"),
    "fleet:intervals": Edit({"months": "6"}, {"months": "9"}),
    "fleet:retire": Edit({}, {"retired_on": "2024-01-01"}, "fleet:crane"),
    "fleet:reopen": Edit({}, {}, "fleet:defect", names_who=False),
    "signals:campaign": Edit({"counts_from": "2023-01-01"}, {"counts_from": "2023-02-01"}),
    "wear:limit": Edit({"limit": "6"}, {"limit": "5"}),
    "wear:series": Edit({"limit": "18"}, {"limit": "17"}),
    "associations:rule": Edit({"status": "obvious"}, {"note": "Mine"}),
    "associations:new": Edit({"min_support": "8", "keep": "on"}, {"min_confidence": "70", "keep": "on"}),
    "brakes:limits": Edit({"highest:clearance": "1.8"}, {"shoes_per_disc": "6"}),
    "brakes:hoist": Edit(HEALTHY | {"end": "2025-03-02T00:00:00"}, HEALTHY | {"end": "2025-03-03T00:00:00"}),
    "brakes:model": Edit({}, {}),
    "brakes:use_laboratory": Edit({}, {}, "brakes:models"),
    "brakes:preview": Edit({"unreadable": "on"}, {"number_A": "2"}, names_who=False),
    "uploads:correct": Edit({"date": "2021-03-16"}, {"owner": "North"}),
    "uploads:detail": Edit(clicked(columns={"maker": "ignore"}), {"import": ""}, names_who=False),
    "uploads:start_over": Edit(clicked(columns={"maker": "ignore"}), {}, "uploads:detail", "uploads:detail", False),
}
# For each of those that is a `StampedForm`, something that it does not take.
MISTAKES = {
    "accounts:user": {"username": "no spaces"},
    "catalogue:edit": {"name_en": ""},
    "catalogue:verdicts": {"verdict": "gone"},
    "fleet:interval": {"months": "x"},
    "fleet:intervals": {"months": "x"},
    "fleet:retire": {"retired_on": "x"},
    "signals:campaign": {"started_on": "x"},
    "wear:limit": {"limit": "x"},
    "wear:series": {"nominal": "x"},
    "associations:rule": {"note": "x" * 100_000},
    "associations:new": {"min_confidence": "x"},
    "brakes:limits": {"shoes_per_disc": "x"},
    "brakes:hoist": {"end": "x"},
    "brakes:preview": {"number_A": "x"},
    "uploads:correct": {"made_on": "x"},
    "uploads:detail": {"correction": "x"},
}
# Each has `@once` and `{% once %}`. Nothing is replaced, but a second copy would be made.
MADE_ONCE = {
    "accounts:tokens": {"name": "feed"},
    "accounts:new_user": {"username": "li", "new_password": PASSWORD},
    "accounts:user": {"new_password": "another good one"},
    "catalogue:new": {"name_zh": "丁戊己", "name_en": "Gadget"},
    "uploads:enter": {"equipment_code": "C1", "date": "2024-03-15", "passes_inferred": "on", "is_separate": "on"},
    "brakes:hoists": {"name": "Second shaft"},
    "brakes:hoist": {"at": "2025-03-01T08:00"},
    "brakes:log": {"span-start": "1", "span-end": "2", "span-label": "worn"},
}
UNGUARDED = {
    "It changes only the caller's own session or password, or stores nothing": """
        set_language accounts:login accounts:logout accounts:password api:trees-predict uploads:rows""",
    "It adds something, and replaces nothing": """
        uploads:list uploads:batch uploads:read_again brakes:logs brakes:log_read_again brakes:models
        preprocessing:new preprocessing:change preprocessing:rerun associations:rerun associations:compare trees:new
        trees:rerun letters:replies letters:batch catalogue:rematch signals:start brakes:pretreatment
        api:uploads-list api:uploads-import-at-once api:uploads-read-again api:hoist-list api:hoist-readings
        api:preprocessing-list api:associations-list api:trees-list api:letters-replies api:campaigns-list""",
    "It deletes one named thing whole, and writes back no value of the page": """
        accounts:revoke jobs:cancel uploads:discard preprocessing:delete associations:delete trees:delete brakes:delete
        brakes:log_delete brakes:model_delete brakes:remove_adjustment brakes:remove_span signals:delete letters:delete
        letters:reply_discard letters:closing_undo
        api:jobs-cancel api:uploads-detail api:preprocessing-detail api:associations-detail api:trees-detail
        api:hoist-detail api:letters-batch api:letters-reply api:letters-closing""",
    "It names the one state that it wants, and carries no other value of the page": """
        accounts:unlock groupings:stop groupings:use catalogue:retire catalogue:reinstate fleet:reinstate
        signals:end signals:resume uploads:withdraw uploads:restore brakes:withdraw brakes:log_move
        api:uploads-withdraw api:uploads-restore""",
    "Its service refuses, under the lock, what is no longer so: a record replaced, a defect closed, a pair merged": """
        inspections:withdraw inspections:restore fleet:defect fleet:merge fleet:unmerge fleet:look_alike
        fleet:names letters:close
        api:inspections-withdraw api:inspections-restore api:letters-closings api:fleet-closure""",
    "It is about many rows, and sends a digest, version or peak of those that it showed": """
        letters:new letters:reply fleet:merge_look_alikes brakes:episodes catalogue:import
        api:letters-list api:letters-reply-close api:episode-acknowledgement""",
    "A program sends the documented `version` or `stamp`": "api:associations-mark api:wear-limit api:wear-series-limit",
    "A program states each value that it sets, and released ones send no stamp": """
        api:thresholds api:campaigns-detail api:brake-log api:uploads-answers api:uploads-import""",
}


@pytest.fixture
def site():
    site = populate(make_people())
    imported(site.hoist, b"time,clearance\n2025-03-01 08:00,1.5", site.inspector)
    diagnose_again(site.hoist)
    site.crane = Equipment.objects.get(code="C50")  # has no record of this year, so it can be retired
    return site


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def effects():
    return AuditEvent.objects.count(), Job.objects.count()


def test_every_url_that_changes_something_is_guarded_or_has_its_reason():
    changing = {name for name in url_patterns() if TABLE[name][1] != NOBODY}
    excused = [name for names in UNGUARDED.values() for name in names.split()]
    assert sorted([*GUARDED | MADE_ONCE, *excused]) == sorted(changing)


def prepare(name, site):
    """Sets the scene, and gives the first person's change where that is made through no form."""
    if name in ("brakes:model", "brakes:use_laboratory"):
        other = train(site.pretreatment, TrainOptions(["ok"], ["clearance"], "c45"), site.manager)
        choosing.activate(site.hoist, None if name == "brakes:model" else site.model, site.manager)
        return lambda user: choosing.activate(site.hoist, other, user)
    if name == "uploads:start_over":
        start_preview(site.draft, site.inspector, SheetAnswers(columns={"span": "ignore"}))
        run_jobs()
    if name == "fleet:reopen":
        finding = site.inspection, site.phrase
        return lambda user: (
            decisions.reopen_defect(*finding, user),
            decisions.close_defect(*finding, user, closed_on=site.inspection.date, person="Zhao"),
        )
    return None


def change_first(name, site, urls, client, change):
    edit = GUARDED[name]
    if change:
        change(site.admin)
    else:
        target = urls[edit.first_to or name]
        page = urls[GUARDED[edit.first_to or name].page or edit.first_to or name]
        client.post(target, stamped_form(client.get(page), target) | edit.first)
    run_jobs()


def faults_of(name, site, urls, one, other):
    edit, change = GUARDED[name], prepare(name, site)
    address, page = urls[name], urls[edit.page or name]
    older = stamped_form(other.get(page), address) | edit.second
    before = effects()
    unstamped = other.post(address, {key: value for key, value in older.items() if key != STAMP}, follow=True)
    yield "takes a form with no stamp", effects() != before or "page was out of date" not in unstamped.text

    change_first(name, site, urls, one, change)
    yield "does not take a fresh form", effects() == before

    before = effects()
    refused = other.post(address, older, follow=True)
    yield "takes a stale form", effects() != before
    yield (
        "does not say what changed",
        "changed after you opened the page" not in refused.text or "→" not in refused.text,
    )
    yield "does not say who", edit.names_who and "Last changed by Admin (admin)" not in refused.text

    buttons = {key: value for key, value in edit.second.items() if key in ("answer", "import", "healthy")}
    again = stamped_form(refused, address, **{key: older[key] for key in ("text", "equipment_type") if key in older})
    if name == "catalogue:settle_verdict":
        buttons = {"undo": "1"}
    else:
        yield "loses what was typed", not edit.second.items() <= (again | buttons).items()
    other.post(address, again | buttons)
    yield "cannot be saved again", effects() == before


def test_each_guarded_form_refuses_a_stale_save_and_then_takes_it_knowingly(site):
    urls, wrong = addresses(site), []
    one, other = client_of(site.admin), client_of(User.objects.create_user("second", role="admin"))
    for name in GUARDED:
        with undone():
            wrong += [f"{name} {fault}" for fault, found in faults_of(name, site, urls, one, other) if found]
        cache.clear()
    assert not wrong


def faults_with_a_mistake(name, site, urls, one, other):
    edit, mistake, address = GUARDED[name], MISTAKES[name], urls[name]
    page = urls[edit.page or name]
    older = stamped_form(other.get(page), address)
    change_first(name, site, urls, one, None)
    before, button = effects(), {"healthy": ""} if "healthy" in edit.second else {}
    refused = other.post(address, older | mistake | button, follow=True)
    yield "saves", effects() != before
    yield "does not say what changed", "changed after you opened the page" not in refused.text
    if name == "fleet:retire":  # a retired crane's page has no such form
        return
    row = {key: older[key] for key in ("text", "equipment_type") if key in older}
    again, fresh = (stamped_form(each, address, **row) for each in (refused, other.get(page)))
    for key in (again.keys() | fresh.keys()) - {*mistake, "csrfmiddlewaretoken", "once"}:
        yield f"would send {key}={again.get(key)}, not {fresh.get(key)}", again.get(key) != fresh.get(key)


def test_a_stale_form_with_a_mistake_is_told_at_once_and_holds_the_stored_value_of_each_field_left_alone(site):
    urls, wrong = addresses(site), []
    one, other = client_of(site.admin), client_of(User.objects.create_user("second", role="admin"))
    for name in MISTAKES:
        with undone():
            faults = faults_with_a_mistake(name, site, urls, one, other)
            wrong += [f"{name} {fault}" for fault, found in faults if found]
        cache.clear()
    assert not wrong


def test_each_form_that_adds_something_does_so_once_however_often_it_is_sent(site):
    urls, client, wrong = addresses(site), client_of(site.admin), []
    for name, typed in MADE_ONCE.items():
        form = next(each for each in forms_of(client.get(urls[name])) if "once" in each) | typed
        before, first = effects(), client.post(urls[name], form)
        after, second = effects(), client.post(urls[name], form)
        if after == before or effects() != after or second.get("Location") != first.get("Location", "a redirect"):
            wrong.append(name)
    assert not wrong
