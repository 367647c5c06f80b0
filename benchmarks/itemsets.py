"""Frequent itemsets and rules against rusket, pyfim and mlxtend. Prints Markdown.

python -m benchmarks.itemsets [--quick] [--skip-mlxtend] [--data FOLDER] [WORKLOAD ...]
"""

import argparse
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.timing import environment, interleaved, markdown_table, milliseconds, seconds
from mining import engine
from mining.engine.thresholds import minimum_count

ROOT = Path(__file__).resolve().parent.parent
MILLION = 1_000_000
NOTES = """\
Times are in ms, warm, and the best of interleaved runs. rusket uses whichever of its `fpgrowth` and `eclat` was faster
in a trial on the workload (with `--quick`, always `fpgrowth`). We and rusket get the same SciPy CSR matrix, pyfim gets
lists, and mlxtend a DataFrame (one run); making these is not timed. 1Mx10 and 1Mx150 are simulated. Every peer must
find as many results as we do.

The results differ in form. Ours are arrays that give each itemset as a prefix plus an item, and each rule as three
itemsets; names and measures are worked out on demand. rusket returns a DataFrame, with itemsets as Arrow lists, and
rules as tuples with twelve measures. pyfim returns tuples. "With `to_frame()`" includes building mlxtend's frame:
a frozenset for each itemset, and the twelve measures for each rule. "Both as frozensets" is like for like: our
`to_frame()` against rusket with its lists turned into frozensets."""


def correlated(_: Path) -> sparse.csr_array:
    """Ten attributes whose defects share a cause."""
    random = np.random.default_rng(1)
    neglect = random.normal(size=(MILLION, 1))
    return sparse.csr_array(neglect + random.normal(size=(MILLION, 10)) > np.linspace(0.2, 1.4, 10))


def planted(_: Path) -> sparse.csr_array:
    """About five of 150 items a row: planted patterns over Zipf noise."""
    random = np.random.default_rng(2)
    popularity = 1 / np.arange(1, 151)
    rows = [np.repeat(np.arange(MILLION), random.poisson(3.2, MILLION))]
    items = [random.choice(150, len(rows[0]), p=popularity / popularity.sum())]
    for _pattern in range(60):
        carriers = np.flatnonzero(random.random(MILLION) < random.uniform(0.002, 0.015))
        for item in random.choice(150, random.integers(3, 8), replace=False):
            rows.append(carriers[random.random(len(carriers)) < 0.9])
            items.append(np.full(len(rows[-1]), item))
    return _matrix(np.concatenate(rows), np.concatenate(items), MILLION)


def fimi(name: str, folder: Path) -> sparse.csr_array:
    baskets = [line.split() for line in (folder / f"{name}.dat").read_text().splitlines()]
    rows = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
    _, items = np.unique(np.fromiter(chain.from_iterable(baskets), int), return_inverse=True)
    return _matrix(rows, items, len(baskets))


def _matrix(rows: np.ndarray, items: np.ndarray, row_count: int) -> sparse.csr_array:
    places = rows.astype(np.int32), items.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), bool), places), shape=(row_count, items.max() + 1))


@dataclass
class Workload:
    load: Callable[[Path], sparse.csr_array]
    support: float
    target: int  # times rusket's speed, for itemsets
    rule_support: float | None = None
    confidence: float = 0.5


WORKLOADS = {
    "1Mx10": Workload(correlated, 0.01, 8),
    "1Mx150": Workload(planted, 0.0005, 3),
    "retail": Workload(partial(fimi, "retail"), 0.001, 3),
    "T10I4D100K": Workload(partial(fimi, "T10I4D100K"), 0.001, 3),
    "chess": Workload(partial(fimi, "chess"), 0.6, 2, 0.8, 0.9),
    "mushroom": Workload(partial(fimi, "mushroom"), 0.1, 2, 0.25, 0.9),
}
RULES_TARGET, ONE_CONSEQUENT_TARGET = 5, 2


