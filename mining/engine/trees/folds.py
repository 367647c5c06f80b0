"""Ways to hold rows out honestly. The same one splits the outer folds and, within each, the tuning folds."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from mining.engine.trees.kernels.layout import Array


class Folds(Protocol):
    def assign(self, labels: Array, rows: Array, n_folds: int) -> Array:
        """A fold number below `n_folds` for each of `rows`. `labels` numbers the classes of all rows."""


class GroupedFolds:
    """Keeps each group (a crane) in one fold, and spreads the classes evenly as far as that allows.

    A row without a group is a group of its own. To use folds of your own, pass their numbers as the groups.
    """

    def __init__(self, groups: Any = None, seed: int = 0) -> None:
        self.seed = seed
        self.groups = None
        if groups is not None:
            self.groups = pd.factorize(pd.Series(groups))[0]
            alone = self.groups < 0
            self.groups[alone] = self.groups.max(initial=-1) + 1 + np.arange(alone.sum())

    def assign(self, labels: Array, rows: Array, n_folds: int) -> Array:
        _check_length(self.groups, labels)
        groups, labels = (rows if self.groups is None else self.groups[rows]), labels[rows]
        sizes = np.bincount(groups)
        # Deal the groups out like cards, ordered by the rarest class that they hold and then by size.
        rarity = np.bincount(labels).argsort(kind="stable").argsort()
        strata = np.full(len(sizes), len(rarity))
        np.minimum.at(strata, groups, rarity[labels])
        shuffled = np.random.default_rng(self.seed).permutation(sizes.nonzero()[0])
        dealt = shuffled[(strata[shuffled] * (len(rows) + 1) - sizes[shuffled]).argsort(kind="stable")]
        fold_of = np.empty(len(sizes), np.int64)
        fold_of[dealt] = np.arange(len(dealt)) % n_folds
        return fold_of[groups]


class BlockedFolds:
    """Contiguous blocks of time, or of file order. Rows of one moment stay together.

    Where the rows are simply sorted by label, each label is cut into blocks of its own; otherwise a held-out block
    would be a class that the tree had never seen.
    """

    def __init__(self, times: Any = None) -> None:
        self.moments = None
        if times is not None:
            # A row without a time is taken to follow the row before it.
            self.moments = pd.factorize(pd.Series(times).ffill().bfill(), sort=True, use_na_sentinel=False)[0]

    def sorted_by_label(self, labels: Array) -> bool:
        """Whether each label lies in one stretch, but for a few rows that were labelled wrongly or put right later."""
        _check_length(self.moments, labels)
        ordered = labels if self.moments is None else labels[self.moments.argsort(kind="stable")]
        counts = np.bincount(labels)
        medians = ordered.argsort(kind="stable")[counts.cumsum() - counts // 2 - 1]
        sequence = medians.argsort()
        in_place = np.bincount(ordered[ordered == np.repeat(sequence, counts[sequence])], minlength=len(counts))
        return bool(in_place.sum() >= 0.9 * len(labels) and (in_place >= 2 / 3 * counts).all())

    def assign(self, labels: Array, rows: Array, n_folds: int) -> Array:
        parts = labels[rows] if self.sorted_by_label(labels) else np.zeros(len(rows), np.int64)
        moments = rows if self.moments is None else self.moments[rows]
        folds = np.empty(len(rows), np.int64)
        for part in np.bincount(parts).nonzero()[0]:
            members = parts == part
            rank = (np.bincount(moments[members]) > 0).cumsum() - 1
            folds[members] = rank[moments[members]] * n_folds // (rank[-1] + 1)
        return folds


def _check_length(given: Array | None, labels: Array) -> None:
    if given is not None and len(given) != len(labels):
        raise ValueError(f"the folds were made for {len(given)} rows, not {len(labels)}")
