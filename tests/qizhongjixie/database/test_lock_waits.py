"""Requests behind another's lock. tests/faults/test_load.py has them in a real server."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection, connections, transaction
from django.urls import reverse

from inspections.models import changing_records
from mining.fleet.refresh import freshness
from qizhongjixie.accounts.models import User
from qizhongjixie.database import lock_waits
from qizhongjixie.database.lock_waits import QUEUE, Busy, RequestWrites, WriteQueue, waiting_briefly
from qizhongjixie.environment import LOCK_WAIT_SECONDS
from tests.conftest import client_of
from tests.populated import addresses, body_of, make_people, populate


@pytest.fixture
def fill_queue(monkeypatch):
    return lambda: monkeypatch.setattr(QUEUE, "is_full_for", lambda lock: True)


def seconds_of_patience():
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout" if connection.vendor == "sqlite" else "SELECT @@innodb_lock_wait_timeout")
        return cursor.fetchone()[0] / (1000 if connection.vendor == "sqlite" else 1)


def test_no_page_waits_for_an_import_though_the_figures_are_out_of_date(db, monkeypatch):
    site = populate(make_people())
    client, waits, statuses = client_of(site.admin), set(), {}
    with changing_records():
        pass

    def locked(execute, sql, *rest):
        if not lock_waits.TAKES_A_LOCK.match(sql):
            return execute(sql, *rest)
        if seconds_of_patience() > lock_waits.BRIEF_SECONDS:
            waits.add((name, sql[:60]))
        raise OperationalError("database is locked")

    # As outside a test, a write that fails spoils no transaction.
    monkeypatch.setattr(connections["default"], "validate_no_broken_transaction", lambda: None)
    # A small fleet is refreshed by whichever page comes, which is too slow to do for each.
    for small_fleet, pages in (
        (freshness.SMALL_FLEET, {"overview": reverse("fleet:dashboard")}),
        (0, addresses(site)),
    ):
        monkeypatch.setattr(freshness, "SMALL_FLEET", small_fleet)
        for name, address in pages.items():
            with transaction.atomic(), connection.execute_wrapper(locked):
                body_of(response := client.get(address))
            statuses[name] = response.status_code
    assert not waits
    assert {page for page, status in statuses.items() if status >= 500} == set()


def test_a_brief_wait_ends_in_busy_and_the_next_is_patient_again(transactional_db, admin):
    def rename_briefly():
        with waiting_briefly():
            with waiting_briefly():
                pass
            User.objects.update(username="second")

    def rename():
        with closing(connection):
            with pytest.raises(Busy):
                rename_briefly()
            return seconds_of_patience()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        User.objects.update(username="first")
        assert pool.submit(rename).result(timeout=60) == LOCK_WAIT_SECONDS


def test_a_request_is_refused_only_while_it_has_stored_nothing(transactional_db, fill_queue):
    with connection.execute_wrapper(RequestWrites()):
        User.objects.create(username="first half")
        fill_queue()
        User.objects.create(username="second half")
    with connection.execute_wrapper(RequestWrites()), pytest.raises(Busy):
        User.objects.create(username="refused")
    assert User.objects.count() == 2


def test_a_queue_is_full_only_for_the_lock_that_holds_it_up_and_only_while_it_does_not_move():
    queue = WriteQueue(room=2, writes=dict.fromkeys(range(3), ("records", time.monotonic() - 5)))
    assert (queue.is_full_for("records"), queue.is_full_for("sessions"), queue.extra_threads()) == (True, False, 3)
    queue.moved_at = math.inf
    assert (queue.is_full_for("records"), queue.extra_threads()) == (False, 2)


def test_the_busy_page_holds_no_password(client, admin, fill_queue):
    fill_queue()
    response = client.post(reverse("accounts:login"), {"username": admin.username, "password": "my secret"})
    assert (response.status_code, response["Retry-After"]) == (503, "10")
    assert "data-reload" in response.text
    assert "my secret" not in response.text
