import pytest

from tests.mining.associations.ledgers import mined, planted_rows
from tests.support import import_rows


@pytest.fixture
def run(db):
    import_rows(planted_rows())
    return mined()


@pytest.fixture
def rule(run):
    return run.rules.get(antecedents="|track|", consequent="operation_test")
