"""How long letters, replies and bulk closing take, on a simulated fleet in a scratch site.

    python -m benchmarks.letters [--owners N]

Each owner has three cranes, inspected three times. Times are CPU seconds.
"""

import argparse
import io
import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from uuid import uuid4
from zipfile import ZipFile

FINDINGS = ("钢丝绳断丝", "急停开关失效", "吊钩防脱钩装置损坏", "大车轨道压板松动", "制动器打滑")
CRANES_AN_OWNER = 3
ONE_BY_ONE = 20


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{name:<40}{time.process_time() - start:8.2f} s", flush=True)


def inspections(owners: int) -> Iterator[dict[str, str]]:
    chance = random.Random(1)
    for crane in range(owners * CRANES_AN_OWNER):
        for year in (2020, 2022, 2024):
            found = chance.sample(FINDINGS, chance.randrange(3))
            yield {
                "report_no": f"R{year}-{crane}",
                "equipment_code": f"4110{crane:016}",
                "owner": f"模拟单位{crane % owners}",
                "date": f"{year}-05-01",
                "finding": "\n".join(found),
                "verdict": "P1" if found else "pass",
            }


def measure(owners: int) -> None:
    from django.core.files.base import ContentFile

    from mining.fleet.decisions import close_defect
    from mining.fleet.defects.closing import Confirmation
    from mining.fleet.models import OpenDefect
    from mining.fleet.rates.scope import Scope
    from mining.fleet.refresh.full import refresh_fleet
    from mining.letters import batches, choosing, closings, files, progress
    from mining.letters.replies import preview, reading, service
    from qizhongjixie.jobs.progress import SILENT
    from tests.mining.letters.owners import filled_in
    from tests.support import import_rows

    import_rows(list(inspections(owners)))
    refresh_fleet()
    with timed("Preview the letters"):
        choice = choosing.choose(Scope(), "open")
    print(f"{choice.letters} letters, {choice.defects} defects")
    details = {"issuer": "Institute", "issued_on": date(2024, 5, 10), "language": "zh-hans"}
    for file_format in ("pdf", "docx"):
        with timed("Store the batch"):
            batch = batches.make_batch(Scope(), "open", None, token=uuid4(), format=file_format, **details)
        with timed(f"Draw its files as {file_format} (a job)"):
            batch = files.store_files(batch.pk, SILENT)
        print(f"zip {batch.archive.size / 2**20:.0f} MB, file to print {batch.printable.size / 2**20:.0f} MB")
    with timed("Count each owner's progress"):
        progress.tallies(batch)

    with ZipFile(batch.archive.open()) as sent, ZipFile(returned := io.BytesIO(), "w") as archive:
        for name in (name for name in sent.namelist() if name.endswith("xlsx")):
            archive.writestr(name, filled_in(sent.read(name)))
    reply = service.receive([ContentFile(returned.getvalue(), name="replies.zip")], None)
    with timed("Read a zip of every reply (a job)"):
        reading.store_rows(reply.pk, SILENT)
    with timed("Preview it"):
        preview.preview_of(reply)
    with timed("Close by it"):
        closing = service.close_confirmed(reply, None)
    print(f"{closing.defect_count} closed")
    with timed("Undo"):
        closings.undo_closing(closing, None)

    word = Confirmation(date(2024, 6, 1), "Wang")
    with timed(f"Close {ONE_BY_ONE} one by one"):
        for defect in list(OpenDefect.objects.described()[:ONE_BY_ONE]):
            close_defect(defect.inspection, defect.phrase, None, closed_on=word.closed_on, person=word.person)
    with timed("Close all the others by ticks"):
        closings.close_defects(list(OpenDefect.objects.values_list("inspection", "phrase")), word, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owners", type=int, default=1000)
    owners = parser.parse_args().owners
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            QZJX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="qizhongjixie.settings"
        )
        import django

        django.setup()
        from qizhongjixie.database.preparing import prepare_database

        prepare_database()
        measure(owners)


if __name__ == "__main__":
    main()
