"""Three people called Li Wei, two of whom have had the user name li."""

import csv
import io

import lxml.html
import pytest
from django.apps import apps

from qizhongjixie.accounts.editing import save_user
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.accounts.tokens import issue_token, revoke_all
from tests.api.conftest import Program
from tests.qizhongjixie.accounts.test_ending_access import UPGRADE

pytestmark = pytest.mark.django_db

LI = {"username": "li", "full_name": "Li Wei", "role": "inspector", "is_active": True, "new_password": ""}


@pytest.fixture
def namesakes(admin):
    first = save_user(None, LI, admin)
    issue_token(first, "one", by=first)
    first = save_user(first.pk, LI | {"username": "li.old"}, admin)
    second, third = (save_user(None, LI | {"username": name}, admin) for name in ("li", "wei"))
    issue_token(second, "two", by=second)
    issue_token(third, "three", by=third)
    revoke_all(first, by=admin)
    return first, second, third


def rows(client, query=""):
    page = lxml.html.fromstring(client.get(f"/accounts/audit/{query}").text)
    return [[" | ".join(cell.itertext()) for cell in row[1:3]] for row in page.xpath("//tbody/tr")][::-1]


def test_the_page_tells_apart_those_who_acted_and_those_who_were_changed(as_admin, namesakes):
    shown = rows(as_admin)
    assert [who for who, what in shown if "Made the API token" in what] == [
        "Li Wei (li.old) | User name then: li",
        "Li Wei (li)",
        "Li Wei (wei)",
    ]
    assert [what for _, what in shown if what.startswith("Added the user li ")] == [
        "Added the user li | Account concerned: Li Wei (li.old)",
        "Added the user li | Account concerned: Li Wei (li)",
    ]


def test_the_filter_and_the_download_tell_them_apart(as_admin, namesakes):
    options = lxml.html.fromstring(as_admin.get("/accounts/audit/").text).xpath("//select[@name='user']/option/text()")
    assert options == ["Any", "admin", "Li Wei (li)", "Li Wei (li.old)", "Li Wei (wei)"]
    file = as_admin.get(f"/accounts/audit/?user={namesakes[0].pk}&format=csv").getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(file))
    assert (row["Who"], row["User name then"], row["What"]) == ("Li Wei (li.old)", "li", "Made the API token one")


def test_the_api_tells_them_apart(admin, namesakes):
    [event] = Program(admin).rows(f"audit-events/?user={namesakes[0].pk}")
    assert event["user"] == {"id": namesakes[0].pk, "username": "li.old", "full_name": "Li Wei"}
    assert (event["username_then"], event["about"]) == ("li", f"user:{namesakes[0].pk}")


def test_the_upgrade_works_out_the_same_for_old_events(namesakes):
    events = AuditEvent.objects.order_by("pk").values_list("action", "username", "about")
    recorded = list(events.all())
    AuditEvent.objects.update(username="", about="")
    UPGRADE.name_users_in_old_events(apps, None)
    assert list(events.all()) == recorded
