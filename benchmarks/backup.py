"""Time and memory of `backup` and `restore` on an embedded site: python -m benchmarks.backup [INSPECTIONS]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import environment, markdown_table

FILL = """
from django.core.files.base import ContentFile
from inspections.importing.files import import_files
from mining.demo import fleet, layouts
from qizhongjixie.database import prepare_database

prepare_database()
ledger = layouts.ledger(fleet.simulate_fleet(round({inspections} / 5.4)))
import_files([ContentFile(ledger.to_csv(index=False).encode(), name="simulated.csv")])
print(len(ledger), "simulated inspections")
"""


def measure(folder: Path, *arguments: str) -> list[str]:
    variables = os.environ | {"QZJX_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
    started = time.perf_counter()
    command = subprocess.Popen([sys.executable, "-m", "qizhongjixie", *arguments], env=variables)
    _, status, used = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    figures = time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
    return [arguments[0], *(f"{figure:.0f}" for figure in figures)]


def main(inspections: str = "1000000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site, archive = Path(scratch, "site"), Path(scratch, "site.zip")
        measure(site, "shell", "-v0", "-c", FILL.format(inspections=int(inspections)))
        rows = [measure(site, "backup", str(archive)), measure(Path(scratch, "new"), "restore", str(archive))]
        print(markdown_table(["Command", "Seconds", "CPU seconds", "Peak MB"], rows))
        print(f"The archive has {archive.stat().st_size >> 20} MB.", environment("django"))


if __name__ == "__main__":
    main(*sys.argv[1:])
