"""Breakdowns, measurements and the register: importing them, the refresh that follows, the command, and their pages."""

from benchmarks.whole_site.bench import Bench, command_cost, in_own_process, show_by_site
from benchmarks.whole_site.in_process import show_pages
from tests.sites import Site

# How the names of their views start.
PAGES = ("reliability:", "wear:", "forecast:", "fleet:crane", "api:reliability", "api:wear", "api:fleet-next")


def beside_inspections(bench: Bench) -> None:
    with bench.site("sqlite") as site:  # compiles the kernels, if they are not cached yet
        in_own_process("timed_steps", site.environment, *bench.file(1000, "breakdowns"), "refresh")
    figures = {}
    for database in bench.databases:
        crawled = []
        for size in bench.sizes:
            figures[database, size] = column = _on_empty_sites(bench, database, size)
            with bench.site(database) as site:
                column |= _on_one_site(bench, site, size)
                crawled.append(in_own_process("crawl", site.environment, *PAGES))
        show_pages(f"Pages with every kind of record on {database}, in ms (aim: 3x)", bench.sizes, crawled)
    show_by_site("Breakdowns, measurements and the register", figures)


def _on_empty_sites(bench: Bench, database: str, size: int) -> dict[str, object]:
    times = {}
    for layout in ("ledger", "breakdowns"):
        with bench.site(database) as site:
            times[layout] = in_own_process("timed_steps", site.environment, *bench.file(size, layout), "refresh")
    (inspections, after_inspections), (breakdowns, after_breakdowns) = times.values()
    wall, cpu = (ours / theirs for ours, theirs in zip(breakdowns, inspections, strict=True))
    return {
        "Import inspections alone": worded(inspections),
        "Import breakdowns alone": worded(breakdowns),
        "Breakdowns / inspections (aim: 1.5x)": f"{wall:.2f}x ({cpu:.2f}x in CPU)",
        "Refresh, inspections alone": worded(after_inspections),
        "Refresh, breakdowns alone": worded(after_breakdowns),
    }


def _on_one_site(bench: Bench, site: Site, size: int) -> dict[str, object]:
    """As many inspections, breakdowns and measured values, and a register of a fifth as many cranes."""
    files = [bench.file(size, layout)[0] for layout in ("ledger", "register", "breakdowns", "measurements")]
    _, *times = in_own_process("timed_steps", site.environment, *files, "refresh")
    steps = ("Add the register to the inspections", "Add the breakdowns", "Add the measurements", "Refresh, all four")
    figures: dict[str, object] = dict(zip(steps, map(worded, times), strict=True))
    return figures | {"`reliability`, once refreshed": command_cost(site, "reliability", "--json")}


def worded(times: list[float]) -> str:
    return f"{times[0]:,.2f} s ({times[1]:,.2f} s of CPU)"
