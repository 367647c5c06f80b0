"""What is timed over HTTP against a running site: the main job, pages during a job, and two workers against one."""

import os
import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import requests

from benchmarks.timing import milliseconds, seconds
from benchmarks.whole_site.bench import Bench, show
from tests.sites import Site

STEPS = ("upload and import", "preprocess", "mine", "train")
DATASET = {"duplicates": "exact", "missing": "keep", "verdicts": "all"}
MANY_FILES, ROWS_IN_MANY = 8, 200_000
BUSY_ROWS = 100_000
WATCHED = ("/inspections/", "/uploads/", "/datasets/")


class Visitor(requests.Session):
    """A signed-in administrator, who posts forms and waits for their jobs as a browser would."""

    def __init__(self, site: Site, *worker_options: Any) -> None:
        super().__init__()
        site.serve()
        if site.environment["REDIS_URL"]:
            site.start("worker", *worker_options)
        self.root = site.url
        self.get(f"{self.root}/accounts/sign-in/")
        self.submit("/accounts/sign-in/", {"username": "admin", "password": site.passwords["admin"]})

    def send_to(self, path: str, **options: Any) -> requests.Response:
        response = self.post(self.root + path, headers={"X-CSRFToken": self.cookies["csrftoken"]}, **options)
        response.raise_for_status()
        return response

    def submit(
        self, path: str, data: Any = None, files: Any = None, meanwhile: Callable[[], object] | None = None
    ) -> str:
        """Returns the path that it leads to, once no job is left to wait for."""
        page = self.send_to(path, data=data, files=files)
        while 'hx-trigger="every' in page.text and re.search("/(jobs|batches)/", page.url):
            meanwhile() if meanwhile else time.sleep(0.05)
            page = self.get(page.url)
        assert "/jobs/" not in page.url, page.text
        return page.url.removeprefix(self.root)

    def call(self, path: str, **options: Any) -> dict[str, Any]:
        """Start a job through the API, and return its result."""
        job = self.send_to(f"/api/v1/{path}", **options).json()
        while job["status"] in {"queued", "running"}:
            time.sleep(0.05)
            job = self.get(job["url"]).json()
        assert job["status"] == "done", job
        return self.get(job["result"]).json()

    def upload(self, paths: list[Path], meanwhile: Callable[[], object] | None = None) -> None:
        files = [("files", (path.name, path.read_bytes())) for path in paths]
        self.submit(self.submit("/uploads/", files=files, meanwhile=meanwhile), {"import": ""}, meanwhile=meanwhile)


def _by_page(visitor: Visitor, file: Path) -> list[Callable[[], object]]:
    mining = {"level": "attribute", "min_support": 5, "min_confidence": 60}
    return [
        partial(visitor.upload, [file]),
        partial(visitor.submit, "/datasets/new/", DATASET),
        partial(visitor.submit, "/rules/new/1/", mining),
        partial(visitor.submit, "/trees/new/1/", {"level": "attribute", "algorithm": "tuned"}),
    ]


def _by_api(visitor: Visitor, file: Path) -> list[Callable[[], object]]:
    return [
        lambda: visitor.call("uploads/import/", files={"file": (file.name, file.read_bytes())}),
        partial(visitor.call, "datasets/", json={}),
        partial(visitor.call, "association-runs/", json={"dataset": 1}),
        partial(visitor.call, "tree-runs/", json={"dataset": 1}),
    ]


def main_job(bench: Bench) -> None:
    rows = []
    for database, size, (name, steps) in product(bench.databases, bench.sizes, (("page", _by_page), ("API", _by_api))):
        [file] = bench.file(size)
        with bench.site(database) as site:
            visitor = Visitor(site)
            _let_workers_start()
            rows.append([database, f"{size:,}", name, *(f"{seconds(step):.1f}" for step in steps(visitor, file))])
    show("The main job over HTTP, in seconds", ["Database", "Inspections", "Through", *STEPS], rows)


def pages_during_a_job(bench: Bench) -> None:
    small, large = bench.file(1000, "checklist"), bench.file(BUSY_ROWS)
    with bench.site("sqlite") as site:
        visitor = Visitor(site)
        visitor.upload(small)
        _let_workers_start()

        def look(times: dict[str, list[float]]) -> None:
            for path in WATCHED:
                times.setdefault(path, []).append(visitor.get(visitor.root + path).elapsed.total_seconds())

        idle, busy = {}, {}
        visitor.upload(large, partial(look, busy))
        visitor.submit("/datasets/new/", DATASET, meanwhile=partial(look, busy))
        visitor.submit("/trees/new/1/", {"level": "item", "algorithm": "tuned"}, meanwhile=partial(look, busy))
        # Last, when no worker is still loading its kernels.
        _let_workers_start()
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
            _let_workers_start()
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


def _let_workers_start() -> None:
    """Workers load their kernels in the background, which a site pays for once and not with each job."""
    time.sleep(6)
