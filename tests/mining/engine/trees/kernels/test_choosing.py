"""The worked example in section 5.3 of the hoist paper. The kernels' parts run here as plain Python."""

import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import build, encode
from mining.engine.trees.kernels.choosing import Plan, choose, new_workspace, score
from mining.engine.trees.kernels.concordance import concordance
from mining.engine.trees.kernels.histograms import COUNTED
from mining.engine.trees.kernels.layout import Cases
from mining.engine.trees.kernels.splits import Criterion

TABLE_3 = {"A": "3122133123", "B": "2131223223", "C": "2122122212", "D": "1312231112"}
CASES = Cases(np.arange(10)[None], np.ones(10), 0, 10)


@pytest.fixture
def table():
    return encode(pd.DataFrame({name: list(values) for name, values in TABLE_3.items()}), list("1100101000"))


def at_the_root(table, kendall):
    plan = Plan(np.full(4, COUNTED), np.ones(4, bool))
    work = new_workspace(table.coded, plan)
    choose(table.coded, CASES, np.array([6.0, 4.0]), 0, plan, Criterion(kendall, 2.0, np.empty(0)), work)
    return work


def scores(work, agreement):
    return score(work.offers.gain, work.offers.before, work.offers.spread, agreement).round(3).tolist()


def test_k_c45_gives_the_papers_coefficient_and_scores(table):
    work = at_the_root(table, kendall=True)
    agreement = concordance(table.coded, CASES, np.arange(4), np.zeros(4), 0, work.histograms, work.ranking)
    assert round(agreement, 5) == 0.35902
    assert scores(work, agreement) == [0.546, 0.5, 0.785, 0.5]


def test_c45_gives_the_plain_gain_ratios(table):
    assert scores(at_the_root(table, kendall=False), 1.0) == [0.188, 0.007, 0.104, 0.007]


@pytest.mark.parametrize(("criterion", "root"), [("kc45", "C"), ("c45", "A")])
def test_the_criteria_choose_different_roots(table, criterion, root):
    assert build(table, criterion, confidence=None).drawing()[0].attribute == root
