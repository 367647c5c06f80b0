"""One new inspection with a major hazard, until the fleet's pages and API have it.

Run as a module on an analysed site, it prints {way: [seconds, seconds of CPU, bytes written]}, each a median.
"""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import django
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from benchmarks.whole_site.bench import Bench, in_own_process, show
from tests.support import csv_bytes

ROUNDS = 7
HAZARD = "急停开关失效"
# The smallest sites are refreshed whole. This one is just large enough to catch up by crane, as the largest does.
CAUGHT_UP = 10_000


def until_visible(bench: Bench) -> None:
    sizes = sorted({bench.sizes[0], CAUGHT_UP, bench.sizes[-1]})
    for database in bench.databases:
        sites = [bench.analysed_site(database, size)[0] for size in sizes]
        by_size = [in_own_process("one_entry", site.environment) for site in sites]
        rows = [
            [
                way,
                *("{:.2f} s, {:.2f} s of CPU, {:,.0f} kB".format(*each[way]) for each in by_size),
                f"{by_size[-1][way][0] / by_size[0][way][0]:.1f}x",
            ]
            for way in by_size[0]
        ]
        headings = ["Way", *(f"{size:,}" for size in sizes), "Largest / smallest"]
        show(f"One new inspection until it shows, on {database}", headings, rows)


def kilobytes_written() -> float:
    """By this process, or on MySQL to the server's redo log."""
    if connection.vendor == "sqlite":
        return int(re.findall(r"wchar: (\d+)", Path("/proc/self/io").read_text(encoding="ascii"))[0]) / 1000
    with connection.cursor() as cursor:
        cursor.execute("SHOW GLOBAL STATUS LIKE 'Innodb_os_log_written'")
        return int(cursor.fetchone()[1]) / 1000


def ways() -> dict[str, Callable[[str], None]]:
    """Each enters a hazard of the crane with this code, and fails unless it then shows."""
    from inspections.language.attributes import ATTRIBUTES
    from inspections.uploads.importing import import_files
    from mining.fleet.models import FleetState
    from qizhongjixie.accounts.models import Token, User

    admin, today = User.objects.get_or_create(username="benchmark", role="admin")[0], str(timezone.localdate())
    person = Client(SERVER_NAME="localhost")
    person.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    program = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {Token.issue(admin, 'benchmark')}"})

    def by_page(code: str) -> None:
        before = FleetState.now().coverage["inspections"]
        fields = {"equipment_code": code, "date": today, "verdict_text": "P1", "other_findings": HAZARD}
        assert person.post(reverse("uploads:enter"), fields | dict.fromkeys(ATTRIBUTES, "P")).status_code == 302
        assert person.get(reverse("fleet:dashboard")).status_code == 200
        assert FleetState.now().coverage["inspections"] == before + 1

    def by_api(code: str) -> None:
        before = FleetState.now().counts.get("major", 0)
        row = {"equipment_code": code, "date": today, "verdict": "P1", "finding": HAZARD}
        import_files([ContentFile(csv_bytes([row]), name=f"{code}.csv")], user=admin)
        answer = program.get(reverse("api:fleet-defects"), {"show": "major"}).json()
        assert not answer["figures"]["is_out_of_date"]
        assert FleetState.now().counts["major"] == before + 1

    return {"The form, then Overview": by_page, "A file of one row, then the API's hazards": by_api}


def main() -> dict[str, list[float]]:
    from mining.analysis.updating import analyse_fleet
    from mining.fleet.models import CraneState

    analyse_fleet()
    sound = CraneState.objects.in_service().filter(open_hazards=0).order_by("pk")
    codes, figures = iter(sound.values_list("code", flat=True)[:100]), {}
    for name, way in ways().items():
        rounds = []
        # The first round loads the code and the tables, as a server has long done.
        for _ in range(ROUNDS + 1):
            start = (time.perf_counter(), time.process_time(), kilobytes_written())
            way(next(codes))
            end = (time.perf_counter(), time.process_time(), kilobytes_written())
            rounds.append([after - before for before, after in zip(start, end, strict=True)])
        figures[name] = [median(each) for each in zip(*rounds[1:], strict=True)]
    return figures


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main()))
