"""Pages beside many idle browsers, and beside many changes that wait for an import's lock."""

import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.timing import milliseconds, seconds
from benchmarks.whole_site.bench import Bench, show
from benchmarks.whole_site.visitor import Visitor, let_workers_start
from tests.connections import ask, connect, idle_browsers
from tests.sites import Site

BROWSERS = (0, 200)
CHANGES = (0, 16, 200)
PAGE = "/inspections/"
HOLD_THE_LOCK = (
    "from inspections.models import changing_records\nwith changing_records(): print('held', flush=True); input()"
)


def beside_browsers_and_changes(bench: Bench) -> None:
    browsers, changes = [], []
    for database in bench.databases:
        with bench.site(database) as site:
            visitor = Visitor(site)
            visitor.upload(bench.file(1000))
            let_workers_start()
            browsers += [[database, count, *_beside_browsers(visitor, count)] for count in BROWSERS]
            changes += [[database, count, *_beside_changes(site, visitor, count)] for count in CHANGES]
    show("Beside idle browsers, in ms", ["", "Browsers", "A newcomer's answer", "/health/", PAGE], browsers)
    show(
        "Beside changes that wait for the records' lock, in ms",
        ["", "Changes", PAGE, "Slowest", "Stored", "Refused", "Median refusal", "Lost"],
        changes,
    )


def _beside_browsers(visitor: Visitor, count: int) -> list[str]:
    with idle_browsers(visitor.root, count, "/health/"):
        start = time.perf_counter()
        with connect(visitor.root) as newcomer:
            ask(newcomer, "/health/")
            first = time.perf_counter() - start
            health = statistics.median(seconds(lambda: ask(newcomer, "/health/")) for _ in range(200))
        return [milliseconds(each) for each in (first, health, statistics.median(_page_times(visitor)))]


def _beside_changes(site: Site, visitor: Visitor, count: int) -> list[object]:
    def withdraw(record: dict) -> requests.Response:
        headers = {"X-CSRFToken": visitor.cookies["csrftoken"]}
        return requests.post(
            f"{visitor.root}/api/v1/inspections/{record['id']}/withdraw/", cookies=visitor.cookies, headers=headers
        )

    records = _in_use(visitor)[:count]
    command = site.command("shell", "-v", 0, "-c", HOLD_THE_LOCK)
    holder = subprocess.Popen(command, env=site.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert holder.stdout.readline().strip() == b"held"
    with ThreadPoolExecutor(max(count, 1)) as pool:
        sent = [pool.submit(withdraw, record) for record in records]
        times = _page_times(visitor)
        holder.communicate(b"\n")
    answers = {record["id"]: each.result() for record, each in zip(records, sent, strict=True)}
    refusals = [each.elapsed.total_seconds() for each in answers.values() if each.status_code == 503]
    stored = answers.keys() - {record["id"] for record in _in_use(visitor)}
    lost = sum(pk not in stored and answer.status_code != 503 for pk, answer in answers.items())
    refusal = milliseconds(statistics.median(refusals)) if refusals else ""
    return [milliseconds(statistics.median(times)), milliseconds(max(times)), len(stored), len(refusals), refusal, lost]


def _in_use(visitor: Visitor) -> list[dict]:
    records, address = [], f"{visitor.root}/api/v1/inspections/"
    while address:
        page = visitor.get(address).json()
        records, address = records + page["results"], page["next"]
    return records


def _page_times(visitor: Visitor) -> list[float]:
    return [visitor.read(PAGE).elapsed.total_seconds() for _ in range(50)]
