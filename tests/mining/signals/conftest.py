import csv
import io

import pytest

from mining.signals.listing import signals_for
from tests.mining.signals.fleets import COLUMNS, simulated_rows
from tests.populated import body_of
from tests.support import import_rows


@pytest.fixture
def planted(db):
    """The rows of the simulated fleet, imported."""
    rows = simulated_rows()
    import_rows(rows, columns=COLUMNS)
    return rows


def signal_of(item, group):
    [signal] = [each for each in signals_for(None) if (each.item_key, each.group) == (item, group)]
    return signal


def downloaded(client, address, **query):
    response = client.get(address, query | {"format": "csv"})
    return list(csv.DictReader(io.StringIO(body_of(response).decode("utf-8-sig"))))
