"""The peak memory of a whole process, by the size of the site: python -m benchmarks.whole_site memory --size 5000000"""

import json
import sys
import time
from itertools import product
from pathlib import Path

import django

from benchmarks.whole_site.bench import Bench, Cost, in_own_process, show_by_site

FILE_ROWS = 1_000_000
# Each line is one process. A worker goes on from the dataset to the rest, with whatever memory it has not given back.
PROCESSES = (
    {"refresh": "A full refresh"},
    {"preprocess": "Preprocessing", "analysis": "Then signals, rules and a tree, in the same process"},
    {"tables": "The two tables' pages and downloads"},
)


def by_size(bench: Bench) -> None:
    figures: dict[tuple[str, int], dict[str, object]] = {}
    for database, size in product(bench.databases, bench.sizes):
        with bench.site(database) as site:
            for path in bench.file(size, parts=-(-size // FILE_ROWS)):
                in_own_process("timed_steps", site.environment, path)
            figures[database, size] = {
                label: Cost(*cost)
                for steps in PROCESSES
                for label, cost in zip(steps.values(), in_own_process("memory", site.environment, *steps), strict=True)
            }
    show_by_site("Time, and the peak memory of the process so far", figures)


def _fetch_tables() -> None:
    from django.test import Client

    from mining.preprocessing.models import Dataset
    from qizhongjixie.accounts.models import User
    from qizhongjixie.accounts.roles import Role

    client, dataset = Client(SERVER_NAME="localhost"), Dataset.objects.latest("pk")
    user = User.objects.get_or_create(username="memory", role=Role.ADMIN)[0]
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    for table, query in product(("boolean", "categorical"), ("", "?page=last", "?format=csv")):
        response = client.get(f"{dataset.get_absolute_url()}{table}/{query}")
        lines = sum(chunk.count(b"\n") for chunk in response)
        if response.status_code != 200 or (response.streaming and lines != dataset.inspections + 1):
            sys.exit(f"{table}/{query} answered {response.status_code} with {lines} lines")


def _peak_megabytes() -> float:
    """Not from `getrusage`, whose figure starts from the parent's."""
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main(steps: list[str]) -> list[Cost]:
    from benchmarks.whole_site.timed_steps import work_by_name
    from qizhongjixie.database.preparing import prepare_database

    prepare_database()
    costs, work = [], work_by_name() | {"tables": _fetch_tables}
    for step in steps:
        start = time.perf_counter()
        work[step]()
        costs.append(Cost(time.perf_counter() - start, _peak_megabytes()))
    return costs


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main(sys.argv[1:])))
