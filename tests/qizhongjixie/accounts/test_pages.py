import re

import pytest

from qizhongjixie.accounts.models import AuditEvent, Token, User
from tests.conftest import client_of
from tests.pages import save
from tests.support import PASSWORD

pytestmark = pytest.mark.django_db

NEW_USER = {"username": "Crane7", "role": "inspector", "is_active": "on", "new_password": "hoist and trolley"}


def sign_in(client, name, password=PASSWORD, **options):
    return client.post("/accounts/sign-in/", {"username": name, "password": password}, **options).status_code


def test_wrong_passwords_lock_that_name_at_that_address_and_nobody_else(client, inspector, manager):
    for spelling in ("inspector", "INSPECTOR", "Inspector", "ｉnspector", "inspector"):
        sign_in(client, spelling, "wrong")
    assert sign_in(client, "inspector") == 429
    assert sign_in(client, "manager") == 302
    assert sign_in(client, "inspector", REMOTE_ADDR="127.0.0.2") == 302


def test_a_new_password_from_an_admin_lifts_the_lock(client, inspector, as_admin):
    for _ in range(5):
        sign_in(client, "inspector", "wrong")
    save(as_admin, f"/accounts/users/{inspector.pk}/", NEW_USER | {"username": "inspector"})
    assert sign_in(client, "inspector", NEW_USER["new_password"]) == 302


def test_an_added_user_signs_in_and_the_trail_never_has_the_password(client, as_admin):
    as_admin.post("/accounts/users/new/", NEW_USER)
    assert sign_in(client, "CRANE7", NEW_USER["new_password"]) == 302
    assert "hoist" not in str(AuditEvent.objects.get().after)
    assert "already exists" in as_admin.post("/accounts/users/new/", NEW_USER | {"username": "cRANE7"}).text


def test_the_trail_shows_who_changed_what_from_what(as_admin, as_manager, inspector):
    change = {"username": "inspector", "role": "manager", "is_active": "on"}
    save(as_admin, f"/accounts/users/{inspector.pk}/", change)
    assert "Inspector → Safety manager" in as_manager.get("/accounts/audit/?topic=accounts").text
    assert "Inspector → Safety manager" not in as_manager.get("/accounts/audit/?topic=records").text


@pytest.mark.parametrize("change", [{"role": "manager", "is_active": "on"}, {"role": "admin"}])
def test_an_admin_cannot_remove_their_own_rights(as_admin, admin, change):
    refused = save(as_admin, f"/accounts/users/{admin.pk}/", {"username": "admin"} | change)
    assert "Only another administrator" in refused.text
    assert User.objects.filter(role="admin", is_active=True).exists()


def test_a_token_works_until_it_is_revoked_and_only_its_digest_is_stored(client, inspector, as_manager):
    browser = client_of(inspector)
    secret = re.search(r"qzjx_\w{48}", browser.post("/accounts/tokens/", {"name": "script"}, follow=True).text)[0]
    token, headers = Token.objects.get(), {"Authorization": f"Bearer {secret}"}
    assert secret not in token.digest
    assert as_manager.post(f"/accounts/tokens/{token.pk}/revoke/").status_code == 403
    assert client.get("/api/v1/jobs/", headers=headers).status_code == 200
    browser.post(f"/accounts/tokens/{token.pk}/revoke/")
    assert client.get("/api/v1/jobs/", headers=headers).status_code == 401


def test_a_user_who_may_not_sign_in_loses_session_and_tokens(client, inspector, as_inspector):
    headers = {"Authorization": f"Bearer {Token.issue(inspector, 'script')}"}
    User.objects.update(is_active=False)
    assert (as_inspector.get("/jobs/").status_code, client.get("/api/v1/jobs/", headers=headers).status_code) == (
        302,
        401,
    )
