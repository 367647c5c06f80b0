import pytest

from inspections.brakelogs.models import Hoist


@pytest.fixture
def hoist(db):
    return Hoist.objects.create(name="Main shaft")
