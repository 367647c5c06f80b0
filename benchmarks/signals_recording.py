"""False signals from changes in recording: python -m benchmarks.signals_recording [--seed N] [--runs N]

Each simulated fleet has nothing planted, and is uploaded as files into a site of its own.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from datetime import date

from benchmarks.timing import markdown_table


def false_results(seed: int, runs: int) -> Iterator[list[object]]:
    from django.db import transaction

    from mining.engine.signals import Change
    from mining.fleet.rates.table import current_table
    from mining.fleet.refresh.full import refresh_fleet
    from mining.signals.searching import campaign_comparison, search_table
    from tests.mining.signals.recordings import FLEET, WAYS, upload

    for number, (name, way) in enumerate(WAYS.items()):
        signals = verdicts = 0
        for run in range(runs):
            with transaction.atomic():
                upload(way, [seed, number, run], FLEET.but(cranes=1000))
                refresh_fleet()
                table = current_table()
                transaction.set_rollback(True)
            signals += bool(search_table(table).signals)
            change = campaign_comparison(table, None, {"District": "D1"}, date(2026, 1, 1)).change
            verdicts += change in (Change.IMPROVED, Change.WORSENED)
        yield [name, f"{signals} of {runs}", f"{verdicts} of {runs}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            QZJX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="qizhongjixie.settings"
        )
        import django

        django.setup()
        from qizhongjixie.database.preparing import prepare_database

        prepare_database()
        headings = ["Files", "Runs with any signal", "Idle campaigns called better or worse"]
        print(markdown_table(headings, false_results(options.seed, options.runs)))


if __name__ == "__main__":
    main()