@dataclass
class Job:
    """One table and its thresholds, as each library would mine it."""

    matrix: sparse.csr_array
    support: float
    confidence: float
    rusket_method: str = "fpgrowth"

    @property
    def min_count(self) -> int:
        return minimum_count(self.support, self.matrix.shape[0])

    @property
    def peer_support(self) -> float:
        """The peers round; just under each threshold, they keep the same results as we do."""
        return (self.min_count - 0.5) / self.matrix.shape[0]

    @property
    def peer_confidence(self) -> float:
        return self.confidence - 1e-12

    @cached_property
    def baskets(self) -> list[list[int]]:
        items = self.matrix.indices.tolist()
        return [items[start:stop] for start, stop in pairwise(self.matrix.indptr.tolist())]

    def itemsets(self) -> Any:
        return engine.fp_growth(self.matrix, self.support)

    def rules(self, max_consequents: int | None = None) -> Any:
        return engine.derive_rules(self.itemsets(), self.confidence, max_consequents)

    def rusket_itemsets(self) -> Any:
        import rusket

        return rusket.fpgrowth(self.matrix, self.peer_support, use_colnames=False, method=self.rusket_method)

    def rusket_frame(self) -> pd.DataFrame:
        import pyarrow as pa

        frame = self.rusket_itemsets()
        return frame.assign(itemsets=list(map(frozenset, pa.array(frame["itemsets"]).to_pylist())))

    def rusket_rules(self) -> Any:
        import rusket

        return rusket.association_rules(self.rusket_itemsets(), min_threshold=self.peer_confidence)

    def pyfim_rules(self) -> Any:
        import fim

        return fim.fpgrowth(self.baskets, "r", -self.min_count, 100 * self.peer_confidence, zmin=2, mode="o")

    def mlxtend_seconds(self) -> float:
        from mlxtend.frequent_patterns import fpgrowth

        frame, found = pd.DataFrame(self.matrix.toarray(), copy=False), []
        elapsed = seconds(lambda: found.append(fpgrowth(frame, self.peer_support, use_colnames=True)))
        _agree("mlxtend", len(found[0]), len(self.itemsets()))
        return elapsed


def _agree(peer: str, theirs: int, ours: int) -> None:
    if theirs != ours:
        sys.exit(f"{peer} found {theirs:,} results and we found {ours:,}.")


def race(ours: Callable[[], Any], peer: Callable[[], Any], target: int, rounds: int) -> tuple[list[str], float]:
    """The cells that all three tables share, and our time."""
    found = len(ours())
    _agree(peer.__name__, len(peer()), found)
    best = interleaved({"ours": ours, "peer": peer, "frame": lambda: ours().to_frame()}, rounds)
    ratio = best["peer"] / best["ours"]
    cells = [
        f"{found:,}",
        milliseconds(best["ours"]),
        milliseconds(best["peer"]),
        f"{ratio:.1f}x",
        f"{target}x, {'met' if ratio >= target else 'MISSED'}",
        f"{milliseconds(best['frame'])} ({best['peer'] / best['frame']:.2f}x)",
    ]
    return cells, best["ours"]


def like_for_like(job: Job, rounds: int) -> str:
    best = interleaved({"ours": lambda: job.itemsets().to_frame(), "peer": job.rusket_frame}, rounds, patience=2)
    return f"{best['peer'] / best['ours']:.1f}x"


def with_faster_rusket(job: Job) -> Job:
    jobs = {method: replace(job, rusket_method=method) for method in ("fpgrowth", "eclat")}
    best = interleaved({method: job.rusket_itemsets for method, job in jobs.items()}, rounds=3, patience=2)
    return jobs[min(best, key=best.__getitem__)]


