import pytest

from mining.trees.service import train
from tests.mining.trees.fleets import dataset_of, planted_rows


@pytest.fixture
def dataset(db):
    return dataset_of(planted_rows())


@pytest.fixture
def run(dataset, manager):
    return train(dataset, level="attribute", user=manager)
