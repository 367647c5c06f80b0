import gc
import subprocess
import sys
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import fpgrowth
from scipy import sparse

from mining.engine import collector, fp_growth, itemsets
from mining.engine.itemsets import TooManyResults, growth
from mining.engine.itemsets import tables as table_forms
from mining.engine.itemsets.reading import read_table
from tests.conftest import ROOT
from tests.mining.engine.itemsets.oracle import counted, frequent_itemsets, random_table, seeded, tables

LAYOUTS = st.sampled_from([np.ascontiguousarray, np.asfortranarray, sparse.csr_array])
FORMS = {
    "as chosen": {},
    "histograms": {"SMALL_HISTOGRAM_CELLS": 1 << 20},
    "bit columns": {"HISTOGRAM_ITEMS": 0},
    "conditional trees": {"HISTOGRAM_ITEMS": 0, "DENSE_COLUMN_PATHS": 0, "COLUMN_PATHS": 0, "DEEP_ITEMS": 0},
    "trees while deep": {"HISTOGRAM_ITEMS": 0, "DENSE_COLUMN_PATHS": 0, "COLUMN_PATHS": 0},
}


def assert_as_brute_force(table, layout, min_count, max_len, heaviest):
    weights = np.random.default_rng(0).integers(0, heaviest + 1, len(table)) if heaviest else None
    total = len(table) if weights is None else max(weights.sum(), 1)
    min_count = min(min_count * (heaviest // 2 + 1), total)
    found = fp_growth(layout(table), min_count / total, max_len=max_len, weights=weights)
    assert counted(found) == frequent_itemsets(table, min_count, max_len, weights)


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@seeded
@given(
    tables((1, 200), (1, 10), (0.1, 0.9)),
    LAYOUTS,
    st.integers(1, 12),
    st.none() | st.integers(1, 5),
    st.sampled_from([0, 1, 9, 10**6]),
)
def test_every_form_of_conditional_base_agrees_with_brute_force(form, table, layout, min_count, max_len, heaviest):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in FORMS[form].items():
            patch.setattr(growth, name, value)
        assert_as_brute_force(table, layout, min_count, max_len, heaviest)


@pytest.mark.slow
@seeded
@given(
    tables((150, 400), (60, 200), (0.03, 0.06)),
    LAYOUTS,
    st.integers(2, 5),
    st.integers(1, 4),
    st.sampled_from([0, 1, 9, 10**6]),
)
def test_tables_wider_than_a_word_agree_with_brute_force(table, layout, min_count, max_len, heaviest):
    assert_as_brute_force(table, layout, min_count, max_len, heaviest)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, sparse.csr_array])
@pytest.mark.parametrize(("columns", "density"), [(7, 0.4), (30, 0.1), (100, 0.03)])
@pytest.mark.parametrize("heaviest", [0, 3])
def test_work_cut_into_many_pieces_agrees_with_brute_force(monkeypatch, layout, columns, density, heaviest):
    monkeypatch.setattr(table_forms, "BLOCK_ROWS", 1100)
    monkeypatch.setattr(table_forms, "PARALLEL_ROWS", 1)
    monkeypatch.setattr(growth, "BATCH_ROWS", 200)
    monkeypatch.setattr(collector, "FIRST_SLAB", 1)
    assert_as_brute_force(random_table(1, 2500, columns, density), layout, 12, None, heaviest)


@seeded
@given(tables((1, 120), (1, 9), (0.1, 0.8)), st.integers(1, 9))
def test_the_frame_is_the_one_mlxtend_gives(table, min_count):
    frame = pd.DataFrame(table).add_prefix("item ")
    support = (min(min_count, len(table)) - 0.5) / len(table)
    ours, theirs = fp_growth(frame, support).to_frame(), fpgrowth(frame, support, use_colnames=True)
    assert list(ours.columns) == list(theirs.columns)
    assert dict(zip(ours.itemsets, ours.support, strict=True)) == pytest.approx(
        dict(zip(theirs.itemsets, theirs.support, strict=True))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "support", "expected"),
    [("chess", 0.6, 254_944), ("mushroom", 0.1, 574_431), ("retail", 0.001, 7_589), ("T10I4D100K", 0.001, 27_532)],
)
def test_the_public_sets_give_their_known_numbers_of_itemsets(shared, name, support, expected):
    baskets = [line.split() for line in (shared / f"data/itemsets/{name}.dat").read_text().splitlines()]
    items = np.array([int(item) for basket in baskets for item in basket])
    matrix = sparse.csr_array((np.ones(len(items)), items, np.cumsum([0, *map(len, baskets)])))
    assert len(fp_growth(matrix, support)) == expected


