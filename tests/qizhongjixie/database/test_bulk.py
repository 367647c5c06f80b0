import numpy as np
import pytest

from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.database import bulk
from qizhongjixie.models import FilePiece


@pytest.mark.django_db
@pytest.mark.parametrize("count", [0, 1, 224, 225, 226, 240, 241, 470, 1201])
def test_columns_become_rows_in_their_order_however_the_batches_fall(count, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_ROWS", 500)
    monkeypatch.setattr(bulk, "LONG_PARAMETERS", 960)
    actions = [f"action {number}" for number in range(count)]
    columns = {"id": np.arange(1, count + 1), "action": actions, "summary": "{}", "at": "2024-01-01 00:00:00"}
    bulk.insert_columns(AuditEvent, columns)
    rows = [row for batch in bulk.read_batches(AuditEvent.objects.all(), ["action"]) for row in batch]
    assert rows == list(enumerate(actions, start=1))


@pytest.mark.django_db
@pytest.mark.parametrize("statement_length", [1, 500, bulk.STATEMENT_LENGTH])
def test_text_stays_text_whatever_it_holds(statement_length, monkeypatch):
    monkeypatch.setattr(bulk, "STATEMENT_LENGTH", statement_length)
    texts = ["", "'", "\\", "\\'); --", "%s", "%(a)s %", "),(", "NULL", "0", "a", "A", "a ", "钢丝绳\n🏗", "\x1a", "a"]
    bulk.insert_columns(AuditEvent, {"action": texts, "summary": "{}", "at": "2024-01-01 00:00:00", "user": None})
    assert list(AuditEvent.objects.order_by("pk").values_list("action", "user")) == [(text, None) for text in texts]

    ids = list(AuditEvent.objects.order_by("pk").values_list("pk", flat=True))
    bulk.update_rows(AuditEvent, ["action"], list(zip(ids[1:], texts[:0:-1], strict=True)))
    assert list(AuditEvent.objects.order_by("pk").values_list("action", flat=True)) == [texts[0], *texts[:0:-1]]


@pytest.mark.django_db
def test_every_byte_is_stored_as_it_is():
    pieces = [bytes(range(256)), b"", b"\\'\x00\xff"]
    bulk.insert_columns(FilePiece, {"name": "a", "number": [0, 1, 2], "content": pieces, "created_at": "2024-01-01"})
    assert [bytes(piece.content) for piece in FilePiece.objects.order_by("number")] == pieces


def test_columns_of_unequal_length_are_an_error():
    with pytest.raises(ValueError, match="unpack"):
        bulk.insert_columns(AuditEvent, {"id": [1, 2], "action": ["one"]})
