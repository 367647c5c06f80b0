"""Training C4.5, K_C4.5 and the tuned tree on one table, and measuring them on held-out rows."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from mining.engine.trees.building import CRITERIA, CriterionName, build
from mining.engine.trees.folds import Folds, GroupedFolds
from mining.engine.trees.kernels.layout import Array
from mining.engine.trees.kernels.walking import route
from mining.engine.trees.measures import combine_folds
from mining.engine.trees.table import TrainingTable, encode
from mining.engine.trees.tree import Tree
from mining.engine.trees.tuning import tune
from mining.engine.trees.warming import warm_up
from qizhongjixie.messages import Message
from qizhongjixie.threads import Progress, map_with_progress

Transform = Callable[[pd.DataFrame], pd.DataFrame]

_WORTH_THREADS = 20_000  # cells
_MOST_THREADS = 4  # each holds its own sorted copy of the numeric columns
_CURVE_POINTS, _CURVE_LEAST_ROWS = 4, 10


@dataclass(frozen=True)
class Contender:
    """A further model. `prepare` sees only a fold's training rows, and returns the transform for all rows."""

    name: str
    prepare: Callable[[pd.DataFrame], Transform]
    method: CriterionName | Literal["tuned"] = "kc45"


@dataclass(frozen=True)
class Model:
    tree: Tree
    criterion: CriterionName
    seconds: float
    penalty: float | None = None  # a tuned tree's
    transform: Transform | None = None  # a contender's: its tree reads transformed rows

    def summary(self) -> dict[str, Any]:
        return {
            "criterion": self.criterion,
            "penalty": self.penalty,
            "nodes": self.tree.n_nodes,
            "leaves": self.tree.n_leaves,
            "rules": self.tree.n_rules,
            "build_seconds": self.seconds,
        }


@dataclass(frozen=True)
class Comparison:
    models: dict[str, Model]  # trained on all rows: "c45", "kc45", "tuned" and each contender
    report: dict[str, Any]  # see `combine_folds`


def _ignore(fraction: float) -> None:
    """Progress that nobody watches."""


