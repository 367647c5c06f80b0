"""The trees' speed against scikit-learn, and their accuracy and size against J48. Prints Markdown.

python -m benchmarks.trees [--quick] [--data FOLDER] [speed] [comparison] [accuracy] [recovery] [start]
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import environment, interleaved, markdown_table, milliseconds, seconds
from mining.engine import C45Classifier, KC45Classifier
from mining.engine.trees import BlockedFolds, GroupedFolds, Study, compare, encode, tune
from tests.mining.engine.trees.datasets import TABLE_8, brake_readings, inspections, read_arff

ROOT = Path(__file__).resolve().parent.parent
Labelled = tuple[pd.DataFrame, pd.Series]
MODELS = ("c45", "kc45", "tuned")
SPEED_NOTES = """\
Times are in ms, warm, and the best of interleaved runs. Ours include encoding the DataFrame and pruning. scikit-learn's
entropy tree is unpruned and has no categories, so it gets a float32 DataFrame made beforehand: once with a column for
each category (one-hot), and once with categories as numbers, which is quicker but orders what has no order. Ratios are
its time over C4.5's / over K_C4.5's. The large tables are simulated."""
ACCURACY_NOTES = """\
Accuracy (%) is from {repeats} x 10 stratified folds (letter: 1 x 10), with tuning inside each fold. Leaves are those of
the tree of all rows, empty ones included; their mean is geometric. J48's figures are Weka 3.9.7's with its defaults,
on other random folds."""


def classic_sets(folder: Path) -> dict[str, Labelled]:
    return {path.stem: read_arff(path) for path in sorted(folder.glob("*.arff"))}


def numeric_sets(n_rows: int) -> dict[str, Labelled]:
    """From a fresh seed. The ratio depends on the tree's depth and on how many values repeat."""
    seed = secrets.randbelow(10**6)
    sets = {
        "brake readings": brake_readings(n_rows, seed, idle_channels=31),
        "the same to two decimals": brake_readings(n_rows, seed, idle_channels=31, decimals=2),
    }
    for n_classes, n_informative in ((2, 2), (4, 10)):
        cells, labels = datasets.make_classification(
            n_rows, 35, n_informative=n_informative, n_classes=n_classes, random_state=seed
        )
        sets[f"{n_classes} classes in {n_informative} columns"] = pd.DataFrame(cells), pd.Series(pd.Categorical(labels))
    return {f"{n_rows:,} x 35 numeric, {name}": each for name, each in sets.items()}


