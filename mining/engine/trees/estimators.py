"""The trees as scikit-learn classifiers."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from mining.engine.trees.building import CriterionName, build
from mining.engine.trees.export import Picture
from mining.engine.trees.folds import Folds, GroupedFolds
from mining.engine.trees.kernels.layout import Array
from mining.engine.trees.rules import Rule
from mining.engine.trees.scores import node_scores
from mining.engine.trees.table import TrainingTable, encode
from mining.engine.trees.tree import Predictions, Tree
from mining.engine.trees.tuning import tune


class _TreeClassifier(ClassifierMixin, BaseEstimator):
    tree_: Tree

    def predict(self, X: Any) -> Array:
        predictions = self.classify(X)
        return self.classes_[self._class_order.argsort()[predictions.label_index]]

    def predict_proba(self, X: Any) -> Array:
        return self.classify(X).probabilities[:, self._class_order]

    def apply(self, X: Any) -> Array:
        """Each row's leaf."""
        return self.classify(X).leaf

    def explain(self, X: Any) -> list[Rule]:
        """The rule behind each row's prediction."""
        leaves = self.apply(X).tolist()
        rules = {leaf: self.tree_.rule(leaf) for leaf in set(leaves)}
        return [rules[leaf] for leaf in leaves]

    def classify(self, X: Any) -> Predictions:
        check_is_fitted(self)
        frame = _as_frame(X)
        validate_data(self, frame, reset=False, skip_check_array=True)
        return self.tree_.classify(frame.set_axis([attribute.name for attribute in self.tree_.attributes], axis=1))

    def rules(self) -> list[Rule]:
        check_is_fitted(self)
        return self.tree_.rules()

    def rules_frame(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.tree_.rules_frame()

    def plot(self, path: str | Path | None = None) -> Picture:
        """As SVG, which a notebook shows. It is also written to `path`, if given."""
        check_is_fitted(self)
        return self.tree_.plot(path)

    def __str__(self) -> str:
        return str(self.tree_) if hasattr(self, "tree_") else repr(self)

    def get_n_leaves(self) -> int:
        """With the empty ones, as J48 counts them."""
        check_is_fitted(self)
        return self.tree_.n_leaves

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _encode(self, X: Any, y: Any) -> TrainingTable:
        frame = _as_frame(X)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        labels = _as_labels(y)
        table = encode(frame, labels)
        classes = np.array(table.classes, labels.dtype if isinstance(labels.dtype, np.dtype) else None)
        if classes.dtype.kind == "f" and _look_continuous(classes, len(table)):
            raise ValueError("Unknown label type: continuous. The labels look like measurements, not classes.")
        self._class_order = classes.argsort()
        self.classes_ = classes[self._class_order]
        self._note_columns(frame.columns.tolist())
        return table

    def _note_columns(self, names: list[Any]) -> None:
        # `validate_data` does the same, but takes longer than growing a small tree.
        self.n_features_in_ = len(names)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_


class _FixedCriterion(_TreeClassifier):
    _criterion: CriterionName

    def __init__(self, confidence: float | None = 0.25, min_cases: float = 2) -> None:
        self.confidence = confidence
        self.min_cases = min_cases

    def fit(self, X: Any, y: Any) -> Self:
        self.tree_ = build(self._encode(X, y), self._criterion, confidence=self.confidence, min_cases=self.min_cases)
        return self

    def scores(self, X: Any, y: Any) -> pd.DataFrame:
        """Each node's W and its candidates' scores: see `node_scores`. Give the rows of `fit`: a model keeps none."""
        check_is_fitted(self)
        table, options = encode(_as_frame(X), _as_labels(y)), self.get_params()
        if build(table, self._criterion, **options).to_json() != self.tree_.to_json():
            raise ValueError("These rows give another tree. Pass the X and y that the model was fitted on.")
        return node_scores(table, self._criterion, **options)


class C45Classifier(_FixedCriterion):
    """Quinlan's C4.5, with J48's defaults.

    A lower `confidence` prunes more, and None not at all. Two branches of each test must hold `min_cases` rows.
    """

    _criterion = "c45"


class KC45Classifier(_FixedCriterion):
    """C4.5 with the criterion weighted by Kendall's coefficient of concordance. Parameters as `C45Classifier`."""

    _criterion = "kc45"


class TunedTreeClassifier(_TreeClassifier):
    """The smallest C4.5 or K_C4.5 tree that validates as well as the best. Sets `criterion_` and `penalty_`."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, folds: Folds | None = None) -> Self:
        """Validation keeps each of `groups` in one fold. For a time series, pass `folds=BlockedFolds()`."""
        if groups is not None and folds is not None:
            raise ValueError("Pass groups or folds, not both: the folds would take no notice of the groups.")
        tuned = tune(self._encode(X, y), folds or GroupedFolds(groups, self.random_state))
        self.tree_, self.criterion_, self.penalty_ = tuned.tree, tuned.criterion, tuned.penalty
        return self


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    # NumPy would turn the numbers in a list of mixed rows into text.
    rows = np.array(X, object) if isinstance(X, list | tuple) else X
    return pd.DataFrame(check_array(rows, dtype=None, ensure_all_finite=False), copy=False)


def _as_labels(y: Any) -> Any:
    if isinstance(y, pd.Series | pd.Categorical):
        return y
    # NumPy would turn a gap in a list of text into the class "nan".
    has_gaps = isinstance(y, list | tuple) and pd.isna(np.array(y, object)).any()
    return column_or_1d(np.array(y, object) if has_gaps else y, warn=True)


def _look_continuous(classes: Array, n_rows: int) -> bool:
    return not np.isfinite(classes).all() or (len(classes) > max(20, n_rows / 2) and bool((classes % 1).any()))
