"""Import each file named, and do the work that any other word names. Prints [seconds, seconds of CPU] for each step."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import django
from django.core.files import File
from django.core.files.base import ContentFile


def _warm_up() -> None:
    """So that loading the reader, which any import pays for, does not flatter the ratio of two small ones."""
    from django.db import transaction

    from inspections.uploads.importing import import_files
    from tests.support import csv_bytes, ledger_row

    with transaction.atomic():
        import_files([ContentFile(csv_bytes([ledger_row(1, "cab")]), name="first.csv")])
        transaction.set_rollback(True)


def work_by_name() -> dict[str, Callable[[], object]]:
    from mining.analysis.updating import analyse_fleet
    from mining.documents.service import make_report
    from mining.fleet.rates.scope import LAST_12_MONTHS, Scope, period_days
    from mining.fleet.refresh.freshness import current_fleet
    from mining.fleet.refresh.full import refresh_fleet
    from mining.preprocessing.options import Options
    from mining.preprocessing.service import preprocess
    from mining.signals.service import refresh_signals

    return {
        "refresh": refresh_fleet,
        "signals": refresh_signals,
        "preprocess": lambda: preprocess(Options(), automatic=True),
        "analysis": analyse_fleet,
        "report": lambda: make_report(current_fleet(), Scope(*period_days(LAST_12_MONTHS)), "pdf", "en"),
    }


def main(steps: list[str]) -> list[list[float]]:
    from inspections.uploads.importing import import_files
    from qizhongjixie.database.preparing import prepare_database

    prepare_database()
    _warm_up()
    times, work = [], work_by_name()
    for step in steps:
        start, cpu_start = time.perf_counter(), time.process_time()
        if step in work:
            work[step]()
        else:
            with Path(step).open("rb") as file:
                import_files([File(file, name=Path(step).name)])
        times.append([time.perf_counter() - start, time.process_time() - cpu_start])
    return times


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main(sys.argv[1:])))
