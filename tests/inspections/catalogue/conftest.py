import pytest

from inspections.catalogue.contents import shipped_catalogue
from inspections.catalogue.matcher import Matcher


@pytest.fixture(scope="session")
def matcher():
    return Matcher(shipped_catalogue())