class Study:
    """One comparison, in parts that can run side by side: the models of all rows, and each fold."""

    def __init__(
        self,
        frame: pd.DataFrame,
        labels: Any,
        folds: Folds | None = None,
        *,
        n_folds: int = 5,
        contenders: Sequence[Contender] = (),
        subset: Sequence[Any] = (),
        seed: int = 0,
    ) -> None:
        if n_folds < 2:
            raise ValueError(f"n_folds must be at least 2, not {n_folds!r}")
        if len({*CRITERIA, "tuned", *(contender.name for contender in contenders)}) < 3 + len(contenders):
            raise ValueError("each contender needs a name of its own")
        warm_up()  # or the first build time would include compiling
        self.frame, self.labels, self.table = frame, labels, encode(frame, labels)
        self.folds = folds or GroupedFolds(seed=seed)
        self.contenders, self.subset, self.seed = contenders, subset, seed
        self.rows = np.arange(len(self.table))
        self.fold_of = self.folds.assign(self.table.labels, self.rows, n_folds)
        self._n_folds_wanted = n_folds

    @cached_property
    def obstacle(self) -> Message | None:
        """Why no honest accuracy can be given, or None if it can."""
        if len(self.table.classes) < 2:
            return Message("Every record has the same label, so no honest accuracy can be given.")
        if np.count_nonzero(np.bincount(self.fold_of)) < self._n_folds_wanted:
            return Message(
                "There are too few independent records to hold out %(folds)s separate parts, "
                "so no honest accuracy can be given.",
                folds=self._n_folds_wanted,
            )
        return None

    @property
    def n_folds(self) -> int:
        """The folds to evaluate: none if there is an obstacle."""
        return 0 if self.obstacle else self._n_folds_wanted

    def fit(self, progress: Progress = _ignore) -> dict[str, Model]:
        """Every model, trained on all rows."""
        return {name: model for name, (model, _) in self._train(self.rows, progress).items()}

    def evaluate_fold(self, fold: int, progress: Progress = _ignore) -> dict[str, Any]:
        """Train and tune without this fold, and count the results on it. Small, and ready for JSON."""
        training, held_out = self.rows[self.fold_of != fold], self.rows[self.fold_of == fold]
        trained = self._train(training, lambda fraction: progress(0.9 * fraction))
        own = _Examiner(self.table, held_out)
        actual, n_classes = own.actual, len(self.table.classes)
        predicted = {
            name: (own if table is self.table else _Examiner(table, held_out)).predict(model.tree)
            for name, (model, table) in trained.items()
        }
        right = {name: labels == actual for name, labels in predicted.items()}
        whole = {"rows": len(training), "right": {name: int(right[name].sum()) for name in CRITERIA}}
        return {
            "fold": fold,
            "confusion": {
                name: np.bincount(actual * n_classes + labels, minlength=n_classes**2).reshape(n_classes, -1).tolist()
                for name, labels in predicted.items()
            },
            "discordant": [
                [first, second, int((right[first] > right[second]).sum()), int((right[first] < right[second]).sum())]
                for first, second in combinations(right, 2)
            ],
            "leads": self._leads(right, held_out),
            "curve": [*self._learning_curve(training, own, fold, partial(progress, 0.9)), whole],
        }

    def outline(self, models: dict[str, Model]) -> dict[str, Any]:
        """What `combine_folds` needs beside the folds, ready for JSON."""
        classes = list(self.table.classes)
        return {
            "rows": len(self.table),
            "classes": classes,
            "class_counts": np.bincount(self.table.labels).tolist(),
            "folds": self.n_folds,
            "obstacle": self.obstacle.to_json() if self.obstacle else None,
            "subset_classes": [label for label in classes if label in self.subset],
            "models": {name: model.summary() for name, model in models.items()},
        }

    def run(self, progress: Progress = _ignore, *, side_by_side: bool = True) -> Comparison:
        """All parts, on threads where that pays. `progress` is called on this thread, and cancels by raising."""

        def part(fold: int | None, report: Progress) -> Any:
            return self.fit(report) if fold is None else self.evaluate_fold(fold, report)

        threads = _MOST_THREADS if side_by_side and self.table.coded.codes.size >= _WORTH_THREADS else 1
        models, *folds = map_with_progress(part, [None, *range(self.n_folds)], progress, most_threads=threads)
        return Comparison(models, combine_folds(self.outline(models), folds))

    def _leads(self, right: dict[str, Array], held_out: Array) -> dict[str, Any]:
        """For `clustered_p`: [lead, number of groups] pairs. No group is in two folds, so their counts add up."""
        groups = self.folds.groups if isinstance(self.folds, GroupedFolds) else None
        group_of = np.arange(len(held_out)) if groups is None else groups[held_out]
        actual, counts = self.table.labels[held_out], np.bincount(self.table.labels)

        def leads(first: Array, second: Array) -> list[list[int]]:
            differs = first != second
            by_group = np.bincount(group_of[differs], np.where(first[differs], 1, -1)).astype(np.int64)
            return np.column_stack(np.unique(by_group[by_group != 0], return_counts=True)).tolist()

        def over_baseline(classes: Array) -> dict[str, list[list[int]]]:
            commonest, among = np.where(classes, counts, -1).argmax(), classes[actual]
            return {name: leads(hits & among, (actual == commonest) & among) for name, hits in right.items()}

        return {
            "pairs": [leads(right[first], right[second]) for first, second in combinations(right, 2)],
            "baseline": over_baseline(counts >= 0),
            "subset": over_baseline(np.array([label in self.subset for label in self.table.classes])),
        }

    def _train(self, rows: Array, progress: Progress) -> dict[str, tuple[Model, TrainingTable]]:
        steps = 4 + len(self.contenders)  # tuning is worth two
        built: dict[CriterionName, Model] = {}
        for criterion in CRITERIA:
            progress(len(built) / steps)
            built[criterion] = self._model(self.table, criterion, rows, lambda: None)
        tuned = self._model(self.table, "tuned", rows, lambda: progress(2 / steps), built)
        trained = {name: (model, self.table) for name, model in [*built.items(), ("tuned", tuned)]}
        for done, contender in enumerate(self.contenders, 4):
            checkpoint = partial(progress, done / steps)
            checkpoint()
            transform = contender.prepare(self.frame.iloc[rows])
            table = encode(transform(self.frame), self.labels)
            model = self._model(table, contender.method, rows, checkpoint)
            trained[contender.name] = replace(model, transform=transform), table
        return trained

    def _model(
        self,
        table: TrainingTable,
        method: CriterionName | Literal["tuned"],
        rows: Array,
        checkpoint: Callable[[], None],
        built: dict[CriterionName, Model] | None = None,
    ) -> Model:
        started = time.perf_counter()
        if method != "tuned":
            return Model(build(table, method, rows), method, time.perf_counter() - started)
        built = built or {}
        trees = {name: model.tree for name, model in built.items()}
        tuned = tune(table, self.folds, rows, built=trees, checkpoint=checkpoint)
        seconds = time.perf_counter() - started + sum(model.seconds for model in built.values())
        return Model(tuned.tree, tuned.criterion, seconds, tuned.penalty)

    def _learning_curve(
        self, training: Array, examiner: "_Examiner", fold: int, checkpoint: Callable[[], None]
    ) -> Iterator[dict[str, Any]]:
        """Results from ever larger random parts of the training rows. Each fold takes the same shares."""
        ratio = 2 if len(self.table) < 10_000 else 4
        shuffled = np.random.default_rng([self.seed, fold]).permutation(training)
        for divisor in (ratio**power for power in range(_CURVE_POINTS, 0, -1)):
            if len(self.table) // divisor >= _CURVE_LEAST_ROWS:
                checkpoint()
                rows = shuffled[: max(round(len(training) / divisor), 1)]
                right = {name: examiner.predict(build(self.table, name, rows)) == examiner.actual for name in CRITERIA}
                yield {"rows": len(rows), "right": {name: int(hits.sum()) for name, hits in right.items()}}


class _Examiner:
    """Held-out rows, decoded once for all the trees that they test."""

    def __init__(self, table: TrainingTable, rows: Array) -> None:
        distinct, _ = table.sample(rows)
        self.readings = table.readings(distinct)
        place = np.empty(len(table.coded.labels), np.int64)
        place[distinct] = np.arange(len(distinct))
        self.actual = table.labels[rows].astype(np.int64)
        self.place = place[table.distinct_row[rows]]

    def predict(self, tree: Tree) -> Array:
        return route(tree.nodes, self.readings).label[self.place]


def compare(
    frame: pd.DataFrame, labels: Any, folds: Folds | None = None, *, progress: Progress = _ignore, **options: Any
) -> Comparison:
    """The paper's Table 10 on this data, and the trees. `options` are those of `Study`."""
    return Study(frame, labels, folds, **options).run(progress)
