import numpy as np
import pytest
from django.core.paginator import Paginator
from scipy.stats import binomtest

from mining.associations.evidence import Evidence, Rows
from mining.engine.trust.bitsets import pack
from mining.engine.trust.outcomes import Rule
from tests.mining.engine.trust.fleets import habitual, judge_of


def interval_of(table, cranes):
    return Evidence(judge_of(table, cranes).columns, np.arange(len(cranes)), cranes, {}, {}).interval(Rule((0,), 1))


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
def test_the_pages_of_some_rows_hold_each_once_and_the_newest_first(share):
    chosen, ids = np.random.default_rng(0).random(1000) < share, np.arange(1000) * 3
    pages = Paginator(Rows(pack(chosen), ids), 7)
    assert [pk for page in pages for pk in page] == ids[chosen][::-1].tolist()


@pytest.mark.parametrize("holds", [26, 32])
def test_without_repeat_inspections_the_interval_is_wilsons(holds):
    table = np.column_stack([np.ones(32, bool), np.arange(32) < holds])
    wilson = binomtest(holds, 32).proportion_ci(method="wilson")
    assert interval_of(table, np.arange(32)) == pytest.approx((*wilson, holds))


def test_the_interval_covers_the_truth_where_cranes_repeat_their_defects():
    cranes, covered = np.repeat(np.arange(120), 8), 0
    for random in map(np.random.default_rng, range(300)):
        low, high, _ = interval_of(habitual(random, cranes, np.array([0.3, 0.7])), cranes)
        covered += low <= 0.7 <= high
    assert 0.92 <= covered / 300 <= 0.99
