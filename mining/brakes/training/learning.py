"""From training cases to a tree in real units and its rulebook, with the engine's comparison."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from mining.brakes.diagnosis.rulebook import Condition, Rule, Rulebook
from mining.engine.discretise import kmeans_intervals
from mining.engine.series import bucket_starts
from mining.engine.trees import Attribute, BlockedFolds, Contender, Tree, compare
from mining.engine.trees.comparison import Progress

MOST_CASES = 50_000
RARE = 500  # a label keeps this many cases, however the others are thinned
WILD = 10  # a value this many spans beyond the bulk of every label is a dead sensor's


class Learned(NamedTuple):
    tree: Tree
    rulebook: Rulebook
    report: dict[str, Any]


@dataclass(frozen=True)
class KMeansCodes:
    """Replaces each value by the number of its interval."""

    cuts: dict[str, np.ndarray]

    @classmethod
    def fit(cls, frame: pd.DataFrame, k: int) -> Self:
        return cls({str(name): kmeans_intervals(values.to_numpy(), k).cuts for name, values in frame.items()})

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        codes = {name: np.searchsorted(cuts, frame[name]).astype(float) for name, cuts in self.cuts.items()}
        return pd.DataFrame(codes, index=frame.index).mask(frame.isna())


def learn(
    frame: pd.DataFrame,
    labels: np.ndarray,
    times: np.ndarray | None,
    normal_labels: list[str],
    *,
    method: str = "tuned",
    k: int = 4,
    progress: Progress = lambda fraction: None,
) -> Learned:
    """The cases are in order of time or of their files, and are held out in contiguous blocks."""
    ranges, offered = _ranges(frame, labels), len(frame)
    kept = _thinned(labels)
    frame, labels = frame.iloc[kept].reset_index(drop=True), labels[kept]
    folds = BlockedFolds(None if times is None else times[kept])
    kmeans = Contender("kmeans", lambda rows: KMeansCodes.fit(rows, k), "kc45")
    # More blocks hide less of a short history from each tree; a long one needs no more than five.
    blocks = 10 if 100 <= len(labels) <= 10_000 else 5
    comparison = compare(frame, labels, folds, n_folds=blocks, contenders=[kmeans], progress=progress)
    tree, codes = comparison.models[method].tree, comparison.models[method].transform
    if codes:
        tree = _in_real_units(tree, codes, comparison.models["c45"].tree.attributes)
    rules = tuple(
        Rule(
            tuple(Condition(each.attribute, each.above, each.at_most) for each in rule.conditions),
            rule.label,
            rule.count,
            rule.correct,
        )
        for rule in tree.rules()
    )
    report = comparison.report | {
        "offered": offered,
        "within_labels": bool(folds.sorted_by_label(pd.factorize(labels)[0])),
    }
    return Learned(tree, Rulebook(rules, tuple(normal_labels), ranges, tree.n_nodes), report)


def _thinned(labels: np.ndarray) -> np.ndarray:
    """The positions of a sample spread evenly through time, as neighbouring readings are nearly the same."""
    codes, share = pd.factorize(labels)[0], MOST_CASES / len(labels)
    kept = []
    for code in range(codes.max() + 1):
        own = np.flatnonzero(codes == code)
        kept.append(own[bucket_starts(len(own), max(round(len(own) * share), RARE))])
    return np.sort(np.concatenate(kept))


def _ranges(frame: pd.DataFrame, labels: np.ndarray) -> dict[str, tuple[float, float]]:
    """Each feature's range, widened on both sides by half of itself, or by a tenth of its level if that is more."""
    ranges, kept = {}, _thinned(labels)
    by_label = frame.iloc[kept].groupby(labels[kept])
    lows, highs = by_label.quantile(0.05, "higher").min(), by_label.quantile(0.95, "lower").max()
    for feature in frame.columns:
        values = frame[feature]
        reach = (highs[feature] - lows[feature]) * WILD
        tame = values[values.between(lows[feature] - reach, highs[feature] + reach)] if reach > 0 else values
        low, high = float(tame.min()), float(tame.max())
        margin = max((high - low) / 2, abs(low + high) / 20) or 1
        highest = max(high, 100) if feature == "contact_area" else np.inf
        ranges[feature] = (low - margin, min(high + margin, highest))
    return ranges


def _in_real_units(tree: Tree, codes: Any, attributes: tuple[Attribute, ...]) -> Tree:
    """A tree of `KMeansCodes`, as one that reads the values themselves."""
    thresholds = tree.nodes.threshold.copy()
    for node in np.flatnonzero(~np.isnan(thresholds)):
        thresholds[node] = codes.cuts[attributes[tree.nodes.attribute[node]].name][int(thresholds[node])]
    return replace(tree, attributes=attributes, nodes=tree.nodes._replace(threshold=thresholds))
