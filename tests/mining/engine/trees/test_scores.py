import numpy as np
import pandas as pd
import pytest

from mining.engine import C45Classifier, KC45Classifier
from mining.engine.trees import encode, node_scores
from tests.mining.engine.trees.oracle import Oracle
from tests.mining.engine.trees.test_building import random_table

# The worked example in section 5.3 of the hoist paper.
TABLE_3 = pd.DataFrame({"A": [*"3122133123"], "B": [*"2131223223"], "C": [*"2122122212"], "D": [*"1312231112"]})
LABELS = [*"1100101000"]


@pytest.mark.parametrize(
    ("classifier", "w", "scores", "root"),
    [
        (KC45Classifier, 0.35902, [0.546, 0.5, 0.785, 0.5], "C"),
        (C45Classifier, 1, [0.188, 0.007, 0.104, 0.007], "A"),
    ],
)
def test_the_papers_example_gives_its_coefficient_scores_and_root(classifier, w, scores, root):
    model = classifier(confidence=None).fit(TABLE_3, LABELS)
    at_the_root = model.scores(TABLE_3, LABELS).query("node == 0").set_index("attribute")
    assert at_the_root["W"].round(5).tolist() == [w] * 4
    assert at_the_root["score"].round(3).tolist() == scores
    assert at_the_root["chosen"].idxmax() == model.tree_.drawing()[0].attribute == root


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["c45", "kc45"])
def test_every_nodes_scores_are_the_oracles(criterion):
    raised = 0
    for seed in range(40):
        frame, labels = random_table(seed)
        options = [{}, {"confidence": None}, {"confidence": 0.05, "min_cases": 1}][seed % 3]
        nodes = Oracle(frame, labels, criterion, **options).breadth_first()
        expected = [
            {"node": number, **row, "attribute": frame.columns[each], "chosen": each == node.attribute}
            for number, node in enumerate(nodes)
            for each, row in node.scores.items()
            if node.children
        ]
        scores = node_scores(encode(frame, labels), criterion, **options).drop(columns="path")
        assert scores.to_dict("records") == [pytest.approx(row, abs=1e-6, nan_ok=True) for row in expected]
        raised += sum(row["rows"] < sum(nodes[row["node"]].counts) - 1e-3 for row in expected)
    assert raised, "no tree had a test that pruning raised"


def test_a_nodes_path_is_in_words():
    frame = pd.DataFrame({"x": np.repeat([1, 2, 3], 10)})
    scores = node_scores(encode(frame, np.repeat([*"abc"], 10)))
    assert scores[["path", "rows", "threshold"]].to_numpy().tolist() == [["", 30, 1], ["x > 1", 20, 2]]


def test_other_rows_than_those_of_the_fit_are_refused():
    model = KC45Classifier(confidence=None).fit(TABLE_3, LABELS)
    with pytest.raises(ValueError, match="fitted on"):
        model.scores(TABLE_3[1:], LABELS[1:])