def speed(folder: Path, quick: bool) -> Iterator[str]:
    scale = 10 if quick else 1
    workloads = {
        f"{1_000_000 // scale:,} x 10 categorical": inspections(1_000_000 // scale, 0)[:2],
        **numeric_sets(100_000 // scale),
        **classic_sets(folder),
    }
    rows = [
        [name, *speed_row(frame, labels, rounds=2 if quick or frame.size > 10**6 else 9)]
        for name, (frame, labels) in workloads.items()
    ]
    yield markdown_table(["Work", "C4.5", "K_C4.5", "scikit-learn, one-hot", "Ratio", "As numbers", "Ratio"], rows)
    yield SPEED_NOTES


def speed_row(frame: pd.DataFrame, labels: pd.Series, rounds: int) -> list[str]:
    nominal = frame.select_dtypes("category")
    forms = {"one-hot": pd.get_dummies(frame)}
    if not nominal.empty:
        forms["numbers"] = frame.assign(
            **{name: nominal[name].cat.codes.where(nominal[name].notna()) for name in nominal}
        )
    peer, codes = DecisionTreeClassifier(criterion="entropy", random_state=0), labels.cat.codes.to_numpy()
    contenders: dict[str, Callable[[], object]] = {
        "c45": partial(C45Classifier().fit, frame, labels),
        "kc45": partial(KC45Classifier().fit, frame, labels),
        **{name: partial(peer.fit, form.astype(np.float32).copy(), codes) for name, form in forms.items()},
    }
    best = interleaved(contenders, rounds)
    cells = [milliseconds(best["c45"]), milliseconds(best["kc45"])]
    for name in forms:
        cells += [milliseconds(best[name]), f"{best[name] / best['c45']:.1f}x / {best[name] / best['kc45']:.1f}x"]
    return cells + ["", ""] * nominal.empty


def comparison(_: Path, quick: bool) -> Iterator[str]:
    """What a training run costs the site: three trees, five folds, tuning in each, and the learning curve."""
    rows = []
    for n_rows in (240, 100_000):
        frame, verdicts, cranes = inspections(n_rows, 0)
        best = interleaved({"": partial(compare, frame, verdicts, GroupedFolds(cranes))}, 1 if quick else 5)
        rows.append([f"{n_rows:,} x 10 categorical", milliseconds(best[""])])
    n_rows = 20_000 if quick else 1_000_000
    run = partial(compare, *brake_readings(n_rows, 0, idle_channels=31, decimals=2), BlockedFolds())
    rows.append([f"{n_rows:,} x 35 numeric, read to two decimals", milliseconds(seconds(run))])
    yield markdown_table(["The whole comparison, simulated rows", "ms"], rows)


def accuracy(folder: Path, quick: bool) -> Iterator[str]:
    repeats = 1 if quick else 10
    if sets := classic_sets(folder):
        j48 = pd.read_csv(folder / "j48.tsv", sep="\t", index_col=0)[["cv_accuracy", "leaves"]]
        ours = {name: measured(*each, 1 if name == "letter" else repeats) for name, each in sets.items()}
        results = pd.DataFrame({name: [*j48.loc[name], *figures] for name, figures in ours.items()}).T
        larger = [name for name, (frame, _) in sets.items() if len(frame) >= 100]
        yield accuracy_table(results, ["J48"], {"Mean": list(sets), "Mean, sets of 100 rows or more": larger})
    bundled = {name: getattr(datasets, f"load_{name}") for name in ("wine", "breast_cancer", "digits")}
    others = {name: measured(*load(return_X_y=True, as_frame=True), repeats) for name, load in bundled.items()}
    yield accuracy_table(pd.DataFrame(others).T, [], {"Mean": list(others)})
    yield ACCURACY_NOTES.format(repeats=repeats)


def measured(frame: pd.DataFrame, labels: pd.Series, repeats: int) -> list[float]:
    """Each model's accuracy and leaves, in turn."""
    reports = [Study(frame, labels, n_folds=10, seed=seed).run().report["models"] for seed in range(repeats)]
    figures = []
    for name in MODELS:
        figures.append(100 * np.mean([report[name]["accuracy"] for report in reports]))
        figures.append(np.exp(np.mean(np.log([report[name]["leaves"] for report in reports]))))
    return figures


def accuracy_table(results: pd.DataFrame, peers: list[str], means: dict[str, list[str]]) -> str:
    is_accuracy = np.arange(results.shape[1]) % 2 == 0
    for title, names in means.items():
        results.loc[title] = np.where(is_accuracy, results.loc[names].mean(), np.exp(np.log(results.loc[names]).mean()))
    headings = [heading for name in [*peers, "C4.5", "K_C4.5", "Tuned"] for heading in (name, "leaves")]
    rows = [[name, *(f"{figure:,.1f}" for figure in figures)] for name, figures in results.iterrows()]
    return markdown_table(["Set", *headings], rows)


def recovery(_: Path, quick: bool) -> Iterator[str]:
    """How often the tuned tree is the paper's Table 8, from simulated readings with 3% wrong labels."""
    fresh, faults = brake_readings(20_000, 2**31, wrong=0)
    paper, rows = {fault: set(region) for fault, region in TABLE_8.items()}, []
    for n_rows in (300, 1_000, 10_000):
        samples = (brake_readings(n_rows, seed, balanced=seed % 2 == 0) for seed in range(10 if quick else 200))
        trees = [tune(encode(*sample), BlockedFolds()).tree for sample in samples]
        found = sum(
            (tree.n_nodes, tree.n_leaves) == (11, 7)
            and paper == {rule.label: {each.attribute for each in rule.conditions} for rule in tree.rules()}
            for tree in trees
        )
        right = np.mean([(tree.predict(fresh) == faults).mean() for tree in trees])
        rows.append([f"{n_rows:,}", f"{found} of {len(trees)}", f"{right:.1%}"])
    yield markdown_table(["Simulated readings", "The seven rules found", "Accuracy on fresh readings"], rows)


def start(_: Path, quick: bool) -> Iterator[str]:
    command = [sys.executable, "-c", "from mining.engine.trees import warm_up; warm_up()"]
    with tempfile.TemporaryDirectory() as cache:
        settings = os.environ if quick else os.environ | {"NUMBA_CACHE_DIR": cache}
        run = partial(subprocess.run, command, cwd=ROOT, env=settings, check=True)
        rows = [[title, milliseconds(seconds(run))] for title in ("Compiling", "From the cache")[quick:]]
    yield markdown_table(["A new process, imports and `warm_up()`", "ms"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (speed, comparison, accuracy, recovery, start)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="smaller tables and fewer rounds")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/trees", help="ARFF files and j48.tsv")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    print(environment("numpy", "numba", "pandas", "scikit-learn"))
    for name in options.parts or parts:
        for block in parts[name](options.data, options.quick):
            print(f"\n{block}", flush=True)


if __name__ == "__main__":
    main()
