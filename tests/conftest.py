import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import translation

from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Role
from tests.support import PASSWORD, ROOT, unavailable

pytest_plugins = ["tests.browsing", "tests.sites", "tests.tiers"]


@pytest.fixture(scope="session")
def shared():
    """The reference material that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        unavailable("the reference material is not at ../shared")
    return folder


@pytest.fixture(autouse=True)
def _forget_the_last_test():
    # Each test's records start again from version 0, so cached figures would pass for current ones.
    cache.clear()
    translation.deactivate()


@pytest.fixture
def inspector(db):
    return User.objects.create_user("inspector", PASSWORD, role=Role.INSPECTOR)


@pytest.fixture
def manager(db):
    return User.objects.create_user("manager", PASSWORD, role=Role.MANAGER)


@pytest.fixture
def admin(db):
    return User.objects.create_user("admin", PASSWORD, role=Role.ADMIN)


def client_of(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def as_inspector(inspector):
    return client_of(inspector)


@pytest.fixture
def as_manager(manager):
    return client_of(manager)


@pytest.fixture
def as_admin(admin):
    return client_of(admin)
