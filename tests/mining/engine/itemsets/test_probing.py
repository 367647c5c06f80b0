import gc
import weakref
from itertools import islice, repeat

import numpy as np
import pytest
from scipy import sparse

from mining.engine import collector, fp_growth, itemsets
from mining.engine.itemsets import TooManyResults, probing
from mining.engine.itemsets.entries import LONGEST, Goal
from mining.engine.itemsets.growth import Growth
from mining.engine.itemsets.reading import read_table
from tests.mining.engine.itemsets.oracle import frequent_itemsets, random_table


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(collector, "PATIENCE_SECONDS", 0)


@pytest.mark.parametrize(
    ("columns", "density", "max_len", "weighted"), [(9, 0.5, LONGEST, False), (9, 0.5, 2, True), (90, 0.1, 3, True)]
)
def test_walks_estimate_the_number_of_itemsets_without_bias(columns, density, max_len, weighted):
    cells = random_table(5, 300, columns, density)
    weights = np.arange(300) % 4 if weighted else None
    table, _ = read_table(cells, weights, None)
    estimates = np.array(list(islice(probing.walks(table, np.arange(columns), Goal(12, max_len), lambda: None), 3000)))
    error = estimates.std() / len(estimates) ** 0.5
    assert error < 0.05 * estimates.mean()
    assert estimates.mean() == pytest.approx(len(frequent_itemsets(cells, 12, max_len, weights)), abs=4 * error + 1e-9)


def test_estimates_must_be_many_as_well_as_high():
    assert probing.exceeds(repeat(110), 100)
    assert not probing.exceeds(repeat(100), 100)
    assert not probing.exceeds([10**9, *[0] * 5000], 100)


def test_a_mean_at_the_limit_is_taken_for_more_no_oftener_than_stated(monkeypatch):
    monkeypatch.setattr(probing, "MISTAKE_CHANCE", 0.1)
    random = np.random.default_rng(0)
    mistakes = [probing.exceeds(random.exponential(100, 200), 100) for _ in range(500)]
    assert 0 < np.mean(mistakes) <= 0.1


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("noise_columns", "support"), [(0, 0.001), (0, 0.02), (400, 0.005)])
def test_an_explosion_in_random_rows_is_refused_before_any_counting(
    impatient, monkeypatch, layout, noise_columns, support
):
    monkeypatch.setattr(Growth, "from_table", lambda growth, *_: growth.collector.poll() or [])
    table = np.random.default_rng(0).random((5000, 100 + noise_columns)) < [0.5] * 100 + [0.01] * noise_columns
    with pytest.raises(TooManyResults, match="more than 10,000,000 frequent itemsets"):
        fp_growth(layout(table), support)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("columns", "density"), [(6, 5), (12, 0.5), (100, 0.05)])
def test_what_just_fits_is_not_refused(impatient, seed, columns, density):
    table = random_table(seed, 400, columns, density)
    size = len(frequent_itemsets(table, 8))
    assert len(fp_growth(table, 0.02, max_itemsets=size)) == size


def test_a_table_that_needed_no_probing_is_freed_without_the_garbage_collector(monkeypatch):
    read = []

    def reading(*arguments):
        table, names = read_table(*arguments)
        read.append(weakref.ref(table))
        return table, names

    monkeypatch.setattr(itemsets, "read_table", reading)
    fp_growth(np.eye(20))  # compiling leaves cycles of its own
    gc.disable()
    try:
        fp_growth(np.eye(20))
        assert read[-1]() is None
    finally:
        gc.enable()
