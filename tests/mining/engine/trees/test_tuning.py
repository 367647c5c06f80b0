import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import BlockedFolds, GroupedFolds, build, encode, tune
from tests.mining.engine.trees.datasets import BRAKE_RANGES, TABLE_8, brake_readings


@pytest.mark.parametrize("balanced", [True, False])
@pytest.mark.parametrize("n_rows", [700, 3000, 25_000])
@pytest.mark.parametrize("seed", range(5))
def test_the_seven_rules_are_recovered_from_readings_with_wrong_labels(seed, n_rows, balanced):
    tree = tune(encode(*brake_readings(n_rows, seed, balanced=balanced, idle_channels=2)), BlockedFolds()).tree
    assert (tree.n_nodes, tree.n_leaves) == (11, 7)
    for rule in tree.rules():
        assert {condition.attribute for condition in rule.conditions} == set(TABLE_8[rule.label])
        for condition in rule.conditions:
            near = pytest.approx(
                TABLE_8[rule.label][condition.attribute], abs=np.ptp(BRAKE_RANGES[condition.attribute]) / 20
            )
            assert (condition.above, condition.at_most) == near
    fresh, faults = brake_readings(5000, 100 + seed, wrong=0)
    assert (tree.predict(fresh) == faults).mean() > 0.9585


def test_noise_gives_a_far_smaller_tree_than_c45s():
    random = np.random.default_rng(0)
    table = encode(pd.DataFrame(random.choice(list("abc"), (600, 8))), random.integers(2, size=600))
    assert tune(table).tree.n_leaves < build(table).n_leaves / 5


def test_k_c45_is_preferred_on_a_tie():
    assert tune(encode(pd.DataFrame({"x": [0, 1] * 30}), [0, 1] * 30)).criterion == "kc45"


def test_a_fault_seen_on_one_crane_alone_keeps_its_rule():
    frame, labels = pd.DataFrame({"x": [0] * 188 + [1] * 12}), ["normal"] * 188 + ["fault"] * 12
    tuned = tune(encode(frame, labels), GroupedFolds([*range(188), *[-1] * 12]))
    assert tuned.tree.predict(frame).tolist() == labels


def test_what_only_recognises_the_crane_is_pruned_when_cranes_are_kept_whole():
    cranes = np.repeat(np.arange(40), 6)
    table = encode(pd.DataFrame({"paint": cranes.astype(str)}), cranes % 2)
    assert (tune(table).tree.n_leaves, tune(table, GroupedFolds(cranes)).tree.n_leaves) == (40, 1)


@pytest.mark.parametrize(
    ("below", "above", "threshold"),
    [(1.07, 1.08, 1.07), (0.6, 1.0, 0.8), (1, 2, 1), (1.065375, 1.071234, 1.068), (-1e308, 1e308, -1e308)],
)
def test_a_threshold_is_a_short_number_between_the_readings(below, above, threshold):
    tuned = tune(encode(pd.DataFrame({"x": [below, above] * 20}), [0, 1] * 20))
    assert tuned.tree.nodes.threshold[0] == threshold
