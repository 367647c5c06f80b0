"""Closing and merging on MySQL, where writers run side by side, with a worker deriving the fleet."""

import json

from tests.mining.fleet.fleet import ROPE, STOP, written
from tests.support import csv_bytes


def test_people_closing_and_merging_at_once_beside_a_worker_leave_the_right_figures(mysql_site, tmp_path):
    rows = [written("A", "2023-05-01", STOP), written("B", "2024-05-01"), written("C", "2024-05-01", f"{STOP}；{ROPE}")]
    (tmp_path / "rows.csv").write_bytes(csv_bytes(rows))
    shell = ("shell", "-v0", "-c")
    mysql_site.succeed(*shell, f"from tests.mining.fleet.racing import store; store({str(tmp_path / 'rows.csv')!r})")
    mysql_site.start("worker")
    seen = json.loads(mysql_site.succeed(*shell, "from tests.mining.fleet.racing import decide; decide()"))
    assert seen == {"closed": 1, "merged": 1, "open": [["C", "wire_rope"]], "counted": [2, 1]}
