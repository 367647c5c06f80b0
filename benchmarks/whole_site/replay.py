"""Store a file's records and their dataset, then let the driver alone insert the same rows. Prints both times."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import django
from django.db import connection, transaction

from qizhongjixie.database import bulk

ROUNDS = 3


def rolled_back(work: Callable[[], object]) -> float:
    with transaction.atomic():
        start = time.perf_counter()
        work()
        elapsed = time.perf_counter() - start
        transaction.set_rollback(True)
    return elapsed


def against_the_driver(store: Callable[[], object]) -> tuple[float, float]:
    with patch.object(bulk, "insert_batch", wraps=bulk.insert_batch) as noted:
        rolled_back(store)
    mark = "?" if connection.vendor == "sqlite" else "%s"
    batches = [
        (f"{insert}({', '.join([mark] * len(columns))})", list(zip(*columns, strict=True)))
        for (insert, columns), _ in noted.call_args_list
    ]

    def replay() -> None:
        cursor = connection.connection.cursor()
        for statement, rows in batches:
            cursor.executemany(statement, rows)

    # The rows name their upload or dataset, which the replay leaves out.
    with connection.constraint_checks_disabled():
        times = [(rolled_back(store), rolled_back(replay)) for _ in range(ROUNDS)]
    ours, drivers = zip(*times, strict=True)
    return min(ours), min(drivers)


def main(path: Path) -> dict[str, tuple[float, float]]:
    from inspections.catalogue.store import current_catalogue
    from inspections.frames.loading import load_records
    from inspections.models import Upload
    from inspections.reader.reading import read_records
    from inspections.uploads.storing.findings import read_ahead
    from inspections.uploads.storing.keyed import Keyed
    from inspections.uploads.storing.plan import plan_import
    from inspections.uploads.storing.rows import import_records
    from mining.preprocessing import service
    from mining.preprocessing.building import build
    from mining.preprocessing.models import Dataset
    from mining.preprocessing.options import Options
    from mining.preprocessing.storing import store
    from qizhongjixie.database.preparing import prepare_database
    from qizhongjixie.jobs.progress import SILENT

    prepare_database()
    keyed = Keyed.of(read_records(path.name, path.read_bytes()).require_records(), current_catalogue())
    wordings = read_ahead(plan_import(keyed, Upload(name=path.name)), SILENT)

    def store_import() -> None:
        import_records(Upload.objects.create(name=path.name), keyed, None, wordings=wordings)

    def store_dataset() -> None:
        dataset = Dataset(
            options={}, records_version=1, equipment=0, steps={}, lists_only_defects=False, **service._figures(tables)
        )
        store(dataset, tables, tables.to_arrays(), SILENT)

    times = {"import": against_the_driver(store_import)}
    store_import()
    tables = build([load_records()], Options(), []).tables
    return times | {"dataset": against_the_driver(store_dataset)}


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main(Path(sys.argv[1]))))
