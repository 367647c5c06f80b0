"""Time `qizhongjixie diagnose` against a pandas script, as whole processes: python -m benchmarks.brakes [READINGS]

With --accuracy, print the accuracy figures of docs/methods/brakes.md instead.
"""

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import environment, interleaved, markdown_table
from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_log
from inspections.brakelogs.readings import Readings
from mining.brakes import simulation
from mining.brakes.diagnosis.judging import fire
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.training.cleaning import Steps, clean
from mining.brakes.training.learning import Learned, learn
from qizhongjixie.pages.numbers import percent

ROOT = Path(__file__).resolve().parent.parent
RIG = ROOT.parent / "shared/data/sensors/hydraulic_cycles.csv"

# Its tree is trained beforehand. It judges one shoe, and checks no limit.
SCRIPT = """
import pickle, sqlite3, sys
import pandas as pd
log, model, database, kept = sys.argv[1:]
with open(model, "rb") as file:
    tree = pickle.load(file)
table = pd.read_csv(log)
table["fault"] = tree.predict(table[tree.feature_names_in_])
with sqlite3.connect(database) as connection:
    (table if kept == "all" else table[["fault"]]).to_sql("diagnosis", connection)
"""


def raw_log(count: int) -> Readings:
    cycles = count // simulation.CYCLE + 1
    starts = np.datetime64("2025-01-01T00:00") + np.arange(cycles) * np.timedelta64(5, "m")
    incidents = [simulation.Incident(f"F{turn % 6 + 1}", turn * cycles // 60, 9, turn % 8 + 1) for turn in range(60)]
    return simulation.simulate_cycles(starts, incidents, seed=0, wear=(0, 0.5)).take(slice(count))


def contenders(readings: Readings, folder: Path) -> dict[str, Callable[[], object]]:
    labels = readings.labels.pop(simulation.LABEL)
    (folder / "log.csv").write_bytes(simulation.as_csv(readings))
    features = [key for key in readings.channels if key.removesuffix("_1") in simulation.SPANS]
    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=7)
    tree.fit(pd.DataFrame(readings.channels)[features][:20_000], np.array(labels.names)[labels.codes[:20_000]])
    (folder / "tree.pickle").write_bytes(pickle.dumps(tree))

    def run(*arguments: object, site: str = "empty") -> None:
        variables = os.environ | {"QZJX_DATA_DIR": str(folder / site), "DATABASE_URL": "", "REDIS_URL": ""}
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(
            command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
        )

    def ours(*options: str) -> None:
        # A new site each time: a log that is already stored would not be stored again.
        site = shutil.copytree(folder / "empty", folder / uuid4().hex)
        run(ROOT / "manage.py", "diagnose", "log.csv", *options, site=site.name)

    def script(kept: str) -> None:
        run("-c", SCRIPT, "log.csv", "tree.pickle", uuid4().hex, kept)

    run(ROOT / "manage.py", "migrate", "--skip-checks")
    return {
        "diagnose": ours,
        "diagnose --json": lambda: ours("--json"),
        "script": lambda: script("all"),
        "script, storing the label alone": lambda: script("label"),
    }


def wall_and_cpu(works: dict[str, Callable[[], object]], rounds: int) -> tuple[dict[str, float], dict[str, float]]:
    """The best of each. On a busy machine only processor time can be compared."""
    cpu: dict[str, float] = {}

    def metered(name: str) -> None:
        before = sum(os.times()[2:4])
        works[name]()
        cpu[name] = min(cpu.get(name, np.inf), sum(os.times()[2:4]) - before)

    return interleaved({name: partial(metered, name) for name in works}, rounds, patience=60), cpu


def print_speed(count: int, rounds: int) -> None:
    rows = []
    for name, make in {
        "Summaries, 4 channels": lambda: simulation.simulate_summaries(count, seed=0),
        "Raw log, 34 channels and a time": lambda: raw_log(count),
    }.items():
        with tempfile.TemporaryDirectory() as folder:
            measured = wall_and_cpu(contenders(make(), Path(folder)), rounds)
        for clock, times in zip(("wall", "processor"), measured, strict=True):
            ratio = times["script"] / times["diagnose"]
            rows.append([name, clock, *(f"{taken:.1f} s" for taken in times.values()), f"{ratio:.1f}x"])
    print(markdown_table([f"{count:,} simulated readings", "Time", *times, "script / diagnose"], rows))


def learned_from(readings: Readings, heading: str) -> Learned:
    labels = readings.labels[heading]
    every_label = [each.codes for each in readings.labels.values()]
    cleaned = clean(PhasedLog(readings, Setup()), Steps(), DEFAULT_LIMITS, every_label)
    return learn(
        pd.DataFrame({key: each.values for key, each in cleaned}),
        np.array(labels.names, object)[labels.codes],
        None,
        [],
    )


def print_accuracy() -> None:
    fresh, rows = simulation.simulate_summaries(50_000, seed=100), []
    truth = np.array(simulation.CODES)[fresh.labels[simulation.LABEL].codes]
    for size in (350, 700, 7000):
        books = [
            learned_from(simulation.simulate_summaries(size, seed, 0.03), simulation.LABEL).rulebook
            for seed in range(20)
        ]
        named = (
            np.array([rule.label for rule in book.rules])[fire(book.rules, fresh.channels, len(fresh))]
            for book in books
        )
        shares = [np.mean(labels == truth) for labels in named]
        same = sum((book.nodes, len(book.rules), len(book.labels)) == (11, 7, 7) for book in books)
        rows.append([size, f"{same} of 20", percent(np.mean(shares), 1), percent(min(shares), 1)])
    print(markdown_table(["Simulated readings", "11 nodes, 7 rules", "Mean accuracy", "Lowest"], rows), end="\n\n")

    rig, rows = read_log(RIG.name, RIG.read_bytes(), LogAnswers(others="keep"), "UTC").settled(), []
    for heading in rig.labels:
        report = learned_from(rig, heading).report
        figures = [f"{model['accuracy']:.1%} ({model['rules']})" for model in report["models"].values()]
        rows.append([heading, *figures, f"{report['baseline']['accuracy']:.1%}"])
    print(markdown_table(["Label", *report["models"], "Commonest label"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readings", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--accuracy", action="store_true")
    options = parser.parse_args()
    if options.accuracy:
        print_accuracy()
    else:
        print_speed(options.readings, options.rounds)
    print(f"\n{environment('numpy', 'pandas', 'scikit-learn')}")
