import sys
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from mining.engine import fp_growth
from mining.engine.itemsets import InvalidTable, tables
from mining.engine.itemsets.reading import read_table
from tests.mining.engine.itemsets.oracle import counted, frequent_itemsets, random_table, seeded

TABLE = random_table(5, 40, 6, 0.4)


def with_long_indices(table):
    matrix = sparse.csr_array(table)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def with_stored_zeros(table):
    matrix = sparse.csr_array(np.ones(table.shape))
    matrix.data[:] = table.ravel()
    return matrix


FORMS = {
    "lists": lambda table: table.tolist(),
    "floats": lambda table: table * 1.0,
    "objects": lambda table: table.astype(object),
    "strided view": lambda table: np.repeat(np.repeat(table, 2, 0), 2, 1)[::2, ::2],
    "reversed rows": lambda table: table[::-1],
    "bytes viewed as booleans": lambda table: (table * np.uint8(6)).view(bool),
    "integer frame": lambda table: pd.DataFrame(table * 1),
    "nullable frame": lambda table: pd.DataFrame(table).astype("boolean"),
    "mixed frame": lambda table: pd.DataFrame(table).astype({0: float, 1: "Int8", 2: object, 3: "category"}),
    "sparse frame": lambda table: pd.DataFrame(table).astype(pd.SparseDtype(bool, False)),
    "sparse integer frame": lambda table: pd.DataFrame(table * 1).astype(pd.SparseDtype(int, 0)),
    "sparse frame filled with true": lambda table: pd.DataFrame(table).astype(pd.SparseDtype(bool, True)),
    "csr matrix": sparse.csr_matrix,
    "csc": sparse.csc_array,
    "coo": sparse.coo_array,
    "lil": sparse.lil_array,
    "long indices": with_long_indices,
    "stored zeros": with_stored_zeros,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_itemsets(form):
    assert counted(fp_growth(FORMS[form](TABLE), 0.1)) == frequent_itemsets(TABLE, 4)


@seeded
@given(st.lists(st.lists(st.integers(0, 4), max_size=4), min_size=1, max_size=5))
def test_an_item_listed_twice_or_out_of_order_counts_once_and_the_matrix_is_left_alone(baskets):
    listed = [item for basket in baskets for item in basket]
    starts = np.cumsum([0, *map(len, baskets)])
    matrix = sparse.csr_array((np.ones(len(listed), bool), listed, starts), shape=(len(baskets), 5))
    assert counted(fp_growth(matrix, 0.01)) == frequent_itemsets(matrix.toarray(), 1)
    assert matrix.indices.tolist() == listed


@pytest.mark.parametrize("value", [2, -1, 0.5, np.nan, None, pd.NA, "1", "√"])
def test_a_cell_that_is_not_boolean_is_named(value):
    frame = pd.DataFrame({"cab": [True, False], "track": [1, value]})
    with pytest.raises(InvalidTable, match=r"Column “track” holds .* in row 2\."):
        fp_growth(frame)


@pytest.mark.parametrize(
    "table",
    [
        np.array([[0, 0], [0, 0], [1, 2]]),
        sparse.csr_array([[0, 0], [0, 0], [1, np.nan]]),
        np.ma.array(np.ones((3, 2), bool), mask=[[0, 0], [0, 0], [0, 1]]),
        pd.DataFrame([[0, 0], [0, 0], [1, np.nan]]).astype(pd.SparseDtype(float)),
        pd.DataFrame([[0, 0], [0, 0], [1, np.nan]]).astype(pd.SparseDtype(float, 0)),
        pd.DataFrame([[False, False], [False, False], [True, None]], dtype="boolean"),
    ],
)
def test_a_bad_cell_is_found_in_every_form_of_table(table):
    with pytest.raises(InvalidTable, match=r"Column “1” holds .* in row 3\."):
        fp_growth(table)


@pytest.mark.parametrize("table", [None, "table.csv", [1, 0], [[1, 0], [1]], np.ones((2, 2, 2)), pd.Series([True])])
def test_what_is_not_a_table_is_refused(table):
    with pytest.raises(InvalidTable, match="rows of equal length"):
        fp_growth(table)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize(
    ("part", "position", "value"), [("indices", 0, 3), ("indices", 1, -1), ("indptr", 1, 9), ("indptr", 3, 9)]
)
def test_a_damaged_sparse_matrix_is_refused(form, part, position, value):
    matrix = form(np.eye(3))
    getattr(matrix, part)[position] = value
    with pytest.raises(InvalidTable, match="damaged"):
        fp_growth(matrix)


@pytest.mark.parametrize("row", [0, 3, 4, 11])
def test_damage_and_repeats_are_found_in_any_block_of_rows(monkeypatch, row):
    monkeypatch.setattr(tables, "BLOCK_ROWS", 4)
    monkeypatch.setattr(tables, "PARALLEL_ROWS", 1)
    matrix = sparse.csr_array(np.ones((12, 2), bool))
    matrix.indices[2 * row + 1] = 0
    assert counted(fp_growth(matrix)) == {(0,): 12, (1,): 11, (0, 1): 11}
    matrix.indptr[row + 1] = -1
    with pytest.raises(InvalidTable, match="damaged"):
        fp_growth(matrix)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, 0.5], [1, np.nan], ["1", "2"], [[1], [1]], 2])
def test_weights_must_be_a_whole_number_for_each_row(weights):
    with pytest.raises(InvalidTable, match="The weights must be"):
        fp_growth(np.eye(2), weights=weights)


@pytest.mark.parametrize("weights", [[2**31 - 1, 1], [2**62, 2**62], [1, np.inf]])
def test_weights_past_the_limit_are_refused(weights):
    with pytest.raises(InvalidTable, match="at most 2,147,483,647 rows"):
        fp_growth(np.eye(2), weights=weights)


def test_the_callers_weights_are_left_alone():
    weights = np.array([3, 2, 1], np.int32)
    assert counted(fp_growth([[1, 0], [1, 1], [1, 0]], weights=weights)) == {(0,): 6, (1,): 2, (0, 1): 2}
    assert weights.tolist() == [3, 2, 1]


def test_names_of_any_kind_come_back_as_given():
    names = ["轨道", ("cab", 1), 7]
    assert frozenset(names) in set(fp_growth(np.ones((1, 3)), item_names=names).to_frame().itemsets)


def test_names_must_be_one_for_each_column_and_distinct():
    with pytest.raises(InvalidTable, match="1 item names for 2 columns"):
        fp_growth(np.eye(2), item_names=["cab"])
    with pytest.raises(InvalidTable, match="More than one column is named “cab”"):
        fp_growth(pd.DataFrame(np.eye(3), columns=["track", "cab", "cab"]))


@pytest.mark.parametrize("library", ["pandas", "scipy.sparse"])
def test_an_array_is_read_while_another_thread_is_half_way_through_importing_a_library(monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, ModuleType(library))
    assert read_table(TABLE, None, None)[0].row_count == 40
