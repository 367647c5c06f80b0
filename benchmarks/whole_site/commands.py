"""Whole processes: each command at each size, and `analyze` against its yardsticks."""

import math
import sys
from collections import defaultdict
from contextlib import ExitStack
from itertools import product

from benchmarks.timing import interleaved
from benchmarks.whole_site.bench import Bench, command_cost, cost, show, show_by_site

# With the most inspections that go into one file, which has a limit of 200 MB.
OTHER_LAYOUTS = {"free_text": 10**6, "varied_text": 10**6, "finding_list": 500_000, "checklist": 500_000}
XLSX_ROWS, SCRIPT_ROUNDS = 100_000, 5
FEW_ROWS, START_ROUNDS = 240, 5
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
    script = [sys.executable, "-m", f"{__package__}.peer_script", workbook]
    times = defaultdict(list)
    for _ in range(SCRIPT_ROUNDS):
        times["none", "script"].append(cost(script))
        for database in bench.databases:
            with bench.site(database) as site:
                target = site.environment["DATABASE_URL"] or site.folder / "script.sqlite3"
                times[database, "script"].append(cost([*script, target]))
            with bench.site(database) as site:
                site.succeed("tidy")
                times[database, "`analyze`, tables exist"].append(command_cost(site, "analyze", workbook, "--json"))
            with bench.site(database) as site:
                times[database, "`analyze`, first command"].append(command_cost(site, "analyze", workbook, "--json"))
    best = {key: min(costs) for key, costs in times.items()}
    rows = [
        [database, name, f"{taken.seconds:.2f} s"]
        + [f"{best[stored_in, 'script'].seconds / taken.seconds:.2f}x" for stored_in in ("none", database)]
        for (database, name), taken in best.items()
    ]
    headings = [
        "Database",
        "",
        "Whole process",
        "Against the script that stores nothing",
        "Against the one that stores",
    ]
    show(f"An xlsx ledger of {XLSX_ROWS:,} rows: the best of {SCRIPT_ROUNDS} rounds, and times faster", headings, rows)


def against_its_imports(bench: Bench) -> None:
    [ledger] = bench.file(FEW_ROWS)

    def ours() -> None:
        with bench.site("sqlite") as site:
            command_cost(site, "analyze", ledger, "--json")

    with ExitStack() as stack:
        site, *made = (stack.enter_context(bench.site("sqlite")) for _ in range(START_ROUNDS + 2))
        for each in made:
            each.succeed("tidy")
        importing = [sys.executable, "-m", f"{__package__}.import_only", *LIBRARIES]
        contenders = {
            "importing its libraries": lambda: cost(importing),
            "`analyze`, tables exist": lambda: command_cost(made.pop(), "analyze", ledger, "--json"),
            "`analyze`, first command": ours,
            "`--help`": lambda: command_cost(site, "--help"),
        }
        best = interleaved(contenders, rounds=START_ROUNDS, patience=60)
    rows = [[name, f"{best[name]:.2f} s", f"{best[name] / best['importing its libraries']:.2f}x"] for name in best]
    show(f"Starting: {FEW_ROWS} inspections", ["", "Whole process", "Of the imports' time"], rows)
