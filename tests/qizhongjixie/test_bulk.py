import numpy as np
import pytest

from qizhongjixie import bulk
from qizhongjixie.accounts.models import AuditEvent


@pytest.mark.django_db
@pytest.mark.parametrize("count", [0, 1, 224, 225, 226, 1201])
def test_columns_become_rows_in_their_order_however_the_batches_fall(count, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_ROWS", 500)
    actions = [f"action {number}" for number in range(count)]
    columns = {"id": np.arange(1, count + 1), "action": actions, "summary": "{}", "at": "2024-01-01 00:00:00"}
    bulk.insert_columns(AuditEvent, columns)
    rows = [row for batch in bulk.read_batches(AuditEvent.objects.all(), ["action"]) for row in batch]
    assert rows == list(enumerate(actions, start=1))
