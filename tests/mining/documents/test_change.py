import numpy as np
from scipy.stats import fisher_exact

from mining.documents.report.change import Change, change_between
from mining.fleet.rates.table import Outcome


def change(found, is_now, cranes, among=1):
    return change_between(Outcome(found, np.ones(len(found), dtype=bool)), ~is_now, is_now, cranes, among)


def test_with_no_crane_seen_twice_it_is_fishers_test():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(200):
        sizes, among = rng.integers(1, 80, 2), rng.choice([1, 10])
        is_now = np.repeat([False, True], sizes)
        found = rng.random(len(is_now)) < np.repeat(rng.random(2), sizes)
        table = [[(found & rows).sum(), (~found & rows).sum()] for rows in (is_now, ~is_now)]
        rose, fell = (2 * among * fisher_exact(table, side).pvalue <= 0.05 for side in ("greater", "less"))
        expected = Change.ROSE if rose else Change.FELL if fell else Change.UNCLEAR
        assert change(found, is_now, np.arange(len(found)) * rng.integers(2), among) == expected
        seen.add(expected)
    assert len(seen) == 3


def test_cranes_that_repeat_their_result_make_few_false_changes():
    rng, cranes = np.random.default_rng(1), np.repeat(np.arange(1, 61), 12)
    fleets = [(rng.random(61) < 0.3)[cranes] for _ in range(200)]

    def false_changes(named):
        return sum(change(found, cranes > 30, named) != Change.UNCLEAR for found in fleets)

    assert false_changes(cranes) <= 10
    assert false_changes(cranes * 0) > 60


def test_nothing_is_said_of_a_period_in_which_nothing_was_tested():
    assert change(np.array([True, False]), np.array([True, True]), np.array([1, 2])) == Change.UNKNOWN
