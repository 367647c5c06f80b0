"""Whole processes: each command at each size, and `analyze` against its yardsticks."""

import math
import sys
from collections import defaultdict
from itertools import product

from benchmarks.timing import interleaved
from benchmarks.whole_site.bench import Bench, command_cost, cost, show, show_by_site

# With the most inspections that go into one file, which has a limit of 200 MB.
OTHER_LAYOUTS = {"free_text": 10**6, "varied_text": 10**6, "finding_list": 500_000, "checklist": 500_000}
XLSX_ROWS, SCRIPT_ROUNDS = 100_000, 3
FEW_ROWS = 240
# What `analyze` imports for a CSV file. Numba imports scipy.linalg when it loads its first kernel.
LIBRARIES = ("pandas", "numba", "scipy.linalg", "chardet", "clevercsv", "django_filters")


def analyze(bench: Bench) -> None:
    costs = {}
    for database, size in product(bench.databases, bench.sizes):
        costs[database, size] = column = {"ledger": bench.analysed_site(database, size)[1]}
        for layout, most_rows in OTHER_LAYOUTS.items():
            with bench.site(database) as site:
                files = bench.file(size, layout, parts=math.ceil(size / most_rows))
                column[layout] = command_cost(site, "analyze", *files, "--json")
        for layout in ("free_text", "varied_text"):
            column[f"{layout} / ledger"] = f"{column[layout].seconds / column['ledger'].seconds:.2f}x"
    show_by_site("`analyze` on CSV, into an empty site", costs)


def other_commands(bench: Bench) -> None:
    costs = {}
    for database, size in product(bench.databases, bench.sizes):
        site, archive = bench.analysed_site(database, size)[0], bench.folder / f"{database}-{size}.zip"
        commands = (["forecast", "--json"], ["verify_run"], ["backup", archive])
        costs[database, size] = column = {words[0]: command_cost(site, *words) for words in commands}
        with bench.site(database) as empty:
            column["restore"] = command_cost(empty, "restore", archive)
        archive.unlink()
        column["diagnose"] = command_cost(site, "diagnose", *bench.file(size, "brake_log"), "--json")
    show_by_site("Other commands", costs)


def against_a_script(bench: Bench) -> None:
    [workbook] = bench.file(XLSX_ROWS, suffix="xlsx")
    times = defaultdict(list)
    for _ in range(SCRIPT_ROUNDS):
        times["script"].append(cost([sys.executable, "-m", f"{__package__}.peer_script", workbook]))
        for database in bench.databases:
            with bench.site(database) as site:
                times[database].append(command_cost(site, "analyze", workbook, "--json"))
            with bench.site(database) as site:
                site.succeed("tidy")
                times[f"{database}, with its tables made"].append(command_cost(site, "analyze", workbook, "--json"))
    best = {name: min(costs) for name, costs in times.items()}
    rows = [[name, taken, f"{best['script'].seconds / taken.seconds:.2f}x"] for name, taken in best.items()]
    show(f"An xlsx ledger of {XLSX_ROWS:,} rows", ["", "Whole process", "Times faster than the script"], rows)


def against_its_imports(bench: Bench) -> None:
    [ledger] = bench.file(FEW_ROWS)

    def ours() -> None:
        with bench.site("sqlite") as site:
            command_cost(site, "analyze", ledger, "--json")

    with bench.site("sqlite") as site:
        importing = [sys.executable, "-m", f"{__package__}.import_only", *LIBRARIES]
        contenders = {
            "importing its libraries": lambda: cost(importing),
            "`analyze`, empty site": ours,
            "`--help`": lambda: command_cost(site, "--help"),
        }
        best = interleaved(contenders, rounds=5, patience=60)
    rows = [[name, f"{best[name]:.2f} s", f"{best[name] / best['importing its libraries']:.2f}x"] for name in best]
    show(f"Starting: {FEW_ROWS} inspections", ["", "Whole process", "Of the imports' time"], rows)
