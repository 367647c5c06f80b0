from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from qizhongjixie.accounts.editing import change_own_password
from qizhongjixie.accounts.forms import UserForm
from qizhongjixie.accounts.models import AuditEvent, Token, User
from qizhongjixie.accounts.stale import STAMP, Shared, Stale, stamp_of
from qizhongjixie.accounts.tokens import issue_token
from tests.conftest import client_of
from tests.pages import forms_of, stamped_form
from tests.qizhongjixie.accounts.test_ending_access import NEW_PASSWORD, edit

pytestmark = pytest.mark.django_db


@pytest.fixture
def address(inspector):
    return f"/accounts/users/{inspector.pk}/"


@pytest.fixture
def as_colleague():
    return client_of(User.objects.create_user("zhao", role="admin", full_name="Zhao"))


def stored(user):
    return User.objects.values_list("full_name", "role", "is_active").get(pk=user.pk)


def test_an_older_form_does_not_let_a_deactivated_user_in_again_even_at_the_second_save(
    as_admin, as_colleague, inspector, address
):
    older = stamped_form(as_admin.get(address))
    edit(as_colleague, inspector, is_active="")
    refused = as_admin.post(address, older | {"full_name": "Li"})
    assert stored(inspector) == ("", "inspector", False)
    assert "May sign in: Yes → No. Last changed by Zhao (zhao)" in refused.text
    as_admin.post(address, stamped_form(refused))
    assert stored(inspector) == ("Li", "inspector", False)


def test_a_field_that_both_changed_is_marked_with_the_value_that_it_would_replace(
    as_admin, as_colleague, inspector, address
):
    older = stamped_form(as_admin.get(address))
    edit(as_colleague, inspector, role="manager", full_name="Li")
    issue_token(inspector, "later", by=inspector)
    refused = as_admin.post(address, older | {"role": "admin", "new_password": NEW_PASSWORD})
    errors = refused.context["form"].errors
    assert errors["role"] == ["Saving again replaces what is stored now: Safety manager"]
    assert ("full_name" in errors, errors["new_password"]) == (False, ["Type the new password again."])
    assert NEW_PASSWORD not in refused.text
    assert "Last changed by Zhao" in refused.text


def test_correcting_a_mistake_on_an_older_form_undoes_nothing(as_admin, as_colleague, inspector, address):
    older = stamped_form(as_admin.get(address))
    edit(as_colleague, inspector, is_active="")
    mistaken = as_admin.post(address, older | {"username": "no spaces"})
    as_admin.post(address, stamped_form(mistaken) | {"username": "li"})
    assert stored(inspector) == ("", "inspector", False)


@pytest.mark.parametrize("by_themselves", [False, True])
def test_an_older_form_does_not_replace_a_newer_password(as_admin, as_colleague, inspector, address, by_themselves):
    older = stamped_form(as_admin.get(address))
    if by_themselves:
        change_own_password(inspector, NEW_PASSWORD, revoke_tokens=False)
    else:
        edit(as_colleague, inspector, new_password=NEW_PASSWORD)
    second = {"new_password": "a second good one"}
    refused = as_admin.post(address, older | second)
    assert User.objects.get(pk=inspector.pk).check_password(NEW_PASSWORD)
    assert "Password last set" in refused.text
    assert f"Last changed by {inspector.both_names if by_themselves else 'Zhao'}" in refused.text
    assert as_admin.post(address, older | {"full_name": "Li"}).status_code == 302
    as_admin.post(address, stamped_form(refused) | second | {"full_name": "Li"})
    assert User.objects.get(pk=inspector.pk).check_password(second["new_password"])


def test_a_name_that_is_taken_after_it_was_checked_is_refused(as_admin, inspector, monkeypatch):
    monkeypatch.setattr(UserForm, "validate_unique", lambda form: None)
    [form] = forms_of(as_admin.get(page := reverse("accounts:new_user")))
    refused = as_admin.post(page, form | {"username": inspector.username, "new_password": NEW_PASSWORD})
    assert "has just been taken" in refused.text


def test_the_page_of_tokens_says_why_one_is_no_longer_shown(as_admin):
    made = as_admin.post("/accounts/tokens/", {"name": "feed"}, follow=True)
    assert ["shown only once" in page.text for page in (made, as_admin.get("/accounts/tokens/"))] == [False, True]


def test_making_the_same_change_as_someone_else_is_no_conflict(as_admin, as_colleague, inspector, address):
    older = stamped_form(as_admin.get(address))
    edit(as_colleague, inspector, role="manager")
    as_admin.post(address, older | {"role": "manager", "full_name": "Li"})
    assert stored(inspector) == ("Li", "manager", True)


@pytest.mark.parametrize("stamp", ["", "x", "²:\0", "e30:wrong"])
def test_without_a_true_stamp_each_difference_is_marked_and_none_is_saved(as_admin, inspector, address, stamp):
    User.objects.filter(pk=inspector.pk).update(is_active=False)
    refused = as_admin.post(address, {"username": "inspector", "role": "inspector", "is_active": "on", STAMP: stamp})
    assert refused.context["form"].errors["is_active"] == ["Saving again replaces what is stored now: No"]
    assert stored(inspector) == ("", "inspector", False)


def test_the_values_are_read_after_the_lock_is_taken():
    values = {"months": 6}
    shared = Shared("", lambda: values, lock=lambda: values.update(months=9))
    with pytest.raises(Stale, match="6 → 9"), shared.as_shown({STAMP: stamp_of(values)}):
        pass


def at_once(*posts):
    if connection.vendor != "mysql":
        pytest.skip("on SQLite, transactions take turns by themselves")
    start = Barrier(len(posts))

    def send(post):
        client, address, data = post
        start.wait()
        try:
            return client.post(address, data).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(posts)) as threads:
        return sorted(threads.map(send, posts))


@pytest.mark.django_db(transaction=True)
def test_of_requests_at_one_moment_only_one_has_its_way(admin, as_admin, as_colleague, address):
    saves = [
        (client, address, stamped_form(client.get(address)) | {"full_name": name})
        for client, name in ((as_admin, "Li"), (as_colleague, "Wu"))
    ]
    assert (at_once(*saves), AuditEvent.objects.count()) == ([200, 302], 1)

    [form] = forms_of(as_admin.get("/accounts/tokens/"))
    clicks = [(client_of(admin), "/accounts/tokens/", form | {"name": "feed"}) for _ in range(2)]
    assert (at_once(*clicks), Token.objects.count()) == ([302, 302], 1)

    new, twin = reverse("accounts:new_user"), {"username": "twin", "role": "inspector", "new_password": NEW_PASSWORD}
    assert at_once((as_admin, new, twin), (as_colleague, new, twin)) == [200, 302]

    pages = [f"/accounts/users/{User.objects.get(username=name).pk}/" for name in ("zhao", "admin")]
    demotions = [
        (client, page, stamped_form(client.get(page)) | {"role": "manager"})
        for client, page in zip((as_admin, as_colleague), pages, strict=True)
    ]
    assert (at_once(*demotions), User.objects.filter(role="admin").count()) == ([302, 403], 1)