def test_seven_rows_of_twenty_five_reach_a_support_of_28_percent():
    table = np.arange(25)[:, None] < [7, 6]
    assert counted(fp_growth(table, 0.28)) == {(0,): 7}


@pytest.mark.parametrize("layout", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (50, 3)])
def test_no_frequent_itemset_is_an_empty_result(layout, shape):
    frame = fp_growth(layout(np.zeros(shape, bool))).to_frame()
    assert (len(frame), list(frame.columns)) == (0, ["support", "itemsets"])


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_making_a_frame_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    try:
        fp_growth(np.ones((1, 3))).to_frame()
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_counts_are_exact_up_to_the_largest_total_weight():
    found = fp_growth([[1, 1], [1, 0]], 1e-12, weights=[2**31 - 2, 1])
    assert counted(found) == {(0,): 2**31 - 1, (1,): 2**31 - 2, (0, 1): 2**31 - 2}


@pytest.mark.parametrize("items", [28, 64, 5000])
def test_an_explosion_is_refused_in_bounded_memory_with_advice(items):
    fp_growth(np.eye(80), 0.01)
    tracemalloc.start()
    try:
        with pytest.raises(TooManyResults, match=r"more than 10,000,000 frequent itemsets\. Raise the minimum support"):
            fp_growth(np.ones((1, items), bool))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 300e6


def test_a_limit_on_length_tames_an_explosion():
    assert len(fp_growth(np.ones((1, 100), bool), max_len=3)) == 100 + 4950 + 161_700


@pytest.mark.parametrize("columns", [8, 30, 100])
def test_the_limit_admits_exactly_that_many_itemsets(columns):
    table = random_table(2, 400, columns, 3 / columns)
    size = len(fp_growth(table, 0.01))
    assert len(fp_growth(table, 0.01, max_itemsets=size)) == size
    with pytest.raises(TooManyResults):
        fp_growth(table, 0.01, max_itemsets=size - 1)


def test_the_checkpoint_runs_in_the_callers_thread_and_stops_the_work_by_raising(monkeypatch):
    monkeypatch.setattr(collector, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(growth, "PARALLEL_PATHS", 0)
    callers, threads_before = [], threading.active_count()

    def checkpoint():
        callers.append(threading.get_ident())
        if len(callers) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fp_growth(random_table(3, 20_000, 60, 0.2), 0.01, checkpoint=checkpoint)
    assert callers == [threading.get_ident()] * 2
    assert threading.active_count() == threads_before


def test_several_threads_mine_at_once_and_get_the_same_order():
    table = random_table(4, 3000, 100, 0.05)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: fp_growth(table, 0.004).items, range(8)))
    assert results == [fp_growth(table, 0.004).items] * 8


def test_after_warming_up_mining_compiles_nothing_and_has_loaded_no_slow_library():
    script = """
import sys
import numpy as np, pandas as pd
from numba.core import event
from scipy import sparse
from mining.engine.rules import derive_rules, fp_growth, warm_up

warm_up()
random = np.random.default_rng(0)
with event.install_recorder("numba:compiler_lock") as compiled:
    for columns in (1, 10, 40, 100):
        table = random.random((3000, columns)) < 0.1
        for form in (table, pd.DataFrame(table), pd.DataFrame(table * 1), sparse.csr_array(table)):
            for weights in (None, np.arange(3000)):
                rules = derive_rules(fp_growth(form, 0.012, weights=weights, max_len=3), 0.1, 1)
                rules[::2].to_frame(statistics=True)
print(len(compiled.buffer), sorted({"django", "mlxtend", "scipy.stats", "sklearn"} & set(sys.modules)))
"""
    output = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert output.stdout == "0 []\n"


def test_a_mined_table_is_freed_without_the_garbage_collector(monkeypatch):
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
