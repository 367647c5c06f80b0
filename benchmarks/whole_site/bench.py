"""What every part of the benchmark needs: simulated files, scratch sites, and timed processes."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.timing import markdown_table
from tests.sites import Site, scratch_mysql_database
from tests.support import ROOT


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, {self.megabytes:,.0f} MB"


@dataclass
class Bench:
    folder: Path
    seed: int
    sizes: list[int]
    databases: list[str]
    cleanup: ExitStack
    # Sites on which the ledger of a size has been analysed, by database and size.
    analysed: dict[tuple[str, int], Site] = field(default_factory=dict)

    def file(self, size: int, layout: str = "ledger", suffix: str = "csv", parts: int = 1) -> list[Path]:
        paths = [self.folder / f"{layout}-{size}-{part}-of-{parts}.{suffix}" for part in range(1, parts + 1)]
        if not paths[0].exists():
            # In a process of its own: on Linux a child's peak memory starts from its parent's.
            in_own_process("simulate", os.environ, size, self.seed, layout, *paths)
        return paths

    @contextmanager
    def site(self, database: str) -> Iterator[Site]:
        with ExitStack() as stack:
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            stack.callback(shutil.rmtree, folder)
            variables = {"QZJX_LANGUAGE": "en", "QZJX_API_RATE": "1000000/minute"}
            if database == "mysql":
                variables["DATABASE_URL"] = stack.enter_context(scratch_mysql_database())
                variables["REDIS_URL"] = os.environ["QZJX_TEST_REDIS_URL"]
            site = Site(folder, **variables)
            stack.callback(site.stop)
            yield site

    def analysed_site(self, database: str, size: int) -> tuple[Site, Cost | None]:
        """A site that holds the ledger, and what analysing it cost if that was done just now."""
        if (database, size) in self.analysed:
            return self.analysed[database, size], None
        site = self.analysed[database, size] = self.cleanup.enter_context(self.site(database))
        return site, command_cost(site, "analyze", *self.file(size), "--json")


def cost(command: Sequence[Any], environment: Any = None) -> Cost:
    """The wall time and peak resident memory of a whole process."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors, cwd=ROOT)
        _pid, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return Cost(elapsed, usage.ru_maxrss / 1024)


def command_cost(site: Site, *arguments: Any) -> Cost:
    return cost(site.command(*arguments), site.environment)


def in_own_process(module: str, environment: Any, *arguments: Any) -> Any:
    """Run a module of this package, and return the JSON that it prints."""
    command = [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]
    environment = {**environment, "DJANGO_SETTINGS_MODULE": "qizhongjixie.settings"}
    return json.loads(
        subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, cwd=ROOT).stdout or "0"
    )


def show(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n{markdown_table(headings, rows)}", flush=True)


def show_by_site(title: str, figures: dict[tuple[str, int], dict[str, object]]) -> None:
    """A column for each database and size, and a row for each kind of work."""
    kinds = next(iter(figures.values()))
    rows = [[kind, *(column[kind] for column in figures.values())] for kind in kinds]
    show(title, ["", *(f"{database} {size:,}" for database, size in figures)], rows)
