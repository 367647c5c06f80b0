"""Several people deciding at the same moment. It runs in a real site's own process."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from threading import Barrier
from time import sleep

from inspections.models import Finding
from mining.fleet import decisions
from mining.fleet.refresh import freshness
from qizhongjixie.database.preparing import prepare_database
from qizhongjixie.messages import Refusal
from tests.mining.fleet.fleet import STOP, crane, open_items
from tests.support import import_rows


def store(path):
    prepare_database()
    import_rows(Path(path).read_bytes())


def decide():
    """Two close one defect, and two merge A and B into each other, while the worker derives the fleet."""
    freshness.SMALL_FLEET = 0
    freshness.current_fleet()
    together = Barrier(4)

    def attempt(decision):
        together.wait()
        try:
            decision()
        except Refusal:
            return 0
        return 1

    with ThreadPoolExecutor(4) as people:
        done = list(people.map(attempt, [_close, _close, lambda: _merge("A", "B"), lambda: _merge("B", "A")]))
    while (fleet := freshness.current_fleet()).job:
        assert not fleet.job.is_finished, fleet.job.error
        sleep(0.1)
    counted = [fleet.counts["in_service"], fleet.counts["open"]]
    print(json.dumps({"closed": sum(done[:2]), "merged": sum(done[2:]), "open": open_items(), "counted": counted}))


def _close():
    finding = Finding.objects.get(inspection__equipment_code="C", phrase__text=STOP)
    decisions.close_defect(finding.inspection, finding.phrase, None, closed_on=date(2024, 6, 1), person="Li")


def _merge(alias, into):
    decisions.merge_cranes(crane(alias), crane(into), None)
