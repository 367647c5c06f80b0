import pytest

from qizhongjixie.accounts.first_sign_in import issue_first_passwords
from qizhongjixie.accounts.models import User

pytestmark = pytest.mark.django_db


def test_each_start_issues_a_new_password_until_the_admin_chooses_one():
    first, second = issue_first_passwords(), issue_first_passwords()
    admin = User.objects.get()
    assert not admin.check_password(first["admin"])
    assert admin.check_password(second["admin"])

    admin.set_password("chosen by a person")
    admin.save()
    assert issue_first_passwords() == {}


def test_the_demo_has_an_account_for_each_role(settings):
    settings.DEMO = True
    assert set(issue_first_passwords()) == {"admin", "inspector", "manager"}
