"""Choosing the criterion and the strength of pruning by inner validation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mining.engine.trees.building import CriterionName, build
from mining.engine.trees.folds import Folds, GroupedFolds
from mining.engine.trees.kernels.layout import LEAF, Array
from mining.engine.trees.kernels.walking import Nodes, classes_named, prune_by_cost, route
from mining.engine.trees.table import TrainingTable
from mining.engine.trees.tree import Tree, tidied

PREFERENCE: tuple[CriterionName, ...] = ("kc45", "c45")
# Training errors that a leaf must save to be kept. One that saves more than the last is never pruned.
PENALTIES = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64], np.float64)
_PARTS = 10  # dealt in turn to the folds, so that each fold of a time series spans its whole length
_MANY_ROWS, _MOST_ROWS = 5_000, 200_000
_FIRM_ROWS, _FIRM_SHARE = 10, 0.9


@dataclass(frozen=True)
class Tuned:
    tree: Tree
    criterion: CriterionName
    penalty: float


def tune(
    table: TrainingTable,
    folds: Folds | None = None,
    rows: Array | None = None,
    *,
    built: Mapping[CriterionName, Tree] | None = None,
    checkpoint: Callable[[], None] = lambda: None,
) -> Tuned:
    """The smallest tree that validates as well as the best; K_C4.5's on a tie.

    `built` saves growing again the default trees of these same rows. `checkpoint` is called between trees.
    """
    rows = np.arange(len(table)) if rows is None else rows
    trees = [built[criterion] if built else build(table, criterion, rows) for criterion in PREFERENCE]
    ladders = [prune_by_cost(tree.nodes, PENALTIES) for tree in trees]
    right, weights = _validate(table, folds or GroupedFolds(), rows, checkpoint)
    admitted = _keep_firm_classes(trees, [attributes for attributes, _ in ladders])
    n_leaves = np.concatenate([leaves for _, leaves in ladders])
    good = _as_good_as_best(right, weights, admitted)
    which, rung = divmod(int(np.where(good, n_leaves, np.inf).argmin()), len(PENALTIES))
    nodes = tidied(trees[which].nodes._replace(attribute=ladders[which][0][rung]))
    nodes = nodes._replace(threshold=_rounded_thresholds(nodes, table, rows))
    return Tuned(Tree(table.attributes, table.classes, nodes), PREFERENCE[which], float(PENALTIES[rung]))


def _rounded_thresholds(nodes: Nodes, table: TrainingTable, rows: Array) -> Array:
    """Each threshold moved to a short number midway to the next training value. No training row changes sides."""
    thresholds, coded = nodes.threshold.copy(), table.coded
    attributes = set(nodes.attribute[~np.isnan(thresholds)].tolist())
    distinct = table.sample(rows)[0] if attributes else rows
    for attribute in attributes:
        codes = np.bincount(coded.codes[distinct, attribute])[1:].nonzero()[0] + 1
        values, tests = coded.values[coded.starts[attribute] + codes], nodes.attribute == attribute
        below = thresholds[tests]
        above = values[values.searchsorted(below, "right")]
        thresholds[tests] = [_short_number(*gap) for gap in zip(below.tolist(), above.tolist(), strict=True)]
    return thresholds


def _short_number(below: float, above: float) -> float:
    """From `below` up to but not `above`; 1.07 between 1.07 and 1.08, and 0.8 between 0.6 and 1.0."""
    if max(abs(below), abs(above)) > 1e300:  # rounding could overflow
        return below
    gap = above - below
    decimals = -math.floor(math.log10(gap * 1.001))
    number = round(below + 0.499 * gap, decimals)
    return number + 0.0 if below <= number < above else below  # the sum turns -0.0 into 0.0


def _validate(table: TrainingTable, folds: Folds, rows: Array, checkpoint: Callable[[], None]) -> tuple[Array, Array]:
    """Whether each candidate is right on each distinct held-out row, and those rows' weights."""
    if len(rows) > _MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
    n_folds = 5 if len(rows) < _MANY_ROWS else 2
    fold_of = folds.assign(table.labels, rows, _PARTS) % n_folds
    right, weights = [np.empty((len(PREFERENCE) * len(PENALTIES), 0), bool)], [np.empty(0)]
    for fold in range(n_folds):
        held_out = fold_of == fold
        if held_out.all() or not held_out.any():
            continue
        distinct, times = table.sample(rows[held_out])
        readings, labels = table.readings(distinct), table.coded.labels[distinct]
        outcomes = []
        for criterion in PREFERENCE:
            checkpoint()
            outcomes += _right_by_penalty(build(table, criterion, rows[~held_out]), readings, labels)
        right.append(np.array(outcomes))
        weights.append(times)
    return np.concatenate(right, axis=1), np.concatenate(weights)


def _right_by_penalty(tree: Tree, readings: Array, labels: Array) -> list[Array]:
    attributes, n_leaves = prune_by_cost(tree.nodes, PENALTIES)
    by_size: dict[int, Array] = {}  # the subtrees are nested, so one size is one tree
    for attribute, size in zip(attributes, n_leaves.tolist(), strict=True):
        if size not in by_size:
            by_size[size] = route(tree.nodes._replace(attribute=attribute), readings).label == labels
    return [by_size[size] for size in n_leaves.tolist()]


def _keep_firm_classes(trees: list[Tree], ladders: list[Array]) -> Array:
    """Which candidates still name the classes that have a large, nearly pure leaf.

    A fault that occurred in one spell, or on one crane, is never both learnt and held out. Validation sees no use in
    its leaf, and would prune it away.
    """
    firm = np.zeros(len(trees[0].classes), bool)
    named = []
    for tree, ladder in zip(trees, ladders, strict=True):
        counts = tree.nodes.counts
        label, most = counts.argmax(axis=1), counts.max(axis=1)
        firm[label[(tree.nodes.attribute == LEAF) & (most >= _FIRM_ROWS) & (most >= _FIRM_SHARE * tree.sizes)]] = True
        named.append(classes_named(tree.nodes, ladder))
    kept = np.concatenate(named)[:, firm].sum(axis=1)
    return kept == kept.max()


def _as_good_as_best(right: Array, weights: Array, admitted: Array) -> Array:
    """A mask of the admitted candidates that score as well as the best, within the noise.

    The margin is one standard error of the paired difference, or three quarters of one of the best's own score if that
    is larger. Nearly equal trees disagree on only a few rows, so the first alone would take luck for merit.
    """
    if not len(weights):  # nothing could be held out: stay with C4.5's own pruning
        return np.tile(PENALTIES == 0, len(PREFERENCE))
    scores = np.array([weights[outcome].sum() for outcome in right])
    best = np.where(admitted, scores, -1).argmax()
    disagreements = np.array([weights[outcome != right[best]].sum() for outcome in right])
    own_error = math.sqrt(scores[best] * (1 - scores[best] / weights.sum()))
    return admitted & (scores[best] - scores <= np.maximum(np.sqrt(disagreements), 0.75 * own_error))
