"""Each feature's work over HTTP, from the request until its result can be read."""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.timing import seconds
from benchmarks.whole_site.bench import Bench, show_by_site
from benchmarks.whole_site.visitor import Visitor, let_workers_start
from tests.support import csv_bytes, ledger_row

Steps = dict[str, Callable[[], object]]

DATASET = {"duplicates": "exact", "missing": "keep", "verdicts": "all"}
MINING = {"level": "attribute", "min_support": 5, "min_confidence": 60}
DAILY_ROWS, BATCH_READINGS = 30, 1000


def every_feature(bench: Bench) -> None:
    for name, steps_of in (("pages", _by_page), ("the API", _by_api)):
        times = {}
        for database, size in product(bench.databases, bench.sizes):
            ledger, log = bench.file(size)[0], bench.file(size, "brake_log")[0]
            with bench.site(database) as site:
                steps = steps_of(Visitor(site), ledger, log)
                let_workers_start()
                times[database, size] = {step: f"{seconds(work):.2f}" for step, work in steps.items()}
        show_by_site(f"Through {name}, in seconds", times)


def _by_page(visitor: Visitor, ledger: Path, log: Path) -> Steps:
    daily = ledger.with_name("daily.csv")
    daily.write_bytes(csv_bytes([ledger_row(number, "cab") for number in range(DAILY_ROWS)]))

    def upload_log() -> None:
        logs = visitor.submit("/brakes/", {"name": "Simulated"}).removesuffix("logs/") + "logs/"
        visitor.confirm(visitor.submit(logs, files={"file": (log.name, log.read_bytes())}), "import")

    return {
        "Upload, preview and import": partial(visitor.upload, [ledger]),
        "Preprocess": partial(visitor.submit, "/datasets/new/", DATASET),
        "Mine": partial(visitor.submit, "/rules/new/1/", MINING),
        "Train": partial(visitor.submit, "/trees/new/1/", {"level": "attribute", "algorithm": "tuned"}),
        "Fleet figures and forecast": visitor.wait_for_figures,
        "Report as PDF": partial(visitor.read, "/report/?file=pdf"),
        "Inspections as CSV": partial(visitor.read, "/inspections/download/?format=csv"),
        "Boolean table as CSV": partial(visitor.read, "/datasets/1/boolean/?format=csv"),
        "Cranes as xlsx": partial(visitor.read, "/cranes/?format=xlsx"),
        f"Add {DAILY_ROWS} inspections": partial(visitor.upload, [daily]),
        "Withdraw them": partial(visitor.submit, "/uploads/2/withdraw/"),
        "Match all findings again": partial(visitor.submit, "/catalogue/rematch/"),
        "Delete the dataset": partial(visitor.submit, "/datasets/1/delete/"),
        "Upload and diagnose as many brake readings": upload_log,
    }


def _by_api(visitor: Visitor, ledger: Path, log: Path) -> Steps:
    readings = pd.read_csv(log, nrows=BATCH_READINGS).to_dict("records")

    def send_readings() -> None:
        hoist = visitor.send_to("/api/v1/hoists/", json={"name": "Simulated"}).json()["id"]
        visitor.send_to(f"/api/v1/hoists/{hoist}/readings/", json={"readings": readings})

    return {
        "Import": lambda: visitor.call("uploads/import/", files={"file": (ledger.name, ledger.read_bytes())}),
        "Preprocess": partial(visitor.call, "datasets/", json={}),
        "Mine": partial(visitor.call, "association-runs/", json={"dataset": 1}),
        "Train": partial(visitor.call, "tree-runs/", json={"dataset": 1}),
        "Predict": partial(visitor.send_to, "/api/v1/tree-runs/1/predictions/", json={"findings": {"cab": "cab"}}),
        f"Diagnose {BATCH_READINGS:,} brake readings": send_readings,
    }