def memory(job: Job, mine: Callable[[Job], Any]) -> tuple[float, float]:
    """In a fresh process: the MB that mining adds at its peak, and the peak of the whole process. Linux only."""

    def status(field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024

    for columns in (2, 80):  # load the code first
        mine(replace(job, matrix=sparse.csr_array(np.eye(80, columns, dtype=bool)), support=0.01))
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    mine(job)
    return status("VmHWM") - before, status("VmHWM")


def memory_cells(job: Job) -> list[str]:
    def measured(mine: Callable[[Job], Any]) -> tuple[float, float]:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(memory, (job, mine))

    ours, peer = measured(Job.itemsets), measured(Job.rusket_itemsets)
    return [f"{figure:,.1f}" for pair in zip(ours, peer, strict=True) for figure in pair]


def start_up() -> str:
    script = "from mining.engine import derive_rules, fp_growth; derive_rules(fp_growth([[1, 1], [1, 0]]))"
    warm_up = "from mining.engine.rules import warm_up; warm_up()"
    with tempfile.TemporaryDirectory() as cache:

        def run(code: str) -> float:
            settings = os.environ | {"NUMBA_CACHE_DIR": cache}
            return seconds(lambda: subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=settings, check=True))

        cold, loaded, first = run(warm_up), run(warm_up), run(script)
    return (
        f"A new process takes {cold:.1f} s for `warm_up()` the first time, when it compiles, and {loaded:.1f} s after "
        f"that. It then has its first rules {first:.1f} s after starting."
    )


def refusal() -> str:
    from mining.engine.itemsets import TooManyResults  # at the top, it would add Numba to the memory of the peer

    table = np.random.default_rng(3).integers(2, size=(MILLION, 100), dtype=bool)

    def refused() -> None:
        with suppress(TooManyResults):
            sys.exit(f"{engine.fp_growth(table, 0.01, max_itemsets=MILLION)} were not refused.")

    elapsed = interleaved({"": refused}, rounds=2)[""]
    return f"A million rows with a random half of 100 items each reach the site's limit at 1% in {elapsed:.1f} s."


def report(names: list[str], folder: Path, quick: bool, with_mlxtend: bool) -> Iterator[str]:
    rounds = 1 if quick else 9
    itemsets, rules, single, memories = [], [], [], []
    for name in names:
        workload = WORKLOADS[name]
        job = Job(workload.load(folder), workload.support, workload.confidence)
        job = job if quick else with_faster_rusket(job)
        cells, ours = race(job.itemsets, job.rusket_itemsets, workload.target, rounds)
        cells.append(like_for_like(job, rounds))
        if with_mlxtend:
            mlxtend = job.mlxtend_seconds()
            cells.append(f"{milliseconds(mlxtend)} ({mlxtend / ours:,.0f}x)")
        if not quick and sys.platform == "linux":
            memories.append([name, *memory_cells(job)])
        itemsets.append([f"{name}, {job.support:.2%}", *cells])
        print(*itemsets[-1], sep=" | ", file=sys.stderr)

        job.support = workload.rule_support or job.support
        label = f"{name}, {job.support:.2%}, {job.confidence:.0%}"
        rules.append([label, *race(job.rules, job.rusket_rules, RULES_TARGET, rounds)[0]])
        single.append([label, *race(partial(job.rules, 1), job.pyfim_rules, ONE_CONSEQUENT_TARGET, rounds)[0]])

    def headings(results: str, peer: str) -> list[str]:
        return ["Workload", results, "Ours", peer, "Ratio", "Target", "With `to_frame()`"]

    yield environment("numba", "rusket", "pyfim", "mlxtend")
    yield NOTES
    yield "### Itemsets"
    yield markdown_table([*headings("Itemsets", "rusket"), "Both as frozensets", *["mlxtend"] * with_mlxtend], itemsets)
    yield "### Itemsets and rules"
    yield markdown_table(headings("Rules", "rusket"), rules)
    yield "### Itemsets and rules with one consequent"
    yield markdown_table(headings("Rules", "pyfim"), single)
    if memories:
        yield "### Peak memory while mining itemsets, in MB"
        yield markdown_table(["Workload", "Added: ours", "rusket", "Whole process: ours", "rusket"], memories)
    if not quick:
        yield refusal()
        yield start_up()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"any of {', '.join(WORKLOADS)} (default: all)"
    )
    parser.add_argument(
        "--quick", action="store_true", help="fewer rounds, and no mlxtend, memory, refusal or cold start"
    )
    parser.add_argument("--skip-mlxtend", action="store_true", help="leave out the slowest peer only")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/itemsets", help="the FIMI .dat files")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"unknown workload: {', '.join(sorted(unknown))}")
    with_mlxtend = not (options.quick or options.skip_mlxtend)
    print(*report(options.workloads or list(WORKLOADS), options.data, options.quick, with_mlxtend), sep="\n\n")


if __name__ == "__main__":
    main()
