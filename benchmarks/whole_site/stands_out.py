"""Signals and the report, on a fleet with districts and inspectors: each step after its import, and their pages."""

from benchmarks.whole_site.bench import Bench, in_own_process, show_by_site
from benchmarks.whole_site.in_process import show_pages
from benchmarks.whole_site.other_kinds import worded

STEPS = {
    "refresh": "Derive the fleet's figures",
    "signals": "Search for signals",
    "preprocess": "Preprocess",
    "analysis": "The rest of the fleet's analysis",
    "report": "The report, as PDF",
}
# How the names of their views start.
PAGES = ("signals:", "fleet:item", "fleet:group", "documents:", "letters:", "api:signals")


def after_an_import(bench: Bench) -> None:
    figures = {}
    for database in bench.databases:
        crawled = []
        for size in bench.sizes:
            with bench.site(database) as site:
                files = bench.file(size, "grouped", parts=2)
                first, second, *times = in_own_process("timed_steps", site.environment, *files, *STEPS)
                crawled.append(in_own_process("crawl", site.environment, *PAGES))
            steps = dict(zip(STEPS.values(), map(worded, times), strict=True))
            figures[database, size] = {"Import": worded(list(map(sum, zip(first, second, strict=True)))), **steps}
        show_pages(f"Pages of signals, items and groups on {database}, in ms (aim: 3x)", bench.sizes, crawled)
    show_by_site("Signals and the report (aim: a search is quicker than preprocessing)", figures)
