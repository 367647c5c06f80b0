from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import Attribute, build, encode
from qizhongjixie.messages import Refusal


@pytest.mark.parametrize(
    ("column", "attribute", "readings"),
    [
        ([2.5, np.nan, -1], Attribute("x", None, -1, 2.5), [2.5, np.nan, -1]),
        ([2.5, np.inf, -np.inf], Attribute("x", None, 2.5, 2.5), [2.5, np.nan, np.nan]),
        (pd.array([2, None, 1], "Int64"), Attribute("x", None, 1, 2), [2, np.nan, 1]),
        ([Decimal("2.5"), None, Decimal(1)], Attribute("x", None, 1, 2.5), [2.5, np.nan, 1]),
        ([Decimal("2.5"), None, 1], Attribute("x", None, 1, 2.5), [2.5, np.nan, 1]),
        ([None, None, None], Attribute("x"), [np.nan] * 3),
        (["磨损", None, "b"], Attribute("x", ("b", "磨损")), [1, np.nan, 0]),
        ([1, "1", "a"], Attribute("x", ("1", "a")), [0, 0, 1]),
        ([True, False, True], Attribute("x", ("False", "True")), [1, 0, 1]),
        (pd.array([True, None, False], "boolean"), Attribute("x", ("False", "True")), [1, np.nan, 0]),
        (pd.Categorical([3, None, 1], [3, 2, 1]), Attribute("x", ("3", "2", "1")), [0, np.nan, 2]),
    ],
)
def test_a_column_is_read_as_numbers_or_categories(column, attribute, readings):
    table = encode(pd.DataFrame({"x": column}), [0, 1, 0])
    assert table.attributes == (attribute,)
    np.testing.assert_array_equal(table.readings(table.distinct_row)[:, 0], readings)


@pytest.mark.parametrize("n_columns", [3, 20, 90])
def test_equal_rows_are_held_once_and_none_is_changed(n_columns):
    random = np.random.default_rng(0)
    patterns = random.choice([0, 1, 2, np.nan], (300, n_columns))
    frame, labels = pd.DataFrame(patterns[random.integers(300, size=6000)]), random.integers(2, size=6000)
    table = encode(frame, labels)
    assert len(table.coded.labels) == len(frame.assign(label=labels).drop_duplicates())
    np.testing.assert_array_equal(table.readings(table.distinct_row), frame)
    np.testing.assert_array_equal(table.labels, labels)


def test_classes_keep_a_declared_order_and_leave_out_the_unused():
    labels = pd.Categorical(["P2", "pass"], ["pass", "P1", "P2"])
    table = encode(pd.DataFrame({"x": [1, 2]}), labels)
    assert (table.classes, table.labels.tolist()) == (("pass", "P2"), [1, 0])


def test_a_table_without_columns_gives_the_commonest_class():
    frame = pd.DataFrame(index=range(5))
    assert build(encode(frame, list("abbab"))).predict(frame).tolist() == ["b"] * 5


@pytest.mark.parametrize(
    ("frame", "labels", "cause"),
    [
        (pd.DataFrame({"x": []}), [], "no rows"),
        (pd.DataFrame({"x": [1, 2]}), ["a"], "2 rows but 1 labels"),
        (pd.DataFrame({"x": [1, 2]}), ["a", None], "Rows without one: 1"),
        (pd.DataFrame({"x": range(300)}), np.arange(300), "300 different values"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), ["a"], "named “x”"),
        (pd.DataFrame({"when": pd.to_datetime(["2024-01-01"])}), ["a"], "when holds neither"),
        (pd.DataFrame({"when": [date(2024, 1, 1), None]}), ["a", "b"], "when holds neither"),
        (pd.DataFrame({"when": pd.period_range("2024", periods=1, freq="M")}), ["a"], "when holds neither"),
        (pd.DataFrame({"wear": [1.5, 2, "?"]}), list("aba"), "wear holds measurements, but also “\\?”"),
        (pd.DataFrame({"x": [1, 2]}), ("a", np.nan), "Rows without one: 1"),
    ],
)
def test_a_table_that_cannot_be_learnt_is_refused_with_the_cause(frame, labels, cause):
    with pytest.raises(Refusal, match=cause):
        encode(frame, labels)
