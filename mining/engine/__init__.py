"""Itemsets, rules, trees and statistics, in the conventions of mlxtend and scikit-learn. No Django."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mining.engine.itemsets import fp_growth
    from mining.engine.rules import derive_rules
    from mining.engine.trees.estimators import C45Classifier, KC45Classifier, TunedTreeClassifier

__all__ = ["C45Classifier", "KC45Classifier", "TunedTreeClassifier", "derive_rules", "fp_growth"]

_HOMES = {"fp_growth": "itemsets", "derive_rules": "rules"}


def __getattr__(name: str) -> Any:
    # Imported on first use: mining itemsets should not wait a second for scikit-learn.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'trees.estimators')}"), name)
