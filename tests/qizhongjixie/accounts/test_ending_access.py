import io
import re
from datetime import timedelta
from importlib import import_module

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from qizhongjixie.accounts import editing, throttle, tokens
from qizhongjixie.accounts.models import AuditEvent, Submission, Token, User
from tests.conftest import client_of
from tests.pages import forms_of, stamped_form
from tests.qizhongjixie.accounts.test_pages import sign_in
from tests.support import PASSWORD

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "hoist and trolley"
UPGRADE = import_module("qizhongjixie.accounts.migrations.0003_end_access_and_name_users")


def access_of(user):
    """A function that tells whether a session and a token of this moment still work."""
    user.refresh_from_db()
    browser, program = client_of(user), Client(headers={"Authorization": f"Bearer {Token.issue(user, 'feed')}"})
    return lambda: (browser.get("/jobs/").status_code == 200, program.get("/api/v1/jobs/").status_code == 200)


def edit(client, user, **changes):
    address = f"/accounts/users/{user.pk}/"
    assert client.post(address, stamped_form(client.get(address)) | changes).status_code == 302


def test_letting_a_user_sign_in_again_revives_no_session_or_token(as_admin, inspector):
    works = access_of(inspector)
    edit(as_admin, inspector, is_active="")
    edit(as_admin, inspector, is_active="on")
    assert works() == (False, False)
    assert access_of(inspector)() == (True, True)
    assert AuditEvent.objects.filter(action="token.revoke").count() == 1


def test_a_reset_password_ends_sessions_and_tokens_and_the_page_names_them_first(as_admin, inspector):
    works = access_of(inspector)
    assert "hoist's feed: feed" in as_admin.get(f"/accounts/users/{inspector.pk}/").text
    edit(as_admin, inspector, full_name="Li", role="manager")
    assert works() == (True, True)
    edit(as_admin, inspector, new_password=NEW_PASSWORD)
    assert works() == (False, False)


def test_an_admin_who_resets_their_own_password_stays_signed_in_only_there(as_admin, admin):
    works = access_of(admin)
    edit(as_admin, admin, new_password=NEW_PASSWORD)
    assert (works(), as_admin.get("/jobs/").status_code) == ((False, False), 200)


def test_reset_admin_ends_sessions_and_tokens_and_says_which(admin):
    works, said = access_of(admin), io.StringIO()
    call_command("reset_admin", stdout=said, stderr=said)
    assert works() == (False, False)
    assert "stops: feed" in said.getvalue()


@pytest.mark.parametrize("ticked", [{}, {"revoke_tokens": "on"}])
def test_ones_own_change_of_password_ends_other_sessions_and_tokens_only_if_asked(inspector, as_inspector, ticked):
    works = access_of(inspector)
    typed = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    as_inspector.post("/accounts/password/", typed | ticked)
    assert (works(), as_inspector.get("/jobs/").status_code) == ((False, not ticked), 200)


def test_a_request_that_is_under_way_does_not_outrun_a_deactivation(as_admin, inspector):
    edit(as_admin, inspector, is_active="")  # after the request has read its user
    with pytest.raises(PermissionDenied):
        tokens.add_token(inspector, "late", by=inspector)
    with pytest.raises(PermissionDenied):
        editing.change_own_password(inspector, NEW_PASSWORD, revoke_tokens=False)


def test_the_upgrade_ends_the_access_of_inactive_users_and_of_nobody_else(inspector, manager):
    left, stayed = access_of(inspector), access_of(manager)
    assert manager.get_session_auth_hash() == AbstractBaseUser.get_session_auth_hash(manager)  # as 1.0.0 stored it
    User.objects.filter(pk=inspector.pk).update(is_active=False)
    UPGRADE.end_access_of_inactive_users(apps, None)
    User.objects.update(is_active=True)
    assert (left(), stayed()) == ((False, False), (True, True))


def test_a_reloaded_or_doubled_form_makes_one_token_whose_secret_is_shown_once_and_kept_nowhere(as_inspector):
    [form] = forms_of(as_inspector.get("/accounts/tokens/"))
    first, second = (as_inspector.post("/accounts/tokens/", form | {"name": "feed"}) for _ in range(2))
    [secret] = re.findall(r"qzjx_\w{48}", as_inspector.get(second.url).text)

    assert first.url == second.url
    assert secret not in as_inspector.get(second.url).text
    assert not re.search(
        r"qzjx_\w{48}", as_inspector.post("/accounts/tokens/", form | {"name": "feed"}, follow=True).text
    )
    assert Token.objects.get().digest == Token.digest_of(secret)
    kept = [each.get_decoded() for each in Session.objects.all()], as_inspector.cookies
    assert secret not in str([kept, *(list(model.objects.values()) for model in (Token, Submission, AuditEvent))])


def test_users_shows_who_is_locked_out_until_when_and_an_admin_unlocks_them(client, as_admin, inspector, manager):
    for name, tries in (("inspector", 5), ("manager", 4)):
        for _ in range(tries):
            sign_in(client, name, "wrong")
    until = timezone.localtime(AccessAttempt.objects.get(username="inspector").attempt_time) + timedelta(minutes=15)
    assert re.findall("Locked out at [^<]*", as_admin.get("/accounts/users/").text) == [
        f"Locked out at 127.0.0.1 until {until:%H:%M:%S}"
    ]
    for _ in range(2):
        as_admin.post(f"/accounts/users/{inspector.pk}/unlock/")
    assert sign_in(client, "inspector") == 302
    assert list(AuditEvent.objects.values_list("action", "username", "about")) == [
        ("user.unlock", "admin", inspector.audit_key)
    ]


@pytest.mark.parametrize(("minutes_ago", "status"), [(14, 429), (16, 302)])
def test_the_lock_that_is_shown_is_the_lock_that_holds_across_browsers(client, inspector, minutes_ago, status):
    for browser in "aaabb":
        sign_in(client, "inspector", "wrong", headers={"User-Agent": browser})
    earlier = timezone.now() - timedelta(minutes=minutes_ago)
    AccessAttempt.objects.filter(user_agent="a").update(attempt_time=earlier)
    expected = {"inspector": {"127.0.0.1": earlier + timedelta(minutes=15)}} if status == 429 else {}
    assert (throttle.lockouts(), sign_in(client, "inspector")) == (expected, status)
