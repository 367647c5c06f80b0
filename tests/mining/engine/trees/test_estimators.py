import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from mining.engine import C45Classifier, KC45Classifier, TunedTreeClassifier
from mining.engine.trees import BlockedFolds
from tests.mining.engine.trees.datasets import inspections

each_classifier = pytest.mark.parametrize("classifier", [C45Classifier, KC45Classifier, TunedTreeClassifier])


@pytest.mark.slow
@each_classifier
def test_it_passes_scikit_learns_checks(classifier):
    check_estimator(classifier(), on_skip=None)
    check_dataframe_column_names_consistency(classifier.__name__, classifier())


@each_classifier
def test_probabilities_and_explanations_agree_with_predictions(classifier):
    frame, verdicts, _ = inspections(600, 0)
    fitted = classifier().fit(frame, verdicts)
    predicted, probabilities = fitted.predict(frame), fitted.predict_proba(frame)
    assert fitted.classes_.tolist() == ["P1", "P2", "pass"]
    assert (probabilities[np.arange(600), fitted.classes_.searchsorted(predicted)] == probabilities.max(axis=1)).all()
    assert [rule.label for rule in fitted.explain(frame)] == predicted.tolist()
    assert len(fitted.rules()) <= fitted.get_n_leaves()


@each_classifier
@pytest.mark.parametrize("labels", [[0.5, 1.5], [7, 3], [True, False], ["only", "only"]])
def test_numeric_labels_a_single_class_and_a_constant_column_are_no_error(classifier, labels):
    frame = pd.DataFrame({"x": ["a", "b"] * 20, "constant": 1.0, "blank": np.nan})
    assert classifier().fit(frame, labels * 20).predict(frame).tolist() == labels * 20


def test_rows_given_as_lists_keep_their_numbers():
    fitted = C45Classifier().fit([["a", size] for size in range(20)], [0] * 10 + [1] * 10)
    assert fitted.predict([["b", 3.5], [None, 100]]).tolist() == [0, 1]


def test_the_tuned_tree_takes_groups():
    cranes = np.repeat(np.arange(40), 6)
    frame = pd.DataFrame({"paint": cranes.astype(str)})
    assert TunedTreeClassifier().fit(frame, cranes % 2, groups=cranes).get_n_leaves() == 1


def test_groups_are_not_silently_dropped_for_folds():
    with pytest.raises(ValueError, match="not both"):
        TunedTreeClassifier().fit([[0], [1]], [0, 1], groups=[0, 1], folds=BlockedFolds())


def test_a_gap_in_a_list_of_labels_is_no_class():
    with pytest.raises(ValueError, match="Rows without one: 1"):
        C45Classifier().fit([[0], [1], [2]], ["pass", "P1", np.nan])


@pytest.mark.parametrize("trained", [[False, True], pd.Categorical([0, 1]), [0, 1]])
@pytest.mark.parametrize("asked", [[False, True], [0, 1], [0.0, 1.0], np.array([np.float32(0), np.float32(1)], object)])
def test_booleans_and_zeros_and_ones_stand_for_each_other(trained, asked):
    fitted = C45Classifier().fit(pd.DataFrame({"worn": trained}).iloc[[0, 1] * 10], ["pass", "P1"] * 10)
    assert fitted.predict(pd.DataFrame({"worn": asked})).tolist() == ["pass", "P1"]


def test_a_date_is_not_taken_for_a_reading():
    fitted = C45Classifier().fit(pd.DataFrame({"wear": range(20)}), [0] * 10 + [1] * 10)
    with pytest.raises(ValueError, match="wear must hold numbers"):
        fitted.predict(pd.DataFrame({"wear": pd.to_datetime(["2024-01-01"])}))
