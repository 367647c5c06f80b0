"""What is timed inside one process: storing, and answering requests."""

from itertools import product
from typing import Any

from benchmarks.timing import milliseconds
from benchmarks.whole_site.bench import Bench, in_own_process, show

STORED_ROWS = 100_000
PLAIN_LIST, LIVE_COUNT = "inspections:list", "associations:count"


def storing(bench: Bench) -> None:
    rows = []
    for database, layout in product(bench.databases, ("ledger", "free_text")):
        with bench.site(database) as site:
            times = in_own_process("replay", site.environment, *bench.file(STORED_ROWS, layout))
        rows += [
            [database, f"{what}, {layout}", f"{ours:.2f} s", f"{driver:.2f} s", f"{ours / driver:.2f}x"]
            for what, (ours, driver) in times.items()
        ]
    show(f"Storing {STORED_ROWS:,} inspections", ["Database", "What", "Ours", "`executemany`", "Ratio"], rows)


def pages(bench: Bench) -> None:
    for database in bench.databases:
        by_size = [in_own_process("crawl", bench.analysed_site(database, size)[0].environment) for size in bench.sizes]
        show_pages(f"Pages and API on {database}, in ms", bench.sizes, by_size)
        large = by_size[-1]
        print(f"\nThe live rule count takes {large[LIVE_COUNT][1] / large[PLAIN_LIST][1]:.2f}x a list's time.")


def show_pages(title: str, sizes: list[int], by_size: list[dict[str, Any]]) -> None:
    """`by_size` has what `crawl` printed at each size. The pages that slow down most come first."""
    small, large = by_size[0], by_size[-1]
    rows = []
    for kind, (first, best, queries, again) in large.items():
        # A list that has just one page at the smallest size is compared with that page.
        if before := small.get(kind) or small.get(kind.partition(",")[0]):
            times = [milliseconds(sized[kind][1]) if kind in sized else "—" for sized in by_size]
            figures = [f"{again / before[3]:.1f}x", milliseconds(first), f"{before[2]}, {queries}"]
            rows.append([kind, *times, best / before[1], *figures])
    rows.sort(key=lambda row: -row[-4])
    headings = ["Page", *(f"{size:,}" for size in sizes), "Largest / smallest", "Cached", "First view", "Queries"]
    show(title, headings, [[*row[:-4], f"{row[-4]:.1f}x", *row[-3:]] for row in rows])
    if uncompared := sorted(large.keys() - {row[0] for row in rows}):
        print(f"\nNot found at the smallest size: {'; '.join(uncompared)}.")
