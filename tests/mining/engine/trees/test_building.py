import re

import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import build, encode
from tests.mining.engine.trees.datasets import read_arff
from tests.mining.engine.trees.oracle import Oracle

SMALL_SETS = [
    *("weather.nominal", "weather.numeric", "contact-lenses", "iris", "vote", "labor", "soybean", "breast-cancer"),
    *("credit-g", "hypothyroid", "segment-challenge"),
]


def random_table(seed):
    """Categories, coarse and fine numbers, often with gaps, and labels that partly follow from them."""
    random = np.random.default_rng(seed)
    n_rows, gap_rate = random.integers(5, 130), random.choice([0, 0, 0.05, 0.4])
    columns, signal = {}, random.normal(size=n_rows) * random.choice([0.1, 0.6])
    for index in range(random.integers(1, 7)):
        levels = random.choice([2, 3, 5]) if (nominal := random.random() < 0.55) else random.choice([4, 12, 500])
        codes = random.integers(levels, size=n_rows)
        signal += np.sin(codes / levels * random.uniform(2, 9))
        gaps = random.random(n_rows) < gap_rate
        nominals = pd.Categorical.from_codes(np.where(gaps, -1, codes), range(levels))
        columns[f"x{index}"] = nominals if nominal else np.where(gaps, np.nan, codes / 4)
    return pd.DataFrame(columns), pd.factorize(pd.cut(signal, int(random.integers(2, 5))))[0]


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["c45", "kc45"])
@pytest.mark.parametrize("seed", range(60))
def test_the_tree_and_its_probabilities_are_the_oracles(seed, criterion):
    frame, labels = random_table(seed)
    options = [{}, {}, {"confidence": None}, {"confidence": 0.05, "min_cases": 1}][seed % 4]
    tree, oracle = build(encode(frame, labels), criterion, **options), Oracle(frame, labels, criterion, **options)

    expected = oracle.breadth_first()
    assert tree.nodes.attribute.tolist() == [node.attribute if node.children else -1 for node in expected]
    thresholds = np.array([node.threshold if node.children else None for node in expected], float)
    np.testing.assert_array_equal(tree.nodes.threshold, thresholds)
    np.testing.assert_allclose(tree.nodes.counts, [node.counts for node in expected], atol=1e-5)
    probabilities = [oracle.probabilities(values) for values in oracle.rows_of(frame)]
    np.testing.assert_allclose(tree.classify(frame).probabilities, probabilities, atol=1e-4)


@pytest.mark.parametrize("name", [*SMALL_SETS, "letter"])
def test_the_tree_has_j48s_size_and_training_accuracy(shared, name):
    frame, labels = read_arff(shared / f"data/trees/{name}.arff")
    j48 = pd.read_csv(shared / "data/trees/j48.tsv", sep="\t", index_col=0).loc[name]
    tree = build(encode(frame, labels))
    assert (len(tree.sizes), tree.n_leaves, tree.n_leaves - tree.n_rules) == (j48.nodes, j48.leaves, j48.empty_leaves)
    assert 100 * (tree.predict(frame) == labels).mean() == pytest.approx(j48.training_accuracy, abs=0.0051)


@pytest.mark.parametrize("name", SMALL_SETS)
def test_the_tree_has_j48s_thresholds_and_leaves(shared, name):
    printed = (shared / f"data/trees/j48/{name}.txt").read_text()
    tree = build(encode(*read_arff(shared / f"data/trees/{name}.arff")))

    leaves = re.findall(r": (.+) \(([\d.]+)", printed)
    rules = tree.rules(with_empty=True)
    assert [rule.label for rule in rules] == [label for label, _ in leaves]
    assert [rule.count for rule in rules] == pytest.approx([float(count) for _, count in leaves], abs=0.0051)
    thresholds = sorted(float(number) for number in re.findall(r" <= (-?[\d.]+)", printed))
    assert sorted(tree.nodes.threshold[np.isfinite(tree.nodes.threshold)]) == pytest.approx(thresholds, abs=1e-6)


def test_a_tree_of_some_rows_is_the_tree_of_a_table_of_those_rows():
    frame, labels = random_table(7)
    rows = np.arange(0, len(frame), 2)
    whole, part = build(encode(frame, labels), rows=rows), build(encode(frame.iloc[rows], labels[rows]))
    assert whole.n_leaves > 1
    assert whole.rules() == part.rules()


def test_a_tree_deeper_than_pythons_recursion_limit_is_built_read_and_used():
    frame, labels = pd.DataFrame({"x": np.arange(33_000.0)}), np.arange(33_000) // 30 % 2
    tree = build(encode(frame, labels))
    assert len(tree.path(len(tree.sizes) - 1)) > 1000
    assert (tree.predict(frame) == labels).all()
    assert (tree.n_nodes, len(tree.rules())) == (1101, 1100)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e307])
def test_the_unit_of_a_column_changes_nothing(unit):
    frame, labels = pd.DataFrame({"x": np.arange(-10, 10) * unit}), [0] * 7 + [1] * 13
    assert build(encode(frame, labels)).nodes.threshold[0] == -4 * unit


def test_a_column_with_more_categories_than_rows_is_not_tested():
    serials = pd.Categorical.from_codes(np.arange(100) // 10, range(5000))
    assert build(encode(pd.DataFrame({"serial": serials}), np.arange(100) // 50)).n_leaves == 1


def test_a_column_of_many_categories_and_mostly_gaps_is_not_tested():
    codes = np.where(np.arange(4000) < 2000, np.arange(4000) // 10, -1)
    frame = pd.DataFrame({"serial": pd.Categorical.from_codes(codes, range(200))})
    assert build(encode(frame, np.arange(4000) // 10 % 2), confidence=None).n_leaves == 1


@pytest.mark.parametrize("options", [{"criterion": "gini"}, {"confidence": 25}, {"confidence": 0}, {"min_cases": 0}])
def test_an_impossible_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        build(encode(pd.DataFrame({"x": [1]}), [1]), **options)
