"""C4.5, K_C4.5 and the tuned tree. Only `estimators` imports scikit-learn."""

from mining.engine.mcnemar import clustered_p, mcnemar_p
from mining.engine.trees.building import build
from mining.engine.trees.columns import Attribute
from mining.engine.trees.comparison import Comparison, Contender, Model, Study, compare
from mining.engine.trees.folds import BlockedFolds, Folds, GroupedFolds
from mining.engine.trees.measures import combine_folds
from mining.engine.trees.rules import Condition, DrawnNode, Rule
from mining.engine.trees.scores import node_scores
from mining.engine.trees.table import TrainingTable, encode
from mining.engine.trees.tree import Predictions, Tree
from mining.engine.trees.tuning import Tuned, tune
from mining.engine.trees.warming import warm_up

__all__ = [
    "Attribute",
    "BlockedFolds",
    "Comparison",
    "Condition",
    "Contender",
    "DrawnNode",
    "Folds",
    "GroupedFolds",
    "Model",
    "Predictions",
    "Rule",
    "Study",
    "TrainingTable",
    "Tree",
    "Tuned",
    "build",
    "clustered_p",
    "combine_folds",
    "compare",
    "encode",
    "mcnemar_p",
    "node_scores",
    "tune",
    "warm_up",
]
