import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining.engine import derive_rules, fp_growth
from mining.engine.thresholds import InvalidSetting, minimum_count
from tests.conftest import ROOT
from tests.mining.engine.itemsets.oracle import seeded


def test_every_whole_percentage_of_a_small_table_is_exact():
    for percent, total in np.ndindex(101, 201):
        assert minimum_count(percent / 100, total) == math.ceil(Fraction(percent, 100) * total)


@seeded
@given(st.integers(1, 10**6), st.integers(1, 2**31 - 1))
def test_six_decimals_are_exact_for_a_table_of_any_size(millionths, total):
    assert minimum_count(millionths / 10**6, total) == math.ceil(Fraction(millionths, 10**6) * total)


def test_a_share_worked_out_from_a_count_gives_that_count_back():
    assert all(minimum_count(count / total, total) == count for total in range(1, 100) for count in range(total + 1))


@pytest.mark.parametrize("support", [0.28, np.float32(0.28), Decimal("0.28"), Fraction(7, 25)])
def test_any_kind_of_number_means_what_was_written(support):
    assert fp_growth(np.ones((25, 1)), support).min_count == 7


@pytest.mark.parametrize("support", [0, -0.1, 10, 1.01, math.nan, math.inf, "0.1", None, True])
def test_a_support_that_is_no_share_gets_a_message(support):
    with pytest.raises(InvalidSetting, match=r"For 10%, write 0\.1\."):
        fp_growth([[1]], support)


@pytest.mark.parametrize("confidence", [-0.1, 60, math.nan, "high"])
def test_a_confidence_that_is_no_share_gets_a_message(confidence):
    with pytest.raises(InvalidSetting, match=r"For 60%, write 0\.6\."):
        derive_rules(fp_growth([[1]]), confidence)


@pytest.mark.parametrize("name", ["max_len", "max_consequents", "max_rules"])
@pytest.mark.parametrize("limit", [0, -1, 1.5, "2", True])
def test_a_limit_must_be_a_positive_whole_number(name, limit):
    with pytest.raises(InvalidSetting, match=f"{name} must be a whole number"):
        derive_rules(fp_growth([[1]]), **{name: limit})


def test_a_huge_limit_is_no_limit():
    assert len(derive_rules(fp_growth([[1, 1]], max_len=10**30, max_itemsets=10**30), max_consequents=10**30)) == 2


def test_a_significance_level_of_five_meant_as_percent_gets_a_message():
    with pytest.raises(InvalidSetting, match="between 0 and 1, not 5"):
        derive_rules(fp_growth([[1]]), significance=5)


def test_forms_can_check_thresholds_without_loading_numpy():
    script = "import sys, mining.engine.thresholds; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0
