import json

import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import Condition, Tree, build, encode
from qizhongjixie.messages import Refusal
from tests.mining.engine.trees.test_building import random_table


@pytest.fixture(scope="module")
def tree():
    """A worn rope is P2, and no rope was ever kinked. Otherwise a gap of 1 is P1, 2 a pass and 3 P2."""
    rope = pd.Categorical(["worn"] * 30 + ["sound"] * 36, ["sound", "worn", "kinked"])
    frame = pd.DataFrame({"rope": rope, "gap": [1, 2, 3] * 22, "colour": "red"})
    return build(encode(frame, ["P2"] * 30 + ["P1", "pass", "P2"] * 12))


def test_rules_merge_intervals_and_leave_out_empty_leaves():
    frame = pd.DataFrame({"x": np.repeat([1, 2, 3], 10)})
    rules = build(encode(frame, ["a"] * 10 + ["b"] * 9 + ["a"] + ["c"] * 10)).rules()
    assert list(map(str, rules)) == ["x <= 1 -> a (10/10)", "1 < x <= 2 -> b (9/10)", "x > 2 -> c (10/10)"]
    assert (rules[1].class_counts, rules[1].confidence) == ((1, 9, 0), 0.9)
    assert rules[1].conditions == (Condition("x", above=1, at_most=2),)


def test_an_empty_leaf_predicts_as_its_parent_and_is_no_evidence(tree):
    found = tree.classify(pd.DataFrame({"rope": ["kinked", "worn"], "gap": 1}))
    rule = tree.rule(found.leaf[0])
    assert (found.labels[0], found.empty_leaf.tolist()) == ("P2", [True, False])
    assert (rule.label, rule.empty, rule.count, rule.confidence) == ("P2", True, 0, None)
    assert rule not in tree.rules()
    assert rule in tree.rules(with_empty=True)
    assert (tree.n_leaves, tree.n_rules) == (5, 4)


def test_successive_cuts_are_drawn_as_one_node(tree):
    drawing = tree.drawing()
    assert [(node.depth, str(node.condition), node.attribute) for node in drawing] == [
        (0, "None", "rope"),
        (1, "rope = sound", "gap"),
        (2, "gap <= 1", None),
        (2, "1 < gap <= 2", None),
        (2, "gap > 2", None),
        (1, "rope = worn", None),
        (1, "rope = kinked", None),
    ]
    assert [node.parent for node in drawing] == [None, 0, 1, 1, 1, 0, 0]
    assert tree.n_nodes == 7
    json.dumps([node.to_json() for node in drawing], allow_nan=False)


def test_a_gap_or_an_unseen_category_is_flagged_only_where_the_path_needs_it(tree):
    frame = pd.DataFrame({"rope": ["worn", "sound", "frayed", None], "gap": [np.nan, np.inf, 2, 2]})
    found = tree.classify(frame)
    assert found.met_gap.tolist() == [False, True, False, True]
    assert found.met_unseen.tolist() == [False, False, True, False]
    assert found.confidence == pytest.approx([1, 1 / 3, 36 / 66, 36 / 66])
    assert [tree.rule(leaf).label for leaf in found.leaf] == found.labels.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_row_without_gaps_meets_the_conditions_of_its_own_rule_alone(seed):
    frame, labels = random_table(seed)
    tree, whole = build(encode(frame, labels)), frame.dropna()

    def holds(condition, value):
        if condition.category is not None:
            return str(value) == condition.category
        above, at_most = condition.above, condition.at_most
        return (above is None or value > above) and (at_most is None or value <= at_most)

    rules = tree.rules(with_empty=True)
    assert len(tree.drawing()) == tree.n_nodes
    for row, leaf in zip(whole.to_dict("records"), tree.classify(whole).leaf, strict=True):
        assert [r.node for r in rules if all(holds(c, row[c.attribute]) for c in r.conditions)] == [leaf]
        assert tree.path(leaf)[0] == 0


def test_whole_numbers_keep_their_category_when_a_gap_makes_them_floats():
    tree = build(encode(pd.DataFrame({"x": pd.Categorical([1, 1, 1, 2, 2, 2])}), list("aaabbb")))
    found = tree.classify(pd.DataFrame({"x": [2.0, np.nan]}))
    assert (found.labels[0], found.met_unseen.any()) == ("b", False)


@pytest.mark.parametrize(
    ("columns", "cause"), [({"rope": ["worn"]}, "needs these columns: gap"), ({"rope": [""], "gap": ["?"]}, "numbers")]
)
def test_a_tested_column_that_is_absent_or_unreadable_is_named(tree, columns, cause):
    with pytest.raises(Refusal, match=cause):
        tree.classify(pd.DataFrame(columns))


@pytest.mark.parametrize("seed", range(20))
def test_a_stored_tree_holds_no_floats_and_comes_back_the_same(seed):
    frame, labels = random_table(seed)
    frame = frame.apply(lambda column: column if column.dtype == "category" else column / 3)
    tree = build(encode(frame, labels / 10))
    stored = json.loads(json.dumps(tree.to_json()), parse_float=pytest.fail, parse_constant=pytest.fail)
    restored = Tree.from_json(stored)
    assert (restored.attributes, restored.rules()) == (tree.attributes, tree.rules())
    np.testing.assert_array_equal(restored.classify(frame).probabilities, tree.classify(frame).probabilities)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"attribute": [0, 9, -1, -1, -1, 1, -1, -1]},
        {"attribute": [0, 1, -1, -1, -1, 0, -1, -1]},
        {"threshold": [None] * 8},
        {"millionths": [0] * 24},
        {"classes": None},
    ],
)
def test_a_damaged_tree_is_refused(tree, damage):
    with pytest.raises(Refusal, match="damaged"):
        Tree.from_json(tree.to_json() | damage)
