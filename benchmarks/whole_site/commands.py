"""Whole processes: each command at each size, and `analyze` against its yardsticks."""

import sys
from itertools import product

from benchmarks.timing import interleaved
from benchmarks.whole_site.bench import LAYOUTS, Bench, command_cost, cost, show

# A larger list of findings, or checklist, would pass the limits of one file.
LARGEST_FILE_OF = {"finding_list": 500_000, "checklist": 500_000}
XLSX_ROWS = 100_000
FEW_ROWS = 240
# What `analyze` imports for a CSV file. Numba imports scipy.linalg when it loads its first kernel.
LIBRARIES = ("pandas", "numba", "scipy.linalg", "chardet", "clevercsv", "django_filters")


def analyze(bench: Bench) -> None:
    rows = []
    for database, size in product(bench.databases, bench.sizes):
        costs = {"ledger": bench.analysed_site(database, size)[1]}
        for layout in LAYOUTS[1:]:
            if size <= LARGEST_FILE_OF.get(layout, size):
                with bench.site(database) as site:
                    costs[layout] = command_cost(site, "analyze", *bench.file(size, layout), "--json")
        ratio = f"{costs['free_text'].seconds / costs['ledger'].seconds:.2f}x"
        rows.append([database, f"{size:,}", *(costs.get(layout, "—") for layout in LAYOUTS), ratio])
    show("`analyze` on CSV, into an empty site", ["Database", "Inspections", *LAYOUTS, "free text / ledger"], rows)


def other_commands(bench: Bench) -> None:
    rows = []
    for database, size in product(bench.databases, bench.sizes):
        site, archive = bench.analysed_site(database, size)[0], bench.folder / f"{database}-{size}.zip"
        costs = [command_cost(site, *words) for words in (["forecast", "--json"], ["verify_run"], ["backup", archive])]
        with bench.site(database) as empty:
            costs.append(command_cost(empty, "restore", archive))
        archive.unlink()
        rows.append([database, f"{size:,}", *costs])
    show("Other commands", ["Database", "Inspections", "forecast", "verify_run", "backup", "restore"], rows)


def against_a_script(bench: Bench) -> None:
    [workbook] = bench.file(XLSX_ROWS, suffix="xlsx")

    def ours(database: str) -> None:
        with bench.site(database) as site:
            command_cost(site, "analyze", workbook, "--json")

    contenders = {database: lambda database=database: ours(database) for database in bench.databases}
    contenders["script"] = lambda: cost([sys.executable, "-m", f"{__package__}.peer_script", workbook])
    best = interleaved(contenders, rounds=2, patience=60)
    rows = [[name, f"{best[name]:.1f} s", f"{best['script'] / best[name]:.2f}x"] for name in best]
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
