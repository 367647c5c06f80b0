"""A site under load: pages during a job, and two workers against one."""

import os
import statistics
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.timing import milliseconds
from benchmarks.whole_site.bench import Bench, show
from benchmarks.whole_site.features import DATASET
from benchmarks.whole_site.visitor import Visitor, let_workers_start

MANY_FILES, ROWS_IN_MANY = 8, 200_000
BUSY_ROWS = 100_000
WATCHED = ("/inspections/", "/uploads/", "/datasets/")


def pages_during_a_job(bench: Bench) -> None:
    small, large = bench.file(1000, "checklist"), bench.file(BUSY_ROWS)
    with bench.site("sqlite") as site:
        visitor = Visitor(site)
        visitor.upload(small)
        let_workers_start()

        def look(times: dict[str, list[float]]) -> None:
            for path in WATCHED:
                times.setdefault(path, []).append(visitor.get(visitor.root + path).elapsed.total_seconds())

        idle, busy = {}, {}
        visitor.upload(large, partial(look, busy))
        visitor.submit("/datasets/new/", DATASET, meanwhile=partial(look, busy))
        visitor.submit("/trees/new/1/", {"level": "item", "algorithm": "tuned"}, meanwhile=partial(look, busy))
        # Last, when no worker is still loading its kernels.
        let_workers_start()
        for _ in range(50):
            look(idle)
    rows = []
    for path in WATCHED:
        calm, loaded, slow = (
            statistics.median(idle[path]),
            statistics.median(busy[path]),
            statistics.quantiles(busy[path], n=20)[-1],
        )
        rows.append([path, milliseconds(calm), milliseconds(loaded), f"{loaded / calm:.2f}x", milliseconds(slow)])
    show(
        "Pages while embedded jobs run, in ms",
        ["Page", "Idle median", "Busy median", "Ratio", "Busy 95th percentile"],
        rows,
    )


def two_workers(bench: Bench) -> None:
    if "mysql" not in bench.databases:
        return
    files, times = bench.file(ROWS_IN_MANY, suffix="xlsx", parts=MANY_FILES), []
    for workers in (1, 2):
        with bench.site("mysql") as site:
            visitor = Visitor(site, "--processes", workers, "--short", 0)
            visitor.upload(bench.file(1000, suffix="xlsx", parts=4))  # so that each worker has loaded the reader
            let_workers_start()
            contents = [("files", (path.name, path.read_bytes())) for path in files]
            marks = [_clocks()]
            batch = visitor.submit("/uploads/", files=contents, meanwhile=_as_the_page_polls)
            marks.append(_clocks())
            visitor.submit(batch, meanwhile=_as_the_page_polls)
            marks.append(_clocks())
            times.append([(end[0] - start[0], end[1] - start[1]) for start, end in pairwise(marks)])
    rows = [
        [step, f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}x", f"{busy_one / one:.2f}, {busy_two / two:.2f}"]
        for step, (one, busy_one), (two, busy_two) in zip(("send and preview", "import"), *times, strict=True)
    ]
    show(
        f"{MANY_FILES} workbooks, {ROWS_IN_MANY:,} inspections in all, on MySQL",
        ["", "One worker", "Two", "Faster by", "Cores in use"],
        rows,
    )


def _clocks() -> tuple[float, float]:
    """The time, and the processor time that the whole machine has used."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return time.perf_counter(), (user + nice + system) / os.sysconf("SC_CLK_TCK")


def _as_the_page_polls() -> None:
    time.sleep(0.3)
