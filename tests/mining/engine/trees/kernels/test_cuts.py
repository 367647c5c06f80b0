"""Columns long enough for blocks of cuts to be ruled out, against scoring every cut."""

import numpy as np
import pytest
from numba import njit
from scipy.special import xlogy

from mining.engine.trees.kernels.blocks import new_blocks
from mining.engine.trees.kernels.cuts import split_by_cut
from mining.engine.trees.kernels.layout import CODE_SHIFT, TOLERANCE, Coded
from mining.engine.trees.kernels.splits import NO_GAIN, Column, Criterion, Tallies


@njit
def compiled(column, n_classes, total, tallies, blocks, criterion):
    return split_by_cut(column, n_classes, total, tallies, blocks, criterion)


def entropy(counts):
    return -xlogy(counts, counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / np.log(2)


def first_order(counts):
    return counts.sum(axis=-1) - (counts**2).sum(axis=-1) / counts.sum(axis=-1)


def random_column(random):
    """Sorted codes, and classes that may be rare and may be commoner in one stretch, short or long."""
    n_rows, n_classes = int(random.choice([90, 400, 3000, 20_000])), int(random.choice([2, 3, 7, 30]))
    codes = np.sort(random.integers(1, random.choice([40, 500, 10**6]), n_rows))
    labels = random.choice(n_classes, n_rows, p=random.dirichlet(np.full(n_classes, random.choice([0.3, 5]))))
    start = random.choice([0, random.integers(n_rows)])
    stretch = labels[start : start + random.choice([12, 60, n_rows // 3])]
    stretch[random.random(len(stretch)) < random.choice([0.05, 0.3, 1])] = random.integers(n_classes)
    weights = random.choice([0.3, 1.0, 7.0], n_rows) if random.random() < 0.3 else np.ones(n_rows)
    return codes, np.unique(labels, return_inverse=True)[1].astype(np.uint8), weights


def every_cut(codes, labels, weights, impurity):
    """For each allowed cut: the code below it, its gain, and its information."""
    left = (np.eye(labels.max() + 1)[labels] * weights[:, None]).cumsum(axis=0)
    known, sizes = left[-1], left.sum(axis=1)
    least = max(min(0.1 * sizes[-1] / len(known), 25), 2) - TOLERANCE
    cuts = np.flatnonzero((codes[:-1] != codes[1:]) & (np.minimum(sizes, sizes[-1] - sizes)[:-1] >= least))
    return codes[cuts], *(each(known) - each(left[cuts]) - each(known - left[cuts]) for each in (impurity, entropy))


@pytest.mark.slow
@pytest.mark.parametrize("kendall", [False, True])
def test_ruling_out_blocks_loses_no_best_cut(kendall):
    random, outcomes = np.random.default_rng(11), []
    for _ in range(400):
        codes, labels, weights = random_column(random)
        counts, margin = np.bincount(labels, weights), TOLERANCE * weights.sum()
        split = compiled(
            Column(codes << CODE_SHIFT | np.arange(len(codes)), labels, weights),
            len(counts),
            weights.sum(),
            Tallies(counts, *np.empty((3, len(counts)))),
            new_blocks(Coded(None, labels, len(counts), None, None, None, None)),
            Criterion(kendall, 2.0, np.empty(0)),
        )
        below, gains, bits = every_cut(codes, labels, weights, first_order if kendall else entropy)
        is_best, net = gains >= gains.max() - margin, bits - np.log2(len(below))
        outcomes.append(split.gain != NO_GAIN)
        if split.gain == NO_GAIN:
            assert (net[is_best] <= margin).any()
        else:
            (chosen,) = np.flatnonzero(below == split.below)
            assert is_best[chosen]
            assert split.gain == pytest.approx(gains[chosen] * net[chosen] / bits[chosen], abs=1e-6)
    assert min(outcomes.count(True), outcomes.count(False)) > 50
