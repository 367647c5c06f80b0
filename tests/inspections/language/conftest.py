import pytest

from inspections.language.catalogue import shipped_catalogue
from inspections.language.matcher.matching import Matcher


@pytest.fixture(scope="session")
def matcher():
    return Matcher(shipped_catalogue())
