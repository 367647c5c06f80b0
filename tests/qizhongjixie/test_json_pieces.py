import json

import pytest

from qizhongjixie.management.json_pieces import ENTRIES_AT_ONCE, json_pieces


@pytest.mark.parametrize("length", [0, 1, ENTRIES_AT_ONCE, 2 * ENTRIES_AT_ONCE + 1])
def test_an_iterator_is_written_as_its_list_would_be(length):
    rows = [{"code": f"起重机{number}"} for number in range(length)]
    streamed = json_pieces({"first": {"a": None}, "rows": iter(rows), "last": iter([])})
    assert "".join(streamed) == json.dumps({"first": {"a": None}, "rows": rows, "last": []})
